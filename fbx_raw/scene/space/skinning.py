"""The mathematics of skins. Points are times by n by 3, where one time can stand for all."""

from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from .rotations import quaternions_of, turned


class Influence(NamedTuple):
    """What one bone does to a mesh."""

    indices: Array
    weights: Array  # n by 1
    matrices: Array  # from the mesh to world space, at each time


def moved(points: Array, matrices: Array) -> Array:
    placed: Array = points @ matrices[..., :3, :3].swapaxes(-1, -2) + matrices[..., None, :3, 3]
    return placed


def skinned_linearly(points: Array, influences: list[Influence], matrices: Array) -> Array:
    """A point without weights follows `matrices`."""
    sums, totals = np.zeros((len(matrices), *points.shape[1:])), np.zeros((points.shape[1], 1))
    for indices, weights, bone in tracked(influences):
        sums[:, indices] += moved(points[:, indices], bone) * weights
        totals[indices] += weights
    is_loose = totals[:, 0] <= 0
    sums[:, is_loose], totals[is_loose] = moved(points[:, is_loose], matrices), 1
    return sums / totals


def dual_quaternion_change(points: Array, influences: list[Influence], linear: Array) -> Array:
    """How far from their `linear` places the points are if rigid motions are blended, and scales apart from them."""
    sums = np.zeros((*linear.shape[:2], 12))  # rotation, dual part, scale and weight
    for indices, weights, bone in tracked(influences):
        scales = np.linalg.norm(bone[:, :3, :3], axis=1)
        scales[:, 0] *= np.copysign(1, np.linalg.det(bone))
        turns = quaternions_of(bone[:, :3, :3] / np.where(scales, scales, 1)[:, None])
        axes, cosines, shifts = turns[:, :3], turns[:, 3:], bone[:, :3, 3]
        parts = [turns, cosines * shifts + np.cross(shifts, axes), -(shifts * axes).sum(1, keepdims=True), scales]
        added = np.hstack([*parts, np.ones_like(cosines)])[:, None] * weights
        # Of a rotation's two quaternions, the one on the side of those before it.
        added[..., :8] *= np.where((sums[:, indices, :4] * added[..., :4]).sum(2, keepdims=True) < 0, -1, 1)
        sums[:, indices] += added
    lengths = np.linalg.norm(sums[..., :4], axis=2, keepdims=True)
    is_bound = (lengths > 0) & (sums[..., 11:] > 0)
    axes, cosines, dual_axes, dual_cosines = np.split(sums[..., :8] / np.where(is_bound, lengths, 1), [3, 4, 7], 2)
    scaled = points * sums[..., 8:11] / np.where(is_bound, sums[..., 11:], 1)
    shifts = cosines * dual_axes - dual_cosines * axes + np.cross(axes, dual_axes)
    return np.where(is_bound, turned(scaled, np.concatenate([axes, cosines], 2)) + shifts - linear, 0)
