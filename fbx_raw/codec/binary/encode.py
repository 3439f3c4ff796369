"""The value bytes of one new or edited binary record."""

from collections.abc import Iterable
from itertools import repeat

from ...escapes import to_bytes
from .. import schema
from ..records import NO_VALUES, Alike, Content, Draft, Value
from ..types import keeps_value
from . import names
from .decode import read_values
from .layout import Layout
from .source import BinarySource


def encode_values(source: BinarySource, draft: Draft, content: Content, parent_name: str) -> tuple[int, bytes]:
    """The value count and bytes. A value that did not change keeps the bytes it had."""
    layout = source.layout
    old, stored, old_encoding = NO_VALUES, [], None
    if draft.record:
        _, start = layout.values_of(source.data, draft.record)
        if source.declared_array(draft.record):
            old_encoding = layout.array.unpack_from(source.data, start + 1)[1]
        elif not content.is_array:
            values, types, ends = read_values(source.data, layout, draft.record, parent_name)
            old = Content(tuple(values), types)
            stored = [source.data[first:last] for first, last in zip([start, *ends], ends, strict=False)]
    if content.is_array:
        return _encode_array(content, layout, old_encoding)
    return _encode_scalars(layout, draft.name, content, parent_name, old, stored)


def encode_new_values(layout: Layout, alike: Alike, parent_name: str) -> Iterable[tuple[int, bytes]]:
    """The value count and bytes of each of these records."""
    name, content, columns = alike
    if content.is_array:
        return [_encode_array(each, layout, None) for each in alike.contents()]
    if not columns:
        return [_encode_scalars(layout, name, content, parent_name, NO_VALUES, [])]
    stored = []
    for at, code in enumerate(content.types):
        is_name = code == "S" and schema.holds_object_name(parent_name, name, content.values, at)
        if at not in columns:
            stored.append([_encode_value(content.values[at], code, layout, is_name)] * alike.size)
        elif code == "S":
            stored.append([_encode_value(value, code, layout, is_name) for value in columns[at]])
        else:
            stored.append(list(map(code.encode().__add__, map(layout.numbers[code].pack, columns[at]))))
    return zip(repeat(len(stored)), map(b"".join, zip(*stored, strict=True)))


def _encode_scalars(
    layout: Layout, name: str, content: Content, parent_name: str, old: Content, stored: list[bytes]
) -> tuple[int, bytes]:
    pieces = []
    for position, (value, code) in enumerate(zip(content.values, content.types, strict=True)):
        if stored and keeps_value(old, content, position):
            pieces.append(stored[position])
            continue
        if code != "S" or "::" not in value:
            is_name = False
        elif old.types[position : position + 1] == "S" and "::" in old.values[position]:
            # The string that stood here knows best how this file stores it.
            is_name = stored[position][5:] != to_bytes(old.values[position])
        else:
            is_name = schema.holds_object_name(parent_name, name, content.values, position)
        pieces.append(_encode_value(value, code, layout, is_name))
    return len(pieces), b"".join(pieces)


def _encode_array(content: Content, layout: Layout, old_encoding: int | None) -> tuple[int, bytes]:
    from .arrays import encode_array, encode_run

    array = content.values[0]
    if layout.version < schema.FIRST_VERSION_WITH_ARRAYS and old_encoding is None:
        return array.size, encode_run(array, schema.run_array_code(content.types), layout)
    return 1, encode_array(array, content.types, layout, old_encoding)


def _encode_value(value: Value, code: str, layout: Layout, is_name: bool) -> bytes:
    if code == "S":
        raw = to_bytes(names.to_stored(value) if is_name and "::" in value else value)
        return b"S" + layout.u32.pack(len(raw)) + raw
    if code == "R":
        return b"".join([b"R", layout.u32.pack(len(value)), value])
    if code == "C":
        return b"C" + to_bytes(value)
    return code.encode() + (bytes([value % 256]) if code == "Z" else layout.numbers[code].pack(value))
