"""How the local space of a clip's model relates to that of its twin in the character."""

from copy import copy
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...caching import cached_property
from ...codec.arrays import Array
from ...scene.models import Model
from ...scene.properties import ONE, Template
from ...scene.property_table import PropertyTable
from ...scene.space.axes import USUAL_FRAME
from ...scene.space.axis_map import IDENTITY, AxisMap
from ...scene.space.rotations import inverses, rotation_matrices
from ...scene.space.transforms import NO_PARENT_SCALE, PIVOTS, affine, have_rotation_space, rotation_orders
from ...tree.display import some_names
from ...tree.node import Node
from .matching import Pairs, Rig, matched_models, refuse

_NOISE = 2e-6  # of a rotation matrix's element, or a share of a length: exporters round to 32 bits
_LEAST_COSINE = 0.7  # between the directions of a bone in the two files
_FEWEST_TELLING_BONES = 3


class RestPose:
    """The stored transforms of a rig, with a row for each model."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.rows = rig, {model: row for row, model in enumerate(rig.models)}
        table = PropertyTable([model.props for model in rig.models])
        self.translations, self.angles = table.vectors("Lcl Translation"), table.vectors("Lcl Rotation")
        self.scales, self.inherits = table.vectors("Lcl Scaling", ONE), table.numbers("InheritType")
        self.pivots = np.stack([table.vectors(name) for name in PIVOTS], 1)
        self.orders, is_active = rotation_orders(table), have_rotation_space(table)[:, None]
        self.before = rotation_matrices(table.vectors("PreRotation") * is_active)
        self.after = inverses(rotation_matrices(table.vectors("PostRotation") * is_active))

    @cached_property
    def _worlds(self) -> Array:
        return self.rig.scene.world_matrices(self.rig.models)

    def axes(self, model: Model) -> Array:
        """In the world."""
        return np.asarray(np.nan_to_num(self._worlds[self.rows[model], :3, :3]))

    def world(self, model: Model | None) -> Array:
        """For a matrix that is divided by, so one that has no size is refused."""
        if model is None:
            return np.eye(4)
        matrix: Array = self._worlds[self.rows[model]]
        if not (np.isfinite(matrix).all() and np.linalg.det(matrix)):
            raise model.node.error("it has no size or no place, so what is under it cannot be matched")
        return matrix


class Link(NamedTuple):
    """The character's local matrix is `outer`, times those of `between` and `source` in the clip, over `own`."""

    source: Model
    target: Model
    is_top: bool  # no ancestor is matched
    between: list[Model]  # the ancestors that only the clip has, up to one that is matched
    outer: Array
    own: AxisMap  # from the source's own space to the target's
    # While those in between are still: what converts the curves of each property, if anything does.
    changes: dict[str, AxisMap | None]
    stored_alike: dict[str, bool]  # whether the target's stored value is the source's, once converted
    inherits_alike: bool


