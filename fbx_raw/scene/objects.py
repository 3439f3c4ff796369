"""Objects, which are the children of the top-level `Objects`, and the connections between them."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING, TypeAlias

from ..codec.records import NO_VALUES
from ..errors import FbxError

if TYPE_CHECKING:
    from ..tree.node import Node
    from .animation.tracks import Track
    from .properties import Properties
    from .scene import Scene

# What connections call an object: a number, or before version 7000 its `Class::Name`.
ObjectId: TypeAlias = int | str
Slot: TypeAlias = tuple["SceneObject", str]  # an object, and the name of one of its properties

TOP_IDS = (0, "Model::Scene")  # the top of the hierarchy, which is no object
_ENTITIES = {"&quot;": '"', "&lf;": "\n", "&cr;": "\r"}


class SceneObject:
    """A handle on an object's node. There is one for each node, and it always says what the node holds now."""

    __slots__ = ("_id", "_props", "kind", "node", "scene")

    def __init__(self, scene: Scene, node: Node, kind: str) -> None:
        self.scene, self.node = scene, node
        self.kind = kind  # such as `Model` or `Material`
        self._id: ObjectId | None = None  # under which the scene's tables have it
        self._props: Properties | None = None

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    @property
    def id(self) -> ObjectId:
        return self.node.content().values[0]  # type: ignore[no-any-return]

    @property
    def full_name(self) -> str:
        """With its class, as in `Model::Cube`."""
        values, types, _ = self.node.content()
        position = types.find("S", 0, 2)
        return values[position] if position >= 0 else ""

    @property
    def name(self) -> str:
        """Assigning one also changes it wherever the file cites the object by name."""
        values, types, _ = self.node.content()
        full_name: str = values[1] if types == "LSS" else self.full_name  # as most are
        return full_name.split("::", 1)[-1]

    @name.setter
    def name(self, name: str) -> None:
        self.scene.rename({self: name})

    @property
    def subclass(self) -> str:
        """Such as `Mesh`, `LimbNode` or `Cluster`; empty if the file states none."""
        values, types, _ = self.node.content()
        if types == "LSS":  # as most are
            return values[2]  # type: ignore[no-any-return]
        position = types.find("S", 0, 2) + 1
        return values[position] if position and types.startswith("S", position) else ""

    @property
    def exists(self) -> bool:
        return self.node.exists

    @property
    def props(self) -> Properties:
        props = self._props
        if props is None:
            props = self._props = self.scene._new_properties(self)
        return props

    @property
    def incoming(self) -> list[Connection]:
        """The connections whose parent this object is, in file order."""
        scene = self.scene
        return [*(scene._connections or scene._read_connections()).by_parent.get(self._id, ())]

    @property
    def outgoing(self) -> list[Connection]:
        """The connections whose child this object is, in file order."""
        scene = self.scene
        return [*(scene._connections or scene._read_connections()).by_child.get(self._id, ())]

    @property
    def tracks(self) -> dict[str, list[Track]]:
        """What animates it in any take, by the property's name."""
        return self.scene.takes.tracks_of(self)

    def is_animated(self, properties: Container[str] | None = None) -> bool:
        """Whether keys change any property, or one of these, in the course of a take."""
        tracks = (one for name, some in self.tracks.items() if properties is None or name in properties for one in some)
        return not all(channel.curve.is_flat(0) for track in tracks for channel in track.channels)

    def require_own_node(self) -> None:
        """Refuse the mesh of an old file where an edit would in truth be made to its model."""
        if self.kind != self.node.name:
            raise self.node.error("before version 7000 a mesh is only a part of its model")

    def inputs(self, kind: str | None = None, subclass: str | None = None) -> list[SceneObject]:
        """The objects that are connected to this one, such as a model's materials."""
        scene = self.scene
        incoming = (scene._connections or scene._read_connections()).by_parent.get(self._id)
        return of_kind([connection.child for connection in incoming], kind, subclass) if incoming else []

    def users(self, kind: str | None = None, subclass: str | None = None) -> list[SceneObject]:
        """The objects that this one is connected to, such as a material's models."""
        return of_kind([connection.parent for connection in self.outgoing], kind, subclass)


