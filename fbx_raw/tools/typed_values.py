"""Values as people type them, on the command line or in the sidebar."""

import re
from collections.abc import Sequence

from ..codec.inference import known_types
from ..codec.numbers import parse_number
from ..codec.records import Value
from ..codec.types import NUMBER_CODES, Flag
from ..escapes import unescape
from ..scene.properties import value_count, value_start
from ..tree.display import counted, no_position
from ..tree.node import Node

_WORD = re.compile(r'\s*(?:"([^"]*)"\s*|([^,]*))(,|\Z)')
_TRUTH = {"true": 1, "false": 0}


def assign_text(node: Node, text: str, at: int | None = None) -> None:
    """Set the node's own values from `1,2,3`, or only those from position `at` on."""
    if at is not None and at < 0:
        raise node.error("positions count from 0")
    if node.array_shape:
        _assign_elements(node, text, at)
        return
    start = value_start(node)
    values, codes = list(node.values), node.types[start + (at or 0) :]
    proper = value_count(node)
    is_lone_string = codes[:1] == "S" and (at is not None or proper == 1)
    words = [text] if is_lone_string else _words(text)
    if at is not None:
        _check_room(node, at, len(words), len(values) - start)
    parsed = [
        parse_value(node, word, codes[index : index + 1], whole=is_lone_string) for index, word in enumerate(words)
    ]
    if at is not None or (len(words) in (proper, len(codes)) and codes):
        assign(node, start + (at or 0), parsed)
        return
    values[start:] = parsed
    parent_name = node.parent.name if node.parent else ""
    if known_types(parent_name, node.name, node.values) and (start or not known_types(parent_name, node.name, values)):
        hint = "; decimals take a point, not a comma" if len(words) > proper and codes[:1] in "FD" else ""
        raise node.error(f"it takes {counted(proper, 'value')}, not {len(words)}{hint}")
    node.set(values)


def assign(node: Node, position: int, values: Sequence[Value]) -> None:
    """Replace values from a position on, counted over all of the node's values."""
    new = list(node.values)
    for at, value in enumerate(values, position):
        new[at] = _with_class(node, new[at], value)
    node.values[:] = new


def parse_value(node: Node, word: str, code: str, whole: bool = False) -> Value:
    """One value for a place of type `code`, or of no type yet. Unless `whole`, quotes around it are not part of it."""
    is_quoted = not whole and len(word) > 1 and word[0] == word[-1] == '"'
    text = unescape(word[1:-1] if is_quoted else word)
    if code == "R":
        raise node.error("raw bytes cannot be typed; assign them through the Python API")
    if code == "C":
        return text.strip()
    if code == "S" or (is_quoted and not code):
        return text
    number = _TRUTH.get(text.strip().lower(), parse_number(text.strip()))
    if number is not None:
        return number
    if code and code in NUMBER_CODES:
        raise node.error(f"`{text}` is not a number" + ("; decimals take a point, not a comma" if "," in text else ""))
    return Flag(text) if len(text) == 1 and node.name == "Key" else text


def _words(text: str) -> list[str]:
    words, position = [], 0
    while text.strip() and (match := _WORD.match(text, position)):
        words.append(match[2].strip() if match[1] is None else f'"{match[1]}"')
        position = match.end()
        if not match[3]:
            break
    return words


def _assign_elements(node: Node, text: str, at: int | None) -> None:
    import numpy as np

    numbers = [parse_value(node, word, "D") for word in _words(text)]
    if at is None:
        node.values[0] = numbers
        return
    old = node.values[0]
    _check_room(node, at, len(numbers), old.size)
    given = np.array(numbers)
    # In a type that holds both, so that fitting it to the node's type sees what was typed.
    elements = old.astype(np.result_type(old, given))
    elements[at : at + len(numbers)] = given
    node.values[0] = elements


def _check_room(node: Node, at: int, given: int, available: int) -> None:
    if not given:
        raise node.error("no value was given")
    if at + given > available:
        raise node.error(no_position(at + given - 1, available))


def _with_class(node: Node, old: Value, new: Value) -> Value:
    """An object's name typed without its class keeps the class, which importers insist on."""
    is_object = node.parent is not None and node.parent.name == "Objects"
    if is_object and isinstance(old, str) and isinstance(new, str) and "::" in old and "::" not in new:
        return f"{old.partition('::')[0]}::{new}"
    return new
