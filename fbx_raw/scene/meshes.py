"""Meshes, and the skins and blend shapes that deform them."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from .arrays import children_by_name, finite_array, length_of, numbers_in, set_array, stored_matrix
from .objects import ObjectId, SceneObject

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ..codec.arrays import Array
    from ..tree.node import Node
    from .models import Model

_UV_LAYERS = ("LayerElementUV", "GeometryUVInfo")  # the second is from before version 6000


class Mesh(SceneObject):
    """The vertices and faces that one or more models show."""

    __slots__ = ()

    @property
    def vertices(self) -> Array:
        """n by 3, in the space of the mesh. Read-only: assign a new array to change them."""
        numbers = numbers_in(self.node, "Vertices")
        return numbers[: numbers.size - numbers.size % 3].reshape(-1, 3)

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        vertices = finite_array(self.node, vertices)
        if vertices.shape != self.vertices.shape:
            raise self.node.error("new vertices are an array of the old shape, since polygons and skins count on it")
        set_array(self.node, "Vertices", vertices.ravel(), "d")

    @property
    def polygon_indices(self) -> Array:
        """The vertex of each polygon's corners. The last corner of a polygon is stored as -1 minus its index."""
        return numbers_in(self.node, "PolygonVertexIndex")

    @property
    def corner_vertices(self) -> Array:
        """The vertex of each corner, without the marks for the ends of polygons."""
        import numpy as np

        indices = self.polygon_indices.astype(np.int64)
        return np.where(indices < 0, ~indices, indices)

    @property
    def vertex_count(self) -> int:
        """Without decoding the vertices."""
        return length_of(self.node.find("Vertices")) // 3

    @property
    def face_count(self) -> int:
        return self.face_ends.size

    @property
    def triangle_count(self) -> int:
        """A face has two fewer than it has corners. Loose points and edges have none."""
        ends = self.face_ends
        if not ends.size:
            return 0
        points = int(ends[0] == 0) + int((ends[1:] - ends[:-1] == 1).sum())
        return int(ends[-1]) + 1 - 2 * ends.size + points

    @property
    def uv_sets(self) -> list[str]:
        """Their names."""
        return list(self.uv_layers.values())

    @property
    def uv_layers(self) -> dict[Node, str]:
        """The node of each UV set, with its name. A layer that has no coordinates is no set."""
        layers = {layer: children_by_name(layer) for layer in self.node.children if layer.name in _UV_LAYERS}
        return {
            layer: name.values[0] if (name := parts.get("Name")) and name.types == "S" else ""
            for layer, parts in layers.items()
            if length_of(parts.get("UV") or parts.get("TextureUV"))
        }

    @property
    def blend_shapes(self) -> list[str]:
        """Their names. Before version 7200 they lie in the mesh."""
        inner = [str(node.values[0]) for node in self.node.children if node.name == "Shape" and node.types]
        return [channel.shape_name(channel.name) for channel in self.shape_channels] or inner

    @property
    def models(self) -> list[Model]:
        return cast("list[Model]", self.users("Model"))

    @property
    def skins(self) -> list[Skin]:
        return [one for one in self.inputs() if isinstance(one, Skin)]

    @property
    def shape_channels(self) -> list[BlendShapeChannel]:
        return shape_channels_of(self)

    @property
    def face_ends(self) -> Array:
        """The position of each face's last corner. Importers end the last face even if it lacks the mark."""
        is_end = self.polygon_indices < 0
        is_end[-1:] = True
        return is_end.nonzero()[0]


class InnerMesh(Mesh):
    """Before version 7000 a mesh lies in its model, so it has the model's node, name, properties and connections."""

    __slots__ = ("_model",)

    def __init__(self, model: Model) -> None:
        self.scene, self.node, self.kind = model.scene, model.node, "Geometry"
        self._props, self._model = model.props, model

    @property
    def _id(self) -> ObjectId | None:  # type: ignore[override]
        return self._model._id

    @property
    def models(self) -> list[Model]:
        return [self._model]


