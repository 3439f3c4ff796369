"""The scene's points in world space, with blend shapes and skins applied."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import Node
from ..animation.playback import Playback
from ..arrays import children_by_name, natural_width, stored_matrix
from ..models import Model
from ..objects import SceneObject
from ..scene import Scene
from .skinning import Influence, dual_quaternion_change, moved, skinned_linearly
from .transforms import geometry_matrices, world_matrices


class Surface(NamedTuple):
    points: Array  # n by 3
    matrix: Array  # to world space
    polygons: Node | None  # its `PolygonVertexIndex`
    model: Model | None = None

    def in_world(self, which: Array | slice) -> Array:
        return moved(self.points[which], self.matrix)


class _Binding(NamedTuple):
    bone: Model
    matrix: Array
    cluster: dict[str, Node]


class _Piece(NamedTuple):
    """A geometry, as one model uses it."""

    model: Model
    geometry: SceneObject
    nodes: dict[str, Node]
    points: Array


def surfaces_of(scene: Scene) -> list[Surface]:
    """At rest: the meshes; with none, the control points of curves and NURBS; with none of those, bones or models."""
    models = scene.models
    if pieces := _pieces(models):
        placed = zip(pieces, _placed(scene, pieces, Playback(), is_simplified=True), strict=True)
        return [
            Surface(points[0], matrices[0], piece.nodes.get("PolygonVertexIndex"), piece.model)
            for piece, (points, matrices) in placed
        ]
    models = [model for model in tracked(models) if not model.is_aimed]
    bones = [model for model in tracked(models) if model.is_bone]
    origins = world_matrices(scene, bones if len(bones) > 1 else models, Playback())[:, 0, :3, 3]
    return [Surface(origins, np.eye(4), None)] if len(origins) > 1 else []


def world_points(scene: Scene, models: Sequence[Model], playback: Playback) -> list[Array]:
    """For each model, times by n by 3."""
    found = {model: [np.empty((playback.seconds.size, 0, 3))] for model in models}
    pieces = [piece for model in tracked(list(found)) for piece in _pieces([model])]
    with np.errstate(all="ignore"):  # a point that is not finite stays so
        for piece, placed in zip(pieces, _placed(scene, pieces, playback, is_simplified=False), strict=True):
            found[piece.model].append(moved(*placed))
    return [np.concatenate(found[model], 1) for model in models]


def _pieces(models: list[Model]) -> list[_Piece]:
    """Their meshes, or else their other geometries."""
    uses = [(model, one, children_by_name(one.node)) for model in tracked(models) for one in model.geometries]
    pieces: list[_Piece] = []
    for name in "Vertices", "Points":
        for model, geometry, nodes in () if pieces else tracked(uses):
            if (holder := nodes.get(name)) and (shape := holder.array_shape) and shape[1] >= 3:
                width = 3 if name == "Vertices" else max(3, natural_width(holder))
                pieces.append(_Piece(model, geometry, nodes, _rows(holder, width)[None, :, :3]))
    return pieces


def _placed(
    scene: Scene, pieces: list[_Piece], playback: Playback, is_simplified: bool
) -> Iterator[tuple[Array, Array]]:
    """For each piece, its points and their matrices to world space, at each time.

    `is_simplified` leaves out what few importers obey: dual quaternions, and blend shapes' weights for single points.
    """
    models = [piece.model for piece in pieces]
    skins = {
        piece.geometry: found[0] for piece in tracked(pieces) if (found := piece.geometry.inputs("Deformer", "Skin"))
    }
    bindings = {geometry: list(_bindings(skin)) for geometry, skin in skins.items()}
    bones = list({binding.bone: None for listed in bindings.values() for binding in listed})
    worlds = world_matrices(scene, models + bones, playback)
    offsets = geometry_matrices(playback.table(models)).reshape(len(models), *worlds.shape[1:])
    matrices, bone_worlds = worlds[: len(models)] @ offsets, dict(zip(bones, worlds[len(models) :], strict=True))
    for piece, offset, matrix in zip(tracked(pieces), offsets, matrices, strict=True):
        points, count = _blended(piece, playback, is_simplified), piece.points.shape[1]
        if piece.geometry not in skins:
            yield points, matrix
            continue
        influences = [
            Influence(*_indexed(cluster, "Weights", 1, count), bone_worlds[bone] @ binding @ offset)
            for bone, binding, cluster in tracked(bindings[piece.geometry])
        ]
        skinned = skinned_linearly(points, influences, matrix)
        if not is_simplified and (shares := _dual_quaternion_shares(skins[piece.geometry], count)).any():
            skinned += dual_quaternion_change(points, influences, skinned) * shares
        yield skinned, np.eye(4)[None]


def _rows(node: Node | None, width: int) -> Array:
    array: Array = node.content().values[0] if node and node.array_shape else np.empty(0, np.int64)
    return array[: array.size - array.size % width].reshape(-1, width)


def _indexed(
    nodes: dict[str, Node], name: str, width: int, count: int, mask: Array | None = None
) -> tuple[Array, Array]:
    """A deformer's indices and their rows, without those that are out of range."""
    indices, rows = _rows(nodes.get("Indexes"), 1)[:, 0].astype(np.int64), _rows(nodes.get(name), width)
    rows = rows * mask if mask is not None and len(mask) == len(rows) else rows
    indices, rows = indices[: len(rows)], rows[: indices.size]
    is_valid = (indices >= 0) & (indices < count)
    return indices[is_valid], rows[is_valid]


