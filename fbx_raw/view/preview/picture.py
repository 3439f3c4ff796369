"""A document as the viewport draws it: at rest, or at one frame of a take. Places are in the file's world space."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.animation.playback import Playback
from ...scene.animation.takes import Take
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.skeletons import find_hips
from ...scene.space.boxes import Box
from ...scene.space.surfaces import Posing, Surface, box_of
from ...tree.document import Document
from ...tree.loading.collector import collector_paused
from ...tree.node import Node
from .bones import Bones
from .meshes import Cuts, Meshes
from .picking import Spot, triangle_at

_USUAL_RATE = 30.0
_MATRICES_AT_ONCE = 100_000  # models times frames; a take that needs more is read a stretch at a time
_MOST_PATH_POINTS = 600
_MOST_DOTTED_CORNERS = 3000  # more would hide the faces that they mark
_NEARBY = [(0, 0), *((x * reach, y * reach) for reach in (2, 4) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)))]


class Frames(NamedTuple):
    """A take's span, as the file counts frames."""

    first: int
    last: int
    rate: float

    @classmethod
    def of(cls, take: Take) -> "Frames":
        clock = take.scene.settings.clock
        rate = clock.ticks_per_second / clock.ticks_per_frame if clock.ticks_per_frame else _USUAL_RATE
        start, stop = (round(seconds * rate, 3) for seconds in take.span)
        return cls(math.floor(start), max(math.floor(start), math.ceil(stop)), rate)


class MeshParts(Protocol):
    """What a finding is about."""

    @property
    def mesh(self) -> SceneObject: ...
    @property
    def faces(self) -> Array: ...
    @property
    def vertices(self) -> Array: ...


class Marks(NamedTuple):
    """What is drawn in a color of its own."""

    triangles: Array  # of the meshes
    vertices: Array
    bones: Array  # triangles too
    origins: list[Model]  # those that have nothing else to show


