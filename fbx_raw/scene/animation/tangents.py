"""Key attributes: what a key's flags and four slots say about its tangents, as ufbx has worked that out.

Arrays have a row for each key. Slot 0 is about the key's right side, and slot 1 about the left side of the next key.
For a group of curves, those that depend on the values have one more axis before that.
"""

import numpy as np

from ...codec.arrays import Array
from .keys import CONSTANT, CONSTANT_NEXT, CUBIC, LINEAR, USUAL_WEIGHT, WHOLE_WEIGHT, Keys

AUTO, USER, TIME_INDEPENDENT, NO_OVERSHOOT = 0x100, 0x400, 0x2000, 0x4000
LARGEST_RELATIVE_BIAS = 500  # a larger one also adds a slope of a fixed size

_TCB, BROKEN, _CLAMPED = 0x200, 0x800, 0x1000
_WEIGHTED = np.array([0x1000000, 0x2000000], np.int32)


def has_cubic(flags: Array) -> bool:
    return bool(np.count_nonzero(flags & CUBIC))


def have_stated_slopes(flags: Array) -> Array:
    """Otherwise a key's slopes follow from the keys next to it."""
    have: Array = flags & (USER | _TCB) == USER
    return have


def interpolations_of(flags: Array) -> Array:
    others = np.where(flags & CUBIC, CUBIC, LINEAR)
    return np.where(flags & CONSTANT, flags & CONSTANT_NEXT, others).astype(np.int32)


def weights_of(flags: Array, slots: Array, whole: int = WHOLE_WEIGHT, usual: float = USUAL_WEIGHT) -> Array:
    """Slot 2 holds both, in 16 bits each."""
    if not has_cubic(flags):
        return np.full((*flags.shape, 2), usual, float)
    is_weighted = (flags[..., None] & _WEIGHTED != 0) & _has_sides(flags)[..., None]
    return np.where(is_weighted, slots.view(np.uint16)[..., 4:6] / whole, usual)


def slopes_of(seconds: Array, values: Array, flags: Array, slots: Array, weights: Array) -> Array:
    """As `Keys` has them."""
    if not has_cubic(flags):
        return np.zeros((*values.shape, 2))
    if values.ndim > 1:  # end to end: time runs backwards at each seam, which ends a curve as well as having no key
        shape = values.shape
        seconds, flags = (np.broadcast_to(one, shape).ravel() for one in (seconds, flags))
        slots, weights = (np.broadcast_to(one, (*shape, one.shape[-1])) for one in (slots, weights))
        joined = slopes_of(seconds, values.ravel(), flags, slots.reshape(-1, 4), weights.reshape(-1, 2))
        return joined.reshape(*shape, 2)
    slopes = np.where(_has_sides(flags)[:, None], slots[:, :2], 0).astype(np.float64)
    is_auto, is_tcb = _is_auto(flags), flags & (CUBIC | _TCB) == CUBIC | _TCB
    if not (is_auto.any() or is_tcb.any()):
        return slopes
    # From here on, the two rows of an array are the left and the right side of each key.
    spans = np.maximum(np.diff(seconds, append=seconds[-1]), 0)
    chords = np.divide(np.diff(values, append=0), spans, out=np.zeros(spans.size), where=spans > 0)
    spans, chords = _by_side(spans, spans), _by_side(chords, chords)
    sides = _by_side(slopes[:, 1], slopes[:, 0])
    with np.errstate(all="ignore"):
        automatic = _auto_slopes(spans, chords, _by_side(weights[:, 1], weights[:, 0]), sides * [[-1], [1]], flags)
        sides = np.where(is_auto, automatic, np.where(is_tcb, _tcb_slopes(spans, chords, slots), sides))
    return np.stack([sides[1], np.where(np.diff(seconds, append=-np.inf) < 0, 0, _next(sides[0]))], 1)


def are_slopes(flags: Array) -> Array:
    """Which of the first two slots hold a slope, and not a bias or a tension."""
    is_bias = _is_auto(flags)
    is_tcb = flags & (CUBIC | _TCB) == CUBIC | _TCB
    are: Array = ~np.stack([is_bias, np.append(is_bias[1:], is_bias[-1])], 1) & ~is_tcb[:, None]
    return are


def write_out_large_biases(seconds: Array, values: Array, flags: Array, slots: Array) -> None:
    """Turns automatic keys whose slopes would not scale with the values into user keys, in `flags` and `slots`."""
    has_sides = _has_sides(flags)
    biases = np.abs(_by_side(slots[:, 1] * has_sides, slots[:, 0]))
    is_large = _is_auto(flags) & (biases.max(0) > LARGEST_RELATIVE_BIAS)
    # With weights as ufbx rounds them, so that it sees no change.
    slopes = slopes_of(seconds, values, flags, slots, weights_of(flags, slots, 10_000, 0.333333))
    is_written = np.stack([is_large, np.append(is_large[1:], False) & has_sides], 1)
    slots[:, :2][is_written] = slopes[is_written]
    flags[is_large] = flags[is_large] & ~(AUTO | _CLAMPED | TIME_INDEPENDENT | NO_OVERSHOOT) | USER | BROKEN


