"""Arrays as lines of text, for ASCII FBX and JSON alike."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..parallel import mapped
from .arrays import Array
from .bulk.digits import spelled
from .records import Chunk

NUMBERS_PER_LINE = 96

_NUMBERS_AT_ONCE = 256 * NUMBERS_PER_LINE  # whole lines, whose working arrays stay in the processor's cache
_COMMA, _LINE_BREAK, _END = b",\n\1"


# A piece so far, its array, what breaks its lines, and what follows it.
_Waiting: TypeAlias = tuple[bytearray, Array, bytes, bytes]


class Dialect(NamedTuple):
    """How a format spells the reals that have no plain digits. It is given 32-bit reals as `single`."""

    spell: Callable[[float, bool], bytes]
    minus_zero: bytes

    def text(self, numbers: Array, separators: Array) -> bytes:
        single = numbers.itemsize == 4
        return spelled(numbers, separators, lambda number: self.spell(number, single), self.minus_zero)


def number_lines(array: Array, dialect: Dialect, line_break: bytes) -> list[bytes]:
    """The numbers with commas between them and `line_break` between lines, in parts to be joined."""

    def part(start: int) -> bytes:
        (text,) = _texts([array[start : start + _NUMBERS_AT_ONCE]], dialect)
        return (text + b"\n" if start + _NUMBERS_AT_ONCE < array.size else text).replace(b"\n", line_break)

    return mapped(part, range(0, array.size, _NUMBERS_AT_ONCE))


def _texts(arrays: list[Array], dialect: Dialect) -> list[bytes]:
    """Of arrays that have one type and are not empty, with a line feed for each line break."""
    numbers = np.concatenate(arrays)
    sizes = np.array([array.size for array in arrays], np.int64)
    ends = sizes.cumsum(dtype=np.int64)
    counted = np.arange(1, numbers.size + 1, dtype=np.int64) - np.repeat(ends - sizes, sizes)
    separators = np.full(numbers.size, _COMMA, np.uint8)
    separators[counted // NUMBERS_PER_LINE * NUMBERS_PER_LINE == counted] = _LINE_BREAK
    separators[ends - 1] = _END
    return dialect.text(numbers, separators)[:-1].split(bytes([_END]))


class ArraySpeller:
    """Short arrays wait to be spelled together, since numpy is slow to start on each."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._waiting: dict[np.dtype[np.generic], list[_Waiting]] = {}
        self._waiting_numbers = 0

    def piece(self, before: bytes, array: Array, line_break: bytes, after: bytes) -> Chunk:
        """Its numbers may be missing until `finish` is called."""
        if array.size > _NUMBERS_AT_ONCE:
            return b"".join([before, *number_lines(array, self._dialect, line_break), after])
        if not array.size:
            return before + after
        if self._waiting_numbers > 16 * _NUMBERS_AT_ONCE:
            self.finish()
        piece = bytearray(before)
        self._waiting.setdefault(array.dtype, []).append((piece, array, line_break, after))
        self._waiting_numbers += array.size
        return piece

    def finish(self) -> None:
        batches: list[list[_Waiting]] = []
        for waiting in self._waiting.values():
            size = _NUMBERS_AT_ONCE
            for entry in waiting:
                if size >= _NUMBERS_AT_ONCE:
                    batches.append([])
                    size = 0
                batches[-1].append(entry)
                size += entry[1].size
        texts = mapped(lambda batch: _texts([entry[1] for entry in batch], self._dialect), batches)
        for batch, batch_texts in zip(batches, texts, strict=True):
            for (piece, _, line_break, after), text in zip(batch, batch_texts, strict=True):
                piece += text.replace(b"\n", line_break) + after
        self._waiting, self._waiting_numbers = {}, 0
