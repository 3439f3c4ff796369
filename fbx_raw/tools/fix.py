"""Relabel the header, so that it says what the data really is."""

from typing import NamedTuple

from ..errors import FbxError, require
from ..scene.space.axes import Direction, parse_direction, right_handed, usual_front
from ..scene.space.units import find_program, parse_frame_rate, parse_unit
from ..tree.document import Document
from ..tree.journal import Changes
from .calls import recorded_edit


class Request(NamedTuple):
    up: Direction | None
    front: Direction | None
    unit: float | None
    fps: float | None


def fix(
    document: Document,
    *,
    up: str | None = None,
    front: str | None = None,
    unit: str | float | None = None,
    fps: str | float | None = None,
    made_in: str | None = None,
) -> Changes:
    """State the file's axes, unit or frame rate. No vertex or key changes, and what is not given is kept.

    `unit` is a name or a number of centimetres. `made_in` names an authoring program, whose axes and unit
    are used where the other options are silent.
    """
    require(document, Document, "the document")
    request = read_request(up=up, front=front, unit=unit, fps=fps, made_in=made_in)
    if not document.scene.has_sections:
        raise document.error(f"version {document.version} has no header for these settings; it came with version 6000")
    with recorded_edit(
        document, "Fix Header", ("fix", {"up": up, "front": front, "unit": unit, "fps": fps, "made_in": made_in})
    ) as changes:
        settings = document.scene.settings
        notes = settings.adopt()
        if request.up or request.front:
            settings.set_frame(settings.frame_with(request.up, request.front))
        if request.unit:
            settings.set_unit(request.unit)
        if request.fps:
            settings.set_frame_rate(request.fps)
    return Changes(changes, notes)


def read_request(
    *,
    up: str | None,
    front: str | None,
    unit: str | float | None,
    fps: str | float | None,
    made_in: str | None,
) -> Request:
    """Check the options, which needs no file."""
    request = Request(
        None if up is None else parse_direction(up),
        None if front is None else parse_direction(front),
        None if unit is None else parse_unit(unit),
        None if fps is None else parse_frame_rate(fps),
    )
    if made_in is not None:
        program = find_program(made_in)
        program_up = request.up or parse_direction(program.up)
        program_unit = request.unit or parse_unit(program.unit)
        request = Request(program_up, request.front or usual_front(program_up), program_unit, request.fps)
    if not any(request):
        raise FbxError("say what to fix: the up axis, front axis, unit, frame rate, or the program it was made in")
    if request.up and request.front:
        right_handed(request.up, request.front)
    return request
