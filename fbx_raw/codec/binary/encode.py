"""The value bytes of one new or edited binary record."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import TypeAlias, TypeVar

from ...escapes import to_bytes
from ...parallel import mapped_by_size
from .. import schema
from ..records import NO_VALUES, Alike, Content, Draft, Value
from ..types import keeps_value
from .decode import name_to_stored, read_values
from .layout import Layout
from .source import BinarySource

T = TypeVar("T")
Encoded: TypeAlias = tuple[int, bytes]  # how many values a record has, and their bytes
_SMALLEST_THREADED_BYTES = 1024
_PLAIN = 0  # as an array states its encoding


def encode_values(source: BinarySource, draft: Draft, parent_name: str) -> Encoded:
    """A value that did not change keeps the bytes it had."""
    layout, content = source.layout, draft.content or NO_VALUES
    if content.is_array:
        return _encode_array(content, layout, stored_encoding(source, draft))
    old, stored = NO_VALUES, []
    if draft.record and not source.declared_array(draft.record):
        _, start = layout.values_of(source.data, draft.record)
        values, types, ends = read_values(source.data, layout, draft.record, parent_name)
        old = Content(tuple(values), types)
        stored = [source.data[first:last] for first, last in zip([start, *ends], ends, strict=False)]
    return _encode_scalars(layout, draft.name, content, parent_name, old, stored)


def stored_encoding(source: BinarySource, draft: Draft) -> int | None:
    """That of the array which the draft replaces, if there is one."""
    if not (draft.record and source.declared_array(draft.record)):
        return None
    _, start = source.layout.values_of(source.data, draft.record)
    return int(source.layout.array.unpack_from(source.data, start + 1)[1])


def encode_new(layout: Layout, name: str, content: Content, parent_name: str, deflates: bool = True) -> Encoded:
    if content.is_array:
        return _encode_array(content, layout, None if deflates else _PLAIN)
    return _encode_scalars(layout, name, content, parent_name, NO_VALUES, [])


def encode_new_values(layout: Layout, alike: Alike, parent_name: str) -> Iterable[Encoded]:
    name, content, columns = alike
    if not columns:
        return [encode_new(layout, name, content, parent_name)]
    if content.is_array:
        return encode_arrays(
            partial(_encode_array, layout=layout, old_encoding=None), list(alike.contents()), alike.column(0)
        )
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


def encode_arrays(encode: Callable[[T], Encoded], items: Sequence[T], arrays: Sequence[Value]) -> list[Encoded]:
    """`items` hold these arrays. Threads gain only while zlib runs, so short ones stay on this thread."""
    sizes = [array.nbytes for array in arrays]
    if sum(sizes) < len(sizes) * _SMALLEST_THREADED_BYTES:
        return list(map(encode, items))
    return mapped_by_size(encode, items, sizes)


def _encode_scalars(
    layout: Layout, name: str, content: Content, parent_name: str, old: Content, stored: list[bytes]
) -> Encoded:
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


def _encode_array(content: Content, layout: Layout, old_encoding: int | None) -> Encoded:
    from .arrays import encode_array, encode_run

    array = content.values[0]
    if layout.version < schema.FIRST_VERSION_WITH_ARRAYS and old_encoding is None:
        return array.size, encode_run(array, schema.run_array_code(content.types), layout)
    return 1, encode_array(array, content.types, layout, old_encoding)


def _encode_value(value: Value, code: str, layout: Layout, is_name: bool) -> bytes:
    if code == "S":
        raw = to_bytes(name_to_stored(value) if is_name and "::" in value else value)
        return b"S" + layout.u32.pack(len(raw)) + raw
    if code == "R":
        return b"".join([b"R", layout.u32.pack(len(value)), value])
    if code == "C":
        return b"C" + to_bytes(value)
    return code.encode() + (bytes([value % 256]) if code == "Z" else layout.numbers[code].pack(value))
