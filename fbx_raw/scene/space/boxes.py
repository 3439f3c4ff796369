"""The box around some points: their least and greatest X, Y and Z."""

import math
from typing import TypeAlias

from .axes import Frame
from .units import describe_length

Box: TypeAlias = tuple[tuple[float, ...], tuple[float, ...]]

_ANGLE_ROUNDING = 5e-7  # of the longest side: what a quarter turn in 32 bits leaves of a flat shape
_PLACE_ROUNDING = 1e-14  # of a coordinate


def extents_of(box: Box) -> tuple[float, ...]:
    """Its sides. One that is only rounding is 0."""
    extents = [high - low for low, high in zip(*box, strict=True)]
    noise = max(_ANGLE_ROUNDING * max(extents), _PLACE_ROUNDING * max(map(abs, (*box[0], *box[1]))))
    return tuple(0.0 if extent < noise else extent for extent in extents)


def distance_from_origin(box: Box) -> float:
    """To its nearest point."""
    return math.hypot(*(max(low, -high, 0) for low, high in zip(*box, strict=True)))


def size_in_metres(box: Box, frame: Frame, unit: float) -> tuple[float, ...]:
    """Width, height and depth. `unit` is in centimetres."""
    extents = extents_of(box)
    return tuple(extents[axis] * unit / 100 for axis, _ in (frame.right, frame.up, frame.front))


def size_text(size: tuple[float, ...]) -> str:
    return "{} wide, {} tall, {} deep".format(*map(describe_length, size))
