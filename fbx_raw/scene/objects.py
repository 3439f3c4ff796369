"""Objects: the children of the top-level `Objects`."""

from ..tree.node import Node


def name_position(node: Node) -> int | None:
    """Which value is the object's `Class::Name`: it follows the id from version 7000 on. None for other nodes."""
    if node.parent is None or node.parent.name != "Objects" or "SS" not in node.types[:3]:
        return None
    return node.types.index("S")
