"""The drop-downs of the Axes & Units panel."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, FloatProperty

from ..fbx_raw.codec.numbers import format_real
from ..fbx_raw.scene.axes import DIRECTIONS
from ..fbx_raw.scene.programs import PROGRAMS
from ..fbx_raw.scene.quantities import FRAME_RATES, UNIT_NAMES, UNITS

KEEP, CUSTOM = "KEEP", "CUSTOM"

_KEEP = (KEEP, "Keep", "Leave this as the file has it, unless Made In sets it")
_CUSTOM = (CUSTOM, "Custom", "Type a number")
_AXES = [_KEEP, *((str(direction), str(direction), f"The {direction} axis") for direction in DIRECTIONS)]
_UNITS = [(unit, name.title(), f"1 in the file is {format_real(UNITS[unit])} cm") for unit, name in UNIT_NAMES.items()]
_RATES = [(rate, rate, f"{rate} frames per second") for rate in map(format_real, sorted(set(FRAME_RATES.values())))]
_PROGRAMS = [(key, it.title, f"{it.up} up, in {UNIT_NAMES[it.unit]}") for key, it in PROGRAMS.items()]


class FBXRAW_PG_fix_choices(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        made_in: EnumProperty(
            name="Made In",
            description="Take the axes and unit of the program that the model was made in",
            items=[(KEEP, "Not Set", "Choose the axes and unit one by one"), *_PROGRAMS],
        )
        up: EnumProperty(name="Up", description="The axis that points up in the file's data", items=_AXES)
        front: EnumProperty(name="Front", description="The axis that the model faces in the file's data", items=_AXES)
        unit: EnumProperty(name="Unit", description="What 1 means in the file's data", items=[_KEEP, *_UNITS, _CUSTOM])
        custom_unit: FloatProperty(name="Centimeters", description="Centimeters in one unit", default=1, min=1e-6)
        fps: EnumProperty(
            name="Frame Rate", description="Frames per second; no key moves", items=[_KEEP, *_RATES, _CUSTOM]
        )
        custom_fps: FloatProperty(name="Per Second", description="Frames per second", default=15, min=0.01)


def chosen_options(choices: Any) -> dict[str, str | float]:
    """The choices as options of the fix operator."""
    options = {name: getattr(choices, name) for name in ("made_in", "up", "front", "unit", "fps")}
    if choices.unit == CUSTOM:
        options["unit"] = format_real(choices.custom_unit, single=True)
    if choices.fps != KEEP:
        options["fps"] = choices.custom_fps if choices.fps == CUSTOM else float(choices.fps)
    return {name: value for name, value in options.items() if value != KEEP}
