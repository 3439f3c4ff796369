"""How two nodes, and the nodes below them, differ."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

from ...codec.records import Content, Value
from ...codec.schema import property_head
from ...codec.types import same_value
from ...progress import tracked
from ...scene.meaning import meant_children, meant_content, sibling_key
from ...scene.models import cited_id
from ...scene.objects import is_object, plain_text, without_class
from ...scene.properties import value_start
from ...tree import display
from ...tree.document import Document
from ...tree.node import Node
from . import Difference
from .matching import Matching

_Pair = tuple[Node | None, Node | None]  # in the first file and in the second
_Trail = tuple[str, ...]  # the names of the nodes that lead to a node


class NodeDifference(NamedTuple):
    kind: Literal["changed", "added", "removed", "reordered"]
    trail: _Trail
    text: str
    first: Node | None
    second: Node | None


class NodeComparer:
    def __init__(self, tolerance: float, exact: bool, matching: Matching | None = None) -> None:
        """With a `matching`, a pose's entries go by their objects, and a template stands in for a lacking property."""
        self._tolerance, self._exact, self._matching = tolerance, exact, matching

    def nodes(self, first: Node, second: Node, trail: _Trail = ()) -> Iterator[NodeDifference]:
        is_citation = self._matching and first.name == "Node" and cited_id(first) is not None
        if not (is_citation or first.has_same_bytes(second)):
            old, new = self._content(first), self._content(second)
            if text := value_change(first.name, old, new, self._tolerance, self._exact):
                yield NodeDifference("changed", trail, text, first, second)
        # In a pose, the same id may stand for another object.
        if not first.has_same_bytes(second, below=True) or (self._matching and first.name == "Pose"):
            yield from self.lists(self._children(first), self._children(second), (first, second), trail)

    def lists(
        self, firsts: list[Node], seconds: list[Node], parents: _Pair, trail: _Trail = ()
    ) -> Iterator[NodeDifference]:
        old, new = self._by_key(0, firsts), self._by_key(1, seconds)
        for key, node in tracked(list(old.items())):
            if key not in new:
                yield from self._lone(0, node, parents, trail)
            elif not (node.has_same_bytes(new[key]) and not node.has_children and not new[key].has_children):
                yield from self.nodes(node, new[key], (*trail, self._step(0, node)))
        for node in (node for key, node in new.items() if key not in old):
            yield from self._lone(1, node, parents, trail)
        if self._exact and [key for key in old if key in new] != [key for key in new if key in old]:
            yield NodeDifference("reordered", trail, "the nodes in it are in another order", *parents)

    def _lone(self, side: int, node: Node, parents: _Pair, trail: _Trail) -> Iterator[NodeDifference]:
        """A node that only this side has. For a property, the other side may have a default instead."""
        trail, start = (*trail, self._step(side, node)), value_start(node)
        ends = (parents[0], node) if side else (node, parents[1])
        other, default = parents[1 - side], None
        if self._matching and start and other and is_object(other):
            default = other.document.scene.properties_of(other).defaults.get(node.values[0])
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
        if self._matching and node.name == "PoseNode" and (object_id := cited_id(node)) is not None:
            cited = node.document.scene.with_id(object_id)
            return (self._matching.pair_key(side, cited) or cited, plain_text(cited.name)) if cited else (None, "")
        key = sibling_key(node)
        return key, without_class(str(key or ""))

    def _step(self, side: int, node: Node) -> str:
        name = self._named(side, node)[1]
        return str(node.values[0]) if value_start(node) else f"{node.name} {name}".rstrip()


def exact_differences(first: Document, second: Document, tolerance: float) -> Iterator[Difference]:
    comparer = NodeComparer(tolerance, exact=True)
    for kind, _, text, old, new in comparer.lists(first.children, second.children, (None, None)):
        node = new if kind == "added" else old
        yield Difference(kind, node.path if node else "/", text, old, new)


