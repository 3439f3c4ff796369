"""The scene's look-up tables. `follow` keeps one up to date through an edit, or says that it has to be read anew."""

from __future__ import annotations

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING

from ..codec.records import Value
from ..codec.schema import PROPERTY_HEADS
from ..errors import FbxError
from ..progress import tracked
from ..tree.loading.collector import collector_paused
from ..tree.loading.preload import preloaded_children
from .objects import Connection, ObjectId, SceneObject, is_object

if TYPE_CHECKING:
    from ..tree.document import Document
    from ..tree.node import Node
    from .scene import Scene


class ObjectTable:
    """Nodes that are too damaged to read are left out."""

    def __init__(self, scene: Scene) -> None:
        self.by_node: dict[Node, SceneObject] = {}
        self.by_kind: defaultdict[str, dict[SceneObject, None]] = defaultdict(dict)
        self.by_id: dict[ObjectId | None, SceneObject] = {}
        self.twins: dict[ObjectId | None, list[SceneObject]] = {}  # those that share an id; `by_id` has the first
        self._by_name: defaultdict[str, list[SceneObject]] = defaultdict(list)  # under every name that each has had
        self._ranks: dict[SceneObject, int] = {}  # in file order; empty until a name is asked for
        self._is_in_order = True
        self._scene = scene
        for section in scene.document.find_all("Objects"):
            preloaded_children(section)
        self._add(tracked(scene.object_nodes()))

    def listed(self, kind: str | None) -> list[SceneObject]:
        """In file order."""
        if not self._is_in_order:
            self.by_node = {node: self.by_node[node] for node in self._scene.object_nodes() if node in self.by_node}
            self.by_kind.clear()
            for one in self.by_node.values():
                self.by_kind[one.kind][one] = None
            self._is_in_order = True
        return list(self.by_node.values() if kind is None else self.by_kind.get(kind, ()))

    @property
    def by_name(self) -> dict[str, list[SceneObject]]:
        if not self._ranks:
            self._ranks, by_name = dict(zip(self.listed(None), count())), defaultdict(list)
            for one in self._ranks:
                by_name[one.name].append(one)
            self._by_name = by_name
        return self._by_name

    def named(self, names: Iterable[str]) -> list[SceneObject]:
        """In file order."""
        by_name, by_node = self.by_name, self.by_node
        entered = ((one, name) for name in names for one in by_name.get(name, ()))
        found = {one for one, name in entered if by_node.get(one.node) is one and one.name == name}
        return sorted(found, key=self._ranks.__getitem__)

    def follow(self, node: Node) -> list[ObjectId | None] | None:
        """Returns the ids that now stand for another object or for none, or None if the table is no longer true."""
        known = self.by_node.get(node)
        if known is None:
            self._add([node] if node.exists and is_object(node) else [])
            if not (added := self.by_node.get(node)):
                return []
            if not node.is_last:
                self._is_in_order, self._ranks = False, {}
            elif self._ranks:
                self._enter_name(added)
            return None if added._id in self.twins else [added._id]
        old_id = known._id
        if not node.exists:
            del self.by_node[node], self.by_kind[known.kind][known], self.by_id[old_id]
            known._id = None
            if twins := self.twins.get(old_id):
                twins.remove(known)
                self.by_id[old_id] = twins[0]
                if len(twins) == 1:
                    del self.twins[old_id]
            return [old_id]
        if self._scene._handle(node) is not known:
            return None
        if self._ranks:
            self._enter_name(known)
        if known.id == old_id:
            return []
        if old_id in self.twins or known.id in self.by_id:
            return None
        known._id, self.by_id[known.id] = known.id, self.by_id.pop(old_id)
        return [old_id, known.id]

    def _enter_name(self, one: SceneObject) -> None:
        self._ranks.setdefault(one, len(self._ranks))
        self._by_name[one.name].append(one)

    def _add(self, nodes: Iterable[Node]) -> None:
        handle, by_node, by_kind, first_with = self._scene._handle, self.by_node, self.by_kind, self.by_id.setdefault
        for node in nodes:
            try:
                added = handle(node)
            except FbxError:
                continue
            if added:
                added._id = object_id = node.content().values[0]
                by_node[node], by_kind[added.kind][added] = added, None
                if (first := first_with(object_id, added)) is not added:
                    self.twins.setdefault(object_id, [first]).append(added)


