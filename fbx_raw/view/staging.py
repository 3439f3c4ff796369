"""The preview's stage, in Blender's space and in metres: the model's box, a marker of the axes, and a person."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from ..codec.arrays import Array
from ..scene.axes import Direction, Frame, right_handed
from ..scene.axis_map import AxisMap
from ..scene.boxes import extents_of
from ..scene.quantities import describe_length
from ..scene.transforms import affine

Point = tuple[float, ...]

PERSON_METRES = 1.8

_BLENDER = right_handed(Direction(2, 1), Direction(1, -1))
# Half of a person seen from the front, from the neck round to between the legs.
_HALF_OUTLINE = [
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
    outlines = [head, _HALF_OUTLINE, [(-across, up) for across, up in _HALF_OUTLINE]]
    return [point for outline in outlines for pair in itertools.pairwise(outline) for point in pair]
