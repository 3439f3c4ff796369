"""The record of edits, from which undo, redo and the list of changes come."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from ..codec.records import Content, Patch, StoredBlock
from ..errors import FbxError
from . import display
from .rollback import AllOrNothing

if TYPE_CHECKING:
    from .node import Node


class State(NamedTuple):
    """All that can be edited about a node. A removed node stays in its parent's list, so undo finds its place."""

    name: str
    content: Content | None  # None while the values are those of the source
    present: bool
    block: bool | StoredBlock = False  # an added node has a block even with no children, or one that is yet to be read
    patch: Patch | None = None  # on top of the content, so that history holds no copy of a long array per edit


_Fields: TypeAlias = tuple[str, Content | None, bool, bool | StoredBlock, Patch | None]
# From all the fields at once, in a third of the time that the class takes.
state_from: Callable[[_Fields], State] = partial(tuple.__new__, State)


@lru_cache(maxsize=256)
def untouched(name: str) -> State:
    return State(name, None, present=True)


class Change:
    """One edit of one node. It prints as `path: old -> new`."""

    __slots__ = ("_after", "_before", "node")

    def __init__(self, node: Node, before: State, after: State) -> None:
        self.node = node
        self._before = before
        self._after = after

    @property
    def kind(self) -> Literal["set", "rename", "add", "remove"]:
        if self._before.present != self._after.present:
            return "add" if self._after.present else "remove"
        return "set" if self._before.name == self._after.name else "rename"

    @property
    def path(self) -> str:
        return self.node.path or self.node.name

    @property
    def old(self) -> Any:
        """The list of values before the edit; the name for a rename; None for a node that was added."""
        return self._side(self._before)

    @property
    def new(self) -> Any:
        """As `old`, after the edit; None for a node that was removed."""
        return self._side(self._after)

    def __str__(self) -> str:
        return "{}: {} -> {}".format(self.path, *self.texts())

    def texts(self) -> tuple[str, str]:
        """`old` and `new` as short, printable text."""
        if self.kind == "rename":
            old, new = display.quoted(self.old), display.quoted(self.new)
        elif self.kind == "add":
            old, new = "(absent)", display.own_values(self._after.name, self._content(self._after))
        elif self.kind == "remove":
            old, new = display.summary(self.node, own=True), "(removed)"
            if self.node._may_have_children():
                new = "(removed, with the nodes below it)"
        else:
            old, new = display.difference(self._after.name, self._content(self._before), self._content(self._after))
        return old or "(no values)", new or "(no values)"

    def __repr__(self) -> str:
        return f"<Change {self}>"

    def _content(self, state: State) -> Content:
        return self.node._content_in(state)

    def _side(self, state: State) -> Any:
        if self.kind == "rename":
            return state.name
        return list(self._content(state).values) if state.present else None


class Step(NamedTuple):
    """What one undo takes back."""

    label: str
    changes: list[Change]


class Journal:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._open: list[Change] | None = None

    @property
    def changes(self) -> list[Change]:
        return [change for step in self.done for change in step.changes] + (self._open or [])

    @property
    def latest(self) -> Change | None:
        """The last change in effect, which identifies the document's state."""
        return self._open[-1] if self._open else self.done[-1].changes[-1] if self.done else None

    def apply(self, change: Change) -> None:
        change.node._enter(change._after, change._before)
        if self._open is None:
            self._finish(Step(change.kind.title(), [change]))
        else:
            self._open.append(change)

    def undo(self) -> bool:
        step = self._move(self.done, self.undone)
        if step:
            _take_back(step.changes)
        return step is not None

    def redo(self) -> bool:
        step = self._move(self.undone, self.done)
        for change in step.changes if step else ():
            change.node._enter(change._after, change._before)
        return step is not None

    def _move(self, origin: list[Step], target: list[Step]) -> Step | None:
        if self._open is not None:
            raise FbxError("undo and redo cannot be used inside `with doc.edit(...)`")
        if not origin:
            return None
        target.append(origin.pop())
        return target[-1]

    def _finish(self, step: Step) -> None:
        self.done.append(step)
        self.undone.clear()


class OpenStep(AllOrNothing):
    """A `with` block. Nested steps become part of the outermost; one that fails takes back only its own changes."""

    __slots__ = ("_first", "_is_outermost", "_journal", "_label", "_made")

    def __init__(self, journal: Journal, label: str) -> None:
        self._journal, self._label = journal, label

    def __enter__(self) -> list[Change]:  # type: ignore[override]
        """The list is filled when the block ends."""
        journal = self._journal
        self._is_outermost = journal._open is None
        journal._open = [] if journal._open is None else journal._open
        self._first, self._made = len(journal._open), list[Change]()
        super().__enter__()
        return self._made

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        journal, changes = self._journal, self._journal._open or []
        try:
            if error:
                _take_back(changes[self._first :])
                del changes[self._first :]
        finally:
            if self._is_outermost:
                journal._open = None
            super().__exit__(kind, error, traceback)
        self._made += changes[self._first :]
        if self._is_outermost and changes:
            journal._finish(Step(self._label, changes))


def _take_back(changes: list[Change]) -> None:
    for change in reversed(changes):
        change.node._enter(change._before, change._after)
