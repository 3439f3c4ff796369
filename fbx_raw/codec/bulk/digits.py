"""Whole arrays as the shortest decimal text that reads back exactly, several times faster than `repr` on each.

A real is scaled, without rounding, to an integer of 17 digits (9 for 32 bits) and a remainder. The roundest integer
within half a step of the real's precision then gives the digits. What is too small, too large or too close to call
is left to the caller's own spelling.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

POWERS = 10.0 ** np.arange(23, dtype=np.int64)  # all exact
INTEGER_POWERS = 10 ** np.minimum(np.arange(23, dtype=np.int64), 18)
_SMALLEST, _LARGEST_DOUBLE, _LARGEST_SINGLE = 1e-4, 1e15, 1e8  # the range that is written without an exponent
_GROUP = np.uint32(10_000)
_TOO_CLOSE = 1e-5
_LEFT_TO_CALLER, _LEFT_TO_REPR = b"?!"


def _words(texts: list[bytes]) -> Array:
    return np.frombuffer(b"".join(texts), "<u4")


# Four digits are one word of the output. NULs stand for nothing, and are dropped at the end.
_DIGITS = (np.arange(10_000, dtype=np.int64)[:, None] // [1000, 100, 10, 1] % 10).astype(np.uint8)
_PLAIN, _NO_LEADING, _NO_TRAILING = (
    ((_DIGITS + ord("0")) * is_kept).astype(np.uint8).view("<u4").ravel()
    for is_kept in (
        True,
        _DIGITS.cumsum(1, dtype=np.int64) > 0,
        _DIGITS[:, ::-1].cumsum(1, dtype=np.int64)[:, ::-1] > 0,
    )
)
_FRACTION_GROUPS = np.concatenate([_PLAIN, _NO_TRAILING])
_WHOLE_GROUPS = np.concatenate([_PLAIN, _NO_LEADING])
_LAST_WHOLE_GROUPS = _WHOLE_GROUPS.copy()
_LAST_WHOLE_GROUPS[10_000] = _words([b"\0\0\0" + b"0"])[0]
# By how many of a group's last digits count.
_MASKS = _words([bytes(4 - count) + b"\xff" * count for count in range(5)])


def spelled(numbers: Array, separators: Array, spell: Callable[[float], bytes], minus_zero: bytes = b"-0") -> bytes:
    """The text of the numbers, with a separator of one byte after each. `spell` gives that of the rare ones."""
    if numbers.dtype.kind != "f":
        wide = numbers.astype(np.int64)
        return _joined(wide < 0, _whole_words(np.abs(wide).view(np.uint64)), separators)
    with np.errstate(all="ignore"):
        scaled, places, is_rare = _shortest(numbers)
    is_negative = np.signbit(numbers)
    if minus_zero != b"-0":
        is_rare |= is_negative & (numbers == 0)
    scaled[is_rare] = 0
    whole, fraction = np.divmod(scaled, INTEGER_POWERS.take(places))
    words = _whole_words(whole)
    rare = numbers[is_rare]
    # Tiny doubles are the noise in normals, and so the most common of the rare. `repr` has them as every dialect does.
    is_tiny = (np.abs(rare) < _SMALLEST) & (rare != 0) & (numbers.itemsize == 8)
    words[-1][is_rare] = np.where(is_tiny, _LEFT_TO_REPR, _LEFT_TO_CALLER)
    if fraction.any():
        words += [(fraction != 0) * np.uint32(ord(".")), *_fraction_words(fraction, places)]
    text = _joined(is_negative & ~is_rare, words, separators)
    for mark, form, left in (
        (_LEFT_TO_REPR, b"%r", rare[is_tiny].tolist()),
        (_LEFT_TO_CALLER, b"%s", list(map(spell, rare[~is_tiny].tolist()))),
    ):
        if left:
            text = text.replace(bytes([mark]), form) % tuple(left)
    return text


def _shortest(numbers: Array) -> tuple[Array, Array, Array]:
    """The magnitudes as integers, how many of their digits follow the point, and which numbers this failed for."""
    is_double = numbers.itemsize == 8
    size = np.abs(numbers)
    is_zero = size == 0
    is_rare = ~((size >= _SMALLEST) & (size < (_LARGEST_DOUBLE if is_double else _LARGEST_SINGLE)))
    size[is_rare] = 1
    step = (size.view(f"i{size.itemsize}") + 1).view(size.dtype) - size
    size, step = size.astype(np.float64, copy=False), step.astype(np.float64, copy=False)
    digits = 17 if is_double else 9
    places = digits - 1 - np.floor(np.log10(size)).astype(np.int64)
    scale = POWERS.take(places)
    product = size * scale
    scaled = product.astype(np.int64)
    rest = rounding_error(size, places, product) if is_double else product - scaled
    reach = step * scale * 0.5

    coarsest = 100 if is_double else 1000  # at most one multiple of it is within reach
    base = scaled // coarsest * coarsest
    rest += scaled - base
    best = np.rint(rest)
    is_unsure = np.abs(np.abs(best - rest) - 0.5) < _TOO_CLOSE
    for unit in (10, 100) if is_double else (10, 100, 1000):
        rounder = np.rint(rest * (1 / unit)) * unit
        distance = np.abs(rounder - rest)
        fits = distance < reach
        best = np.where(fits, rounder, best)
        is_unsure = (is_unsure & ~fits) | (np.abs(distance - reach) < _TOO_CLOSE)
    # Below a power of two the steps are half as long, and `log10` can be wrong beside a power of ten.
    is_power_of_two = size == step * (2.0**52 if is_double else 2.0**23)
    is_unsure |= (is_power_of_two & (best != rest)) | (product < POWERS[digits - 1]) | (product >= POWERS[digits])
    return (base + best.astype(np.int64)) * ~is_zero, places, (is_rare | is_unsure) & ~is_zero


def rounding_error(numbers: Array, places: Array, product: Array) -> Array:
    """What their rounded product with `POWERS` lacks, exactly: Dekker's product of halves that need no rounding."""
    (high, low), (power_high, power_low) = _halves(numbers), (half.take(places) for half in _POWER_HALVES)
    error: Array = high * power_high
    error -= product
    high *= power_low
    error += high
    power_high *= low
    error += power_high
    low *= power_low
    error += low
    return error


