"""The edits in effect, as `old → new`, or for an undo step with many as a summary."""

from typing import NamedTuple

from ..escapes import printable
from ..progress import tracked
from ..scene.properties import value_start
from ..summary import ChangeGroup, summarized
from ..tree.document import Document
from ..tree.journal import Change
from ..tree.node import Node
from .labels import title_of

_ICONS = {"set": "GREASEPENCIL", "rename": "FONT_DATA", "add": "ADD", "remove": "REMOVE"}


class ChangeRow(NamedTuple):
    title: str
    icon: str
    text: str
    node: Node | None  # where a click goes


def listed_changes(document: Document) -> list[tuple[str, Change | ChangeGroup]]:
    """With their steps' labels, the newest step first. A node that came with an added one is not listed by itself."""
    listed = []
    for step in tracked(document.steps[::-1]):
        added = {change.node for change in step.changes if change.kind == "add"}
        changes = [change for change in step.changes if not _came_with(change, added)]
        entries = summarized(changes)
        listed += [(step.label, entry) for entry in (entries[::-1] if entries == changes else entries)]
    return listed


def change_row(label: str, change: Change | ChangeGroup) -> ChangeRow:
    target = change.node.nearest_existing()
    if isinstance(change, ChangeGroup):
        return ChangeRow(printable(label), _ICONS[change.kind], change.text[0].upper() + change.text[1:], target)
    changed = change.node.document.scene.object_of(target)
    owner = changed.node if changed else None if value_start(change.node) else change.node.holder
    is_named = owner and owner is not change.node and owner.name not in ("Objects", "Connections")
    where = f"{title_of(owner)}: " if owner and is_named else ""
    return ChangeRow(where + title_of(change.node), _ICONS[change.kind], " → ".join(change.texts()), target)


def _came_with(change: Change, added: set[Node]) -> bool:
    return change.kind == "add" and change.node.holder in added
