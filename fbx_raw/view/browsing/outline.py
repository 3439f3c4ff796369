"""The rows of the Nodes panel: the raw tree or the scene, folded and unfolded."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from ...errors import FbxError
from ...escapes import printable
from ...progress import checkpoint, tracked
from ...scene.objects import TOP_IDS, SceneObject, without_class
from ...tree.document import Document
from ...tree.node import Node

GROUP_SIZE = 500  # a longer child list folds into groups, which keeps the rows few
_TAKE_CURVES = "Takes/Take/Model"  # where older files have a model's curves, which are no objects there

Item: TypeAlias = Any  # a `Group`, a `Node` of the raw tree or a `Branch` of the scene; None is the top


class Group(NamedTuple):
    parent: Item
    start: int


class Row(NamedTuple):
    item: Item
    depth: int
    size: int = 0  # how many items a group holds


class Outline:
    """A tree as a flat list of the rows that are unfolded."""

    def __init__(self, tree: "NodeTree | SceneTree") -> None:
        self.tree = tree
        self.rows: list[Row] = []
        self.unfolded: set[Item] = set()
        self._selected: Item = None
        self._opened_groups: set[Item] = set()  # by the last `reveal`
        self.selected_index = -1
        self.refresh()

    def refresh(self) -> None:
        self.rows = list(self._walk())
        self._find_selected()

    def select(self, index: int) -> None:
        self._selected, self.selected_index = self.rows[index].item, index

    def node_at(self, index: int) -> Node | None:
        item = self.rows[index].item
        return None if isinstance(item, Group) else item.node if isinstance(item, Branch) else item

    @property
    def selected_node(self) -> Node | None:
        return self.node_at(self.selected_index) if self.selected_index >= 0 else None

    def read_below(self, item: Item) -> None:
        """The slow part of unfolding."""
        if not isinstance(item, Group):
            self.tree.children(item)

    def can_unfold(self, item: Item) -> bool:
        return isinstance(item, Group) or self.tree.has_children(item)

    def toggle(self, item: Item) -> None:
        self.unfolded ^= {item}
        self._opened_groups.discard(item)
        self.refresh()

    def fold_all(self) -> None:
        self.unfolded.clear()
        self.refresh()

    def reveal(self, node: Node | None) -> None:
        """Select the node's row, and unfold whatever hides it."""
        lineage: list[Item] = self.tree.lineage_of(node) if node else []
        self._selected = lineage[-1] if lineage else None
        self._find_selected()
        if self.selected_index >= 0 or not lineage:
            return
        groups: set[Item] = set()
        for parent, child in zip([None, *lineage], lineage, strict=False):
            position = self.tree.children(parent).index(child)
            groups.add(Group(parent, position - position % GROUP_SIZE))
        # Stepping through search hits would otherwise unfold a whole large file, group by group.
        self.unfolded -= self._opened_groups
        self._opened_groups = groups - self.unfolded
        self.unfolded |= groups | set(lineage[:-1])
        self.refresh()

    def _find_selected(self) -> None:
        self.selected_index = next((index for index, row in enumerate(self.rows) if row.item == self._selected), -1)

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


