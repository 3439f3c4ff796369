"""The values of one binary record. Errors here finish a sentence that starts with the node's name."""

import struct
from collections.abc import Sequence
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from ...errors import FbxError
from ...escapes import to_text
from .. import schema
from ..records import Content, Record, Value, content_from
from ..schema import PROPERTY_HEADS, holds_object_name
from ..types import ARRAY_DTYPES, is_unsigned_byte
from .layout import Layout

if TYPE_CHECKING:
    from ..key_lists import KeyColumns

NAME_SEPARATOR = "\0\1"  # `Class::Name` is stored as the name, these two bytes, and the class


def decode_values(data: bytes, layout: Layout, record: Record, parent_name: str) -> Content:
    name, _, body, end = record
    if layout.version < schema.FIRST_VERSION_WITH_ARRAYS and body == end:
        known_code = schema.array_code(name, layout.version)
        if known_code:
            count, start = layout.values_of(data, record)
            run: Content | None = _arrays().decode_run(data, layout, start, body, count, known_code)
            if run:
                return run
        elif name == "Key" and (keys := key_columns(data, layout, record)):
            return keys.content()
    values, types, _ = read_values(data, layout, record, parent_name)
    if len(types) > 1 and not types.strip("R"):
        return Content((b"".join(values),), "R")
    if "Z" in types and is_unsigned_byte(values):
        values = [value % 256 if code == "Z" else value for value, code in zip(values, types, strict=True)]
    return content_from((tuple(values), types, False))


def key_columns(data: bytes, layout: Layout, record: Record) -> "KeyColumns | None":
    from ..key_lists import stored_columns

    count, start = layout.values_of(data, record)
    return stored_columns(data[start : record[2]], count, layout.order)


def read_values(data: bytes, layout: Layout, record: Record, parent_name: str) -> tuple[list[Value], str, list[int]]:
    """The stored values, their type codes, and the offsets where they end."""
    name, _, limit, _ = record
    _, count, value_bytes, _ = layout.record.unpack_from(data, record[1])
    position = limit - value_bytes
    values: list[Value] = []
    ends: list[int] = []
    types = ""
    read_length, numbers = layout.u32.unpack_from, layout.numbers
    try:
        while position < limit:
            code = chr(data[position])
            if code == "S":
                start = position + 5
                position = start + read_length(data, position + 1)[0]
                text = data[start:position].decode("utf-8", "surrogateescape")
                values.append(text)
                if NAME_SEPARATOR in text:
                    values[-1] = name_from_stored(parent_name, name, values)
            elif code in numbers:
                number = numbers[code]
                values.append(number.unpack_from(data, position + 1)[0])
                position += 1 + number.size
            elif code == "C":
                values.append(to_text(data[position + 1 : position + 2]))
                position += 2
            elif code == "R":
                start = position + 5
                position = start + read_length(data, position + 1)[0]
                values.append(data[start : min(position, limit)])
            elif code in ARRAY_DTYPES:
                array, position = _arrays().decode_array(data, layout, position + 1, limit, code, count == 1)
                values.append(array)
            else:
                raise FbxError(f"has a value with the unknown type code 0x{ord(code):02x}")
            types += code
            ends.append(position)
    except struct.error:
        position = limit + 1
    if position > limit:
        raise FbxError("has a value that runs past the end of the node")
    if len(values) != count:
        raise FbxError(f"declares {count} values but holds {len(values)}")
    return values, types, ends


@cache
def _arrays() -> ModuleType:
    """Imported late since it needs numpy, and once since an import statement costs as much as a short array."""
    from . import arrays

    return arrays


def name_from_stored(parent_name: str, node_name: str, values: Sequence[Value]) -> str:
    """The last of a node's values so far, a string with the separator, as it reads in both encodings."""
    text: str = values[-1]
    name = name_as_read(text)
    # In a user's text, and in the binary data that some writers keep in strings, the two bytes mean nothing.
    looks_like_name = node_name not in PROPERTY_HEADS and name.isprintable()
    return name if looks_like_name or holds_object_name(parent_name, node_name, values, len(values) - 1) else text


def name_as_read(stored: str) -> str:
    name, separator, object_class = stored.rpartition(NAME_SEPARATOR)
    return f"{object_class}::{name}" if separator else stored


def name_to_stored(text: str) -> str:
    object_class, _, name = text.partition("::")
    return name + NAME_SEPARATOR + object_class
