"""Making bind poses complete, and true to the clusters."""

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.arrays import set_array, stored_matrix
from ...scene.bind_poses import Matrices, bind_poses_in, gives, is_valid_pose
from ...scene.meshes import Skin
from ...scene.models import Model, Pose
from ...scene.scene import Scene
from ...scene.skeletons import skeletons_in
from ...tree.display import counted, some_names

_ROUNDING = 1e-4  # relative; an exporter that works in 32 bits stays below it


def rebuild_bind_poses(scene: Scene) -> list[str]:
    """Returns the notes. Skins that were bound in different poses need a pose each."""
    old_poses = bind_poses_in(scene)
    fixed: dict[Pose, Matrices] = {}
    skinned: set[Model] = set()
    for skin in tracked(scene.skins):
        meshes = skin.models
        if bound := _bound(skin, meshes):
            candidates = [pose for pose, listed in old_poses.items() if meshes[0] in listed]
            candidates += [*fixed, *(pose for pose, listed in old_poses.items() if listed.keys() & bound.keys())]
            pose = next((one for one in candidates if _would_fit(skin, meshes, bound, fixed.get(one, {}))), None)
            pose = pose or _new_pose(scene, meshes[0].name)
            fixed[pose] = bound | fixed.get(pose, {})
            skinned.update(meshes)
            if is_valid_pose(skin, meshes, stated := old_poses.get(pose, {})) and _agree(stated, bound):
                fixed[pose] |= {model: stated[model] for model in bound if fixed[pose][model] is bound[model]}
    if not fixed:
        return ["it has no skin, so it needs no bind pose"]
    revision, notes = scene.document.revision, []
    skeletons = list(skeletons_in(scene).values())
    for pose, matrices in tracked(list(fixed.items())):
        others = {model: matrix for model, matrix in old_poses.get(pose, {}).items() if model not in skinned}
        bones = [bone for bones in skeletons if not matrices.keys().isdisjoint(bones) for bone in bones]
        bones = [bone for bone in bones if scene.with_id(bone.id) is bone]  # an entry cannot cite a later twin
        models = scene.top_down([*matrices, *bones, *others])
        _write(pose, _completed(scene, models, matrices, old_poses.get(pose, {})))
    covered = {model for matrices in fixed.values() for model in matrices}
    if stale := [pose for pose, listed in old_poses.items() if pose not in fixed and not covered.isdisjoint(listed)]:
        notes.append(f"removed {counted(len(stale), 'spare bind pose')}: {some_names([one.name for one in stale])}")
        scene.delete(stale)
    if any(pose not in old_poses for pose in list(fixed)[1:]):
        notes.append(f"its skins were bound in different poses, so it has {len(fixed):,} bind poses")
    return notes if scene.document.revision != revision else ["the bind pose is complete and valid already"]


def _bound(skin: Skin, meshes: list[Model]) -> Matrices:
    """Where the clusters say that the mesh and the bones were. Empty for a skin that moves nothing."""
    places: Matrices = {}  # of the mesh, by the first bone
    bones: Matrices = {}
    for cluster in tracked(skin.clusters) if meshes else ():
        if not (bone := cluster.bone):
            continue
        link, inward = cluster.bind_matrix, cluster.mesh_to_bone
        if link is None or not np.isfinite([link, inward]).all() or not np.linalg.det(link @ inward):
            raise cluster.node.error("no bind pose can be made from it, since a matrix is missing or has no size")
        first, place = next(iter(places.items()), (bone, link @ inward))
        places.setdefault(first, place)
        # What rounding has left between the clusters goes into the bone, since importers check the relation.
        exact = place @ np.linalg.inv(inward)
        if not _are_near(exact, link, np.abs(inward[:3, 3]).max()) or not _are_near(bones.get(bone, exact), exact):
            raise skin.node.error(
                f"the clusters of `{first.name}` and `{bone.name}` disagree on where `{meshes[0].name}` was when it "
                "was bound, so no bind pose fits both; bind it again where it was made"
            )
        bones[bone] = link if gives(link, place, inward) else exact
    return {mesh: place for place in places.values() for mesh in meshes} | bones


def _are_near(one: Array, other: Array, reach: float = 0) -> bool:
    """`reach` is the longest distance, in the matrices' own space, that went into them."""
    scale, misses = np.abs(other[:3, :3]).max(), np.abs(one - other)
    size = max(np.abs(other[:3, 3]).max(), scale * reach, scale)
    return bool(misses[:3, :3].max() <= _ROUNDING * scale and misses[:3, 3].max() <= _ROUNDING * size)


def _agree(one: Matrices, other: Matrices) -> bool:
    return all(_are_near(one[model], matrix) for model, matrix in other.items() if model in one)


def _would_fit(skin: Skin, meshes: list[Model], bound: Matrices, fixed: Matrices) -> bool:
    """Whether the skin can share a pose in which other skins have fixed these matrices."""
    return not fixed or (_agree(fixed, bound) and is_valid_pose(skin, meshes, bound | fixed))


def _new_pose(scene: Scene, name: str) -> Pose:
    pose = scene.create("Pose", name)
    assert isinstance(pose, Pose)
    pose.node.add("Type", ["BindPose"], index=0)
    pose.node.add("NbPoseNodes", [0])
    return pose


def _completed(scene: Scene, models: list[Model], fixed: Matrices, stated: Matrices) -> Matrices:
    """A model without a cluster keeps its entry. If it has none, or its parent's was wrong, it follows its parent."""
    at_rest = dict(zip(models, scene.world_matrices(models), strict=True))
    matrices: Matrices = {}
    for model in tracked(models):
        parent = model.parent
        was_misplaced = parent and parent in stated and not _are_near(stated[parent], matrices[parent])
        if model in fixed:
            matrices[model] = fixed[model]
        elif model in stated and not was_misplaced:
            matrices[model] = stated[model]
        elif parent and np.linalg.det(at_rest[parent]):
            matrices[model] = matrices[parent] @ np.linalg.solve(at_rest[parent], at_rest[model])
        else:
            matrices[model] = at_rest[model]
    return matrices


def _write(pose: Pose, matrices: Matrices) -> None:
    waiting = dict(matrices)
    for entry, model in pose.entries.items():
        if not (isinstance(model, Model) and model in waiting):
            entry.remove()
            continue
        matrix, old = waiting.pop(model), stored_matrix(entry.find("Matrix"))
        if old is None or not np.array_equal(old, matrix):
            set_array(entry, "Matrix", matrix.T.ravel(), "d")
        for local in (node for node in entry.find_all("Local") if any(node.values)):
            local.remove()
    for model, matrix in tracked(list(waiting.items())):
        pose.put(model, matrix)
    for count in pose.node.find_all("NbPoseNodes"):
        count.set([len(matrices)])
