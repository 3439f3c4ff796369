"""A scene that every importer loads, and ways to give it each feature that makes one of them stumble."""

import re
import struct

import builder
import numpy as np
from misfits import HALVES, animate
from puppet import puppet

from fbx_raw import dumps, loads, repair


def stage():
    document = loads(builder.to_binary(puppet({"Body": HALVES}, shapes=True)))
    scene = document.scene
    material = scene.create("Material", "Skin", parent=scene.find("Body"))
    material.props["DiffuseColor"] = 0.8, 0.3, 0.1
    scene.connect(texture := scene.create("Texture", "Noise"), material, "DiffuseColor")
    scene.create("Video", "Noise", parent=texture).node.add_text('Filename: "noise.png" Content: "AAAA"')
    lamp = scene.create("Model", "Lamp", "Light").inputs("NodeAttribute")[0]
    lamp.props.holder().add_text('P: "LightType", "enum", "", "", 2 P: "OuterAngle", "Number", "", "A", 30')
    scene.find("Arm").props["RotationActive"] = 1
    take = scene.takes.add("Walk", 0, 1)
    animate(take, "Arm", [0, 0.5, 1])
    scene.meshes[0].shape_channels[0].props.set("DeformPercent", [0.0], ("Number", "", "A"))
    take.set_curve(scene.meshes[0].shape_channels[0], "DeformPercent", None, [0, 0.5, 1], [0, 120, 10])
    repair(document)
    return dumps(document)


STAGE = stage()
VERSION_5 = b"""; FBX 5.8.0 project file
FBXHeaderExtension: {
\tFBXHeaderVersion: 1003
\tFBXVersion: 5800
\tCreator: "Fixture"
}
Model: "Model::Post" {
\tVersion: 194
\tType: "LimbNode"
\tTypeFlags: "Skeleton"
}
Model: "Model::Sail" {
\tVersion: 194
\tMaterial: "Material::Cloth" {
\t\tDiffuse: 0.5,0.25,1
\t\tAlpha: 0.75
\t}
\tLink: "Model::Post" {
\t\tIndexes: 0,1,2
\t\tWeights: 1,1,1
\t\tTransform: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1
\t\tTransformLink: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1
\t}
\tVertices: 0,0,0,1,0,0,0,2,0
\tNormals: 0,0,1,0,0,1,0,0,1
\tMaterialAssignation: "AllSame"
\tMaterials: 0
\tPolygonVertexIndex: 0,1,-3
}
Takes: {
\tCurrent: "Rise"
\tTake: "Rise" {
\t\tLocalTime: 0,46186158000
\t\tModel: "Model::Post" {
\t\t\tChannel: "Transform" {
\t\t\t\tChannel: "T" {
\t\t\t\t\tChannel: "X" {
\t\t\t\t\t\tDefault: 0
\t\t\t\t\t}
\t\t\t\t\tChannel: "Y" {
\t\t\t\t\t\tDefault: 3
\t\t\t\t\t\tKeyVer: 4005
\t\t\t\t\t\tKeyCount: 2
\t\t\t\t\t\tKey: 0,3,L,46186158000,7,L
\t\t\t\t\t}
\t\t\t\t}
\t\t\t}
\t\t}
\t}
}
"""


def edited(edit):
    edit((document := loads(STAGE)).scene)
    return dumps(document)


def stating(name, text, kind="Model"):
    return lambda scene: scene.find(name, kind).props.holder().add_text(text)


def without(path):
    return lambda scene: scene.document.find(path).remove()


def setting(path, values, types=None):
    return lambda scene: scene.document.find(path).set(values, types)


def changing(path, at, value):
    return lambda scene: scene.document.find(path).values.__setitem__(at, value)


def adding(path, text):
    return lambda scene: scene.document.find(path).add_text(text)


def unlinking(kind, subclass=None, side="outgoing"):
    return lambda scene: [link.node.remove() for link in getattr(scene.objects(kind, subclass)[0], side)]


def in_betweens(scene):
    first, second = scene.meshes[0].shape_channels
    scene.connect(second.shapes[0], first)
    scene.delete(second)
    first.node.find("FullWeights").values[0] = [40, 100]
    curve = scene.takes["Walk"].curve(first, "DeformPercent")
    keys = curve.keys
    curve.keys = keys._replace(interpolations=np.full(3, 8, np.int32), slopes=np.array([[0, 90], [90, -20], [0, 0.0]]))


def _bones_below_mesh(scene):
    scene.find("Rig").parent = scene.find("Body")
    scene.find("Body").props["GeometricTranslation"] = 1, 2, 3
    animate(scene.takes["Walk"], "Body", [0, 1])


def _lost_cluster(scene):
    scene.document.find("Connections").add("C", ["OO", 77, scene.skins[0].id], "SLL")


def _loose_prop(scene):
    _mesh_on(prop := scene.create("Model", "Prop", "Mesh"))
    prop.parent_connection.node.remove()


def _mesh_on(model):
    mesh = model.scene.create("Geometry", "Claw", parent=model)
    mesh.node.add_text("Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 }")


def _gap(scene):
    top = scene.create("Model", "Top", "LimbNode")
    scene.find("Rig").parent = top


def _no_keys(scene):
    for node in scene.takes["Walk"].curve(scene.find("Arm"), "Lcl Translation", "X").node.children:
        if node.array_shape:
            node.values[0] = []


def _in_a_set(scene):
    scene.connect(scene.meshes[0], scene.create("CollectionExclusive", "Layer", "DisplayLayer"))


