"""Euler angles, in degrees, and rotation matrices for column vectors."""

import math
from collections.abc import Sequence

import numpy as np

from ..codec.arrays import Array

# By `RotationOrder`: the axes, in the order that they are turned about.
ORDERS = [(0, 1, 2), (0, 2, 1), (1, 2, 0), (1, 0, 2), (2, 0, 1), (2, 1, 0)]

_NOISE_DEGREES = 1e-10


def rotation_matrix(angles: Sequence[float], order: int = 0) -> Array:
    rows = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
    for axis in ORDERS[order]:
        if angles[axis]:
            radians = math.radians(angles[axis]) if math.isfinite(angles[axis]) else math.nan
            sine, cosine = math.sin(radians), math.cos(radians)
            first, second = rows[axis - 2], rows[axis - 1]
            rows[axis - 2] = [cosine * one - sine * other for one, other in zip(first, second, strict=True)]
            rows[axis - 1] = [sine * one + cosine * other for one, other in zip(first, second, strict=True)]
    return np.array(rows)


def angles_of(rotation: Array, noise: float = _NOISE_DEGREES) -> tuple[float, ...]:
    """In XYZ order. An angle within `noise` of a whole degree is taken for it."""
    (xx, xy, xz), (yx, yy, yz), (zx, _, _) = rotation.tolist()
    level = math.hypot(xx, yx)
    # Near a pitch of 90 degrees Z is arbitrary, so X is worked out from what the chosen Z leaves.
    z = math.atan2(yx, xx) if level > math.radians(noise) else 0.0
    x = math.atan2(math.sin(z) * xz - math.cos(z) * yz, math.cos(z) * yy - math.sin(z) * xy)
    degrees = map(math.degrees, (x, math.atan2(-zx, level), z))
    return tuple(round(angle, 0) + 0.0 if abs(angle - round(angle, 0)) <= noise else angle for angle in degrees)
