"""Values as text for people, safe to print."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..codec.numbers import format_real
from ..codec.records import Content, Value
from ..codec.schema import property_head
from ..escapes import escape

if TYPE_CHECKING:
    from .node import Node

_ELEMENT_NAMES = {
    "i": "integer",
    "l": "long integer",
    "f": "float",
    "d": "double",
    "b": "boolean",
    "c": "byte",
}
MOST_LISTED_VALUES = 16
_LONGEST_LISTED_STRING = 300


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_names(names: list[str], most: int = 5) -> str:
    """The first few, quoted, and how many more there are."""
    return first_few([f"`{name}`" for name in names], most)


def byte_size(count: int) -> str:
    """In the decimal units that file managers use."""
    for unit, size in ("GB", 10**9), ("MB", 10**6), ("kB", 10**3):
        if count >= 0.9995 * size:
            return f"{count / size:.3g} {unit}"
    return counted(count, "byte")


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def described_array(code: str, length: int) -> str:
    return counted(length, _ELEMENT_NAMES[code])


def quoted(text: str) -> str:
    return f'"{escape(text)}"'


def plain(value: Value, code: str) -> str:
    """One value in full, as it would be typed. `code` may be that of the array it is an element of."""
    if isinstance(value, str):
        return escape(value)
    if isinstance(value, bytes):
        return counted(len(value), "byte")
    return format_real(value, code in "Ff") if isinstance(value, float) else str(value)


def in_full(values: Sequence[Value], types: str) -> str:
    """Values as the `set` command reads them: a lone string bare, and strings among other values quoted."""
    if len(types) == 1 and types.islower():
        return ",".join(plain(element, types) for element in values[0].tolist())
    if types == "S":
        return escape(values[0])
    return ",".join(
        '"' + escape(value).replace('"', r"\x{22}") + '"' if code == "S" else plain(value, code)
        for value, code in zip(values, types, strict=True)
    )


def no_position(position: int, count: int) -> str:
    return f"there is no position {position}: it has {counted(count, 'value')}, counted from 0"


def listed(values: tuple[Value, ...], types: str, separator: str = ",") -> str:
    """Values on one line, with long lists and strings shortened."""
    if types.islower() and len(types) == 1:
        array = values[0]
        if not 0 < array.size <= MOST_LISTED_VALUES:
            return described_array(types, array.size)
        return separator.join(plain(element, types) for element in array.tolist())
    parts = [_shortened(value, code) for value, code in zip(values[:MOST_LISTED_VALUES], types, strict=False)]
    if len(values) > MOST_LISTED_VALUES:
        parts.append(f"... ({counted(len(values), 'value')})")
    return separator.join(parts)


def own_values(name: str, content: Content, separator: str = ",") -> str:
    """The values, without the strings that describe a property."""
    head = property_head(name, content.values)
    return listed(content.values[head:], content.types[head:], separator)


def summary(node: Node, own: bool = False, separator: str = ",") -> str:
    """The node's values on one line. A long array is only counted, and so not decoded."""
    shape = node.array_shape
    if shape and shape[1] > MOST_LISTED_VALUES:
        return described_array(*shape)
    return own_values(node.name if own else "", node.content(), separator)


def difference(name: str, old: Content, new: Content) -> tuple[str, str]:
    """The two sides of `old -> new`, narrowed to the part that differs where the whole would be long."""
    same_shape = old.types == new.types
    if same_shape and old.is_array and old.values[0].size == new.values[0].size > MOST_LISTED_VALUES:
        from ..codec.arrays import changed_elements

        before, after = old.values[0], new.values[0]
        changed = changed_elements(before, after)
        index = int(changed[0])
        others = f" (and {changed.size - 1:,} more)" if changed.size > 1 else ""
        return f"[{index}] {plain(before[index].item(), old.types)}", plain(after[index].item(), new.types) + others
    head = property_head(name, new.values)
    name_if_same_head = name if head and old.values[:head] == new.values[:head] else ""
    return own_values(name_if_same_head, old), own_values(name_if_same_head, new)


def _shortened(value: Value, code: str) -> str:
    if code != "S":
        return plain(value, code)
    return quoted(value[:_LONGEST_LISTED_STRING]) + ("..." if len(value) > _LONGEST_LISTED_STRING else "")