def _deep(scene):
    parent = None
    for level in range(1010):
        parent = scene.create("Model", f"Level{level}", parent=parent)


def _mended(data):
    repair(document := loads(data))
    return dumps(document)


def _without_end(data):
    at = data.index(b"\x07Culling") - 12
    return data[:at] + struct.pack("<I", 0) + data[at + 4 :]


_LOOSE_TEXT = dumps(loads(STAGE), encoding="ascii")
TEXT = re.sub(rb"(?m)^Creat.*\n", b"", _LOOSE_TEXT)
_BOTH = "blender three.js"
_EDITS = [
    ("value-type", "blender", changing("Objects/Material/Properties70/P[DiffuseColor]", 1, "Vector3D")),
    ("value-type", "blender", stating("Skin", 'P: "Shininess", "Float", "", "A", 8', "Material")),
    ("value-type", "blender", stating("Body", 'P: "Mood", "Enum", "", "U", 1')),
    ("value-type", "blender", changing("Objects/Model[Arm]/*/P[RotationActive]", 4, 2)),
    ("value-type", "blender", changing("GlobalSettings/*/P[TimeMode]", 3, "A")),
    ("property-without-value", "blender", stating("Body", 'P: "Note", "KString", "", "U"')),
    ("unnamed-class", "blender", changing("Objects/Material", 1, "Skin")),
    ("no-settings", "blender", without("GlobalSettings")),
    ("one-byte-value", "three.js", stating("Body", 'P: "Channels", "UByte", "", "", 2')),
    ("incomplete-layer", "blender", without("**/LayerElementUV/Name")),
    ("incomplete-layer", "three.js", without("**/LayerElementNormal/Normals")),
    ("incomplete-layer", "three.js", setting("**/LayerElementColor/ReferenceInformationType", ["IndexToDirect"])),
    ("incomplete-layer", _BOTH + " godot maya", without("**/LayerElementMaterial/Materials")),
    ("incomplete-layer", "godot maya", setting("**/Materials", [[]])),
    ("incomplete-material", "three.js", without("Objects/Material/ShadingModel")),
    ("incomplete-texture", "three.js", without("Objects/Texture/FileName")),
    ("incomplete-texture", "blender", setting("Objects/Video/Content", [""], "S")),
    ("incomplete-skin", "three.js", without("**/TransformLink")),
    ("incomplete-shape", _BOTH + " maya", without("**/FullWeights")),
    ("incomplete-pose", "three.js", without("**/PoseNode/Matrix")),
    ("incomplete-pose", "blender", without("**/PoseNode/Node")),
    ("incomplete-take", "three.js", lambda scene: scene.create("AnimationStack", "Bare")),
    ("empty-curve", "blender", _no_keys),
    ("in-between-shapes", "blender", in_betweens),
    ("unconnected-model", "maya", unlinking("Model", "Mesh")),
    ("unconnected-model", "blender maya", _loose_prop),
    ("node-without-value", "three.js", setting("**/LayerElementUV/UV", [])),
    ("dangling-connection", "three.js", _lost_cluster),
    ("unconnected-object", "three.js", lambda scene: scene.create("Texture", "Spare")),
    ("unconnected-object", "three.js", lambda scene: scene.create("Deformer", "Spare", "Skin")),
    ("stray-connection", "blender", _in_a_set),
    ("missing-mesh", "three.js", changing("Objects/Model[Lamp]", 2, "Mesh")),
    ("misplaced-mesh", "three.js", changing("Objects/Model[Body]", 2, "Null")),
    ("misplaced-mesh", f"{_BOTH} maya", lambda scene: _mesh_on(scene.find("Hand"))),
    ("bones-below-mesh", "blender", _bones_below_mesh),
    ("gap-in-skeleton", "blender", _gap),
]
# The code, the programs that it stops or makes lose a mesh, and the file.
CURABLE = [(code, stopped.split(), edited(edit)) for code, stopped, edit in _EDITS] + [
    (code, stopped.split(), data)
    for code, stopped, data in [
        ("odd-storage", _BOTH, _mended(builder.to_binary(puppet({"Body": HALVES}), order=">"))),
        ("odd-storage", _BOTH, _without_end(STAGE)),
        ("odd-storage", "three.js", STAGE + b"\xff" * 300),
        ("ascii", _BOTH, TEXT.replace(b"\t", b"    ")),
        ("ascii", _BOTH, _LOOSE_TEXT),
        ("odd-storage", "blender godot maya", b"\xef\xbb\xbf" + TEXT),
        ("odd-storage", "blender three.js maya", TEXT.replace(b"\nObjects:", b"\nReferences: { }\nObjects:")),
        ("odd-storage", "blender maya", b"\n" + TEXT),
        ("old-version", _BOTH, _mended(builder.to_binary(puppet({"Body": HALVES}, version=6100), 6100))),
    ]
]
INCURABLE = [
    (code, stopped.split(), edited(edit))
    for code, stopped, edit in [
        ("value-type", "blender", changing("**/P[OuterAngle]", 4, 0)),
        ("value-type", "blender", stating("Arm", 'P: "RotationOrder", "enum", "", "", 9')),
        ("layer-size", "godot", setting("**/UV", [[0.0] * 7])),
        ("layer-size", "blender godot", setting("**/Weights", [[1.0]])),
        ("deep-hierarchy", "blender godot", _deep),
        ("no-model", "godot", lambda scene: scene.delete(scene.models)),
        ("no-model", "three.js godot", lambda scene: scene.delete(scene.objects())),
    ]
]
