"""All of a scene's meshes as one array of points and one of triangles, so that thousands take few calls to draw."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint, tracked
from ...scene.arrays import arrays_in
from ...scene.materials import Material
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.scene import Scene
from ...scene.space.skinning import moved
from ...scene.space.surfaces import Piece, Posing, hidden_among, pieces_of
from ...tree.node import Node
from .simplifying import share_of, simplified
from .triangles import triangulated, vertices_and_sizes

Color: TypeAlias = tuple[float, ...]

MOST_TRIANGLES = 1_000_000
_PLAIN: Color = (0.6, 0.6, 0.6, 1.0)
_DARKEST, _FAINTEST = 0.04, 0.25  # so that a black or a clear material still shows its form
_NO_INDICES = np.empty(0, np.int32)
_NO_TRIANGLES = _NO_INDICES.reshape(0, 3)


class Cut(NamedTuple):
    """A geometry as triangles."""

    sources: tuple[object, object, int]  # the arrays that it was made from, and the most triangles that it may have
    triangles: Array
    faces: Array  # of each triangle
    kept: Array | None = None  # the vertices that a simplified one has left
    places: Array | None = None  # the kept vertex that stands for each of the geometry's


Cuts: TypeAlias = dict[Node, Cut]


class Meshes:
    def __init__(self, scene: Scene, earlier: Cuts) -> None:
        """`earlier` are the cuts from before an edit. Those that still hold are used again."""
        whole = pieces_of(scene.models)
        counts = [_triangle_count(piece) or len(piece.points) for piece in tracked(whole)]
        most = share_of(counts, MOST_TRIANGLES)
        self.cuts: Cuts = {}
        self.pieces: list[Piece] = []
        for piece, count in zip(whole, counts, strict=True):
            node = piece.geometry.node
            cut = self.cuts[node] = self.cuts.get(node) or _cut(piece, min(most, count), earlier.get(node))
            self.pieces.append(piece if cut.kept is None else piece.only(cut.kept))
            checkpoint()
        self.is_simplified = any(cut.kept is not None for cut in self.cuts.values())
        self._starts: list[int] = np.cumsum([0] + [len(one.points) for one in self.pieces], dtype=np.int64).tolist()
        self.points = np.empty((self._starts[-1], 3), np.float32)
        self._hidden = _hidden(scene, [piece.model for piece in self.pieces])
        shown = [index for index, piece in enumerate(self.pieces) if piece.model not in self._hidden]
        self.triangles, self.layers = self._by_color(shown)
        self.shown_vertices = self.vertices_of(shown)
        self.loose_vertices = self.vertices_of(index for index in shown if not self._cut_of(index).faces.size)

    def pose(self, posing: Posing, time: int, which: Iterable[int]) -> None:
        for index in which:
            placed = moved(*posing.placed(index, slice(time, time + 1)))
            self.points[self._starts[index] : self._starts[index + 1]] = placed[0]

    def model_of(self, triangle: int) -> Model:
        return self.pieces[int(np.searchsorted(self._starts, self.triangles[triangle, 0], "right")) - 1].model

    def vertices_of(self, which: Iterable[int]) -> Array:
        ranges = (np.arange(self._starts[index], self._starts[index + 1], dtype=np.int32) for index in which)
        return np.concatenate([_NO_INDICES, *ranges])

    def triangles_of(self, models: set[Model], materials: set[SceneObject]) -> Array:
        """All of those models', and the faces that have one of the materials. Hidden ones count too."""
        found = [_NO_TRIANGLES]
        painted = {model for material in materials for model in material.users("Model")}
        for index, piece in enumerate(self.pieces):
            if piece.model in models:
                found.append(self._triangles_in(index))
            elif piece.model in painted:
                found += [triangles for material, triangles in self._by_material(index) if material in materials]
        return np.concatenate(found)

    def parts_of(self, mesh: SceneObject, faces: Array, vertices: Array) -> tuple[Array, Array, Array]:
        """In each use of the mesh: the triangles of these faces, their corners, and these vertices."""
        triangles, corners, dots = [_NO_TRIANGLES], [_NO_INDICES], [_NO_INDICES]
        for index, piece in enumerate(self.pieces):
            if piece.geometry.node is mesh.node:
                indices, sizes = vertices_and_sizes(_corners_of(piece))
                is_chosen = np.isin(np.arange(sizes.size, dtype=np.int64), faces)
                triangles.append(self._triangles_in(index)[is_chosen[self._cut_of(index).faces]])
                corners.append(self._vertices_in(index, indices[is_chosen.repeat(sizes)]))
                dots.append(self._vertices_in(index, vertices))
        return np.concatenate(triangles), np.concatenate(corners), np.concatenate(dots)

    def _cut_of(self, index: int) -> Cut:
        return self.cuts[self.pieces[index].geometry.node]

    def _triangles_in(self, index: int) -> Array:
        return self._cut_of(index).triangles + np.int32(self._starts[index])

    def _vertices_in(self, index: int, vertices: Array) -> Array:
        """A geometry's own numbers as places in `points`."""
        places = self._cut_of(index).places
        count = len(self.pieces[index].points if places is None else places)
        vertices = vertices[(vertices >= 0) & (vertices < count)]
        return np.asarray((vertices if places is None else places[vertices]) + self._starts[index], np.int32)

    def _by_material(self, index: int) -> list[tuple[Material | None, Array]]:
        piece, triangles = self.pieces[index], self._triangles_in(index)
        materials, layer = piece.model.materials, piece.nodes.get("LayerElementMaterial")
        node = arrays_in(layer).get("Materials") if layer and len(materials) > 1 else None
        if node is None or not (stated := node.values[0]).size:
            return [(materials[0] if materials else None, triangles)]
        slots = stated.take(self._cut_of(index).faces, mode="clip")  # one slot may stand for all faces
        slots = np.where((slots > 0) & (slots < len(materials)), slots, 0).astype(np.int32)
        return [(materials[slot], triangles[slots == slot]) for slot in np.flatnonzero(np.bincount(slots))]

    def _by_color(self, which: list[int]) -> tuple[Array, dict[Color, slice]]:
        """The triangles, with the opaque ones first, and the stretch of them that has each color."""
        colors: dict[Material | None, Color] = {}
        groups: dict[Color, list[Array]] = {}
        for index in tracked(which):
            for material, triangles in self._by_material(index):
                colors[material] = colors.get(material) or _color_of(material)
                groups.setdefault(colors[material], []).append(triangles)
        layers, ordered, count = {}, [_NO_TRIANGLES], 0
        for color in sorted(groups, key=lambda color: -color[3]):
            ordered += groups[color]
            layers[color] = slice(count, count := count + sum(map(len, groups[color])))
        return np.concatenate(ordered), layers


