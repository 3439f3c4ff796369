"""Relabel the header, so that it says what the data really is."""

from typing import Annotated, NamedTuple

from ..errors import FbxError
from ..options import Axis, Choice, FrameRate, Unit
from ..scene.space.axes import Direction, parse_axes, parse_direction, usual_front
from ..scene.space.units import ENGINES, PROGRAMS, parse_frame_rate, parse_unit
from ..tool import Changes, Document, Tool


def _refuse_engine(name: str) -> None:
    if name.lower().replace(" ", "").startswith((*ENGINES, "threejs")):
        raise FbxError(
            f"`{name}` is an engine, and labelling a correct file for one would turn or resize it; "
            f"name the program it was made in ({', '.join(PROGRAMS)}), or use `bake --preset`"
        )


_MADE_IN = Choice(
    f"use the axes and unit of the program that made the model: {', '.join(PROGRAMS)}",
    "PROGRAM",
    {name: program.title for name, program in PROGRAMS.items()},
    what="a known program",
    check=_refuse_engine,
)


class Request(NamedTuple):
    up: Direction | None
    front: Direction | None
    unit: float | None
    fps: float | None


def read_request(
    *, up: str | None, front: str | None, unit: str | float | None, fps: str | float | None, made_in: str | None
) -> Request:
    """Check the options, which needs no file."""
    if made_in:
        up, unit = up or PROGRAMS[made_in].up, unit or PROGRAMS[made_in].unit
        front = front or str(usual_front(parse_direction(up)))
    if not (up or front or unit or fps):
        raise FbxError("say what to fix: the up axis, front axis, unit, frame rate, or the program it was made in")
    return Request(*parse_axes(up, front), parse_unit(unit) if unit else None, parse_frame_rate(fps) if fps else None)


@Tool(example="fix --up Z --unit cm hero.fbx", label="Fix Header", check=read_request, reads="little")
def fix(
    document: Document,
    *,
    up: Annotated[str | None, Axis("the axis that points up in the data")] = None,
    front: Annotated[str | None, Axis("the axis that the model faces")] = None,
    unit: Annotated[str | float | None, Unit("the unit that the data is in")] = None,
    fps: Annotated[
        str | float | None, FrameRate("the frame rate to state; the keys keep their times", label="Frame Rate")
    ] = None,
    made_in: Annotated[str | None, _MADE_IN] = None,
) -> Changes:
    """Correct the axes, unit or frame rate in the header, for a model on its side or of the wrong size.

    No vertex or key changes, and a setting that you do not give stays. The other options override `made_in`.
    """
    request = read_request(up=up, front=front, unit=unit, fps=fps, made_in=made_in)
    if not document.scene.has_sections:
        raise document.error(f"version {document.version} has no header for these settings; it came with version 6000")
    settings = document.scene.settings
    notes = settings.adopt()
    if request.up or request.front:
        settings.set_frame(settings.frame_with(request.up, request.front))
    if request.unit:
        settings.set_unit(request.unit)
    if request.fps:
        settings.set_frame_rate(request.fps)
    return Changes(notes=notes)
