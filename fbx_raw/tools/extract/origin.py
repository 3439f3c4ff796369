"""Moving a scene's base or center to the origin, and the pivots of its models there."""

import numpy as np

from ...codec.arrays import Array
from ...scene.animation.fitting import transform_keys
from ...scene.animation.moving import ChannelMap, Mover
from ...scene.animation.playback import Playback
from ...scene.arrays import set_array, stored_matrix
from ...scene.models import Model
from ...scene.scene import Scene
from ...scene.space.decomposing import LocalSpace, inverted, stand
from ...scene.space.surfaces import box_of, surfaces_of
from ...scene.space.transforms import PIVOTS, affine, geometry_matrices, local_matrices
from ...tree.display import some_names
from ...tree.node import Node

_NONE = np.zeros(3)


@np.errstate(all="ignore")
def move_to_origin(scene: Scene, tops: list[Model], is_base: bool) -> list[str]:
    """The base is the middle of the bottom of the box around all meshes, at rest. Returns the notes."""
    box, up, mover = box_of(surfaces_of(scene)), scene.settings.up, Mover(scene)
    place = np.mean(box, 0) if box else tops[0].world_matrix()[:3, 3]
    if box and is_base:
        place[scene.settings.up_axis] = box[bool(up and up.sign < 0)][scene.settings.up_axis]
    _move_scene(scene, -place, mover)
    rigged = set(scene.top_down([one for one in scene.models if one.acts_as_bone or (one.mesh and one.mesh.skins)]))
    for model in (top for top in tops if top not in rigged and not top.is_aimed):
        _move_pivot(model, inverted(model.world_matrix(), model)[:3, 3], mover)
    names = some_names([top.name for top in tops if top in rigged and top.world_matrix()[:3, 3].round(6).any()])
    return ([f"moved {names} without changing the pivot, on which the rig depends"] if names else []) + mover.notes


def _move_scene(scene: Scene, offset: Array, mover: Mover) -> None:
    """With the places in which its skins were bound."""
    for model in (model for model in scene.models if not model.parent):
        _shift(model, offset, _NONE, mover)
    for entry in (entry for pose in scene.poses for entry in pose.entries if not pose.is_local(entry)):
        _shift_stored(entry, "Matrix", offset, _NONE)
    for cluster in scene.objects("Deformer", "Cluster"):
        for name in "TransformLink", "TransformAssociateModel":
            _shift_stored(cluster.node, name, offset, _NONE)


def _move_pivot(model: Model, pivot: Array, mover: Mover) -> None:
    """To a point in the model's own space. What it shows and its children stay where they are."""
    _shift(model, _NONE, pivot, mover, clears_pivots=True)
    for child in model.children:
        _shift(child, -pivot, _NONE, mover)
    if (mesh := model.mesh) and mesh.models == [model] and model.geometries == [mesh]:
        to_mesh = inverted(geometry_matrices(Playback().table([model]))[0], model)
        mesh.vertices = mesh.vertices + to_mesh[:3, :3] @ (
            np.array(model.props.vector("GeometricTranslation"), float) - pivot
        )
        if any(model.props.vector("GeometricTranslation")):
            model.props["GeometricTranslation"] = 0, 0, 0
    elif model.geometries:  # a curve, or a mesh that other models show too
        model.props["GeometricTranslation"] = model.props.vector("GeometricTranslation") - pivot


def _shift(model: Model, outer: Array, inner: Array, mover: Mover, clears_pivots: bool = False) -> None:
    """Move a model by `outer` in its parent's space and by `inner` in its own, at rest and in every take."""

    def placement(playback: Playback) -> Array:
        return _shifted(local_matrices([model], playback)[0], outer, inner)

    space, rest = LocalSpace.of(model), placement(Playback())
    space = space._replace(pivots=space.pivots * (not clears_pivots))
    old, new = model.props.vector("Lcl Translation"), rest[0, :3, 3]
    guess = ChannelMap.of(affine(np.eye(3), new - old if clears_pivots else outer))
    for take in model.scene.takes:
        if any(take.tracks(model, name) for name in model.tracks):
            mover.plan(space, take, placement, transform_keys([model], take), guess)
    for name in (name for name in PIVOTS if clears_pivots and any(model.props.vector(name))):
        model.props[name] = 0, 0, 0
    stand(model, rest[0])
    mover.write()
    for pose in model.scene.poses:
        for entry in (entry for entry, posed in pose.entries.items() if posed is model):
            _shift_stored(entry, "Matrix", outer if pose.is_local(entry) else _NONE, inner)


def _shifted(matrices: Array, outer: Array, inner: Array) -> Array:
    return np.asarray(affine(np.eye(3), outer) @ matrices @ affine(np.eye(3), inner))


def _shift_stored(holder: Node, name: str, outer: Array, inner: Array) -> None:
    if (matrix := stored_matrix(holder.find(name))) is not None:
        set_array(holder, name, _shifted(matrix, outer, inner).T.ravel(), "d")
