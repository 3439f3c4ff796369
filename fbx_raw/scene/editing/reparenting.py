"""Giving models another parent while they stay where they are in the world, at rest and in every take."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ..animation.fitting import transform_keys
from ..animation.moving import ChannelMap, Mover, Placement
from ..animation.playback import Playback
from ..arrays import set_array, stored_matrix
from ..converting.rescaling import Rescaling
from ..models import Model
from ..objects import TOP_IDS
from ..skeletons import is_blender_armature
from ..space.decomposing import NOISE, LocalSpace, inverted, locals_under, stand
from ..space.reach import largest_scales
from ..space.rotations import angles_of
from ..space.transforms import NO_PARENT_SCALE, SCALE_BY_AXIS, affine, local_matrices, world_matrices

_ANGLE_NOISE = 2e-5  # degrees
_MOST_DRIFT = 2e-4  # of a model's scale
_LIMITS = ("MinX", "MinY", "MinZ", "MaxX", "MaxY", "MaxZ")


class _Change(NamedTuple):
    space: LocalSpace  # as it will be
    placement: Placement
    guess: ChannelMap | None
    sources: list[Model]  # whose curves it depends on
    parent: Model | None


@np.errstate(all="ignore")
def reparent(models: Sequence[Model], parent: Model | None, mover: Mover) -> None:
    """None of the models may be below another. `mover` collects the error of whatever has to be resampled.

    An even scale that a bone would gain goes into its skeleton's lengths, since Blender drops it from a bone.
    """
    scene, models = mover.scene, [model for model in models if model.parent is not parent]
    scene.require_ids("moving a model to another parent")
    lineage = scene.top_down([parent]) if parent else []
    for model in set(models).intersection(lineage):
        raise model.node.error("it would be its own ancestor")
    rescalings = [one for model in tracked(models) if (one := _rescaling(model, parent))]
    factors = {bone: one.factor for one in rescalings for bone in one.bones}
    changes = [one for model in tracked(models) for one in _changes(model, parent, lineage, factors.get(model, 1))]
    for bone, factor in factors.items():
        mover.reach.rescale(bone, factor)
    # Models that take their parent's scale apart notice how it is split among those above them.
    watched = _watched(changes)
    before = _samples(watched)
    for take in tracked(list(scene.takes)):
        for space, placement, guess, sources, above in tracked(changes):
            if any(take.tracks(one, name) for one in sources for name in one.tracks):
                mover.plan(space, take, placement, transform_keys(sources, take), guess, mover.reach.scale(above))
    rests = [change.placement(Playback())[0] for change in changes]
    _update_local_poses(models, parent)
    _update_armature_matrices(models, parent)
    for rescaling in rescalings:
        rescaling.convert_pivots()
    for change, rest in zip(changes, rests, strict=True):
        if change.space.model.is_bone and _is_scaled_otherwise(change.space.model, rest):
            mover.scaled_bones.append(change.space.model)
        _set_pre_rotation(change.space)
        stand(change.space.model, rest)
    for model in models:
        if connection := model.parent_connection:  # which keeps its place, and so the order of the hierarchy
            connection.node.values[connection.id_positions[1]] = parent.id if parent else TOP_IDS[0]
        else:
            model.parent = parent
        if parent and parent.is_bone and model.subclass == "Root":
            _make_limb(model)
    mover.write()
    for rescaling in rescalings:
        rescaling.convert_below()
    for model, old, new in zip(watched, before, _samples(watched), strict=True):
        if (largest_scales(new * factors.get(model, 1) - old) > _MOST_DRIFT * largest_scales(old)).any():
            raise model.node.error("it would not keep its shape, since its `InheritType` takes uneven scale apart")


def add_root_bone(name: str, tops: Sequence[Model], mover: Mover) -> Model:
    """A bone above these, where Unreal takes it for the root: at the top, or under Blender's `Armature`."""
    scene, above = mover.scene, tops[0].parent
    is_shared = all(top.parent is above for top in tops)
    if above and not (is_shared and is_blender_armature(above)):
        above = None
    root = scene.create("Model", name, "LimbNode", parent=above)
    root.props["InheritType"] = 1
    poses = [one for one in scene.poses if one.subclass == "BindPose" and set(tops) & set(one.entries.values())]
    bound = _bind_matrix(above) if above else np.eye(4)
    aside = _step_aside(inverted(bound, root), tops)
    if aside and not poses and any("Lcl Translation" in top.tracks for top in tops):
        root.props["Lcl Translation"] = aside, 0, 0
    mover.reach.add_child(root, tops)
    reparent(tops, root, mover)
    for pose in poses:
        pose.put(root, bound @ affine(np.eye(3), (aside, 0, 0)))
    return root


