"""The node tree as a flat list of the rows that are unfolded."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from ..errors import FbxError
from ..escapes import printable
from ..scene.objects import name_position
from ..scene.properties import value_start
from ..tree import display
from ..tree.document import Document
from ..tree.node import Node

GROUP_SIZE = 500  # a longer child list folds into groups, which keeps the rows few


class Group(NamedTuple):
    parent: Node | None
    start: int


Item: TypeAlias = Node | Group


class Row(NamedTuple):
    item: Item
    depth: int
    size: int = 0  # how many nodes a group holds

    @property
    def can_unfold(self) -> bool:
        try:
            return isinstance(self.item, Group) or self.item.has_children
        except FbxError:
            return True  # unfolding it reports the damage

    @property
    def text(self) -> str:
        """Computed on demand, since only the rows on screen are drawn."""
        if isinstance(self.item, Group):
            return f"{self.item.start:,} to {self.item.start + self.size - 1:,}"
        try:
            return _node_text(self.item)
        except FbxError:
            return f"{printable(self.item.name)}  (damaged)"


class Outline:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.unfolded: set[Item] = set()
        self.rows: list[Row] = []
        self.refresh()

    def refresh(self) -> None:
        self.rows = list(self._rows_below(None, 0))

    def toggle(self, item: Item) -> None:
        if isinstance(item, Node) and not item.has_children:  # raises on damage, before anything changes
            return
        self.unfolded ^= {item}
        self.refresh()

    def reveal(self, node: Node) -> None:
        """Unfold whatever hides the node."""
        child: Node | None = node
        while child:
            parent = child.parent
            position = (parent or self._document).children.index(child)
            self.unfolded.add(Group(parent, position - position % GROUP_SIZE))
            if parent:
                self.unfolded.add(parent)
            child = parent
        self.refresh()

    def index_of(self, item: Item | None) -> int:
        """-1 if the item has no row."""
        return next((index for index, row in enumerate(self.rows) if row.item == item), -1)

    def _rows_below(self, parent: Node | None, depth: int) -> Iterator[Row]:
        children = (parent or self._document).children
        if len(children) <= GROUP_SIZE:
            yield from self._rows_of(children, depth)
            return
        for start in range(0, len(children), GROUP_SIZE):
            members = children[start : start + GROUP_SIZE]
            yield Row(Group(parent, start), depth, len(members))
            if Group(parent, start) in self.unfolded:
                yield from self._rows_of(members, depth + 1)

    def _rows_of(self, nodes: list[Node], depth: int) -> Iterator[Row]:
        for node in nodes:
            yield Row(node, depth)
            if node in self.unfolded:
                yield from self._rows_below(node, depth + 1)


def _node_text(node: Node) -> str:
    if value_start(node):
        return f"{printable(node.values[0])}  {display.summary(node, own=True, separator=', ')}"
    if (position := name_position(node)) is not None:
        name, subclass = node.values[position : position + 2]
        return printable(f"{node.name}  {name.split('::', 1)[-1]}" + (f" ({subclass})" if subclass else ""))
    return f"{printable(node.name)}  {display.summary(node, separator=', ')}".rstrip()
