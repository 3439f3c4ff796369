"""Values as people type them, on the command line or in the sidebar."""

import re
from collections.abc import Sequence

from ...codec.inference import known_types
from ...codec.numbers import parse_number
from ...codec.records import Value
from ...codec.schema import property_signature
from ...codec.types import NUMBER_CODES, Flag
from ...errors import FbxError
from ...escapes import unescape
from ...tree.display import counted, no_position
from ...tree.journal import Change
from ...tree.node import Node
from ..objects import name_position, with_name
from ..properties import value_count, value_start
from ..standard_properties import COLOR, INTEGER, NUMBER, SWITCH, TEXT, VECTOR, Head, as_users_own

_WORD = re.compile(r'\s*(?:"([^"]*)"\s*|([^,]*))(,|\Z)')
_DECIMAL_HINT = "; decimals take a point, not a comma"
_TRUTH = {"true": 1, "false": 0}

# With the values that a new one starts from.
CUSTOM_KINDS: dict[str, tuple[Head, list[Value]]] = {
    "NUMBER": (NUMBER, [0.0]),
    "INTEGER": (INTEGER, [0]),
    "BOOLEAN": (SWITCH, [0]),
    "TEXT": (TEXT, [""]),
    "VECTOR": (VECTOR, [0.0] * 3),
    "COLOR": (COLOR, [1.0] * 3),
}


def add_custom_property(owner: Node, name: str, kind: str, text: str) -> list[Change]:
    """With no `text`, the value is zero, empty or white."""
    name, props = unescape(name).strip(), owner.document.scene.properties_of(owner)
    if not name:
        raise FbxError("a property needs a name")
    if props.node(name):
        raise owner.error(f"it already has a property called `{name}`")
    head, values = CUSTOM_KINDS[kind]
    with owner.document.edit("Add Custom Property") as changes:
        added = props.append(name, as_users_own(head), values)
        if text:
            assign_text(added, text)
    return changes


def assign_text(node: Node, text: str, at: int | None = None) -> None:
    """Set the node's own values from `1,2,3`, or only those from position `at` on."""
    if at is not None and at < 0:
        raise node.error("positions count from 0")
    if node.array_shape:
        _assign_elements(node, text, at)
        return
    if not at and value_start(node) == len(node.types) > 0 and (signature := property_signature(node.values[1])):
        with node.document.edit("Set Value"):  # a property that has lost its value gets one of its type
            node.set([*node.values, *("" if code == "S" else 0 for code in signature)], node.types + signature)
            assign_text(node, text, at)
        return
    start = value_start(node) + (at or 0)
    codes = node.types[start:]
    is_lone_string = codes[:1] == "S" and (at is not None or value_count(node) == 1)
    words = [text] if is_lone_string else _words(text)
    keeps_count = at is not None or (bool(codes) and _fills(node, words, codes))
    if at is not None:
        _check_room(node, at, len(words), at + len(codes))
    elif not keeps_count and (value_start(node) or name_position(node) is not None):
        raise _wrong_count(node, len(words))
    values = [parse_value(node, word, codes[index : index + 1], is_lone_string) for index, word in enumerate(words)]
    parent_name = node.parent.name if node.parent else ""
    if keeps_count:
        assign(node, start, values)
    elif known_types(parent_name, node.name, node.values) and not known_types(parent_name, node.name, values):
        raise _wrong_count(node, len(words))
    else:
        node.set(values)


def assign(node: Node, position: int, values: Sequence[Value]) -> None:
    """Replace values from a position on, counted over all of the node's values."""
    new = [with_class(node, at, value) for at, value in enumerate(values, position)]
    node.values[position : position + len(new)] = new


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
        raise node.error(f"`{text}` is not a number" + (_DECIMAL_HINT if "," in text else ""))
    return Flag(text) if len(text) == 1 and node.name == "Key" else text


def _fills(node: Node, words: list[str], codes: str) -> bool:
    """Whether there is a word for each value proper, or for those and a property's limits or choices."""
    proper = value_count(node)
    # The second half of `2,54` must not land on a trailing string.
    spills = any(
        code == "S" and parse_number(word) is not None
        for word, code in zip(words[proper:], codes[proper:], strict=False)
    )
    return len(words) == proper or (len(words) == len(codes) and not spills)


def _wrong_count(node: Node, given: int) -> FbxError:
    proper, position = value_count(node), name_position(node)
    hint = ""
    if position is not None:
        hint = f"; to change only the name, give its position (--at {position})"
    elif given > proper and set(node.types) & set("FD"):
        hint = _DECIMAL_HINT
    return node.error(f"it takes {counted(proper, 'value')}, not {given}{hint}")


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

    from ...codec.arrays import fit_array

    numbers = [parse_value(node, word, "D") for word in _words(text)]
    if at is None:
        node.values[0] = numbers
        return
    old = node.values[0]
    _check_room(node, at, len(numbers), old.size)
    try:
        given = fit_array(numbers, node.types)
    except FbxError:
        given = np.asarray(numbers)  # the node widens, or says which element does not fit
    elements = old.astype(np.result_type(old, given))
    elements[at : at + len(numbers)] = given
    node.values[0] = elements


def _check_room(node: Node, at: int, given: int, available: int) -> None:
    if not given:
        raise node.error("no value was given")
    if at + given > available:
        raise node.error(no_position(at + given - 1, available))


def with_class(node: Node, position: int, new: Value) -> Value:
    """An object's name typed without its class keeps the class, which importers insist on."""
    if position != name_position(node) or "::" in new:
        return new
    return with_name(node.values[position], new)
