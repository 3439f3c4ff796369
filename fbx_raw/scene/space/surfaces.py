"""The scene's points in world space, with blend shapes and skins applied."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...caching import cached_property
from ...codec.arrays import Array
from ...progress import spans, tracked
from ...tree.node import Node
from ..animation.playback import Playback
from ..arrays import children_by_name, natural_width, stored_matrix
from ..models import Model
from ..objects import SceneObject
from ..scene import Scene
from .boxes import Box
from .skinning import Influence, LinearSkin, dual_quaternion_change, moved
from .transforms import geometry_matrices, world_matrices

_POINTS_AT_ONCE = 1 << 15


class Surface(NamedTuple):
    points: Array  # n by 3
    matrix: Array  # to world space
    polygons: Node | None  # its `PolygonVertexIndex`
    model: Model | None = None

    def in_world(self, which: Array | slice) -> Array:
        return moved(self.points[which], self.matrix)


class _Shape(NamedTuple):
    node: Node
    shares: Array  # at each time
    mask: Array | None = None  # the weights of its points


class _Skin(NamedTuple):
    node: Node
    bones: list[Model]
    bindings: Array  # for each bone, from the mesh's model to it
    influences: list[Influence]
    linear: LinearSkin


class Piece:
    """A geometry as one model uses it. Its deformers are read once, so it is good until the next edit."""

    def __init__(self, model: Model, geometry: SceneObject, nodes: dict[str, Node], points: Array) -> None:
        self.model, self.geometry, self.nodes = model, geometry, nodes
        self.points = points  # n by 3
        self._count = len(points)
        self._places: Array | None = None  # of the geometry's points among ours, or -1
        self._shapes: dict[Node, tuple[Array, Array]] = {}

    def only(self, kept: Array) -> "Piece":
        """With just these of the geometry's points."""
        piece = Piece(self.model, self.geometry, self.nodes, self.points[kept])
        piece._count, piece._places = self._count, np.full(self._count, -1, np.int32)
        piece._places[kept] = np.arange(kept.size, dtype=np.int32)
        return piece

    @cached_property
    def skin(self) -> _Skin | None:
        if not (skins := self.geometry.inputs("Deformer", "Skin")):
            return None
        bones, bindings, influences = [], [], []
        for cluster in tracked(skins[0].inputs("Deformer")):
            models, nodes = cluster.inputs("Model"), children_by_name(cluster.node)
            if (
                models
                and isinstance(models[0], Model)
                and (to_bone := stored_matrix(nodes.get("Transform"))) is not None
            ):
                bones.append(models[0])
                bindings.append(to_bone)
                influences.append(Influence(*self._indexed(nodes, "Weights", 1)))
        matrices = np.array(bindings, float).reshape(-1, 4, 4)
        return _Skin(skins[0].node, bones, matrices, influences, LinearSkin(influences, len(self.points)))

    def blended(self, shapes: list[_Shape], times: slice) -> Array:
        """Times by n by 3, where one time can stand for all."""
        points = unshaped = self.points[None]
        for shape, shares, mask in shapes:
            if shares[times].any():
                if shape not in self._shapes:
                    self._shapes[shape] = _summed(*self._indexed(children_by_name(shape), "Vertices", 3, mask))
                indices, offsets = self._shapes[shape]
                if points is unshaped:
                    points = points.astype(np.float64, copy=False).repeat(shares[times].size, 0)
                points[:, indices] = points.take(indices, 1) + offsets * shares[times, None, None]
        return points

    def dual_quaternion_shares(self, skin: _Skin) -> Array:
        """Of each point's motion; the rest is linear."""
        nodes = children_by_name(skin.node)
        method = nodes["SkinningType"].values if "SkinningType" in nodes else None
        shares = np.full((len(self.points), 1), method == ["DualQuaternion"], float)
        indices, stated = self._indexed(nodes, "BlendWeights", 1)
        shares[indices] = stated
        return shares.clip(0, 1)

    def _indexed(self, nodes: dict[str, Node], name: str, width: int, mask: Array | None = None) -> tuple[Array, Array]:
        """A deformer's indices and their rows, without those that are out of range."""
        indices, rows = _rows(nodes.get("Indexes"), 1)[:, 0].astype(np.int64), _rows(nodes.get(name), width)
        rows = rows * mask if mask is not None and len(mask) == len(rows) else rows
        indices, rows = indices[: len(rows)], rows[: indices.size]
        is_valid = (indices >= 0) & (indices < self._count)
        if self._places is not None:
            indices[is_valid] = self._places[indices[is_valid]]
            is_valid &= indices >= 0
        return indices[is_valid], rows[is_valid]


