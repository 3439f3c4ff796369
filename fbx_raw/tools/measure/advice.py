"""What is wrong with a scene's axes, unit and roots, with the command for each. Nothing is applied.

Advice that is taken breaks a good file, so one sign is never enough: an odd size, or a box that starts at 0, is common
in files whose header is right.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...scene.objects import plain_text
from ...scene.settings import AS_IMPORTERS_TAKE_IT
from ...scene.space.axes import USUAL_FRAME, Frame
from ...scene.space.axis_map import IDENTITY
from ...scene.space.boxes import distance_from_origin, extents_of, size_in_metres, size_text
from ...scene.space.units import UNIT_NAMES, UNITS, describe_length, unit_symbol
from ...tree.display import first_few
from . import Suggestion

if TYPE_CHECKING:
    from .stance import Stance
    from .survey import Survey

# In metres.
_HUMAN_RANGE = (0.4, 5.0)  # wide, since characters are often stylised
_ADULT_RANGE = (1.45, 2.1)  # narrow, so that one unit at most fits
_USUAL_RANGE = (0.02, 50.0)  # for anything else
_FURNITURE_RANGE = (0.3, 5.0)

_FAR_METRES, _FAR_SIZES = 1000, 100  # from the origin
_COMMON_UNITS = ("m", "cm", "mm", "in", "ft")
_HUMAN_UNITS = ("m", "dm", "cm", "mm", "in", "ft")
_HEIGHT_RANGE = (0.95, 1.5)  # of a person's box, by the distance from feet to head
_OFF_CENTRE = 0.15  # of a side
_SLIMMEST = 0.2  # of the height; a blade or a beam also starts at 0
_SOLE = 0.01  # of the height
_FEET_RANGE = (0.001, 0.15)  # of the box's floor; a stern or the back of a lamp covers more


def _is_odd_size(metres: float) -> bool:
    return metres > 0 and not _is_within(metres, _USUAL_RANGE)


def remarks_on(survey: Survey, frame: Frame, unit: float) -> Iterator[tuple[str, str]]:
    """Labels and text, on what the size does not tell."""
    settings, box, shown = survey.settings, survey.box, survey.shown_box
    if settings.is_ignored:
        stated = box and size_text(size_in_metres(box, settings.frame or USUAL_FRAME, settings.usable_unit))
        outcome = f", and it is then {stated}" if stated else ""
        yield "Header", f"{AS_IMPORTERS_TAKE_IT}; `repair` makes them count{outcome}"
    if shown != box:
        names = [plain_text(model.name) for model in survey.hidden]
        rest = size_text(size_in_metres(shown, frame, unit)) if shown else "nothing"
        yield "Hidden", f"{first_few(names, 1)} {'are' if names[1:] else 'is'} hidden; what shows is {rest}"
    if shown is None:
        return
    distance, across = distance_from_origin(shown) * unit / 100, max(extents_of(shown)) * unit / 100
    if distance > _FAR_METRES or distance > _FAR_SIZES * across > 0:
        yield "Place", f"it is {describe_length(distance)} from the origin"
    if _is_odd_size(across) and not settings.is_ignored:
        others = [name for name in _COMMON_UNITS if name != unit_symbol(unit)]
        sizes = ", ".join(f"{describe_length(across / unit * UNITS[name])} in {UNIT_NAMES[name]}" for name in others)
        yield "In other units", f"its longest side would be {sizes}"


def suggestions_for(survey: Survey, unit: float) -> Iterator[Suggestion]:
    if not survey.settings.is_ignored:
        yield from _about_header(survey, unit)
    removable, removed = survey.removable, {}
    if removable.turn != IDENTITY:
        removed["turned"] = "turn"
    if removable.factor != 1:
        removed[f"scaled by {removable.factor:g}"] = "scale"
    if removed:
        effect = f"moves that {' and '.join(removed.values())} into the data and keeps the scene's look"
        yield Suggestion(f"Root models are {' and '.join(removed)}", "bake", {"push_down": True}, effect)


def _about_header(survey: Survey, unit: float) -> Iterator[Suggestion]:
    settings, frame, stance = survey.settings, survey.settings.frame, survey.stance
    person = stance if stance and stance.is_human else None
    if frame is None:
        up = person.up if person else settings.up or (stance and stance.up) or "+Y"
        text = "The header has no valid axes, so importers disagree about which way is up"
        axes: dict[str, str | bool] = _axes_of(person) if person else {"up": _plain(up)}
        yield Suggestion(text, "fix", axes, f"tells them all that {up} is up")
    elif person and person.up != frame.up:
        yield _stand_up(f"The skeleton stands along {person.up}, but the header says {frame.up} is up", person)
    elif stance and not person and stance.up.axis != frame.up.axis:
        yield from _about_toppled_prop(survey, stance, str(frame.up), unit)
    if person and (resizing := _about_height(survey, person, unit)):
        yield resizing
    elif settings.unit is not None and settings.unit != unit:
        effect = "states centimeters, the format's default, and moves no vertex"
        yield Suggestion(f"Its unit, {settings.unit}, makes no sense", "fix", {"unit": "cm"}, effect)


def _about_height(survey: Survey, person: Stance, unit: float) -> Suggestion | None:
    """Suggests a unit only if the box is the person's own, and that unit makes the person an adult."""
    height = extents_of(survey.shown_box)[person.up.axis] if survey.shown_box else 0
    is_alone = person.stature and _is_within(height / person.stature, _HEIGHT_RANGE)
    if not is_alone or _is_within(height * unit / 100, _HUMAN_RANGE):
        return None
    name = next((name for name in _HUMAN_UNITS if _is_within(height * UNITS[name] / 100, _ADULT_RANGE)), None)
    if name is None:
        return None
    text = f"{describe_length(height * unit / 100)} tall with a human skeleton: probably {UNIT_NAMES[name]}"
    return _resize(text, name, height)


