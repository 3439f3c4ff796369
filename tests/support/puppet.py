"""Skinned meshes with UV sets, colors and blend shapes, in version 7 or 6, as complete as importers want them."""

import builder
import numpy as np
from builder import N, block, leaf
from robot import SECOND

# By name: the parent, the subclass, and the translation and the turn about Z at bind time.
SKELETON = {
    "Rig": (None, "Null", (5, 0, 0), 0),
    "Hips": ("Rig", "LimbNode", (0, 10, 0), 20),
    "Arm": ("Hips", "LimbNode", (3, 4, 0), 35),
    "Hand": ("Arm", "LimbNode", (6, 0, 1), -50),
    "Thumb": ("Hand", "LimbNode", (1, 1, 0), 10),
    "Tail": ("Rig", "LimbNode", (0, 2, -3), 0),
}
POINTS = np.array([[0, 0, 0], [8, 0, 1], [8, 9, 0], [0, 9, 2]], np.float64)
MESH_PLACE = (1.0, 2.0, 3.0)
SETS = ("first", "second", "third")
SHAPES = ("Smile", "Frown")


def matrix(translation, degrees=0):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    result = np.eye(4)
    result[:2, :2], result[:3, 3] = [[cosine, -sine], [sine, cosine]], translation
    return result


def bind_matrix(name):
    parent, _, translation, degrees = SKELETON[name]
    return (bind_matrix(parent) if parent else np.eye(4)) @ matrix(translation, degrees)


def _layers():
    def element(kind, number, *data):
        name = {"Normal": "", "Color": f"tint {number}"}.get(kind, SETS[number])
        how = leaf("MappingInformationType", "S", "ByPolygonVertex"), leaf("ReferenceInformationType", "S", "Direct")
        return N(
            f"LayerElement{kind}", "I", (number,), [leaf("Version", "I", 101), leaf("Name", "S", name), *how, *data]
        )

    elements = [element("Normal", 0, leaf("Normals", "d", [0, 0, 1] * 4))]
    elements += [element("UV", at, leaf("UV", "d", [(at + 1) / 4, 0.5] * 4)) for at in range(3)]
    elements += [element("Color", at, leaf("Colors", "d", [at, 0, 1, 1] * 4)) for at in range(2)]
    elements += [element("Tangent", at, leaf("Tangents", "d", [1 - at, at, 0] * 4)) for at in range(2)]
    layers = [N("Layer", "I", (at,), [leaf("Version", "I", 100)]) for at in range(3)]
    for node in elements:
        cited = leaf("Type", "S", node.name), leaf("TypedIndex", "I", *node.values)
        layers[node.values[0]].children.append(block("LayerElement", *cited))
    return elements + layers


