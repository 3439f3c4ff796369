"""How large the scene is and which way it stands, and what looks wrong about that."""

from typing import NamedTuple

from ...escapes import printable
from ...scene.space.boxes import Box, extents_of, size_text
from ...tool import Report, Tool
from ...tree.display import first_few
from ...tree.document import Document
from ...tree.json_values import json_values

Triple = tuple[float, ...]
_MOST_ROOTS = 6


class Root(NamedTuple):
    """A model at the top of the hierarchy, with its rotation in degrees and its scale."""

    name: str
    rotation: Triple  # net, as XYZ angles in degrees
    scale: Triple


class Suggestion(NamedTuple):
    """Something that looks wrong, with the command that would correct it."""

    text: str
    tool: str  # `fix` or `bake`
    options: dict[str, str | bool]
    effect: str  # what that does, as the rest of a sentence about it

    @property
    def command(self) -> str:
        words = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
            for name, value in self.options.items()
        ]
        return " ".join(["fbx-raw", self.tool, *words])


class Measurement(NamedTuple):
    """The result of `measure`. `size` and `box` are None for a file with nothing to measure."""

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
            up = f"with {self.up} up" if self.up else "taking +Y as up"
            as_stored = "{} wide, {} tall, {} deep in the program's own unit, with +Y up".format(*numbers)
            rows = [("Size", f"{size_text(self.size)}, {up}"), ("Ignoring the header", as_stored)]
        rows += self.remarks
        if self.stands:
            sign = "its skeleton" if self.is_human else "where its box starts"
            rows.append(("Stands", f"along {self.stands}, going by {sign}"))
        kinds: dict[tuple[str, str], list[str]] = {}
        for root in self.roots:
            kinds.setdefault((_numbers(root.rotation), _numbers(root.scale)), []).append(root.name)
        for (rotation, scale), names in sorted(kinds.items(), key=lambda kind: -len(kind[1]))[:_MOST_ROOTS]:
            rows.append(("Root", f"{first_few(names, 1)}: rotation {rotation}, scale {scale}"))
        if len(kinds) > _MOST_ROOTS:
            rows.append(("Root", "and others"))
        rows += [("Suggestion", f"{each.text}; try `{each.command}`, which {each.effect}") for each in self.suggestions]
        return [(label, printable(text)) for label, text in rows]


def _report(found: Measurement) -> Report:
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
    """Show how large the model imports and which way it stands, and suggest a fix if that looks wrong.

    The scene is measured at rest, through every transform, blend shape and skin.
    """
    from .survey import Survey

    return Survey(document).measurement()


def _numbers(numbers: Triple) -> str:
    rounded = [(round(number, 3), "g") if abs(number) > 0.1 else (round(number, 4), ".3g") for number in numbers]
    return ",".join(format(number + 0.0, style) for number, style in rounded)
