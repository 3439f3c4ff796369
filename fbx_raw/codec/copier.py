"""Copying spans of a source, with the numbers that were overwritten in them."""

from bisect import bisect_left
from collections.abc import Iterator

from ..progress import spans
from .records import Chunk, Splice

_SPLICES_AT_ONCE = 1024
_MOST_JOINED_BYTES = 1 << 22


class Copier:
    def __init__(self, data: bytes, overwrites: list[Splice]) -> None:
        self._view, self._overwrites = memoryview(data), sorted(overwrites)

    def chunks(self, start: int, end: int) -> Iterator[Chunk]:
        view, overwrites = self._view, self._overwrites
        inside = overwrites[bisect_left(overwrites, (start,)) : bisect_left(overwrites, (end,))]
        for span in spans(len(inside), _SPLICES_AT_ONCE):
            pieces: list[Chunk] = []
            first = start
            for offset, following, replacement in inside[span]:
                pieces += view[start:offset], replacement
                start = following
            # Small pieces are slow to write, and joining large ones would only copy them.
            yield from [b"".join(pieces)] if start - first < _MOST_JOINED_BYTES else pieces
        if start < end:
            yield view[start:end]
