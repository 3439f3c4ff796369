"""Making a document's changes again on a separate one, to see how things stood at each."""

from collections import deque

from ..codec.records import NO_VALUES
from ..progress import checkpoint
from .document import Document
from .journal import Change, State
from .node import Node


class Replay:
    """Its document starts as the original was opened. The original is only read."""

    def __init__(self, original: Document) -> None:
        self.document = Document(original._source)
        self._twins = {original._root: self.document._root}
        self._unmade = deque(original.changes)

    def twin_of(self, node: Node) -> Node | None:
        """None for what stands outside the tree, such as the format."""
        if node not in self._twins and node._parent and (holder := self.twin_of(node._parent)):
            self._pair_children(node._parent, holder)
        return self._twins.get(node)

    def make_all_before(self, change: Change) -> None:
        """It only goes forward."""
        while self._unmade[0] is not change:
            self.make_next()
            checkpoint()

    def make_next(self) -> Change | None:
        """Returns it as a change of the twin."""
        change = self._unmade.popleft()
        twin = self.twin_of(change.node)
        if twin is None:
            return None
        twin._enter(change._after, change._before)
        return Change(twin, change._before, change._after)

    def _pair_children(self, parent: Node, holder: Node) -> None:
        """Added children stand in their places from the start, absent until their change is made."""
        originals, stored = parent._children().nodes, iter(holder._children().nodes.copy())
        children = holder._children()
        new = iter(holder._table.new_children(holder, len(originals)))
        children.nodes[:] = [next(stored if node._record or node._table.is_unpacked else new) for node in originals]
        for node, twin in zip(originals, children.nodes, strict=True):
            self._twins[node] = twin
            if twin._record is None and not twin._table.is_unpacked:
                twin._state = State(node.name, NO_VALUES, present=False, block=node._current_state().block)
                children.note_change(twin, True)
