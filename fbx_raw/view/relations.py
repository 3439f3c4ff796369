"""What an object has: its properties, stated and inherited, and its connections."""

from typing import NamedTuple

from ..escapes import printable
from ..scene.graph import Graph, Link
from ..scene.objects import is_object
from ..scene.properties import properties_of
from ..scene.templates import inherited_properties
from ..tree.node import Node
from .icons import icon_of
from .labels import end_title


class PropertyRow(NamedTuple):
    name: str
    node: Node
    is_inherited: bool


class LinkRow(NamedTuple):
    title: str
    icon: str
    other: Node | None  # None for the scene itself, and for an object that is missing
    connection: Node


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
