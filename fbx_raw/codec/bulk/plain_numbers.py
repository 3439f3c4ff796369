"""Long runs of numbers such as `-12.5`, read exactly by whole-array arithmetic, which leaves other threads free.

Eight digits at a time are read as one 64-bit word. A real is its digits as an integer, divided by a power of ten.
"""

import numpy as np

from ..arrays import Array
from .digits import INTEGER_POWERS, POWERS, rounding_error

_MOST_DIGITS = 22  # before or after the point
_MARGIN = b" " * 24  # so that no word starts before the text
_LARGEST_SHARE_LEFT = 0.2
_MINUS, _POINT = b"-."
_IS_SEPARATOR = np.zeros(256, bool)
_IS_SEPARATOR[list(b", \t\r\n")] = True
# By how many of a word's last digits count.
_MASKS = np.frombuffer(b"".join(bytes(8 - count) + b"\x0f" * count for count in range(9)), "<u8")


def parse_plain(text: bytes, reals: bool) -> Array | None:
    """As 64-bit integers if they all are and not `reals`. None if too many are spelled in some other way."""
    text = _MARGIN + text + b" "
    octets = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero(octets - np.uint8(ord("0")) > 9)  # all that is not a digit
    kinds, digits_after = octets[marks], np.diff(marks) - 1
    separates = _IS_SEPARATOR[kinds]

    last = np.flatnonzero(separates[1:] & ((digits_after > 0) | ~separates[:-1]))  # each number's last mark
    has_point = kinds[last] == _POINT
    first = last - has_point  # the mark before its whole part
    is_negative = kinds[first] == _MINUS
    places, whole_digits = digits_after[last] * has_point, digits_after[first]
    is_plain = separates[first] | (is_negative & separates[first - 1] & (digits_after[first - 1] == 0))
    is_plain &= (whole_digits > 0) & (np.maximum(places, whole_digits) <= _MOST_DIGITS)
    places, whole_digits = places * is_plain, whole_digits * is_plain

    words = np.ndarray((len(text) - 7,), "<u8", text, strides=(1,))
    whole, whole_fits = _integers(words, marks[first + 1], whole_digits)
    fraction, fraction_fits = _integers(words, marks[last + 1], places)
    scale = POWERS[places]
    is_plain &= whole_fits & fraction_fits & (whole * scale < 8e18)
    digits = (whole * INTEGER_POWERS[places] + fraction) * is_plain
    if not (reals or has_point.any()):
        return np.where(is_negative, -digits, digits) if is_plain.all() else None

    numbers, is_sure = _quotients(digits, scale)
    np.negative(numbers, out=numbers, where=is_negative)
    left = np.flatnonzero(~(is_plain & is_sure))
    if left.size > _LARGEST_SHARE_LEFT * numbers.size:
        return None
    if left.size:
        separators, ends = marks[separates], marks[last[left] + 1]
        starts = separators[np.searchsorted(separators, ends) - 1] + 1
        others = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        if b"".join(others).translate(None, b"0123456789+-.eE"):
            return None
        try:
            numbers[left] = list(map(float, others))
        except ValueError:
            return None
    return numbers


def _integers(words: Array, ends: Array, counts: Array) -> tuple[Array, Array]:
    """The runs of digits that end there, and which of them are below 10**18."""
    total, fits = np.zeros(ends.size, np.int64), np.ones(ends.size, bool)
    for done in range(0, int(counts.max(initial=0)), 8):
        word = words[ends - (done + 8)] & _MASKS.take(counts - done, mode="clip")
        # Each step joins neighbouring groups of 1, 2 and then 4 digits.
        word = (word * np.uint64(10 << 8 | 1) >> np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
        word = (word * np.uint64(100 << 16 | 1) >> np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
        part = (word * np.uint64(10_000 << 32 | 1) >> np.uint64(32)).view(np.int64)
        if done == 16:
            fits = part < 100
        total += part * 10**done
    return total, fits


def _quotients(digits: Array, scale: Array) -> tuple[Array, Array]:
    """Correctly rounded, except where the second array says that it is too close to call."""
    rounded = digits.astype(np.float64)
    quotients = rounded / scale
    if digits.max(initial=0) <= 2**53:  # both are exact, so the division's own rounding is the only one
        return quotients, np.ones(digits.size, bool)
    product = quotients * scale
    rest = (rounded - product - rounding_error(quotients, scale, product) + (digits - rounded.astype(np.int64))) / scale
    return quotients + rest, quotients + rest * (1 - 1e-9) == quotients + rest * (1 + 1e-9)
