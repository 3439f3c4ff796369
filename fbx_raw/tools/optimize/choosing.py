"""Which of a take's sampled moments get keys.

Each lane first gets the longest straight lines that would hold the tolerance if it were alone. Errors add up along a
limb, or cancel. So the pose is then played, and wherever a point is too far off, the lane most to blame gets another
key. A lane that would end up with no fewer keys stays as it is, which leaves more of the tolerance to the others.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint
from ...scene.animation.sampling import Samples
from ...scene.space.decomposing import ROTATION

_FIRST_SHARE, _LAST_SHARE = 0.9, 0.96  # of the tolerance; the rest is for what happens between the moments
_NOISE_SHARE, _NOISE = 0.02, 1e-3  # a channel is held still if it moves less than both: in the world, and in its unit
_MOST_ROUNDS = 40  # after these, a lane that is to blame is left as it was
_SHORTEST_TICKS = 1000  # of a stretch that may be halved


class Lanes(NamedTuple):
    """A row for each set of channels that are to have their keys at the same times."""

    models: Array  # rows of the samples
    columns: Array  # n by 3: the channels of the whole track
    is_keyed: Array  # n by 3: which of those are the lane's
    ends: Array  # n by 2: the moments of its first and its last key
    key_counts: Array  # that its curves have now
    is_mixed: (
        Array  # whether an importer that interpolates its own way meets it mixed with other turns, or with a pivot
    )


class Choice:
    """`ticks` are the samples' times. Every `stride`th is a frame, where keys go unless the motion is too quick."""

    def __init__(self, samples: Samples, lanes: Lanes, ticks: Array, stride: int, tolerance: float) -> None:
        self._samples, self._lanes, self._stride, self._tolerance = samples, lanes, stride, tolerance
        self._times, self._moments = (ticks - ticks[0]).astype(np.float64), np.arange(ticks.size, dtype=np.int64)
        self._exact = samples.channels[lanes.models[:, None], :, lanes.columns]  # lanes by 3 by moments
        levers = samples.levers()[lanes.models[:, None], lanes.columns]
        self._levers = np.maximum(levers, 1e-30) * lanes.is_keyed
        is_rotation = lanes.columns[:, 0] == ROTATION.start
        is_still = np.ptp(self._exact, axis=2) <= np.minimum(_NOISE, _NOISE_SHARE * tolerance / self._levers)
        # A still channel needs only its two ends, except in a rotation.
        self._widths = (lanes.is_keyed & (~is_still | is_rotation[:, None])).sum(1)
        self._is_inside = (lanes.ends[:, :1] <= self._moments) & (self._moments <= lanes.ends[:, 1:])
        self._is_key = np.zeros(self._is_inside.shape, bool)
        np.put_along_axis(self._is_key, lanes.ends, True, 1)
        self._is_key[:, [0, -1]] = True
        self._is_thinned = np.ones(lanes.models.size, bool)
        self._played, self._misses = samples.channels.copy(), np.zeros(self._is_key.shape)
        self.values = np.where(is_still[..., None], self._exact[..., :1], self._exact).astype(np.float32)
        self._draw_lines(np.where(is_rotation, tolerance / levers.max(1), np.inf))
        self.error = self._refine()  # the longest distance that is left

    @property
    def is_key(self) -> Array:
        """Lanes by moments. A lane that stays as it is has none."""
        return np.asarray(self._is_key & self._is_inside & self._is_thinned[:, None])

    def _draw_lines(self, widest_bows: Array) -> None:
        """Goes from frame to frame, with the range of slopes that pass near all moments since each lane's last key."""
        times, values, slack = self._times, self.values, (_FIRST_SHARE * self._tolerance / self._levers)[..., None]
        is_keyed, is_mixed = self._lanes.is_keyed, self._lanes.is_mixed
        origins, heights = np.zeros((len(values), 1, 1)), values[..., :1].astype(np.float64)
        lowest, highest = np.full(values.shape[:2], -np.inf, float), np.full(values.shape[:2], np.inf, float)

        def reaches(rows: Array | slice, frame: slice) -> Array:
            rises, runs = values[rows, :, frame] - heights[rows], times[frame] - origins[rows]
            lowest[rows] = low = np.maximum(lowest[rows], ((rises - slack[rows]) / runs).max(2))
            highest[rows] = high = np.minimum(highest[rows], ((rises + slack[rows]) / runs).min(2))
            slopes, bows = rises[..., -1] / runs[..., -1], _bows(rises[..., -1] * is_keyed[rows], is_mixed[rows])
            return np.asarray(((low <= slopes) & (slopes <= high)).all(1) & (bows <= widest_bows[rows]))

        for start in range(0, times.size - 1, self._stride):
            checkpoint(start, times.size)
            frame = slice(start + 1, start + self._stride + 1)
            (rows,) = (~reaches(slice(None), frame) | self._is_key[:, start]).nonzero()
            self._is_key[rows, start], origins[rows], heights[rows] = True, times[start], values[rows, :, start, None]
            lowest[rows], highest[rows] = -np.inf, np.inf
            reaches(rows, frame)

    def _refine(self) -> float:
        allowed, rounds = _LAST_SHARE * self._tolerance, count()
        distances, is_stale = np.zeros(self._played.shape[:2]), np.zeros(self._times.size, bool)
        changed = list(range(len(self.values)))
        while changed:
            checkpoint()
            still = self._lanes.is_keyed.sum(1) - self._widths
            self._is_thinned &= self.is_key.sum(1) * self._widths + 2 * still < self._lanes.key_counts
            for lane in changed:
                is_stale |= self._play(lane)
            # What one lane does alone is known without the pose, and most of the rest shows at every half frame.
            is_blamed = self._misses > 2 * allowed
            for step in self._stride // 2, 1:
                if not is_blamed.any():
                    moments = self._moments[::step][is_stale[::step]]
                    distances[:, moments] = self._samples.distances(moments, self._played[:, moments])
                    is_stale[moments] = False
                    is_blamed = self._blamed(~(distances <= allowed) & ~is_stale)
            changed, is_early = np.flatnonzero(is_blamed.any(1)).tolist(), next(rounds) < _MOST_ROUNDS
            for lane in changed:
                self._is_thinned[lane] = is_early and self._add_keys(lane, self._moments[is_blamed[lane]])
        return float(np.nan_to_num(distances, posinf=0).max())

    def _play(self, lane: int) -> Array:
        """Returns the moments at which its values have changed."""
        is_key, is_new, squares = self._is_key[lane], np.zeros(self._times.size, bool), np.zeros(self._times.size)
        for axis in np.flatnonzero(self._lanes.is_keyed[lane]):
            played = self._played[self._lanes.models[lane], :, self._lanes.columns[lane, axis]]
            line = exact = self._exact[lane, axis]
            if self._is_thinned[lane]:
                line = np.interp(self._times, self._times[is_key], self.values[lane, axis, is_key])
            is_new |= line != played
            squares += ((line - exact) * self._levers[lane, axis]) ** 2
            played[:] = line
        self._misses[lane] = np.sqrt(squares)
        return is_new

    def _blamed(self, is_off: Array) -> Array:
        """Lanes by moments: for each model that is off, the lane that misses most of those at and above it."""
        (moments,), parents = np.nonzero(is_off.any(0)), self._samples.parents
        misses = self._misses[:, moments]
        most = np.zeros((len(parents) + 1, moments.size))  # the last row stands for the top
        culprits = np.full(most.shape, -1, np.int64)
        for lane, row in enumerate(self._lanes.models.tolist()):
            is_more = misses[lane] > most[row]
            most[row, is_more], culprits[row, is_more] = misses[lane, is_more], lane
        for row, parent in enumerate(parents):
            is_more = most[parent] > most[row]
            most[row, is_more], culprits[row, is_more] = most[parent, is_more], culprits[parent, is_more]
        rows, columns = (is_off[:, moments] & (culprits[:-1] >= 0)).nonzero()
        is_blamed = np.zeros(self._misses.shape, bool)
        is_blamed[culprits[rows, columns], moments[columns]] = True
        return is_blamed

    def _add_keys(self, lane: int, moments: Array) -> bool:
        """One in each stretch that has any of these moments. False if a stretch would be too short to be judged."""
        keyed, stride = self._moments[self._is_key[lane]], self._stride
        stretches = np.unique(keyed.searchsorted(moments, "right").clip(1, keyed.size - 1))
        for start, stop in zip(keyed[stretches - 1].tolist(), keyed[stretches].tolist(), strict=True):
            if (frames := self._moments[start - start % stride + stride : stop : stride]).size:
                self._is_key[lane, frames[self._misses[lane, frames].argmax()]] = True
            elif stop - start > 2 and self._times[stop] - self._times[start] > _SHORTEST_TICKS:
                self._is_key[lane, (start + stop) // 2] = True
            else:
                return False
        return True


def _bows(turns: Array, is_mixed: Array) -> Array:
    """About how many degrees a turn by quaternions, as in three.js and Blender, strays from one by these angles."""
    x, y, z = np.abs(np.radians(turns)).T
    products = np.where(is_mixed, x * x + y * y + z * z, np.sqrt((x * y) ** 2 + (y * z) ** 2 + (z * x) ** 2))
    return np.asarray(np.degrees(products / 8 + (x + y + z) ** 3 / 250))
