"""Long comma-separated runs of numbers, which are most of an ASCII file."""

import re
from collections.abc import Iterator

import numpy as np

from ...escapes import to_text
from ..arrays import Array
from ..numbers import parse_number
from . import syntax

_CHUNK_BYTES = 1 << 18
_SEPARATOR = re.compile(rb"[\s,]")
_IS_WORD_BYTE = np.ones(256, bool)
_IS_WORD_BYTE[list(b", \t\r\n\v\f")] = False


class NotANumberError(Exception):
    def __init__(self, offset: int, word: str) -> None:
        self.offset = offset
        self.word = word


def parse_run(data: bytes, start: int, end: int, reals: bool) -> Array:
    """The numbers as 64-bit reals or, unless `reals` or their spelling says otherwise, as 64-bit integers."""
    dtype = np.float64 if reals else np.int64
    parts = [_parse_chunk(text, offset, dtype) for offset, text in _chunks(data, start, end)]
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, dtype), *parts])


def number_spans(data: bytes, start: int, end: int) -> Array:
    """The start and end offset of each number, one pair a row."""
    edges = [np.empty(0, np.int64)]
    for offset, text in _chunks(data, start, end):
        is_word = _IS_WORD_BYTE[np.frombuffer(text, np.uint8)]
        edges.append(np.flatnonzero(np.diff(is_word, prepend=False, append=False)) + offset)
    return np.concatenate(edges).reshape(-1, 2)


def _chunks(data: bytes, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    """Pieces that end between numbers, with comments blanked so that offsets still hold."""
    while start < end:
        separator = _SEPARATOR.search(data, start + _CHUNK_BYTES, end)
        stop = separator.start() if separator else end
        last_comment = data.rfind(b";", start, stop)
        if last_comment < 0:
            yield start, data[start:stop]
        else:
            stop = min(end, max(stop, syntax.matched(syntax.COMMENT, data, last_comment).end()))
            yield start, syntax.COMMENT.sub(lambda comment: b" " * len(comment[0]), data[start:stop])
        start = stop


def _parse_chunk(text: bytes, offset: int, dtype: type[np.float64] | type[np.int64]) -> Array:
    words = text.replace(b",", b" ").split()
    if b"_" not in text:  # Python alone allows it in a number
        try:
            return np.fromiter(map(float if dtype is np.float64 else int, words), dtype, len(words))
        except (ValueError, OverflowError):
            pass
    numbers = [parse_number(to_text(word)) for word in words]
    if None in numbers:
        index = numbers.index(None)
        raise NotANumberError(offset + int(number_spans(text, 0, len(text))[index, 0]), to_text(words[index][:20]))
    return np.array(numbers, np.float64)
