"""The edits in effect, as `old → new`, or for an undo step with many as a summary."""

from typing import NamedTuple, TypeAlias

from ..escapes import printable
from ..progress import tracked
from ..scene.properties import value_start
from ..summary import ChangeGroup, summarized
from ..tree.document import Document
from ..tree.journal import Change, Step
from ..tree.node import Node
from .labels import title_of

Entry: TypeAlias = tuple[str, Change | ChangeGroup]  # with the label of its undo step

_ICONS = {"set": "GREASEPENCIL", "rename": "FONT_DATA", "add": "ADD", "remove": "REMOVE"}


class ChangeRow(NamedTuple):
    title: str
    icon: str
    text: str
    node: Node | None  # where a click goes


class ChangeList:
    """The entries of each undo step are kept, since summing up a large one takes a while."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_first_change: dict[Change, list[Entry]] = {}

    def entries(self) -> list[Entry]:
        """The newest step first."""
        known, steps = self._by_first_change, self._document.steps[::-1]
        found = {step.changes[0]: known.get(step.changes[0]) or _entries_of(step) for step in tracked(steps)}
        self._by_first_change = found
        return [entry for entries in found.values() for entry in entries]


def _entries_of(step: Step) -> list[Entry]:
    """A node that came with an added one is not listed by itself."""
    added = {change.node for change in step.changes if change.kind == "add"}
    changes = [change for change in step.changes if change.kind != "add" or change.node.holder not in added]
    entries = summarized(changes)
    return [(step.label, entry) for entry in (entries[::-1] if entries == changes else entries)]


def change_row(label: str, change: Change | ChangeGroup) -> ChangeRow:
    target = change.node.nearest_existing()
    if isinstance(change, ChangeGroup):
        return ChangeRow(printable(label), _ICONS[change.kind], change.text[0].upper() + change.text[1:], target)
    changed = change.node.document.scene.object_of(target)
    owner = changed.node if changed else None if value_start(change.node) else change.node.holder
    is_named = owner and owner is not change.node and owner.name not in ("Objects", "Connections")
    where = f"{title_of(owner)}: " if owner and is_named else ""
    return ChangeRow(where + title_of(change.node), _ICONS[change.kind], " → ".join(change.texts()), target)
