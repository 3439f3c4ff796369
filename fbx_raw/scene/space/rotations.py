"""Euler angles in degrees, n by 3; rotation matrices for column vectors, n by 3 by 3; and quaternions as X, Y, Z, W."""

import numpy as np

from ...codec.arrays import Array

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


def angles_in_order(rotations: Array, order: int, noise: float = NOISE_DEGREES) -> Array:
    """Another order is XYZ with the axes renamed. Swapping two of them mirrors the angles."""
    axes = list(ORDERS[order])
    angles = angles_of(rotations[:, axes][:, :, axes], noise)[:, np.argsort(axes)]
    return angles if (axes[1] - axes[0]) % 3 == 1 else -angles


def unrolled(angles: Array, order: int, start: Array) -> Array:
    """The same rotations, each in the angles that are nearest to those before it, and the first to `start`."""
    angles = np.vstack([start, angles])
    twins = 180 + angles * np.where(np.arange(3, dtype=np.int64) == ORDERS[order][1], -1, 1)
    direct, crossed = (np.abs((one[1:] - angles[:-1] + 180) % 360 - 180).sum(1) for one in (angles, twins))
    angles[1:] = np.where((crossed < direct).cumsum(dtype=np.int64)[:, None] % 2, twins[1:], angles[1:])
    return np.asarray(angles[1:] - 360 * np.rint(np.diff(angles, axis=0) / 360).cumsum(0, float))


def quaternions_of(rotations: Array) -> Array:
    """Of unit length, with either sign."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = rotations.reshape(-1, 9).T
    # Every row is a multiple of the quaternion, but some may be near 0.
    multiples = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ],
        float,
    )
    chosen = np.choose(np.where(xx + yy + zz > 0, 3, np.argmax([xx, yy, zz], 0)), multiples).T
    quaternions: Array = chosen / np.linalg.norm(chosen, axis=1, keepdims=True)
    return quaternions.reshape(*rotations.shape[:-2], 4)


def turned(points: Array, quaternions: Array) -> Array:
    axes, cosines = quaternions[..., :3], quaternions[..., 3:]
    moved: Array = points + 2 * np.cross(axes, np.cross(axes, points) + cosines * points)
    return moved


def partial_rotations(rotations: Array, shares: Array) -> Array:
    """A share of each rotation, about the same axis and the shorter way round. `shares` is n by 1."""
    quaternions = quaternions_of(rotations)
    quaternions *= np.copysign(1, quaternions[:, 3:])
    sines = np.linalg.norm(quaternions[:, :3], axis=1, keepdims=True)
    halves = np.arctan2(sines, quaternions[:, 3:]) * shares
    parts = np.hstack([quaternions[:, :3] / np.where(sines, sines, 1) * np.sin(halves), np.cos(halves)])
    return turned(UNTURNED, parts[:, None]).swapaxes(1, 2)
