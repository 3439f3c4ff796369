"""Keys, by which `Name[key]` finds a node among its siblings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..codec.schema import PROPERTY_HEADS
from ..progress import tracked

if TYPE_CHECKING:
    from .node import Node


def keys_of(node: Node) -> tuple[str | int, ...]:
    """What `Name[key]` finds the node by, the most readable first: name without class, id, name with class."""
    values = node._small_values()
    first = values[0] if values else None
    if isinstance(first, str):
        _, separator, short_name = first.partition("::")
        return (short_name, first) if separator and node.name not in PROPERTY_HEADS else (first,)
    if not isinstance(first, int):
        return ()
    if len(values) < 2 or not isinstance(values[1], str):
        return (first,)
    _, separator, short_name = values[1].partition("::")
    return (short_name, first, values[1]) if separator else (values[1], first)


class KeyTable:
    """Nodes are entered under each key they have had and never taken out, so every hit has to be checked."""

    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self._holders: dict[str | int, dict[Node, None]] = {}
        self._out_of_order: set[str | int] = set()
        for node in tracked(nodes):
            self.enter(node)
        self._out_of_order.clear()

    def enter(self, node: Node) -> None:
        for key in keys_of(node):
            holders = self._holders.setdefault(key, {})
            if holders and node not in holders:
                self._out_of_order.add(key)
            holders[node] = None

    def holders(self, key: str | int) -> Iterable[Node]:
        """In file order."""
        if key in self._out_of_order:
            self._out_of_order.remove(key)
            self._holders[key] = dict.fromkeys(filter(self._holders[key].__contains__, self._nodes))
        return self._holders.get(key, ())
