"""Finding all the records of a binary file at once."""

from functools import cache

import numpy as np

from ...errors import FbxError
from ...progress import checkpoint
from ..arrays import Array
from ..binary.source import BinarySource
from ..records import MAX_DEPTH, TOO_DEEP, Record
from ..types import ARRAY_DTYPES
from .index import Index, rows_between

# Below these, rounds of numpy calls cost more than a plain loop.
_FEWEST_LISTS_FOR_NUMPY, _FEWEST_BYTES_FOR_NUMPY = 256, 1 << 14
_BYTES_PER_CHECKPOINT = 1 << 19
_ARRAY_CODES = np.array([octet * (chr(octet) in ARRAY_DTYPES) for octet in range(256)], np.int64)


def index_of(source: BinarySource, holder: Record) -> Index | None:
    """None unless every block is closed in the usual way."""
    null_size, fields = source.layout.record.size, fields_in(source.data, field_dtype(source))
    starts = find_records(source, np.array([holder[2]], np.int64), np.array([holder[3]], np.int64), MAX_DEPTH)
    if not starts.size:
        return None
    firsts, bodies = value_spans(source, starts)
    ends = np.maximum(fields[starts].astype(np.int64), bodies)  # a leaf may lack its end offset
    has_block = bodies < ends
    block_ends = np.append(ends[has_block], holder[3])
    closed = np.bincount(np.searchsorted(starts, block_ends), minlength=starts.size + 1)[1:]  # after each record
    if (np.append(starts[1:], holder[3]) - bodies != closed * null_size).any():
        return None
    if fields[block_ends - null_size].any() or np.frombuffer(source.data, np.uint8)[block_ends - 1].any():
        return None
    steps, name_starts = has_block - closed, starts + null_size
    depths = steps.cumsum(dtype=np.int64) - steps
    return Index(source.data, holder[0], (starts, bodies, ends), depths, (name_starts, firsts - name_starts))


def with_relative_ends(source: BinarySource) -> bytearray:
    starts, data = all_records(source), bytearray(source.data)
    ends = fields_in(data, field_dtype(source))
    ends[starts] = np.maximum(ends[starts].astype(np.int64) - starts, 0)
    return data


def all_records(source: BinarySource) -> Array:
    if source.record_starts is None:
        spans = np.array([(top.start, top.records_end) for top in source.lists], np.int64)
        source.record_starts = find_records(source, *spans.T)
    return source.record_starts


def find_records(source: BinarySource, positions: Array, limits: Array, most_levels: int | None = None) -> Array:
    """The sorted start offsets of all records, at any depth, in runs of siblings from `positions` to `limits`.

    Each round takes one step along every open list at once, and opens the lists of the blocks it passed.
    """
    if source.record_starts is not None:
        return source.record_starts[rows_between(source.record_starts, positions, limits)]
    head_size, fields = source.layout.record.size, fields_in(source.data, field_dtype(source))
    found, levels = [np.empty(0, np.int64)], 0
    while positions.size:
        checkpoint()
        for (_, _, body, end), index in list(source.indexes.items()):
            if index and (is_known := (body <= positions) & (positions < end)).any():
                found.append(index.starts[index.rows_between(positions[is_known], limits[is_known])])
                positions, limits = positions[~is_known], limits[~is_known]
        if positions.size < _FEWEST_LISTS_FOR_NUMPY:
            if (limits - positions).sum(dtype=np.int64) < _FEWEST_BYTES_FOR_NUMPY:
                found.append(_follow_all(source, positions, limits))
                break
            positions, limits = _cut_up(source, positions, limits)
            levels += 1
            if most_levels and levels > most_levels:
                raise FbxError(TOO_DEEP)
        has_room = positions + head_size <= limits
        starts, limits = positions[has_room], limits[has_room]
        ends, (firsts, bodies) = fields[starts].astype(np.int64), value_spans(source, starts)
        is_plain = (firsts <= bodies) & (bodies <= ends) & (ends <= limits)
        if not is_plain.all():
            # The plain loop alone knows irregular records, and how to word the error for damaged ones.
            is_odd = ~is_plain & ((ends != 0) | (firsts != starts + head_size))
            odd = _follow_lists(source, starts[is_odd], limits[is_odd])
            starts, bodies, ends, limits = (
                np.concatenate([column[is_plain], extra])
                for column, extra in zip((starts, bodies, ends, limits), (*odd, odd[2]), strict=True)
            )
        found.append(starts)
        has_sibling, has_children = ends + head_size < limits, bodies + head_size < ends
        positions = np.concatenate([ends[has_sibling], bodies[has_children]])
        limits = np.concatenate([limits[has_sibling], ends[has_children]])
    return np.sort(np.concatenate(found), kind="stable")


