"""How two nodes, and the nodes below them, differ."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Literal, NamedTuple

from ..codec.records import Content
from ..progress import tracked
from ..scene.meaning import cited_object, meant_children, meant_content, sibling_key
from ..scene.objects import Identity, without_class
from ..scene.properties import value_start
from ..tree import display
from ..tree.extent import have_same_bytes
from ..tree.node import Node
from .value_diff import value_change

# A property's default by its name, in the first file and in the second.
Defaults = Callable[[int], Mapping[str, Node]]


class NodeDifference(NamedTuple):
    kind: Literal["changed", "added", "removed", "reordered"]
    trail: tuple[str, ...]  # the names of the nodes that lead to it
    text: str
    first: Node | None
    second: Node | None


class NodeComparer:
    def __init__(
        self, tolerance: float, exact: bool, cited: Callable[[int, Identity], tuple[Hashable, str]] | None = None
    ) -> None:
        """`cited` says, for the first file (0) or the second, which object an id stands for and what it is called."""
        self._tolerance = tolerance
        self._exact = exact
        self._cited = cited

    def nodes(
        self, first: Node, second: Node, trail: tuple[str, ...] = (), defaults: Defaults | None = None
    ) -> Iterator[NodeDifference]:
        is_citation = self._cited and first.name == "Node" and cited_object(first) is not None
        if not (is_citation or have_same_bytes(first, second)):
            old, new = self._content(first), self._content(second)
            if text := value_change(first.name, old, new, self._tolerance, self._exact):
                yield NodeDifference("changed", trail, text, first, second)
        # In a pose, the same id may stand for another object.
        if not have_same_bytes(first, second, below=True) or (self._cited and first.name == "Pose"):
            yield from self.lists(self._children(first), self._children(second), (first, second), trail, defaults)

    def lists(
        self,
        firsts: list[Node],
        seconds: list[Node],
        parents: tuple[Node | None, Node | None],
        trail: tuple[str, ...] = (),
        defaults: Defaults | None = None,
    ) -> Iterator[NodeDifference]:
        old, new = self._by_key(0, firsts), self._by_key(1, seconds)
        for key, node in tracked(list(old.items())):
            if key not in new:
                yield from self._lone(0, node, parents, trail, defaults)
            elif not (have_same_bytes(node, new[key]) and not node.has_children and not new[key].has_children):
                yield from self.nodes(node, new[key], (*trail, self._step(0, node)))
        for node in (node for key, node in new.items() if key not in old):
            yield from self._lone(1, node, parents, trail, defaults)
        if self._exact and [key for key in old if key in new] != [key for key in new if key in old]:
            yield NodeDifference("reordered", trail, "the nodes in it are in another order", *parents)

    def _lone(
        self,
        side: int,
        node: Node,
        parents: tuple[Node | None, Node | None],
        trail: tuple[str, ...],
        defaults: Defaults | None,
    ) -> Iterator[NodeDifference]:
        """A node that only this side has. For a property, the other side may have a default instead."""
        trail, start = (*trail, self._step(side, node)), value_start(node)
        ends = (parents[0], node) if side else (node, parents[1])
        default = defaults(1 - side).get(node.values[0]) if defaults and start else None
        if default is None:
            values = display.summary(node, own=True) if start or not node.has_children else ""
            kind: Literal["added", "removed"] = "added" if side else "removed"
            yield NodeDifference(kind, trail, f"{kind}: {values}".removesuffix(": "), *ends)
            return
        stated, inherited = (_own_part(meant_content(entry), value_start(entry)) for entry in (node, default))
        old, new = (inherited, stated) if side else (stated, inherited)
        if text := value_change("", old, new, self._tolerance, exact=False):
            yield NodeDifference("changed", trail, text, *ends)

    def _content(self, node: Node) -> Content:
        return Content(tuple(node.values), node.types) if self._exact else meant_content(node)

    def _children(self, node: Node) -> list[Node]:
        return node.children if self._exact else meant_children(node)

    def _by_key(self, side: int, nodes: list[Node]) -> dict[Hashable, Node]:
        seen: Counter[Hashable] = Counter()
        keyed: dict[Hashable, Node] = {}
        for node in tracked(nodes):
            key = (node.name, self._named(side, node)[0])
            keyed[key, seen[key]] = node
            seen[key] += 1
        return keyed

    def _named(self, side: int, node: Node) -> tuple[Hashable, str]:
        if self._cited and node.name == "PoseNode" and (identity := cited_object(node)) is not None:
            return self._cited(side, identity)
        key = sibling_key(node)
        return key, without_class(str(key or ""))

    def _step(self, side: int, node: Node) -> str:
        name = self._named(side, node)[1]
        return str(node.values[0]) if value_start(node) else f"{node.name} {name}".rstrip()


def _own_part(content: Content, start: int) -> Content:
    return Content(content.values[start:], content.types[start:])
