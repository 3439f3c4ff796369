"""A hierarchy as a flat list of the rows that are unfolded."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from ..tree.node import Node

GROUP_SIZE = 500  # a longer child list folds into groups, which keeps the rows few


class Hierarchy(Protocol):
    """Its items are anything hashable, and None is the top."""

    def children(self, item: Any) -> Sequence[Hashable]: ...

    def has_children(self, item: Any) -> bool: ...

    def node_of(self, item: Any) -> Node: ...

    def note_on(self, item: Any) -> str:
        """What to add to the node's own label here."""

    def trail_to(self, node: Node) -> Sequence[Hashable]:
        """The items from the top down to the one that stands for the node."""


class Group(NamedTuple):
    parent: Hashable
    start: int


class Row(NamedTuple):
    item: Hashable
    depth: int
    size: int = 0  # how many items a group holds


class Outline:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        self.rows: list[Row] = []
        self.unfolded: set[Hashable] = set()
        self._selected: Hashable = None
        self._opened_groups: set[Hashable] = set()  # by the last `reveal`
        self.selected_index = -1
        self.refresh()

    def refresh(self) -> None:
        self.rows = list(self._walk())
        self._find_selected()

    def select(self, index: int) -> None:
        self._selected, self.selected_index = self.rows[index].item, index

    def node_at(self, index: int) -> Node | None:
        item = self.rows[index].item
        return None if isinstance(item, Group) else self.hierarchy.node_of(item)

    def can_unfold(self, item: Hashable) -> bool:
        return isinstance(item, Group) or self.hierarchy.has_children(item)

    def toggle(self, item: Hashable) -> None:
        self.unfolded ^= {item}
        self._opened_groups.discard(item)
        self.refresh()

    def fold_all(self) -> None:
        self.unfolded.clear()
        self.refresh()

    def reveal(self, node: Node | None) -> None:
        """Select the node's row, and unfold whatever hides it."""
        trail = self.hierarchy.trail_to(node) if node else []
        self._selected = trail[-1] if trail else None
        self._find_selected()
        if self.selected_index >= 0 or not trail:
            return
        groups: set[Hashable] = set()
        for parent, child in zip([None, *trail], trail, strict=False):
            position = self.hierarchy.children(parent).index(child)
            groups.add(Group(parent, position - position % GROUP_SIZE))
        # Stepping through search hits would otherwise unfold a whole large file, group by group.
        self.unfolded -= self._opened_groups
        self._opened_groups = groups - self.unfolded
        self.unfolded |= groups | set(trail[:-1])
        self.refresh()

    def _find_selected(self) -> None:
        self.selected_index = next((index for index, row in enumerate(self.rows) if row.item == self._selected), -1)

    def _walk(self) -> Iterator[Row]:
        """Without recursion, since a chain of bones may be of any length. An item inside itself stays folded."""
        open_lists: dict[Hashable, Iterator[Row]] = {None: self._rows_below(None, 0)}
        while open_lists:
            row = next(open_lists[next(reversed(open_lists))], None)
            if row is None:
                open_lists.popitem()
                continue
            yield row
            if row.item in self.unfolded and row.item not in open_lists:
                open_lists[row.item] = self._rows_below(row.item, row.depth + 1)

    def _rows_below(self, item: Hashable, depth: int) -> Iterator[Row]:
        if isinstance(item, Group):
            members = self.hierarchy.children(item.parent)[item.start : item.start + GROUP_SIZE]
            return (Row(child, depth) for child in members)
        children = self.hierarchy.children(item)
        if len(children) <= GROUP_SIZE:
            return (Row(child, depth) for child in children)
        starts = range(0, len(children), GROUP_SIZE)
        return (Row(Group(item, start), depth, min(GROUP_SIZE, len(children) - start)) for start in starts)
