"""How large the scene is and which way it stands, and what looks wrong about that."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from ..errors import require
from ..escapes import printable
from ..progress import tracked
from ..scene.axes import USUAL_FRAME, Frame
from ..scene.meaning import plain_text
from ..scene.objects import name_of
from ..scene.quantities import describe_length
from ..scene.settings import Settings
from ..tree.collector import collector_paused
from ..tree.document import Document
from .advice import Suggestion

if TYPE_CHECKING:
    from .survey import Survey

Triple = tuple[float, ...]
_MOST_ROOTS = 6


class Root(NamedTuple):
    name: str
    rotation: Triple  # net, as XYZ angles in degrees
    scale: Triple


class Measurement(NamedTuple):
    """The sizes are None for a file with nothing to measure."""

    size: Triple | None  # width, height and depth in metres, for an importer that reads the header
    box: tuple[Triple, Triple] | None  # the least and greatest X, Y and Z in the file's own numbers
    up: str | None  # as the header has it
    unit: float  # in centimetres
    stands: str | None  # the axis that the data itself suggests is up
    is_human: bool
    roots: list[Root]
    suggestions: list[Suggestion]

    def rows(self) -> list[tuple[str, str]]:
        """Labels and printable text."""
        rows = [("Size", "nothing to measure")]
        if self.size and self.box:
            numbers = [f"{high - low:.4g}" for low, high in zip(*self.box, strict=True)]
            rows = [
                ("Size", size_text(self.size) + (f", with {self.up} up" if self.up else ", taking +Y as up")),
                (
                    "Ignoring the header",
                    "{} wide, {} tall, {} deep in the program's own unit, with +Y up".format(*numbers),
                ),
            ]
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
        rows += [("Root", "and others")] * (len(kinds) > _MOST_ROOTS)
        rows += [("Suggestion", f"{suggestion.text}; try `{suggestion.command}`") for suggestion in self.suggestions]
        return [(label, printable(text)) for label, text in rows]


def measure(document: Document) -> Measurement:
    """At rest, through every transform, blend shape and skin. It changes nothing."""
    from .survey import Survey

    require(document, Document, "the document")
    with collector_paused():
        return measurement_of(Survey(document))


def measurement_of(survey: Survey) -> Measurement:
    from ..scene.rotations import angles_of
    from .advice import suggestions_for

    settings, box, stance = Settings(survey.document), survey.box, survey.stance
    frame, unit = settings.frame, usable_unit(settings)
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
    )


def usable_unit(settings: Settings) -> float:
    """Importers take a missing unit for centimetres."""
    return float(settings.unit) if settings.unit and 0 < settings.unit < math.inf else 1.0


def size_in_metres(box: tuple[Triple, Triple], frame: Frame, unit: float) -> Triple:
    return tuple((box[1][axis] - box[0][axis]) * unit / 100 for axis, _ in (frame.right, frame.up, frame.front))


def size_text(size: Triple) -> str:
    return "{} wide, {} tall, {} deep".format(*map(describe_length, size))


def _numbers(numbers: Triple) -> str:
    texts = [
        f"{round(number, 3) + 0.0:g}" if abs(number) > 0.1 else f"{round(number, 4) + 0.0:.3g}" for number in numbers
    ]
    return ",".join(texts)
