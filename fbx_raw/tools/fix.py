"""Relabel the header, so that it says what the data really is."""

from typing import NamedTuple

from ..codec.numbers import format_real
from ..errors import FbxError, require
from ..scene.axes import AXIS_PROPERTIES, Direction, Frame, parse_direction, right_handed, usual_front
from ..scene.editing.definitions import count_objects
from ..scene.objects import FIRST_VERSION_WITH_IDS, FIRST_VERSION_WITH_OBJECTS
from ..scene.programs import find_program
from ..scene.properties import value_start
from ..scene.quantities import (
    CUSTOM_TIME_MODE,
    FRAME_RATES,
    is_same_rate,
    parse_frame_rate,
    parse_unit,
    time_mode_for,
)
from ..scene.settings import Settings
from ..tree.document import Document
from ..tree.journal import Changes
from ..tree.node import Node
from ..tree.old_settings import adopt_settings
from .calls import recorded_edit
from .namesakes import drop_namesakes
from .properties import append_property
from .typed_values import assign

_NODES_BEFORE_SETTINGS = ("FBXHeaderExtension", "FileId", "CreationTime", "Creator")
_LABELS = {"int": "Integer", "double": "Number", "enum": ""}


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
    if document.version < FIRST_VERSION_WITH_OBJECTS:
        raise document.error(f"version {document.version} has no header for these settings; it came with version 6000")
    with recorded_edit(
        document, "Fix Header", ("fix", {"up": up, "front": front, "unit": unit, "fps": fps, "made_in": made_in})
    ) as changes:
        notes = adopt_settings(document)
        settings = Settings(document)
        if request.up or request.front:
            state_frame(settings, frame_for(settings, request.up, request.front))
        if request.unit:
            state_unit(settings, request.unit)
        if request.fps:
            _state_frame_rate(settings, request.fps)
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


def state_frame(settings: Settings, frame: Frame) -> None:
    for name, direction in zip(AXIS_PROPERTIES, frame, strict=True):
        _state(settings, name, "int", direction.axis)
        _state(settings, name + "Sign", "int", direction.sign)


def state_unit(settings: Settings, centimetres: float) -> None:
    _state(settings, "UnitScaleFactor", "double", centimetres)


def frame_for(settings: Settings, up: Direction | None, front: Direction | None) -> Frame:
    """Right-handed, and like the file's own in what is not given."""
    up = up or settings.up
    if up is None:
        raise settings.document.error("the file states no up axis, so give that along with the front")
    current = settings.frame
    front = front or (current.front if current and current.up == up else usual_front(up))
    if front.axis == up.axis:
        raise settings.document.error(f"the front cannot be {front} while up is {up}; give the up axis as well")
    return right_handed(up, front)


def _state_frame_rate(settings: Settings, rate: float) -> None:
    mode = time_mode_for(rate)
    rate = FRAME_RATES.get(mode, rate)
    # Two modes can have one rate, as with drop-frame timecode; then the file's choice stands.
    if not any(
        settings.number("TimeMode") == other and is_same_rate(known, rate) for other, known in FRAME_RATES.items()
    ):
        _state(settings, "TimeMode", "enum", mode)
        if mode == CUSTOM_TIME_MODE:
            _state(settings, "CustomFrameRate", "double", rate)
    if old_node := settings.old_frame_rate_node:
        old_node.set([format_real(rate)], "S")


def _state(settings: Settings, name: str, type_name: str, value: float) -> None:
    if node := settings.properties.get(name):
        assign(node, value_start(node), [value])
        drop_namesakes(node)
    else:
        append_property(_settings_node(settings), [name, type_name, _LABELS[type_name], ""], [value])


def _settings_node(settings: Settings) -> Node:
    document = settings.document
    if settings.node is None:
        if document.version >= FIRST_VERSION_WITH_IDS:
            names = [node.name for node in document.children]
            index = next((at for at, name in enumerate(names) if name not in _NODES_BEFORE_SETTINGS), None)
            settings.node = document.add("GlobalSettings", index=index)
        else:
            settings.node = (document.find("Objects") or document.add("Objects")).add("GlobalSettings")
            count_objects(document, [settings.node], 1)
        settings.node.add("Version", [1000])
    return settings.node
