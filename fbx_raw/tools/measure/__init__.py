"""How large the scene is and which way it stands, and what looks wrong about that."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...escapes import printable
from ...progress import tracked
from ...scene.objects import name_of, plain_text
from ...scene.settings import AS_IMPORTERS_TAKE_IT, Settings
from ...scene.space.axes import USUAL_FRAME, Frame
from ...scene.space.boxes import Box, distance_from_origin, extents_of
from ...scene.space.units import UNIT_NAMES, UNITS, describe_length, unit_symbol
from ...tool import Report, Tool
from ...tree.document import Document
from .advice import Suggestion, is_odd_size, suggestions_for

if TYPE_CHECKING:
    from .survey import Survey

Triple = tuple[float, ...]
_MOST_ROOTS = 6
_FAR_METRES, _FAR_SIZES = 1000, 100  # from the origin
_COMMON_UNITS = ("m", "cm", "mm", "in", "ft")


class Root(NamedTuple):
    name: str
    rotation: Triple  # net, as XYZ angles in degrees
    scale: Triple


class Measurement(NamedTuple):
    """The sizes are None for a file with nothing to measure."""

    size: Triple | None  # width, height and depth in metres, for an importer that reads the header
    box: Box | None  # the least and greatest X, Y and Z in the file's own numbers
    up: str | None  # as the header has it
    unit: float  # in centimetres
    stands: str | None  # the axis that the data itself suggests is up
    is_human: bool
    roots: list[Root]
    suggestions: list[Suggestion]
    remarks: list[tuple[str, str]]  # labels and text, on what the size does not tell

    def rows(self) -> list[tuple[str, str]]:
        """Labels and printable text."""
        rows = [("Size", "nothing to measure")]
        if self.size and self.box:
            numbers = [f"{extent:.4g}" for extent in extents_of(self.box)]
            rows = [
                ("Size", size_text(self.size) + (f", with {self.up} up" if self.up else ", taking +Y as up")),
                (
                    "Ignoring the header",
                    "{} wide, {} tall, {} deep in the program's own unit, with +Y up".format(*numbers),
                ),
            ]
        rows += self.remarks
        if self.stands:
            rows.append(
                (
                    "Stands",
                    f"along {self.stands}, going by " + ("its skeleton" if self.is_human else "where its box starts"),
                )
            )
        kinds: dict[tuple[str, str], list[str]] = {}
        for root in self.roots:
            kinds.setdefault((_numbers(root.rotation), _numbers(root.scale)), []).append(root.name)
        for (rotation, scale), names in sorted(kinds.items(), key=lambda kind: -len(kind[1]))[:_MOST_ROOTS]:
            others = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
            rows.append(("Root", f"{names[0]}{others}: rotation {rotation}, scale {scale}"))
        if len(kinds) > _MOST_ROOTS:
            rows.append(("Root", "and others"))
        rows += [("Suggestion", f"{each.text}; try `{each.command}`, which {each.effect}") for each in self.suggestions]
        return [(label, printable(text)) for label, text in rows]


def _report(found: Measurement) -> Report:
    from ...tree.json_values import json_values

    roots = [
        {"name": name, "rotation": json_values(rotation), "scale": json_values(scale)}
        for name, rotation, scale in found.roots
    ]
    suggestions = [{"text": each.text, "command": each.command, "effect": each.effect} for each in found.suggestions]
    size = found.size and json_values(found.size)
    fields = found._asdict() | {"size": size, "roots": roots, "suggestions": suggestions}
    return Report([f"{label + ':':<21}{text}" for label, text in found.rows()], fields, is_block=True)


@Tool(example="measure hero.fbx", label="Measure", report=_report, pauses_collector=True)
def measure(document: Document) -> Measurement:
    """Show the size in meters, which way it stands, the roots' rotation and scale, and what looks wrong.

    The scene is measured at rest, through every transform, blend shape and skin.
    """
    from .survey import Survey

    return measurement_of(Survey(document))


def measurement_of(survey: Survey) -> Measurement:
    from ...scene.space.rotations import angles_of

    settings, box, stance = Settings(survey.document), survey.box, survey.stance
    frame, unit = (None, 1.0) if settings.is_ignored else (settings.frame, usable_unit(settings))
    models, rotations, scalings = survey.roots
    names = [plain_text(name_of(model.owner)) for model in tracked(models)]
    return Measurement(
        size=box and size_in_metres(box, frame or USUAL_FRAME, unit),
        box=box,
        up=str(frame.up) if frame else None,
        unit=unit,
        stands=stance and str(stance.up),
        is_human=bool(stance and stance.is_human),
        roots=list(map(Root, names, map(tuple, angles_of(rotations).tolist()), map(tuple, scalings.tolist()))),
        suggestions=list(suggestions_for(survey, settings, unit)),
        remarks=list(_remarks(survey, settings, frame or USUAL_FRAME, unit)),
    )


def _remarks(survey: Survey, settings: Settings, frame: Frame, unit: float) -> Iterator[tuple[str, str]]:
    box, shown = survey.box, survey.shown_box
    if settings.is_ignored:
        stated = box and size_text(size_in_metres(box, settings.frame or USUAL_FRAME, usable_unit(settings)))
        yield (
            "Header",
            f"{AS_IMPORTERS_TAKE_IT}; `repair` makes them count" + (f", and it is then {stated}" if stated else ""),
        )
    if shown != box:
        first, count = plain_text(name_of(survey.hidden[0].node)), len(survey.hidden)
        hidden = f"{first} is hidden" if count == 1 else f"{first} and {count - 1:,} more are hidden"
        yield (
            "Hidden",
            f"{hidden}; what shows is {size_text(size_in_metres(shown, frame, unit)) if shown else 'nothing'}",
        )
    if shown is None:
        return
    distance, across = distance_from_origin(shown) * unit / 100, max(extents_of(shown)) * unit / 100
    if distance > _FAR_METRES or distance > _FAR_SIZES * across > 0:
        yield "Place", f"it is {describe_length(distance)} from the origin"
    if is_odd_size(across) and not settings.is_ignored:
        others = [name for name in _COMMON_UNITS if name != unit_symbol(unit)]
        sizes = ", ".join(f"{describe_length(across / unit * UNITS[name])} in {UNIT_NAMES[name]}" for name in others)
        yield "In other units", f"its longest side would be {sizes}"


def usable_unit(settings: Settings) -> float:
    """Importers take a missing unit for centimetres."""
    return float(settings.unit) if settings.unit and 0 < settings.unit < math.inf else 1.0


def size_in_metres(box: Box, frame: Frame, unit: float) -> Triple:
    extents = extents_of(box)
    return tuple(extents[axis] * unit / 100 for axis, _ in (frame.right, frame.up, frame.front))


def size_text(size: Triple) -> str:
    return "{} wide, {} tall, {} deep".format(*map(describe_length, size))


def _numbers(numbers: Triple) -> str:
    texts = [
        f"{round(number, 3) + 0.0:g}" if abs(number) > 0.1 else f"{round(number, 4) + 0.0:.3g}" for number in numbers
    ]
    return ",".join(texts)