class Spaces:
    """The links from one clip's models to the character's."""

    def __init__(self, clip: RestPose, character: RestPose) -> None:
        self._clip, self._character = clip, character
        self._world = _world_map(clip.rig, character.rig)
        self.size_ratios: list[float] = []  # of each skeleton in the clip to the character's
        self.pairs: Pairs = matched_models(clip.rig, character.rig, self._is_placed_alike)
        self.links = self._links() if self.pairs else []

    def reused_for(self, other: Rig) -> "Spaces | None":
        """For a clip that stores the very same models, as those from one source do. None for any other."""
        rig = self._clip.rig
        if _hierarchy(rig) != _hierarchy(other) or _world_map(other, self._character.rig) != self._world:
            return None
        twins = dict(zip(rig.models, other.models, strict=True))
        nodes: list[tuple[Node | None, Node | None]] = [(model.node, twin.node) for model, twin in twins.items()]
        templates = [Template(one.scene.document, "Model", None).node for one in (rig, other)]
        if any(templates):
            nodes.append((templates[0], templates[1]))
        if not all(old and new and old.has_same_bytes(new, below=True) for old, new in nodes):
            return None
        reused = copy(self)
        reused.pairs = {twins[source]: target for source, target in self.pairs.items()}
        reused.links = [
            link._replace(source=twins[link.source], between=[twins[one] for one in link.between])
            for link in self.links
        ]
        return reused

    def _is_placed_alike(self, source: Model, target: Model) -> bool:
        """Once axes and unit are converted, whether at the roots or all through."""
        theirs, ours = self._clip.axes(source), self._character.axes(target)
        turn, unit = self._world.turn.matrix, self._world.factor
        converted = [turn @ theirs @ own * factor for own in (np.eye(3), turn.T) for factor in (1, unit)]
        return bool(_are_close(np.array(converted, float), ours, np.abs(ours).max()).any())

    def _links(self) -> list[Link]:
        clip, character, pairs, used = self._clip, self._character, self.pairs, set(self.pairs.values())
        above = {model: (*clip.rig.above(model, pairs), *character.rig.above(pairs[model], used)) for model in pairs}
        # A skeleton's bones all have their axes changed alike, and each other model in its own way.
        tops, leaders, members = dict[Model, Model](), dict[Model, Model](), dict[Model, list[Model]]()
        below_top: dict[Model, list[Model]] = {}
        for model, (anchor, between, _, twin_between) in above.items():
            tops[model] = tops[anchor] if anchor else model
            is_inside = (
                anchor and self._is_bone(leaders[anchor]) and (self._is_bone(model) or model in clip.rig.holders)
            )
            leaders[model] = leaders[anchor] if anchor and is_inside else model
            if anchor and not (between or twin_between):
                members.setdefault(leaders[anchor], []).append(model)
                below_top.setdefault(tops[model], []).append(model)
        owns, outers, stills = dict[Model, AxisMap](), [], []
        plain: dict[AxisMap, Array] = {}
        for model, (anchor, between, twin_anchor, twin_between) in above.items():
            own = parent_map = owns[anchor] if anchor else self._world
            if parent_map not in plain:
                plain[parent_map] = affine(parent_map.matrix)
            outer = still = plain[parent_map]
            if twin_between:
                outer = still = np.linalg.solve(character.world(twin_between[-1]), character.world(twin_anchor)) @ outer
            if between:
                still = outer @ np.linalg.solve(clip.world(anchor), clip.world(between[-1]))
            if between or twin_between:
                own = own.turn.times(_size(still))
            if not anchor:
                own = own.turn.times(self._own_factor(model, below_top.get(model, []), own.factor))
            if leaders[model] is model:
                own = self._own_turn(model, members.get(model, [])).times(own.factor)
            owns[model] = own
            outers.append(outer)
            stills.append(still)
        facts = self._compared(np.array(stills, float), list(owns.values()))
        return [
            Link(model, pairs[model], not anchor, between, outer, owns[model], *known)
            for (model, (anchor, between, _, _)), outer, known in zip(above.items(), outers, facts, strict=True)
        ]

    def _is_bone(self, source: Model) -> bool:
        return source in self._clip.rig.bones or self.pairs[source] in self._character.rig.bones

    def _offsets(self, sources: list[Model]) -> tuple[list[Model], Array, Array]:
        """Those that lie apart from their parents, with their translations in the clip and in the character."""
        theirs = self._clip.translations[[self._clip.rows[model] for model in sources]]
        ours = self._character.translations[[self._character.rows[self.pairs[model]] for model in sources]]
        lengths = np.linalg.norm([theirs, ours], axis=2)
        tells = (lengths > 1e-3 * lengths.max(1, initial=0, keepdims=True)).all(0)
        return list(compress(sources, tells.tolist())), theirs[tells], ours[tells]

    def _own_turn(self, leader: Model, children: list[Model]) -> AxisMap:
        """Converting a scene's axes changes those of a model, or leaves them. Rest pose and offsets tell which."""
        turn, is_bone = self._world.turn, self._is_bone(leader)
        if turn == IDENTITY and not is_bone:
            return turn
        children, *offsets = self._offsets(children)
        theirs, ours = (one / np.linalg.norm(one, axis=1, keepdims=True) for one in offsets)
        if leader.is_aimed:  # a camera or a light points along the same axis of its own in any file
            turn = IDENTITY
        elif turn != IDENTITY and np.linalg.det(turn.matrix) > 0:
            old, new = self._clip.axes(leader), self._character.axes(self.pairs[leader])
            rest = new.T @ turn.matrix @ old
            # The pose of a skeleton may differ, and the offsets of other models.
            votes = ours.T @ theirs + rest / (np.abs(rest).max() or 1) * (0.01 if is_bone else len(children) + 1)
            turn = max(IDENTITY, turn, key=lambda one: float((votes * one.matrix).sum()))
        is_astray = (ours * turn.of_points(theirs)).sum(1) < _LEAST_COSINE
        if is_bone and is_astray.sum() >= max(_FEWEST_TELLING_BONES, is_astray.size / 2):
            names = [model.name for model in compress(children, is_astray.tolist())]
            refuse(self._clip.rig, f"its bones lie along other axes of their parents, such as {some_names(names, 3)}")
        return turn

    def _own_factor(self, top: Model, below: list[Model], factor: float) -> float:
        """`factor` holds unless the unit's conversion lies in the scale of the top itself. The lengths below tell."""
        clip, character = self._clip, self._character
        _, theirs, ours = self._offsets(below)
        ratios = np.sort(np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1))
        measured = float(ratios[ratios.size // 2]) if ratios.size else 1.0
        scales = abs(clip.scales[clip.rows[top]].prod()), abs(character.scales[character.rows[self.pairs[top]]].prod())
        if all(0 < scale < np.inf for scale in scales):
            scaled = factor * float(np.cbrt(scales[0] / scales[1]))
            factor = min(factor, scaled, key=lambda one: round(abs(float(np.log(one / measured))), 2))
        if ratios.size and top in clip.rig.holders:
            self.size_ratios.append(factor / measured)
        return _rounded(factor)

    def _compared(
        self, stills: Array, owns: list[AxisMap]
    ) -> list[tuple[dict[str, AxisMap | None], dict[str, bool], bool]]:
        """The last three fields of each link. `stills` take the space of each source's parent to its target's."""
        clip, character = self._clip, self._character
        old = [clip.rows[model] for model in self.pairs]
        new = [character.rows[model] for model in self.pairs.values()]
        matrices = {own: own.matrix for own in set(owns)}
        maps, factors = np.array([matrices[own] for own in owns], float), np.array([own.factor for own in owns], float)
        linear, offsets = stills[:, :3, :3], stills[:, :3, 3]
        sizes = np.cbrt(np.abs(np.linalg.det(linear)))
        turns, own_turns = linear / sizes[:, None, None], maps / factors[:, None, None]
        # The sides that the target needs, for the same angles to turn it alike.
        before, after = turns @ clip.before[old], clip.after[old] @ inverses(own_turns)
        turns_alike = _are_close(before, character.before[new]) & _are_close(after, character.after[new])
        turns_alike &= clip.orders[old] == character.orders[new]
        extent = np.abs(character.translations).max() or 1.0
        pivots_alike = _are_close(clip.pivots[old] @ inverses(maps), character.pivots[new], extent)
        has_pivots = character.pivots[new].any((1, 2))
        moves_alike = _are_close(turns, np.rint(turns)) & _are_close(offsets, 0, extent) & pivots_alike
        moves_alike &= ~has_pivots | _are_close(linear, maps, factors)
        ratios = sizes / factors
        scales = (np.abs(own_turns) @ clip.scales[old, :, None])[:, :, 0] * ratios[:, None]
        positions = (linear @ clip.translations[old, :, None])[:, :, 0] + offsets
        stored = {
            "Lcl Translation": _are_close(positions, character.translations[new], extent).tolist(),
            "Lcl Rotation": _are_close(clip.angles[old], character.angles[new], np.degrees(1)).tolist(),
            "Lcl Scaling": _are_close(scales, character.scales[new], np.abs(scales).max(1)).tolist(),
        }
        inherits = clip.inherits[old], character.inherits[new]
        ignores_scale = (inherits[0] == NO_PARENT_SCALE) | (inherits[1] == NO_PARENT_SCALE)
        is_plain = _are_close(linear, np.eye(3)) & _are_close(maps, np.eye(3))
        found = []
        for at, (own, plain, can_move, can_turn, is_same) in enumerate(
            zip(owns, *(one.tolist() for one in (is_plain, moves_alike, turns_alike, np.equal(*inherits))), strict=True)
        ):
            move = scale = IDENTITY
            if not plain:
                scale = own.unsigned.times(_rounded(float(ratios[at])))
                if can_move:
                    move = AxisMap.from_elements(np.rint(turns[at]).ravel().tolist()).times(_rounded(float(sizes[at])))
            changes = {
                "Lcl Translation": move if can_move else None,
                "Lcl Rotation": IDENTITY if can_turn else None,
                "Lcl Scaling": None if scale.factor != 1 and ignores_scale[at] else scale,
            }
            found.append((changes, {name: alike[at] for name, alike in stored.items()}, is_same))
        return found


def _world_map(clip: Rig, character: Rig) -> AxisMap:
    old, new = clip.scene.settings, character.scene.settings
    return AxisMap.between(old.frame or USUAL_FRAME, new.frame or USUAL_FRAME, old.usable_unit / new.usable_unit)


def _hierarchy(rig: Rig) -> list[tuple[str, str, bool, int | None]]:
    rows: dict[Model | None, int] = {model: row for row, model in enumerate(rig.models)}
    return [(one.full_name, one.subclass, one in rig.bones, rows.get(parent)) for one, parent in rig.parents.items()]


def _are_close(first: Array, second: Array | float, scale: Array | float = 1.0) -> Array:
    """Row by row."""
    return np.asarray(np.abs(first - second).reshape(len(first), -1).max(1) <= _NOISE * scale)


def _size(matrix: Array) -> float:
    return _rounded(float(np.cbrt(abs(np.linalg.det(matrix)))))


def _rounded(factor: float) -> float:
    """A scale of 0.01 that has passed through 32 bits is 0.01 again."""
    short = float(f"{factor:.4g}")
    return short if abs(short - factor) <= _NOISE * factor else factor
