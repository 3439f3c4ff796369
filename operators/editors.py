"""The properties behind the editors. Their values are read from and written to the selected node."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import escape, unescape
from ..fbx_raw.view import lazy
from .base import HasParameters, Items, kept_alive, parameter
from .running import Task, start
from .state import redraw, sidebar, workspace

_LARGEST_INDEX = 2**31 - 1
_TABS = [
    ("EDIT", "Edit", "The values that matter most"),
    ("PROPERTIES", "Properties", "All of the object's properties, with their exact values"),
    ("LINKS", "Links", "What the object belongs to, and what it has"),
    ("NODE", "Node", "The raw node, and its place in the file"),
]


def enter(work: Callable[[], object], keep_edits: bool = True) -> None:
    """Run the edit behind a field. A Blender property cannot report, so a refusal shows in the panel."""
    file = workspace.active

    def attempt(file: "lazy.OpenFile") -> None:
        try:
            file.problem, revision = "", file.document.revision
            work()
            if file.document.revision != revision:
                workspace.say("".join(map(lazy.action_title, file.document.steps[-1:])))
        except FbxError as error:
            file.problem = lazy.capitalized(error.cause)

    if file and not workspace.jobs.foreground:
        outcome = start(Task("Editing", partial(attempt, file)), may_pause=True, keep_edits=keep_edits)
        file.problem = outcome.message or file.problem


def _selection() -> "lazy.Selection | None":
    return workspace.active.selection if workspace.active else None


@cache
def _no_field() -> "lazy.fields.Field":
    return lazy.fields.Field(-1, "", "")


def _field(slot: Any) -> "lazy.fields.Field":
    selection = _selection()
    return selection.fields[slot.index] if selection and slot.index < len(selection.fields) else _no_field()


def _get_text(slot: Any) -> str:
    return _field(slot).text


def _set_text(slot: Any, text: str) -> None:
    field, selection = _field(slot), _selection()
    if selection and field is not _no_field() and text != field.text:
        enter(partial(selection.edit_fields, lambda node: lazy.fields.enter(node, field.position, text)))


def _get_switch(slot: Any) -> bool:
    return _field(slot).text != "0"


def _set_switch(slot: Any, is_on: bool) -> None:
    if is_on != _get_switch(slot):
        _set_text(slot, str(int(is_on)))


def _list_choices(slot: Any, _context: Any) -> Items:
    items = [(str(number), name, f"Stored as {number}") for number, name in _field(slot).choices]
    return kept_alive(slot.index, items or [("", "", "")])


def _get_choice(slot: Any) -> int:
    field = _field(slot)
    return next((index for index, (number, _) in enumerate(field.choices) if str(number) == field.text), 0)


def _set_choice(slot: Any, index: int) -> None:
    for number, _ in _field(slot).choices[index : index + 1]:
        _set_text(slot, str(number))


def _time_field(name: str, description: str, in_frames: bool) -> Any:
    def set_time(slot: Any, text: str) -> None:
        field, file = _field(slot), workspace.active
        if file and file.selection and field.editor == "time" and text != field.time[in_frames]:
            unit = file.clock.ticks_per_frame if in_frames else file.clock.ticks_per_second
            enter(
                partial(
                    file.selection.edit_fields, lambda node: lazy.fields.enter_time(node, field.position, text, unit)
                )
            )

    return parameter(name, description, get=lambda slot: _field(slot).time[in_frames], set=set_time)


class FBXRAW_PG_field(HasParameters, bpy.types.PropertyGroup):
    index: int = parameter()
    text: str = parameter(
        "Value", "The exact value. What you type keeps its type in the file", get=_get_text, set=_set_text
    )
    switch: bool = parameter("Value", "Switch this on or off", get=_get_switch, set=_set_switch)
    choice: str = parameter(
        "Value", "What the number stands for", items=_list_choices, get=_get_choice, set=_set_choice
    )
    seconds: str = _time_field("Seconds", "The time in seconds", in_frames=False)
    frame: str = _time_field("Frame", "The time in frames, at the file's frame rate", in_frames=True)


def _get_color(_editors: Any) -> list[float]:
    selection = _selection()
    return (selection and selection.color) or [0.0] * 3


def _set_color(_editors: Any, picked: Sequence[float]) -> None:
    if selection := _selection():
        enter(partial(selection.drag_color, list(picked)), keep_edits=False)


def _position(pager: str, name: str, description: str, first: int) -> Any:
    """A field that goes to any place of a long list."""

    def get_position(_editors: Any) -> int:
        return min(workspace.pager(pager).position + first, _LARGEST_INDEX)

    def set_position(_editors: Any, position: int) -> None:
        workspace.pager(pager).go_to(position - first)
        redraw()

    return parameter(name, description, min=first, get=get_position, set=set_position)


def _get_element(_editors: Any) -> str:
    selection = _selection()
    return selection.element if selection else ""


def _set_element(editors: Any, text: str) -> None:
    selection = _selection()
    if selection and selection.element and text != selection.element:
        enter(partial(lazy.arrays.enter_element, selection.node, selection.pager.position, text))


def _get_name(_editors: Any) -> str:
    selection = _selection()
    return escape(selection.owner.name) if selection and selection.owner else ""


def _set_name(editors: Any, name: str) -> None:
    if (selection := _selection()) and name != _get_name(editors):
        enter(partial(lazy.rename_node, selection.node, unescape(name)))


def _control(control: str, description: str, size: int = 3, **settings: object) -> Any:
    """Numbers that can be dragged. Blender holds them in 32 bits, and the Properties tab has them in full."""

    def get_numbers(_editors: Any) -> list[float] | float:
        selection = _selection()
        numbers = (selection and selection.numbers(control)) or [0.0] * size
        return numbers if size > 1 else numbers[0]

    def set_numbers(_editors: Any, picked: Any) -> None:
        if selection := _selection():
            enter(partial(selection.drag, control, list(picked) if size > 1 else [picked]), keep_edits=False)

    return parameter(control.title(), description, get=get_numbers, set=set_numbers, **settings)


_LOCATION = partial(_control, "location", "X, Y and Z from its parent, in the file's unit", step=10)
_ROTATION = partial(_control, "rotation", "Degrees around X, Y and Z", step=100)
_SCALE = partial(_control, "scale", "Factors along X, Y and Z", step=1)
_COLOR = {"subtype": "COLOR", "soft_min": 0, "soft_max": 1}


def _animation() -> "lazy.curves.Animation | None":
    selection = _selection()
    return selection.animation.peek() if selection else None


def _list_takes(_editors: Any, _context: Any) -> Items:
    takes = animation.takes if (animation := _animation()) else []
    return kept_alive("takes", [(str(index), title, "") for index, (title, _) in enumerate(takes)] or [("", "", "")])


def _get_take(_editors: Any) -> int:
    animation = _animation()
    return next((at for at, (_, node) in enumerate(animation.takes) if node is animation.track), 0) if animation else 0


def _set_take(_editors: Any, index: int) -> None:
    animation, file = _animation(), workspace.active
    for _, track in animation.takes[index : index + 1] if animation else ():
        channel = file.selection.channel
        file.go_to(track)
        file.selection.channel_name = channel and channel.name
        redraw()


def _channel_names() -> list[str]:
    return [channel.name for channel in animation.channels] if (animation := _animation()) else []


def _list_channels(_editors: Any, _context: Any) -> Items:
    return kept_alive("channels", [(str(at), name or "?", "") for at, name in enumerate(_channel_names() or [""])])


def _get_channel(_editors: Any) -> int:
    selection = _selection()
    return _channel_names().index(selection.channel.name) if selection and selection.channel else 0


def _set_channel(_editors: Any, index: int) -> None:
    for name in _channel_names()[index : index + 1]:
        _selection().channel_name = name


def _key_field(name: str, description: str, is_time: bool) -> Any:
    def key_of(slot: Any) -> "tuple[lazy.curves.Channel | None, int]":
        selection = _selection()
        return selection.channel if selection else None, workspace.pager("keys").span.start + slot.index

    def get_text(slot: Any) -> str:
        channel, index = key_of(slot)
        return lazy.curves.key_texts(channel.keys, index, workspace.active.clock)[not is_time] if channel else ""

    def set_text(slot: Any, text: str) -> None:
        channel, index = key_of(slot)
        if not channel or get_text(slot) in ("", text):
            return
        if is_time:
            enter(partial(lazy.curves.enter_key_time, channel.curve, index, text, workspace.active.clock))
        else:
            enter(partial(lazy.curves.enter_key_value, channel.curve, index, text))

    return parameter(name, description, get=get_text, set=set_text)


class FBXRAW_PG_key(HasParameters, bpy.types.PropertyGroup):
    index: int = parameter()
    time: str = _key_field("Time", "When the key is. It stays between its neighbors", is_time=True)
    value: str = _key_field("Value", "The curve's value at this key", is_time=False)


def property_rows() -> "list[lazy.PropertyRow]":
    selection = _selection()
    listed = selection.properties.peek() if selection else None
    return listed.matching(sidebar().editors.property_search) if listed else []


def _get_property(_editors: Any) -> int:
    selection = _selection()
    return next((at for at, row in enumerate(property_rows()) if selection and row.name == selection.property_name), -1)


def _set_property(_editors: Any, index: int) -> None:
    for row in property_rows()[index : index + 1]:
        _selection().property_name = row.name


def _get_tooltip(placeholder: Any) -> str:
    rows = property_rows()[placeholder.index :][:1]
    return "".join(lazy.label_of(row.node, workspace.active.clock).text for row in rows)


class FBXRAW_PG_property(HasParameters, bpy.types.PropertyGroup):
    index: int = parameter()
    tooltip: str = parameter(get=_get_tooltip)


class FBXRAW_PG_editors(HasParameters, bpy.types.PropertyGroup):
    tab: str = parameter("Tab", "What to show of the selection", items=_TABS)
    object_name: str = parameter("Name", "The object's name", get=_get_name, set=_set_name)

    # A property has a fixed number of decimals, and a large number has room for fewer.
    location: list[float] = _LOCATION(precision=3)
    location_1: list[float] = _LOCATION(precision=1)
    location_0: list[float] = _LOCATION(precision=0)
    rotation: list[float] = _ROTATION(precision=3)
    rotation_1: list[float] = _ROTATION(precision=1)
    rotation_0: list[float] = _ROTATION(precision=0)
    scale: list[float] = _SCALE(precision=3)
    scale_1: list[float] = _SCALE(precision=1)
    scale_0: list[float] = _SCALE(precision=0)
    material_color: list[float] = _control("color", "The material's base color", 3, **_COLOR)
    material_opacity: float = _control("opacity", "From 0, which is invisible, to 1", 1, min=0, max=1, precision=3)

    take: str = parameter("Take", "The take whose curves to show", items=_list_takes, get=_get_take, set=_set_take)
    channel: str = parameter("Axis", "The curve to show", items=_list_channels, get=_get_channel, set=_set_channel)
    key: int = _position("keys", "Key", "Go to the page with this key", first=1)
    key_rows: list[FBXRAW_PG_key] = parameter()

    property_search: str = parameter(
        "Search", "Show only the properties that have these words", options={"TEXTEDIT_UPDATE"}
    )
    property_rows: list[FBXRAW_PG_property] = parameter()
    property_row: int = parameter(
        "Property", "Click to edit. A dimmed one is the file's default", get=_get_property, set=_set_property
    )
    fields: list[FBXRAW_PG_field] = parameter()
    color: list[float] = parameter("Color", "Pick a color", get=_get_color, set=_set_color, **_COLOR)
    position: int = _position("values", "Index", "Go to this place, counted from 0", first=0)
    element: str = parameter("Value", "The exact value of the element at the index", get=_get_element, set=_set_element)
