"""What belongs to an object: the objects connected to it, and the nodes in it."""

from ..codec.arrays import Array
from ..tree.node import Node
from .network import Network
from .objects import subclass_of


def parts_of(network: Network, node: Node, kind: str, subclass: str | None = None) -> list[Node]:
    return [
        end
        for end, _ in network.children(node)
        if isinstance(end, Node) and end.name == kind and (subclass is None or subclass_of(end) == subclass)
    ]


def children_by_name(node: Node) -> dict[str, Node]:
    """The first of each name. Several times as quick as `find`."""
    return {child.name: child for child in reversed(node.children)}


def stored_matrix(node: Node | None) -> Array | None:
    """A file has its translation at 12, 13 and 14."""
    shape = node and node.array_shape
    return node.values[0].reshape(4, 4).T if node and shape and shape[1] == 16 else None
