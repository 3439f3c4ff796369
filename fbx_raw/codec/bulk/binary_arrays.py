"""The arrays of many binary records at once: reading their bytes, and storing each in the fewest."""

import zlib
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...parallel import mapped_by_size
from ...progress import tracked
from ..arrays import Array
from ..binary.arrays import DEFLATED, ORDINARY_RATIO, PLAIN, SMALLEST_DEFLATED_BYTES
from ..binary.deflate import deflated
from ..binary.footer import moved_footer
from ..binary.source import BinarySource
from ..types import ARRAY_DTYPES
from .binary_index import all_records, array_codes, field_dtype, fields_in, placed_nulls, value_spans

_ELEMENT_SIZES = np.zeros(256, np.int64)  # by an array's type code
_ELEMENT_SIZES[list(map(ord, ARRAY_DTYPES))] = [np.dtype(name).itemsize for name in ARRAY_DTYPES.values()]
_LARGEST_PLAIN_BYTES = 128  # a matrix; as in Blender's exporter


class StoredArrays(NamedTuple):
    """A row for each record. One that is no array, or whose header does not fit it, is neither plain nor deflated."""

    codes: Array
    begins: Array  # of the data, which follows the array's header
    ends: Array
    sizes: Array  # in bytes, once inflated
    is_plain: Array
    is_deflated: Array

    @classmethod
    def of(cls, source: BinarySource, starts: Array) -> "StoredArrays":
        firsts, ends = value_spans(source, starts)
        codes, fields = (
            array_codes(source, starts, firsts, ends),
            fields_in(source.data, np.dtype(source.layout.order + "u4")),
        )
        headers = np.where(codes, firsts, 0)
        counts, encodings, stored_sizes = (fields[headers + offset].astype(np.int64) for offset in (1, 5, 9))
        begins, sizes = firsts + 1 + source.layout.array.size, counts * _ELEMENT_SIZES[codes]
        is_whole = (codes > 0) & (begins + stored_sizes == ends)
        is_plain = is_whole & (encodings == PLAIN) & (sizes == stored_sizes)
        is_deflated = is_whole & (encodings == DEFLATED) & (sizes <= stored_sizes * ORDINARY_RATIO)
        return cls(codes, begins, ends, sizes, is_plain, is_deflated)

    def stored(self, data: bytes, rows: Array) -> list[bytes]:
        return [
            data[begin:end] for begin, end in zip(self.begins[rows].tolist(), self.ends[rows].tolist(), strict=True)
        ]

    def inflated(self, data: bytes, rows: Array) -> list[bytes | None]:
        """None for a damaged one. Equal ones, as key times are, are inflated once."""
        streams = list(zip(self.stored(data, rows), self.sizes[rows].tolist(), strict=True))
        distinct = {stream: _inflated(*stream) for stream in tracked(list(set(streams)))}
        return list(map(distinct.__getitem__, streams))

    def are_whole(self, data: bytes, rows: Array) -> bool:
        """Whether all of these deflated ones are sound. None is kept."""
        streams = set(zip(self.stored(data, rows), self.sizes[rows].tolist(), strict=True))
        return all(_inflated(*stream) is not None for stream in tracked(list(streams)))


def array_bytes(source: BinarySource, starts: Array, code: str) -> list[bytes | None]:
    """None for a record that does not plainly hold a sound array of this type."""
    arrays, found = StoredArrays.of(source, starts), np.full(starts.size, None, object)
    is_wanted = (arrays.codes == ord(code)) & (source.layout.order == "<")
    for is_kind, read in (arrays.is_plain, arrays.stored), (arrays.is_deflated, arrays.inflated):
        rows = np.flatnonzero(is_wanted & is_kind)
        found[rows] = np.array(read(source.data, rows), object)
    return list(found)


def with_smallest_arrays(source: BinarySource) -> bytearray | None:
    """The file with each array deflated or plain, whichever is smaller. None if it is so already."""
    data, starts = source.data, all_records(source)
    arrays = StoredArrays.of(source, starts)
    lengths = arrays.ends - arrays.begins
    # Short runs of key values are too varied to shrink, and trying them would take most of the time.
    is_varied = (arrays.codes == ord("f")) & (arrays.sizes < SMALLEST_DEFLATED_BYTES)
    is_varied &= np.frombuffer(data, np.uint8)[starts + source.layout.record.size - 1] == len("KeyValueFloat")
    plain = np.flatnonzero(arrays.is_plain & (arrays.sizes > _LARGEST_PLAIN_BYTES) & ~is_varied)
    swollen = np.flatnonzero(arrays.is_deflated & (arrays.sizes < lengths))
    raws = arrays.stored(data, plain)
    distinct = list(set(raws))
    packed = mapped_by_size(lambda raw: deflated(memoryview(raw)), distinct, map(len, distinct))
    others = [*map(dict(zip(distinct, packed, strict=True)).__getitem__, raws), *arrays.inflated(data, swollen)]
    rows = np.concatenate([plain, swollen])
    savings = lengths[rows] - np.array([1 << 32 if other is None else len(other) for other in others], np.int64)
    chosen = np.flatnonzero(savings > 0)
    chosen = chosen[np.argsort(rows[chosen])]
    if not chosen.size:
        return None
    return _replaced(source, starts, arrays, rows[chosen], [others[at] or b"" for at in chosen.tolist()])


def _replaced(source: BinarySource, starts: Array, arrays: StoredArrays, rows: Array, news: list[bytes]) -> bytearray:
    """The arrays in these rows get other data, in the other encoding."""
    layout, view, footer = source.layout, memoryview(source.data), source.lists[0].footer
    begins, ends, lengths = arrays.begins[rows], arrays.ends[rows], np.array(list(map(len, news)), np.int64)
    savings = ends - begins - lengths
    saved = np.append(0, savings.cumsum(dtype=np.int64))

    def moved(offsets: Array) -> Array:
        return np.asarray(offsets - saved[ends.searchsorted(offsets, "right")])

    kept = zip([0, *ends.tolist()], [*begins.tolist(), footer.start if footer else len(view)], strict=True)
    pieces = [piece for (first, last), new in zip(kept, [*news, b""], strict=True) for piece in (view[first:last], new)]
    if footer:
        pieces += moved_footer(source.data, layout, footer, footer.start - int(saved[-1]), 0), view[footer.end :]
    written = bytearray().join(pieces)
    old, new = fields_in(source.data, field_dtype(source)), fields_in(written, field_dtype(source))
    heads = np.concatenate([starts, placed_nulls(source, starts, old[starts].astype(np.int64))])
    if layout.is_placed_null(source.data, source.lists[0].records_end):
        heads = np.append(heads, source.lists[0].records_end)
    new[moved(heads)] = moved(old[heads].astype(np.int64))
    new[moved(starts[rows]) + 2 * layout.field_size] = 1 + layout.array.size + lengths
    header, begins = fields_in(written, np.dtype(layout.order + "u4")), begins - saved[:-1]
    header[begins - 8], header[begins - 4] = np.where(arrays.is_plain[rows], DEFLATED, PLAIN), lengths
    return written


def _inflated(stored: bytes, size: int) -> bytes | None:
    stream = zlib.decompressobj()
    with suppress(zlib.error):
        if len(raw := stream.decompress(stored, size + 1)) == size and stream.eof:
            return raw
    return None
