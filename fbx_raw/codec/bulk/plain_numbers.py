"""Long runs of numbers such as `-12.5`, read exactly by whole-array arithmetic, which leaves other threads free.

Eight digits at a time are read as one 64-bit word. A real is its digits as an integer, divided by a power of ten.
"""

import numpy as np

from ..arrays import Array
from .digits import INTEGER_POWERS, POWERS, rounding_error
from .repeats import stretches

_MOST_DIGITS = 22  # before or after the point
_MARGIN = b" " * 24  # so that no word starts before the text
_LARGEST_SHARE_LEFT = 0.2
_MINUS, _POINT = b"-."
_SEPARATORS = b", \t\r\n"
_IS_SEPARATOR = bytes(octet in _SEPARATORS for octet in range(256))
# For stretches of one, two and three words: by how many of their last digits count.
_MASKS = [
    np.frombuffer(b"".join((b"\x0f" * count).rjust(size, b"\0") for count in range(size + 1)), "<u8").reshape(
        size + 1, -1
    )
    for size in (8, 16, 24)
]
# Each step joins neighbouring groups of 1, 2 and then 4 digits: a factor, a shift and a mask.
_STEPS = np.array(
    [(10 << 8 | 1, 8, 0x00FF00FF00FF00FF), (100 << 16 | 1, 16, 0x0000FFFF0000FFFF), (10_000 << 32 | 1, 32, 0xFFFFFFFF)],
    np.uint64,
)


def parse_plain(text: bytes, reals: bool) -> Array | None:
    """As 64-bit integers if they all are and not `reals`. None if too many are spelled in some other way."""
    text = b"".join([_MARGIN, text, b" "])
    octets = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero(octets - np.uint8(ord("0")) > 9)  # all that is not a digit
    kinds, digits_after = octets.take(marks), marks[1:] - marks[:-1]
    digits_after -= 1
    separates, has_digits = np.frombuffer(kinds.tobytes().translate(_IS_SEPARATOR), bool), digits_after > 0
    begins = separates[:-1].copy()  # a separator, or a minus right after one
    begins[1:] |= (kinds[1:-1] == _MINUS) & separates[:-2] & ~has_digits[:-1]

    last = np.flatnonzero(separates[1:] & (has_digits | ~separates[:-1]))  # each number's last mark
    has_point = kinds.take(last) == _POINT
    first = last - has_point  # the mark before its whole part
    is_negative = kinds.take(first) == _MINUS
    places, whole_digits = digits_after.take(last), digits_after.take(first)
    is_plain = (begins & has_digits).take(first) & (np.maximum(places, whole_digits) <= _MOST_DIGITS)
    places *= has_point & is_plain
    whole_digits *= is_plain

    digits, fits = _integers(text, marks[1:].take(first), whole_digits)
    is_plain &= fits
    if not (reals or has_point.any()):
        return np.where(is_negative, -digits, digits) if is_plain.all() else None
    fraction, fits = _integers(text, marks[1:].take(last), places)
    is_plain &= fits & (digits * POWERS.take(places) < 8e18)
    digits *= INTEGER_POWERS.take(places)
    digits += fraction
    digits *= is_plain

    numbers, is_sure = _quotients(digits, places)
    numbers.view(np.uint64)[:] |= is_negative.astype(np.uint64) << np.uint64(63)
    left = np.flatnonzero(~(is_plain & is_sure))
    if left.size > _LARGEST_SHARE_LEFT * numbers.size:
        return None
    if left.size:
        # From the end of the number before, since nothing but separators lies between the two.
        starts, ends = np.where(left > 0, marks[last[left - 1] + 1], 0), marks[last[left] + 1]
        others = b"".join(map(text.__getitem__, map(slice, starts.tolist(), ends.tolist())))
        if others.translate(None, b"0123456789+-.eE" + _SEPARATORS):
            return None
        try:
            numbers[left] = list(map(float, others.replace(b",", b" ").split()))
        except ValueError:
            return None
    return numbers


def _integers(text: bytes, ends: Array, counts: Array) -> tuple[Array, Array | bool]:
    """The runs of digits that end there, and which of them are below 10**18."""
    masks = _MASKS[max(0, int(counts.max(initial=0)) - 1) // 8]
    size = 8 * masks.shape[1]
    words = stretches(text, ends - size, size).view("<u8")
    words &= masks.take(counts, 0)
    for factor, shift, mask in _STEPS:
        words *= factor
        words >>= shift
        words &= mask
    total, *lower = words.view("<i8").T
    fits = total < 100 if size == 24 else True
    for part in lower:
        total = total * 10**8 + part
    return total, fits


def _quotients(digits: Array, places: Array) -> tuple[Array, Array | bool]:
    """Correctly rounded, except where the second array says that it is too close to call."""
    rounded, scale = digits.astype(np.float64), POWERS.take(places)
    quotients = rounded / scale
    if digits.max(initial=0) <= 2**53:  # both are exact, so the division's own rounding is the only one
        return quotients, True
    product = quotients * scale
    rest = rounded - product
    rest -= rounding_error(quotients, places, product)
    rest += digits - rounded.astype(np.int64)
    rest /= scale
    return quotients + rest, quotients + rest * (1 - 1e-9) == quotients + rest * (1 + 1e-9)
