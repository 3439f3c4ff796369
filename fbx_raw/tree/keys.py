"""Keys, by which `Name[key]` finds a node among its siblings."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import TYPE_CHECKING

from ..codec.schema import PROPERTY_HEADS
from ..progress import tracked

if TYPE_CHECKING:
    from .node import Node


_LONGEST_HEAD_BYTES = 1024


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


class Heads:
    """The stored names and values of many siblings as one text, which is searched far faster than they are decoded."""

    def __init__(self, nodes: list[Node]) -> None:
        data, self._nodes, self._unsearched = nodes[0].document._source.data, nodes.copy(), set["Node"]()
        heads = []
        for node in tracked(self._nodes):
            _, start, body, _ = node._record or ("", 0, 0, 0)
            if body - start > _LONGEST_HEAD_BYTES:
                self._unsearched.add(node)
                body = start
            heads.append(data[start:body])
        self._text, self._ends = b"".join(heads), list(accumulate(map(len, heads)))

    def holders(self, mark: bytes) -> set[Node]:
        """At least those that are stored with these bytes."""
        found, offset = self._unsearched.copy(), self._text.find(mark)
        while offset >= 0:
            number = bisect_right(self._ends, offset)
            found.add(self._nodes[number])
            offset = self._text.find(mark, self._ends[number])
        return found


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
