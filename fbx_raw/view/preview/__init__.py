"""What the viewport shows, and how the scene would come out with the choices of the Axes page."""

from typing import Any, NamedTuple

from ...scene.settings import Settings
from ...scene.space.axes import USUAL_FRAME, Frame
from ...tools import tool_named
from ...tools.bake import frame_after, read_goal
from ...tools.fix import read_request


class PredictedSpace(NamedTuple):
    frame: Frame  # what an importer would take the present data for
    unit: float
    marked: Frame  # the axes that the file would have


def predict_space(settings: Settings, tool: str, options: dict[str, Any]) -> PredictedSpace:
    """`options` are those of `fix` or `bake`. Raises if they contradict each other."""
    frame, unit = settings.frame or USUAL_FRAME, settings.usable_unit
    if not options and settings.is_ignored:
        return PredictedSpace(USUAL_FRAME, 1.0, USUAL_FRAME)
    if not options:
        return PredictedSpace(frame, unit, frame)
    checked = tool_named(tool).checked(options)
    if tool == "bake":
        return PredictedSpace(frame, unit, frame_after(settings, read_goal(**checked)) or frame)
    request = read_request(**checked)
    frame = settings.frame_with(request.up, request.front) if request.up or request.front else frame
    return PredictedSpace(frame, request.unit or unit, frame)
