"""The file as a whole: the bytes or text that hold its nodes, its format, and the axes and unit in its header."""

import math
from collections.abc import Iterator
from functools import partial

from ...tree.document import Document
from ...tree.header import ignored_settings
from ...tree.loading.damaged import accept_mended, footer_fault, holders_of_damage, salvage_losses
from ...tree.saving.conversion import restamp, stamp_fault
from ..settings import Settings
from ..space.axes import AXIS_PROPERTIES, Frame, right_handed, usual_front
from . import Fault

OLDEST_VERSION_FOR_PYTHON_IMPORTER = 7100


def container_faults(document: Document) -> Iterator[Fault]:
    holders, mend = holders_of_damage(document), partial(accept_mended, document)
    for code, place, text, is_lost, holder in document.damage:
        is_salvageable = is_lost and bool(document.children)
        yield Fault(code, holders.get(holder), text, None if is_lost else mend, place, is_salvageable)
    if document.children and (cause := stamp_fault(document)):
        yield Fault("file-id", None, cause, partial(_restamp, document))
    elif not document.damage and (fault := footer_fault(document)):
        yield Fault("footer", None, fault[1], mend, fault[0])


def salvage_faults(document: Document) -> Iterator[Fault]:
    """What was given up stays in view for as long as the document is open."""
    if document.is_salvaged:
        for place, text in salvage_losses(document) or [("", "it had no connections")]:
            yield Fault("salvaged", None, text, place=place)


def _restamp(document: Document) -> None:
    restamp(document)
    if not document.is_salvaged:
        accept_mended(document)


def format_faults(document: Document) -> Iterator[Fault]:
    if document.version < OLDEST_VERSION_FOR_PYTHON_IMPORTER:
        case = "" if document.scene.can_be_upgraded else "/7000" if document.scene.has_ids else "/5"
        yield Fault("old-version" + case, None, f"its version is {document.version}")
    elif document.encoding != "binary":
        yield Fault("ascii", None, "it is text")


def header_faults(document: Document) -> Iterator[Fault]:
    settings = document.scene.settings
    if settings.is_missing:
        yield Fault("no-settings", None, "it has no GlobalSettings")
    if settings.node is None:
        return
    for node in ignored_settings(document)[:1]:
        yield Fault("ignored-settings", node, "the settings are in the list of version 6", settings.adopt)
    if settings.states_axes and settings.frame is None:
        up, front, right = (settings.direction(name) or "not an axis" for name in AXIS_PROPERTIES)
        frame = _only_sensible_frame(settings)
        text = f"up is {up}, front {front} and right {right}, which are not three different axes"
        yield Fault("axes", settings.property_node("UpAxis"), text, frame and partial(settings.set_frame, frame))
    if (unit := settings.property_node("UnitScaleFactor")) and not 0 < (settings.unit or 0) < math.inf:
        yield Fault("unit", unit, f"the unit is {settings.unit}")


def _only_sensible_frame(settings: Settings) -> Frame | None:
    """Up is trusted, since it is the one that people set, and then right, which no usual frame changes."""
    up, front, right = map(settings.direction, AXIS_PROPERTIES)
    if up is None:
        if not (front and right and front.axis != right.axis):
            return None
        return right_handed(right_handed(front, right).right, front)
    usual = right_handed(up, usual_front(up))
    if front and front.axis != up.axis and right != usual.right:
        return right_handed(up, front)
    return right_handed(up, right_handed(right, up).right) if right and right.axis != up.axis else usual
