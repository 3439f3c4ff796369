"""The file as a whole: the bytes or text that hold its nodes, its format, and the axes and unit in its header."""

import math
from collections.abc import Iterator
from functools import partial

from ...codec.schema import UPGRADED_VERSION
from ...tree.document import Document
from ...tree.header import ignored_settings
from ...tree.loading.damaged import (
    ENDING_QUIRKS,
    accept_mended,
    drop_quirks,
    footer_fault,
    holders_of_damage,
    quirks_of,
    salvage_losses,
)
from ...tree.saving.conversion import become_upgraded, restamp, stamp_fault
from ..properties import property_lists
from ..settings import Settings
from ..space.axes import AXIS_PROPERTIES, Frame, parse_direction, right_handed, usual_front
from ..upgrading import version5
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
    quirks = {kind: (place, text) for kind, place, text in ([] if document.damage else quirks_of(document))}
    has_ids, adapt = document.scene.has_ids, partial(_write_plainly, document)
    if is_old := document.version < OLDEST_VERSION_FOR_PYTHON_IMPORTER:
        yield _old_version_fault(document)
    if (layout := quirks.pop("layout", None)) and has_ids:
        yield Fault("ascii/layout", None, "it is text, and at {} {}".format(*layout), adapt=adapt)
    elif document.encoding != "binary" and not is_old:
        yield Fault("ascii", None, "it is text", adapt=adapt)
    for kind, (place, text) in quirks.items():
        if has_ids or kind in ("mark", "first-line", "line"):  # those who mind the others read no older file anyway
            mend = partial(_restamp, document) if kind in ENDING_QUIRKS and footer_fault(document) else None
            yield Fault(f"odd-storage/{kind}", None, text, mend, place, adapt=adapt)


def _old_version_fault(document: Document) -> Fault:
    scene, text = document.scene, f"its version is {document.version}"
    if scene.has_ids:
        return Fault("old-version/7000", None, text)
    if scene.can_be_upgraded:
        return Fault("old-version", None, text, adapt=partial(_upgrade, document))
    if not scene.has_sections and not (held := version5.obstacle(document)):
        return Fault("old-version/5", None, text, adapt=partial(_upgrade_version_5, document))
    return Fault(
        "old-version/stuck", None, text if scene.has_sections else f"{text}, of which {held} cannot be upgraded"
    )


def _upgrade_version_5(document: Document) -> str:
    old, (upgraded, notes) = document.version, version5.as_version_6(document).scene.upgraded()
    become_upgraded(document, upgraded)
    return "\n".join(
        [f"upgraded version {old} to {UPGRADED_VERSION}, in binary, without its viewport settings", *notes]
    )


def _upgrade(document: Document) -> str:
    old = document.version
    notes = document.set_format("binary", UPGRADED_VERSION)
    return "\n".join([f"upgraded version {old} to {UPGRADED_VERSION}, in binary", *notes])


def _write_plainly(document: Document) -> str:
    was_binary = document.encoding == "binary"
    drop_quirks(document)
    return "wrote all its bytes anew, as exporters store them" if was_binary else "converted it to binary"


def _state_defaults(settings: Settings) -> str:
    """Blender needs the list. It gets what the SDK has assumed."""
    up = parse_direction("Y")
    settings.set_frame(right_handed(up, usual_front(up)))
    settings.set_unit(1.0)
    return "stated +Y up and centimeters, as the SDK assumes; `fix --up AXIS --unit UNIT` states others"


def header_faults(document: Document) -> Iterator[Fault]:
    settings = document.scene.settings
    if settings.is_missing:
        yield Fault("no-settings", None, "it has no GlobalSettings", adapt=partial(_state_defaults, settings))
    if settings.node is None:
        return
    if document.scene.has_ids and not property_lists(settings.node):
        yield Fault("no-settings", None, "its GlobalSettings are empty", adapt=partial(_state_defaults, settings))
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
