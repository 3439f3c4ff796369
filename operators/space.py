"""The choices of the Axes & Units panel, which the preview follows, and the operators that use them."""

from collections.abc import Callable
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.options import Option
from ..fbx_raw.scene.space.axes import parse_direction
from ..fbx_raw.scene.space.units import FRAME_RATES, PRESETS, PROGRAMS, UNIT_NAMES, UNITS, Program
from ..fbx_raw.tools import tool_named
from ..fbx_raw.view import lazy
from .base import FileOperator, HasParameters, Items, SidebarOperator, parameter
from .running import Task
from .state import redraw, sidebar
from .tools import ToolOperator, menu_items, tooltip

KEEP, CUSTOM = "KEEP", "CUSTOM"
DROP_DOWNS = {"fix": ("made_in", "up", "front", "unit", "fps"), "bake": ("preset", "up", "front", "unit")}

_KEEP = (KEEP, "Keep", "Leave this as the file has it, unless the program chosen above sets it")
_CUSTOM = (CUSTOM, "Custom", "Type a number")

_UNITS = [(unit, name.title(), f"1 in the file is {UNITS[unit]:g} cm") for unit, name in UNIT_NAMES.items()]
_RATES = [(f"{rate:g}", f"{rate:g}", f"{rate:g} frames per second") for rate in sorted(set(FRAME_RATES.values()))]
_FIX, _BAKE = tool_named("fix").options, tool_named("bake").options
_PROBLEMS = [
    ("fix", "It looks wrong: fix the header", "It imports on its side or at the wrong size"),
    ("bake", "It looks right: bake for my engine", "The engine wants other axes, or clean roots"),
]


def _programs(programs: dict[str, Program]) -> Items:
    listed = [(key, it.title, f"{it.up} up, in {UNIT_NAMES[it.unit]}") for key, it in programs.items()]
    return [(KEEP, "Not Set", "Choose the axes and unit one by one"), *listed]


def _changed(_choices: Any, _context: Any) -> None:
    redraw()  # the preview follows


def _menu(option: Option, items: Items, name: str = "") -> Any:
    return parameter(name or option.label, tooltip(option), items=items, update=_changed)


def _axis_menu(option: Option) -> Any:
    return _menu(option, [_KEEP, *menu_items(option)])


class _Choices(HasParameters, bpy.types.PropertyGroup):
    custom_unit: float = parameter("Centimeters", "Centimeters in one unit", default=1, min=1e-6, update=_changed)


class FBXRAW_PG_fix_choices(_Choices):
    made_in: str = _menu(_FIX["made_in"], _programs(PROGRAMS))
    up: str = _axis_menu(_FIX["up"])
    front: str = _axis_menu(_FIX["front"])
    unit: str = _menu(_FIX["unit"], [_KEEP, *_UNITS, _CUSTOM])
    fps: str = _menu(_FIX["fps"], [_KEEP, *_RATES, _CUSTOM])
    custom_fps: float = parameter("Per Second", "Frames per second", default=15, min=0.01)


class FBXRAW_PG_bake_choices(_Choices):
    preset: str = _menu(_BAKE["preset"], _programs(PRESETS), "For")
    up: str = _axis_menu(_BAKE["up"])
    front: str = _axis_menu(_BAKE["front"])
    unit: str = _menu(_BAKE["unit"], [_KEEP, *_UNITS, _CUSTOM])
    push_down: bool = parameter("Clean Roots", tooltip(_BAKE["push_down"]))


class FBXRAW_PG_space(HasParameters, bpy.types.PropertyGroup):
    tool: str = parameter("Problem", "What is the matter with the model", items=_PROBLEMS, update=_changed)
    fix: FBXRAW_PG_fix_choices = parameter()
    bake: FBXRAW_PG_bake_choices = parameter()


def chosen_options(space: Any) -> dict[str, Any]:
    """The choices as options of the chosen tool's operator."""
    choices = getattr(space, space.tool)
    options = {name: getattr(choices, name) for name in DROP_DOWNS[space.tool]}
    if choices.unit == CUSTOM:
        options["unit"] = lazy.format_real(choices.custom_unit, single=True)
    if options.get("fps", KEEP) != KEEP:
        options["fps"] = choices.custom_fps if choices.fps == CUSTOM else float(choices.fps)
    if space.tool == "bake" and choices.push_down:
        options["push_down"] = True
    return {name: value for name, value in options.items() if value != KEEP}


class _ClearsChoices:
    """Once applied, the choices would describe a file that is no more: after a bake, the same fix would be wrong."""

    def edit(self: Any, work: "Callable[[], list[lazy.Change]]", selects_added: bool = False) -> Task:
        task = FileOperator.edit(self, work)

        def finish(result: object) -> str | None:
            for tool in DROP_DOWNS:
                sidebar().space.property_unset(tool)
            return task.finish(result)

        return task._replace(finish=finish)


class FBXRAW_OT_fix(_ClearsChoices, ToolOperator):
    tool = tool_named("fix")


class FBXRAW_OT_bake(_ClearsChoices, ToolOperator):
    tool = tool_named("bake")


class FBXRAW_OT_choose_suggestion(SidebarOperator):
    """Set the choices below to this. Nothing changes until you press the button under them"""

    bl_label = "Try This"
    index: int = parameter(min=0)

    def act(self) -> None:
        measured = self.file.measured.peek()
        if measured is None:
            raise FbxError("the file is still being measured")
        suggestion = measured.suggestions[self.index]
        space = sidebar().space
        space.tool = suggestion.tool
        for name, value in suggestion.options.items():
            is_axis = name in ("up", "front")
            setattr(getattr(space, space.tool), name, str(parse_direction(str(value))) if is_axis else value)
