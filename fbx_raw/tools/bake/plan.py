"""Which change each model's own space gets. All else follows from that: local = parent's · local · own⁻¹."""

from typing import NamedTuple

import numpy as np

from ...errors import FbxError
from ...progress import tracked
from ...scene.effective import ONE
from ...scene.hierarchy import Hierarchy, Model
from ...scene.network import Network
from ...scene.objects import subclass_of
from ...scene.space.axis_map import IDENTITY, AxisMap
from ...scene.space.root_transforms import SCALE_NOISE, Roots, are_near, are_uniform, are_unscaled
from ...scene.space.rotations import UNTURNED
from ...scene.space.transforms import NO_PARENT_SCALE, SCALE_BY_AXIS
from ...tree.node import Node
from .held_axes import held_axes
from .tracks import Tracks

_DATA_KINDS = ("Geometry", "Deformer", "NodeAttribute")


class _Liberties(NamedTuple):
    """Each makes a neater file, and is given up where the scene does not allow it."""

    below_bones_keep_axes: bool
    clean_roots_stay_clean: bool
    bones_keep_axes: bool


_ATTEMPTS = [
    _Liberties(True, True, True),
    _Liberties(False, True, True),
    _Liberties(False, False, True),
    _Liberties(False, False, False),
]


class Push(NamedTuple):
    roots: Roots
    habit: AxisMap  # what moves from them into the data


class Plan:
    """`scene` is the change of world space."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        tracks: Tracks,
        scene: AxisMap,
        push: Push | None,
        held: dict[Node, str],
        liberties: _Liberties,
    ) -> None:
        self.held = held  # the models that have to keep their axes, with the reason
        self.scene, self.usual = scene, scene.after(push.habit) if push else scene
        self.changes: dict[Node | None, AxisMap] = {None: scene}
        self.scaling_ratios: dict[Node | None, float] = {None: 1.0}  # what each `Lcl Scaling` is multiplied by
        self._hierarchy, self._tracks, self._push, self._liberties = hierarchy, tracks, push, liberties
        self._ordinary = self._for_roots(push) if push else {}  # what a model gets, unless it keeps its axes
        self._is_even: dict[Model, bool] = {}
        nodes = list(hierarchy.models)
        for model in tracked(hierarchy.down_to(nodes)):
            self._add_model(model)
        for node in tracked(nodes):
            self._add_data(node)
        for node in hierarchy.network.graph.of_kind("Constraint"):
            self._check_constraint(node)

    def change_of(self, node: Node | None) -> AxisMap:
        """For a model, or for the data in its space. What no model uses gets the usual change."""
        return self.changes.get(node, self.usual) if node else self.usual

    def _add_model(self, model: Model) -> None:
        node, parent = model.owner, self.changes[model.parent]
        ordinary = self._ordinary[node] = self._ordinary.get(model.parent or node, self.scene)
        # A root bone that kept its axes would be left with the turn.
        is_turned_root = model.parent is None and self._push is not None
        is_below_kept = (
            model.parent is not None and parent.turn != ordinary.turn and self._liberties.below_bones_keep_axes
        )
        keeps_axes = (
            model.is_aimed
            or node in self.held
            or is_below_kept
            or (model.is_bone and self._liberties.bones_keep_axes and not is_turned_root)
        )
        own = self.changes[node] = IDENTITY.times(ordinary.factor) if keeps_axes else ordinary
        inherits = model.number("InheritType")
        self.scaling_ratios[node] = (
            parent.factor / own.factor * (self.scaling_ratios[model.parent] if inherits == NO_PARENT_SCALE else 1)
        )
        if parent.sources != own.sources and not self._inherits_even_scale(model):
            raise node.error("it inherits an uneven scale axis by axis, which would land on other axes")

    def _for_roots(self, push: Push) -> dict[Node, AxisMap]:
        (models, rotations, scalings), habit = push
        if not self._liberties.clean_roots_stay_clean:
            return {model.owner: self.usual for model in models}
        # By whether a root is without a turn, and without a scale.
        changes = [
            [self.scene.after(turn.times(factor)) for factor in (habit.factor, 1)] for turn in (habit.turn, IDENTITY)
        ]
        roots = zip(models, are_near(rotations, UNTURNED).tolist(), are_unscaled(scalings).tolist(), strict=True)
        return {model.owner: changes[is_unturned][is_unscaled] for model, is_unturned, is_unscaled in roots}

    def _inherits_even_scale(self, model: Model) -> bool:
        while model.parent and (inherits := model.number("InheritType")) in (SCALE_BY_AXIS, NO_PARENT_SCALE):
            model = self._hierarchy.models[model.parent]
            if inherits == SCALE_BY_AXIS and not self._has_even_scale(model):
                return False
        return True

    def _has_even_scale(self, model: Model) -> bool:
        if model not in self._is_even:
            scaling, tracks = model.vector("Lcl Scaling", ONE), self._tracks.of(model.owner).get("Lcl Scaling", [])
            is_even = scaling == ONE or are_uniform(np.array([scaling], float) * np.sign(scaling[0]))[0]
            self._is_even[model] = is_even and all(
                self._tracks.is_uniform(track, scaling, SCALE_NOISE) for track in tracks
            )
        return self._is_even[model]

    def _add_data(self, model: Node) -> None:
        network, change, waiting = self._hierarchy.network, self.changes[model], [model]
        while waiting:
            for part, _ in network.children(waiting.pop()):
                # The curves of a boundary lie in a surface's parameters, not in space.
                if not isinstance(part, Node) or part.name not in _DATA_KINDS or subclass_of(part) == "Boundary":
                    continue
                if part not in self.changes:
                    self.changes[part] = change
                    waiting.append(part)
                elif self.changes[part] != change and part.name != "NodeAttribute":
                    raise part.error("it is shared by models that would each need it changed in another way")

    def _check_constraint(self, constraint: Node) -> None:
        """These copy their sources' values axis by axis."""
        roles = {"Rotation From Rotations": ["source"], "Scale From Scales": ["source", "constrained object"]}
        models = constrained_models(self._hierarchy.network, constraint, *roles.get(subclass_of(constraint), []))
        if len({self.changes[model] for model in models}) > 1:
            raise constraint.error("its objects would no longer have the same axes")


def constrained_models(network: Network, constraint: Node, *roles: str) -> list[Node]:
    """Those whose property's name starts with one of the roles."""
    ties = [(other, role.lower()) for other, (_, role) in network.children(constraint) if isinstance(other, Node)]
    return [other for other, role in ties if other.name == "Model" and role.startswith(roles)]


def plan_for(hierarchy: Hierarchy, tracks: Tracks, scene: AxisMap, push: Push | None) -> Plan:
    is_turned = scene.turn != IDENTITY or (push and push.habit.turn != IDENTITY)
    held = held_axes(hierarchy, tracks) if is_turned else {}
    for liberties in _ATTEMPTS[:-1]:
        try:
            return Plan(hierarchy, tracks, scene, push, held, liberties)
        except FbxError:
            continue
    return Plan(hierarchy, tracks, scene, push, held, _ATTEMPTS[-1])
