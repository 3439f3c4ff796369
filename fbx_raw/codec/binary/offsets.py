"""End offsets are absolute, so every record that moved needs a new one. This finds and patches them in bulk."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..records import Chunk
from .source import BinarySource

_FEWEST_LISTS_FOR_NUMPY = 48  # below this, a round of numpy calls costs more than a plain loop
_WINDOW_BYTES = 1 << 19  # stays in the processor's cache between being filled and being written


class ShiftedOutput:
    """Chunks of output, with the end offsets of moved records patched on the way through a small window."""

    def __init__(self, source: BinarySource, chunks: list[Chunk], moved: list[tuple[int, int, int]]) -> None:
        self._chunks = chunks
        self._dtype = _field_dtype(source)
        span_starts, span_ends, distances = np.array(moved, np.int64).T
        starts = find_records(source, span_starts, span_ends)
        ends = _fields(source.data, self._dtype)[starts].astype(np.int64)
        has_end = ends != 0
        starts, ends = starts[has_end], ends[has_end]
        shifts = np.repeat(distances, np.diff(np.searchsorted(starts, span_starts), append=starts.size))
        self._positions = starts + shifts
        self._ends = (ends + shifts).astype(self._dtype)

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
            _fields(window, self._dtype)[self._positions[first:last] - base] = self._ends[first:last]
        return rest


def find_records(source: BinarySource, positions: Array, limits: Array) -> Array:
    """The sorted start offsets of all records, at any depth, in runs of siblings from `positions` to `limits`.

    Each round takes one step along every open list at once, and opens the lists of the blocks it passed.
    """
    layout = source.layout
    head_size = layout.record.size
    fields = _fields(source.data, _field_dtype(source))
    octets = np.frombuffer(source.data, np.uint8)
    found = [np.empty(0, np.int64)]
    while positions.size:
        if positions.size < _FEWEST_LISTS_FOR_NUMPY:
            starts, bodies, ends = _follow_lists(source, positions, limits)
            positions = limits = starts[:0]
        else:
            has_room = positions + head_size <= limits
            starts, limits = positions[has_room], limits[has_room]
            ends = fields[starts].astype(np.int64)
            name_lengths = octets[starts + (head_size - 1)]
            value_bytes = fields[starts + 2 * layout.field_size].astype(np.int64)
            bodies = starts + head_size + name_lengths + value_bytes
            is_plain = (value_bytes >= 0) & (value_bytes < ends) & (bodies <= ends) & (ends <= limits)
            if not is_plain.all():
                # The plain loop alone knows irregular records, and how to word the error for damaged ones.
                is_odd = ~is_plain & ((ends != 0) | (name_lengths != 0))
                odd = _follow_lists(source, starts[is_odd], limits[is_odd])
                starts, bodies, ends, limits = (
                    np.concatenate([column[is_plain], extra])
                    for column, extra in zip((starts, bodies, ends, limits), (*odd, odd[2]), strict=True)
                )
            has_sibling = ends + head_size < limits
            positions, limits = ends[has_sibling], limits[has_sibling]
        found.append(starts)
        has_children = bodies + head_size < ends
        positions = np.concatenate([positions, bodies[has_children]])
        limits = np.concatenate([limits, ends[has_children]])
    return np.sort(np.concatenate(found), kind="stable")


def _follow_lists(source: BinarySource, positions: Array, limits: Array) -> tuple[Array, Array, Array]:
    records = [
        record
        for position, limit in zip(positions.tolist(), limits.tolist(), strict=True)
        for record in source.records_between(position, limit)
    ]
    starts, bodies, ends = (np.array([record[column] for record in records], np.int64) for column in (1, 2, 3))
    return starts, bodies, ends


def _field_dtype(source: BinarySource) -> np.dtype[np.unsignedinteger]:
    return np.dtype(f"{source.layout.order}u{source.layout.field_size}")


def _fields(buffer: bytes | bytearray, dtype: np.dtype[np.unsignedinteger]) -> Array:
    """A view in which element `n` is the field that starts at byte `n`."""
    return np.ndarray((len(buffer) - dtype.itemsize + 1,), dtype, buffer, strides=(1,))
