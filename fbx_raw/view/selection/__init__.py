"""The selected node: its values, properties and connections as they are shown, and what is typed into it."""

import itertools
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, TypeVar

from ...errors import FbxError
from ...escapes import printable
from ...scene.arrays import natural_width
from ...scene.meshes import Mesh
from ...scene.objects import TOP_IDS, Connection, SceneObject, is_object
from ...scene.properties import Properties, element_count, property_owner, value_count, value_start
from ...scene.settings import Clock
from ...tree.display import byte_size
from ...tree.journal import Change
from ...tree.node import Node
from ..jobs import Deferred, Jobs
from ..labels import end_title, icon_of
from ..pager import Pager
from . import arrays, curves, fields, objects
from .dragging import Drag, as_singles
from .fields import Field
from .payloads import bytes_of, holds_bytes
from .property_list import PropertyList, PropertyRow

if TYPE_CHECKING:
    from ...scene.animation.keys import Keys
    from .graph import Graph

T = TypeVar("T")
Kind: TypeAlias = Literal["model", "mesh", "material", "texture", "layers", "curves", "take", "values"]

_KINDS: dict[str, Kind] = {
    "Model": "model",
    "Material": "material",
    "Texture": "texture",
    "Video": "texture",
    "LayeredTexture": "layers",
    "AnimationStack": "take",
}
_PAGE_SIZES = {"outgoing": 5, "incoming": 5, "links": 3, "images": 4, "keys": curves.KEYS_PER_PAGE}
_MOST_PROPERTY_FIELDS = 4
_LONGEST_PAUSE = 1.0  # seconds. Blender does not say where a drag ends, and two typed numbers are two steps.


class ValuesEditor(NamedTuple):
    """Which editor a node's values get, and how many columns an array has in it."""

    kind: Literal["fields", "array", "bytes"]
    width: int = 1


class ConnectionRow(NamedTuple):
    title: str
    icon: str
    other: Node | None  # None for the scene itself, and for an object that is missing


class Location(NamedTuple):
    path: str
    place: str
    size: str


class _Steady(Deferred[T]):
    """After an edit the old result stays on show until the new one is there, so nothing moves under a dragged field."""

    _shown: T | None = None

    def peek(self) -> T | None:
        if (result := super().peek()) is not None or self.problem:
            self._shown = result
        return self._shown