def _halves(numbers: Array) -> tuple[Array, Array]:
    high = numbers * (2.0**27 + 1)
    high -= high - numbers
    return high, numbers - high


_POWER_HALVES = _halves(POWERS)


def _whole_words(numbers: Array) -> list[Array]:
    lowest, *higher = _groups(numbers, len(str(numbers.max(initial=0))))
    words, is_leading = [], np.ones(numbers.size, bool)
    for group in reversed(higher):
        words.append(_WHOLE_GROUPS.take(group + is_leading * _GROUP))
        is_leading &= group == 0
    return [*words, _LAST_WHOLE_GROUPS.take(lowest + is_leading * _GROUP)]


def _fraction_words(numbers: Array, places: Array) -> list[Array]:
    """Padded with zeros to `places` digits, and without trailing ones."""
    words: list[Array] = []
    is_trailing, fewest = np.ones(numbers.size, bool), int(places.min())
    for at, group in enumerate(_groups(numbers, int(places.max()))):
        if words or group.any():
            word = _FRACTION_GROUPS.take(group + is_trailing * _GROUP)
            words.append(word if 4 * at + 4 <= fewest else word & _MASKS.take(places - 4 * at, mode="clip"))
            is_trailing &= group == 0
    return words[::-1]


def _groups(numbers: Array, digits: int) -> list[Array]:
    """Of four digits each, the lowest first. Numbers of 32 bits are divided ten times as fast."""
    groups: list[Array] = []
    unit = numbers.dtype.type(10**8)
    for left in range(digits, 0, -8):
        own = numbers
        if left > 8:
            numbers = own // unit
            own = own - numbers * unit
        higher = (own := own.astype(np.uint32)) // _GROUP
        groups += [own - higher * _GROUP, higher] if left > 4 else [own]
    return groups


def _joined(is_negative: Array, words: list[Array], separators: Array) -> bytes:
    """One word holds the separator before a number together with its sign."""
    table = np.empty((separators.size, len(words) + 1), "<u4")
    table[:, 0] = is_negative * np.uint32(ord("-") << 8)
    table[1:, 0] |= separators[:-1]
    for column, word in enumerate(words, 1):
        table[:, column] = word
    octets = table.view(np.uint8).ravel()
    # Unlike `bytes.translate`, this leaves the other threads free.
    return b"".join([octets[octets != 0].data, separators[-1:].data])
