"""The selected node: its values, properties and connections as they are shown, and what is typed into it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...codec.types import fit
from ...errors import FbxError
from ...escapes import printable
from ...scene.arrays import natural_width
from ...scene.graph import Graph, Link
from ...scene.objects import is_object
from ...scene.properties import element_count, properties_of, property_owner, value_start
from ...scene.settings import Clock
from ...scene.templates import inherited_properties
from ...tools.namesakes import drop_namesakes
from ...tools.payloads import bytes_of, holds_bytes
from ...tree.display import byte_size
from ...tree.node import Node
from ..jobs import Deferred, Jobs
from ..labels import end_title, icon_of
from ..pager import Pager
from . import arrays, fields
from .fields import Field

_LARGEST_SINGLE = 3.4e38


class Shape(NamedTuple):
    """Which editor the values get."""

    kind: Literal["fields", "array", "bytes"]
    width: int = 1


class PropertyRow(NamedTuple):
    name: str
    node: Node
    is_inherited: bool


class LinkRow(NamedTuple):
    title: str
    icon: str
    other: Node | None  # None for the scene itself, and for an object that is missing
    connection: Node


class Location(NamedTuple):
    path: str
    place: str
    size: str

    def path_lines(self, width: int) -> list[str]:
        """Broken between steps where they fit."""
        lines = [""]
        for step in re.findall(r"[^/]*/|[^/]+", self.path[:1000]):
            if lines[-1] and len(lines[-1] + step) > width:
                lines.append("")
            lines[-1] += step
        return [line[start : start + width] for line in lines for start in range(0, len(line), width)]


class _Drag(NamedTuple):
    revision: int  # of the document after the last move
    original: list[float]


class Selection:
    def __init__(self, node: Node, jobs: Jobs) -> None:
        self.node = node
        self.pager = Pager(fields.PAGE_SIZE)  # its position is the chosen element of an array
        self.pagers = {"values": self.pager, "outgoing": Pager(6), "incoming": Pager(6)}
        self.shape = Deferred(jobs, "Reading the values", self._read_values)
        self.spread = Deferred(jobs, "Measuring the array", lambda: arrays.spread_of(node))
        self.location = Deferred(jobs, "Finding the node's place", self._locate)
        self.properties = Deferred(jobs, "Reading the properties", self._list_properties)
        self.fields: list[Field] = []
        self._fields_for: object = None
        self._drag: _Drag | None = None

    @property
    def color(self) -> list[float] | None:
        """Blender reads this back right after each edit, before any redraw has prepared the values."""
        return None if self.node.has_slow_values else fields.color_of(self.node)

    @property
    def element(self) -> str:
        """The array's chosen element in full; empty if there is none."""
        shape = None if self.node.has_slow_values else self.node.array_shape
        has_elements = shape and self.pager.position < shape[1]
        return arrays.element_text(self.node, self.pager.position) if has_elements else ""

    def reset(self) -> None:
        for deferred in self.shape, self.spread, self.location, self.properties:
            deferred.reset()

    def prepare_fields(self, graph: Graph | None, clock: Clock) -> list[Field]:
        wanted = (self.node.document.revision, self.pager.span, graph)
        if wanted != self._fields_for:
            self.fields, self._fields_for = fields.fields_of(self.node, self.pager.span, graph, clock), wanted
        return self.fields

    def drag_color(self, picked: Sequence[float]) -> None:
        """The moves of a color picker make one undo step. What it only rounded to 32 bits keeps its exact value."""
        document = self.node.document
        original = fields.color_of(self.node)
        if original is None:
            raise FbxError("this node is not a color")
        if self._drag and self._drag.revision == document.revision and document.modified:
            original = self._drag.original
            document.retract()
        color = [
            old if shown == new else float(f"{new:.6g}")
            for old, shown, new in zip(original, for_picker(original), picked, strict=True)
        ]
        start = value_start(self.node)
        with document.edit("Set Color") as changes:
            self.node.values[start : start + 3] = color
            drop_namesakes(self.node)
        self._drag = _Drag(document.revision, original) if changes else None

    def _read_values(self) -> Shape:
        node = self.node
        if holds_bytes(node):
            shape, size, count = Shape("bytes"), arrays.BYTES_PER_PAGE, len(bytes_of(node))
        elif node.array_shape:
            shape = Shape("array", natural_width(node))
            size, count = arrays.ROWS_PER_PAGE * shape.width, element_count(node)
        else:
            shape, size, count = Shape("fields"), fields.PAGE_SIZE, element_count(node)
        self.pager.size = size
        self.pager.fit(count)
        return shape

    def _locate(self) -> Location:
        node, place = self.node, self.node.stored_place
        if place is None:
            return Location(node.path, "added since opening", "")
        since = ", as opened" if node.document.steps else ""
        return Location(node.path, place + since, byte_size(node.stored_size) + since)

    def _list_properties(self) -> tuple[Node | None, list[PropertyRow]]:
        owner = property_owner(self.node)
        return owner, property_rows(owner) if owner else []


def for_picker(color: Sequence[float]) -> list[float]:
    """As Blender's 32-bit color fields hold it."""
    return [fit(max(-_LARGEST_SINGLE, min(part, _LARGEST_SINGLE)) if part == part else 0.0, "F") for part in color]


def property_rows(owner: Node) -> list[PropertyRow]:
    own = [PropertyRow(name, node, False) for name, nodes in properties_of(owner).items() for node in nodes]
    inherited = inherited_properties(owner) if is_object(owner) else {}
    return own + [PropertyRow(name, node, True) for name, node in inherited.items()]


def link_row(link: Link, graph: Graph, is_outgoing: bool) -> LinkRow:
    identity = link.parent if is_outgoing else link.child
    other = graph.objects.get(identity)
    properties = " → ".join(filter(None, [link.child_property, link.parent_property]))
    title = end_title(identity, graph)
    icon = icon_of(other) if other else "SCENE_DATA" if title == "Scene" else "ERROR"
    return LinkRow(title + (f"  [{printable(properties)}]" if properties else ""), icon, other, link.node)
