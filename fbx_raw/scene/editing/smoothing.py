"""Marking a mesh's edges as hard or soft, as its normals already show them."""

import numpy as np

from ...codec.arrays import Array
from ..arrays import children_by_name, numbers_in, set_array
from ..meshes import Mesh
from .creating import add_layer_element

_SAME_NORMAL = 1e-3  # in each component


def _corner_normals(mesh: Mesh) -> Array | None:
    """A row for each corner. None if the mesh has no normals, or they do not fit it."""
    if not (layer := mesh.node.find("LayerElementNormal")):
        return None
    how = {name: node.values for name, node in children_by_name(layer).items() if node.types == "S"}
    corners, ends = mesh.corner_vertices, mesh.face_ends
    mapping = how.get("MappingInformationType", [""])[0]
    rows = np.arange(corners.size, dtype=np.int64)
    rows = {"ByPolygonVertex": rows, "ByPolygon": np.searchsorted(ends, rows), "AllSame": rows * 0}.get(
        mapping, corners
    )
    normals, indices = numbers_in(layer, "Normals"), numbers_in(layer, "NormalsIndex").astype(np.int64)
    try:
        is_indexed = indices.size and how.get("ReferenceInformationType") != ["Direct"]
        return np.asarray(normals.reshape(-1, 3)[indices[rows] if is_indexed else rows])
    except (IndexError, ValueError):
        return None


@np.errstate(all="ignore")  # a normal may not be finite
def add_smoothing(mesh: Mesh) -> None:
    """An edge is soft if all its faces have the same normals at its ends."""
    if (normals := _corner_normals(mesh)) is None:
        return
    corners, ends = mesh.corner_vertices, mesh.face_ends
    here = np.arange(corners.size, dtype=np.int64)
    following = here + 1
    following[ends] = np.concatenate([[0], ends[:-1] + 1])
    # Each corner starts an edge. Its two corners are put in the order of their vertices, so that faces agree on it.
    is_rising = corners < corners[following]
    low, high = np.where(is_rising, here, following), np.where(is_rising, following, here)
    keys = corners[low] * (int(corners.max()) + 1) + corners[high]
    _, firsts, edge_of = np.unique(keys, return_index=True, return_inverse=True)
    first = firsts[edge_of]
    misses = np.maximum(np.abs(normals[low] - normals[low[first]]), np.abs(normals[high] - normals[high[first]]))
    is_soft = np.bincount(edge_of, misses.max(1) > _SAME_NORMAL) == 0
    if not (edges := numbers_in(mesh.node, "Edges").astype(np.int64)).size:
        set_array(mesh.node, "Edges", edges := np.sort(firsts), "i")
    element = add_layer_element(mesh.node, "Smoothing", "ByEdge", "Direct", 102)
    element.add("Smoothing", [is_soft[edge_of.take(edges, mode="clip")].astype(np.int32)], "i")
