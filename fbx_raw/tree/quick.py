"""Reading and setting values without the list that `Node.values` makes, for loops over many nodes."""

from collections.abc import Iterable, Sequence

from ..codec.records import Content
from .node import Node

content_of = Node._content  # its values and types at once


def child_contents(node: Node) -> Iterable[tuple[str, Content]]:
    """The name and values of each child, for loops that have no use for the nodes themselves."""
    return node._shelf.child_contents(node)


def set_numbers(node: Node, start: int, numbers: Sequence[float]) -> None:
    """As assigning to a slice of its values."""
    node._splice(slice(start, start + len(numbers)), numbers)
