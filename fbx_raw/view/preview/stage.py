"""What the preview draws: the model's edges and box, a marker of the axes, a person, and their captions."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.space.axes import Direction, Frame, right_handed
from ...scene.space.axis_map import AxisMap
from ...scene.space.boxes import extents_of
from ...scene.space.surfaces import Surface
from ...scene.space.transforms import affine
from ...scene.space.units import describe_length
from ...tools.measure.survey import Survey

Point = tuple[float, ...]

PERSON_METRES = 1.8
MOST_EDGES = 30_000

_BLENDER = right_handed(Direction(2, 1), Direction(1, -1))
# Half of a person seen from the front, from the neck round to between the legs.
_HALF_SILHOUETTE = [
    (0.05, 1.55),
    (0.21, 1.48),
    (0.3, 0.85),
    (0.23, 0.84),
    (0.17, 1.28),
    (0.16, 0.95),
    (0.17, 0),
    (0.06, 0),
    (0, 0.85),
]
_HEAD_RADIUS = 0.125
_SHORTEST_SHARE = 1 / 250  # of the box's diagonal; the edges of a dense scan would be too short to see


class Stage(NamedTuple):
    """What is drawn around the model, in Blender's space and in metres."""

    matrix: Array  # from the file's world space
    lines: dict[str, list[Point]]  # pairs of ends, by what they are: box, person, X, Y, Z
    labels: list[tuple[str, Point, str]]  # what it belongs to, where, and the text
    centre: Point
    extent: float


def stage_for(box: tuple[Point, Point], frame: Frame, unit: float, marked: Frame) -> Stage:
    """`frame` and `unit` are what the data is taken to be; the marker shows the axes of `marked`."""
    change = AxisMap.between(frame, _BLENDER, unit / 100)
    corners = [change.of(corner) for corner in box]
    low, high = np.min(corners, 0).tolist(), np.max(corners, 0).tolist()
    middle = [(first + second) / 2 for first, second in zip(low, high, strict=True)]
    extents = extents_of((low, high))
    size = max(extents)
    spot = high[0] + 0.5 + size / 3

    ends = list(itertools.product(*zip(low, high, strict=True)))
    lines = {
        "box": [ends[at] for index in range(8) for bit in (1, 2, 4) if not index & bit for at in (index, index | bit)]
    }
    lines["person"] = [(spot + across, 0.0, up) for across, up in _person()]
    places = [(middle[0], low[1], low[2]), (high[0], middle[1], high[2]), (low[0], high[1], middle[2])]
    labels: list[tuple[str, Point, str]] = [
        ("box", place, f"{describe_length(extent)} {word}")
        for extent, place, word in zip(extents, places, ("wide", "deep", "tall"), strict=True)
    ]
    labels.append(("person", (spot, 0.0, PERSON_METRES), f"{PERSON_METRES} m"))
    marker = AxisMap.between(marked, _BLENDER, max(size, 1e-9) * 1.15)
    roles = {
        marked.up.axis: "up" if marked.up.sign > 0 else "down",
        marked.front.axis: "front" if marked.front.sign > 0 else "back",
    }
    for axis, letter in enumerate("XYZ"):
        tip = marker.of(np.eye(3)[axis].tolist())
        lines[letter] = [(0.0, 0.0, 0.0), tip]
        labels.append((letter, tip, f"{letter} {roles.get(axis, '')}".rstrip()))
    stage_low, stage_high = np.minimum(low, (spot, 0, 0)), np.maximum(high, (spot + 0.3, 0, PERSON_METRES))
    centre, extent = tuple(((stage_low + stage_high) / 2).tolist()), float(np.linalg.norm(stage_high - stage_low))
    return Stage(affine(change.matrix), lines, labels, centre, extent)


def _person() -> list[tuple[float, float]]:
    angles = [math.tau * step / 16 for step in range(17)]
    head = [
        (0.8 * _HEAD_RADIUS * math.sin(angle), PERSON_METRES - _HEAD_RADIUS * (1 + math.cos(angle))) for angle in angles
    ]
    strokes = [head, _HALF_SILHOUETTE, [(-across, up) for across, up in _HALF_SILHOUETTE]]
    return [point for stroke in strokes for pair in itertools.pairwise(stroke) for point in pair]


def wireframe_of(survey: Survey) -> Array:
    """A sample of the edges, few enough to draw smoothly: two rows for each, in world space, as 32-bit reals."""
    if survey.box is None:
        return np.empty((0, 3), np.float32)
    random = np.random.default_rng(0)
    corners = [_corners(surface) for surface in survey.surfaces]
    # By the square root, so that a small part still shows beside a dense one.
    weights = np.sqrt([indices.size for indices in corners])
    fits = sum(indices.size for indices in corners) <= MOST_EDGES
    counts = [MOST_EDGES] * len(corners) if fits else random.multinomial(MOST_EDGES, weights / weights.sum()).tolist()
    parts = [np.empty((0, 2, 3))]
    with np.errstate(all="ignore"):
        for surface, indices, count in tracked(list(zip(survey.surfaces, corners, counts, strict=True))):
            if count >= indices.size > 0:
                parts.append(_edges(surface, indices, np.arange(indices.size, dtype=np.int64)))
            elif 0 < count < indices.size:
                parts.append(_edges(surface, indices, random.integers(0, indices.size, count, np.int64)))
        edges = np.concatenate(parts)
        steps = edges[:, 1] - edges[:, 0]
        lengths = np.linalg.norm(steps, axis=1, keepdims=True)
        shortest = np.linalg.norm(np.subtract(*survey.box)) * _SHORTEST_SHARE
        edges[:, 1] = edges[:, 0] + np.where(lengths > 0, steps * np.maximum(1, shortest / lengths), shortest / 2)
        ends = edges.astype(np.float32)
    return ends[np.isfinite(ends).all((1, 2))].reshape(-1, 3)


def _corners(surface: Surface) -> Array:
    """Vertex indices, each polygon's last one inverted. A point that is in no polygon is one by itself."""
    shape = surface.polygons and surface.polygons.array_shape
    if surface.polygons and shape and shape[1] and shape[0] in "il":
        corners: Array = surface.polygons.values[0]
        return corners
    return ~np.arange(len(surface.points), dtype=np.int64)


def _edges(surface: Surface, corners: Array, chosen: Array) -> Array:
    """The edges from each chosen corner to the next one of its polygon."""
    is_last = corners[chosen] < 0
    following = np.where(is_last, chosen, np.minimum(chosen + 1, corners.size - 1))
    for _ in range(8):  # back to the first corner; a larger polygon gets a chord
        is_last &= (following > 0) & (corners[following - 1] >= 0)
        following -= is_last
    ends = corners[np.stack([chosen, following], 1)]
    ends = np.where(ends < 0, ~ends, ends)
    return surface.in_world(ends[(ends < len(surface.points)).all(1)].ravel()).reshape(-1, 2, 3)


class Caption(NamedTuple):
    """Where a label stands in the viewport, in pixels."""

    left: int
    bottom: int
    width: int


def kept_apart(captions: Iterable[Caption], height: int) -> list[Caption]:
    """The captions, moved up or down just far enough to clear those before them."""
    placed: list[Caption] = []
    for left, bottom, width in captions:
        taken = [other.bottom for other in placed if -width < left - other.left < other.width]
        levels = [bottom, *(level + step for level in taken for step in (height, -height))]
        free = [level for level in levels if all(abs(level - other) >= height for other in taken)]
        _, nearest = min((abs(level - bottom), level) for level in free)
        placed.append(Caption(left, nearest, width))
    return placed
