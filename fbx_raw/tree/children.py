"""One node's children: which of them a path step matches, and the step that singles each one out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

from ..codec.schema import PROPERTY_HEADS
from ..codec.source import needle_for
from .paths import PathStep, Pattern, literal_text

if TYPE_CHECKING:
    from .node import Node

_SCANS_BEFORE_KEY_TABLE = 16  # about as many scans of the bytes as decoding every key costs

_KeyTable: TypeAlias = "dict[str | int, dict[Node, None]]"


class ChildList:
    """Holds removed children too. Tables are built on first use, so that repeated look-ups stay linear overall."""

    __slots__ = ("_by_key", "_key_lookups", "_positions", "_ranks", "is_edited", "nodes")

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.is_edited = False
        self._key_lookups = 0
        # Entries are added but never taken out, so each hit has to be checked.
        self._by_key: _KeyTable | None = None
        self._ranks: dict[Node, int] | None = None
        self._positions: dict[tuple[str, bool], dict[Node, int]] | None = None

    def present(self) -> list[Node]:
        return [node for node in self.nodes if node._is_present()] if self.is_edited else self.nodes.copy()

    def insert(self, node: Node, index: int | None) -> None:
        following = [] if index is None else self.present()[index:]
        self.nodes.insert(self.nodes.index(following[0]) if following else len(self.nodes), node)
        self._ranks = None

    def note_change(self, node: Node, moves: bool) -> None:
        self.is_edited = True
        if moves:
            self._positions = None
        if self._by_key is not None:
            _file_by_keys(self._by_key, node)

    def matching(self, step: PathStep) -> Iterable[Node]:
        """In file order."""
        name, key = step.name, step.key
        if key and key.literal is not None:
            keyed = self._present_with_key(name, key.literal)
            return keyed if step.number is None else list(self._present_with_key(name, step.number)) or keyed
        named = (node for node in self.nodes if name.matches(node._name) and node._is_present())
        if key:
            needle = needle_for("\0".join(key.pieces))
            return (
                node
                for node in named
                if may_hold(node, needle) and any(isinstance(text, str) and key.matches(text) for text in keys_of(node))
            )
        if step.position is None:
            return named
        position = min(step.position, len(self.nodes))
        return islice(named, position, position + 1)

    def step_to(self, node: Node) -> str:
        """A removed node is told apart from all that have stood in this list, the others from those present."""
        name = literal_text(node._name)
        is_removed = not node._is_present()
        # A property or an object is known by its key, even while it is the only one.
        prefers_key = node._name in PROPERTY_HEADS or node._parent_name() == "Objects"
        if not prefers_key and len(self._namesakes(node._name, is_removed)) == 1:
            return name
        for key in keys_of(node):
            rivals = (other for other in self._with_key(key) if other is not node and other._name == node._name)
            if key != "" and not any(is_removed or other._is_present() for other in rivals):
                return f"{name}[{literal_text(key) if isinstance(key, str) else key}]"
        namesakes = self._namesakes(node._name, is_removed)
        return name if len(namesakes) == 1 else f"{name}[#{namesakes[node]}]"

    def _namesakes(self, name: str, with_removed: bool) -> dict[Node, int]:
        if self._positions is None:
            self._positions = {}
        if (name, with_removed) not in self._positions:
            nodes = [node for node in self.nodes if node._name == name and (with_removed or node._is_present())]
            self._positions[name, with_removed] = {node: position for position, node in enumerate(nodes)}
        return self._positions[name, with_removed]

    def _in_file_order(self, nodes: list[Node]) -> list[Node]:
        if len(nodes) < 2:
            return nodes
        if self._ranks is None:
            self._ranks = {node: rank for rank, node in enumerate(self.nodes)}
        return sorted(nodes, key=self._ranks.__getitem__)

    def _present_with_key(self, name: Pattern, key: str | int) -> Iterator[Node]:
        return (node for node in self._with_key(key) if node._is_present() and name.matches(node._name))

    def _with_key(self, key: str | int) -> Iterable[Node]:
        self._key_lookups += 1
        if self._by_key is None and self._key_lookups > _SCANS_BEFORE_KEY_TABLE:
            self._by_key = {}
            for node in self.nodes:
                _file_by_keys(self._by_key, node)
        if self._by_key is None:
            needle = needle_for(key) if isinstance(key, str) else b""
            candidates: Iterable[Node] = (node for node in self.nodes if may_hold(node, needle))
        else:
            candidates = self._in_file_order(list(self._by_key.get(key, ())))
        return (node for node in candidates if key in keys_of(node))


def keys_of(node: Node) -> tuple[str | int, ...]:
    """What `Name[key]` finds the node by, the most readable first: name without class, id, name with class."""
    values = node._small_values()
    first = values[0] if values else None
    if isinstance(first, str):
        _, separator, short_name = first.partition("::")
        return (short_name, first) if separator and node._name not in PROPERTY_HEADS else (first,)
    if not isinstance(first, int):
        return ()
    if len(values) < 2 or not isinstance(values[1], str):
        return (first,)
    _, separator, short_name = values[1].partition("::")
    return (short_name, first, values[1]) if separator else (values[1], first)


def may_hold(node: Node, needle: bytes, below: bool = False, any_case: bool = False) -> bool:
    """False if the source bytes rule out that the node, or one `below` it, has the needle's text."""
    record = node._record
    if record is None or node._dirty:
        return True
    return node._document._source.may_hold(record[1], record[3] if below else record[2], needle, any_case)


def _file_by_keys(table: _KeyTable, node: Node) -> None:
    for key in keys_of(node):
        table.setdefault(key, {})[node] = None
