"""A node of a document. Its children and values are decoded when first asked for."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING

from ..codec import schema
from ..codec.inference import edited_content, new_content, replaced_content, spliced_content
from ..codec.records import MAX_DEPTH, NO_VALUES, TOO_DEEP, Content, Draft, Entry, Patch, Record, Value
from ..codec.types import fit_all, is_sequence, same_content
from ..errors import FbxError, require
from ..progress import tracked
from .journal import Change, State, state_from, untouched
from .lookup import query
from .lookup.children import ChildList, Watcher
from .values import Values

if TYPE_CHECKING:
    from ..codec.key_lists import KeyColumns
    from .document import Document
    from .loading.indexed_table import IndexedTable
    from .loading.node_table import NodeTable

_QUICK_BYTES = 1 << 15  # about a millisecond of the slowest decoding


class Node:
    """One entry of a file's tree: a name, a list of values, and child nodes.

    Nodes come from a `Document`. There is one object for each, so nodes compare by identity.
    """

    __slots__ = ("_child_list", "_dirty", "_edited", "_row", "_state", "_table")

    _table: NodeTable
    _row: int
    _state: State | None  # None until the node is edited
    _edited: Content | None  # the values in effect, if those are not the source's
    _child_list: ChildList | None
    _dirty: bool  # this node or one below it has been edited

    def __repr__(self) -> str:
        return f"<Node {self.path}>"

    @property
    def name(self) -> str:
        return self._table.names[self._row] if self._state is None else self._state.name

    @name.setter
    def name(self, name: str) -> None:
        with self._editing():
            self._check_name(name)
        if name != self.name:
            self._change(self._current_state()._replace(name=name))

    @property
    def values(self) -> Values:
        """A list whose changes are edits: `node.values[4] = 100.0`."""
        values = Values((self._edited or self._table.decoded[self._row] or self._source_content()).values)
        values._node = self
        return values

    @values.setter
    def values(self, values: Sequence[Value]) -> None:
        self.set(values)

    @property
    def types(self) -> str:
        """One binary type code per value; in an ASCII file, the codes it would have in binary."""
        return (self._edited or self._table.decoded[self._row] or self._source_content()).types

    @property
    def array_shape(self) -> tuple[str, int] | None:
        """The type code and length of the node's array, usually without decoding it. None if it has none."""
        if declared := self.declared_array():
            return declared
        content = self.content()
        return (content.types, content.values[0].size) if content.is_array else None

    @property
    def document(self) -> Document:
        return self._table.document

    @property
    def parent(self) -> Node | None:
        """None for a top-level node, and for one that was removed."""
        parent = self._parent
        return parent if parent and parent._table.holder and self._is_present() else None

    @property
    def children(self) -> list[Node]:
        if children := self._child_list:
            return children.present()
        return self._children().present() if self._has_block() else []

    @property
    def has_children(self) -> bool:
        if self._child_list is None and self._state is None and not self._table.has_block(self._row):
            return False  # as for most nodes
        return any(map(Node._is_present, self._children().nodes))

    @property
    def exists(self) -> bool:
        """False once this node, or one above it, has been removed."""
        node = self if self._table.document._has_had_removals else None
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

    @property
    def holder(self) -> Node | None:
        """The parent, even of a node that has been removed."""
        parent = self._parent
        return parent if parent and parent._table.holder else None

    @property
    def is_last(self) -> bool:
        """Whether no sibling follows, not even a removed one."""
        return self._parent is None or self._parent._children().nodes[-1] is self

    @property
    def stored_size(self) -> int:
        """In the file as it was opened, with the nodes below it; 0 for a node that was added."""
        record = self._record
        return record[3] - record[1] if record else 0

    @property
    def stored_place(self) -> str | None:
        """A byte offset, or a line and column; None for a node that was added."""
        return self.document._source.place(self._record[1]) if self._record else None

    @property
    def has_slow_values(self) -> bool:
        record = self._record
        if record is None or self._decoded or self._edited:
            return False
        declared = self.declared_array()
        return record[2] - record[1] > _QUICK_BYTES or bool(declared and declared[1] > _QUICK_BYTES)

    @property
    def has_slow_children(self) -> bool:
        record = self._record
        return record is not None and self._child_list is None and record[3] - record[2] > _QUICK_BYTES

    def content(self) -> Content:
        """The values and types at once, without the list that `values` makes: for loops over many nodes."""
        return self._edited or self._table.decoded[self._row] or self._source_content()

    def child_contents(self) -> Iterable[tuple[str, Content]]:
        """The name and values of each child, for loops that have no use for the nodes themselves."""
        return self._table.child_contents(self)

    def declared_array(self) -> tuple[str, int] | None:
        """The type code and length that an undecoded array states."""
        is_undecoded = self._decoded is None and self._edited is None
        return self.document._source.declared_array(self._record) if self._record and is_undecoded else None

    def key_columns(self) -> KeyColumns | None:
        """The unedited `Key` of a version 6 curve without an object for each value, if its keys are all alike."""
        return self.document._source.key_columns(self._record) if self._record and not self._edited else None

    def holds_array(self) -> bool:
        """Without decoding one that the file has under a name that is known for it."""
        record = self._record
        is_bulk = record and not self._edited and self.document._source.is_bulk(record)
        return not schema.holds_raw_data(self.name) if is_bulk else self.content().is_array

    def has_same_bytes(self, other: Node, below: bool = False) -> bool:
        """True proves their values equal, or all the nodes `below` them, without decoding. False proves nothing."""
        mine, theirs = self._table.records[self._row], other._table.records[other._row]
        source, other_source = self._table.document._source, other._table.document._source
        if not (mine and theirs) or self._dirty or other._dirty or source.dialect != other_source.dialect:
            return False
        if below:
            start, end, other_start, other_end = mine[2], mine[3], theirs[2], theirs[3]
        else:
            start, end = mine[1] + source.position_bytes, mine[2]
            other_start, other_end = theirs[1] + source.position_bytes, theirs[2]
        if end - start != other_end - other_start:
            return False
        return source.data.startswith(memoryview(other_source.data)[other_start:other_end], start) or (
            below and source.placeless.startswith(memoryview(other_source.placeless)[other_start:other_end], start)
        )

    def array_fingerprint(self) -> Hashable:
        """Equal for two nodes of a document only if their values are equal. An array is not decoded for this."""
        if self._state is None:
            return self._stored_bytes()
        content = self.content()
        return (content.types, content.values[0].tobytes()) if content.is_array else self

    def nearest_existing(self) -> Node | None:
        """This node, or the lowest one above it that has not been removed."""
        return next((above for above in self._lineage() if above._parent and above.exists), None)

    def find(self, path: str) -> Node | None:
        """The first node below this one that the path matches."""
        return next(query.select(self, path), None)

    def find_all(self, path: str) -> list[Node]:
        return list(query.select(self, path))

    def walk(self) -> Iterator[Node]:
        """Every node below this one, in file order. Decodes no values."""
        return query.walk(self)

    def set(self, values: Sequence[Value], types: str | None = None) -> None:
        """Replace all values. Without `types`, each keeps the type of the value it replaces."""
        with self._editing():
            values = _as_values(values, types)
            if types is None:
                version = self.document.version
                self._set_content(edited_content(self._parent_name(), self.name, self.content(), values, version))
            else:
                self._set_content(Content(fit_all(values, types), types))

    def set_numbers(self, start: int, numbers: Sequence[float]) -> None:
        """As assigning to a slice of `values`, but faster."""
        self._splice(slice(start, start + len(numbers)), numbers)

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
            return self._insert([Draft(None, name, content, None)], self._slot(index))[0]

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
            return self._insert(drafts, self._slot(index)) if drafts else []

    def remove(self) -> None:
        """Remove this node and those below it. Nothing that refers to it changes."""
        with self._editing():
            self._change(self._current_state()._replace(present=False))

    def watch(self, watcher: Watcher) -> None:
        """Have it called in the middle of each edit, undo and redo of a child. It must not edit, pause or fail."""
        children = self._child_list or self._children()
        if watcher not in children.watchers:
            children.watchers += (watcher,)

    def error(self, cause: str) -> FbxError:
        """An error that names this node's file and path."""
        return FbxError(cause, file=self.document._source.file, place=self.path)

    @property
    def _record(self) -> Record | None:
        """None for a node that was added."""
        return self._table.records[self._row]

    @property
    def _parent(self) -> Node | None:
        """The document's hidden root for a top-level node."""
        return self._table.parent_of(self._row)

    @property
    def _decoded(self) -> Content | None:
        """The values in the source, once they have been read."""
        return self._table.decoded[self._row]

    def _stored_bytes(self) -> bytes:
        """With the name, and without what depends on the place in the file. Empty for a node that was added."""
        record, source = self._table.records[self._row], self._table.document._source
        return bytes(source.data[record[1] + source.position_bytes : record[3]]) if record else b""

    def _content_in(self, state: State) -> Content:
        current = self._state
        if current and self._edited and state.content is current.content and state.patch is current.patch:
            return self._edited
        content = state.content or self._source_content()
        return state.patch.applied_to(content) if state.patch else content

    def _source_content(self) -> Content:
        return self._table.decoded[self._row] or self._table.decode(self._row)

    def _small_values(self) -> tuple[Value, ...]:
        """The values, unless that would mean decoding an array or raw data."""
        record = None if self._edited else self._record
        return () if record and self._table.document._source.is_bulk(record) else self.content().values

    def _children(self) -> ChildList:
        while self._child_list is None:
            table = self._table
            nodes = table.children_of(self)
            # While that was paused at a checkpoint, other work may have read the list or indexed the section.
            if self._child_list is None and self._table is table:
                self._child_list = ChildList(nodes)
        return self._child_list

    def _indexed_table(self) -> IndexedTable | None:
        """None unless this is a top-level node whose block has an index. numpy is loaded only for those."""
        document = self._table.document
        if self._table.holder is not document._root or self._record is None:
            return None
        index = document._source.index(self._record)
        # Asked only now, since other work may have got there while this was paused at a checkpoint.
        if index and self not in document._indexed:
            from .loading.indexed_table import IndexedTable

            document._indexed[self] = IndexedTable(self, index)
        return document._indexed.get(self)

    def _may_have_children(self) -> bool:
        return self._child_list is not None or self._has_block()

    def _has_block(self) -> bool:
        """Whether the node was read or added with a block, which stays when its last child goes."""
        return self._table.has_block(self._row) or (self._state is not None and bool(self._state.block))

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
        return self._table.depth_of(self._row)

    def _current_state(self) -> State:
        return self._state or untouched(self._table.names[self._row])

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
            old = self.content()
            if not (content := replaced_content(old, where, new)):
                content = spliced_content(self._parent_name(), self.name, old, where, new, self.document.version)
            self._set_content(content)

    def _set_content(self, content: Content) -> None:
        old = self.content()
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
            kept = self._table.document._source.storable(content)
        after = state_from((before.name, kept, before.present, before.block, patch))
        self._table.document._journal.apply(Change(self, before, after))

    def _slot(self, index: int | None) -> int:
        require(0 if index is None else index, Integral, "`index`")
        return self._children().slot(index) if self._may_have_children() else 0

    def _insert(self, drafts: Sequence[Entry], first_slot: int) -> list[Node]:
        if not self._may_have_children() and self.array_shape:
            raise FbxError("a node that holds an array cannot have children")
        if self._depth() >= MAX_DEPTH:
            raise FbxError(TOO_DEEP)
        document, own_name, checked = self._table.document, self.name, None
        storable, apply = document._source.storable, document._journal.apply
        added, siblings = self._table.new_children(self, len(drafts)), self._children().nodes
        for slot, (child, draft) in enumerate(zip(added, tracked(drafts), strict=True), first_slot):
            assert isinstance(draft, Draft)
            _, name, content, children, stored = draft
            if name is not checked:
                self._check_name(checked := name)
            content = storable(content or NO_VALUES)
            block = stored or (
                (children is not None or schema.needs_block(own_name, name, content.values)) and not content.is_array
            )
            child._state = absent = state_from((name, content, False, block, None))
            siblings.insert(slot, child)
            apply(Change(child, absent, state_from((name, content, True, block, None))))
            if children:
                child._insert(children, 0)
        return added

    def _change(self, state: State) -> None:
        self.document._journal.apply(Change(self, self._current_state(), state))

    def _enter(self, state: State, before: State) -> None:
        """The one place where a node changes. An edit goes through the journal, which calls this to do and undo."""
        document, parent = self._table.document, self._table.parent_of(self._row)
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


def set_arrays(nodes: Iterable[Node], array: Value, code: str) -> None:
    """Give many nodes of a document one array. The change is worked out once for those with the same history."""
    outcomes: dict[Hashable, tuple[State | None, State | None]] = {}  # holds the old state, whose id is in the key
    for node in nodes:
        before = node._state
        history = node._stored_bytes(), id(before)
        if history not in outcomes or not node.exists:
            node.set([array], code)
            outcomes[history] = before, node._state
        elif (after := outcomes[history][1]) and after is not before:
            node._change(after)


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
