"""The drop-downs of the Axes & Units panel."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty

from ..fbx_raw.view import lazy
from .base import Items, on_first_use
from .running import Task
from .state import redraw, sidebar

KEEP, CUSTOM = "KEEP", "CUSTOM"
DROP_DOWNS = {"fix": ("made_in", "up", "front", "unit", "fps"), "bake": ("preset", "up", "front", "unit")}

_KEEP = (KEEP, "Keep", "Leave this as the file has it, unless the program chosen above sets it")
_CUSTOM = (CUSTOM, "Custom", "Type a number")


@on_first_use
def _axes() -> Items:
    return [_KEEP, *((str(direction), str(direction), f"The {direction} axis") for direction in lazy.DIRECTIONS)]


@on_first_use
def _units() -> Items:
    listed = [
        (unit, name.title(), f"1 in the file is {lazy.format_real(lazy.UNITS[unit])} cm")
        for unit, name in lazy.UNIT_NAMES.items()
    ]
    return [_KEEP, *listed, _CUSTOM]


@on_first_use
def _rates() -> Items:
    rates = map(lazy.format_real, sorted(set(lazy.FRAME_RATES.values())))
    return [_KEEP, *((rate, rate, f"{rate} frames per second") for rate in rates), _CUSTOM]


@on_first_use
def _makers() -> Items:
    return _programs(lazy.PROGRAMS)


@on_first_use
def _presets() -> Items:
    return _programs(lazy.PRESETS)


def _programs(programs: "dict[str, lazy.Program]") -> Items:
    listed = [(key, it.title, f"{it.up} up, in {lazy.UNIT_NAMES[it.unit]}") for key, it in programs.items()]
    return [(KEEP, "Not Set", "Choose the axes and unit one by one"), *listed]


def _changed(_choices: Any, _context: Any) -> None:
    redraw()  # the preview follows


def _menu(name: str, description: str, items: Any) -> Any:
    return EnumProperty(name=name, description=description, items=items, update=_changed)


def _custom_unit() -> Any:
    return FloatProperty(
        name="Centimeters", description="Centimeters in one unit", default=1, min=1e-6, update=_changed
    )


class FBXRAW_PG_fix_choices(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        made_in: _menu("Made In", "Take the axes and unit of the program it was made in", _makers)
        up: _menu("Up", "The axis that points up in the file's data", _axes)
        front: _menu("Front", "The axis that the model faces in the file's data", _axes)
        unit: _menu("Unit", "What 1 means in the file's data", _units)
        custom_unit: _custom_unit()
        fps: _menu("Frame Rate", "Frames per second; no key moves", _rates)
        custom_fps: FloatProperty(name="Per Second", description="Frames per second", default=15, min=0.01)


class FBXRAW_PG_bake_choices(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        preset: _menu("For", "Take the axes and unit that this program imports cleanly", _presets)
        up: _menu("Up", "The axis that is to point up", _axes)
        front: _menu("Front", "The axis that the model is to face", _axes)
        unit: _menu("Unit", "What 1 is to mean", _units)
        custom_unit: _custom_unit()
        push_down: BoolProperty(
            name="Clean Roots",
            description="Push the turn and scale on root models, such as -90 degrees and 100, down into the data",
        )


class FBXRAW_PG_space(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        tool: _menu(
            "Problem",
            "What is the matter with the model",
            [
                ("fix", "It looks wrong: fix the header", "It imports on its side or at the wrong size"),
                ("bake", "It looks right: bake for my engine", "The engine wants other axes, or clean roots"),
            ],
        )
        fix: PointerProperty(type=FBXRAW_PG_fix_choices)
        bake: PointerProperty(type=FBXRAW_PG_bake_choices)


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


def choose(space: Any, tool: str, options: dict[str, Any]) -> None:
    space.tool = tool
    for name, value in options.items():
        setattr(getattr(space, tool), name, str(lazy.parse_direction(value)) if name in ("up", "front") else value)


def clearing_choices(task: Task) -> Task:
    """Once applied, they would describe a file that is no more: after a bake, the same fix would be wrong."""

    def finish(result: object) -> str | None:
        for tool in DROP_DOWNS:
            sidebar(bpy.context).space.property_unset(tool)
        return task.finish(result)

    return task._replace(finish=finish)


CLASSES = (FBXRAW_PG_fix_choices, FBXRAW_PG_bake_choices, FBXRAW_PG_space)
