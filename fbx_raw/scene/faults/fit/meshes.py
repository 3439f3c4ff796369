"""What a mesh lacks, or has too much of."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from ....codec.arrays import Array
from ....progress import tracked
from ....tree.display import counted
from ....tree.node import Node
from ...arrays import children_by_name, length_of
from ...editing.smoothing import add_smoothing
from ...meshes import Mesh
from ...scene import Scene
from .. import Fault, Spot
from ..effects import Cure
from .rules import FIT

_CORNERS_AT_ONCE = 300_000
_FLATNESS = 1e-12  # the sine of a triangle's angle, squared
_REORDER = Cure("put the UV sets that the textures use first where it was made, and export again")


def layer_faults(scene: Scene, target: str | None) -> Iterator[Fault]:
    most_uv_sets = FIT["many-uv-sets"].limit_in(target)
    are_last_sets_used = cache(lambda: any(_textures_use_sets_from(mesh, most_uv_sets) for mesh in scene.meshes))
    for mesh in tracked(scene.meshes):
        parts = children_by_name(mesh.node)
        if not length_of(parts.get("PolygonVertexIndex")):
            continue
        if "LayerElementNormal" not in parts:
            yield Fault("no-normals", mesh.node, "it has no normals")
        if "LayerElementSmoothing" not in parts:
            mend = partial(add_smoothing, mesh) if _has_normals(parts.get("LayerElementNormal")) else None
            yield Fault("no-smoothing", mesh.node, "it has no smoothing groups", mend)
        if "LayerElementUV" not in parts:
            is_textured = any(material.textures for model in mesh.models for material in model.materials)
            yield Fault("no-uvs/textured" if is_textured else "no-uvs", mesh.node, "it has no UVs")
        elif len(names := mesh.uv_sets) > most_uv_sets:
            # By position, since another mesh may have a set of the same name as its only one.
            spare = ",".join(f"uv:{position + 1}" for position in range(most_uv_sets, len(names)))
            cure = _REORDER if are_last_sets_used() else Cure("Drop the Last UV Sets", "optimize", {"drop": spare})
            yield Fault("many-uv-sets", mesh.node, f"it has {len(names)} UV sets", cure=cure)


def _textures_use_sets_from(mesh: Mesh, position: int) -> bool:
    names = mesh.uv_sets
    later = set(names[position:]).difference(names[:position])
    fed = (one for model in mesh.models for material in model.materials for one in material.textures.values())
    return bool(later) and any(
        texture.props.get("UVSet") in later for one in fed for texture in (one, *one.inputs("Texture"))
    )


def _has_normals(layer: Node | None) -> bool:
    return layer is not None and length_of(layer.find("Normals")) > 0


def large_meshes(scene: Scene, target: str | None) -> Iterator[Fault]:
    most = FIT["large-mesh"].limit_in(target)
    for mesh in tracked(scene.meshes):
        if length_of(mesh.node.find("PolygonVertexIndex")) > most and (count := mesh.triangle_count) > most:
            yield Fault("large-mesh", mesh.node, f"it has {count:,} triangles")


def several_materials(scene: Scene, target: str | None) -> Iterator[Fault]:
    for model in tracked(scene.models):
        if (count := len(set(model.materials))) > 1 and model.mesh:
            yield Fault("several-materials", model.node, f"it has {count:,} materials")


def degenerate_faces(scene: Scene, target: str | None) -> Iterator[Fault]:
    for mesh in tracked(scene.meshes):
        if mesh.vertex_count and (faces := _degenerate_faces(mesh)).size:
            yield Fault(
                "degenerate-faces",
                mesh.node,
                f"it has {counted(faces.size, 'such face')}",
                spot=Spot(mesh, faces, faces[:0]),
            )


def _degenerate_faces(mesh: Mesh) -> Array:
    """Loose points and edges are no faces."""
    vertices, corners, all_ends = mesh.vertices, mesh.corner_vertices, mesh.face_ends
    all_starts, found = np.concatenate([[0], all_ends[:-1] + 1]), [all_ends[:0]]
    step = max(_CORNERS_AT_ONCE * all_ends.size // max(corners.size, 1), 1)
    for first in tracked(range(0, all_ends.size, step)):
        start = all_starts[first]
        starts, ends = all_starts[first : first + step] - start, all_ends[first : first + step] - start
        points = vertices.take(corners[start : start + ends[-1] + 1], 0, mode="clip")
        following = np.arange(1, len(points) + 1, dtype=np.int64)
        following[ends] = starts
        edges = points.take(following, 0) - points
        lengths = np.einsum("ij,ij->i", edges, edges)
        bends = np.cross(edges, edges.take(following, 0))
        is_bent = np.einsum("ij,ij->i", bends, bends) > _FLATNESS * lengths * lengths[following]
        is_sound = np.logical_or.reduceat(is_bent, starts) & np.logical_and.reduceat(lengths > 0, starts)
        found.append(first + np.flatnonzero(~is_sound & (ends - starts > 1)))
    return np.concatenate(found)
