"""Many binary records at once: one is decoded, and those that differ from it only in numbers are read as a table."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...errors import FbxError
from ...escapes import to_text
from ..arrays import Array
from ..binary.arrays import decode_array
from ..binary.decode import name_as_read, read_values
from ..binary.source import BinarySource
from ..records import Alike, Content, Record, Value
from .batches import FEWEST_ALIKE
from .binary_arrays import StoredArrays
from .binary_index import array_codes, value_spans
from .index import Index
from .repeats import grouped, stretches

_LONGEST_BYTES = 512
_MOST_MISSES = 4


def alike_among(source: BinarySource, index: Index, rows: Array) -> Iterator[tuple[Array, Alike]]:
    starts = index.starts[rows]
    firsts, bodies = value_spans(source, starts)
    codes, lengths = array_codes(source, starts, firsts, bodies), bodies - starts
    for group in grouped(codes, FEWEST_ALIKE):
        with suppress(FbxError):
            if code := codes[group[0]]:
                yield rows[group], _arrays(source, index, rows[group], firsts[group] + 1, chr(code))
                continue
            for same in grouped(lengths[group], FEWEST_ALIKE):
                if (length := int(lengths[group[same[0]]])) <= _LONGEST_BYTES:
                    yield from _shapes(source, index, rows[group[same]], length)


def doubtful_arrays(source: BinarySource, index: Index, records: list[Record]) -> Array:
    """The rows below these records whose arrays are not plainly sound. Far quicker than decoding: no array is made."""
    rows = index.rows_between(*(np.array([record[at] for record in records], np.int64) for at in (2, 3)))
    arrays = StoredArrays.of(source, index.starts[rows])
    is_sound, packed = arrays.is_plain | (arrays.codes == 0), np.flatnonzero(arrays.is_deflated)
    is_sound[packed] = arrays.are_whole(source.data, packed)
    return np.asarray(rows[~is_sound])


def _arrays(source: BinarySource, index: Index, rows: Array, headers: Array, code: str) -> Alike:
    data, layout = source.data, source.layout
    arrays: list[Value] = []
    for header, body in zip(headers.tolist(), index.bodies[rows].tolist(), strict=True):
        array, end = decode_array(data, layout, header, body, code)
        if end != body:
            raise FbxError("has more than an array")
        arrays.append(array)
    return Alike(index.names[rows[0]], Content((arrays[0],), code), {0: arrays})


def _shapes(source: BinarySource, index: Index, rows: Array, length: int) -> Iterator[tuple[Array, Alike]]:
    """The records have one length. A null record follows somewhere, so whole words can be read."""
    table, misses = stretches(source.data, index.starts[rows], length + -length % 8), 0
    while rows.size >= FEWEST_ALIKE and misses < _MOST_MISSES:
        sample = rows.size // 2  # the commoner a shape, the likelier it is met
        record, parent_name = index[int(rows[sample])], index.parent_name(int(rows[sample]))
        content = source.decode(record, parent_name)
        if not content.types.isupper() or "R" in content.types:
            return
        ends = [end - record[1] for end in read_values(source.data, source.layout, record, parent_name)[2]]
        fields = _free_fields(source, content, ends, parent_name)
        mask = np.zeros(table.shape[1], np.uint8)
        mask[source.position_bytes : length] = 0xFF
        for field in fields.values():
            mask[field] = 0
        words = table.view(np.uint64)
        differs = ((words ^ words[sample]) & mask.view(np.uint64)).any(1)
        if fields and rows.size - np.count_nonzero(differs) >= FEWEST_ALIKE:
            members = table[~differs]
            columns = {
                at: _names(members[:, field])
                if content.types[at] == "S"
                else _numbers(source, members[:, field], content.types[at])
                for at, field in fields.items()
            }
            yield rows[~differs], Alike(record[0], content, columns)
        else:
            misses += 1
        rows, table = rows[differs], table[differs]


def _free_fields(source: BinarySource, content: Content, ends: list[int], parent_name: str) -> dict[int, slice]:
    """By position, the bytes in which records of one shape may differ: their numbers, and an object's name."""
    fields = {
        at: slice(ends[at] - source.layout.numbers[code].size, ends[at])
        for at, code in enumerate(content.types)
        if code in "ILFD"
    }
    if parent_name == "Objects" and content.types.startswith("LS") and content.values[1]:
        fields[1] = slice(ends[0] + 5, ends[1])
    return fields


def _names(octets: Array) -> list[Value]:
    stored = octets.view(f"V{octets.shape[1]}").ravel().tolist()
    distinct = set(stored)
    return list(map(dict(zip(distinct, map(name_as_read, map(to_text, distinct)), strict=True)).__getitem__, stored))


def _numbers(source: BinarySource, octets: Array, code: str) -> list[Value]:
    with np.errstate(invalid="ignore"):
        numbers: list[Value] = octets.view(source.layout.numbers[code].format).ravel().tolist()
    return numbers
