"""What a file is, at a glance."""

import math
from collections import Counter
from typing import Annotated, NamedTuple

from ...codec.numbers import format_real
from ...escapes import printable
from ...options import Switch
from ...scene.settings import AS_IMPORTERS_TAKE_IT
from ...scene.space.units import describe_unit
from ...tool import Report, Tool
from ...tree.document import Document


class Info(NamedTuple):
    """What the file does not state is None."""

    version: int
    encoding: str
    exporter: str | None
    application: str | None
    up: str | None
    front: str | None
    axes: str  # "right-handed", "left-handed", "invalid" or "not stated"
    unit: float | None  # in centimetres
    fps: float | None
    objects: dict[str, int]  # by node name, the most frequent first
    takes: list[str]
    settings_ignored: bool = False  # importers then go by their defaults, and not by the axes, unit and rate above

    def rows(self) -> list[tuple[str, str]]:
        """Labels and printable text."""
        axes = {
            "right-handed": f"{self.up} up, {self.front} front",
            "left-handed": f"{self.up} up, {self.front} front, left-handed",
            "invalid": "invalid: not three different axes with their signs",
            "not stated": f"{self.up} up, the rest not stated" if self.up else "not stated",
        }[self.axes]
        is_own_exporter = (self.application or "").split(" ")[0] in (self.exporter or "")
        rows = [
            ("Format", f"FBX {self.version}, {self.encoding if self.encoding == 'binary' else self.encoding.upper()}"),
            ("Exporter", self.exporter or "not stated"),
            ("Made in", "" if is_own_exporter else self.application or ""),
            ("Axes", axes),
            ("Unit", "not stated" if self.unit is None else describe_unit(self.unit)),
            ("Frame rate", f"{format_real(round(self.fps, 3))} fps" if self.fps else "not stated"),
            ("Warning", AS_IMPORTERS_TAKE_IT if self.settings_ignored else ""),
            ("Objects", ", ".join(f"{count:,} {name}" for name, count in self.objects.items()) or "none"),
            ("Takes", ", ".join(f'"{name}"' for name in self.takes) or "none"),
        ]
        return [(label, printable(text)) for label, text in rows if text]


def _report(
    found: Info,
    document: Document,
    *,
    sizes: Annotated[bool, Switch("also show the largest sections, classes and objects")] = False,
) -> Report:
    lines, fields = [f"{label + ':':<12}{text}" for label, text in found.rows()], found._asdict()
    if sizes:
        from .sizes import size_report

        more_lines, fields["sizes"] = size_report(document)
        lines += more_lines
    return Report(lines, fields, is_block=True)


@Tool(example="info hero.fbx", label="Info", report=_report, reads="little")
def info(document: Document) -> Info:
    """Show version, encoding, exporter, axes, unit, frame rate, object counts and takes."""
    settings = document.scene.settings
    frame, up, unit = settings.frame, settings.up, settings.unit
    if frame:
        axes = "right-handed" if frame.is_right_handed else "left-handed"
    else:
        axes = "invalid" if settings.states_axes else "not stated"
    objects = document.scene.object_nodes()
    counts = Counter(node.name for node in objects)
    for bookkeeping in "GlobalSettings", "SceneInfo":
        del counts[bookkeeping]
    takes = [node for node in objects if node.name == "AnimationStack"] or document.find_all("Takes/Take")
    return Info(
        version=document.version,
        encoding=document.encoding,
        exporter=settings.exporter,
        application=settings.application,
        up=str(up) if up else None,
        front=str(frame.front) if frame else None,
        axes=axes,
        unit=float(unit) if unit is not None and math.isfinite(unit) else None,
        fps=settings.frame_rate,
        objects=dict(counts.most_common()),
        takes=[
            next((one.removeprefix("AnimStack::") for one in node.values if isinstance(one, str)), "") for node in takes
        ],
        settings_ignored=settings.is_ignored,
    )
