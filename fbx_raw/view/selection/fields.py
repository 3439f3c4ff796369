"""A node's values as fields. Numbers are text, because Blender's number fields would round doubles and 64-bit ids."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from ...codec.records import Value
from ...errors import FbxError
from ...escapes import printable
from ...scene.choices import choices_of, is_switch
from ...scene.editing.renaming import rename_node, set_full_names
from ...scene.editing.typed_values import assign, parse_value, with_class
from ...scene.objects import TOP_IDS, Connection, name_position
from ...scene.properties import drop_other_statements, value_count, value_start
from ...scene.settings import Clock, is_time
from ...tree import display
from ...tree.node import Node
from ..labels import end_title, seconds_and_frames

PAGE_SIZE = 8

_LONGEST_EDITABLE = 20_000  # Blender measures the whole text of a field at each redraw
_HEAD_LABELS = {4: ("Name", "Type", "Label", "Flags"), 3: ("Name", "Type", "Flags")}
_END_KINDS = {"O": "object", "P": "property"}
_OBJECT_LABELS = ("ID", "Name", "Subclass")


class Field(NamedTuple):
    position: int  # among the node's values
    label: str
    text: str
    editor: Literal["text", "fixed", "switch", "choice", "time"] = "text"
    is_head: bool = False  # it describes a property, rather than being its value
    choices: tuple[tuple[int, str], ...] = ()  # the present number is always among them
    time: tuple[str, str] = ("", "")  # in seconds and in frames
    link: Node | None = None
    link_title: str = ""  # what the value stands for, with or without a link


def fields_of(node: Node, span: slice, clock: Clock) -> list[Field]:
    """A property's own values come before what describes it."""
    values, labels = node.values, _labels(node)
    fields = [
        _field(node, at, values[at], labels[at] if at < len(labels) else f"{at:,}", clock)
        for at in range(span.start, span.stop)
    ]
    return sorted(fields, key=lambda field: field.is_head)


def color_of(node: Node) -> list[float] | None:
    """Red, green and blue, if the node is a color."""
    start, count = value_start(node), value_count(node)
    names_color = (
        node.values[1].startswith("Color")
        if start
        else node.name.endswith(("Color", "Ambient", "Diffuse", "Emissive", "Specular"))
    )
    is_color = names_color and count in (3, 4) and set(node.types[start : start + 3]) <= set("FD")
    return node.values[start : start + 3] if is_color else None


def enter(node: Node, position: int, text: str) -> None:
    """Give one field the text that was typed into it."""
    value = parse_value(node, text, node.types[position], whole=True)
    if position == name_position(node) and (renamed := node.document.scene.object_of(node)):
        set_full_names(renamed.scene, {renamed: with_class(node, position, value)})
    elif position == 0 and (value_start(node) or node.name == "Take"):
        rename_node(node, value)
    else:
        _assign(node, position, value)


def enter_time(node: Node, position: int, text: str, ticks_per_unit: float | None) -> None:
    """Give a field of ticks a typed number of seconds or frames."""
    _assign(node, position, typed_ticks(node, text, ticks_per_unit))


def typed_ticks(node: Node, text: str, ticks_per_unit: float | None) -> int:
    number = parse_value(node, text, "D")
    if ticks_per_unit is None:
        raise FbxError("the file states no frame rate")
    if not math.isfinite(number):
        raise FbxError(f"`{text}` is not a time")
    return round(Fraction(str(number)) * Fraction(ticks_per_unit))


def set_color(node: Node, color: Sequence[float]) -> None:
    start = value_start(node)
    with node.document.edit("Set Color"):
        node.values[start : start + 3] = color
        drop_other_statements(node)


def _assign(node: Node, position: int, value: Value) -> None:
    with node.document.edit("Set"):
        assign(node, position, [value])
        drop_other_statements(node)


def _field(node: Node, position: int, value: Value, label: str, clock: Clock) -> Field:
    code, start = node.types[position], value_start(node)
    if code == "S" and len(value) > _LONGEST_EDITABLE:
        return Field(position, label, f"{len(value):,} characters, too many for a field", "fixed")
    field = Field(position, label, display.plain(value, code), "fixed" if code == "R" else "text", position < start)
    if code == "B" or (position == start and is_switch(node)):
        return field._replace(editor="switch")
    if position == start and (choices := choices_of(node)):
        named = choices if value in choices else choices | {value: f"{value} (unknown)"}
        return field._replace(editor="choice", choices=tuple((key, printable(name)) for key, name in named.items()))
    if is_time(node, position):
        label = "Ticks" if value_count(node) == 1 and position == start else label
        return field._replace(editor="time", label=label, time=seconds_and_frames(value, clock))
    scene, connection = node.document.scene, Connection.stated_by(node)
    if position == 0 and connection:
        return field._replace(link_title=" to ".join(_END_KINDS.get(letter, "?") for letter in value[:2]))
    is_end = connection is not None and position in connection.id_positions
    may_be_id = (code == "L" or (code == "S" and position >= start)) and value not in TOP_IDS
    if scene.is_read and (is_end or may_be_id):
        cited = scene.with_id(value)
        if is_end or (cited and cited.node is not node):
            return field._replace(link=cited.node if cited else None, link_title=end_title(scene, value))
    return field


def _labels(node: Node) -> tuple[str, ...]:
    start, count = value_start(node), value_count(node)
    components = "RGBA" if color_of(node) else "XYZW"
    own = ("Value",) if count == 1 else tuple(components[:count]) if count <= 4 else ()
    if start:
        rest = node.types[start + count :]
        extra = ("Choices",) if rest == "S" else ("Min", "Max") if len(rest) == 2 else ()
        return _HEAD_LABELS[start] + own + extra
    if (position := name_position(node)) is not None:
        return _OBJECT_LABELS[1 - position :]
    if connection := Connection.stated_by(node):
        child = ("Child", "Property") if connection.id_positions[1] == 3 else ("Child",)
        return ("Kind", *child, "Parent", "Property")
    if count == 2 and is_time(node, 0):
        return ("Start", "Stop")
    return own if count == 1 or color_of(node) else ()