class Selection:
    def __init__(self, node: Node, jobs: Jobs) -> None:
        self.node = node
        self.pager = Pager(fields.PAGE_SIZE)  # its position is the chosen element of an array
        self.pagers = {"values": self.pager} | {name: Pager(size) for name, size in _PAGE_SIZES.items()}
        self.editor = _Steady(jobs, "Reading the values", self._read_values)
        self.statistics = _Steady(jobs, "Measuring the array", lambda: arrays.statistics_of(node))
        self.location = Deferred(jobs, "Finding the node's place", self._locate)
        self.properties = _Steady(jobs, "Reading the properties", lambda: PropertyList(node))
        self.details = _Steady(jobs, "Reading the object", self._read_details)
        self.animation = _Steady(jobs, "Reading the curves", lambda: curves.animation_at(node))
        self.property_name = ""  # the one that is chosen in the list
        with suppress(FbxError):  # the editor says what is damaged
            self.property_name = node.values[0] if not node.has_slow_values and value_start(node) else ""
        self.channel_name: str | None = None  # until another is chosen, that of the selected curve
        self.fields: list[Field] = []
        self._fields_node = node  # or else the chosen property
        self._fields_for: object = None
        self._graph: tuple[Keys, slice, Graph] | None = None
        self._drag = Drag(node.document)

    @property
    def owner(self) -> SceneObject | None:
        """The object, if the node is one."""
        return self.node.document.scene.object_of(self.node) if is_object(self.node) else None

    @property
    def kind(self) -> Kind:
        """Which editor the node gets."""
        owner = self.owner
        if curves.is_animation(self.node):
            return "curves"
        if self.node.name == "Take" and self.node.types == "S":
            return "take"
        if owner is None or not owner.scene.has_sections:
            return "values"
        return "mesh" if isinstance(owner, Mesh) else _KINDS.get(owner.kind, "values")

    def reset(self) -> None:
        for deferred in self.editor, self.statistics, self.location, self.properties, self.details, self.animation:
            deferred.reset()

    # The transform, and a material's color and opacity

    def numbers(self, control: str) -> list[float]:
        return as_singles(objects.numbers_of(self.owner, control))

    def drag(self, control: str, picked: Sequence[float]) -> None:
        if (owner := self.owner) and self.numbers(control):
            read, write = partial(objects.numbers_of, owner, control), partial(objects.set_numbers, owner, control)
            self._drag.move(control, picked, read, write, math.inf if control == "color" else _LONGEST_PAUSE)

    # Curves

    @property
    def channel(self) -> curves.Channel | None:
        animation = self.animation.peek()
        channels = animation.channels if animation else []
        chosen = (one for one in channels if one.name == self.channel_name)
        selected = (one for one in channels if one.curve.node is self.node)
        return next(itertools.chain(chosen, selected, channels), None)

    def graph(self, channel: curves.Channel) -> "Graph":
        from .graph import graph_of

        span = self.pagers["keys"].span
        if not (self._graph and self._graph[0] is channel.keys and self._graph[1] == span):
            self._graph = channel.keys, span, graph_of(channel.keys, channel.name, span)
        return self._graph[2]

    # The exact values of the node, or of the property that is chosen in the list

    @property
    def color(self) -> list[float]:
        """Empty unless the values are a color."""
        return [] if self._fields_node.has_slow_values else as_singles(fields.color_of(self._fields_node) or [])

    @property
    def element(self) -> str:
        """The array's chosen element in full; empty if there is none."""
        shape = None if self.node.has_slow_values else self.node.array_shape
        has_elements = shape and self.pager.position < shape[1]
        return arrays.element_text(self.node, self.pager.position) if has_elements else ""

    def prepare_fields(self, clock: Clock, row: PropertyRow | None = None) -> list[Field]:
        """Those of the node, or the value of a property."""
        document, node = self.node.document, row.node if row else self.node
        start = value_start(node)
        span = slice(start, start + min(value_count(node), _MOST_PROPERTY_FIELDS)) if row else self.pager.span
        wanted = (node, document.revision, span, document.scene.is_read)
        if wanted != self._fields_for:
            self.fields, self._fields_node, self._fields_for = fields.fields_of(node, span, clock), node, wanted
        return self.fields

    def edit_fields(self, change: Callable[[Node], None], label: str = "Set") -> None:
        """A default is first copied into the object, since the template stands for other objects too."""
        with self.node.document.edit(label):
            if self._fields_node is not self.node and (props := self._props) is not None:
                if self.property_name not in props.own:
                    props.override(self.property_name)
                change(props.own[self.property_name][-1])
            else:
                change(self.node)

    def drag_color(self, picked: Sequence[float]) -> None:
        def read() -> list[float]:
            props = None if self._fields_node is self.node else self._props
            self._fields_node = (None if props is None else props.node(self.property_name)) or self.node
            return fields.color_of(self._fields_node) or []

        def write(color: list[float]) -> None:
            self.edit_fields(lambda node: fields.set_color(node, color), "Set Color")

        if self.color:
            self._drag.move(f"{self.property_name} color", picked, read, write)
            read()

    def remove_property(self) -> list[Change]:
        with self.node.document.edit("Remove Property") as changes:
            if (props := self._props) is not None:
                props.pop(self.property_name, None)
        return changes

    @property
    def _props(self) -> Properties | None:
        owner = property_owner(self.node)
        return self.node.document.scene.properties_of(owner) if owner else None

    def _read_details(self) -> objects.Details:
        owner = self.owner
        return objects.details_of(owner) if owner else objects.Details({})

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
