"""The rows of the tree: which are unfolded, which are selected, and which are in view."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from ...tree.node import Node
from .trees import Branch, NodeTree, SceneTree

GROUP_SIZE = 500  # a longer child list folds into groups, which keeps the rows few
_MOST_UNFOLDED_AT_ONCE = 2000
_ROWS_AROUND = 2  # that are kept in view beside a row that is gone to

Item: TypeAlias = Any  # a `Group`, a `Node` of the raw tree or a `Branch` of the scene; None is the top


class Group(NamedTuple):
    parent: Item
    start: int


class Row(NamedTuple):
    item: Item
    depth: int
    size: int = 0  # how many items a group holds


def node_of(item: Item) -> Node | None:
    return None if isinstance(item, Group) else item.node if isinstance(item, Branch) else item


class Outline:
    """A tree as a flat list of the rows that are unfolded. `height` of them are in view, starting at `top`."""

    def __init__(self, tree: NodeTree | SceneTree) -> None:
        self.tree = tree
        self.rows: list[Row] = []
        self.unfolded: set[Item] = set()
        self.selected: dict[Item, None] = {}  # in the order they were chosen; the last is the active one
        self.selected_index = -1  # of the active one
        self.top, self.height = 0, 12
        self._opened_groups: set[Item] = set()  # by the last `reveal`
        self.refresh()

    @property
    def active(self) -> Item:
        return next(reversed(self.selected), None)

    @property
    def in_view(self) -> range:
        return range(self.top, min(self.top + self.height, len(self.rows)))

    def refresh(self) -> None:
        self.rows = list(self._walk())
        self._find_active()

    def scroll_to(self, top: int) -> None:
        self.top = max(0, min(top, len(self.rows) - self.height))

    def scroll_bar(self) -> list[tuple[int, bool]]:
        """Beside each row in view: the `top` that this place stands for, and whether the handle covers it."""
        last = max(self.top, len(self.rows) - self.height)
        tops = [round(place * last / (self.height - 1)) for place in range(self.height if last else 0)]
        nearest = min(tops, key=lambda top: abs(top - self.top), default=0)
        return [(top, top == nearest) for top in tops]

    def select(self, index: int, extend: bool = False, as_range: bool = False) -> None:
        """With `extend` the row is added or taken out, and `as_range` adds all from the active row to it."""
        start = self.selected_index if as_range and self.selected_index >= 0 else index
        step = 1 if index >= start else -1
        self._choose([self.rows[at].item for at in range(start, index + step, step)], extend or as_range, extend)

    def node_at(self, index: int) -> Node | None:
        return node_of(self.rows[index].item)

    def parent_index(self, index: int) -> int:
        """A row at the top is its own parent."""
        return next((at for at in range(index, -1, -1) if self.rows[at].depth < self.rows[index].depth), index)

    def read_below(self, item: Item) -> None:
        """The slow part of unfolding."""
        if not isinstance(item, Group):
            self.tree.children(item)

    def can_unfold(self, item: Item) -> bool:
        return isinstance(item, Group) or self.tree.has_children(item)

    def toggle(self, item: Item) -> None:
        """The rows above stay where they are, even if that leaves room at the end."""
        self.unfolded ^= {item}
        self._opened_groups.discard(item)
        self.refresh()

    def unfold_below(self, item: Item, most_rows: int = _MOST_UNFOLDED_AT_ONCE) -> None:
        """Level by level, for as long as a whole level fits in that many rows."""
        level, seen, count = [item], set(), 0
        while level:
            below = [row.item for one in level for row in self._rows_below(one, 0)]
            count += len(below)
            if count > most_rows:
                break
            self.unfolded.update(level)
            seen.update(level)
            level = [one for one in below if one not in seen and self.can_unfold(one)]
        self.refresh()

    def fold_all(self) -> None:
        self.unfolded.clear()
        self.refresh()
        self.top = 0

    def reveal(self, node: Node | None, extend: bool = False) -> None:
        """Select the node's row, unfold whatever hides it, and bring it into view."""
        lineage: list[Item] = self.tree.lineage_of(node, self.active) if node else []
        self._choose(lineage[-1:], extend, extend)
        if lineage and lineage[-1] not in self.selected:
            return
        if self.selected_index < 0 and lineage:
            groups: set[Item] = set()
            for parent, child in zip([None, *lineage], lineage, strict=False):
                position = self.tree.children(parent).index(child)
                groups.add(Group(parent, position - position % GROUP_SIZE))
            # Stepping through search hits would otherwise unfold a whole large file, group by group.
            self.unfolded -= self._opened_groups
            self._opened_groups = groups - self.unfolded
            self.unfolded |= groups | set(lineage[:-1])
            self.refresh()
        self.show_active(_ROWS_AROUND)

    def show_active(self, margin: int = 0) -> None:
        index = self.selected_index
        if index >= 0 and index not in self.in_view:
            self.scroll_to(index - margin if index < self.top else index + margin + 1 - self.height)

    def forget_removed(self) -> None:
        self.selected = {item: None for item in self.selected if (node := node_of(item)) is None or node.exists}
        self.refresh()
        if self.top >= len(self.rows):
            self.scroll_to(self.top)

    def _choose(self, items: list[Item], keeps_others: bool, toggles: bool) -> None:
        was_selected = len(items) == 1 and items[0] in self.selected
        if not keeps_others:
            self.selected = {}
        for item in items:
            self.selected.pop(item, None)
            if not (toggles and was_selected):
                self.selected[item] = None
        self._find_active()

    def _find_active(self) -> None:
        active = self.active
        self.selected_index = next((index for index, row in enumerate(self.rows) if row.item == active), -1)

    def _walk(self) -> Iterator[Row]:
        """The rows in order, with no recursion, as a chain of bones can be long. An item inside itself stays folded."""
        open_lists: dict[Item, Iterator[Row]] = {None: self._rows_below(None, 0)}
        while open_lists:
            row = next(open_lists[next(reversed(open_lists))], None)
            if row is None:
                open_lists.popitem()
                continue
            yield row
            if row.item in self.unfolded and row.item not in open_lists:
                open_lists[row.item] = self._rows_below(row.item, row.depth + 1)

    def _rows_below(self, item: Item, depth: int) -> Iterator[Row]:
        if isinstance(item, Group):
            members = self.tree.children(item.parent)[item.start : item.start + GROUP_SIZE]
            return (Row(child, depth) for child in members)
        children = self.tree.children(item)
        if len(children) <= GROUP_SIZE:
            return (Row(child, depth) for child in children)
        starts = range(0, len(children), GROUP_SIZE)
        return (Row(Group(item, start), depth, min(GROUP_SIZE, len(children) - start)) for start in starts)
