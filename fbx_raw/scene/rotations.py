"""Euler angles in degrees, n by 3, and rotation matrices for column vectors, n by 3 by 3."""

import numpy as np

from ..codec.arrays import Array

# By `RotationOrder`: the axes, in the order that they are turned about.
ORDERS = [(0, 1, 2), (0, 2, 1), (1, 2, 0), (1, 0, 2), (2, 0, 1), (2, 1, 0)]

NOISE_DEGREES = 1e-10
UNTURNED = np.eye(3)


def rotation_matrices(angles: Array, order: int = 0) -> Array:
    matrices = UNTURNED[None].repeat(len(angles), 0)
    for axis in ORDERS[order]:
        (turned,) = angles[:, axis].nonzero()
        if turned.size:
            which = turned if turned.size < len(angles) else slice(None)
            radians = np.radians(angles[which, axis, None])
            sine, cosine = np.sin(radians), np.cos(radians)
            first, second = matrices[which, axis - 2], matrices[which, axis - 1]
            matrices[which, axis - 2], matrices[which, axis - 1] = (
                cosine * first - sine * second,
                sine * first + cosine * second,
            )
    return matrices


def inverses(rotations: Array) -> Array:
    return rotations.swapaxes(1, 2)


def angles_of(rotations: Array, noise: float = NOISE_DEGREES) -> Array:
    """In XYZ order. An angle within `noise` of a whole degree is taken for it."""
    xx, xy, xz, yx, yy, yz, zx, _, _ = rotations.reshape(-1, 9).T
    level = np.hypot(xx, yx)
    # Near a pitch of 90 degrees Z is arbitrary, so X is worked out from what the chosen Z leaves.
    z = np.where(level > np.radians(noise), np.arctan2(yx, xx), 0.0)
    sine, cosine = np.sin(z), np.cos(z)
    x = np.arctan2(sine * xz - cosine * yz, cosine * yy - sine * xy)
    angles = np.degrees([x, np.arctan2(-zx, level), z]).T
    whole = np.rint(angles)
    return np.where(np.abs(angles - whole) <= noise, whole + 0.0, angles)