def _corners_of(piece: Piece) -> Array:
    node = piece.nodes.get("PolygonVertexIndex")
    shape = node and node.array_shape
    return node.values[0] if node and shape and shape[0] in "il" else _NO_INDICES


def _triangle_count(piece: Piece) -> int:
    corners = _corners_of(piece)
    return max(corners.size - 2 * int(np.count_nonzero(corners < 0)), 0)


def _cut(piece: Piece, most: int, earlier: Cut | None) -> Cut:
    points, corners = piece.points, _corners_of(piece)
    stored = (piece.nodes.get("Vertices") or piece.nodes["Points"]).values[0]
    if earlier and earlier.sources[0] is stored and earlier.sources[1] is corners and earlier.sources[2] == most:
        return earlier
    sources, (triangles, faces) = (stored, corners, most), triangulated(points, corners)
    if len(triangles) > most:
        kept, places, triangles, survivors = simplified(points, triangles, most)
        return Cut(sources, triangles, faces[survivors], kept, places)
    if not faces.size and len(points) > most:  # a cloud of points
        every, step = np.arange(len(points), dtype=np.int32), len(points) // most + 1
        return Cut(sources, triangles, faces, every[::step], every // step)
    return Cut(sources, triangles, faces)


def _hidden(scene: Scene, models: list[Model]) -> set[Model]:
    """Those that are switched off, and all levels of detail but the first. If that is every one, none."""
    hidden = hidden_among(scene, models)
    coarser = {level for group in scene.models if group.subclass == "LodGroup" for level in group.children[1:]}
    for model in scene.top_down(models) if coarser else ():
        if model in coarser or model.parent in coarser:
            coarser.add(model)
    hidden |= coarser
    return set() if hidden.issuperset(models) else hidden


def _color_of(material: Material | None) -> Color:
    """Textures are not drawn, and the numbers that they stand in for mean nothing."""
    if material is None:
        return _PLAIN
    textures = material.textures
    color = _PLAIN[:3] if "DiffuseColor" in textures else material.color
    opacity = 1.0 if textures.keys() & {"TransparentColor", "TransparencyFactor"} else material.opacity
    return (*(round(min(1.0, max(_DARKEST, part)), 2) for part in color), round(max(_FAINTEST, opacity), 2))
