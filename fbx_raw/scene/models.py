"""Models, which make up the hierarchy, and the poses that list their matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import require
from .materials import Material
from .meshes import Cluster, InnerMesh, Mesh
from .objects import Connection, ObjectId, SceneObject
from .properties import own_values

if TYPE_CHECKING:
    from ..codec.arrays import Array
    from ..tree.node import Node
    from .animation.playback import Seconds
    from .animation.takes import Take

BONE_CLASSES = frozenset(("LimbNode", "Limb", "Root"))
_AIMED_CLASSES = frozenset(("Camera", "CameraStereo", "Light"))


class Model(SceneObject):
    """A place in the hierarchy: a mesh's instance, a bone, a camera, a light or an empty."""

    __slots__ = ("_inner_mesh",)
    _inner_mesh: Mesh

    @property
    def parent(self) -> Model | None:
        """None at the top. Assigning one keeps the local transform, so the model moves with its new parent."""
        connection = self.parent_connection
        return connection and connection.parent  # type: ignore[return-value]

    @parent.setter
    def parent(self, parent: Model | None) -> None:
        if parent is not None:
            require(parent, Model, "a model's parent")
        self.scene.connect(self, parent)

    @property
    def parent_connection(self) -> Connection | None:
        """What gives the model its place: the first connection to a model, to the top or to a missing object."""
        scene = self.scene
        for connection in (scene._connections or scene._read_connections()).by_child.get(self._id, ()):
            parent = connection.parent
            if (parent is None or parent.kind == "Model") and not (
                connection.child_property or connection.parent_property
            ):
                return connection
        return None

    @property
    def children(self) -> list[Model]:
        below = ((connection, connection.child) for connection in self.incoming)
        return [
            child for connection, child in below if isinstance(child, Model) and child.parent_connection is connection
        ]

    @property
    def is_bone(self) -> bool:
        return self._has_class(BONE_CLASSES)

    @property
    def acts_as_bone(self) -> bool:
        """Importers also make a bone of any model that has a cluster."""
        return self.is_bone or bool(self.clusters)

    @property
    def is_aimed(self) -> bool:
        """Whether it looks or shines along one of its axes."""
        return self._has_class(_AIMED_CLASSES)

    @property
    def is_collider(self) -> bool:
        """Whether it is named as one for Unreal, which gives it to the one mesh that its name cites."""
        return self.name.startswith(("UCX_", "UBX_", "USP_", "UCP_"))

    @property
    def geometries(self) -> list[SceneObject]:
        """Its meshes, curves and NURBS. Before version 7000 they lie in the model itself."""
        return self.inputs("Geometry") + ([] if self.scene.has_ids else [self])

    @property
    def mesh(self) -> Mesh | None:
        if self.scene.has_ids or self._class != "Mesh":
            return next((one for one in self.inputs() if isinstance(one, Mesh)), None)
        if not hasattr(self, "_inner_mesh"):
            self._inner_mesh = InnerMesh(self)
        return self._inner_mesh

    @property
    def materials(self) -> list[Material]:
        """By slot: the mesh's polygons know a material by its position here."""
        return [one for one in self.inputs() if isinstance(one, Material)]

    @property
    def clusters(self) -> list[Cluster]:
        """The clusters through which this bone moves skins."""
        users = dict.fromkeys(connection.parent for connection in self.outgoing if connection.is_plain)
        return [one for one in users if isinstance(one, Cluster)]

    def world_matrix(self, take: Take | str | None = None, seconds: Seconds = 0) -> Array:
        """4 by 4, for column vectors, or one for each of an array of times. Without a take: at rest."""
        return self.scene.world_matrices([self], take, seconds)[0]  # type: ignore[no-any-return]

    def local_matrix(self, take: Take | str | None = None, seconds: Seconds = 0) -> Array:
        """As `world_matrix`, but as if the model had no parent."""
        return self.scene.local_matrices([self], take, seconds)[0]  # type: ignore[no-any-return]

    def world_points(self, take: Take | str | None = None, seconds: Seconds = 0) -> Array:
        """Its vertices, with blend shapes and skin: n by 3, or times by n by 3."""
        return self.scene.world_points([self], take, seconds)[0]

    def is_off(self, switch: str) -> bool:
        """Whether a property such as `Visibility` is stated, and is 0."""
        node = self.props.node(switch)
        return node is not None and own_values(node)[:1] == [0]

    @property
    def _class(self) -> str:
        """Its subclass, which before version 6000 only its contents tell."""
        if (subclass := self.subclass) or self.scene.has_sections:
            return subclass
        stated = self.node.find("Type")
        return "Mesh" if self.node.find("Vertices") else stated.values[0] if stated and stated.types == "S" else ""

    def _has_class(self, classes: frozenset[str]) -> bool:
        if self._class in classes:
            return True
        scene = self.scene
        for connection in (scene._connections or scene._read_connections()).by_parent.get(self._id, ()):
            child = connection.child
            if child and child.kind == "NodeAttribute" and connection.is_plain and child.subclass in classes:
                return True
        return False


class Pose(SceneObject):
    """A list of matrices for models, such as the one that a skin was bound in."""

    __slots__ = ()

    @property
    def entries(self) -> dict[Node, SceneObject | None]:
        """The `PoseNode`s, with the object that each is about."""
        return {entry: self.scene.with_id(cited_id(entry)) for entry in self.node.find_all("PoseNode")}

    @staticmethod
    def is_local(entry: Node) -> bool:
        """Whether the entry's matrix is relative to the model's parent, and not to the world."""
        local = entry.find("Local")
        return local is not None and local.values not in ([], [0], ["F"], ["N"], ["\0"])

    def put(self, model: Model, matrix: Array) -> None:
        """List a model that the pose does not have yet."""
        entry = self.node.add("PoseNode")
        entry.add("Node", [model.id], "L" if self.scene.has_ids else "S")
        entry.add("Matrix", [matrix.T.ravel()], "d")
        for count in self.node.find_all("NbPoseNodes"):
            count.set([len(self.node.find_all("PoseNode"))])


def cited_id(node: Node) -> ObjectId | None:
    """The id that a pose's entry, or the `Node` in it, names."""
    cited = node.find("Node") if node.name == "PoseNode" else node
    is_citing = cited and cited.name == "Node" and cited.parent and cited.parent.name == "PoseNode"
    return cited.values[0] if cited and is_citing and cited.types in ("L", "I", "S") else None