def value_spans(source: BinarySource, starts: Array) -> tuple[Array, Array]:
    """Where the values of these records start and end."""
    layout = source.layout
    firsts = starts + layout.record.size
    firsts += np.frombuffer(source.data, np.uint8)[firsts - 1]
    return firsts, firsts + fields_in(source.data, field_dtype(source))[starts + 2 * layout.field_size].astype(np.int64)


def array_codes(source: BinarySource, starts: Array, firsts: Array, bodies: Array) -> Array:
    """The type code of each record whose one value is an array, and 0 for the others. It takes their `value_spans`."""
    counts = fields_in(source.data, field_dtype(source))[starts + source.layout.field_size]
    codes = _ARRAY_CODES[np.frombuffer(source.data, np.uint8).take(firsts, mode="clip")]
    return np.where((counts == 1) & (bodies - firsts > source.layout.array.size), codes, 0)


def placed_nulls(source: BinarySource, starts: Array, ends: Array) -> Array:
    """Where those null records start that close one of these records and have an end offset."""
    lasts = np.maximum(ends - source.layout.record.size, 0)
    rows = np.flatnonzero(fields_in(source.data, field_dtype(source))[lasts] == ends)
    in_blocks = lasts[rows][value_spans(source, starts[rows])[1] <= lasts[rows]]
    return np.array([at for at in in_blocks.tolist() if source.layout.is_placed_null(source.data, at)], np.int64)


def _cut_up(source: BinarySource, positions: Array, limits: Array) -> tuple[Array, Array]:
    """The lists as shorter ones, mostly of one record. Only the links are read here; the round checks the rest."""
    data, read_end, head_size = source.data, source.layout.end_offset.unpack_from, source.layout.record.size
    starts: list[int] = []
    lasts = []
    for position, last_start in zip(positions.tolist(), (limits - head_size).tolist(), strict=True):
        starts.append(position)
        while position < last_start:
            pause = min(last_start, position + _BYTES_PER_CHECKPOINT)
            while (earliest := position + head_size) <= (position := read_end(data, position)[0]) < pause:
                starts.append(position)
            if not earliest <= position < last_start:
                break
            starts.append(position)
            checkpoint()
        lasts.append(len(starts) - 1)
    cut = np.array(starts, np.int64)
    cut_limits = np.roll(cut, -1)
    cut_limits[lasts] = limits
    return cut, cut_limits


def _follow_all(source: BinarySource, positions: Array, limits: Array) -> Array:
    lists, starts = list(zip(positions.tolist(), limits.tolist(), strict=True)), []
    while lists:
        for _, start, body, end in source.records_between(*lists.pop()):
            starts.append(start)
            if body + source.layout.record.size < end:
                lists.append((body, end))
    return np.array(starts, np.int64)


def _follow_lists(source: BinarySource, positions: Array, limits: Array) -> tuple[Array, Array, Array]:
    records = [
        record
        for position, limit in zip(positions.tolist(), limits.tolist(), strict=True)
        for record in source.records_between(position, limit)
    ]
    starts, bodies, ends = (np.array([record[column] for record in records], np.int64) for column in (1, 2, 3))
    return starts, bodies, ends


def field_dtype(source: BinarySource) -> np.dtype[np.unsignedinteger]:
    return _unsigned(source.layout.order, source.layout.field_size)


@cache
def _unsigned(order: str, size: int) -> np.dtype[np.unsignedinteger]:
    return np.dtype(f"{order}u{size}")


def fields_in(buffer: bytes | bytearray, dtype: np.dtype[np.unsignedinteger]) -> Array:
    """A view in which element `n` is the field that starts at byte `n`."""
    return np.ndarray((len(buffer) - dtype.itemsize + 1,), dtype, buffer, strides=(1,))
