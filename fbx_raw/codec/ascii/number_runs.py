"""Long comma-separated runs of numbers, which are most of an ASCII file."""

import re
from contextlib import suppress

import numpy as np

from ...escapes import to_text
from ...parallel import mapped
from ...progress import checkpoint
from ..arrays import Array
from ..bulk.plain_numbers import parse_plain
from ..numbers import parse_number
from . import syntax

CHUNK_BYTES = 1 << 19
_FEWEST_BYTES_FOR_ARITHMETIC = 1 << 15
_SEPARATOR = re.compile(rb"[\s,]")
INTEGER_BYTES = b"0123456789+-, \t\r\n"
_LINE_ENDS_AS_SPACES = bytes.maketrans(b"\r\n", b"  ")


class NotANumberError(Exception):
    def __init__(self, offset: int, word: str) -> None:
        self.offset = offset
        self.word = word


def parse_run(data: bytes, start: int, end: int, reals: bool) -> Array:
    """The numbers as 64-bit reals or, unless `reals` or their spelling says otherwise, as 64-bit integers."""
    parts = mapped(
        lambda span: _parse_chunk(_without_comments(data[span]), span.start, reals), chunks_of(data, start, end)
    )
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, np.float64 if reals else np.int64), *parts])


def number_spans(data: bytes, start: int, end: int) -> Array:
    """The start and end offset of each number, one pair a row."""
    edges = [np.empty(0, np.int64)]
    for span in chunks_of(data, start, end):
        checkpoint(span.start - start, end - start)
        edges.append(np.flatnonzero(_number_edges(data[span])) + span.start)
    return np.concatenate(edges).reshape(-1, 2)


def number_count(text: bytes) -> int:
    return int(np.count_nonzero(_number_edges(text))) // 2


def _number_edges(text: bytes) -> Array:
    """For each offset and the end, whether a number starts or has ended there."""
    octets, is_word = np.frombuffer(_without_comments(text), np.uint8), np.zeros(len(text) + 2, bool)
    is_word[1:-1] = (octets - np.uint8(ord("\t")) > 4) & (octets != ord(" ")) & (octets != ord(","))
    edges: Array = is_word[1:] != is_word[:-1]
    return edges


def chunks_of(data: bytes, start: int, end: int) -> list[slice]:
    """Pieces that end between numbers, and outside comments."""
    chunks = []
    while start < end:
        separator = _SEPARATOR.search(data, start + CHUNK_BYTES, end)
        stop = separator.start() if separator else end
        if stop < end and (last_comment := data.rfind(b";", start, stop)) >= 0:
            stop = min(end, max(stop, syntax.matched(syntax.COMMENT, data, last_comment).end()))
        chunks.append(slice(start, stop))
        start = stop
    return chunks


def _without_comments(text: bytes) -> bytes:
    """Comments are blanked, so that offsets still hold."""
    return syntax.COMMENT.sub(lambda comment: b" " * len(comment[0]), text) if b";" in text else text


def _parse_chunk(text: bytes, offset: int, reals: bool) -> Array:
    plain = parse_plain(text, reals) if len(text) > _FEWEST_BYTES_FOR_ARITHMETIC else None
    plain = _parse_with_numpy(text, reals) if plain is None else plain
    if plain is not None:
        return plain
    words = text.replace(b",", b" ").split()
    numbers = [parse_number(to_text(word)) for word in words]
    if None in numbers:
        index = numbers.index(None)
        raise NotANumberError(offset + int(number_spans(text, 0, len(text))[index, 0]), to_text(words[index][:20]))
    if not reals and not text.translate(None, INTEGER_BYTES):
        with suppress(OverflowError):
            return np.array(list(map(int, words)), np.int64)
    return np.array(numbers, np.float64)


def _parse_with_numpy(text: bytes, reals: bool) -> Array | None:
    """For short runs and for exponents, given one comma between numbers."""
    line = text.translate(_LINE_ENDS_AS_SPACES).strip(b", \t")
    not_integer = line.translate(None, INTEGER_BYTES)
    if not line or not_integer.translate(None, b".eE"):
        return None
    try:
        # Integers are read as reals too, since older numpy silently wraps those it cannot read as integers.
        numbers = np.loadtxt([line], delimiter=",", comments=None, ndmin=1, encoding="ascii")
    except ValueError:
        return None
    if reals or not_integer:
        return numbers
    return numbers.astype(np.int64) if np.abs(numbers).max() < 2**53 else None