def _own_part(content: Content, start: int) -> Content:
    return Content(content.values[start:], content.types[start:])


def value_change(name: str, old: Content, new: Content, tolerance: float, exact: bool) -> str | None:
    """Words a change of values, or None if they agree. Unless `exact`, types do not count, nor the sign of zero."""
    if exact and old.types != new.types:
        return f"{_listed('', old)} ({old.types[:20]}) -> {_listed('', new)} ({new.types[:20]})"
    if old.is_array and new.is_array and old.values[0].size == new.values[0].size:
        return _array_change(name, old, new, tolerance, exact and not tolerance)
    if len(old.values) == len(new.values) and not (old.is_array or new.is_array):
        pairs = enumerate(zip(old.values, new.values, strict=True))
        changed = [at for at, pair in pairs if not _agree(*pair, tolerance, exact)]
        if not changed:
            return None
        if old.types == new.types == "R" and len(old.values[0]) == len(new.values[0]):
            return f"holds other data, still {_listed('', new)}"
        if len(old.values) > display.MOST_LISTED_VALUES:
            before, after = (display.plain(side.values[changed[0]], side.types[changed[0]]) for side in (old, new))
            return f"{len(changed):,} of {len(old.values):,} values differ, first [{changed[0]}] {before} -> {after}"
    if name == "Vertices" and old.is_array and new.is_array and old.values[0].size % 3 == new.values[0].size % 3 == 0:
        return f"{old.values[0].size // 3:,} -> {new.values[0].size // 3:,} vertices"
    head = property_head(name, new.values)
    shown_as = name if head and old.values[:head] == new.values[:head] else ""
    return _both(shown_as, old, new)


def _both(name: str, old: Content, new: Content) -> str:
    if _listed(name, old) == _listed(name, new):  # a 32-bit real prints as the 64-bit one that it was rounded from
        old, new = (side._replace(types=side.types.replace("F", "D").replace("f", "d")) for side in (old, new))
    return f"{_listed(name, old)} -> {_listed(name, new)}"


def _listed(name: str, content: Content) -> str:
    return display.own_values(name, content) or "(no values)"


def _agree(old: Value, new: Value, tolerance: float, exact: bool) -> bool:
    has_real = isinstance(old, float) or isinstance(new, float)
    if not (has_real and isinstance(old, int | float) and isinstance(new, int | float)):
        return bool(old == new)
    if exact and not tolerance:
        return same_value(old, new)
    return old == new or abs(old - new) <= tolerance or (old != old and new != new)


def _array_change(name: str, old: Content, new: Content, tolerance: float, by_bits: bool) -> str | None:
    import numpy as np

    from ...codec.arrays import changed_elements

    before, after = old.values[0], new.values[0]
    changed = changed_elements(before, after)
    with np.errstate(all="ignore"):
        distances = np.abs(after[changed].astype(np.float64) - before[changed])
        if not by_bits and "f" in (before.dtype.kind, after.dtype.kind):
            counts = ~((distances <= tolerance) | (np.isnan(before[changed]) & np.isnan(after[changed])))
            changed, distances = changed[counts], distances[counts]
        if not changed.size:
            return None
        if name == "Vertices" and before.size % 3 == 0:
            moved = np.unique(changed // 3)
            steps = after.reshape(-1, 3)[moved].astype(np.float64) - before.reshape(-1, 3)[moved]
            return f"{moved.size:,} of {before.size // 3:,} vertices moved{_at_most(np.hypot.reduce(steps, axis=1))}"
    if before.size <= 4:
        return _both("", old, new)
    are_amounts = before.dtype.kind == "f" and name != "KeyAttrDataFloat"
    return f"{changed.size:,} of {before.size:,} values differ{_at_most(distances) if are_amounts else ''}"


def _at_most(distances: Any) -> str:
    largest = float(distances.max())
    return f", at most {largest:.6g}" if largest < float("inf") else ", some to or from a number that is not finite"
