"""The value bytes of one new or edited binary record."""

from ...escapes import to_bytes
from .. import schema
from ..records import NO_VALUES, Content, Draft, Value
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


def encode_new_values(layout: Layout, name: str, content: Content, parent_name: str) -> tuple[int, bytes]:
    if content.is_array:
        return _encode_array(content, layout, None)
    return _encode_scalars(layout, name, content, parent_name, NO_VALUES, [])


def _encode_scalars(
    layout: Layout, name: str, content: Content, parent_name: str, old: Content, stored: list[bytes]
) -> tuple[int, bytes]:
    pieces = []
    for position, (value, code) in enumerate(zip(content.values, content.types, strict=True)):
        if stored and keeps_value(old, content, position):
            pieces.append(stored[position])
            continue
        if code == "S" and "::" in value:
            # The string that stood here knows best how this file stores it.
            if old.types[position : position + 1] == "S" and "::" in old.values[position]:
                is_turned = stored[position][5:] != to_bytes(old.values[position])
            else:
                is_turned = schema.holds_object_name(parent_name, name, content.values, position)
            value = names.to_stored(value) if is_turned else value
        pieces.append(code.encode() + _payload(value, code, layout))
    return len(pieces), b"".join(pieces)


def _encode_array(content: Content, layout: Layout, old_encoding: int | None) -> tuple[int, bytes]:
    from .arrays import encode_array, encode_run

    array = content.values[0]
    if layout.version < schema.FIRST_VERSION_WITH_ARRAYS and old_encoding is None:
        return array.size, encode_run(array, schema.run_array_code(content.types), layout)
    return 1, encode_array(array, content.types, layout, old_encoding)


def _payload(value: Value, code: str, layout: Layout) -> bytes:
    if code == "C":
        return to_bytes(value)
    if code in "SR":
        raw = to_bytes(value) if code == "S" else value
        return layout.u32.pack(len(raw)) + raw
    return bytes([value % 256]) if code == "Z" else layout.numbers[code].pack(value)
