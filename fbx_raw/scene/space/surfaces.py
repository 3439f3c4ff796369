"""The scene's points in world space, at rest, with blend shapes and skins applied."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import Node
from ..arrays import natural_width
from ..effective import Effective
from ..hierarchy import Hierarchy, Model
from ..network import Network
from ..objects import FIRST_VERSION_WITH_IDS
from ..parts import children_by_name, parts_of, stored_matrix
from ..property_table import PropertyTable
from .transforms import geometry_matrices, world_matrices


class Surface(NamedTuple):
    points: Array  # n by 3
    matrix: Array  # to world space
    polygons: Node | None  # its `PolygonVertexIndex`
    model: Model | None = None

    def in_world(self, which: Array | slice) -> Array:
        placed: Array = self.points[which] @ self.matrix[:3, :3].T + self.matrix[:3, 3]
        return placed


class _Binding(NamedTuple):
    bone: Node
    matrix: Array
    cluster: dict[str, Node]


class _Piece(NamedTuple):
    """A geometry, as one model uses it."""

    model: Model
    points: Array
    polygons: Node | None
    skin: list[_Binding] | None


def surfaces_of(hierarchy: Hierarchy) -> list[Surface]:
    """The meshes; in a file with none, the control points of curves and NURBS; with none of those, bones or models."""
    network, models = hierarchy.network, list(hierarchy.models.values())
    has_ids = network.document.version >= FIRST_VERSION_WITH_IDS
    uses = [
        (model, geometry)
        for model in tracked(models)
        # Before version 7000 a mesh lies in its model.
        for geometry in parts_of(network, model.owner, "Geometry") + [model.owner] * (not has_ids)
    ]
    if pieces := list(_pieces(network, uses, "Vertices")) or list(_pieces(network, uses, "Points")):
        return _placed(hierarchy, pieces)
    models = [model for model in models if not model.is_aimed]
    bones = [model for model in models if model.is_bone]
    origins = world_matrices(hierarchy, [model.owner for model in (bones if len(bones) > 1 else models)])[:, :3, 3]
    return [Surface(origins, np.eye(4), None)] if len(origins) > 1 else []


def _pieces(network: Network, uses: list[tuple[Model, Node]], name: str) -> Iterator[_Piece]:
    for model, geometry in tracked(uses):
        nodes = children_by_name(geometry)
        if (holder := nodes.get(name)) and (shape := holder.array_shape) and shape[1] >= 3:
            width = 3 if name == "Vertices" else max(3, natural_width(holder))
            points, is_deformed = _rows(holder, width)[:, :3], bool(parts_of(network, geometry, "Deformer"))
            if is_deformed or "Shape" in nodes:
                points = _blended(network, geometry, points)
            skin = _skin_of(network, geometry) if is_deformed else None
            yield _Piece(model, points, nodes.get("PolygonVertexIndex"), skin)


def _placed(hierarchy: Hierarchy, pieces: list[_Piece]) -> list[Surface]:
    bones = list({binding.bone: None for piece in pieces for binding in piece.skin or ()})
    worlds = world_matrices(hierarchy, [piece.model.owner for piece in pieces] + bones)
    offsets = geometry_matrices(PropertyTable([piece.model for piece in pieces]))
    matrices, bone_worlds = worlds[: len(pieces)] @ offsets, dict(zip(bones, worlds[len(pieces) :], strict=True))
    surfaces = []
    for (model, points, polygons, skin), offset, matrix in zip(tracked(pieces), offsets, matrices, strict=True):
        surface = Surface(points, matrix, polygons, model)
        surfaces.append(surface if skin is None else _skinned(surface, skin, bone_worlds, offset))
    return surfaces


def _rows(node: Node | None, width: int) -> Array:
    array: Array = node.content().values[0] if node and node.array_shape else np.empty(0, np.int64)
    return array[: array.size - array.size % width].reshape(-1, width)


def _indexed(nodes: dict[str, Node], name: str, width: int, count: int) -> tuple[Array, Array]:
    """A deformer's indices and their rows, without those that are out of range."""
    indices, rows = _rows(nodes.get("Indexes"), 1)[:, 0].astype(np.int64), _rows(nodes.get(name), width)
    indices, rows = indices[: len(rows)], rows[: indices.size]
    is_valid = (indices >= 0) & (indices < count)
    return indices[is_valid], rows[is_valid]


def _blended(network: Network, geometry: Node, points: Array) -> Array:
    for shape, share in _shape_shares(network, geometry):
        if share:
            indices, offsets = _indexed(children_by_name(shape), "Vertices", 3, len(points))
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


def _skin_of(network: Network, geometry: Node) -> list[_Binding] | None:
    skins = parts_of(network, geometry, "Deformer", "Skin")
    if not skins:
        return None
    bindings = []
    for cluster in tracked(parts_of(network, skins[0], "Deformer")):
        bones, nodes = parts_of(network, cluster, "Model"), children_by_name(cluster)
        if bones and (matrix := stored_matrix(nodes.get("Transform"))) is not None:
            bindings.append(_Binding(bones[0], matrix, nodes))
    return bindings


def _skinned(surface: Surface, skin: list[_Binding], worlds: dict[Node, Array], offset: Array) -> Surface:
    """By linear blending."""
    points = surface.points
    sums, weights = np.zeros((len(points), 3)), np.zeros((len(points), 1))
    for bone, binding, cluster in tracked(skin):
        indices, shares = _indexed(cluster, "Weights", 1, len(points))
        sums[indices] += Surface(points, worlds[bone] @ binding @ offset, None).in_world(indices) * shares
        weights[indices] += shares
    is_loose = weights[:, 0] <= 0
    sums[is_loose], weights[is_loose] = surface.in_world(is_loose), 1
    return Surface(sums / weights, np.eye(4), surface.polygons, surface.model)
