"""A node of a document. Its children and values are decoded when first asked for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING

from ..codec import schema
from ..codec.inference import edited_content, new_content, replaced_content, spliced_content
from ..codec.records import MAX_DEPTH, NO_VALUES, TOO_DEEP, Content, Draft, Patch, Record, Value
from ..codec.types import fit_all, is_sequence, same_content
from ..errors import FbxError, require
from ..progress import tracked
from . import query
from .children import ChildList
from .journal import Change, State, state_from, untouched
from .values import Values
from .walking import walk

if TYPE_CHECKING:
    from .document import Document
    from .shelf import Shelf


class Node:
    """There is one object per node, so nodes compare by identity. Get them from a `Document`."""

    __slots__ = ("_child_list", "_dirty", "_edited", "_row", "_shelf", "_state")

    _shelf: Shelf
    _row: int
    _state: State | None  # None until the node is edited
    _edited: Content | None  # the values in effect, if those are not the source's
    _child_list: ChildList | None
    _dirty: bool  # this node or one below it has been edited

    def __repr__(self) -> str:
        return f"<Node {self.path}>"

    @property
    def name(self) -> str:
        return self._shelf.names[self._row] if self._state is None else self._state.name

    @name.setter
    def name(self, name: str) -> None:
        with self._editing():
            self._check_name(name)
        if name != self.name:
            self._change(self._current_state()._replace(name=name))

    @property
    def values(self) -> Values:
        """A list whose changes are edits: `node.values[4] = 100.0`."""
        values = Values((self._edited or self._shelf.decoded[self._row] or self._source_content()).values)
        values._node = self
        return values

    @values.setter
    def values(self, values: Sequence[Value]) -> None:
        self.set(values)

    @property
    def types(self) -> str:
        """One binary type code per value; in an ASCII file, the codes it would have in binary."""
        return (self._edited or self._shelf.decoded[self._row] or self._source_content()).types

    @property
    def array_shape(self) -> tuple[str, int] | None:
        """The type code and length of the node's array, usually without decoding it. None if it has none."""
        if declared := self._declared_array():
            return declared
        content = self._content()
        return (content.types, content.values[0].size) if content.is_array else None

    @property
    def document(self) -> Document:
        return self._shelf.document

    @property
    def parent(self) -> Node | None:
        """None for a top-level node, and for one that was removed."""
        parent = self._parent
        return parent if parent and parent._shelf.holder and self._is_present() else None

    @property
    def children(self) -> list[Node]:
        return self._children().present() if self._child_list or self._has_block() else []

    @property
    def has_children(self) -> bool:
        return self._may_have_children() and any(child._is_present() for child in self._children().nodes)

    @property
    def exists(self) -> bool:
        """False once this node, or one above it, has been removed."""
        node = self if self._shelf.document._has_had_removals else None
        while node and (node._state is None or node._state.present):
            node = node._parent
        return node is None

    @property
    def path(self) -> str:
        """The path that finds exactly this node. For a removed node, where it stood."""
        steps, node = [], self
        while parent := node._parent:
            steps.append(parent._children().step_to(node))
            node = parent
        return "/".join(reversed(steps))

    def find(self, path: str) -> Node | None:
        """The first node below this one that the path matches."""
        return next(query.select(self, path), None)

    def find_all(self, path: str) -> list[Node]:
        return list(query.select(self, path))

    def walk(self) -> Iterator[Node]:
        """Every node below this one, in file order. Decodes no values."""
        return walk(self)

    def set(self, values: Sequence[Value], types: str | None = None) -> None:
        """Replace all values. Without `types`, each keeps the type of the value it replaces."""
        with self._editing():
            values = _as_values(values, types)
            if types is None:
                version = self.document.version
                self._set_content(edited_content(self._parent_name(), self.name, self._content(), values, version))
            else:
                self._set_content(Content(fit_all(values, types), types))

    def add(
        self, name: str, values: Sequence[Value] = (), types: str | None = None, *, index: int | None = None
    ) -> Node:
        """Insert a child before the one at `index`, or last. Without `types`, it gets those the SDK gives it."""
        with self._editing():
            self._check_name(name)
            values = _as_values(values, types)
            if types is None:
                content = new_content(self.name, name, values, self.document.version)
            else:
                content = Content(fit_all(values, types), types)
            return self._insert(Draft(None, name, content, None), self._slot(index))

    def add_text(self, text: str, *, index: int | None = None) -> list[Node]:
        """Insert children that are written as ASCII FBX."""
        return self.add_drafts(self.read_text(text), index=index)

    def read_text(self, text: str) -> list[Draft]:
        """ASCII FBX as drafts, typed as children of this node."""
        from ..codec.fragments import read_fragment

        try:
            return read_fragment(text, self.name, self.document.version)
        except FbxError as error:
            place = ", ".join(filter(None, ["the new text", error.place]))
            raise FbxError(error.cause, file=self.document._source.file, place=place) from None

    def add_drafts(self, drafts: Sequence[Draft], *, index: int | None = None) -> list[Node]:
        with self._editing(), self.document.edit("Add"):
            first = self._slot(index)
            return [self._insert(draft, slot) for slot, draft in enumerate(tracked(drafts), first)]

    def remove(self) -> None:
        """Remove this node and those below it. Nothing that refers to it changes."""
        with self._editing():
            self._change(self._current_state()._replace(present=False))

    def error(self, cause: str) -> FbxError:
        """An error that names this node's file and path."""
        return FbxError(cause, file=self.document._source.file, place=self.path)

    @property
    def _record(self) -> Record | None:
        """None for a node that was added."""
        return self._shelf.records[self._row]

    @property
    def _parent(self) -> Node | None:
        """The document's hidden root for a top-level node."""
        return self._shelf.parent_of(self._row)

    @property
    def _decoded(self) -> Content | None:
        """The values in the source, once they have been read."""
        return self._shelf.decoded[self._row]

    def _content(self) -> Content:
        return self._edited or self._shelf.decoded[self._row] or self._source_content()

    def _content_in(self, state: State) -> Content:
        current = self._state
        if current and self._edited and state.content is current.content and state.patch is current.patch:
            return self._edited
        content = state.content or self._source_content()
        return state.patch.applied_to(content) if state.patch else content

    def _declared_array(self) -> tuple[str, int] | None:
        is_undecoded = self._decoded is None and self._edited is None
        return self.document._source.declared_array(self._record) if self._record and is_undecoded else None

    def _source_content(self) -> Content:
        return self._shelf.decoded[self._row] or self._shelf.decode(self._row)

    def _small_values(self) -> tuple[Value, ...]:
        """The values, unless that would mean decoding an array or raw data."""
        record = None if self._edited else self._record
        return () if record and self._shelf.document._source.is_bulk(record) else self._content().values

    def _children(self) -> ChildList:
        while self._child_list is None:
            shelf = self._shelf
            nodes = shelf.children_of(self)
            # While that was paused at a checkpoint, other work may have read the list or indexed the section.
            if self._child_list is None and self._shelf is shelf:
                self._child_list = ChildList(nodes)
        return self._child_list

    def _may_have_children(self) -> bool:
        return self._child_list is not None or self._has_block()

    def _has_block(self) -> bool:
        """Whether the node was read or added with a block, which stays when its last child goes."""
        return self._shelf.has_block(self._row) or (self._state is not None and self._state.block)

    def _is_present(self) -> bool:
        return self._state is None or self._state.present

    def _parent_name(self) -> str:
        return self._parent.name if self._parent else ""

    def _lineage(self) -> Iterator[Node]:
        node: Node | None = self
        while node:
            yield node
            node = node._parent

    def _depth(self) -> int:
        return self._shelf.depth_of(self._row)

    def _current_state(self) -> State:
        return self._state or untouched(self._shelf.names[self._row])

    def _editing(self) -> _Naming:
        """Refuse to edit a removed node, and say which node a refusal is about."""
        if not self.exists:
            raise self.error("this node has been removed")
        return _Naming(self)

    def _check_name(self, name: str) -> None:
        require(name, str, "a node's name")
        self.document._source.check_name(name)

    def _splice(self, where: slice, new: Sequence[Value]) -> None:
        with self._editing():
            old = self._content()
            if not (content := replaced_content(old, where, new)):
                content = spliced_content(self._parent_name(), self.name, old, where, new, self.document.version)
            self._set_content(content)

    def _set_content(self, content: Content) -> None:
        old = self._content()
        if same_content(content, old):
            return
        before, is_array, kept, patch = self._current_state(), content.is_array, None, None
        if is_array and not old.is_array and (self._has_block() or self.has_children):
            raise FbxError("a node with a block cannot hold an array")
        if self._edited and self._decoded and same_content(content, self._source_content()):
            pass
        elif is_array and (patch := Patch.between(self._content_in(before._replace(patch=None)), content)):
            kept = before.content
        else:
            kept = self._shelf.document._source.storable(content)
        after = state_from((before.name, kept, before.present, before.block, patch))
        self._shelf.document._journal.apply(Change(self, before, after))

    def _slot(self, index: int | None) -> int:
        require(0 if index is None else index, Integral, "`index`")
        return self._children().slot(index) if self._may_have_children() else 0

    def _insert(self, draft: Draft, slot: int) -> Node:
        self._check_name(draft.name)
        content = self.document._source.storable(draft.content or NO_VALUES)
        if not self._may_have_children() and self.array_shape:
            raise FbxError("a node that holds an array cannot have children")
        if self._depth() >= MAX_DEPTH:
            raise FbxError(TOO_DEEP)
        wants_block = draft.children is not None or schema.needs_block(self.name, draft.name, content.values)
        child = self._shelf.new_child(self)
        child._state = State(draft.name, content, present=False, block=wants_block and not content.is_array)
        self._children().nodes.insert(slot, child)
        child._change(child._state._replace(present=True))
        for position, grandchild in enumerate(tracked(draft.children or ())):
            assert isinstance(grandchild, Draft)
            child._insert(grandchild, position)
        return child

    def _change(self, state: State) -> None:
        self.document._journal.apply(Change(self, self._current_state(), state))

    def _enter(self, state: State, before: State) -> None:
        """The one place where a node changes. An edit goes through the journal, which calls this to do and undo."""
        document, parent = self._shelf.document, self._shelf.parent_of(self._row)
        document._saved_states.setdefault(self, before)
        document._touched[self] = None
        document._revision += 1
        if not state.present:
            document._has_had_removals = True
        self._edited = self._content_in(state) if state.patch else state.content
        self._state, self._dirty = state, True
        if parent:
            (parent._child_list or parent._children()).note_change(
                self, state.name != before.name or state.present != before.present
            )
        while parent and not parent._dirty:
            parent._dirty, parent = True, parent._parent


class _Naming:
    """A class, since a generator's `with` block takes as long as the edit in it."""

    __slots__ = ("_node",)

    def __init__(self, node: Node) -> None:
        self._node = node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, FbxError) and not error.place:
            raise self._node.error(error.cause) from None


def _as_values(values: Sequence[Value], types: str | None) -> list[Value]:
    """A numpy array is one value, unless `types` has a code for each element; an array's code takes a flat list."""
    if not is_sequence(values):
        raise FbxError("values are given as a list, even a single one")
    if types is None:
        return [values] if hasattr(values, "dtype") else list(values)
    require(types, str, "`types`")
    return [values] if types.islower() and not (len(values) == 1 and is_sequence(values[0])) else list(values)