def puppet(skins=None, version=7400, turns=None, shapes=False):
    """`skins` has each mesh's weights by bone. `turns` are the degrees by which bones rest away from the bind pose."""
    is_old, objects, links = version < 7000, [], []
    identities = {None: "Model::Scene" if is_old else 0}

    def prop(name, type_name, types, *values):
        return builder.prop(name, type_name, types, *values, version=version, flags="A")

    def properties(*entries):
        return block("Properties60" if is_old else "Properties70", *entries)

    def add(kind, name, subclass, parent, *children, feeds=()):
        identities[name] = name if is_old else len(objects) + 1000
        head = ("OS", (name, subclass)) if is_old else ("LOS", (identities[name], name, subclass))
        objects.append(N(kind, *head, list(children)))
        if parent != "":
            connect(name, parent, *feeds)

    def connect(child, parent, *feeds):
        ends = ("OP" if feeds else "OO", identities[child], identities[parent], *feeds)
        links.append(leaf("Connect" if is_old else "C", ("SOO" if is_old else "SLL") + "S" * len(feeds), *ends))

    def placed(translation, degrees=0):
        vectors = {"Lcl Translation": translation, "Lcl Rotation": (0, 0, degrees)}
        return [prop(name, name, "DDD", *map(float, vector)) for name, vector in vectors.items()]

    def stored(name, numbers):
        return leaf(name, "d", numbers.T.ravel())

    version_leaf, posed = leaf("Version", "I", 232), {}
    for name, (parent, subclass, translation, degrees) in SKELETON.items():
        place = properties(*placed(translation, degrees + (turns or {}).get(name, 0)))
        flags = leaf("TypeFlags", "S", "Null" if subclass == "Null" else "Skeleton")
        add("Model", f"Model::{name}", subclass, parent and f"Model::{parent}", version_leaf, place, *[flags] * is_old)
        if not is_old:
            add("NodeAttribute", f"NodeAttribute::{name}", subclass, f"Model::{name}", flags)
        posed[name] = bind_matrix(name)
    offsets = [leaf("Indexes", "i", [1, 2]), leaf("Vertices", "d", [0, 0, 1, 0, 0, 2])]
    sliders = [prop(name, "Number", "D", 0.0) for name in SHAPES if shapes]
    for name, weights in (skins or {"Body": {}}).items():
        mesh = [leaf("Vertices", "d", POINTS.ravel()), leaf("PolygonVertexIndex", "i", [0, 1, 2, -4])]
        mesh += [leaf("GeometryVersion", "I", 124), *_layers()]
        holder = f"Model::{name}" if is_old else f"Geometry::{name}"
        if is_old:
            mesh += [N("Shape", "S", (shape,), offsets) for shape in SHAPES if shapes]
            add("Model", holder, "Mesh", None, version_leaf, properties(*placed(MESH_PLACE), *sliders), *mesh)
        else:
            place = properties(*placed(MESH_PLACE), builder.prop("DefaultAttributeIndex", "int", "I", 0))
            add("Model", f"Model::{name}", "Mesh", None, version_leaf, place)
            add("Geometry", holder, "Mesh", f"Model::{name}", properties(*sliders), *mesh)
        posed[name] = matrix(MESH_PLACE)
        if weights:
            add("Deformer", f"Deformer::{name}", "Skin", holder, leaf("Version", "I", 101))
        for bone, shares in weights.items():
            cluster, vertices = f"SubDeformer::{name} {bone}", np.flatnonzero(shares)
            data = [leaf("Indexes", "i", vertices), leaf("Weights", "d", np.take(shares, vertices))] * any(shares)
            data += [
                stored("Transform", np.linalg.inv(posed[bone]) @ posed[name]),
                stored("TransformLink", posed[bone]),
            ]
            add("Deformer", cluster, "Cluster", f"Deformer::{name}", leaf("Version", "I", 100), *data)
            connect(f"Model::{bone}", cluster)
    if shapes and not is_old:
        first = leaf("Version", "I", 100)
        add("Deformer", "Deformer::Face", "BlendShape", holder, first)
        add("AnimationStack", "AnimStack::Talk", "", "", properties(prop("LocalStop", "KTime", "L", SECOND)))
        add("AnimationLayer", "AnimLayer::Base", "", "AnimStack::Talk")
        for shape, channel in zip(SHAPES, ("SubDeformer::Smile", "SubDeformer::Face.Frown"), strict=True):
            data = first, leaf("DeformPercent", "D", 0.0), leaf("FullWeights", "d", [100])
            add("Deformer", channel, "BlendShapeChannel", "Deformer::Face", *data)
            add("Geometry", f"Geometry::{shape}", "Shape", channel, first, *offsets)
        slider = properties(prop("d|Smile", "Number", "D", 0.0))
        add("AnimationCurveNode", "AnimCurveNode::Smile", "", "AnimLayer::Base", slider)
        connect("AnimCurveNode::Smile", holder, "Smile")
        add("AnimationCurve", "AnimCurve::", "", "AnimCurveNode::Smile", *keys(0, 1), feeds=["d|Smile"])
    entries = [
        block("PoseNode", leaf("Node", "O" if is_old else "L", identities[f"Model::{name}"]), stored("Matrix", place))
        for name, place in posed.items()
    ]
    head = leaf("Type", "S", "BindPose"), leaf("Version", "I", 100), leaf("NbPoseNodes", "I", len(entries))
    add("Pose", "Pose::Bind", "BindPose", "", *head, *entries)
    return whole_file(objects, links, version)


def keys(start, stop):
    """Of a curve that goes from 0 to 100 between these seconds."""
    return [
        leaf("Default", "D", 0.0),
        leaf("KeyVer", "I", 4008),
        leaf("KeyTime", "l", [start * SECOND, stop * SECOND]),
        leaf("KeyValueFloat", "f", [0, 100]),
        leaf("KeyAttrFlags", "i", [260]),
        leaf("KeyAttrDataFloat", "f", [0] * 4),
        leaf("KeyAttrRefCount", "i", [2]),
    ]


def whole_file(objects, links, version=7400, takes=()):
    is_old = version < 7000
    return [
        *builder.header(version),
        *[builder.settings(version)] * (not is_old),
        builder.definitions(objects),
        block("Objects", *objects, *[builder.settings(version)] * is_old),
        block("Connections", *links),
        block("Takes", leaf("Current", "S", ""), *takes),
    ]
