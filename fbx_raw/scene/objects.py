"""Objects: the children of the top-level `Objects`."""

from typing import TypeAlias

from ..progress import tracked
from ..tree.document import Document
from ..tree.loading.preload import preloaded_children
from ..tree.node import Node

# What connections call an object: its id, or its name before version 7000.
Identity: TypeAlias = int | str

FIRST_VERSION_WITH_OBJECTS = 6000
FIRST_VERSION_WITH_IDS = 7000


def objects_in(document: Document) -> list[Node]:
    """Before version 6000 there is no `Objects`, and the models stand at the top level."""
    holders = document.find_all("Objects")
    return [node for holder in holders for node in holder.children] if holders else document.find_all("Model")


def preloaded_objects(document: Document) -> list[Node]:
    """For work that reads the values of all."""
    for holder in document.find_all("Objects"):
        preloaded_children(holder)
    return objects_in(document)


def full_names(document: Document) -> dict[Node, str]:
    """Each object's `Class::Name`."""
    names = {}
    for node in tracked(preloaded_objects(document)):
        values, types, _ = node.content()
        if (position := name_position_among(types)) is not None:
            names[node] = values[position]
    return names


def is_object(node: Node) -> bool:
    """Or was one, until it was removed."""
    holder = node.holder
    return node.name == "Model" if holder is None else holder.name == "Objects" and holder.holder is None


def owner_of(node: Node) -> Node | None:
    """The object that the node is, or is a part of."""
    above: Node | None = node
    while above and not is_object(above):
        above = above.parent
    return above


def identity_of(node: Node) -> Identity | None:
    values = node.content().values
    return values[0] if values and isinstance(values[0], (int, str)) else None


def name_position(node: Node) -> int | None:
    """Which value is the object's `Class::Name`: it follows the id from version 7000 on. None for other nodes."""
    return name_position_among(node.types) if is_object(node) else None


def name_position_among(types: str) -> int | None:
    position = types.find("S", 0, 2)
    return None if position < 0 else position


def name_of(node: Node) -> str:
    """An object's name without its class."""
    for value in node.content().values[:2]:
        if isinstance(value, str):
            return without_class(value)
    return ""


def subclass_of(node: Node) -> str:
    return stated_subclass(node) if is_object(node) else ""


def stated_subclass(known_object: Node) -> str:
    values, types, _ = known_object.content()
    position = name_position_among(types)
    return str(values[position + 1]) if position is not None and types.startswith("S", position + 1) else ""


def without_class(name: str) -> str:
    return name.split("::", 1)[-1]


def with_name(full_name: str, name: str) -> str:
    """`Class::Name` with another name."""
    object_class, separator, _ = full_name.partition("::")
    return object_class + separator + name if separator else name
