"""The mathematics of skins. Points are times by n by 3, where one time can stand for all."""

from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import spans, tracked
from .rotations import quaternions_of, turned

_POINTS_AT_ONCE = 4096  # over all times, so that their matrices stay in the processor's cache


class Influence(NamedTuple):
    """The points that one bone moves."""

    indices: Array
    weights: Array  # n by 1


def moved(points: Array, matrices: Array) -> Array:
    placed: Array = points @ matrices[..., :3, :3].swapaxes(-1, -2) + matrices[..., None, :3, 3]
    return placed


class LinearSkin:
    """Weights arranged by point, once, so that each pose takes only a few passes."""

    def __init__(self, influences: list[Influence], count: int) -> None:
        indices = np.concatenate([np.empty(0, np.int64), *(one.indices for one in influences)])
        weights = np.concatenate([np.empty(0, float), *(one.weights[:, 0] for one in influences)])
        bones = np.arange(len(influences), dtype=np.int64).repeat([one.indices.size for one in influences])
        totals = np.bincount(indices, weights, count)
        is_loose = totals <= 0
        order = np.flatnonzero(~is_loose[indices])
        order = order[indices[order].argsort(kind="stable")]
        bones, shares = bones[order], weights[order] / totals[indices[order]]
        sizes = np.bincount(indices[order], minlength=count)
        starts = sizes.cumsum(dtype=np.int64) - sizes
        self._loose = np.flatnonzero(is_loose)
        self._groups: list[tuple[Array, Array, Array]] = []  # points that have as many bones, those, and their shares
        for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
            members = np.flatnonzero(sizes == size)
            listed = starts[members, None] + np.arange(size, dtype=np.int64)
            self._groups.append((members, bones[listed], shares[listed]))

    def skinned(self, points: Array, bones: Array, matrices: Array) -> Array:
        """`bones` is times by bones by 4 by 4, from mesh to world. Points without weights follow `matrices`."""
        times = len(matrices)
        placed = np.empty((times, *points.shape[1:]))
        placed[:, self._loose] = moved(points[:, self._loose], matrices)
        rows = bones[:, :, :3].swapaxes(0, 1).reshape(bones.shape[1], times * 12)
        for members, chosen, shares in self._groups:
            for span in spans(members.size, _POINTS_AT_ONCE // (times or 1) + 1):
                own = points.take(members[span], 1).swapaxes(0, 1)
                own = np.concatenate([own, np.ones((*own.shape[:2], 1))], 2)
                blended = np.einsum("pb,pbr->pr", shares[span], rows.take(chosen[span], 0))
                # With one place for all times, a point takes one product.
                results = blended.reshape(*own.shape[:2], times * 3 // (own.shape[1] or 1), 4) @ own[..., None]
                placed[:, members[span]] = results.reshape(len(own), times, 3).swapaxes(0, 1)
        return placed


def dual_quaternion_change(points: Array, influences: list[Influence], bones: Array, linear: Array) -> Array:
    """How far from their `linear` places the points are if rigid motions are blended, and scales apart from them."""
    sums = np.zeros((*linear.shape[:2], 12))  # rotation, dual part, scale and weight
    for (indices, weights), bone in zip(tracked(influences), bones.swapaxes(0, 1), strict=True):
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
