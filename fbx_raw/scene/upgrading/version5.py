"""Meshes, skeletons and takes from before version 6000, as version 6100, which can then be upgraded."""

from collections.abc import Iterator

import numpy as np

from ...codec.detect import open_source
from ...codec.new_file import new_binary_file
from ...codec.records import Draft, Value
from ...tree.document import Document
from ...tree.node import Node
from ...tree.saving.drafts import snapshot
from ..arrays import children_by_name, numbers_of
from ..objects import without_class
from .nodes import block, leaf, parts_of, values_of

_VERSION = 6100
_TOP = "Model::Scene"
_SUBCLASSES = ("Null", "LimbNode", "Limb", "Root")
_UNKNOWN_PARTS = ("Texture", "TextureId", "VertexColorInfo", "Points")
_TRANSFORM = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}
_COLORS = ("Ambient", "Diffuse", "Specular", "Emissive")
_UV_MAPPINGS = {"ByPolygon": "ByPolygonVertex", "ByPolygonVertex": "ByPolygonVertex", "ByVertice": "ByVertice"}
_SHAPE_SUFFIX = " (Shape)"


def obstacle(document: Document) -> str:
    """What the file holds that could not be carried over. Empty if there is nothing."""
    for model in document.find_all("Model"):
        nodes = children_by_name(model)
        kind = next((name for name in _UNKNOWN_PARTS if name in nodes), None) or _subclass(model)
        if kind not in ("Mesh", *_SUBCLASSES):
            return f"a {kind}"
    return next((f"a {kind}" for kind in ("Constraint", "Character") if document.find(kind)), "")


def as_version_6(document: Document) -> Document:
    models = document.find_all("Model")
    parents = {_model_name(child): _model_name(model.values[0]) for model in models for child in _children(model)}
    current = [_first(document, "Takes/Current", "")]
    takes = sorted(document.find_all("Takes/Take"), key=lambda take: take.values == current)
    posed = {_model_name(model.values[0]): model for take in takes for model in take.find_all("Model")}
    objects: dict[str, Draft] = {}
    links: list[tuple[str, str]] = []
    for model in models:
        name = _model_name(model.values[0])
        if name in objects:
            raise model.error("several models have this name, so it is unclear which is meant")
        objects[name] = block("Model", _model_parts(model, posed.get(name)), "SS", name, _subclass(model))
        links.append((name, parents.get(name, _TOP)))
        for material in model.find_all("Material"):
            # Each model has its own, and those of one name need not be equal.
            full_name, parts = f"Material::{without_class(material.values[0])}", list(_material_parts(material))
            while full_name in objects and parts_of(objects[full_name]) != parts:
                full_name += "_"
            objects[full_name] = block("Material", parts, "SS", full_name, "")
            links.append((full_name, name))
        skin = f"Deformer::Skin {without_class(name)}"
        for link in model.find_all("Link"):
            if skin not in objects:
                objects[skin] = block("Deformer", [leaf("Version", "I", 100)], "SS", skin, "Skin")
                links.append((skin, name))
            cluster = f"SubDeformer::Cluster {without_class(name)} {without_class(link.values[0])}"
            parts = [leaf("Version", "I", 100), *map(snapshot, link.children)]
            objects[cluster] = block("Deformer", parts, "SS", cluster, "Cluster")
            links += [(cluster, skin), (_model_name(link.values[0]), cluster)]
    header = [leaf("FBXHeaderVersion", "I", 1003), leaf("FBXVersion", "I", _VERSION)]
    header += map(snapshot, document.find_all("FBXHeaderExtension/Creat*"))
    sections = [
        block("FBXHeaderExtension", header),
        *(snapshot(node) for node in map(document.find, ("CreationTime", "Creator")) if node),
        block("Objects", [*objects.values(), *map(_pose, document.find_all("SceneGenericPersistence/Pose"))]),
        block("Connections", [leaf("Connect", "SSS", "OO", *link) for link in links]),
        block("Takes", map(_take_part, document.find_all("Takes/*"))),
        block("Version5", [block("Settings", map(snapshot, document.find_all("Settings/FrameRate")))]),
    ]
    return Document(open_source(new_binary_file([sections], _VERSION, deflates=False), document.error("").file))


def _model_name(name: Value) -> str:
    return f"Model::{without_class(str(name))}"


def _children(model: Node) -> list[Value]:
    return [name for node in model.find_all("Children") for name in node.values]


def _first(holder: Node | Document, path: str, default: Value) -> Value:
    node = holder.find(path)
    return node.values[0] if node and node.types else default


def _subclass(model: Node) -> str:
    return "Mesh" if model.find("Vertices") else str(_first(model, "Type", "Null"))


def _property(name: str, type_name: str, *numbers: Value) -> Draft:
    return leaf("Property", "SSS" + "D" * len(numbers), name, type_name, "A+", *map(float, numbers))


