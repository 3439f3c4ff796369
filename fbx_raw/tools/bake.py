"""Change the axes or unit of the data together with the header, so that the scene looks the same."""

import math
from typing import TYPE_CHECKING, Annotated, NamedTuple

from ..errors import FbxError
from ..options import Axis, Choice, Switch, Unit
from ..scene.space.axes import AXIS_PROPERTIES, USUAL_FRAME, Direction, Frame, parse_axes, parse_direction, usual_front
from ..scene.space.units import PRESETS, parse_unit
from ..tool import Changes, Document, Tool

if TYPE_CHECKING:
    from ..scene.settings import Settings

_OLDEST_VERSION = 6100
_SAME_UNIT = 1e-7  # some exporters pass the unit through a 32-bit real
_PRESET = Choice(
    f"use this program's axes and unit, and push down: {', '.join(PRESETS)}; godot means 4.3 and later",
    "PROGRAM",
    {name: program.title for name, program in PRESETS.items()},
    what="a preset",
)


class Goal(NamedTuple):
    """What a bake is to end with. None stays as it is."""

    up: Direction | None
    front: Direction | None
    unit: float | None
    push_down: bool


def read_goal(
    *, up: str | None, front: str | None, unit: str | float | None, push_down: bool, preset: str | None
) -> Goal:
    """Check the options, which needs no file."""
    if preset:
        program = PRESETS[preset]
        front = front or (None if up else str(usual_front(parse_direction(program.up))))
        up, unit, push_down = up or program.up, unit or program.unit, True
    if not (up or front or unit or push_down):
        raise FbxError("say what to bake: the up axis, front axis, unit, a preset, or a push down")
    return Goal(*parse_axes(up, front), parse_unit(unit) if unit else None, push_down)


@Tool(example="bake --preset unity hero.fbx", label="Bake", check=read_goal, pauses_collector=True)
def bake(
    document: Document,
    *,
    up: Annotated[str | None, Axis("the axis that is to point up")] = None,
    front: Annotated[str | None, Axis("the axis that the model is to face")] = None,
    unit: Annotated[str | float | None, Unit("the unit to convert to")] = None,
    push_down: Annotated[
        bool, Switch("move the rotation and scale of the root models into their meshes and bones")
    ] = False,
    preset: Annotated[str | None, _PRESET] = None,
) -> Changes:
    """Convert the scene to other axes or another unit, or clean its roots, with no change to its look.

    The other options override a `preset`. A file that cannot be converted exactly is refused.
    """
    import numpy as np

    from ..scene.baking.conversion import convert_scene
    from ..scene.space.axis_map import IDENTITY, AxisMap

    goal = read_goal(up=up, front=front, unit=unit, push_down=push_down, preset=preset)
    if document.version < _OLDEST_VERSION:
        raise document.error(f"version {document.version} cannot be baked; that takes {_OLDEST_VERSION} or later")
    settings = document.scene.settings
    old_frame, new_frame = settings.frame, frame_after(settings, goal)
    old_unit = 1.0 if settings.unit is None else settings.unit
    if goal.unit and not 0 < old_unit < math.inf:
        raise document.error(f"its unit is {old_unit}; say what the data really is with `fix` first")
    is_same_unit = not goal.unit or math.isclose(old_unit, goal.unit, rel_tol=_SAME_UNIT)
    new_unit = goal.unit or old_unit
    change = AxisMap.between(old_frame, new_frame) if old_frame and new_frame else IDENTITY
    with np.errstate(all="ignore"):
        notes = settings.adopt()
        for name in (*AXIS_PROPERTIES, *(name + "Sign" for name in AXIS_PROPERTIES), "UnitScaleFactor"):
            if settings.node:
                document.scene.properties_of(settings.node).drop_repeats(name)  # the data is converted by the last
        change = change.times(1.0 if is_same_unit else old_unit / new_unit)
        notes += convert_scene(document.scene, change, goal.push_down, (old_unit, new_unit), new_frame == USUAL_FRAME)
        if new_frame:
            settings.set_frame(new_frame)
        if goal.unit:
            settings.set_unit(new_unit)
    return Changes(notes=notes)


def frame_after(settings: "Settings", goal: Goal) -> Frame | None:
    """The axes after the bake, or None if they stay. The handedness always does."""
    if not (goal.up or goal.front):
        return None
    document, old_frame = settings.document, settings.frame
    if old_frame is None:
        raise document.error("its header has no valid axes to convert from; say what they are with `fix` first")
    frame = settings.frame_with(goal.up, goal.front)
    return frame if old_frame.is_right_handed else frame._replace(right=Direction(frame.right.axis, -frame.right.sign))
