"""Running the searches whose findings are wanted. Most concern one program, and some have to read every face."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from ....errors import FbxError
from ...scene import Scene
from .. import Fault
from . import hierarchy, materials, meshes, names, skins, takes

_SEARCHES: dict[Callable[[Scene, str | None], Iterable[Fault]], tuple[str, ...]] = {
    skins.weight_faults: ("many-weights", "unweighted-vertices", "weight-sums", "empty-skin"),
    skins.bind_pose_faults: ("bind-pose", "bind-pose/bones"),
    hierarchy.skeleton_root_faults: ("several-roots", "extra-root"),
    hierarchy.turned_roots: ("turned-roots",),
    hierarchy.offsets: ("geometric-offset",),
    hierarchy.instance_offsets: ("geometric-offset/instances",),
    names.clashes: ("bone-name-clash", "name-clash", "name-clash/animated", "name-clash/shapes"),
    names.undecodable_names: ("name-encoding",),
    names.collider_names: ("collision-name",),
    meshes.layer_faults: ("no-normals", "no-uvs", "no-uvs/textured", "many-uv-sets", "no-smoothing"),
    meshes.degenerate_faces: ("degenerate-faces",),
    meshes.large_meshes: ("large-mesh",),
    meshes.several_materials: ("several-materials",),
    materials.opacity_faults: ("invisible-material", "invisible-material/blender", "unclear-opacity"),
    materials.metallic_materials: ("metallic-material",),
    materials.textures_by_name: ("texture-by-name",),
    takes.time_faults: (
        *("empty-take", "take-without-length", "late-take", "part-frame-take", "part-frame-take/30"),
        *("fine-keys", "layered-take", "several-takes"),
    ),
    takes.curved_keys: ("curved-keys",),
}


def misfits(scene: Scene, target: str | None, wanted: Collection[str]) -> Iterator[Fault]:
    for search, keys in _SEARCHES.items() if scene.has_sections else ():
        if any(key in wanted for key in keys):
            with suppress(FbxError):  # what is too broken to be judged has a finding of its own
                yield from (fault for fault in search(scene, target) if fault.code in wanted)


def budget_faults(scene: Scene, max_triangles: int | None, max_bones: int | None) -> Iterator[Fault]:
    if max_triangles is not None and (count := scene.triangle_count) > max_triangles:
        yield Fault("max-triangles", None, f"it has {count:,} triangles, and may have {max_triangles:,}")
    if max_bones is not None and (count := len(scene.bones)) > max_bones:
        yield Fault("max-bones", None, f"it has {count:,} bones, and may have {max_bones:,}")
