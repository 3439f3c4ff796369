"""Pair up all braces with one byte scan, so that a block can be stepped over without reading it."""

from bisect import bisect_left

import numpy as np

from ...progress import checkpoint
from ..arrays import Array
from .syntax import COMMENT, matched

_CHUNK_BYTES = 1 << 18
_QUOTE, _SEMICOLON, _OPEN, _CLOSE, _CR, _LF = b'";{}\r\n'


class UnbalancedError(Exception):
    """The quote or brace at `offset` has no partner."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


class Braces:
    def __init__(self, data: bytes) -> None:
        positions = _scan(data)
        is_open = np.frombuffer(data, np.uint8)[positions] == _OPEN
        depths = np.cumsum(np.where(is_open, 1, -1), dtype=np.int64)
        if (depths < 0).any():
            raise UnbalancedError(int(positions[(depths < 0).argmax()]))
        if depths.size and depths[-1]:
            raise UnbalancedError(int(positions[is_open & (depths == 1)][-1]))
        # Among the braces of one level, each opening one is followed by its partner.
        by_level = np.argsort(depths - is_open, kind="stable")
        partners = np.empty_like(positions)
        partners[by_level[0::2]] = positions[by_level[1::2]]
        self._openings = positions[is_open].data
        self._closings = partners[is_open].data

    def pairs_between(self, start: int, end: int) -> tuple[Array, Array]:
        """The opening braces there, and their partners."""
        span = slice(bisect_left(self._openings, start), bisect_left(self._openings, end))
        return np.asarray(self._openings[span]), np.asarray(self._closings[span])

    def closing(self, opening: int) -> int:
        return int(self._closings[bisect_left(self._openings, opening)])


def _scan(data: bytes) -> Array:
    """The offsets of the braces outside strings and comments."""
    found = [np.empty(0, np.int64)]
    start = 0
    while start < len(data):
        checkpoint(start, len(data))
        end = min(start + _CHUNK_BYTES, len(data))
        # The middle of a long array has none of these, and `find` is the fastest way to tell.
        if any(data.find(mark, start, end) >= 0 for mark in (b'"', b"{", b"}", b";")):
            braces, unfinished = _scan_chunk(data, start, end)
            found.append(braces + start)
            if unfinished is not None:
                end = _end_of_string_or_comment(data, unfinished)
        start = end
    return np.concatenate(found)


def _scan_chunk(data: bytes, start: int, end: int) -> tuple[Array, int | None]:
    """The chunk's braces, counted from its start; and where a string or comment starts that runs past its end."""
    chunk = np.frombuffer(data, np.uint8, end - start, start)
    braces = np.flatnonzero(chunk >= _OPEN)
    braces = braces[(chunk[braces] == _OPEN) | (chunk[braces] == _CLOSE)]
    is_quote, places = chunk == _QUOTE, np.append(braces, chunk.size)
    is_quoted, unfinished = _is_after_odd_count(is_quote, places), None
    if data.find(b";", start, end) >= 0:
        edges, has_odd_quotes = _comments(chunk, is_quote)
        edges_before = np.searchsorted(edges, places, "right")
        is_quoted ^= np.append(False, np.logical_xor.accumulate(has_odd_quotes))[edges_before // 2]
        is_quoted[:-1] |= edges_before[:-1] % 2 == 1
        unfinished = start + int(edges[-2]) if edges.size and edges[-1] == chunk.size else None
    return braces[~is_quoted[:-1]], data.rfind(b'"', start, end) if is_quoted[-1] else unfinished


def _is_after_odd_count(is_quote: Array, places: Array) -> Array:
    """The places are sorted, and none of them is a quote."""
    inside = places[places < is_quote.size]
    counts = np.add.reduceat(is_quote.view(np.uint8), np.append(0, inside), dtype=np.uint8)
    is_odd: Array = (counts.cumsum(dtype=np.uint8) % 2 == 1).take(np.arange(places.size, dtype=np.int64), mode="clip")
    return is_odd


def _comments(chunk: Array, is_quote: Array) -> tuple[Array, Array]:
    """The start and end of each, in one sorted array; and which of them hold an odd number of quotes."""
    semicolons = np.flatnonzero(chunk == _SEMICOLON)
    line_ends = np.append(np.flatnonzero((chunk == _LF) | (chunk == _CR)), chunk.size)
    ends = line_ends[np.searchsorted(line_ends, semicolons)]
    columns = (semicolons, ends, _is_after_odd_count(is_quote, semicolons), _is_after_odd_count(is_quote, ends))
    edges, has_odd_quotes = [], []
    is_odd_outside, comment_end = False, 0
    # In order, since a quote in one comment decides whether the next semicolon is inside a string.
    for start, end, is_odd_before, is_odd_after in zip(*(column.tolist() for column in columns), strict=True):
        if start >= comment_end and is_odd_before == is_odd_outside:
            edges += [start, end]
            has_odd_quotes.append(is_odd_before != is_odd_after)
            is_odd_outside, comment_end = is_odd_after, end
    return np.array(edges, np.int64), np.array(has_odd_quotes, bool)


def _end_of_string_or_comment(data: bytes, start: int) -> int:
    if data[start] == _SEMICOLON:
        return matched(COMMENT, data, start).end()
    closing = data.find(b'"', start + 1)
    if closing < 0:
        raise UnbalancedError(start)
    return closing + 1
