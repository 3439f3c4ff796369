"""Finding the stretches of a file that have equal bytes, without a Python object for each."""

from collections.abc import Iterator

import numpy as np

from ...progress import checkpoint, tracked
from ..arrays import Array

LONGEST_BYTES = 8192
_WORDS_AT_ONCE = 1 << 17  # they stay in the processor's cache
_ROUNDS = 2
_FEWEST_FOR_NUMPY = 128  # of one length; a dictionary is quicker for fewer
_MIXERS = np.cumprod(np.full(LONGEST_BYTES // 8 + _ROUNDS, 0x9E3779B97F4A7C15, np.uint64), dtype=np.uint64)
# By the length modulo 8: which bytes of the last word count.
_LAST_WORD_MASKS = np.frombuffer(b"".join((b"\xff" * (count or 8)).ljust(8, b"\0") for count in range(8)), np.uint64)


def first_equals(data: bytes, starts: Array, lengths: Array, settings: Array | int = 0) -> Array:
    """For each stretch, the number of an earlier one with the same bytes and setting, or else its own.

    Most repeats are found, but not all. A stretch that others are referred to is always referred to itself.
    """
    firsts, tags = np.arange(starts.size, dtype=np.int64), (lengths + settings * (2 * LONGEST_BYTES)).view(np.uint64)
    widths = ((lengths + 7) >> 3) * ((lengths <= LONGEST_BYTES) & (starts + lengths + 8 <= len(data)))
    for group in grouped(widths, _FEWEST_FOR_NUMPY):
        width, widths[group] = int(widths[group[0]]), 0
        for rows in np.array_split(group, 1 + group.size * width // _WORDS_AT_ONCE) if width else ():
            checkpoint()
            words = stretches(data, starts[rows], 8 * width).view(np.uint64)
            words[:, -1] &= _LAST_WORD_MASKS[lengths[rows] & 7]
            firsts[rows] = rows[_first_equal_rows(words, tags[rows])]
    rows, first_with = np.flatnonzero(widths), dict[tuple[int, bytes], int]().setdefault
    rest = zip(tracked(rows.tolist()), *(column[rows].tolist() for column in (tags, starts, lengths)), strict=True)
    firsts[rows] = [first_with((tag, data[start : start + length]), row) for row, tag, start, length in rest]
    return firsts


def stretches(data: bytes, starts: Array, length: int) -> Array:
    """A copy of the bytes from each start on, one stretch a row."""
    windows = np.ndarray((len(data) - length + 1,), f"V{length}", data, strides=(1,))
    return windows[starts].view(np.uint8).reshape(-1, length)


def grouped(keys: Array, fewest: int) -> Iterator[Array]:
    """The positions of each key that is there at least so often, in order. Keys are not negative."""
    order = np.argsort(keys.astype(np.min_scalar_type(keys.max(initial=0))), kind="stable")
    edges = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    for number in np.flatnonzero(np.diff(edges) >= fewest).tolist():
        yield order[edges[number] : edges[number + 1]]


def _first_equal_rows(words: Array, tags: Array) -> Array:
    """Rows meet in a hash table, and count as equal only once they have been compared."""
    firsts, left = np.arange(tags.size, dtype=np.int64), np.arange(tags.size, dtype=np.int64)
    hashes, bits = (words ^ (words >> np.uint64(32))) @ _MIXERS[: words.shape[1]] + tags, tags.size.bit_length() + 1
    table = np.empty(1 << bits, np.int64)
    for mixer in _MIXERS[-_ROUNDS:]:
        slots = (hashes[left] * mixer >> np.uint64(64 - bits)).view(np.int64)
        table[slots[::-1]] = left[::-1]
        met = table[slots]
        is_equal = hashes[met] == hashes[left]
        firsts[left[is_equal]], left = met[is_equal], left[~is_equal]
    if not (np.array_equal(words.take(firsts, 0), words) and np.array_equal(tags[firsts], tags)):
        return np.arange(tags.size, dtype=np.int64)
    return firsts