class Connection:
    """A link from a child object, or one of its properties, to a parent object or one of its properties.

    `child` and `parent` are None where no object has the id, as for the top of the hierarchy.
    """

    __slots__ = ("_rank", "child", "child_id", "child_property", "node", "parent", "parent_id", "parent_property")
    child: SceneObject | None
    parent: SceneObject | None
    _rank: int  # in file order

    def __init__(
        self, node: Node, child_id: ObjectId, parent_id: ObjectId, child_property: str = "", parent_property: str = ""
    ) -> None:
        self.node, self.child_id, self.parent_id = node, child_id, parent_id
        self.child_property, self.parent_property = child_property, parent_property
        self.child = self.parent = None

    def __repr__(self) -> str:
        return f"<Connection {self.child or self.child_id} -> {self.parent or self.parent_id} {self.parent_property}>"

    @staticmethod
    def stated_by(node: Node) -> Connection | None:
        """With ids alone, since no objects are read. None if the node is no connection, or too damaged to read."""
        try:
            values, types, _ = node.content() if node.name in ("C", "Connect") else NO_VALUES
        except FbxError:
            return None
        if types == "SLL" and values[0] == "OO":  # as most are
            return Connection(node, values[1], values[2])
        if types == "SLLS" and values[0] == "OP":
            return Connection(node, values[1], values[2], "", values[3])
        parent = 3 if types[:1] == "S" and values[0][:1] == "P" else 2
        if parent >= len(types) or types[0] != "S" or types[1] not in "SIL" or types[parent] not in "SIL":
            return None
        child_property = str(values[2]) if parent == 3 else ""
        parent_property = str(values[-1]) if len(values) > parent + 1 else ""
        return Connection(node, values[1], values[parent], child_property, parent_property)

    @property
    def properties(self) -> tuple[str, str]:
        """The child's and the parent's."""
        return self.child_property, self.parent_property

    @property
    def is_plain(self) -> bool:
        """Whether it joins two objects, and no property."""
        return not (self.child_property or self.parent_property)

    @property
    def id_positions(self) -> tuple[int, int]:
        """Which of its node's values are the child's id and the parent's. A property's name follows its id."""
        return 1, 3 if self.node.values[0][:1] == "P" else 2


def of_kind(objects: list[SceneObject | None], kind: str | None, subclass: str | None) -> list[SceneObject]:
    return [
        one
        for one in objects
        if one and (kind is None or one.kind == kind) and (subclass is None or one.subclass == subclass)
    ]


def missing_ids(scene: Scene) -> set[ObjectId]:
    """The ids that connections cite and that nothing in the file has."""
    connections = [one for one in scene.connections if not (one.child and one.parent)]
    cited = {one.child_id for one in connections if not one.child}
    cited |= {one.parent_id for one in connections if not one.parent}
    cited.difference_update(TOP_IDS)
    # A connection may also lead to a document, to an attribute in a model, or to an object that has lost its name.
    others = scene.document.find_all("Documents/Document") + scene.object_nodes() if cited else []
    if cited and not scene.has_ids:
        others += scene.document.find_all("Objects/Model/NodeAttributeName")
    return cited.difference(node.values[0] for node in others if node.types.startswith(("L", "I", "S")))


def stray_nodes(scene: Scene) -> list[Node]:
    """What stands among the objects or the connections without being one, as parts do whose holder was lost."""
    usual = ("LSS", "ISS") if scene.has_ids else ("SS",)
    objects, connections = map(scene.document.find_all, ["Objects/*", "Connections/*"])
    strays = [node for node in objects if node.name != "GlobalSettings" and not node.types.startswith(usual)]
    return strays + [node for node in connections if not Connection.stated_by(node)]


def is_object(node: Node) -> bool:
    """Or was one, until it was removed. Before version 6000 the models stand at the top level."""
    holder = node.holder
    return node.name == "Model" if holder is None else holder.name == "Objects" and holder.holder is None


def name_position(node: Node) -> int | None:
    """Which value is an object's `Class::Name`: it follows the id from version 7000 on. None for other nodes."""
    position = node.types.find("S", 0, 2) if is_object(node) else -1
    return None if position < 0 else position


def without_class(name: str) -> str:
    return name.split("::", 1)[-1]


def plain_text(text: str) -> str:
    """With the entities of an ASCII file spelled out, so that a name is the same in both encodings."""
    if "&" in text:
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
    return text


def with_name(full_name: str, name: str) -> str:
    """`Class::Name` with another name."""
    object_class, separator, _ = full_name.partition("::")
    return object_class + separator + name if separator else name
