"""What shows a model's size and axes: its box, a marker of the axes, a person, and their captions."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...scene.space.axes import Direction, Frame, right_handed
from ...scene.space.axis_map import AxisMap
from ...scene.space.boxes import Box, extents_of
from ...scene.space.skinning import moved
from ...scene.space.transforms import affine
from ...scene.space.units import describe_length

Point = tuple[float, ...]

PERSON_METRES = 1.8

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


class Stage(NamedTuple):
    """What is drawn around the model, in Blender's space and in metres."""

    lines: dict[str, list[Point]]  # pairs of ends, by what they are: box, person, X, Y, Z
    labels: list[tuple[str, Point, str]]  # what it belongs to, where, and the text
    box: Box  # around the model and the person


def to_blender(frame: Frame, unit: float) -> Array:
    """The matrix from data with these axes and this unit to Blender's space, in metres."""
    return affine(AxisMap.between(frame, _BLENDER, unit / 100).matrix)


def box_through(matrix: Array, box: Box) -> Box:
    """For a matrix that keeps the box upright."""
    corners = moved(np.array(box, float), matrix)
    return tuple(corners.min(0).tolist()), tuple(corners.max(0).tolist())


def stage_for(box: Box, frame: Frame, unit: float, marked: Frame) -> Stage:
    """`frame` and `unit` are what the data is taken to be; the marker shows the axes of `marked`."""
    low, high = box_through(to_blender(frame, unit), box)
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
    return Stage(lines, labels, (tuple(stage_low.tolist()), tuple(stage_high.tolist())))


def _person() -> list[tuple[float, float]]:
    angles = [math.tau * step / 16 for step in range(17)]
    head = [
        (0.8 * _HEAD_RADIUS * math.sin(angle), PERSON_METRES - _HEAD_RADIUS * (1 + math.cos(angle))) for angle in angles
    ]
    strokes = [head, _HALF_SILHOUETTE, [(-across, up) for across, up in _HALF_SILHOUETTE]]
    return [point for stroke in strokes for pair in itertools.pairwise(stroke) for point in pair]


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