class Picture:
    """It follows no edit. Only `go_to` and `selection` read the document again."""

    def __init__(self, document: Document, take: Take | None = None, earlier: Cuts | None = None) -> None:
        scene = self._scene = document.scene
        if not scene.has_sections:
            raise document.error(f"version {document.version} is too old to be shown")
        self.take, self.frames = take, Frames.of(take) if take else Frames(0, 0, _USUAL_RATE)
        self.frame = self.frames.first
        with collector_paused(), np.errstate(all="ignore"):
            scene.preload("Model")
            self._models = scene.models
            self.meshes = Meshes(scene, earlier or {})
            self._read_stretch(self.frame)
            self.meshes.pose(self._posing, 0, tracked(range(len(self.meshes.pieces))))
            bones = [model for model in tracked(self._models) if model.acts_as_bone]
            bones = bones if bones or self.meshes.pieces else self._models
            self.bones = Bones(bones, self._worlds(bones))
            self.paths = self._paths_of_hips()
            shown = self.meshes.points.take(self.meshes.shown_vertices, 0)
            self.box = self._box_with_travel(shown if shown.size else self.bones.points)

    def go_to(self, frame: int) -> bool:
        """Take the pose of a frame, or that of the take's nearer end. False if it has that pose already."""
        frame = min(max(frame, self.frames.first), self.frames.last)
        if frame == self.frame:
            return False
        changed = self._moving
        with np.errstate(all="ignore"):
            if frame not in self._stretch:
                self._read_stretch(frame)
                changed = list(range(len(self.meshes.pieces)))
            self.frame = frame
            self.meshes.pose(self._posing, frame - self._stretch.start, changed)
            self.bones.pose(self._worlds(self.bones.models))
        return True

    def places_of(self, models: Sequence[Model]) -> Array:
        return self._worlds(models)[:, :3, 3].astype(np.float32)

    def model_at(self, to_screen: Array, spot: Spot, pixel: Spot, with_bones: bool = True) -> Model | None:
        """Bones are in front, and thin, so they go first and count a few pixels off. `pixel` is the size of one."""
        for right, up in _NEARBY if with_bones else ():
            near = spot[0] + right * pixel[0], spot[1] + up * pixel[1]
            if (hit := triangle_at(self.bones.points, self.bones.triangles, to_screen, near)) is not None:
                return self.bones.model_of(hit)
        hit = triangle_at(self.meshes.points, self.meshes.triangles, to_screen, spot)
        return None if hit is None else self.meshes.model_of(hit)

    def selection(self, nodes: Iterable[Node]) -> Marks:
        """The models and the faces that these nodes are a part of, or act on. An empty stands for what is in it."""
        models, materials = _owners(filter(None, map(self._scene.object_of, nodes)))
        models &= set(self._models)
        drawn = {piece.model for piece in self.meshes.pieces}.union(self.bones.models)
        empties = list(models - drawn)
        inside = [child for empty in empties for child in empty.children]
        while inside:
            if (model := inside.pop()) not in models:
                models.add(model)
                inside += model.children
        own = self.meshes.vertices_of(at for at, piece in enumerate(self.meshes.pieces) if piece.model in models)
        loose = self.meshes.loose_vertices
        triangles = self.meshes.triangles_of(models, materials)
        return Marks(triangles, loose[np.isin(loose, own)], self.bones.triangles_of(models), empties)

    def spots(self, spots: Iterable[MeshParts]) -> Marks:
        """The corners of a few faces get dots, since a face may be too small to see, or have no area."""
        nothing = self.selection([])
        parts = [self.meshes.parts_of(spot.mesh, spot.faces, spot.vertices) for spot in spots]
        if not parts:
            return nothing
        triangles, corners, vertices = map(np.concatenate, zip(*parts, strict=True))
        corners = corners[:: corners.size // _MOST_DOTTED_CORNERS + 1]
        return nothing._replace(triangles=triangles, vertices=np.concatenate([vertices, corners]))

    def box_of(self, marks: Marks) -> Box | None:
        vertices = np.concatenate([marks.triangles.ravel(), marks.vertices])
        parts = self.meshes.points[vertices], self.bones.points[marks.bones.ravel()], self.places_of(marks.origins)
        return _box_around(np.concatenate(parts))

    def _box_with_travel(self, points: Array) -> Box | None:
        """Around the points, and around the skeleton as the hips carry it along their path."""
        skeleton = _box_around(self.bones.points) or ()
        carried = [path - path[0] + corner for path in self.paths.values() for corner in skeleton]
        return _box_around(np.concatenate([np.reshape(_box_around(points) or (), (-1, 3)), *carried]))

    def _read_stretch(self, frame: int) -> None:
        """Evaluate the frames around this one. Reading the curves takes about as long for many as for one."""
        first, last, rate = self.frames
        length = max(1, _MATRICES_AT_ONCE // max(1, len(self._models)))
        start = frame - (frame - first) % length
        stretch = range(start, min(start + length, last + 1))
        playback = Playback(self.take, np.array(stretch, float) / rate)
        self._posing = Posing(
            self._scene, self.meshes.pieces, playback, self._models, dual_quaternions=False
        )  # too slow to play
        self._stretch, self._moving = stretch, self._posing.moving()

    def _worlds(self, models: Sequence[Model]) -> Array:
        time = self.frame - self._stretch.start
        return self._posing.worlds(models, slice(time, time + 1))[:, 0]

    def _paths_of_hips(self) -> dict[Model, Array]:
        first, last, rate = self.frames
        if not (hips := find_hips(self._scene) if last > first else []):
            return {}
        if last in self._stretch:
            worlds = self._posing.worlds(hips)
        else:
            worlds = self._scene.world_matrices(hips, self.take, np.linspace(first, last, _MOST_PATH_POINTS) / rate)
        return dict(zip(hips, np.ascontiguousarray(worlds[:, :, :3, 3], np.float32), strict=True))


def _owners(objects: Iterable[SceneObject]) -> tuple[set[Model], set[SceneObject]]:
    """The first models and materials on the way from each object to those that use it."""
    waiting, seen = list(objects), set()
    while waiting:
        if (one := waiting.pop()) not in seen:
            seen.add(one)
            waiting += [] if one.kind in ("Model", "Material") else one.users()
    return {one for one in seen if isinstance(one, Model)}, {one for one in seen if one.kind == "Material"}


def _box_around(points: Array) -> Box | None:
    with np.errstate(all="ignore"):
        return box_of([Surface(points, np.eye(4), None)])
