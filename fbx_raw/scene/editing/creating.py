"""New objects and connections, and the ids for them."""

from collections.abc import Sequence
from typing import NamedTuple

from ...codec.records import Value, content_from, draft_from
from ...errors import require
from ...tree.node import Node
from ..materials import Material
from ..meshes import Mesh
from ..models import BONE_CLASSES, Model
from ..objects import TOP_IDS, Connection, ObjectId, SceneObject, with_name
from ..scene import Scene
from ..standard_properties import INTEGER
from .definitions import count_objects


class _Blank(NamedTuple):
    """What exporters write for an object that holds nothing yet."""

    class_name: str
    subclass: str = ""
    version: int | None = None


_BLANKS = {
    "Model": _Blank("Model", "Null", 232),
    "Geometry": _Blank("Geometry", "Mesh"),
    "Material": _Blank("Material", "", 102),
    "Video": _Blank("Video", "Clip"),
    "Deformer": _Blank("Deformer", "Skin", 100),
    "Pose": _Blank("Pose", "BindPose", 100),
    "AnimationStack": _Blank("AnimStack"),
    "AnimationLayer": _Blank("AnimLayer"),
    "AnimationCurveNode": _Blank("AnimCurveNode"),
    "AnimationCurve": _Blank("AnimCurve"),
}
INPUT_KINDS = ("Geometry", "Material", "NodeAttribute", "Texture", "LayeredTexture", "Video")  # that models share
_TYPE_FLAGS = {**dict.fromkeys(BONE_CLASSES, "Skeleton"), "Camera": "Camera", "Light": "Light"}
_SUBDEFORMERS = ("Cluster", "BlendShapeChannel")


def create(scene: Scene, kind: str, name: str, subclass: str, parent: SceneObject | None) -> SceneObject:
    for text in kind, name, subclass:
        require(text, str, "an object's kind, name or subclass")
    if not kind[:1].isupper() or kind in (*_TYPE_FLAGS, "Bone", "Mesh", "Null"):
        hint = "a bone, a camera or a light is a `Model` with the subclass `LimbNode`, `Camera` or `Light`"
        raise scene.document.error(f"`{kind}` is no kind of object; {hint}")
    if kind == "Model" and not name:
        raise scene.document.error("a model needs a name")
    if kind == "Model" and parent is not None:
        require(parent, Model, "a model's parent")
    with scene.document.edit("Create"):
        created = add_object(scene, kind, name, subclass)
        count_objects(scene.document, [created.node], 1)
        if parent is not None or kind == "Model":
            connect(scene, created, parent, "", "")
    return created


def add_object(scene: Scene, kind: str, name: str, subclass: str) -> SceneObject:
    """Neither connected nor counted in `Definitions`, as suits one that takes the place of a lost object."""
    blank = _BLANKS.get(kind, _Blank(kind))
    subclass = subclass or blank.subclass
    full_name = f"{'SubDeformer' if subclass in _SUBDEFORMERS else blank.class_name}::{name}"
    if not scene.has_ids and is_taken(scene, full_name):
        raise scene.document.error(f"it has a {full_name} already, and its version knows objects by name")
    values = [unused_id(scene), full_name, subclass] if scene.has_ids else [full_name, subclass]
    added = scene.object_of(section_of(scene, "Objects").add(kind, values))
    assert added
    if blank.version:
        added.node.add("Version", [blank.version])
    _furnish(added)
    return added


def _furnish(created: SceneObject) -> None:
    node, scene = created.node, created.scene
    if created.kind == "Material":
        node.add("ShadingModel", ["phong"])
        node.add("MultiLayer", [0])
        created.props.holder()  # Blender's Python importer looks for it
    elif created.kind == "Texture":
        node.add("FileName", [""])  # three.js looks for it
    elif created.kind == "Model":
        created.props.append("DefaultAttributeIndex", INTEGER, [0])
        node.add("Shading", ["T"], "C")
        node.add("Culling", ["CullingOff"])
        if flags := _TYPE_FLAGS.get(created.subclass):  # importers know these by their attribute
            holder = create(scene, "NodeAttribute", "", created.subclass, created) if scene.has_ids else created
            holder.node.add("TypeFlags", [flags])
            if flags != "Skeleton":
                holder.props.holder()


def connect(
    scene: Scene, child: SceneObject, parent: SceneObject | None, parent_property: str, child_property: str
) -> Connection:
    """A model has one parent, so it leaves its old one."""
    require_ends(scene, child, parent, parent_property, child_property)
    is_parenting = not (parent_property or child_property)
    if is_parenting and parent:
        if child.node is parent.node:
            raise child.node.error("it would be its own ancestor")
        if isinstance(child, Model) and parent.kind in INPUT_KINDS:
            raise parent.node.error("it is connected to a model, and not the model to it; give the child first")
    with scene.document.edit("Connect"):
        if is_parenting and isinstance(child, Model) and (parent is None or isinstance(parent, Model)):
            if parent and child.children and child in scene.top_down([parent]):
                raise child.node.error("it would be its own ancestor")
            while old := child.parent_connection:
                old.node.remove()
        added = add_connection(scene, child.id, parent.id if parent else None, child_property, parent_property)
        model = parent and scene.object_of(parent.node)
        if isinstance(child, Material | Mesh) and isinstance(model, Model) and model.mesh and model.materials:
            _assign_first_slot(model.mesh.node)
    return added


