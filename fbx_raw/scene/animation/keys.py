"""A curve's keys as arrays, and its value at any time. Nothing here knows how a file stores them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...codec.arrays import Array, fit_array
from ...errors import FbxError

# Interpolations, as the bits that stand for them in a file.
CONSTANT, CONSTANT_NEXT, LINEAR, CUBIC = 0x2, 0x102, 0x4, 0x8
USUAL_WEIGHT = 1 / 3

_HALVINGS = 48


class Extrapolation(NamedTuple):
    """How a curve goes on before its first key or after its last."""

    mode: str = "C"  # C holds the value, K keeps the slope, R repeats, M mirrors, A repeats and adds up
    cycles: int = -1  # negative: endless


class Keys(NamedTuple):
    """A row for each key. Interpolation, slopes and weights describe the segment from that key to the next."""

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

    def at(self, seconds: Array) -> Array:
        """The values at a flat array of times. There has to be a key."""
        # In whole ticks, so that a time that was computed in another way still meets its key or its cycle's end.
        ticks, first, last = np.rint(seconds * self.ticks_per_second), float(self.ticks[0]), float(self.ticks[-1])
        if first == last:
            return self.values.take(np.where(ticks < first, 0, -1))
        inside, offsets = ticks.clip(first, last), np.zeros(ticks.size)
        for end, (mode, cycles) in enumerate((self.before, self.after)):
            if mode not in ("K", "R", "M", "A"):
                continue
            outside = ticks > last if end else ticks < first
            beyond = (ticks - inside)[outside]
            if mode == "K":
                offsets[outside] = beyond / self.ticks_per_second * self._inner_slope(end)
            elif cycles:
                done, rest = np.divmod(np.abs(beyond), last - first)
                if cycles > 0:
                    done, rest = np.minimum(done, cycles - 1), np.where(done < cycles, rest, last - first)
                if mode == "M":
                    rest = np.where(done % 2, rest, last - first - rest)
                if mode == "A":
                    offsets[outside] = np.sign(beyond) * (done + 1) * (self.values[-1] - self.values[0])
                inside[outside] = first + rest if end else last - rest
        values: Array = self._interpolated(inside) + offsets
        return values

    def _inner_slope(self, end: int) -> float:
        at = -2 if end else 0
        span, kind = (self.ticks[at + 1] - self.ticks[at]) / self.ticks_per_second, self.interpolations[at]
        if kind == LINEAR and span:
            return float((self.values[at + 1] - self.values[at]) / span)
        return float(self.slopes[at, end]) if kind == CUBIC else 0.0

    def _interpolated(self, ticks: Array) -> Array:
        if (self.interpolations == LINEAR).all():
            return np.asarray(np.interp(ticks, self.ticks, self.values))
        left = self.ticks.searchsorted(ticks, "right") - 1
        right = np.minimum(left + 1, self.ticks.size - 1)
        spans, kinds = self.ticks[right] - self.ticks[left], self.interpolations[left]
        start, rise = self.values[left], self.values[right] - self.values[left]
        shares = (ticks - self.ticks[left]) / np.maximum(spans, 1)
        weights = self.weights[left]
        if (is_weighted := (weights != USUAL_WEIGHT).any(1) & (kinds == CUBIC) & (shares > 0)).any():
            shares[is_weighted] = _parameters(shares[is_weighted], *weights[is_weighted].T)
        leaving, arriving = (self.slopes[left] * weights).T * (spans / self.ticks_per_second)
        steps = np.where(kinds == LINEAR, shares, (kinds == CONSTANT_NEXT) & (shares > 0))
        values: Array = start + np.where(kinds == CUBIC, _bezier(shares, leaving, rise - arriving, rise), rise * steps)
        return values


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


def _parameters(shares: Array, leaving: Array, arriving: Array) -> Array:
    """Where weighted segments reach these shares of their time. By bisection, as a weight of 0 or 1 stalls Newton."""
    found = np.full(shares.size, 0.5, float)
    for halving in range(2, _HALVINGS):
        found += np.copysign(0.5**halving, shares - _bezier(found, leaving, 1 - arriving, 1.0))
    return found