class ConnectionTable:
    """The connections of each id are in file order, which is that of material slots and of layers."""

    def __init__(self, scene: Scene, objects: ObjectTable) -> None:
        self.by_node: dict[Node, Connection] = {}
        self.by_child: defaultdict[ObjectId | None, dict[Connection, None]] = defaultdict(dict)
        self.by_parent: defaultdict[ObjectId | None, dict[Connection, None]] = defaultdict(dict)
        self._objects, self._count = objects.by_id, 0
        for section in scene.document.find_all("Connections"):
            self._add(filter(None, map(Connection.stated_by, tracked(preloaded_children(section)))), self.by_node)
        # Before version 6000 a model lists its children by name.
        for node in scene.document.find_all("Model/Children"):
            with suppress(FbxError):
                if node.parent and (parent := objects.by_node.get(node.parent)):
                    self._add([Connection(node, name, parent.id) for name in node.values if isinstance(name, str)], {})

    def resolve(self, ids: list[ObjectId | None]) -> None:
        """After objects of these ids have come or gone."""
        for object_id in ids:
            for connection in self.by_child.get(object_id, ()):
                connection.child = self._objects.get(object_id)
            for connection in self.by_parent.get(object_id, ()):
                connection.parent = self._objects.get(object_id)

    def follow(self, node: Node) -> bool:
        known, stated = self.by_node.get(node), Connection.stated_by(node) if node.exists else None
        if known and stated:
            _move(known, self.by_child, known.child_id, stated.child_id)
            _move(known, self.by_parent, known.parent_id, stated.parent_id)
            known.child_id, known.child_property = stated.child_id, stated.child_property
            known.parent_id, known.parent_property = stated.parent_id, stated.parent_property
            known.child, known.parent = self._objects.get(known.child_id), self._objects.get(known.parent_id)
        elif known:
            del self.by_node[node], self.by_child[known.child_id][known], self.by_parent[known.parent_id][known]
        elif stated:
            self._add([stated], self.by_node)
            return node.is_last
        return True

    def _add(self, connections: Iterable[Connection], by_node: dict[Node, Connection]) -> None:
        with_id, by_child, by_parent, rank = self._objects.get, self.by_child, self.by_parent, self._count
        for connection in connections:
            child, parent = connection.child_id, connection.parent_id
            connection.child, connection.parent = with_id(child), with_id(parent)
            connection._rank = rank = rank + 1
            by_child[child][connection] = by_parent[parent][connection] = None
            by_node[connection.node] = connection
        self._count = rank


class Citations:
    """Where ids and names stand as values, so that a loop of renames or deletions does not search the file for each.

    An edited node waits to be read until the next question. Old entries stay, so every hit is checked.
    """

    def __init__(self, document: Document, is_holder: Callable[[Node], bool]) -> None:
        self._is_holder = is_holder
        self._by_value: defaultdict[ObjectId, dict[Node, None]] = defaultdict(dict)
        self._unread = OrderedDict.fromkeys(filter(is_holder, document.children))
        document.watch(self._note)

    def of(self, cited: Iterable[ObjectId]) -> list[Node]:
        while self._unread:
            with collector_paused():
                self._read([node := next(iter(self._unread))])
            self._unread.pop(node, None)  # only now, as reading can pause or fail
        hits = ((node, value) for value in cited for node in self._by_value.get(value, ()))
        return list({node: None for node, value in hits if node.exists and value in _citable_values(node)})

    def _read(self, nodes: list[Node]) -> None:
        is_holder, by_value = self._is_holder, self._by_value
        for node in tracked(nodes):
            if is_holder(node):
                node.watch(self._note)
                self._read([*filter(is_holder, node.children)] if node.name == "Objects" else node.children)
                if node.name == "PoseNode" or is_object(node):
                    continue
            for value in _citable_values(node):
                by_value[value][node] = None

    def _note(self, node: Node, moves: bool) -> None:
        if self._is_holder(node) or (node.holder and not is_object(node)):
            self._unread[node] = None


def _citable_values(node: Node) -> tuple[Value, ...]:
    name = node.name
    if name == "Matrix" or (name not in ("Node", "Connect") and node.has_slow_values):
        return ()
    values, types, _ = node.content()
    if types.islower() or (name in PROPERTY_HEADS and values[:1] != ("MoBuObjectFullName",)):
        return ()
    return values


def _move(
    connection: Connection, table: defaultdict[ObjectId | None, dict[Connection, None]], old: ObjectId, new: ObjectId
) -> None:
    if old != new:
        del table[old][connection]
        others = table[new]
        is_last = not others or next(reversed(others))._rank < connection._rank
        others[connection] = None
        if not is_last:
            table[new] = dict.fromkeys(sorted(others, key=attrgetter("_rank")))
