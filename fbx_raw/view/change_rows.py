"""The edits in effect, as actions. Each unfolds to its changes, or to a summary if it made many."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..escapes import printable
from ..progress import tracked
from ..scene.objects import is_object, without_class
from ..scene.properties import PROPERTY_LISTS, value_start
from ..summary import FEW, ChangeGroup, in_one_line, summarized
from ..tree.display import quoted
from ..tree.document import Document
from ..tree.journal import Change, Step
from ..tree.node import Node
from .labels import capitalized, title_of
from .pager import Pager
from .selection.curves import animation_title, is_animation

_ICONS = {"set": "GREASEPENCIL", "rename": "FONT_DATA", "add": "ADD", "remove": "REMOVE"}
_COMMA_OUTSIDE_QUOTES = re.compile(r'("[^"]*")|,(?! )')


class ChangeRow(NamedTuple):
    title: str  # empty for a summary
    icon: str
    lines: list[str]
    node: Node | None  # where a click goes


class Action(NamedTuple):
    """What one Undo takes back."""

    number: int  # from 0, in the order they were made
    title: str
    change_count: int
    rows: list[ChangeRow]


class ChangeList:
    def __init__(self, document: Document) -> None:
        self.pager = Pager(10)
        self._document = document
        # Both by a step's first change. Summing up a large step takes a while, so that is kept.
        self._entries: dict[Change, list[Change | ChangeGroup]] = {}
        self._unfolded: set[Change] = set()

    def page(self) -> list[Action]:
        """The newest first."""
        steps = list(enumerate(self._document.steps))[::-1]
        in_effect = (step.changes[0] for _, step in steps)
        self._entries = {first: self._entries[first] for first in in_effect if first in self._entries}
        return [self._action(number, step) for number, step in tracked(steps[self.pager.fit(len(steps))])]

    def is_unfolded(self, number: int) -> bool:
        return any(step.changes[0] in self._unfolded for step in self._document.steps[number : number + 1])

    def toggle(self, number: int) -> None:
        self._unfolded ^= {step.changes[0] for step in self._document.steps[number : number + 1]}

    def _action(self, number: int, step: Step) -> Action:
        entries = self._entries[step.changes[0]] = self._entries.get(step.changes[0]) or _entries_of(step)
        return Action(number, action_title(step, entries), len(step.changes), list(map(_row, entries)))


def in_brief(changes: Sequence[Change]) -> str:
    """For the message after an edit."""
    names = [_names(change) for change in changes if change.node.name != "Connect"] if len(changes) <= FEW else []
    if names and all(names):
        return "; ".join(dict.fromkeys("renamed {} to {}".format(*pair) for pair in names if pair))
    return in_one_line(changes)


def _names(change: Change) -> tuple[str, str] | None:
    """An object's old name and its new one, if nothing else of it has changed."""
    if change.kind != "set" or not is_object(change.node) or len(change.old) != len(change.new):
        return None
    differing = [(old, new) for old, new in zip(change.old[:-1], change.new[:-1], strict=True) if old != new]
    if len(differing) != 1 or change.old[-1] != change.new[-1] or not all(isinstance(one, str) for one in differing[0]):
        return None
    old, new = (quoted(without_class(name)) for name in differing[0])
    return None if old == new else (old, new)


def _entries_of(step: Step) -> list[Change | ChangeGroup]:
    """A node that came with an added one is not listed by itself, but a property goes before the list made for it."""
    added = {change.node for change in step.changes if change.kind == "add"}
    lists = {node for node in added if node.name in PROPERTY_LISTS and node.holder not in added and node.children}
    added -= lists
    untold = lists | {node for node in added if node.holder in added}
    return summarized([change for change in step.changes if change.kind != "add" or change.node not in untold])


def action_title(step: Step, entries: list[Change | ChangeGroup] | None = None) -> str:
    """With the object or the node that the step is about, if that is one."""
    entries = entries or _entries_of(step)
    label, nodes = printable(step.label), {entry.node for entry in entries if isinstance(entry, Change)}
    if any(isinstance(entry, ChangeGroup) for entry in entries):
        subjects = {entry.subject for entry in entries[:1] if isinstance(entry, ChangeGroup)}
    else:
        subjects = {_subject_of(node) for node in nodes} - {None}
        if len(nodes) == 1 and nodes != subjects and label in ("Set", "Set Property"):
            label = f"Set {title_of(nodes.pop())}"
        subjects = subjects or set(nodes)
    subject = subjects.pop() if len(subjects) == 1 else None
    return f"{label}: {_name_of(subject)}" if subject else label


def _name_of(subject: Node) -> str:
    if subject.exists and is_animation(subject):
        return animation_title(subject)
    return title_of(subject).removeprefix(f"{subject.name} ")


def _subject_of(node: Node | None) -> Node | None:
    """The object or curve that it is a part of, or was."""
    while node and not (is_object(node) or node.name == "Channel"):
        node = node.holder
    return node


def _row(change: Change | ChangeGroup) -> ChangeRow:
    target, icon = change.node.nearest_existing(), _ICONS[change.kind]
    if isinstance(change, ChangeGroup):
        return ChangeRow("", icon, [capitalized(change.text)], target if target is change.node else None)
    owner = _subject_of(change.node) or (None if value_start(change.node) else change.node.holder)
    is_named = owner and owner is not change.node and owner.name not in ("Objects", "Connections")
    where = f"{_name_of(owner)}: " if owner and is_named else ""
    # With a space after each comma, a line can be broken between two numbers.
    old, new = (_COMMA_OUTSIDE_QUOTES.sub(lambda match: match[1] or ", ", text) for text in change.texts())
    old, new = _names(change) or (old, new)
    lines = {"add": [f"Added: {new}"], "remove": [f"Removed: {old}"]}.get(change.kind, [f"Was {old}", f"Now {new}"])
    return ChangeRow(where + title_of(change.node), icon, lines, target)
