"""A curve's keys as arrays, and its value at any time. Nothing here knows how a file stores them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...codec.arrays import Array, fit_array
from ...errors import FbxError

# Interpolations, as the bits that stand for them in a file.
CONSTANT, CONSTANT_NEXT, LINEAR, CUBIC = 0x2, 0x102, 0x4, 0x8
USUAL_WEIGHT = 1 / 3
LONGEST_FRAME = 1 / 23  # seconds

MOST_KEYS = 2_000_000  # that an edit may give one curve
WHOLE_WEIGHT = 9999  # a file has a tangent's weight as a whole number of these parts

_HALVINGS = 48
_CYCLING = ("R", "M", "A")
_SAME_MOMENT = 1e-6  # seconds: programs round a frame to ticks in different ways


class Extrapolation(NamedTuple):
    """How a curve goes on before its first key or after its last."""

    mode: str = "C"  # C holds the value, K keeps the slope, R repeats, M mirrors, A repeats and adds up
    cycles: int = -1  # negative: endless


class Keys(NamedTuple):
    """A row for each key. Interpolation, slopes and weights describe the segment from that key to the next.

    The curves of a `CurveGroup` are one `Keys`, whose `values` and `slopes` have a first axis for the curves.
    """

    ticks_per_second: int
    ticks: Array
    values: Array
    interpolations: Array
    slopes: Array  # n by 2, per second: where a cubic segment leaves its key, and where it reaches the next
    weights: Array  # n by 2: the lengths of those two tangents, as shares of the segment's duration
    before: Extrapolation = Extrapolation()
    after: Extrapolation = Extrapolation()

    @classmethod
    def linear(cls, ticks_per_second: int, seconds: ArrayLike, values: ArrayLike) -> "Keys":
        ticks, values = np.rint(as_seconds(seconds).ravel() * ticks_per_second), fit_array(values, "d")
        if not ((np.abs(ticks) < 2.0**63).all() and np.isfinite(values).all()):
            raise FbxError("keys take finite values, and times that the file can count")
        kinds, tangents = np.full(ticks.size, LINEAR, np.int32), np.zeros((ticks.size, 2))
        return cls(ticks_per_second, ticks.astype(np.int64), values, kinds, tangents, tangents + USUAL_WEIGHT)

    def of_curves(self, chosen: int | list[int]) -> "Keys":
        """One or some of a group's curves. A lone curve counts as a group of one."""
        values, slopes = self.values.reshape(-1, self.ticks.size), self.slopes.reshape(-1, self.ticks.size, 2)
        return self._replace(values=values[chosen], slopes=slopes[chosen])

    def at(self, seconds: Array) -> Array:
        """The values at a flat array of times. There has to be a key."""
        # In whole ticks, so that a time that was computed in another way still meets its key or its cycle's end.
        ticks, first, last = np.rint(seconds * self.ticks_per_second), float(self.ticks[0]), float(self.ticks[-1])
        if first == last:
            return self.values.take(np.where(ticks < first, 0, -1), -1)
        inside, offsets = ticks.clip(first, last), np.zeros(self.values.shape[:-1] + ticks.shape)
        for end, (mode, cycles) in enumerate((self.before, self.after)):
            if mode not in ("K", "R", "M", "A"):
                continue
            outside = ticks > last if end else ticks < first
            beyond = (ticks - inside)[outside]
            if mode == "K":
                offsets[..., outside] = beyond / self.ticks_per_second * self._inner_slope(end)
            elif cycles:
                done, rest = np.divmod(np.abs(beyond), last - first)
                if cycles > 0:
                    done, rest = np.minimum(done, cycles - 1), np.where(done < cycles, rest, last - first)
                if mode == "M":
                    rest = np.where(done % 2, rest, last - first - rest)
                if mode == "A":
                    offsets[..., outside] = np.sign(beyond) * (done + 1) * self._rise()
                inside[outside] = first + rest if end else last - rest
        values: Array = self._interpolated(inside) + offsets
        return values

    def is_linear_on(self, ticks: Array) -> bool:
        """Whether the keys are at just these ticks, with straight lines between them and no motion beyond."""
        is_held = self.before.mode == self.after.mode == "C"
        return is_held and np.array_equal(self.ticks, ticks) and bool((self.interpolations[:-1] == LINEAR).all())

    def trimmed(self, first: int, last: int) -> "Keys":
        """The same curve between two ticks, with no key outside them. Beyond its new ends it holds their values."""
        if not self.ticks.size or (self.ticks[0] == first and self.ticks[-1] == last):
            return self
        keys = self._with_cycles(first, last)._with_slopes_continued(first, last)
        for tick in first, last:
            keys = keys._with_key_at(tick)
        inside = slice(keys.ticks.searchsorted(first), keys.ticks.searchsorted(last, "right"))
        if inside.start == inside.stop:  # all keys lie to one side
            nearest = keys._chosen(slice(-1, None) if inside.start else slice(1))
            return nearest._replace(ticks=nearest.ticks.clip(first, last))
        return keys._chosen(inside)

    def with_keys_at(self, ticks: list[int]) -> "Keys":
        """The same curve. A tick outside the keys, or at a moment that has one, gets none."""
        keys = self
        for tick in ticks:
            if np.abs(keys.ticks - tick).min() > _SAME_MOMENT * self.ticks_per_second:
                keys = keys._with_key_at(tick)
        return keys._replace(before=self.before, after=self.after)

    def held_to(self, first: int, last: int) -> "Keys":
        """With keys at two ticks that enclose all others, which changes no value if the curve holds its ends."""
        return self._with_ends(np.array([first, last], np.int64), self.values[..., [0, -1]])

    def retimed(self, origin: int, new_origin: int, speed: float) -> "Keys":
        """Played `speed` times as fast, with the tick `origin` falling on `new_origin`."""
        return self._replace(ticks=retimed_ticks(self.ticks, origin, new_origin, speed), slopes=self.slopes * speed)

    def _chosen(self, chosen: Array | slice) -> "Keys":
        """A copy of some keys, without extrapolation."""
        ticks, kinds, weights = (column[chosen].copy() for column in (self.ticks, self.interpolations, self.weights))
        values, slopes = self.values[..., chosen].copy(), self.slopes[..., chosen, :].copy()
        return Keys(self.ticks_per_second, ticks, values, kinds, slopes, weights)

    def _rise(self) -> Array:
        """From the first key to the last."""
        return np.asarray(self.values[..., -1:] - self.values[..., :1])

    def _with_cycles(self, first: int, last: int) -> "Keys":
        """With keys for the repetitions that reach between two ticks."""
        start, count = int(self.ticks[0]), self.ticks.size
        period = int(self.ticks[-1]) - start
        before, after = (
            0 if end.mode not in _CYCLING else np.inf if end.cycles < 0 else end.cycles
            for end in (self.before, self.after)
        )
        if not period or not ((before and first < start) or (after and last > start + period)):
            return self
        lowest, highest = (
            int(max(-before, min((tick - start) // period + margin, after)))
            for tick, margin in ((first, -1), (last, 1))
        )
        if (highest - lowest + 1) * count > MOST_KEYS:
            raise FbxError(f"a curve that repeats would need more than {MOST_KEYS:,} keys to fill these frames")
        cycles, rows = np.divmod(np.arange(lowest * count, (highest + 1) * count, dtype=np.int64), count)
        modes = np.where(cycles < 0, self.before.mode, self.after.mode)
        is_mirrored = (modes == "M") & (cycles % 2 == 1)
        keys = self._chosen(np.where(is_mirrored, count - 1 - rows, rows))
        keys.ticks[is_mirrored] = 2 * start + period - keys.ticks[is_mirrored]
        keys.ticks[:] += cycles * period
        keys.values[:] += np.where(modes == "A", cycles * self._rise(), 0)
        mirrored = self._chosen(np.maximum(count - 2 - rows[is_mirrored], 0))
        is_step = mirrored.interpolations & CONSTANT != 0
        keys.interpolations[is_mirrored] = mirrored.interpolations ^ is_step * (CONSTANT ^ CONSTANT_NEXT)
        keys.slopes[is_mirrored], keys.weights[is_mirrored] = -mirrored.slopes[:, ::-1], mirrored.weights[:, ::-1]
        # Where two cycles meet they share a key, or else jump within a tick. The moment itself is the outer one's.
        ends = np.flatnonzero(np.diff(cycles))
        is_jump = (modes[ends + (cycles[ends] >= 0)] == "R") & self._rise().any()
        jumps = ends[is_jump]
        is_late = (cycles[jumps] == 0) | (cycles[jumps] < -1)
        keys.ticks[jumps + is_late] += np.where(is_late, 1, -1)
        keys.interpolations[jumps] = LINEAR
        kept = keys._chosen(np.delete(np.arange(cycles.size, dtype=np.int64), ends[~is_jump]))
        return kept._replace(before=self.before, after=self.after)

    def _with_slopes_continued(self, first: int, last: int) -> "Keys":
        """With a key at each of two ticks that the curve reaches by keeping its slope."""
        is_continued = [end.mode == "K" for end in (self.before, self.after)]
        if not any(is_continued):
            return self
        ticks = np.where(is_continued, np.array([first, last], np.int64), self.ticks[[0, -1]])
        return self._with_ends(ticks, self.at(ticks / self.ticks_per_second))

    def _with_ends(self, ticks: Array, values: Array) -> "Keys":
        """With straight lines to two more keys, each only if it lies outside the others."""
        is_early, is_late, count = int(ticks[0] < self.ticks[0]), int(ticks[1] > self.ticks[-1]), self.ticks.size
        keys = self._chosen(np.arange(-is_early, count + is_late, dtype=np.int64).clip(0, count - 1))
        if is_early:
            keys.ticks[0], keys.values[..., 0], keys.interpolations[0] = ticks[0], values[..., 0], LINEAR
        if is_late:
            keys.ticks[-1], keys.values[..., -1], keys.interpolations[-2:] = ticks[1], values[..., 1], LINEAR
        return keys

    def _with_key_at(self, tick: int) -> "Keys":
        """The same curve. A tick outside the keys gets none."""
        (near,) = np.nonzero(np.abs(self.ticks - tick) <= _SAME_MOMENT * self.ticks_per_second)
        if near.size == 1:
            return self._replace(ticks=np.where(self.ticks == self.ticks[near], tick, self.ticks))
        if tick in self.ticks[near] or not self.ticks[0] < tick < self.ticks[-1]:
            return self
        at = int(self.ticks.searchsorted(tick)) - 1
        leaving, arriving = self.weights[at]
        if self.interpolations[at] == CUBIC and leaving + arriving > 1:
            # Its parts would need weights above 1, unless it is first split where its time runs slowest.
            slowest = (2 * leaving + arriving - 1) / (3 * (leaving + arriving) - 2)
            share = float(_bezier(slowest, leaving, 1 - arriving, 1.0))
            middle = int(self.ticks[at]) + round(share * int(self.ticks[at + 1] - self.ticks[at]))
            if self.ticks[at] < middle < self.ticks[at + 1] and middle != tick:
                return self._split(middle)._split(tick)
        return self._split(tick)

    def _split(self, tick: int) -> "Keys":
        """With a key inside a segment. A cubic one is divided as de Casteljau does it."""
        at = int(self.ticks.searchsorted(tick)) - 1
        keys = self._chosen(np.insert(np.arange(self.ticks.size, dtype=np.int64), at, at))
        segment = self._chosen(slice(at, at + 2))
        keys.ticks[at + 1], keys.values[..., at + 1] = tick, segment._interpolated(np.array([tick], np.int64))[..., 0]
        if self.interpolations[at] != CUBIC:
            return keys
        weights, span = self.weights[at], int(self.ticks[at + 1] - self.ticks[at])
        share, seconds = (tick - int(self.ticks[at])) / span, span / self.ticks_per_second
        parameter = _parameters(np.array([share], float), weights[:1], weights[1:])[0]
        rise = self.values[..., at + 1] - self.values[..., at]
        lengths = _handles(weights, 1.0, parameter, share)
        heights = _handles(self.slopes[..., at, :] * weights * seconds, rise, parameter, share)
        if (weights == USUAL_WEIGHT).all():
            slope = heights[..., 0, 1] * share / parameter / (USUAL_WEIGHT * seconds)
            keys.slopes[..., at, 1] = keys.slopes[..., at + 1, 0] = slope
        else:  # the slopes make up for the rounding of the weights
            keys.weights[at : at + 2] = np.rint(lengths * WHOLE_WEIGHT).clip(1, WHOLE_WEIGHT) / WHOLE_WEIGHT
            keys.slopes[..., at : at + 2, :] = heights / (keys.weights[at : at + 2] * seconds)
        return keys

    def _inner_slope(self, end: int) -> Array | float:
        at = -2 if end else 0
        span, kind = (self.ticks[at + 1] - self.ticks[at]) / self.ticks_per_second, self.interpolations[at]
        if kind == LINEAR and span:
            return np.asarray((self.values[..., at + 1, None] - self.values[..., at, None]) / span)
        return self.slopes[..., at, end, None] if kind == CUBIC else 0.0

    def _interpolated(self, ticks: Array) -> Array:
        if (self.interpolations == LINEAR).all():
            keyed = self.ticks.astype(np.float64)
            rows = [np.interp(ticks, keyed, row) for row in np.atleast_2d(self.values)]
            return np.array(rows, float).reshape(self.values.shape[:-1] + ticks.shape)
        left = self.ticks.searchsorted(ticks, "right") - 1
        right = np.minimum(left + 1, self.ticks.size - 1)
        spans, kinds = self.ticks[right] - self.ticks[left], self.interpolations[left]
        start, rise = self.values[..., left], self.values[..., right] - self.values[..., left]
        shares = (ticks - self.ticks[left]) / np.maximum(spans, 1)
        weights = self.weights[left]
        if (is_weighted := (weights != USUAL_WEIGHT).any(1) & (kinds == CUBIC) & (shares > 0)).any():
            shares[is_weighted] = _parameters(shares[is_weighted], *weights[is_weighted].T)
        leaving, arriving = np.moveaxis(self.slopes[..., left, :] * weights, -1, 0) * (spans / self.ticks_per_second)
        steps = np.where(kinds == LINEAR, shares, (kinds == CONSTANT_NEXT) & (shares > 0))
        values: Array = start + np.where(kinds == CUBIC, _bezier(shares, leaving, rise - arriving, rise), rise * steps)
        return values


def retimed_ticks(ticks: Array, origin: int, new_origin: int, speed: float) -> Array:
    if speed == 1:
        return ticks + (new_origin - origin)
    return kept_apart(np.rint((ticks - origin) / speed).astype(np.int64) + new_origin, ticks)


def kept_apart(ticks: Array, old_ticks: Array) -> Array:
    """The two keys of a step can be one tick apart, and must not fall together when their times are rounded anew."""
    if (ticks[1:] > ticks[:-1]).all() or (old_ticks[1:] < old_ticks[:-1]).any():
        return ticks
    steps = np.cumsum(np.diff(old_ticks, prepend=old_ticks[:1]) > 0, dtype=np.int64)
    return np.asarray(np.maximum.accumulate(ticks - steps) + steps)


def as_seconds(seconds: ArrayLike) -> Array:
    try:
        given = np.asarray(seconds)
    except ValueError:
        given = np.asarray(None)
    if given.dtype.kind not in "iuf" or not np.isfinite(given).all():
        raise FbxError("`seconds` takes a finite number, or an array of them")
    return given.astype(np.float64)


def _bezier(parameters: Array, second: Array, third: Array, last: Array | float) -> Array:
    """A cubic whose first control point is 0."""
    rest = 1 - parameters
    values: Array = parameters * (3 * rest * (rest * second + parameters * third) + parameters * parameters * last)
    return values


def _handles(outer: Array, rise: Array | float, parameter: float, share: float) -> Array:
    """In time or in value: from a segment's two handles, those of its two parts, each divided by its share of time."""
    leaving, arriving, rest = outer[..., 0], outer[..., 1], 1 - parameter
    direction = rest**2 * leaving + 2 * parameter * rest * (rise - (leaving + arriving)) + parameter**2 * arriving
    handles = np.stack([leaving, direction, direction, arriving], -1).reshape(*outer.shape[:-1], 2, 2)
    return np.asarray(handles * np.array([[parameter / share], [rest / (1 - share)]], float))


def _parameters(shares: Array, leaving: Array, arriving: Array) -> Array:
    """Where weighted segments reach these shares of their time. By bisection, as a weight of 0 or 1 stalls Newton."""
    found = np.full(shares.size, 0.5, float)
    for halving in range(2, _HALVINGS):
        found += np.copysign(0.5**halving, shares - _bezier(found, leaving, 1 - arriving, 1.0))
    return found