def _blended(piece: _Piece, playback: Playback, is_simplified: bool) -> Array:
    points = piece.points
    for shape, shares, mask in _shape_shares(piece, playback):
        if shares.any():
            nodes = children_by_name(shape)
            indices, offsets = _indexed(nodes, "Vertices", 3, points.shape[1], None if is_simplified else mask)
            if points is piece.points:
                points = points.astype(np.float64, copy=False).repeat(shares.size, 0)
            np.add.at(points.swapaxes(0, 1), indices, offsets[:, None] * shares[:, None])
    return points


def _shape_shares(piece: _Piece, playback: Playback) -> Iterator[tuple[Node, Array, Array | None]]:
    """The blend shapes, each with its share at each time, and the weights of its points if it has any."""

    def percent_of(owner: SceneObject, name: str, usual: float) -> Array:
        return playback.values(owner, name, [owner.props.number(name, usual)])[:, 0]

    for inner in piece.geometry.node.find_all("Shape") if "Shape" in piece.nodes else ():
        if inner.types == "S":
            yield inner, percent_of(piece.geometry, inner.values[0], 0) / 100, None
    for deformer in piece.geometry.inputs("Deformer", "BlendShape"):
        for channel in deformer.inputs("Deformer"):
            stated, shapes = channel.node.find("DeformPercent"), channel.inputs("Geometry")
            percent = percent_of(channel, "DeformPercent", stated.values[0] if stated and stated.types == "D" else 0)
            full = _rows(channel.node.find("FullWeights"), 1)
            if len(shapes) > 1 and len(full) == len(shapes):  # in-between shapes, each at its fullest at its own weight
                for shape, peak in zip(shapes, np.eye(len(shapes)), strict=True):
                    yield shape.node, np.interp(percent, [0, *full[:, 0]], [0, *peak]), None
            elif shapes and len(full) > 1:  # Blender lists a weight for each point there
                yield shapes[-1].node, percent / 100, full / 100
            elif shapes:
                yield shapes[-1].node, percent / (full.sum(dtype=float) or 100), None


def _bindings(skin: SceneObject) -> Iterator[_Binding]:
    for cluster in tracked(skin.inputs("Deformer")):
        bones, nodes = cluster.inputs("Model"), children_by_name(cluster.node)
        if bones and isinstance(bones[0], Model) and (matrix := stored_matrix(nodes.get("Transform"))) is not None:
            yield _Binding(bones[0], matrix, nodes)


def _dual_quaternion_shares(skin: SceneObject, count: int) -> Array:
    """Of each point's motion; the rest is linear."""
    nodes = children_by_name(skin.node)
    method = nodes["SkinningType"].values if "SkinningType" in nodes else None
    shares = np.full((count, 1), method == ["DualQuaternion"], float)
    indices, stated = _indexed(nodes, "BlendWeights", 1, count)
    shares[indices] = stated
    return shares.clip(0, 1)
