"""What a document has that its file lacks, in a form that another opening of that file can apply."""

from collections.abc import Iterator
from typing import NamedTuple

from ..codec.records import Content, Draft, Patch
from ..progress import tracked
from .document import Document
from .drafts import snapshot
from .journal import Change, State
from .node import Node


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
    touched = [node for node in document._saved_states if places.is_reachable(node)]
    touched.sort(key=lambda node: (places.address(node), places.of(node).among_all))
    return [edit for node in touched if (edit := _edit(node, places.address(node)))]


def apply_edits(document: Document, edits: list[UnsavedEdit], label: str) -> list[Change]:
    """As one undo step, on top of any edits that the document already has."""
    saved_lists: dict[Node, list[Node]] = {}

    def saved_children(parent: Node) -> list[Node]:
        if parent not in saved_lists:
            saved_lists[parent] = [child for child in parent._children().nodes if _saved_state(child).present]
        return saved_lists[parent]

    with document.edit(label) as changes:
        for edit in tracked(edits):
            parent = document._root
            for position in edit.address[:-1]:
                parent = saved_children(parent)[position]
            siblings, position = saved_children(parent), edit.address[-1]
            if not edit.inserted:
                _apply(edit, siblings[position])
            elif parent.exists:
                following = next((node for node in siblings[position:] if node.exists), None)
                parent.add_drafts([edit.inserted], index=parent.children.index(following) if following else None)
    return changes


def _apply(edit: UnsavedEdit, node: Node) -> None:
    if not node.exists:
        return
    if edit.name is not None:
        node.name = edit.name
    if edit.patch:
        node._set_content(edit.patch.applied_to(node._content_in(_saved_state(node))))
    elif edit.content:
        node._set_content(edit.content)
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
        content = node._content()
        patch = Patch.between(node._content_in(saved), content)
        return edit._replace(content=None if patch else content, patch=patch)
    return None if edit.name is None else edit


def _saved_state(node: Node) -> State:
    return node._document._saved_states.get(node) or node._current_state()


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