def _assign_first_slot(mesh: Node) -> None:
    """The SDK shows no material on a mesh that does not say which slot its faces have."""
    if not mesh.find("LayerElementMaterial"):
        add_layer_element(mesh, "Material", "AllSame", "IndexToDirect", 101).add("Materials", [0], "i")


def add_layer_element(mesh: Node, kind: str, mapping: str, reference: str, version: int) -> Node:
    """The mesh's first of a kind such as `Material`, entered in its first layer. The caller adds the data."""
    layer = mesh.find("Layer")
    element = mesh.add(f"LayerElement{kind}", [0], index=mesh.children.index(layer) if layer else None)
    parts = {"Version": version, "Name": "", "MappingInformationType": mapping, "ReferenceInformationType": reference}
    for name, value in parts.items():
        element.add(name, [value])
    if not layer:
        layer = mesh.add("Layer", [0])
        layer.add("Version", [100])
    layer.add_text(f'LayerElement: {{\nType: "{element.name}"\nTypedIndex: 0\n}}')
    return element


def require_ends(scene: Scene, child: SceneObject, parent: SceneObject | None, *properties: str) -> None:
    for end in (child, parent) if parent is not None else (child,):
        scene.require_here(end, SceneObject, "either end of a connection")
    for name in properties:
        require(name, str, "a property's name")
    child.require_own_node()


def add_connection(
    scene: Scene, child: ObjectId, parent: ObjectId | None, child_property: str = "", parent_property: str = ""
) -> Connection:
    """No other connection goes for it. None stands for the top of the hierarchy."""
    if parent is None:
        parent = TOP_IDS[0] if scene.has_ids else TOP_IDS[1]
    (node,) = add_connections(scene, [(child, parent, child_property, parent_property)])
    return scene._read_connections().by_node[node]


def add_connections(scene: Scene, connections: Sequence[tuple[ObjectId, ObjectId, str, str]]) -> list[Node]:
    """Many in one pass, each as the child's id, the parent's, the child's property and the parent's."""
    name, drafts = "C" if scene.has_ids else "Connect", []
    for child, parent, child_property, parent_property in connections:
        values: tuple[Value, ...] = ("OP", child, parent, parent_property) if parent_property else ("OO", child, parent)
        types = ("SS" if isinstance(child, str) else "SL") + ("S" if isinstance(parent, str) else "L")
        if parent_property:
            types += "S"
        if child_property:
            values, types = ("P" + values[0][1], child, child_property, *values[2:]), f"{types[:2]}S{types[2:]}"
        drafts.append(draft_from((None, name, content_from((values, types, False)), None, None)))
    return section_of(scene, "Connections").add_drafts(drafts) if drafts else []


def redirect(connection: Connection, child: SceneObject | None = None, parent: SceneObject | None = None) -> None:
    """Give a connection another end. It keeps its place, and so a material keeps its slot."""
    for position, end in zip(connection.id_positions, (child, parent), strict=True):
        if end:
            connection.node.values[position] = end.id


def unused_id(scene: Scene) -> int:
    return unused_ids(scene, 1)[0]


def unused_ids(scene: Scene, count: int) -> list[int]:
    """No two calls give the same."""
    documents = [node.values[:1] for node in scene.document.find_all("Documents/Document")]
    found: list[int] = []
    while len(found) < count:
        scene._last_id += 1
        if not (is_taken(scene, scene._last_id) or [scene._last_id] in documents):
            found.append(scene._last_id)
    return found


def is_taken(scene: Scene, object_id: ObjectId) -> bool:
    """The connections that a removed object has left behind must not attach to a newcomer."""
    table = scene._connections or scene._read_connections()
    is_cited = table.by_child.get(object_id) or table.by_parent.get(object_id)
    return bool(is_cited or object_id in TOP_IDS or scene.with_id(object_id))


def unused_names(scene: Scene, wanted: dict[SceneObject, str]) -> dict[SceneObject, str]:
    """New names for objects. Where a name is also the id, one that is in use gets `_` at its end."""
    if scene.has_ids:
        return wanted
    names, used = {}, {one.id for one in scene.objects()}
    for one, name in wanted.items():
        while with_name(one.full_name, name) in used:
            name += "_"
        used.add(with_name(one.full_name, name))
        names[one] = name
    return names


def section_of(scene: Scene, name: str) -> Node:
    """`Objects` or `Connections`, which is made if the file has none."""
    document = scene.document
    if not scene.has_sections:
        raise document.error(f"version {document.version} has no {name} to add to")
    return (document.find_all(name) or [document.add(name)])[-1]
