"""How the scene would come out with the choices in the Axes & Units panel, before anything is changed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ...scene.settings import Settings
from ...scene.space.axes import USUAL_FRAME, Frame
from ...tools import tool_named
from ...tools.bake import frame_after, read_goal
from ...tools.fix import read_request
from ...tools.measure import Measurement
from ...tree.document import Document

if TYPE_CHECKING:
    from ...codec.arrays import Array


class MeasuredScene(NamedTuple):
    measurement: Measurement
    wireframe: Array


class PredictedSpace(NamedTuple):
    frame: Frame  # what an importer would take the present data for
    unit: float
    marked: Frame  # the axes that the file would have


def measure_scene(document: Document) -> MeasuredScene:
    from ...tools.measure.survey import Survey
    from .stage import wireframe_of

    survey = Survey(document)
    return MeasuredScene(survey.measurement(), wireframe_of(survey))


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