class Posing:
    """Pieces at a playback's times. All curves are read here, so that asking for one of the times is quick.

    `others` are further models whose matrices are wanted. Few importers obey `dual_quaternions`, or `masks`, which are
    blend shapes' weights for single points.
    """

    def __init__(
        self,
        scene: Scene,
        pieces: list[Piece],
        playback: Playback,
        others: Sequence[Model] = (),
        *,
        dual_quaternions: bool = True,
        masks: bool = True,
    ) -> None:
        models = [piece.model for piece in pieces]
        bones = [bone for piece in tracked(pieces) if piece.skin for bone in piece.skin.bones]
        self._rows = {bone: row for row, bone in enumerate(dict.fromkeys([*others, *bones]), len(models))}
        self._worlds = world_matrices(scene, [*models, *self._rows], playback)
        self._offsets = geometry_matrices(playback.table(models)).reshape(len(models), *self._worlds.shape[1:])
        self._matrices = self._worlds[: len(models)] @ self._offsets
        self._shapes = [list(_shapes_of(piece, playback, masks)) for piece in tracked(pieces)]
        self._pieces, self._dual_quaternions = pieces, dual_quaternions

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        return map(self.placed, tracked(range(len(self._pieces))))

    def placed(self, index: int, times: slice = slice(None)) -> tuple[Array, Array]:
        """A piece's points and their matrices to world space, at each time."""
        piece, matrices = self._pieces[index], self._matrices[index, times]
        points = piece.blended(self._shapes[index], times)
        if not (skin := piece.skin):
            return points, matrices
        bones = self.worlds(skin.bones, times).swapaxes(0, 1) @ skin.bindings @ self._offsets[index, times, None]
        skinned = skin.linear.skinned(points, bones, matrices)
        if self._dual_quaternions and (shares := piece.dual_quaternion_shares(skin)).any():
            skinned += dual_quaternion_change(points, skin.influences, bones, skinned) * shares
        return skinned, np.eye(4)[None]

    def worlds(self, models: Sequence[Model], times: slice = slice(None)) -> Array:
        """Of bones and `others`: models by times by 4 by 4."""
        return self._worlds[np.array([self._rows[model] for model in models], np.int64), times]

    def moving(self) -> list[int]:
        """The pieces that may differ between the times."""
        is_moved = (self._matrices != self._matrices[:, :1]).any((1, 2, 3)).tolist()
        return [
            index
            for index, (piece, shapes) in enumerate(zip(self._pieces, self._shapes, strict=True))
            if is_moved[index] or piece.skin or any(np.ptp(shape.shares) for shape in shapes)
        ]


def surfaces_of(scene: Scene) -> list[Surface]:
    """At rest: the meshes; with none, the control points of curves and NURBS; with none of those, bones or models."""
    models = scene.models
    if pieces := pieces_of(models):
        placed = zip(pieces, Posing(scene, pieces, Playback(), dual_quaternions=False, masks=False), strict=True)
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
    pieces = [piece for model in tracked(list(found)) for piece in pieces_of([model])]
    with np.errstate(all="ignore"):  # a point that is not finite stays so
        for piece, placed in zip(pieces, Posing(scene, pieces, playback), strict=True):
            found[piece.model].append(moved(*placed))
    return [np.concatenate(found[model], 1) for model in models]


