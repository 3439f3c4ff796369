"""The properties behind the value editors. Their values are read from and written to the selected node."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.view import lazy
from .base import HasParameters, Items, kept_alive, parameter
from .running import Task, start
from .state import redraw, workspace

_LARGEST_INDEX = 2**31 - 1


def enter(work: Callable[[], object], keep_edits: bool = True) -> None:
    """Run the edit behind a field. A Blender property cannot report, so a refusal shows in the panel."""
    file = workspace.active

    def attempt(file: "lazy.OpenFile") -> None:
        try:
            file.problem = ""
            work()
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
        enter(partial(lazy.fields.enter, selection.node, field.position, text))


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
        if file and file.node and field.editor == "time" and text != field.time[in_frames]:
            unit = file.clock.ticks_per_frame if in_frames else file.clock.ticks_per_second
            enter(partial(lazy.fields.enter_time, file.node, field.position, text, unit))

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
    return selection.picker_color if selection else [0.0, 0.0, 0.0]


def _set_color(_editors: Any, picked: Sequence[float]) -> None:
    if selection := _selection():
        enter(partial(selection.drag_color, list(picked)), keep_edits=False)


def _get_position(_editors: Any) -> int:
    selection = _selection()
    return min(selection.pager.position, _LARGEST_INDEX) if selection else 0


def _set_position(_editors: Any, position: int) -> None:
    if selection := _selection():
        selection.pager.go_to(position)
        redraw()


def _get_element(_editors: Any) -> str:
    selection = _selection()
    return selection.element if selection else ""


def _set_element(editors: Any, text: str) -> None:
    selection = _selection()
    if selection and selection.element and text != selection.element:
        enter(partial(lazy.arrays.enter_element, selection.node, selection.pager.position, text))


class FBXRAW_PG_editors(HasParameters, bpy.types.PropertyGroup):
    fields: list[FBXRAW_PG_field] = parameter()
    color: list[float] = parameter(
        "Color", "Pick a color", subtype="COLOR", soft_min=0, soft_max=1, get=_get_color, set=_set_color
    )
    position: int = parameter("Index", "Go to this place, counted from 0", min=0, get=_get_position, set=_set_position)
    element: str = parameter("Value", "The exact value of the element at the index", get=_get_element, set=_set_element)
