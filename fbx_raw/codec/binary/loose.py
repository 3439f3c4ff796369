"""Reading records by what they hold, with no trust in their offsets and lengths."""

import re
import struct
from typing import NamedTuple

import numpy as np

from ...errors import FbxError, TooLargeError
from ..schema import SECTIONS
from ..types import ARRAY_DTYPES
from .arrays import LARGEST_ARRAY_BYTES, decode_array
from .layout import Layout

_NAME = re.compile(rb"[A-Za-z_][\w :|.-]*")
_MOST_VALUES = 1 << 28
# Records that show how deep they lie: a section, an object of version 7 or 6, and a connection.
_LANDMARK = re.compile(
    b"(?P<section>%s)" % b"|".join(re.escape(bytes([len(name)]) + name.encode()) for name in SECTIONS)
    + rb"|(?P<Objects>[\x03-\x20][A-Z][A-Za-z]{2,31}(?:L.{8})?S..\0\0[^\0]{0,255}\0\x01[A-Za-z]+S)"
    + rb"|(?P<Connections>(?:\x01C|\x07Connect)S\x02\0\0\0[OP][OP])",
    re.DOTALL,
)


class Loose(NamedTuple):
    name: bytes
    value_count: int
    values: bytes | None  # None if they cannot be read
    body: int  # where they end
    stored_end: int
    has_wrong_lengths: bool


def loose_record(data: bytes, layout: Layout, position: int) -> Loose | None:
    """Of the value count, the value bytes and the values' own lengths, two have to agree."""
    name_start = position + layout.record.size
    if name_start > len(data):
        return None
    stored_end, count, value_bytes, name_length = layout.record.unpack_from(data, position)
    start = name_start + name_length
    name, body = data[name_start:start], start + value_bytes
    if start > len(data) or not _NAME.fullmatch(name):
        return None
    found, end = _walk(data, layout, start, count, len(data))
    if (found, end) == (count, body):
        return Loose(name, count, data[start:body], body, stored_end, False)
    if found == count and _may_follow(data, layout, end):
        return Loose(name, count, data[start:end], end, stored_end, True)
    if not _may_follow(data, layout, body):
        return None
    found, end = _walk(data, layout, start, _MOST_VALUES, body)
    if end == body:
        return Loose(name, found, data[start:body], body, stored_end, True)
    if count == 1 and chr(data[start]) in ARRAY_DTYPES and layout.array.size < value_bytes < 2**32:
        size = layout.u32.pack(value_bytes - 1 - layout.array.size)
        return Loose(name, 1, data[start : start + 9] + size + data[start + 13 : body], body, stored_end, True)
    return Loose(name, 0, None, body, stored_end, False)


def checked_array(values: bytes, layout: Layout, size: int | None) -> tuple[bytes | None, str]:
    """The bytes of one array with a true count, or None; and what was wrong with them. `size` is its `true_size`."""
    code = chr(values[0])
    count, rest = divmod(size or 0, np.dtype(ARRAY_DTYPES[code]).itemsize)
    is_whole = size is not None and not rest and size < LARGEST_ARRAY_BYTES
    if is_whole and count == layout.u32.unpack_from(values, 1)[0]:
        return values, ""
    try:
        decode_array(values, layout, 1, len(values), code)
    except TooLargeError:
        raise
    except FbxError as error:
        return values[:1] + layout.u32.pack(count) + values[5:] if is_whole else None, error.cause
    return values, ""


def next_landmark(data: bytes, layout: Layout, position: int) -> tuple[int, str] | None:
    """Where reading can go on, and in which section; none for the top level."""
    head = layout.record.size - 1
    while match := _LANDMARK.search(data, position + head):
        position = match.start() - head
        record = loose_record(data, layout, position)
        if record and record.values is not None and not record.has_wrong_lengths:
            return position, "" if match["section"] else str(match.lastgroup)
        position += 1
    return None


def _walk(data: bytes, layout: Layout, position: int, most: int, limit: int) -> tuple[int, int]:
    """How many whole values there are, and where they end."""
    count = 0
    while count < most and position < limit:
        code = chr(data[position])
        try:
            if code in layout.numbers:
                size = layout.numbers[code].size
            elif code in "SR":
                size = 4 + layout.u32.unpack_from(data, position + 1)[0]
            elif code in ARRAY_DTYPES:
                size = layout.array.size + layout.array.unpack_from(data, position + 1)[2]
            else:
                size = 1 if code == "C" else limit
        except struct.error:
            break
        if position + 1 + size > limit:
            break
        count, position = count + 1, position + 1 + size
    return count, position


def _may_follow(data: bytes, layout: Layout, position: int) -> bool:
    name_start = position + layout.record.size
    if name_start > len(data):
        return False
    name = data[name_start : name_start + data[name_start - 1]]
    return layout.is_null_but_for_its_offset(data, position) or _NAME.fullmatch(name) is not None
