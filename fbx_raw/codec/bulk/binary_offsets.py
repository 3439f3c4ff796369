"""End offsets are absolute, so every record that moved needs a new one. This patches them in bulk."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ..arrays import Array
from ..binary.source import BinarySource
from ..records import Chunk, StoredBlock
from .binary_index import all_records, field_dtype, fields_in, find_records, placed_nulls

_WINDOW_BYTES = 1 << 19  # stays in the processor's cache between being filled and being written


def with_plain_nulls(source: BinarySource) -> bytes:
    """Blender's Python importer takes a null record with an end offset for damage."""
    starts, data = all_records(source), bytearray(source.data)
    fields = fields_in(data, field_dtype(source))
    fields[placed_nulls(source, starts, fields[starts].astype(np.int64))] = 0
    return bytes(data)


def _moved_fields(source: BinarySource, moved: list[tuple[int, int, int]]) -> tuple[Array, Array]:
    """Where end offsets lie in the output, and what they are to hold."""
    span_starts, span_ends, distances = np.array(moved, np.int64).T
    starts, fields = find_records(source, span_starts, span_ends), fields_in(source.data, field_dtype(source))
    ends = fields[starts].astype(np.int64)
    has_end = ends != 0
    starts, ends = starts[has_end], ends[has_end]
    if (nulls := placed_nulls(source, starts, ends)).size:
        starts = np.union1d(starts, nulls)
        ends = fields[starts].astype(np.int64)
    shifts = np.repeat(distances, np.diff(np.searchsorted(starts, span_starts), append=starts.size))
    return starts + shifts, ends + shifts


def _copied_fields(blocks: list[tuple[StoredBlock, int]], dtype: np.dtype[np.unsignedinteger]) -> tuple[Array, Array]:
    """As `_moved_fields`, for blocks from one section of another file."""
    source, _, known = blocks[0][0]
    bodies, limits, places = np.array([(*block.record[2:], place) for block, place in blocks], np.int64).T
    firsts, lasts = known.searchsorted(bodies), known.searchsorted(limits)
    counts = lasts - firsts
    starts = known[
        np.arange(counts.sum(dtype=np.int64), dtype=np.int64) + np.repeat(lasts - counts.cumsum(dtype=np.int64), counts)
    ]
    ends, shifts = fields_in(source.data, dtype)[starts].astype(np.int64), np.repeat(places - bodies, counts)
    return starts + shifts, np.where(ends, ends + shifts, 0)


class ShiftedOutput:
    """Chunks of output, with the end offsets of moved records patched on the way through a small window."""

    def __init__(
        self,
        source: BinarySource,
        chunks: list[Chunk],
        moved: list[tuple[int, int, int]],
        blocks: list[tuple[StoredBlock, int]],
    ) -> None:
        """`blocks` are from other files, each with the offset where it starts in the output."""
        self._chunks = chunks
        self._dtype = field_dtype(source)
        parts = [_moved_fields(source, moved)] if moved else []
        for _, run in groupby(blocks, lambda placed: id(placed[0].starts)):
            parts.append(_copied_fields(list(run), self._dtype))
        positions, ends = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(positions, kind="stable") if blocks else slice(None)
        self._positions, self._ends = positions[order], ends[order].astype(self._dtype)

    def __iter__(self) -> Iterator[Chunk]:
        window = bytearray()
        base = 0  # where the window starts in the output
        for chunk in self._chunks:
            view = memoryview(chunk)
            for offset in range(0, len(view), _WINDOW_BYTES):
                window += view[offset : offset + _WINDOW_BYTES]
                if len(window) >= _WINDOW_BYTES:
                    rest = self._patch(window, base)
                    yield window
                    base += len(window)
                    window = rest
        self._patch(window, base)
        yield window

    def _patch(self, window: bytearray, base: int) -> bytearray:
        """Patch the window. A field that it holds only part of is cut off and returned."""
        first, last = np.searchsorted(self._positions, [base, base + len(window)])
        rest = bytearray()
        if first < last and self._positions[last - 1] + self._dtype.itemsize > base + len(window):
            last -= 1
            cut = int(self._positions[last]) - base
            rest = window[cut:]
            del window[cut:]
        if first < last:
            fields_in(window, self._dtype)[self._positions[first:last] - base] = self._ends[first:last]
        return rest
