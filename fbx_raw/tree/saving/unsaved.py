"""What a document has that its file lacks, in a form that another opening of that file can apply."""

from collections.abc import Iterator
from typing import NamedTuple

from ...codec.records import Content, Draft, Patch
from ...progress import tracked
from ..document import Document
from ..journal import Change, State
from ..loading.damaged import uncover_damage
from ..node import Node
from .drafts import snapshot

_CONTAINER = (-2,)
_BACKUPS_APART = (-3,)


class UnsavedEdit(NamedTuple):
    """The net effect of all edits to one node."""

    address: tuple[int, ...]  # its position among its siblings in the file, at each level
    name: str | None = None
    content: Content | None = None
    patch: Patch | None = None
    removed: bool = False
    inserted: Draft | None = None  # goes before the node at the address, which may be one past the last


def unsaved_edits(document: Document) -> list[UnsavedEdit]:
    """In file order."""
    places = _Places(document)
    touched = [node for node in document._saved_states if node._parent and places.is_reachable(node)]
    touched.sort(key=lambda node: (places.address(node), places.of(node).among_all))
    addressed = [(places.address(node), node) for node in touched] + list(_hidden_nodes(document).items())
    edits = [edit for address, node in addressed if (edit := _edit(node, address))]
    if edits and document.damage:
        edits.append(UnsavedEdit(_CONTAINER))  # which says that the addresses are those of what survives
    if edits and document.keeps_backups_apart:
        edits.append(UnsavedEdit(_BACKUPS_APART))
    return edits


def _hidden_nodes(document: Document) -> dict[tuple[int, ...], Node]:
    return {(): document._format, (-1,): document._comments, _CONTAINER: document._container, (-4,): document._arrays}


def apply_edits(document: Document, edits: list[UnsavedEdit], label: str) -> list[Change]:
    """As one undo step, to a document that is as its file has it."""
    with document.edit(label) as changes:
        if any(edit.address == _CONTAINER for edit in edits):
            uncover_damage(document)
        if any(edit.address == _BACKUPS_APART for edit in edits):
            document.keep_backups_apart()
        _apply_all(document, [edit for edit in edits if edit.address != _BACKUPS_APART])
    return changes


def _apply_all(document: Document, edits: list[UnsavedEdit]) -> None:
    lists: dict[Node, list[Node]] = {}

    def node_at(address: tuple[int, ...]) -> Node:
        node = document._root
        for position in address:
            if node not in lists:
                lists[node] = node.children
            node = lists[node][position]
        return node

    changed = [
        (_hidden_nodes(document).get(edit.address) or node_at(edit.address), edit)
        for edit in edits
        if not edit.inserted
    ]
    runs: dict[tuple[Node, int], list[Draft]] = {}
    for edit in edits:
        if edit.inserted:
            runs.setdefault((node_at(edit.address[:-1]), edit.address[-1]), []).append(edit.inserted)
    # From the end, so that the positions before each run still hold.
    for (parent, position), drafts in tracked(list(reversed(runs.items()))):
        parent.add_drafts(drafts, index=position)
    for node, edit in tracked(changed):
        _apply(edit, node)


def _apply(edit: UnsavedEdit, node: Node) -> None:
    if edit.name is not None:
        node.name = edit.name
    if content := (edit.patch.applied_to(node.content()) if edit.patch else edit.content):
        node._set_content(content)
    if edit.removed:
        node.remove()


def _edit(node: Node, address: tuple[int, ...]) -> UnsavedEdit | None:
    saved, current = _saved_state(node), node._current_state()
    if not saved.present:
        return UnsavedEdit(address, inserted=snapshot(node)) if current.present else None
    if not current.present:
        return UnsavedEdit(address, removed=True)
    edit = UnsavedEdit(address, name=None if current.name == saved.name else current.name)
    if current.content is not saved.content or current.patch is not saved.patch:
        content = node.content()
        # Under another name, the file's text may read back as another type than the patch has.
        patch = (
            Patch.between(node._content_in(saved), content) if node._record and node._record[0] == saved.name else None
        )
        return edit._replace(content=None if patch else content, patch=patch)
    return None if edit.name is None else edit


def _saved_state(node: Node) -> State:
    return node.document._saved_states.get(node) or node._current_state()


class _Place(NamedTuple):
    among_saved: int
    among_all: int


class _Places:
    def __init__(self, document: Document) -> None:
        self._touched = document._saved_states
        self._known: dict[Node, _Place] = {}
        self._wanted = {above for node in self._touched for above in node._lineage()}

    def is_reachable(self, node: Node) -> bool:
        """Whether all nodes above this one are both in the file and in the document."""
        return all(above._is_present() and _saved_state(above).present for above in list(node._lineage())[1:])

    def address(self, node: Node) -> tuple[int, ...]:
        return tuple(self.of(above).among_saved for above in node._lineage() if above._parent)[::-1]

    def of(self, node: Node) -> _Place:
        if node not in self._known and node._parent:
            self._known.update(self._places_under(node._parent))
        return self._known[node]

    def _places_under(self, parent: Node) -> Iterator[tuple[Node, _Place]]:
        absent = 0
        for position, child in enumerate(parent._children().nodes):
            if child in self._wanted:
                yield child, _Place(position - absent, position)
            if child._state and not _saved_state(child).present:
                absent += 1
