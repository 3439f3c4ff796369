"""Giving one node another name, in the sense that people mean it."""

from ..codec.schema import holds_object_name
from ..scene.objects import FIRST_VERSION_WITH_IDS, identity_of, is_object, name_of, objects_in
from ..scene.properties import value_start
from ..tree.journal import Change
from ..tree.node import Node


def shown_name(node: Node) -> str:
    """The name of an object or a property, and otherwise that of the node itself."""
    if value_start(node):
        return str(node.values[0])
    return node.name if _object_name_position(node) is None else name_of(node)


def rename_node(node: Node, name: str) -> list[Change]:
    """Change what `shown_name` gives. Where names stand for ids, whatever cites the object follows."""
    with node.document.edit("Rename") as changes:
        if value_start(node):
            node.values[0] = name
        elif (position := _object_name_position(node)) is not None:
            rename_object(node, position, node.values[position].removesuffix(name_of(node)) + name)
        else:
            node.name = name
    return changes


def rename_object(node: Node, position: int, full_name: str) -> None:
    document, old = node.document, node.values[position]
    if document.version >= FIRST_VERSION_WITH_IDS or full_name == old:
        node.values[position] = full_name
        return
    others = [identity_of(other) for other in objects_in(document) if other is not node]
    if full_name in others:
        raise node.error(f"another object is called {full_name}, and version {document.version} knows objects by name")
    with document.edit("Rename"):
        node.values[position] = full_name
        # What cites a name that two objects had stays with the other.
        for citing in [] if old in others else list(document.search(old, match_case=True)):
            values, parent_name = citing.values, citing.parent.name if citing.parent else ""
            for at, value in enumerate(values):
                if isinstance(value, str) and value == old and holds_object_name(parent_name, citing.name, values, at):
                    citing.values[at] = full_name


def _object_name_position(node: Node) -> int | None:
    return node.types.index("S") if is_object(node) and "S" in node.types[:2] else None
