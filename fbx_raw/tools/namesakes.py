"""A property that is stated more than once, which importers read differently."""

from ..scene.properties import PROPERTY_LISTS, properties_of, value_start
from ..tree.node import Node


def namesakes_of(node: Node) -> list[Node]:
    """All statements of this property by its owner, with the one that counts last. Any other node is alone."""
    holder = node.parent
    if not (holder and holder.name in PROPERTY_LISTS and holder.parent and value_start(node)):
        return [node]
    return properties_of(holder.parent)[node.values[0]]


def drop_namesakes(node: Node) -> None:
    """Leave this as the only statement of its property."""
    for other in namesakes_of(node):
        if other is not node:
            other.remove()
