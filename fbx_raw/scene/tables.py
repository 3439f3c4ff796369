"""The scene's look-up tables. `follow` keeps one up to date through an edit, or says that it has to be read anew."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING

from ..errors import FbxError
from ..progress import tracked
from ..tree.loading.preload import preloaded_children
from .objects import Connection, ObjectId, SceneObject, is_object

if TYPE_CHECKING:
    from ..tree.node import Node
    from .scene import Scene


class ObjectTable:
    """Nodes that are too damaged to read are left out."""

    def __init__(self, scene: Scene) -> None:
        self.by_node: dict[Node, SceneObject] = {}
        self.by_kind: defaultdict[str, dict[SceneObject, None]] = defaultdict(dict)
        self.by_id: dict[ObjectId | None, SceneObject] = {}
        self.twins: dict[ObjectId | None, list[SceneObject]] = {}  # those that share an id; `by_id` has the first
        self._by_name: dict[str, list[SceneObject]] | None = None
        self._is_in_order = True
        self._scene = scene
        for section in scene.document.find_all("Objects"):
            preloaded_children(section)
        for node in tracked(scene.object_nodes()):
            self._add(node)

    def listed(self, kind: str | None) -> list[SceneObject]:
        """In file order."""
        if not self._is_in_order:
            self.by_node = {node: self.by_node[node] for node in self._scene.object_nodes() if node in self.by_node}
            self.by_kind.clear()
            for one in self.by_node.values():
                self.by_kind[one.kind][one] = None
            self._is_in_order = True
        return list(self.by_node.values() if kind is None else self.by_kind.get(kind, ()))

    def named(self, name: str) -> list[SceneObject]:
        if self._by_name is None:
            by_name: dict[str, list[SceneObject]] = {}
            for one in self.listed(None):
                by_name.setdefault(one.name, []).append(one)
            self._by_name = by_name
        return [one for one in self._by_name.get(name, ()) if one.node in self.by_node and one.name == name]

    def follow(self, node: Node) -> bool:
        known = self.by_node.get(node)
        if known is None:
            added = self._add(node) if node.exists and is_object(node) else None
            if added:
                self._is_in_order &= node.is_last
                self._enter_name(added)
            return not (added and added._id in self.twins)
        if node.exists:
            self._enter_name(known)
            return self._scene._handle(node) is known and known.id == known._id
        del self.by_node[node], self.by_kind[known.kind][known], self.by_id[known._id]
        if twins := self.twins.get(known._id):
            twins.remove(known)
            self.by_id[known._id] = twins[0]
            if len(twins) == 1:
                del self.twins[known._id]
        return True

    def _enter_name(self, one: SceneObject) -> None:
        if self._by_name is not None:
            namesakes = self._by_name.setdefault(one.name, [])
            if namesakes and not one.node.is_last:
                self._by_name = None  # its place among them is not known
            elif one not in namesakes[-1:]:
                namesakes.append(one)

    def _add(self, node: Node) -> SceneObject | None:
        try:
            added = self._scene._handle(node)
        except FbxError:
            return None
        if added:
            added._id = object_id = node.content().values[0]
            self.by_node[node] = added
            self.by_kind[added.kind][added] = None
            if (first := self.by_id.setdefault(object_id, added)) is not added:
                self.twins.setdefault(object_id, [first]).append(added)
        return added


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

    def resolve(self, object_id: ObjectId | None) -> None:
        """After an object of this id has come or gone."""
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