def pieces_of(models: Sequence[Model]) -> list[Piece]:
    """Their meshes, or else their other geometries."""
    uses = [(model, one, children_by_name(one.node)) for model in tracked(models) for one in model.geometries]
    pieces: list[Piece] = []
    for name in "Vertices", "Points":
        for model, geometry, nodes in () if pieces else tracked(uses):
            if (holder := nodes.get(name)) and (shape := holder.array_shape) and shape[1] >= 3:
                width = 3 if name == "Vertices" else max(3, natural_width(holder))
                pieces.append(Piece(model, geometry, nodes, _rows(holder, width)[:, :3]))
    return pieces


def hidden_among(scene: Scene, models: list[Model]) -> set[Model]:
    """Which of these models and their ancestors are switched off at rest."""
    hidden: set[Model] = set()
    for model in tracked(scene.top_down(models)):
        is_inherited = hidden and model.parent in hidden and not model.is_off("Visibility Inheritance")
        if is_inherited or model.is_off("Visibility") or model.is_off("Show"):
            hidden.add(model)
    return hidden


def box_of(surfaces: list[Surface]) -> Box | None:
    """The box around the points that are finite."""
    corners = []
    for rows in _coordinates(surfaces):
        finite = rows if np.isfinite(rows).all() else rows[:, np.isfinite(rows).all(0)]
        corners += [finite.min(1), finite.max(1)] if finite.size else []
    return (tuple(np.min(corners, 0).tolist()), tuple(np.max(corners, 0).tolist())) if corners else None


def _coordinates(surfaces: list[Surface]) -> Iterator[Array]:
    """World points, in batches of like size. One row for each axis, since numpy is slow to reduce columns."""
    batch, count = [], 0
    for points, matrix, _, _ in tracked(surfaces):
        for span in spans(len(points), _POINTS_AT_ONCE):
            batch.append(matrix[:3, :3] @ points[span].T + matrix[:3, 3:])
            count += batch[-1].shape[1]
            if count >= _POINTS_AT_ONCE:
                yield batch[0] if len(batch) == 1 else np.concatenate(batch, 1)
                batch, count = [], 0
    if batch:
        yield np.concatenate(batch, 1)


def _rows(node: Node | None, width: int) -> Array:
    array: Array = node.content().values[0] if node and node.array_shape else np.empty(0, np.int64)
    return array[: array.size - array.size % width].reshape(-1, width)


def _summed(indices: Array, offsets: Array) -> tuple[Array, Array]:
    """With each index once."""
    if (indices[1:] > indices[:-1]).all():
        return indices, offsets
    distinct, places = np.unique(indices, return_inverse=True)
    return distinct, np.stack([np.bincount(places, column) for column in offsets.T], 1)


def _shapes_of(piece: Piece, playback: Playback, masks: bool) -> Iterator[_Shape]:
    def percent_of(owner: SceneObject, name: str, usual: float) -> Array:
        return playback.values(owner, name, [owner.props.number(name, usual)])[:, 0]

    for inner in piece.geometry.node.find_all("Shape") if "Shape" in piece.nodes else ():
        if inner.types == "S":
            yield _Shape(inner, percent_of(piece.geometry, inner.values[0], 0) / 100)
    for deformer in piece.geometry.inputs("Deformer", "BlendShape"):
        for channel in deformer.inputs("Deformer"):
            stated, shapes = channel.node.find("DeformPercent"), channel.inputs("Geometry")
            percent = percent_of(channel, "DeformPercent", stated.values[0] if stated and stated.types == "D" else 0)
            full = _rows(channel.node.find("FullWeights"), 1)
            if len(shapes) > 1 and len(full) == len(shapes):  # in-between shapes, each at its fullest at its own weight
                for shape, peak in zip(shapes, np.eye(len(shapes)), strict=True):
                    yield _Shape(shape.node, np.interp(percent, [0, *full[:, 0]], [0, *peak]))
            elif shapes and len(full) > 1:  # Blender lists a weight for each point there
                yield _Shape(shapes[-1].node, percent / 100, full / 100 if masks else None)
            elif shapes:
                yield _Shape(shapes[-1].node, percent / (full.sum(dtype=float) or 100))
