"""Where all the records are, as numpy columns, for work on a whole file that needs no object for each node."""

from collections.abc import Sequence

import numpy as np

from ...escapes import to_bytes
from ...progress import checkpoint, spans, tracked
from ..arrays import Array
from ..types import ARRAY_DTYPES
from .source import BinarySource

_FEWEST_LISTS_FOR_NUMPY = 48  # below this, a round of numpy calls costs more than a plain loop
_SCANNED_BYTES = 1 << 18
_IS_ARRAY_CODE = np.isin(np.arange(256), list("".join(ARRAY_DTYPES).encode()))


def with_relative_ends(source: BinarySource) -> bytearray:
    starts, data = _all_records(source), bytearray(source.data)
    ends = fields_in(data, field_dtype(source))
    ends[starts] = np.maximum(ends[starts].astype(np.int64) - starts, 0)
    return data


def records_holding(source: BinarySource, marks: Sequence[bytes]) -> list[int]:
    """The starts of those with a mark in their name, strings or raw data."""
    starts, layout, octets = _all_records(source), source.layout, np.frombuffer(source.data, np.uint8)
    if not starts.size:
        return []
    firsts = starts + layout.record.size + octets[starts + (layout.record.size - 1)]
    bodies = firsts + fields_in(source.data, field_dtype(source))[starts + 2 * layout.field_size].astype(np.int64)
    limits = np.where(_IS_ARRAY_CODE[octets.take(firsts, mode="clip")], firsts, bodies)
    found = np.zeros(starts.size, bool)
    for span in spans(octets.size, _SCANNED_BYTES):
        first, last = np.searchsorted(starts, [span.start, span.stop], "right") - 1
        if first == last and limits[first] <= span.start:
            continue  # inside one array
        for mark in marks:
            if len(mark) > 1 and source.data.find(mark, span.start, span.stop + len(mark)) < 0:
                continue
            offsets = np.flatnonzero(octets[span] == mark[0]) + span.start
            for position, octet in enumerate(mark[1:], 1):
                offsets = offsets[octets.take(offsets + position, mode="clip") == octet]
            rows = np.searchsorted(starts, offsets, "right") - 1
            found[rows[(offsets >= starts[rows] + layout.record.size) & (offsets < limits[rows])]] = True
    # Most of these only have a number with such a byte in it.
    rows = np.flatnonzero(found)
    return [
        start
        for start, first, body in tracked(np.stack([starts[rows], firsts[rows], bodies[rows]], 1).tolist())
        if _holds(source, start, first, body, marks)
    ]


def _holds(source: BinarySource, start: int, first: int, body: int, marks: Sequence[bytes]) -> bool:
    name = source.data[start + source.layout.record.size : first]
    values = source.decode((name.decode("latin-1"), start, body, body), "").values
    texts = [
        to_bytes(value) if isinstance(value, str) else value for value in values if isinstance(value, (str, bytes))
    ]
    whole = b"\0".join([name, *texts])
    return any(mark in whole for mark in marks)


def _all_records(source: BinarySource) -> Array:
    return find_records(source, *np.array([(top.start, top.records_end) for top in source.lists], np.int64).T)


def find_records(source: BinarySource, positions: Array, limits: Array) -> Array:
    """The sorted start offsets of all records, at any depth, in runs of siblings from `positions` to `limits`.

    Each round takes one step along every open list at once, and opens the lists of the blocks it passed.
    """
    layout = source.layout
    head_size = layout.record.size
    fields = fields_in(source.data, field_dtype(source))
    octets = np.frombuffer(source.data, np.uint8)
    found = [np.empty(0, np.int64)]
    while positions.size:
        checkpoint()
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


def field_dtype(source: BinarySource) -> np.dtype[np.unsignedinteger]:
    return np.dtype(f"{source.layout.order}u{source.layout.field_size}")


def fields_in(buffer: bytes | bytearray, dtype: np.dtype[np.unsignedinteger]) -> Array:
    """A view in which element `n` is the field that starts at byte `n`."""
    return np.ndarray((len(buffer) - dtype.itemsize + 1,), dtype, buffer, strides=(1,))
