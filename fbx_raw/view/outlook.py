"""How the scene would come out with the choices in the Axes & Units panel, before anything is changed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ..scene.axes import USUAL_FRAME, Frame
from ..scene.settings import Settings
from ..tools.bake import read_target, target_frame
from ..tools.fix import frame_for, read_request
from ..tools.measure import Measurement, measurement_of, usable_unit
from ..tree.document import Document

if TYPE_CHECKING:
    from ..codec.arrays import Array


class Sighting(NamedTuple):
    measurement: Measurement
    ghost: Array


class Outlook(NamedTuple):
    frame: Frame  # what an importer would take the present data for
    unit: float
    marked: Frame  # the axes that the file would have


def sighting_of(document: Document) -> Sighting:
    from ..tools.measure.survey import Survey
    from .ghost import ghost_of

    survey = Survey(document)
    return Sighting(measurement_of(survey), ghost_of(survey))


def outlook_for(settings: Settings, tool: str, options: dict[str, Any]) -> Outlook:
    """`options` are those of `fix` or `bake`. Raises if they contradict each other."""
    frame, unit = settings.frame or USUAL_FRAME, usable_unit(settings)
    if not options:
        return Outlook(USUAL_FRAME, 1.0, USUAL_FRAME) if settings.is_ignored else Outlook(frame, unit, frame)
    given = {name: options.get(name) for name in ("up", "front", "unit")}
    if tool == "bake":
        target = read_target(**given, push_down=options.get("push_down", False), preset=options.get("preset"))
        return Outlook(frame, unit, target_frame(settings, target) or frame)
    request = read_request(**given, fps=options.get("fps"), made_in=options.get("made_in"))
    frame = frame_for(settings, request.up, request.front) if request.up or request.front else frame
    return Outlook(frame, request.unit or unit, frame)
