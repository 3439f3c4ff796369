"""Axes and the unit."""

import math
from collections.abc import Iterator
from functools import partial

from ...scene.objects import FIRST_VERSION_WITH_IDS
from ...scene.settings import Settings
from ...scene.space.axes import AXIS_PROPERTIES, Frame, right_handed, usual_front
from ...tree.document import Document
from ...tree.old_settings import adopt_settings, ignored_settings
from .faults import Fault


def header_faults(document: Document) -> Iterator[Fault]:
    settings = document.scene.settings
    if settings.node is None:
        if document.version >= FIRST_VERSION_WITH_IDS:
            yield Fault("no-settings", None, "it has no GlobalSettings; `fix --up --unit` adds them")
        return
    for node in ignored_settings(document)[:1]:
        text = "the settings are in the list of version 6"
        yield Fault("ignored-settings", node, text, partial(adopt_settings, document))
    if settings.states_axes and settings.frame is None:
        up, front, right = (settings.direction(name) or "not an axis" for name in AXIS_PROPERTIES)
        frame = _only_sensible_frame(settings)
        text = f"up is {up}, front {front} and right {right}, which are not three different axes"
        yield Fault("axes", settings.property_node("UpAxis"), text, frame and partial(settings.set_frame, frame))
    if (unit := settings.property_node("UnitScaleFactor")) and not 0 < (settings.unit or 0) < math.inf:
        text = f"the unit is {settings.unit}; `fix --unit` replaces it"
        yield Fault("unit", unit, text)


def _only_sensible_frame(settings: Settings) -> Frame | None:
    """Up is trusted, since it is the one that people set, and then right, which no usual frame changes."""
    up, front, right = map(settings.direction, AXIS_PROPERTIES)
    if up is None:
        return (
            right_handed(right_handed(front, right).right, front)
            if front and right and front.axis != right.axis
            else None
        )
    usual = right_handed(up, usual_front(up))
    if front and front.axis != up.axis and right != usual.right:
        return right_handed(up, front)
    return right_handed(up, right_handed(right, up).right) if right and right.axis != up.axis else usual
