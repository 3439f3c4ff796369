"""What a file is, at a glance."""

import math
from collections import Counter
from itertools import zip_longest
from typing import Annotated, NamedTuple

from ...codec.numbers import format_real
from ...errors import FbxError
from ...escapes import printable
from ...options import Switch
from ...progress import tracked
from ...scene.scene import Scene
from ...scene.settings import AS_IMPORTERS_TAKE_IT
from ...scene.space.units import describe_unit
from ...tool import Report, Tool
from ...tree.document import Document

_HUGE_BYTES = 100_000_000
_COLUMNS = (
    *("bytes", "triangles", "vertices", "meshes", "bones", "blend_shapes", "uv_sets", "materials", "textures"),
    *("takes", "take_seconds", "version", "encoding", "exporter", "application", "up", "front", "unit", "fps"),
    "not_counted",
)


class Info(NamedTuple):
    """The result of `info`: a file's counts and header. A value that the file does not state is None."""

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
    bytes: int = 0  # of the file as it was opened
    # The inventory, which is None if `not_counted` gives a reason.
    triangles: int | None = None  # as drawn, so with instances; so are the next two
    vertices: int | None = None
    meshes: int | None = None
    stored_triangles: int | None = None  # with each mesh counted once; so is the next
    stored_vertices: int | None = None
    bones: int | None = None
    blend_shapes: int | None = None
    uv_sets: int | None = None  # of the mesh that has the most
    materials: int | None = None
    textures: int | None = None  # different image files
    take_seconds: list[float] | None = None  # for each of `takes`
    not_counted: str | None = None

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
            *self._inventory_rows(),
            ("Takes", self._takes_text()),
            ("Format", f"FBX {self.version}, {self.encoding if self.encoding == 'binary' else self.encoding.upper()}"),
            ("Exporter", self.exporter or "not stated"),
            ("Made in", "" if is_own_exporter else self.application or ""),
            ("Axes", axes),
            ("Unit", "not stated" if self.unit is None else describe_unit(self.unit)),
            ("Frame rate", f"{format_real(round(self.fps, 3))} fps" if self.fps else "not stated"),
            ("Warning", AS_IMPORTERS_TAKE_IT if self.settings_ignored else ""),
        ]
        return [(label, printable(text)) for label, text in rows if text]

    def _inventory_rows(self) -> list[tuple[str, str]]:
        if self.not_counted:
            objects = ", ".join(f"{count:,} {name}" for name, count in self.objects.items()) or "none"
            return [("Objects", objects), ("Not counted", self.not_counted)]
        has_instances = self.vertices != self.stored_vertices
        return [
            ("Triangles", f"{self.triangles:,}" + has_instances * f" ({self.stored_triangles:,} without instances)"),
            ("Vertices", f"{self.vertices:,}" + has_instances * f" ({self.stored_vertices:,} without instances)"),
            ("Meshes", f"{self.meshes:,}"),
            ("Bones", f"{self.bones:,}"),
            ("Blend shapes", f"{self.blend_shapes:,}"),
            ("UV sets", f"{self.uv_sets:,}"),
            ("Materials", f"{self.materials:,}"),
            ("Textures", f"{self.textures:,}"),
        ]

    def _takes_text(self) -> str:
        lengths = [f" ({format_real(round(seconds, 2))} s)" for seconds in self.take_seconds or ()]
        takes = zip_longest(self.takes, lengths, fillvalue="")
        return ", ".join(f'"{name}"{length}' for name, length in takes) or "none"


def _report(
    found: Info,
    document: Document,
    as_json: bool,
    *,
    sizes: Annotated[bool, Switch("also show the largest sections, classes and objects")] = False,
    csv: Annotated[bool, Switch("print a table for a spreadsheet, with a row for each file")] = False,
) -> Report:
    lines, fields = [f"{label + ':':<14}{text}" for label, text in found.rows()], found._asdict()
    if csv and not as_json:  # a spreadsheet would take `+Y` for a formula
        return Report(fields=fields | {name: (fields[name] or "").lstrip("+") for name in ("up", "front")})
    if sizes:
        from .sizes import size_report

        more_lines, fields["sizes"] = size_report(document)
        lines += more_lines
    return Report(lines, fields, is_block=True)


def _check(quick: bool, full: bool) -> None:
    if quick and full:
        raise FbxError("quick and full are opposites; give one")


@Tool(
    example="info hero.fbx",
    label="Info",
    check=_check,
    report=_report,
    columns=_COLUMNS,
    reads="little",
    pauses_collector=True,
)
def info(
    document: Document,
    *,
    quick: Annotated[bool, Switch("read only the header and the list of objects, as for a file over 100 MB")] = False,
    full: Annotated[bool, Switch("count triangles and the rest even in a file over 100 MB")] = False,
) -> Info:
    """Count triangles, bones, materials and takes, and show the version, axes and unit."""
    found = _from_header(document)
    if quick:
        return found._replace(not_counted="only the header was read")
    if found.bytes > _HUGE_BYTES and not full:
        return found._replace(not_counted="the file is over 100 MB; `info --full` counts its triangles and the rest")
    try:
        return _with_inventory(found, document.scene)
    except FbxError as error:  # the header is still worth knowing
        return found._replace(not_counted=": ".join(filter(None, [error.place, error.cause])))


def _with_inventory(found: Info, scene: Scene) -> Info:
    instances = scene.instances
    triangles = {mesh: mesh.triangle_count for mesh in tracked(list(instances))}
    vertices = {mesh: mesh.vertex_count for mesh in instances}
    spans = {take.name: take.span for take in scene.takes}
    lengths = (stop - start for start, stop in (spans.get(name, (0, 0)) for name in found.takes))
    return found._replace(
        triangles=sum(triangles[mesh] * count for mesh, count in instances.items()),
        vertices=sum(vertices[mesh] * count for mesh, count in instances.items()),
        meshes=instances.total(),
        stored_triangles=sum(triangles.values()),
        stored_vertices=sum(vertices.values()),
        bones=len(scene.bones),
        blend_shapes=sum(len(mesh.blend_shapes) for mesh in instances),
        uv_sets=max((len(mesh.uv_sets) for mesh in instances), default=0),
        materials=len(scene.materials) + len(scene.document.find_all("Model/Material")),  # before version 6000
        textures=len({medium.key for medium in scene.media if medium.textures}),
        take_seconds=[round(seconds, 6) if math.isfinite(seconds) else 0.0 for seconds in lengths],
    )


def _from_header(document: Document) -> Info:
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
        bytes=document.stored_size,
    )