def _step_aside(to_root: Array, tops: Sequence[Model]) -> float:
    """A distance too small to see, if a bone lies right on the root's Y axis, and else 0.

    Blender's Python importer connects such a bone to the root, and then ignores its translation keys.
    """
    places = (to_root @ _bind_matrix(top)[:, 3] for top in tops)
    return next((float(y) * NOISE / 5 for x, y, z, _ in places if math.hypot(x, z) < NOISE * y), 0.0)


def _rescaling(model: Model, parent: Model | None) -> Rescaling | None:
    """For the scale that a bone would gain at rest, if that is the same on all axes."""
    if not model.acts_as_bone:
        return None
    new = locals_under(model, parent, model.world_matrix()[None], Playback())[0]
    gains = np.linalg.norm(new[:3, :3], axis=0) / np.linalg.norm(model.local_matrix()[:3, :3], axis=0)
    gain = float(f"{gains.max():.14g}")
    if not (0 < gain < np.inf and abs(gain - 1) > 10 * NOISE and np.ptp(gains) <= _MOST_DRIFT * gain):
        return None
    rescaling = Rescaling(model, gain)
    return rescaling if rescaling.is_possible else None


def _changes(model: Model, parent: Model | None, lineage: list[Model], factor: float) -> list[_Change]:
    """For the model, and for those below it that would not inherit the scale that it gains.

    `factor` is the part of that scale which goes into the skeleton instead.
    """

    def placement(playback: Playback) -> Array:
        matrices = locals_under(model, parent, world_matrices(model.scene, [model], playback)[0], playback)
        matrices[:, :3, :3] /= factor
        return matrices

    def compensated(below: Model, playback: Playback) -> Array:
        matrices: Array = local_matrices([below], playback)[0]
        matrices[:, :3, :3] *= gains(playback)[:, None, None]
        return matrices

    def gains(playback: Playback) -> Array:
        old, new = largest_scales(local_matrices([model], playback)[0]), largest_scales(placement(playback))
        return np.asarray(np.divide(new, old, out=np.ones(old.size), where=old > 0))

    space, old_lineage = LocalSpace.of(model), model.scene.top_down([model])
    sources = [one for one in old_lineage + lineage if (one in lineage) != (one in old_lineage)]
    shift, gain, guess = _shift(model, parent), float(gains(Playback())[0]), None
    turn = shift[:3, :3] / (largest_scales(shift) or 1)
    if np.abs(turn.T @ turn - np.eye(3)).max() <= 4 * NOISE and np.linalg.det(turn) > 0:
        # A turn goes into the pre-rotation, so that the rotation's curves can stay.
        left, _, right = np.linalg.svd(turn)
        if np.abs(turn - np.eye(3)).max() > NOISE:
            space = space._replace(before=left @ right @ space.before)
        pivot = space.pivots[:2].sum(0)
        shift[:3, 3] += shift[:3, :3] @ pivot - factor * pivot
        guess = ChannelMap.of(shift, gain)
    changes = [_Change(space._replace(pivots=factor * space.pivots), placement, guess, sources, parent)]
    scaling = ChannelMap.of(np.eye(4), gain)
    if _may_gain_scale(model, sources, scaling):
        for change in changes:
            above = change.space.model
            for child in (one for one in above.children if one.props.number("InheritType") == NO_PARENT_SCALE):
                changes.append(
                    _Change(LocalSpace.of(child), partial(compensated, child), scaling, [*sources, child], above)
                )
    return changes


