"""What looks wrong about a scene's axes, unit and roots, with the command for each. Nothing is applied."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..scene.quantities import UNIT_NAMES, UNITS, describe_length
from ..scene.settings import Settings

if TYPE_CHECKING:
    from .survey import Survey

_HUMAN_METRES = 1.75
_HUMAN_RANGE = (0.4, 5.0)  # wide, since characters are often stylised
_LIKELY_HUMAN_RANGE = (1.2, 2.4)
_USUAL_RANGE = (0.02, 50.0)  # metres, for anything else
_COMMON_UNITS = ("m", "cm", "in", "mm", "ft")


class Suggestion(NamedTuple):
    text: str
    tool: str  # `fix` or `bake`
    options: dict[str, str | bool]

    @property
    def command(self) -> str:
        words = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
            for name, value in self.options.items()
        ]
        return " ".join(["fbx-raw", self.tool, *words])


def suggestions_for(survey: Survey, settings: Settings, unit: float) -> Iterator[Suggestion]:
    yield from _about_axes(survey, settings)
    if settings.unit is not None and settings.unit != unit:
        yield Suggestion(f"Its unit, {settings.unit}, makes no sense", "fix", {"unit": "cm"})
    elif survey.box:
        yield from _about_size(survey, [high - low for low, high in zip(*survey.box, strict=True)], unit)
    habit = survey.habit
    habits = ["turned"] * (habit.turn != type(habit)()) + [f"scaled by {habit.factor:g}"] * (habit.factor != 1)
    if habits:
        yield Suggestion(f"The root models are {' and '.join(habits)}", "bake", {"push_down": True})


def _about_axes(survey: Survey, settings: Settings) -> Iterator[Suggestion]:
    frame, stance = settings.frame, survey.stance
    options: dict[str, str | bool] = {"up": str(stance.up if stance else settings.up or "Y").removeprefix("+")}
    if stance and stance.front:
        options["front"] = str(stance.front).removeprefix("+")
    if frame is None:
        yield Suggestion("The header has no valid axes, so importers disagree about which way is up", "fix", options)
    elif stance and stance.is_human and stance.up != frame.up:
        yield Suggestion(f"The skeleton stands along {stance.up}, but the header says {frame.up} is up", "fix", options)
    elif stance and stance.up.axis not in (0, frame.up.axis):  # no program has X up
        text = f"If it lies on its side: it rests on 0 along {stance.up}, but the header says {frame.up} is up"
        yield Suggestion(text, "fix", options)


def _about_size(survey: Survey, extents: list[float], unit: float) -> Iterator[Suggestion]:
    stance = survey.stance
    is_human = stance is not None and stance.is_human
    extent = extents[stance.up.axis] if stance and is_human else max(extents)
    low, high = _HUMAN_RANGE if is_human else _USUAL_RANGE
    if not extent or low <= extent * unit / 100 <= high:
        return
    sizes = {
        name: extent * UNITS[name] / 100 for name in _COMMON_UNITS if not math.isclose(UNITS[name], unit, rel_tol=1e-6)
    }
    now = describe_length(extent * unit / 100)
    if is_human:
        name = min(sizes, key=lambda name: abs(math.log(sizes[name] / _HUMAN_METRES)))
        if _LIKELY_HUMAN_RANGE[0] <= sizes[name] <= _LIKELY_HUMAN_RANGE[1]:
            yield Suggestion(f"{now} tall with a human skeleton: probably {UNIT_NAMES[name]}", "fix", {"unit": name})
            return
    # A building is far more often large than in millimeters.
    likely = [name for name in sizes if name in ("m", "cm") or is_human or extent * unit / 100 > 10 * high]
    if name := next((name for name in likely if low <= sizes[name] <= high), ""):
        text = f"{now} across; if that is wrong, in {UNIT_NAMES[name]} it would be {describe_length(sizes[name])}"
        yield Suggestion(text, "fix", {"unit": name})
