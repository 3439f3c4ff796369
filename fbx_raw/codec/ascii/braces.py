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
        depths = np.cumsum(np.where(is_open, 1, -1))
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
    octets = np.frombuffer(data, np.uint8)
    found = [np.empty(0, np.int64)]
    start = 0
    while start < len(data):
        checkpoint(start, len(data))
        end = min(start + _CHUNK_BYTES, len(data))
        # The middle of a long array has none of these, and `find` is the fastest way to tell.
        if any(data.find(mark, start, end) >= 0 for mark in (b'"', b"{", b"}", b";")):
            braces, unfinished = _scan_chunk(octets[start:end])
            found.append(braces + start)
            if unfinished is not None:
                end = _end_of_string_or_comment(data, start + unfinished)
        start = end
    return np.concatenate(found)


def _scan_chunk(chunk: Array) -> tuple[Array, int | None]:
    """The chunk's braces, and the start of a string or comment that runs past its end."""
    quotes = np.flatnonzero(chunk == _QUOTE)
    braces = np.flatnonzero((chunk == _OPEN) | (chunk == _CLOSE))
    unfinished = None
    edges = _comment_edges(chunk, quotes)
    if edges.size:
        quotes, braces = (marks[np.searchsorted(edges, marks, "right") % 2 == 0] for marks in (quotes, braces))
        if edges[-1] == chunk.size:
            unfinished = int(edges[-2])
    if quotes.size % 2:
        unfinished = int(quotes[-1])
    return braces[np.searchsorted(quotes, braces) % 2 == 0], unfinished


def _comment_edges(chunk: Array, quotes: Array) -> Array:
    """The start and end of each comment, in one sorted array."""
    semicolons = np.flatnonzero(chunk == _SEMICOLON)
    if not semicolons.size:
        return semicolons
    line_ends = np.append(np.flatnonzero((chunk == _LF) | (chunk == _CR)), chunk.size)
    ends = line_ends[np.searchsorted(line_ends, semicolons)]
    columns = (semicolons, ends, np.searchsorted(quotes, semicolons), np.searchsorted(quotes, ends))
    edges = []
    commented_quotes = comment_end = 0
    # In order, since a quote in one comment decides whether the next semicolon is inside a string.
    for start, end, quotes_before, quotes_through in zip(*(column.tolist() for column in columns), strict=True):
        if start >= comment_end and (quotes_before - commented_quotes) % 2 == 0:
            edges += [start, end]
            commented_quotes += quotes_through - quotes_before
            comment_end = end
    return np.array(edges, np.int64)


def _end_of_string_or_comment(data: bytes, start: int) -> int:
    if data[start] == _SEMICOLON:
        return matched(COMMENT, data, start).end()
    closing = data.find(b'"', start + 1)
    if closing < 0:
        raise UnbalancedError(start)
    return closing + 1
