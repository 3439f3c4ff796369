"""A document as objects and the connections between them, for reading and for writing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from ..codec.schema import FIRST_VERSION_WITH_IDS, FIRST_VERSION_WITH_OBJECTS, UPGRADABLE_VERSIONS, UPGRADED_VERSION
from ..errors import FbxError, require
from ..progress import tracked
from ..tree.loading.collector import collector_paused
from ..tree.loading.preload import preload_if_many
from ..tree.node import Node
from .animation.takes import Take, Takes
from .materials import Material
from .meshes import BlendShapeChannel, Cluster, Mesh, Skin
from .models import BONE_CLASSES, Model, Pose
from .objects import Connection, ObjectId, SceneObject, is_object
from .properties import Properties, Template
from .settings import Settings
from .tables import Citations, ConnectionTable, ObjectTable

if TYPE_CHECKING:
    from ..codec.arrays import Array
    from ..tree.document import Document
    from ..tree.journal import Change
    from .animation.playback import Playback, Seconds
    from .media import Medium

T = TypeVar("T", bound=SceneObject)

_CLASSES_BY_KIND: dict[str, type[SceneObject]] = {"Model": Model, "Material": Material, "Pose": Pose}
_CLASSES_BY_SUBCLASS: dict[str, dict[object, type[SceneObject]]] = {
    "Geometry": {"Mesh": Mesh},
    "Deformer": {"Skin": Skin, "Cluster": Cluster, "BlendShapeChannel": BlendShapeChannel},
}


class Scene:
    """A document as models, meshes, materials and takes. Get it as `document.scene`; it follows every edit.

    Lists are in file order, and are the caller's own: they stay as they are while the scene changes.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.settings = Settings(document)
        self.takes = Takes(self)
        self._objects: ObjectTable | None = None
        self._connections: ConnectionTable | None = None
        self._handles: dict[Node, SceneObject] = {}
        self._templates: dict[tuple[str, str | None], Template] = {}
        self._other_properties: dict[Node, Properties] = {}
        self._citations: dict[Callable[[Node], bool], Citations] = {}
        self._last_id = 0
        self.structure_revision = 0  # rises when objects or connections that were read come, go or lead elsewhere
        document.watch(self._top_level_changed)

    def __repr__(self) -> str:
        return f"<Scene of {self.document!r}>"

    @property
    def has_ids(self) -> bool:
        """False before version 7000, where connections cite names and a model holds its mesh and attributes."""
        return self.document.version >= FIRST_VERSION_WITH_IDS

    def require_ids(self, job: str) -> None:
        """Refuse a file before version 7000. `job` starts the sentence, as in `merging takes`."""
        if not self.has_ids:
            advice = f"; `convert --version {UPGRADED_VERSION}` upgrades it" if self.can_be_upgraded else ""
            raise self.document.error(f"{job} needs version 7000 or later, and this is {self.document.version}{advice}")

    @property
    def can_be_upgraded(self) -> bool:
        return self.document.version in UPGRADABLE_VERSIONS

    def upgraded(self) -> tuple[Document, list[str]]:
        """For version 6000 or 6100: a separate document of version 7400, and what could not be carried over."""
        from .upgrading import upgraded

        return upgraded(self.document)

    def make_shapes_objects(self) -> None:
        """Give the blend shapes of version 7100 the form that later versions have."""
        from .upgrading.shapes import make_shapes_objects

        make_shapes_objects(self)

    @property
    def has_sections(self) -> bool:
        """False before version 6000, which has no settings, properties, `Objects` or `Connections`."""
        return self.document.version >= FIRST_VERSION_WITH_OBJECTS

    @property
    def is_read(self) -> bool:
        """Whether objects and connections can be had at once. The first reading of a large file takes a while."""
        return self._connections is not None

    def read(self) -> Scene:
        """Read objects and connections now, rather than when they are first asked for."""
        self._read_connections()
        return self

    def require_here(self, given: Any, kind: type, what: str) -> None:
        """Refuse an argument that is not of this class, is in another document, or has been removed."""
        require(given, kind, what)
        if given.node.document is not self.document:
            raise given.node.error("it is not in this scene; `copy_from` brings objects from another")
        if not given.node.exists:
            raise given.node.error("it has been removed")

    # Objects

    def objects(self, kind: str | None = None, subclass: str | None = None) -> list[SceneObject]:
        """`kind` is a node's name, such as `Model` or `Texture`, and `subclass` is such as `LimbNode`."""
        require(kind or "", str, "`kind`")
        found = self._read_objects().listed(kind)
        return found if subclass is None else [one for one in found if one.subclass == subclass]

    @overload
    def find(self, name: str, kind: Literal["Model"]) -> Model | None: ...
    @overload
    def find(self, name: str, kind: Literal["Material"]) -> Material | None: ...
    @overload
    def find(self, name: str, kind: str | None = None) -> SceneObject | None: ...
    def find(self, name: str, kind: str | None = None) -> SceneObject | None:
        """The first object of that name, or None. Without a `kind`, a model goes before its mesh or material."""
        found = [one for one in self.find_all(name) if kind in (None, one.kind)]
        return next((one for one in found if one.kind == "Model"), found[0] if found else None)

    def find_all(self, name: str) -> list[SceneObject]:
        require(name, str, "a name")
        return self._read_objects().named([name])

    def find_matching(self, matches: Callable[[str], object]) -> list[SceneObject]:
        """The objects whose name passes a test, such as a pattern's `search`."""
        table = self._read_objects()
        names = list(filter(matches, tracked(list(table.by_name))))
        return self._read_objects().named(names)

    def with_id(self, object_id: ObjectId | None) -> SceneObject | None:
        """Of several that share the id, the first."""
        return self._read_objects().by_id.get(object_id)

    def object_of(self, node: Node | None) -> SceneObject | None:
        """The object that the node is, or is a part of. No other object is read for this."""
        if node and self._objects and (known := self._objects.by_node.get(node)):
            return known
        if node is not None:
            require(node, Node, "`node`")
        while node and not is_object(node):
            node = node.parent
        try:
            return self._handle(node) if node else None
        except FbxError:
            return None  # too damaged to read, so it is not among `objects` either

    def object_nodes(self) -> list[Node]:
        """The objects' nodes with none decoded, for counting. Those without a name are among them."""
        sections = self.document.find_all("Objects")
        return [node for one in sections for node in one.children] if sections else self.document.find_all("Model")

    @property
    def twins(self) -> list[list[SceneObject]]:
        """The groups of objects that share an id. Connections cannot tell them apart."""
        return [group.copy() for group in self._read_objects().twins.values()]

    @property
    def models(self) -> list[Model]:
        return self._typed(Model, "Model")

    @property
    def roots(self) -> list[Model]:
        """The models at the top of the hierarchy."""
        return [model for model in tracked(self.models) if (above := model.parent_connection) and not above.parent]

    @property
    def meshes(self) -> list[Mesh]:
        if self.has_ids:
            return self._typed(Mesh, "Geometry")
        return [mesh for model in tracked(self.models) if (mesh := model.mesh)]

    @property
    def instances(self) -> Counter[Mesh]:
        """The meshes that are drawn, each with the number of models that show it."""
        models = self._reachable_models() if self.meshes else []  # a clip's connections need not be read
        return Counter(mesh for model in tracked(models) if (mesh := model.mesh))

    @property
    def triangle_count(self) -> int:
        """As drawn, so a mesh counts once for each model that shows it."""
        return sum(mesh.triangle_count * count for mesh, count in tracked(list(self.instances.items())))

    @property
    def bones(self) -> list[Model]:
        models = tracked(self._reachable_models())
        if self.has_ids and not any(one.subclass in BONE_CLASSES for one in self.objects("NodeAttribute")):
            return [model for model in models if model.subclass in BONE_CLASSES]  # without reading the connections
        return [model for model in models if model.is_bone]

    @property
    def geometries(self) -> list[SceneObject]:
        """Meshes, curves, NURBS and shapes. Before version 7000 they lie in the models, so those are among them."""
        if self.has_ids:
            return self.objects("Geometry")
        return [one for one in self.objects() if one.kind in ("Geometry", "Model")]

    @property
    def attributes(self) -> list[SceneObject]:
        """The objects that have the properties of cameras, lights and bones. Before version 7000 the models do."""
        return self.objects("NodeAttribute") + ([] if self.has_ids else self.objects("Model"))

    @property
    def materials(self) -> list[Material]:
        return self._typed(Material, "Material")

    @property
    def skins(self) -> list[Skin]:
        return self._typed(Skin, "Deformer")

    @property
    def poses(self) -> list[Pose]:
        return self._typed(Pose, "Pose")

    @property
    def media(self) -> list[Medium]:
        """The images, videos and sounds that the scene embeds or refers to."""
        from .media import media_of

        return media_of(self)

    def preload(self, kind: str) -> None:
        """Decode all objects of a kind in one pass, for work that will read the properties of each."""
        if self.has_ids:  # before that, a model holds its whole mesh
            preload_if_many([one.node for one in self.objects(kind)])

    def properties_of(self, node: Node) -> Properties:
        """Also for a node that has properties and is no object, such as `GlobalSettings`."""
        if is_object(node) and (handle := self._handle(node)):
            return handle.props
        if node not in self._other_properties:
            self._other_properties[node] = Properties(node)
        return self._other_properties[node]

    def citing(self, cited: Iterable[ObjectId], is_holder: Callable[[Node], bool]) -> list[Node]:
        """The nodes that have one of these ids or names as a value, and only holders above them."""
        if is_holder not in self._citations:
            self._citations[is_holder] = Citations(self.document, is_holder)
        return self._citations[is_holder].of(cited)

    # Connections

    @property
    def connections(self) -> list[Connection]:
        """Grouped by child."""
        return [connection for group in self._read_connections().by_child.values() for connection in group]

    def connections_of(self, object_id: ObjectId) -> list[Connection]:
        """From and to that id, whether or not an object has it."""
        table = self._read_connections()
        return [*table.by_child.get(object_id, ()), *table.by_parent.get(object_id, ())]

    def connections_between(self, child: SceneObject, parent: SceneObject) -> list[Connection]:
        """By way of the end that has fewer, since a material can have thousands of models."""
        table = self._read_connections()
        fewer = min(table.by_child.get(child._id, {}), table.by_parent.get(parent._id, {}), key=len)
        return [one for one in fewer if one.child_id == child._id and one.parent_id == parent._id]

    # Evaluation, in the file's axes and unit. Without a take the scene is at rest. Asking for many models and times
    # at once is far quicker than asking for each. An array of `seconds` gives the result an axis for the times.

    def world_matrices(self, models: Sequence[Model], take: Take | str | None = None, seconds: Seconds = 0) -> Array:
        """Models by 4 by 4, or models by times by 4 by 4, for column vectors."""
        from .space.transforms import world_matrices

        playback = self._playback(models, take, seconds)
        return playback.shaped(world_matrices(self, models, playback), 1)

    def local_matrices(self, models: Sequence[Model], take: Take | str | None = None, seconds: Seconds = 0) -> Array:
        """As `world_matrices`, but as if no model had a parent."""
        from .space.transforms import local_matrices

        playback = self._playback(models, take, seconds)
        return playback.shaped(local_matrices(models, playback), 1)

    def world_points(
        self, models: Sequence[Model], take: Take | str | None = None, seconds: Seconds = 0
    ) -> list[Array]:
        """For each model its vertices, n by 3 or times by n by 3, with blend shapes and skin. n is 0 if it has none."""
        from .space.surfaces import world_points

        playback = self._playback(models, take, seconds)
        return list(map(playback.shaped, world_points(self, models, playback)))

    def _playback(self, models: Sequence[Model], take: Take | str | None, seconds: Seconds) -> Playback:
        from .animation.playback import Playback

        if not self.has_sections:
            raise self.document.error(f"version {self.document.version} is too old to be evaluated")
        require(models, Sequence, "`models`")
        for model in models:
            self.require_here(model, Model, "each of `models`")
        if isinstance(take, str):
            take = self.takes[take]
        elif take is not None:
            self.require_here(take, Take, "`take`, if it is no name,")
        return Playback(take, seconds)

    # Edits. Each is one undo step.

    @overload
    def create(
        self, kind: Literal["Model"], name: str, subclass: str = "", *, parent: Model | None = None
    ) -> Model: ...
    @overload
    def create(self, kind: Literal["Material"], name: str, *, parent: Model | None = None) -> Material: ...
    @overload
    def create(self, kind: str, name: str, subclass: str = "", *, parent: SceneObject | None = None) -> SceneObject: ...
    def create(self, kind: str, name: str, subclass: str = "", *, parent: SceneObject | None = None) -> SceneObject:
        """A new object, connected to `parent`. A model without one stands at the top of the hierarchy."""
        from .editing.creating import create

        return create(self, kind, name, subclass, parent)

    def connect(
        self, child: SceneObject, parent: SceneObject | None, property: str = "", *, child_property: str = ""
    ) -> Connection:
        """To the parent's `property`, if one is named. None stands for the top of the hierarchy."""
        from .editing.creating import connect

        return connect(self, child, parent, property, child_property)

    def disconnect(self, child: SceneObject, parent: SceneObject | None, property: str | None = None) -> None:
        """Remove the connections between the two, or only those to the parent's `property`."""
        from .editing.deleting import disconnect

        disconnect(self, child, parent, property)

    def delete(self, objects: SceneObject | Take | Iterable[SceneObject | Take | Node]) -> list[Change]:
        """With their connections, the models below them and whatever only they used."""
        from .editing.deleting import delete

        return delete(self, objects if isinstance(objects, Iterable) else [objects])

    def duplicate(self, original: T) -> T:
        """A copy under a numbered name. A copied model has the same parent, and shares the mesh and materials."""
        from .editing.copying import duplicate

        self.require_here(original, SceneObject, "what is duplicated")
        return duplicate(original)

    def copy_from(
        self,
        other: Document | Scene,
        objects: Iterable[SceneObject | Take] | None = None,
        *,
        parent: Model | None = None,
        onto: Mapping[Any, SceneObject | Take] | None = None,
        animation: bool = True,
    ) -> dict[SceneObject, SceneObject]:
        """Bring another document's objects, by default all, with what they need. Returns each original's copy.

        A model whose parent stays behind goes under `parent`, or to the top. `onto` maps originals that are not to be
        copied to the objects here that stand for them. Without `animation`, only takes among `objects` come.
        Times are converted, but axes and units are not: `bake` does that. Both files must be of version 7000 or later.
        """
        from .editing.importing import copy_from

        return copy_from(self, other, objects, parent, onto or {}, animation)

    def rename(self, names: Mapping[Any, str]) -> None:
        """Give objects or takes new names all at once, so that two can trade theirs. What cites a name follows."""
        from .editing.renaming import rename

        rename(self, names)

    def top_down(self, models: Sequence[Model]) -> list[Model]:
        """These models and their ancestors, each after its parent. No recursion, as a chain can be long."""
        ordered: dict[Model, None] = {}
        for model in tracked(models):
            above = model.parent
            if above is None or above in ordered:
                ordered[model] = None
                continue
            chain = {model: None}
            while above and above not in ordered:
                if above in chain:
                    raise above.node.error("it is its own ancestor")
                chain[above], above = None, above.parent
            ordered.update(reversed(chain.items()))
        return list(ordered)

    def _reachable_models(self) -> list[Model]:
        """Of several that share an id, importers keep one."""
        shadowed = {one for twins in self.twins for one in twins[1:]}
        return [model for model in self.models if model not in shadowed]

    def _typed(self, handle_class: type[T], kind: str) -> list[T]:
        return [one for one in self.objects(kind) if isinstance(one, handle_class)]

    def _handle(self, node: Node) -> SceneObject | None:
        """For an object's node. None unless it starts with a name, or with an id and a name."""
        (values, types, _), kind = node.content(), node.name
        if types == "LSS":  # as most are
            subclass = values[2]
        elif (start := types.find("S", 0, 2) + 1) and types[0] in "LIS":
            subclass = values[start] if types.startswith("S", start) else ""
        else:
            return None
        if kind in _CLASSES_BY_SUBCLASS:
            handle_class = _CLASSES_BY_SUBCLASS[kind].get(subclass, SceneObject)
        else:
            handle_class = _CLASSES_BY_KIND.get(kind, SceneObject)
        handle = self._handles.get(node)
        if handle is None or type(handle) is not handle_class or handle.kind != kind:
            handle = self._handles[node] = handle_class(self, node, kind)
        return handle

    def _new_properties(self, owner: SceneObject) -> Properties:
        key = Template.key_of(owner)
        if key not in self._templates:
            self._templates[key] = Template(self.document, *key)
        return Properties(owner.node, self._templates[key])

    # Reading has checkpoints, at which other work may read or edit too. So a table is built aside, and is taken only
    # if it is still wanted and still true.

    def _read_objects(self) -> ObjectTable:
        while self._objects is None:
            revision = self.document.revision
            with collector_paused():
                table = ObjectTable(self)
            if self._objects is None and revision == self.document.revision:
                self._objects = table
                for section in self.document.children:
                    if section.name == "Objects":
                        section.watch(self._object_changed)
        return self._objects

    def _read_connections(self) -> ConnectionTable:
        while self._connections is None:
            objects, revision = self._read_objects(), self.document.revision
            with collector_paused():
                table = ConnectionTable(self, objects)
            if self._connections is None and revision == self.document.revision:
                self._connections = table
                for section in self.document.children:
                    if section.name in ("Connections", "Model"):
                        section.watch(self._connection_changed)
        return self._connections

    def _top_level_changed(self, node: Node, moves: bool) -> None:
        if node.name in ("Objects", "Connections", "Model") or (moves and node.exists and node.stored_size):
            self._drop_tables()

    def _object_changed(self, node: Node, moves: bool) -> None:
        ids = self._objects and self._objects.follow(node)
        if ids is None:
            self._drop_tables()
        elif ids:
            self.structure_revision += 1
            if self._connections:
                self._connections.resolve(ids)

    def _drop_tables(self) -> None:
        for one in self._objects.by_node.values() if self._objects else ():
            one._id = None  # it may be gone by the next reading, and its id another's
        self._objects = self._connections = None
        self.structure_revision += 1

    def _connection_changed(self, node: Node, moves: bool) -> None:
        self.structure_revision += 1
        if self._connections and (node.name == "Children" or not self._connections.follow(node)):
            self._connections = None