class Skin(SceneObject):
    """What binds a mesh to bones. It has a cluster for each bone."""

    __slots__ = ()

    @property
    def clusters(self) -> list[Cluster]:
        return [one for one in self.inputs() if isinstance(one, Cluster)]

    @property
    def models(self) -> list[Model]:
        """Those that show its mesh. Before version 7000 the skin is connected to them directly."""
        users = (model for one in self.users() for model in ([one] if one.kind == "Model" else one.users("Model")))
        return cast("list[Model]", list(users))

    @property
    def is_normalized(self) -> bool:
        """Whether the SDK divides a vertex's weights by their sum, as it does unless a cluster has another mode."""
        modes = (mode.values for cluster in self.clusters for mode in cluster.node.find_all("Mode"))
        return all(mode in ([], ["Normalize"]) for mode in modes)


class Cluster(SceneObject):
    """One bone's weights in one skin."""

    __slots__ = ()

    @property
    def bone(self) -> Model | None:
        return cast("Model | None", next(iter(self.inputs("Model")), None))

    @property
    def skin(self) -> Skin | None:
        users = (connection.parent for connection in self.outgoing if connection.is_plain)
        return next((one for one in users if isinstance(one, Skin)), None)

    @property
    def weights(self) -> tuple[Array, Array]:
        """The indices of the vertices that it moves, and the weight of each."""
        indices, weights = numbers_in(self.node, "Indexes"), numbers_in(self.node, "Weights")
        count = min(indices.size, weights.size)
        return indices[:count].astype("int64"), weights[:count].astype("float64")

    @weights.setter
    def weights(self, weights: tuple[ArrayLike, ArrayLike]) -> None:
        arrays = [finite_array(self.node, one) for one in weights] if isinstance(weights, tuple | list) else []
        if len(arrays) != 2 or arrays[0].ndim != 1 or arrays[0].shape != arrays[1].shape:
            raise self.node.error("it takes a list of indices, and as many weights as indices")
        meshes = self.skin.users() if self.skin else []
        count = max((numbers_in(mesh.node, "Vertices").size // 3 for mesh in meshes), default=0)
        if arrays[0].size and (arrays[0].min() < 0 or (count and arrays[0].max() >= count)):
            raise self.node.error("one of the indices is not that of a vertex of its mesh")
        self.store_weights(*arrays)

    def store_weights(self, indices: Array, weights: Array) -> None:
        """With no checks, for weights that come from the file."""
        with self.scene.document.edit("Set Weights"):
            set_array(self.node, "Indexes", indices, "i")
            set_array(self.node, "Weights", weights, "d")

    @property
    def bind_matrix(self) -> Array | None:
        """The bone's world matrix when the skin was bound."""
        return stored_matrix(self.node.find("TransformLink"))

    @property
    def mesh_to_bone(self) -> Array:
        """From the space of the mesh's model to that of the bone, when the skin was bound."""
        import numpy as np

        matrix = stored_matrix(self.node.find("Transform"))
        return np.eye(4) if matrix is None else matrix.astype(np.float64)


class BlendShapeChannel(SceneObject):
    """A blend shape has its name in a channel, a shape and a property of its mesh. Importers differ on which."""

    __slots__ = ()

    @property
    def shapes(self) -> list[SceneObject]:
        """The channel's shapes, with any in-between ones first."""
        return self.inputs(subclass="Shape")

    def shape_name(self, name: str) -> str:
        """A name without the deformer's, since Maya calls a channel `Deformer.Shape`."""
        prefixes = (f"{deformer.name}." for deformer in self.users())
        return next((name.removeprefix(prefix) for prefix in prefixes if name.startswith(prefix)), name)


def shape_channels_of(geometry: SceneObject) -> list[BlendShapeChannel]:
    below = (one for deformer in geometry.inputs("Deformer") for one in deformer.inputs())
    return [one for one in dict.fromkeys(below) if isinstance(one, BlendShapeChannel)]
