"""The scene's points in world space, at rest, with blend shapes and skins applied."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..codec.arrays import Array
from ..progress import tracked
from ..tree.node import Node
from .array_widths import natural_width
from .effective import Effective
from .network import Network
from .objects import FIRST_VERSION_WITH_IDS, subclass_of
from .transforms import Transforms, stored_matrix


class Surface(NamedTuple):
    points: Array  # n by 3
    matrix: Array  # to world space
    polygons: Node | None  # its `PolygonVertexIndex`

    def in_world(self, which: Array | slice) -> Array:
        placed: Array = self.points[which] @ self.matrix[:3, :3].T + self.matrix[:3, 3]
        return placed


def surfaces_of(transforms: Transforms) -> list[Surface]:
    """The meshes; in a file with none, the control points of curves and NURBS; with none of those, bones or models."""
    found = list(_with_array(transforms, "Vertices")) or list(_with_array(transforms, "Points"))
    if found:
        return found
    models = [model for model in map(transforms.model, tracked(transforms.nodes)) if not model.is_aimed]
    bones = [model for model in models if model.is_bone]
    origins = [transforms.world(model.owner)[:3, 3] for model in tracked(bones if len(bones) > 1 else models)]
    return [Surface(np.array(origins), np.eye(4), None)] if len(origins) > 1 else []


def parts_of(network: Network, node: Node, kind: str, subclass: str | None = None) -> list[Node]:
    ends = (tie.other for tie in network.children(node))
    return [end for end in ends if isinstance(end, Node) and end.name == kind and subclass in (None, subclass_of(end))]


def _with_array(transforms: Transforms, name: str) -> Iterator[Surface]:
    network = transforms.network
    has_ids = network.document.version >= FIRST_VERSION_WITH_IDS
    for node in tracked(transforms.nodes):
        # Before version 7000 a mesh lies in its model.
        for geometry in parts_of(network, node, "Geometry") + [node] * (not has_ids):
            holder = geometry.find(name)
            if holder and holder.array_shape and holder.array_shape[1] >= 3:
                width = 3 if name == "Vertices" else max(3, natural_width(holder))
                points = _blended(network, geometry, _rows(holder, width)[:, :3])
                offset = transforms.model(node).geometry_matrix()
                matrix = transforms.world(node) @ offset
                skinned = _skinned(transforms, geometry, points, offset, matrix)
                polygons = geometry.find("PolygonVertexIndex")
                yield Surface(points, matrix, polygons) if skinned is None else Surface(skinned, np.eye(4), polygons)


def _rows(node: Node | None, width: int) -> Array:
    array: Array = node.values[0] if node and node.array_shape else np.empty(0, int)
    return array[: array.size - array.size % width].reshape(-1, width)


def _indexed(holder: Node, name: str, width: int, count: int) -> tuple[Array, Array]:
    """A deformer's indices and their rows, without those that are out of range."""
    indices, rows = _rows(holder.find("Indexes"), 1)[:, 0].astype(np.int64), _rows(holder.find(name), width)
    indices, rows = indices[: len(rows)], rows[: indices.size]
    is_valid = (indices >= 0) & (indices < count)
    return indices[is_valid], rows[is_valid]


def _blended(network: Network, geometry: Node, points: Array) -> Array:
    for shape, share in _shape_shares(network, geometry):
        if share:
            indices, offsets = _indexed(shape, "Vertices", 3, len(points))
            points = points.astype(np.float64, copy=not points.flags.writeable)
            np.add.at(points, indices, offsets * share)
    return points


def _shape_shares(network: Network, geometry: Node) -> Iterator[tuple[Node, float]]:
    for shape in geometry.find_all("Shape"):
        if shape.types == "S":
            yield shape, Effective(geometry).number(shape.values[0]) / 100
    for deformer in parts_of(network, geometry, "Deformer", "BlendShape"):
        for channel in parts_of(network, deformer, "Deformer"):
            stated, shapes = channel.find("DeformPercent"), parts_of(network, channel, "Geometry")
            percent = Effective(channel).number(
                "DeformPercent", stated.values[0] if stated and stated.types == "D" else 0
            )
            full = _rows(channel.find("FullWeights"), 1)[:, 0].tolist()
            if len(shapes) == 1 or len(full) != len(shapes):
                yield from ((shape, percent / ((len(full) == 1 and full[0]) or 100)) for shape in shapes[-1:])
            else:  # in-between shapes, each at its fullest at its own weight
                for shape, peak in zip(shapes, np.eye(len(shapes)), strict=True):
                    yield shape, float(np.interp(percent, [0, *full], [0, *peak]))


def _skinned(transforms: Transforms, geometry: Node, points: Array, offset: Array, matrix: Array) -> Array | None:
    """By linear blending. None if there is no skin."""
    network = transforms.network
    skins = parts_of(network, geometry, "Deformer", "Skin")
    if not skins:
        return None
    sums, weights = np.zeros((len(points), 3)), np.zeros((len(points), 1))
    for cluster in tracked(parts_of(network, skins[0], "Deformer")):
        bones, binding = parts_of(network, cluster, "Model"), stored_matrix(cluster.find("Transform"))
        if bones and binding is not None:
            indices, shares = _indexed(cluster, "Weights", 1, len(points))
            sums[indices] += (
                Surface(points, transforms.world(bones[0]) @ binding @ offset, None).in_world(indices) * shares
            )
            weights[indices] += shares
    is_loose = weights[:, 0] <= 0
    sums[is_loose], weights[is_loose] = Surface(points, matrix, None).in_world(is_loose), 1
    return sums / weights
