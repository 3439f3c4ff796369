"""Automatic keys whose bias adds a slope of a fixed size. Scaling would not scale that, so the slope is written out."""

import math
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array

CUBIC, TCB, USER_TANGENTS = 0x8, 0x200, 0x400
LARGEST_RELATIVE_BIAS = 500

_AUTO, _BROKEN, _CLAMPED, _TIME_INDEPENDENT, _CLAMPED_PROGRESSIVELY = 0x100, 0x800, 0x1000, 0x2000, 0x4000
_RIGHT_WEIGHT, _NEXT_LEFT_WEIGHT = 0x1000000, 0x2000000
_USUAL_WEIGHT = 0.333333


class _Side(NamedTuple):
    """The stretch from a key to one of its neighbours."""

    seconds: float
    slope: float
    weight: float


def is_auto(flags: Array) -> Array:
    automatic: Array = flags & (CUBIC | TCB | USER_TANGENTS) == CUBIC
    return automatic


def write_out_slopes(seconds: Array, values: Array, flags: Array, slots: Array) -> None:
    """Changes `flags` and `slots`, which have one row for each key. A key's left bias is its predecessor's slot 1."""
    has_slopes = flags & (CUBIC | TCB) == CUBIC
    right_biases, left_biases = slots[:, 0].astype(float), -np.append(0, slots[:-1, 1] * has_slopes[:-1])
    is_fixed = is_auto(flags) & (np.maximum(np.abs(left_biases), np.abs(right_biases)) > LARGEST_RELATIVE_BIAS)
    weights = slots.view(np.uint32)[:, 2].tolist()

    def side(first: int, weight_flag: int, shift: int) -> _Side | None:
        if not 0 <= first < len(values) - 1 or not (span := seconds[first + 1] - seconds[first]) > 0:
            return None
        is_weighted = flags[first] & weight_flag and has_slopes[first]
        weight = (weights[first] >> shift & 0xFFFF) / 10_000 if is_weighted else _USUAL_WEIGHT
        return _Side(span, (float(values[first + 1]) - float(values[first])) / span, weight)

    for key in np.flatnonzero(is_fixed).tolist():
        left, right, own = side(key - 1, _NEXT_LEFT_WEIGHT, 16), side(key, _RIGHT_WEIGHT, 0), int(flags[key])
        slots[key, 0] = _slope(left, right, (right_biases if right else left_biases)[key], own)
        if key and has_slopes[key - 1]:
            slots[key - 1, 1] = _slope(left, right, (left_biases if left else right_biases)[key], own)
        flags[key] = own & ~(_AUTO | _CLAMPED | _TIME_INDEPENDENT | _CLAMPED_PROGRESSIVELY) | USER_TANGENTS | _BROKEN


def _slope(left: _Side | None, right: _Side | None, bias: float, flags: int) -> float:
    """As ufbx has worked it out from MotionBuilder's behavior."""
    sides = [side for side in (left, right) if side]
    if not sides or (flags & _CLAMPED and not all(side.slope for side in sides)):
        return 0.0
    total = sum(side.seconds for side in sides)
    slope, direction = sum(side.slope * side.seconds for side in sides) / total, bias
    if not flags & _TIME_INDEPENDENT:
        if left and right:
            slope = (slope + (left.slope * right.seconds + right.slope * left.seconds) / total) / 2
            pull = (right if bias > 0 else left).slope - slope
            slope, direction = slope + pull * abs(bias) / 100, pull if abs(pull) > 1e-5 else bias
        slope += math.copysign(40 * (max(0, abs(bias) - LARGEST_RELATIVE_BIAS) / 100) ** 2, direction)
    if not flags & _CLAMPED_PROGRESSIVELY:
        return slope
    # No handle may pass its neighbour's value.
    sign = math.copysign(1, slope)
    limits = [max(0, sign * side.slope / side.weight) if side.weight else 0 for side in sides]
    return sign * min(abs(slope), *limits) if left and right else 0.0
