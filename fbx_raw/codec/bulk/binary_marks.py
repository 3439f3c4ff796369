"""Finding the binary records that hold certain bytes, with no node made and no array read."""

from collections.abc import Sequence

import numpy as np

from ...progress import spans
from ..arrays import Array
from ..binary.source import BinarySource
from .binary_index import all_records, array_codes, fields_in, value_spans
from .repeats import stretches

_SCANNED_BYTES = 1 << 18
_MOST_VALUES_STEPPED = 12


def records_holding(source: BinarySource, names: Sequence[bytes], marks: Sequence[bytes]) -> list[int]:
    """The starts of at least those that have one of the names, or a mark in their strings or raw data."""
    starts = all_records(source)
    if not starts.size:
        return []
    firsts, bodies = value_spans(source, starts)
    found, name_starts = np.zeros(starts.size, bool), starts + source.layout.record.size
    for name in names:
        rows = np.flatnonzero(firsts - name_starts == len(name))
        found[rows[(stretches(source.data, name_starts[rows], len(name)) == list(name)).all(1)]] = True
    limits = np.where(array_codes(source, starts, firsts, bodies), firsts, bodies)
    for span in spans(len(source.data), _SCANNED_BYTES):
        first, last = np.searchsorted(starts, [span.start, span.stop], "right") - 1
        if first == last and limits[first] <= span.start:
            continue  # inside one array
        offsets = np.concatenate([_offsets_of(mark, source.data, span) for mark in marks])
        rows = np.searchsorted(starts, offsets, "right") - 1
        is_in_values = (firsts[rows] <= offsets) & (offsets < limits[rows])
        rows, offsets = rows[is_in_values], offsets[is_in_values]
        found[rows[~_is_in_number(source, firsts[rows], offsets)]] = True
    held: list[int] = starts[found].tolist()
    return held


def _offsets_of(mark: bytes, data: bytes, span: slice) -> Array:
    if data.find(mark, span.start, span.stop + len(mark)) < 0:
        return np.empty(0, np.int64)
    octets = np.frombuffer(data, np.uint8)
    offsets: Array = np.flatnonzero(octets[span] == mark[0]) + span.start
    for position, octet in enumerate(mark[1:], 1):
        offsets = offsets[octets.take(offsets + position, mode="clip") == octet]
    return offsets


def _is_in_number(source: BinarySource, positions: Array, offsets: Array) -> Array:
    """Steps along the values from these positions on. False where that does not soon say."""
    octets, lengths = np.frombuffer(source.data, np.uint8), fields_in(source.data, np.dtype(source.layout.u32.format))
    sizes, is_in_number = np.zeros(256, np.int64), np.zeros(offsets.size, bool)
    sizes[list("".join(source.layout.numbers).encode())] = [
        1 + number.size for number in source.layout.numbers.values()
    ]
    left = np.arange(offsets.size, dtype=np.int64)
    for _ in range(_MOST_VALUES_STEPPED):
        codes = octets[positions]
        is_string, size = codes == ord("S"), sizes[codes]
        stated = lengths[np.minimum(positions + 1, lengths.size - 1)].astype(np.int64)
        positions = positions + np.where(is_string, stated + 5, size)
        goes_on = positions <= offsets[left]
        is_in_number[left[~goes_on]] = size[~goes_on] > 0
        positions, left = positions[goes_on], left[goes_on]
        if not left.size:
            break
    return is_in_number