def _about_toppled_prop(survey: Survey, stance: Stance, stated_up: str, unit: float) -> Iterator[Suggestion]:
    """A header that is wrong twice over: furniture stands on the origin along another axis, and is 100 times too large.

    A ship or a bullet with its pivot at the tail has the same box, so the box alone proves nothing.
    """
    box, up = survey.shown_box, stance.up.axis
    if box is None or unit_symbol(unit) != "m":
        return
    extents = extents_of(box)
    height = extents[up]
    is_upright = all(
        _SLIMMEST * height <= extent < height and abs(low + high) / 2 <= _OFF_CENTRE * extent
        for axis, (low, high, extent) in enumerate(zip(*box, extents, strict=True))
        if axis != up
    )
    is_oversized = _is_odd_size(height) and _is_within(height / 100, _FURNITURE_RANGE)
    if not (is_upright and is_oversized and survey.is_as_modelled(up)):
        return
    if _is_within(survey.area_below(up, _SOLE * height) * height / math.prod(extents), _FEET_RANGE):
        yield _stand_up(f"It stands on the origin along {stance.up}, but the header says {stated_up} is up", stance)
        yield _resize(f"Upright, it is {describe_length(height)} tall: probably {UNIT_NAMES['cm']}", "cm", height)


def _stand_up(text: str, stance: Stance) -> Suggestion:
    effect = f"changes the header so that it imports turned, with {stance.up} up"
    return Suggestion(text, "fix", _axes_of(stance), effect)


def _resize(text: str, unit_name: str, height: float) -> Suggestion:
    effect = f"changes the header so that it imports {describe_length(height * UNITS[unit_name] / 100)} tall"
    return Suggestion(text, "fix", {"unit": unit_name}, effect)


def _axes_of(stance: Stance) -> dict[str, str | bool]:
    return {name: _plain(axis) for name, axis in (("up", stance.up), ("front", stance.front)) if axis}


def _plain(direction: object) -> str:
    return str(direction).removeprefix("+")


def _is_within(number: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] <= number <= bounds[1]
