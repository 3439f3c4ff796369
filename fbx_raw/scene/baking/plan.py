"""Which change each model's own space gets. All else follows from that: local = parent's · local · own⁻¹."""

from typing import NamedTuple

import numpy as np

from ...errors import FbxError
from ...progress import tracked
from ..converting.tracks import are_blended_as_rotations, fades_to_zero, is_uniform
from ..models import Model
from ..objects import SceneObject
from ..properties import ONE
from ..scene import Scene
from ..space.axis_map import IDENTITY, AxisMap
from ..space.root_transforms import SCALE_NOISE, Roots, are_near, are_uniform, are_unscaled
from ..space.rotations import UNTURNED
from ..space.transforms import NO_PARENT_SCALE, SCALE_BY_AXIS

_DATA_KINDS = ("Geometry", "Deformer", "NodeAttribute")
_LAYERED = "its rotation is blended from layers, which the Autodesk SDK does differently in another rotation order"
_COLLAPSED = "a scale fades to 0, where Blender's Python importer guesses a rotation by the model's axes"


class _Liberties(NamedTuple):
    """A liberty makes a neater file, and is given up where the scene does not allow it."""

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
    transform: AxisMap  # what moves from them into the data


class Plan:
    """`world` is the change of world space."""

    def __init__(
        self, scene: Scene, world: AxisMap, push: Push | None, held: dict[Model, str], liberties: _Liberties
    ) -> None:
        self.held = held  # the models that have to keep their axes, with the reason
        self.world, self.usual = world, world.after(push.transform) if push else world
        self.changes: dict[SceneObject | None, AxisMap] = {None: world}
        self.scaling_ratios: dict[Model | None, float] = {None: 1.0}  # what each `Lcl Scaling` is multiplied by
        self._push, self._liberties = push, liberties
        self._ordinary = self._for_roots(push) if push else {}  # what a model gets, unless it keeps its axes
        self._is_even: dict[Model, bool] = {}
        models = scene.models
        for model in tracked(scene.top_down(models)):
            self._add_model(model)
        for model in tracked(models):
            self._add_data(model)
        for constraint in scene.objects("Constraint"):
            self._check_constraint(constraint)

    def change_of(self, one: SceneObject | None) -> AxisMap:
        """For a model, or for the data in its space. What no model uses gets the usual change."""
        return self.changes.get(one, self.usual) if one else self.usual

    def _add_model(self, model: Model) -> None:
        above = model.parent
        parent = self.changes[above]
        ordinary = self._ordinary[model] = self._ordinary.get(above or model, self.world)
        # A root bone that kept its axes would be left with the turn.
        is_turned_root = above is None and self._push is not None
        is_below_kept = above is not None and parent.turn != ordinary.turn and self._liberties.below_bones_keep_axes
        keeps_axes = (
            model.is_aimed
            or model in self.held
            or is_below_kept
            or (self._liberties.bones_keep_axes and not is_turned_root and model.is_bone)
        )
        own = self.changes[model] = IDENTITY.times(ordinary.factor) if keeps_axes else ordinary
        inherits = model.props.number("InheritType")
        self.scaling_ratios[model] = (
            parent.factor / own.factor * (self.scaling_ratios[above] if inherits == NO_PARENT_SCALE else 1)
        )
        if parent.sources != own.sources and not self._inherits_even_scale(model):
            raise model.node.error("it inherits an uneven scale axis by axis, which would land on other axes")

    def _for_roots(self, push: Push) -> dict[Model, AxisMap]:
        (models, rotations, scalings), pushed = push
        if not self._liberties.clean_roots_stay_clean:
            return dict.fromkeys(models, self.usual)
        # By whether a root is without a turn, and without a scale.
        changes = [
            [self.world.after(turn.times(factor)) for factor in (pushed.factor, 1)] for turn in (pushed.turn, IDENTITY)
        ]
        roots = zip(models, are_near(rotations, UNTURNED).tolist(), are_unscaled(scalings).tolist(), strict=True)
        return {model: changes[is_unturned][is_unscaled] for model, is_unturned, is_unscaled in roots}

    def _inherits_even_scale(self, model: Model) -> bool:
        while (above := model.parent) and (inherits := model.props.number("InheritType")) in (
            SCALE_BY_AXIS,
            NO_PARENT_SCALE,
        ):
            if inherits == SCALE_BY_AXIS and not self._has_even_scale(above):
                return False
            model = above
        return True

    def _has_even_scale(self, model: Model) -> bool:
        if model not in self._is_even:
            scaling, tracks = model.props.vector("Lcl Scaling", ONE), model.tracks.get("Lcl Scaling", [])
            is_even = scaling == ONE or are_uniform(np.array([scaling], float) * np.sign(scaling[0]))[0]
            self._is_even[model] = is_even and all(is_uniform(track, scaling, SCALE_NOISE) for track in tracks)
        return self._is_even[model]

    def _add_data(self, model: Model) -> None:
        change, waiting = self.changes[model], list[SceneObject]([model])
        while waiting:
            for connection in waiting.pop().incoming:
                part = connection.child
                # The curves of a boundary lie in a surface's parameters, not in space.
                if not part or part.kind not in _DATA_KINDS or part.subclass == "Boundary":
                    continue
                if part not in self.changes:
                    self.changes[part] = change
                    waiting.append(part)
                elif self.changes[part] != change and part.kind != "NodeAttribute":
                    raise part.node.error("it is shared by models that would each need it changed in another way")

    def _check_constraint(self, constraint: SceneObject) -> None:
        """Rotation and scale constraints copy their sources' values axis by axis."""
        roles = {"Rotation From Rotations": ["source"], "Scale From Scales": ["source", "constrained object"]}
        models = constrained_models(constraint, *roles.get(constraint.subclass, []))
        if len({self.changes[model] for model in models}) > 1:
            raise constraint.node.error("its objects would no longer have the same axes")


def constrained_models(constraint: SceneObject, *roles: str) -> list[Model]:
    """The models that are connected to a property whose name starts with one of the roles."""
    inputs = (one.child for one in constraint.incoming if one.parent_property.lower().startswith(roles))
    return [one for one in inputs if isinstance(one, Model)]


def plan_for(scene: Scene, world: AxisMap, push: Push | None) -> Plan:
    is_turned = world.turn != IDENTITY or (push and push.transform.turn != IDENTITY)
    held = _held_axes(scene) if is_turned else {}
    for liberties in _ATTEMPTS[:-1]:
        try:
            return Plan(scene, world, push, held, liberties)
        except FbxError:
            continue
    return Plan(scene, world, push, held, _ATTEMPTS[-1])


def _held_axes(scene: Scene) -> dict[Model, str]:
    """The models that an importer would show differently if their own axes changed, with the reason for each."""
    held = {}
    for model in tracked(scene.models):
        if not (tracks := model.tracks):
            continue
        if are_blended_as_rotations(tracks.get("Lcl Rotation", [])):
            held[model] = _LAYERED
        # Blender takes a bone relative to its rest pose, and a bone with a parent keeps its axes anyway.
        elif not (model.is_bone and model.parent) and any(map(fades_to_zero, tracks.get("Lcl Scaling", []))):
            held[model] = _COLLAPSED
            if model.parent:  # or this model would take the turn
                held[model.parent] = _COLLAPSED
    return held
