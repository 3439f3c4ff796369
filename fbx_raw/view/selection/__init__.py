"""The selected node: its values, properties and connections as they are shown, and what is typed into it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...codec.types import fit
from ...errors import FbxError
from ...escapes import printable
from ...scene.arrays import natural_width
from ...scene.objects import TOP_IDS, Connection
from ...scene.properties import drop_other_statements, element_count, property_owner, value_start
from ...scene.settings import Clock
from ...tree.display import byte_size
from ...tree.node import Node
from ..jobs import Deferred, Jobs
from ..labels import end_title, icon_of
from ..pager import Pager
from . import arrays, fields
from .fields import Field
from .payloads import bytes_of, holds_bytes

_LARGEST_SINGLE = 3.4e38


class ValuesEditor(NamedTuple):
    """Which editor a node's values get, and how many columns an array has in it."""

    kind: Literal["fields", "array", "bytes"]
    width: int = 1


class PropertyRow(NamedTuple):
    name: str
    node: Node
    is_inherited: bool


class ConnectionRow(NamedTuple):
    title: str
    icon: str
    other: Node | None  # None for the scene itself, and for an object that is missing


class Location(NamedTuple):
    path: str
    place: str
    size: str

    def path_lines(self, width: int) -> list[str]:
        """The path, broken between its steps where they fit."""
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
        self.editor = Deferred(jobs, "Reading the values", self._read_values)
        self.statistics = Deferred(jobs, "Measuring the array", lambda: arrays.statistics_of(node))
        self.location = Deferred(jobs, "Finding the node's place", self._locate)
        self.properties = Deferred(jobs, "Reading the properties", self._list_properties)
        self.fields: list[Field] = []
        self._fields_for: object = None
        self._drag: _Drag | None = None

    @property
    def color(self) -> list[float] | None:
        """The node's color, if it is one. Blender asks right after an edit, before a redraw has prepared the values."""
        return None if self.node.has_slow_values else fields.color_of(self.node)

    @property
    def picker_color(self) -> list[float]:
        return _for_picker(self.color or [0.0, 0.0, 0.0])

    @property
    def element(self) -> str:
        """The array's chosen element in full; empty if there is none."""
        shape = None if self.node.has_slow_values else self.node.array_shape
        has_elements = shape and self.pager.position < shape[1]
        return arrays.element_text(self.node, self.pager.position) if has_elements else ""

    def reset(self) -> None:
        for deferred in self.editor, self.statistics, self.location, self.properties:
            deferred.reset()

    def prepare_fields(self, clock: Clock) -> list[Field]:
        document = self.node.document
        wanted = (document.revision, self.pager.span, document.scene.is_read)
        if wanted != self._fields_for:
            self.fields, self._fields_for = fields.fields_of(self.node, self.pager.span, clock), wanted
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
            for old, shown, new in zip(original, _for_picker(original), picked, strict=True)
        ]
        start = value_start(self.node)
        with document.edit("Set Color") as changes:
            self.node.values[start : start + 3] = color
            drop_other_statements(self.node)
        self._drag = _Drag(document.revision, original) if changes else None

    def _read_values(self) -> ValuesEditor:
        node = self.node
        if holds_bytes(node):
            editor, size, count = ValuesEditor("bytes"), arrays.BYTES_PER_PAGE, len(bytes_of(node))
        elif node.array_shape:
            editor = ValuesEditor("array", natural_width(node))
            size, count = arrays.ROWS_PER_PAGE * editor.width, element_count(node)
        else:
            editor, size, count = ValuesEditor("fields"), fields.PAGE_SIZE, element_count(node)
        self.pager.size = size
        self.pager.fit(count)
        return editor

    def _locate(self) -> Location:
        node, place = self.node, self.node.stored_place
        if place is None:
            return Location(node.path, "added since opening", "")
        since = ", as opened" if node.document.steps else ""
        return Location(node.path, place + since, byte_size(node.stored_size) + since)

    def _list_properties(self) -> tuple[Node | None, list[PropertyRow]]:
        owner = property_owner(self.node)
        return owner, property_rows(owner) if owner else []


def _for_picker(color: Sequence[float]) -> list[float]:
    """The color as Blender's 32-bit fields hold it."""
    return [fit(max(-_LARGEST_SINGLE, min(part, _LARGEST_SINGLE)) if part == part else 0.0, "F") for part in color]


def property_rows(owner: Node) -> list[PropertyRow]:
    props = owner.document.scene.properties_of(owner)
    own = [PropertyRow(name, node, False) for name, nodes in props.own.items() for node in nodes]
    return own + [PropertyRow(name, node, True) for name, node in props.inherited.items()]


def connection_row(connection: Connection, is_outgoing: bool) -> ConnectionRow:
    """The connection's far end, as seen from its child if it is outgoing, and else from its parent."""
    other, other_id = (
        (connection.parent, connection.parent_id) if is_outgoing else (connection.child, connection.child_id)
    )
    title = end_title(connection.node.document.scene, other_id)
    if properties := " → ".join(filter(None, [connection.child_property, connection.parent_property])):
        title += f"  [{printable(properties)}]"
    if other:
        return ConnectionRow(title, icon_of(other.node), other.node)
    return ConnectionRow(title, "SCENE_DATA" if other_id in TOP_IDS else "ERROR", None)
