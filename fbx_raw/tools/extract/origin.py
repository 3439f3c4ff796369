"""Moving a scene's base or center to the origin, and the pivots of its models there."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.animation.fitting import transform_keys
from ...scene.animation.moving import ChannelMap, Mover
from ...scene.animation.playback import Playback
from ...scene.arrays import set_array, stored_matrix
from ...scene.models import Model, Pose
from ...scene.scene import Scene
from ...scene.space.decomposing import LocalSpace, inverted
from ...scene.space.surfaces import box_of, surfaces_of
from ...scene.space.transforms import PIVOTS, affine, geometry_matrices, local_matrices
from ...tree.display import some_names
from ...tree.node import Node

_NONE = np.zeros(3)
_NOISE = 1e-12  # of a translation: what is left where two cancel


@np.errstate(all="ignore")
def move_to_origin(scene: Scene, tops: list[Model], is_base: bool) -> list[str]:
    """The base is the middle of the bottom of the box around all that is drawn, at rest. Returns the notes."""
    surfaces = surfaces_of(scene)
    drawn = [one for one in surfaces if not (one.model and one.model.is_collider)]
    box, up, shifter = box_of(drawn or surfaces), scene.settings.up, _Shifter(scene)
    place = np.mean(box, 0) if box else tops[0].world_matrix()[:3, 3]
    if box and is_base:
        place[scene.settings.up_axis] = box[bool(up and up.sign < 0)][scene.settings.up_axis]
    shifter.move_scene(-place)
    rigged = set(scene.top_down([one for one in scene.models if one.acts_as_bone or (one.mesh and one.mesh.skins)]))
    left = []
    for model, world in zip(tracked(tops), scene.world_matrices(tops), strict=True):
        if not (model in rigged or model.is_aimed):
            shifter.move_pivot(model, inverted(world, model)[:3, 3])
        elif world[:3, 3].round(6).any():
            left.append(model.name)
    notes = [f"moved {some_names(left)} with the pivot as it was, since a rig or an aim depends on it"] if left else []
    return notes + shifter.mover.notes


class _Shifter:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._takes, self.mover = scene, list(scene.takes), Mover(scene)
        self._pose_entries: defaultdict[object, list[Node]] = defaultdict(list)
        for entry, posed in (item for pose in scene.poses for item in pose.entries.items()):
            if posed:  # Unreal also lists the top of the hierarchy, which does not move
                self._pose_entries[posed].append(entry)

    def move_scene(self, offset: Array) -> None:
        """With the places in which its skins were bound."""
        for model in tracked([model for model in self._scene.models if not model.parent]):
            self._shift(model, offset)
        for entry in (entry for entries in self._pose_entries.values() for entry in entries):
            if not Pose.is_local(entry):
                _shift_stored(entry, "Matrix", offset, _NONE)
        for cluster in self._scene.objects("Deformer", "Cluster"):
            for name in "TransformLink", "TransformAssociateModel":
                _shift_stored(cluster.node, name, offset, _NONE)

    def move_pivot(self, model: Model, pivot: Array) -> None:
        """To a point in the model's own space. What it shows and its children stay where they are."""
        self._shift(model, _NONE, pivot)
        for child in tracked(model.children):
            self._shift(child, -pivot)
        offset = model.props.vector("GeometricTranslation") - pivot
        if (mesh := model.mesh) and len(mesh.outgoing) == 1 and model.geometries == [mesh]:
            to_mesh = inverted(geometry_matrices(Playback().table([model]))[0], model)
            mesh.vertices = mesh.vertices + to_mesh[:3, :3] @ offset
            _clear(model, ["GeometricTranslation"])
        elif model.geometries:  # a curve, or a mesh that other models show too
            model.props["GeometricTranslation"] = offset

    def _shift(self, model: Model, offset: Array, pivot: Array | None = None) -> None:
        """By an offset in its parent's space, and to a new pivot in its own, at rest and in every take."""
        inner = _NONE if pivot is None else pivot

        def placement(playback: Playback) -> Array:
            return _shifted(local_matrices([model], playback)[0], offset, inner)

        space = LocalSpace.of(model)
        space = space if pivot is None else space._replace(pivots=0 * space.pivots)
        old = model.props.vector("Lcl Translation")
        new = old + offset if pivot is None else placement(Playback())[0, :3, 3]
        for take in (take for take in self._takes if any(take.tracks(model, name) for name in model.tracks)):
            guess = ChannelMap.of(affine(np.eye(3), new - old))
            self.mover.plan(space, take, placement, transform_keys([model], take), guess)
        _clear(model, () if pivot is None else PIVOTS)
        model.props["Lcl Translation"] = np.where(np.abs(new) > _NOISE * np.abs(old).max(), new, 0)
        self.mover.write()
        for entry in self._pose_entries.get(model, ()):
            _shift_stored(entry, "Matrix", offset if Pose.is_local(entry) else _NONE, inner)


def _clear(model: Model, names: Iterable[str]) -> None:
    for name in (name for name in names if any(model.props.vector(name))):
        model.props[name] = 0, 0, 0


def _shifted(matrices: Array, outer: Array, inner: Array) -> Array:
    return np.asarray(affine(np.eye(3), outer) @ matrices @ affine(np.eye(3), inner))


def _shift_stored(holder: Node, name: str, outer: Array, inner: Array) -> None:
    if (matrix := stored_matrix(holder.find(name))) is not None:
        set_array(holder, name, _shifted(matrix, outer, inner).T.ravel(), "d")
