"""One node's children: their keys, which of them a path step matches, and the step that singles each one out."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from typing import TYPE_CHECKING, TypeAlias

from ...codec.schema import PROPERTY_HEADS
from ...codec.source import Needle, needle_for
from ...progress import tracked
from .paths import PathStep, Pattern, literal_text

if TYPE_CHECKING:
    from ..node import Node

_SHORT_LIST = 64
_SHORT_BYTES, _LONG_BYTES = 1 << 10, 1 << 14
_SCANS_BEFORE_KEY_TABLE = 32  # about as many scans of the bytes as decoding every key costs


# Is given the child that was edited, and whether that came, went or got another name.
Watcher: TypeAlias = Callable[["Node", bool], None]
# Those that are known to single out no node: with the name, and whether removed nodes count.
_SharedKeys: TypeAlias = set[tuple[str, str | int, bool]]
_LONGEST_HEAD_BYTES = 1024


class _Namesakes:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.by_name: defaultdict[str, list[Node]] = defaultdict(list)
        self.positions: dict[Node, int] = {}
        for node in nodes:
            same = self.by_name[node.name]
            self.positions[node] = len(same)
            same.append(node)


class ChildList:
    """Holds removed children too. Tables are built on first use, so that repeated look-ups stay linear overall."""

    __slots__ = ("_by_key", "_heads", "_key_lookups", "_positions", "_steps", "edited", "nodes", "watchers")

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.edited = False
        self.watchers: tuple[Watcher, ...] = ()
        self._key_lookups = 0
        self._heads: Heads | None = None
        self._steps: tuple[dict[Node, str], _SharedKeys] | None = None
        self._by_key: KeyTable | None = None
        self._positions: dict[bool, _Namesakes] | None = None

    def present(self) -> list[Node]:
        if not self.edited:
            return self.nodes.copy()
        return [node for node in self.nodes if node._state is None or node._state.present]

    def slot(self, index: int | None) -> int:
        """Where in `nodes` a child goes to stand before the present one at `index`."""
        if index is None:
            following = None
        elif index < 0:
            following = next(iter(self.present()[index:]), None)
        elif not self.edited:
            return min(index, len(self.nodes))
        else:
            following = next(islice((other for other in self.nodes if other._is_present()), index, None), None)
        return self.nodes.index(following) if following else len(self.nodes)

    def note_change(self, node: Node, moves: bool) -> None:
        self.edited = True
        self._steps = None
        if moves:
            self._positions = None
        if self._by_key is not None:
            self._by_key.enter(node)
        for watcher in self.watchers:
            watcher(node, moves)

    def matching(self, step: PathStep) -> Iterable[Node]:
        """In file order."""
        _, name, key, number, position = step
        if key and key.literal is not None:
            keyed = self._present_with_key(name, key.literal)
            return keyed if number is None else list(self._present_with_key(name, number)) or keyed
        named = self._present_named(name)
        if key:
            needle = needle_for("\0".join(key.pieces))
            return (
                node
                for node in named
                if may_hold(node, needle) and any(isinstance(text, str) and key.matches(text) for text in keys_of(node))
            )
        if position is None:
            return named
        candidates = list(named) if name.literal is None else self._namesakes(False).by_name[name.literal]
        return candidates[position : position + 1]

    def step_to(self, node: Node) -> str:
        steps, shared = self._steps = self._steps or ({}, set())
        if node not in steps:
            steps[node] = self._shortest_step(node, shared)
        return steps[node]

    def _shortest_step(self, node: Node, shared: _SharedKeys) -> str:
        """A removed node is told apart from all that have stood in this list, the others from those present."""
        name = literal_text(node.name)
        is_removed = not node._is_present()
        # A property or an object is known by its key, even while it is the only one.
        prefers_key = node.name in PROPERTY_HEADS or node._parent_name() == "Objects"
        if not prefers_key and len(self._namesakes(is_removed).by_name[node.name]) == 1:
            return name
        for key in (key for key in keys_of(node) if key != ""):
            if (node.name, key, is_removed) in shared:
                continue
            rivals = (other for other in self._with_key(key) if other is not node and other.name == node.name)
            if not any(is_removed or other._is_present() for other in rivals):
                return f"{name}[{literal_text(key) if isinstance(key, str) else key}]"
            shared.add((node.name, key, is_removed))
        namesakes = self._namesakes(is_removed)
        return name if len(namesakes.by_name[node.name]) == 1 else f"{name}[#{namesakes.positions[node]}]"

    def _namesakes(self, with_removed: bool) -> _Namesakes:
        if self._positions is None:
            self._positions = {}
        if with_removed not in self._positions:
            self._positions[with_removed] = _Namesakes(self.nodes if with_removed else self.present())
        return self._positions[with_removed]

    def _present_named(self, name: Pattern) -> Iterator[Node]:
        if (literal := name.literal) is not None:
            return (node for node in tracked(self.nodes) if node.name == literal and node._is_present())
        return (node for node in tracked(self.nodes) if name.matches(node.name) and node._is_present())

    def _present_with_key(self, name: Pattern, key: str | int) -> Iterator[Node]:
        return (node for node in self._with_key(key) if node._is_present() and name.matches(node.name))

    def _with_key(self, key: str | int) -> Iterable[Node]:
        return (node for node in self._maybe_with_key(key) if key in keys_of(node))

    def _maybe_with_key(self, key: str | int) -> Iterable[Node]:
        if self._by_key is not None:
            return self._by_key.holders(key)
        needle = needle_for(key) if isinstance(key, str) else ()
        # With nothing to look for in the bytes, a scan decodes every key too.
        self._key_lookups += 1 if needle else _SCANS_BEFORE_KEY_TABLE // 2
        if self._key_lookups > _SCANS_BEFORE_KEY_TABLE:
            self._by_key, self._heads = KeyTable(self.nodes), None
            return self._by_key.holders(key)
        if not needle or len(self.nodes) <= _SHORT_LIST:
            return (node for node in tracked(self.nodes) if may_hold(node, needle))
        self._heads = self._heads or Heads(self.nodes)
        stored = set["Node"]().union(*map(self._heads.holders, needle[0]))
        found = [node for node in self.nodes if node in stored or node._state]
        self._key_lookups += _SCANS_BEFORE_KEY_TABLE * len(found) // len(self.nodes)  # these are decoded
        return found


def may_hold(node: Node, needle: Needle, below: bool = False, any_case: bool = False) -> bool:
    """False if the source bytes rule out that the node, or one `below` it, has the needle's text."""
    record = node._record
    if record is None or node._dirty:
        return True
    source, start, end = node._table.document._source, record[1], record[3] if below else record[2]
    # What is long is mostly arrays, which the caller steps over by asking about each child.
    if end - start > _SHORT_BYTES and (
        source.is_bulk(record) or (end - start > _LONG_BYTES and record[0] != "Connections")
    ):
        return True
    return source.may_hold(start, end, needle, any_case)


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