class NodeTree:
    """Every node, as it stands in the file."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def children(self, item: Node | None) -> list[Node]:
        return (item or self._document).children

    def has_children(self, item: Node) -> bool:
        try:
            return item.has_slow_children or item.has_children
        except FbxError:
            return True  # unfolding it reports the damage

    def lineage_of(self, node: Node) -> list[Node]:
        lineage = [node]
        while parent := lineage[-1].parent:
            lineage.append(parent)
        return lineage[::-1]


class Branch(NamedTuple):
    """An object in one of the places where it is used."""

    node: Node
    parent: Node | None
    note: str = ""  # the parent's property that it feeds, for one


class SceneTree:
    """Models by parent, each with all that is connected to it."""

    def __init__(self, document: Document) -> None:
        self._scene = scene = document.scene.read()
        self._revision, self._structure_revision = document.revision, scene.structure_revision
        self._children: dict[Node | None, list[Branch]] = {None: []}
        self._main_branches: dict[Node, Branch] = {}  # where each object is shown when it is gone to
        self._curves: dict[object, list[tuple[Node, str]]] = {}  # by the model's id, each with its note
        for curves in document.find_all(_TAKE_CURVES):
            if curves.types == "S" and (take := curves.parent):
                name = without_class(take.values[0]) if take.types[:1] == "S" else ""
                self._curves.setdefault(curves.values[0], []).append((curves, f"curves in {name}"))

        objects = sorted(scene.objects(), key=lambda one: one.kind != "Model")
        self._count = len(objects)
        for one in tracked(objects):
            outgoing = one.outgoing
            if not any(found.parent and _holds(found.parent.node, one.node) for found in outgoing):
                # In the oldest files a model is a top-level node, and needs no connection to the top.
                is_placed = one.node.parent is None or any(found.parent_id in TOP_IDS for found in outgoing)
                self._add_top(one, "not connected" if one.kind == "Model" and not is_placed else "")
        for one in objects:
            if one.node not in self._main_branches:
                self._add_top(one, "in a loop of connections")

    @property
    def is_current(self) -> bool:
        """The scene does not count changes to the curves inside takes, so any edit may have touched them."""
        document = self._scene.document
        if self._revision != document.revision and (self._curves or document.find(_TAKE_CURVES)):
            return False
        return self._structure_revision == self._scene.structure_revision

    def children(self, item: Branch | None) -> list[Branch]:
        return self._children[None] if item is None else self._children.get(item.node, [])

    def has_children(self, item: Branch) -> bool:
        return item.node in self._children and (item.parent is None or _holds(item.parent, item.node))

    def note_on(self, item: Branch) -> str:
        """What to add to the node's own label here."""
        shown = self._scene.object_of(item.node)
        if shown and shown.subclass == "Cluster" and not shown.name:
            bones = (self._scene.object_of(branch.node) for branch in self.children(item))
            return printable(", ".join(bone.name for bone in bones if bone))
        return printable(item.note)

    def lineage_of(self, node: Node) -> list[Branch]:
        """The branches from the top down to the node's own. A part of an object leads to the object."""
        above: Node | None = node
        while above and above not in self._main_branches:
            above = above.parent
        lineage = []
        while above:
            lineage.append(self._main_branches[above])
            above = lineage[-1].parent
        return lineage[::-1]

    def _add_top(self, top: SceneObject, note: str) -> None:
        self._main_branches[top.node] = Branch(top.node, None, note)
        self._children[None].append(self._main_branches[top.node])
        waiting = deque([top])
        while waiting:
            parent = waiting.popleft()
            checkpoint(len(self._main_branches), self._count)
            branches = self._branches_of(parent)
            if branches:
                self._children[parent.node] = [branch for branch, _ in branches]
            for branch, child in branches:
                if branch.node not in self._main_branches and _holds(parent.node, branch.node):
                    self._main_branches[branch.node] = branch
                    if child:
                        waiting.append(child)

    def _branches_of(self, parent: SceneObject) -> list[tuple[Branch, SceneObject | None]]:
        branches: dict[Branch, SceneObject | None] = {
            Branch(child.node, parent.node, connection.parent_property): child
            for connection in tracked(parent.incoming)
            if (child := connection.child)
        }
        for curves, note in self._curves.get(parent.id, ()):
            branches[Branch(curves, parent.node, note)] = None
        # What a model is made of comes before the models below it.
        return sorted(branches.items(), key=lambda pair: pair[0].node.name == "Model" and not pair[0].note)


def _holds(parent: Node, child: Node) -> bool:
    """A model belongs under a model. A skin or a layer that it is connected to only refers to it."""
    return child.name != "Model" or parent.name == "Model"
