"""The values of one binary record. Errors here finish a sentence that starts with the node's name."""

import struct
from functools import cache
from types import ModuleType

from ...errors import FbxError
from ...escapes import to_text
from .. import schema
from ..records import Content, Record, Value, content_from
from ..types import ARRAY_DTYPES, is_unsigned_byte
from . import names
from .layout import Layout


def decode_values(data: bytes, layout: Layout, record: Record, parent_name: str) -> Content:
    name, _, body, end = record
    if layout.version < schema.FIRST_VERSION_WITH_ARRAYS and body == end:
        known_code = schema.array_code(name, layout.version)
        if known_code:
            count, start = layout.values_of(data, record)
            run: Content | None = _arrays().decode_run(data, layout, start, body, count, known_code)
            if run:
                return run
    values, types, _ = read_values(data, layout, record, parent_name)
    if len(types) > 1 and not types.strip("R"):
        return Content((b"".join(values),), "R")
    if "Z" in types and is_unsigned_byte(values):
        values = [value % 256 if code == "Z" else value for value, code in zip(values, types, strict=True)]
    return content_from((tuple(values), types, False))


def read_values(data: bytes, layout: Layout, record: Record, parent_name: str) -> tuple[list[Value], str, list[int]]:
    """Each stored value, its type code, and the offset where it ends."""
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
                if names.SEPARATOR in text:
                    values[-1] = names.from_stored(parent_name, name, values)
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