def _model_parts(model: Node, in_take: Node | None) -> Iterator[Draft]:
    """A model that states no transform rests, for the SDK, where the current take has it."""
    properties, placed = [], model if model.find("Channel[Transform]") or not in_take else in_take
    for letter, name in _TRANSFORM.items():
        paths = (f"Channel[Transform]/Channel[{letter}]/Channel[{axis}]/Default" for axis in "XYZ")
        properties.append(_property(name, name, *(_first(placed, path, letter == "S") for path in paths)))
    properties.append(_property("Visibility", "Visibility", _first(model, "Channel[Visibility]/Default", 1) > 0))
    for channel in model.find_all("Channel"):
        if (name := channel.values[0]).endswith(_SHAPE_SUFFIX):
            properties.append(_property(name.removesuffix(_SHAPE_SUFFIX), "Number", 0))  # as importers take it
    yield leaf("Version", "I", 232)
    yield block("Properties60", properties)
    yield from (snapshot(node) for node in model.children if node.name in ("Shading", "Culling", "TypeFlags", "Shape"))
    if model.find("Vertices"):
        yield from _mesh_parts(model)


def _mesh_parts(model: Node) -> Iterator[Draft]:
    nodes = children_by_name(model)
    yield from (snapshot(nodes[name]) for name in ("Vertices", "PolygonVertexIndex") if name in nodes)
    yield leaf("GeometryVersion", "I", 124)
    layers = []
    if normals := nodes.get("Normals"):
        is_by_vertex = numbers_of(normals).size == numbers_of(nodes["Vertices"]).size
        layers.append(_layer("Normal", "ByVertice" if is_by_vertex else "ByPolygonVertex", snapshot(normals)))
    if (uvs := nodes.get("GeometryUVInfo")) and (
        mapping := _UV_MAPPINGS.get(_first(uvs, "MappingInformationType", ""))
    ):
        named = {"UV": uvs.find("TextureUV"), "UVIndex": uvs.find("TextureUVVerticeIndex")}
        arrays = [snapshot(node)._replace(name=name) for name, node in named.items() if node]
        layers.append(_layer("UV", mapping, *arrays))
    if "Material" in nodes:
        slots = numbers_of(nodes.get("Materials")).astype(np.int32)
        is_by_polygon = _first(model, "MaterialAssignation", "") == "ByPolygon"
        listed = leaf("Materials", "i", slots if is_by_polygon else np.append(slots, np.int32(0))[:1])
        layers.append(_layer("Material", "ByPolygon" if is_by_polygon else "AllSame", listed))
    yield from layers
    entries = [block("LayerElement", [leaf("Type", "S", one.name), leaf("TypedIndex", "I", 0)]) for one in layers]
    yield block("Layer", [leaf("Version", "I", 100), *entries], "I", 0)


def _layer(kind: str, mapping: str, *arrays: Draft) -> Draft:
    parts = [
        leaf("Version", "I", 101),
        leaf("Name", "S", ""),
        leaf("MappingInformationType", "S", mapping),
        leaf("ReferenceInformationType", "S", "IndexToDirect" if len(arrays) > 1 or kind == "Material" else "Direct"),
    ]
    return block(f"LayerElement{kind}", [*parts, *arrays], "I", 0)


def _material_parts(material: Node) -> Iterator[Draft]:
    colors = {name: node.values[:3] for name in _COLORS if (node := material.find(name))}
    properties = [_property(f"{name}Color", "Color", *color) for name, color in colors.items()]
    opacity, shininess = _first(material, "Alpha", 1), _first(material, "Shininess", 20)
    numbers = {"Shininess": shininess, "ShininessExponent": shininess, "ReflectionFactor": 0}
    numbers |= {"Opacity": opacity, "TransparencyFactor": 1 - opacity}
    properties += [_property(name, "Number", number) for name, number in numbers.items()]
    yield leaf("Version", "I", 102)
    yield leaf("ShadingModel", "S", _first(material, "ShadingModel", "phong"))
    yield block("Properties60", [*properties, _property("TransparentColor", "Color", 1, 1, 1)])


def _pose(pose: Node) -> Draft:
    parts = [snapshot(node) for node in pose.children]
    for entry in parts:
        for at, part in enumerate(parts_of(entry)):
            if part.name == "Node":
                parts_of(entry)[at] = leaf("Node", "S", _model_name(values_of(part)[0]))
    return block("Pose", parts, "SS", f"Pose::{without_class(pose.values[0])}", _first(pose, "Type", "BindPose"))


def _take_part(node: Node) -> Draft:
    """A take cites models, and the channels of shapes, by their newer names."""
    if node.name == "Take":
        return block("Take", map(_take_part, node.children), node.types, *node.values)
    if node.name == "Model":
        return block("Model", map(_take_part, node.children), "S", _model_name(node.values[0]))
    if node.name == "Channel":
        return snapshot(node)._replace(content=leaf("", "S", node.values[0].removesuffix(_SHAPE_SUFFIX)).content)
    return snapshot(node)