def attributes_of(keys: Keys) -> tuple[Array, Array]:
    """Flags and slots that state every tangent outright."""
    is_cubic = keys.interpolations == CUBIC
    slopes = np.where(is_cubic[:, None], keys.slopes, 0).astype(np.float32)
    is_broken = np.zeros(slopes.shape[:-1], bool)
    is_broken[..., 1:] = slopes[..., 1:, 0] != slopes[..., :-1, 1]
    modes = np.where(
        is_cubic, np.where(is_broken, USER | BROKEN, USER), np.where(keys.interpolations == LINEAR, AUTO, 0)
    )
    return packed(keys.interpolations | modes, slopes, np.where(is_cubic[:, None], keys.weights, USUAL_WEIGHT))


def attributes_like(keys: Keys, flags: Array, slots: Array) -> tuple[Array, Array]:
    """Flags and slots for the keys: the given ones where they lead to the right tangents, and stated ones elsewhere."""
    if not (is_stated := _misfits(keys, flags, slots)).any():
        return flags, slots
    stated_flags, stated_slots = attributes_of(keys)
    # Slot 1 is a bias or a slope according to the next key.
    is_bias = _next(_is_auto(flags) & ~is_stated)
    takes_next = _next(is_stated) & _has_sides(flags)
    mixed = np.where(is_stated[..., None], stated_slots, slots)
    mixed[..., 1] = np.where((is_stated | takes_next) & ~is_bias, stated_slots[..., 1], slots[..., 1])
    flags = np.where(is_stated, stated_flags, flags)
    # A TCB key has no slot for its neighbour's slope.
    is_wrong = np.asarray(_misfits(keys, flags, mixed).any(-1, keepdims=True))
    return np.where(is_wrong, stated_flags, flags), np.where(is_wrong[..., None], stated_slots, mixed)


def _misfits(keys: Keys, flags: Array, slots: Array) -> Array:
    """Which keys would get another interpolation, weight or slope from these attributes."""
    weights, is_cubic = weights_of(flags, slots), keys.interpolations == CUBIC
    wrong: Array = (interpolations_of(flags) != keys.interpolations) | (is_cubic & (weights != keys.weights).any(-1))
    if is_cubic.any():
        seconds, values = keys.ticks / keys.ticks_per_second, keys.values.astype(np.float32).astype(np.float64)
        is_off = ~np.isclose(slopes_of(seconds, values, flags, slots, weights), keys.slopes, 1e-6, 1e-9)
        wrong = wrong | np.zeros(values.shape, bool)
        wrong[..., :-1] |= (is_off[..., 0] & is_cubic)[..., :-1]
        wrong[..., 1:] |= (is_off[..., 1] & is_cubic)[..., :-1]
    return wrong


def packed(flags: Array, slopes: Array, weights: Array) -> tuple[Array, Array]:
    """The flags with those for weights, and the slots."""
    slots = np.zeros((*flags.shape, 4), np.float32)
    slots[..., :2], slots.view(np.uint16)[..., 4:6] = slopes, np.rint(weights * WHOLE_WEIGHT)
    return (flags | (weights != USUAL_WEIGHT) @ _WEIGHTED).astype(np.int32), slots


def _has_sides(flags: Array) -> Array:
    has: Array = flags & (CUBIC | _TCB) == CUBIC
    return has


def _is_auto(flags: Array) -> Array:
    automatic: Array = flags & (CUBIC | _TCB | USER) == CUBIC
    return automatic


def _next(of_keys: Array) -> Array:
    """What the following key has, and nothing for the last."""
    return np.concatenate([of_keys[..., 1:], np.zeros_like(of_keys[..., :1])], -1)


def _by_side(arriving: Array, leaving: Array) -> Array:
    """From what is known of each segment's ends."""
    return np.stack([np.append(0, arriving[:-1]), leaving])


def _auto_slopes(spans: Array, chords: Array, weights: Array, biases: Array, flags: Array) -> Array:
    has_side, total = spans > 0, spans.sum(0)
    is_inner, across = has_side.all(0), (chords * spans).sum(0) / total
    biases = np.where(has_side, biases, biases[::-1])
    blended = (across + (chords * spans[::-1]).sum(0) / total) / 2
    pulls = np.where(is_inner, np.where(biases > 0, chords[1], chords[0]) - blended, 0)
    extra = 40 * (np.fmax(0, np.abs(biases) - LARGEST_RELATIVE_BIAS) / 100) ** 2
    biased = np.where(is_inner, blended + pulls * np.abs(biases) / 100, across)
    biased += np.copysign(extra, np.where(np.abs(pulls) > 1e-5, pulls, biases))
    slopes = np.where(flags & TIME_INDEPENDENT, across, biased)
    # No handle may pass its neighbour's value.
    signs = np.copysign(1, slopes)
    limits = np.where(weights > 0, np.fmax(0, signs[:, None] * chords / weights), 0).min(1)
    slopes = np.where(flags & NO_OVERSHOOT, np.where(is_inner, signs * np.minimum(np.abs(slopes), limits), 0), slopes)
    is_flat = (flags & _CLAMPED != 0) & (has_side & (chords == 0)).any(0)
    return np.where(is_flat | (total == 0), 0, slopes)


def _tcb_slopes(spans: Array, chords: Array, slots: Array) -> Array:
    tension, continuity, bias = slots[:, :3].T.astype(np.float64)
    continuity = continuity * [[-1], [1]]
    mixed = (1 + bias) * (1 + continuity) * chords[0] + (1 - bias) * (1 - continuity) * chords[1]
    slopes: Array = mixed * (1 - tension) / np.where((spans > 0).all(0), 2, 1)
    return slopes
