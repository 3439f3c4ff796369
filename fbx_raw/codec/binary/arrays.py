"""Arrays in a binary file: plain or deflated from version 7000 on, and runs of single numbers before it."""

import zlib
from collections.abc import Iterator

import numpy as np

from ...errors import FbxError, TooLargeError
from ...progress import spans
from ..arrays import Array, read_only
from ..records import Content
from ..types import ARRAY_DTYPES
from .deflate import deflated
from .layout import Layout

PLAIN, DEFLATED = 0, 1
SMALLEST_DEFLATED_BYTES = 1024  # as in the SDK
BEST_DEFLATE_RATIO = 1032
ORDINARY_RATIO = 32  # of a whole file; real ones stay far below it
_STEP_BYTES = 1 << 19
_PIECE_BYTES = 1 << 22
LARGEST_ARRAY_BYTES = 2**32  # 179 million vertices, and the most that can be stored plain
_DTYPES = {order: {code: np.dtype(order + name) for code, name in ARRAY_DTYPES.items()} for order in "<>"}


def decode_array(
    data: bytes, layout: Layout, position: int, limit: int, code: str, is_alone: bool = True
) -> tuple[Array, int]:
    """The array whose header is at `position`, and the offset where it ends."""
    count, encoding, stored_size = layout.array.unpack_from(data, position)
    start = position + layout.array.size
    end = start + stored_size
    dtype = _DTYPES[layout.order][code]
    size = count * dtype.itemsize
    if encoding not in (PLAIN, DEFLATED):
        raise FbxError(f"has an array with the unknown encoding {encoding}")
    if end > limit or size > stored_size * BEST_DEFLATE_RATIO:
        raise FbxError(f"has an array of {count} elements that its bytes cannot hold")
    if encoding == DEFLATED and stored_size * ORDINARY_RATIO < size <= LARGEST_ARRAY_BYTES:
        if not is_alone:  # as in no real file, and so the total leaves it out
            raise TooLargeError(f"has, beside other values, an array that inflates more than {ORDINARY_RATIO} times")
        layout.check_total()
    raw = _inflate(memoryview(data)[start:end], size) if encoding == DEFLATED and size else data[start:end]
    if len(raw) != size and count:
        raise FbxError(f"has an array whose data is not the {count} elements it declares")
    array = np.frombuffer(raw, dtype, count)
    return (array if dtype.isnative else read_only(array.astype(ARRAY_DTYPES[code]))), end


def encode_array(array: Array, code: str, layout: Layout, encoding: int | None) -> bytes:
    """The type code and payload. With no `encoding` to keep, large arrays are deflated."""
    raw = np.ascontiguousarray(array, layout.order + ARRAY_DTYPES[code]).view(np.uint8).data
    if encoding is None:
        encoding = DEFLATED if len(raw) >= SMALLEST_DEFLATED_BYTES else PLAIN
    stored = deflated(raw) if encoding == DEFLATED else raw
    if max(len(stored), array.size) >= 2**32:
        raise FbxError("a binary file cannot hold an array of 4 GB or more")
    return code.encode() + layout.array.pack(array.size, encoding, len(stored)) + stored


def decode_run(data: bytes, layout: Layout, start: int, end: int, count: int, known_code: str) -> Content | None:
    """The values as one array, if they are all numbers of one type."""
    code = chr(data[start]) if count and start < end else known_code.upper()
    if code not in "ILFD":
        return None
    dtype = _run_dtype(layout, code.lower())
    if end - start != count * dtype.itemsize:
        return None
    run = np.frombuffer(data, dtype, count, start)
    if (run["code"] != ord(code)).any():
        return None
    return Content((read_only(run["value"].astype(ARRAY_DTYPES[code.lower()])),), code.lower())


def encode_run(array: Array, code: str, layout: Layout) -> bytes:
    run = np.empty(array.size, _run_dtype(layout, code))
    run["code"] = ord(code.upper())
    run["value"] = array
    return run.tobytes()


def _run_dtype(layout: Layout, code: str) -> np.dtype[np.void]:
    return np.dtype([("code", "u1"), ("value", layout.order + ARRAY_DTYPES[code])])


def true_size(data: bytes, layout: Layout, position: int, most: int) -> int | None:
    """How many bytes the array has, whatever its header says, counted up to `most`. None unless they are whole."""
    _, encoding, stored_size = layout.array.unpack_from(data, position)
    if encoding != DEFLATED:
        return int(stored_size) if encoding == PLAIN else None
    try:
        return sum(map(len, _inflated(memoryview(data)[position + layout.array.size :], most)))
    except FbxError:
        return None


def _inflate(stored: memoryview, size: int) -> Array | bytes:
    """Up to one byte more than `size`, which shows a longer stream without inflating all of it."""
    if size <= _STEP_BYTES:
        stream = zlib.decompressobj()
        try:
            whole = stream.decompress(stored, size + 1)
        except zlib.error:
            whole = b""
        if stream.eof:
            return whole
    if size > LARGEST_ARRAY_BYTES:
        raise TooLargeError(f"has an array of {size:,} bytes, and the limit is {LARGEST_ARRAY_BYTES:,}")
    try:
        raw, filled = np.empty(size + 1, np.uint8), 0  # only reserved, so a false size costs nothing
    except MemoryError:
        raise TooLargeError(f"has an array of {size:,} bytes, which is more than the memory available") from None
    for piece in _inflated(stored, size + 1):
        raw.data[filled : filled + len(piece)] = piece
        filled += len(piece)
    return read_only(raw)[:filled]


def _inflated(stored: memoryview, room: int) -> Iterator[bytes]:
    stream = zlib.decompressobj()
    try:
        for span in spans(len(stored), _STEP_BYTES):
            rest: memoryview | bytes = stored[span]
            while room and not stream.eof and (piece := stream.decompress(rest, min(room, _PIECE_BYTES))):
                yield piece
                room, rest = room - len(piece), stream.unconsumed_tail
    except zlib.error as error:
        raise FbxError(f"has an array whose compressed data is damaged ({error})") from None
    if room and not stream.eof:
        raise FbxError("has an array whose compressed data is cut short")
