"""A node's values as text fields. Text, because Blender's number fields would round doubles and 64-bit ids."""

from typing import NamedTuple

from ..scene.objects import name_position
from ..scene.properties import value_count, value_start
from ..tools.typed_values import assign, assign_text, parse_value
from ..tree import display
from ..tree.node import Node

PAGE_SIZE = 12

_HEAD_LABELS = {4: ("Name", "Type", "Label", "Flags"), 3: ("Name", "Type", "Flags")}
_OBJECT_LABELS = ("ID", "Name", "Subclass")


class Field(NamedTuple):
    position: int  # among the node's values, or its array's elements
    label: str
    text: str
    is_editable: bool = True


def fields_of(node: Node, first: int) -> list[Field]:
    """One page of fields, from position `first` on."""
    values, types = node.values, node.types
    if node.array_shape:
        elements = values[0][first : first + PAGE_SIZE].tolist()
        return [Field(at, f"{at:,}", display.plain(element, types)) for at, element in enumerate(elements, first)]
    labels = _labels(node)
    return [
        Field(at, labels[at] if at < len(labels) else f"{at:,}", display.plain(values[at], types[at]), types[at] != "R")
        for at in range(first, min(first + PAGE_SIZE, len(values)))
    ]


def enter(node: Node, position: int, text: str) -> None:
    """Give one field the text that was typed into it."""
    if node.array_shape:
        parse_value(node, text, "D")  # refuses `2,5`, which would be two elements
        assign_text(node, text, position)
    else:
        assign(node, position, [parse_value(node, text, node.types[position], whole=True)])


def _labels(node: Node) -> tuple[str, ...]:
    start, count = value_start(node), value_count(node)
    if start:
        components = "RGBA" if node.values[1].startswith("Color") else "XYZW"
        return _HEAD_LABELS[start] + (("Value",) if count == 1 else tuple(components[:count]) if count <= 4 else ())
    if (position := name_position(node)) is not None:
        return _OBJECT_LABELS[1 - position :]
    return ("Value",) if count == 1 else ()