def _is_scaled_otherwise(model: Model, matrix: Array) -> bool:
    old, new = (np.linalg.norm(one[:3, :3], axis=0) for one in (model.local_matrix(), matrix))
    return not np.allclose(old, new, 5 * _MOST_DRIFT, 0)


def _may_gain_scale(model: Model, sources: list[Model], at_rest: ChannelMap) -> bool:
    return at_rest.linear[-1, -1] != 1 or any("Lcl Scaling" in one.tracks for one in sources if one is not model)


def _shift(model: Model, parent: Model | None) -> Array:
    """From the space of the model's parent to that of the new one, at rest."""
    old = model.parent.world_matrix() if model.parent else np.eye(4)
    return inverted(parent.world_matrix(), parent) @ old if parent else old


def _make_limb(model: Model) -> None:
    """Blender's Python importer takes a `Root` for the armature, and fails on one that is below a bone."""
    for one in model, *model.inputs("NodeAttribute", "Root"):
        one.node.values[-1] = "LimbNode"
        for flags in one.node.find_all("TypeFlags"):
            flags.set(["Skeleton"], "S")


def _set_pre_rotation(space: LocalSpace) -> None:
    props = space.model.props
    if np.array_equal(space.before, LocalSpace.of(space.model).before):
        return
    if not props.number("RotationActive") or props.number("RotationSpaceForLimitOnly"):
        for name in "RotationOrder", "RotationSpaceForLimitOnly", *(f"Rotation{end}" for end in _LIMITS):
            if props.number(name):  # dormant until now
                props[name] = 0
        if any(props.vector("PostRotation")):
            props["PostRotation"] = 0, 0, 0
        props["RotationActive"] = 1
    props["PreRotation"] = angles_of(space.before[None], _ANGLE_NOISE)[0]


def _update_local_poses(models: Sequence[Model], parent: Model | None) -> None:
    """A bind pose has world matrices, but a rest pose may have local ones."""
    moved = set(models)
    for pose in models[0].scene.poses if models else ():
        for entry, posed in pose.entries.items():
            matrix = stored_matrix(entry.find("Matrix"))
            if isinstance(posed, Model) and posed in moved and pose.is_local(entry) and matrix is not None:
                set_array(entry, "Matrix", (_shift(posed, parent) @ matrix).T.ravel(), "d")


def _update_armature_matrices(models: Sequence[Model], parent: Model | None) -> None:
    """Blender places a skinned mesh by a matrix in its clusters, which is that of the empty above the skeleton."""
    armature = _nearest_non_bone(parent)
    bones = [model for model in models if model.is_bone and _nearest_non_bone(model) is not armature]
    matrix = _bind_matrix(armature) if armature and bones else np.eye(4)
    for bone in bones:
        bones += bone.children
        for cluster in bone.clusters:
            if cluster.node.find("TransformAssociateModel") and len(cluster.inputs("Model")) == 1:
                set_array(cluster.node, "TransformAssociateModel", matrix.T.ravel(), "d")


def _nearest_non_bone(model: Model | None) -> Model | None:
    return next((one for one in reversed(model.scene.top_down([model])) if not one.is_bone), None) if model else None


def _bind_matrix(model: Model) -> Array:
    """As a bind pose lists it, or else at rest."""
    poses = (pose for pose in model.scene.poses if pose.subclass == "BindPose")
    listed = (
        stored_matrix(entry.find("Matrix")) for pose in poses for entry, one in pose.entries.items() if one is model
    )
    return next((matrix for matrix in listed if matrix is not None), model.world_matrix())


def _watched(changes: list[_Change]) -> list[Model]:
    scaled = (one for one in changes if not one.guess or _may_gain_scale(one.space.model, one.sources, one.guess))
    children = (child for change in scaled for child in change.space.model.children)
    return [child for child in children if child.props.number("InheritType") in (SCALE_BY_AXIS, NO_PARENT_SCALE)]


def _samples(models: list[Model]) -> Array:
    """World matrices at rest, and at some times of each take."""
    if not models:
        return np.empty(0, np.float64)
    scene = models[0].scene
    playbacks = [Playback(), *(Playback(take, np.linspace(*take.span, 7)) for take in scene.takes)]
    return np.concatenate([world_matrices(scene, models, playback) for playback in playbacks], 1)
