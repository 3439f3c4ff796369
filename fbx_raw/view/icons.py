"""Which of Blender's icons stands for a node."""

from ..scene.choices import is_switch
from ..scene.objects import is_object, subclass_of
from ..scene.properties import value_count, value_start
from ..tree.node import Node

_BY_SUBCLASS = {
    "Model": {
        "Mesh": "OUTLINER_OB_MESH",
        "Camera": "OUTLINER_OB_CAMERA",
        "Light": "OUTLINER_OB_LIGHT",
        "NurbsSurface": "OUTLINER_OB_SURFACE",
        **dict.fromkeys(["Null", "Marker", "LodGroup"], "OUTLINER_OB_EMPTY"),
        **dict.fromkeys(["LimbNode", "Limb", "Root"], "BONE_DATA"),
        **dict.fromkeys(["NurbsCurve", "Line"], "OUTLINER_OB_CURVE"),
    },
    "Geometry": {
        "Shape": "SHAPEKEY_DATA",
        "NurbsSurface": "SURFACE_DATA",
        **dict.fromkeys(["NurbsCurve", "Line"], "CURVE_DATA"),
    },
    "NodeAttribute": {
        "Camera": "CAMERA_DATA",
        "Light": "LIGHT_DATA",
        **dict.fromkeys(["LimbNode", "Limb", "Root"], "BONE_DATA"),
    },
    "Deformer": {
        "Skin": "MOD_ARMATURE",
        "Cluster": "GROUP_VERTEX",
        **dict.fromkeys(["BlendShape", "BlendShapeChannel"], "SHAPEKEY_DATA"),
    },
}
_BY_NAME = {
    "Model": "OBJECT_DATA",
    "Geometry": "MESH_DATA",
    "NodeAttribute": "EMPTY_DATA",
    "Deformer": "MODIFIER",
    "Material": "MATERIAL",
    "Video": "IMAGE_DATA",
    "Audio": "SOUND",
    "Pose": "ARMATURE_DATA",
    "Constraint": "CONSTRAINT",
    "AnimationLayer": "NLA",
    "AnimationCurveNode": "ANIM",
    "FBXHeaderExtension": "INFO",
    "GlobalSettings": "WORLD",
    "Objects": "OUTLINER",
    **dict.fromkeys(["Texture", "LayeredTexture"], "TEXTURE"),
    **dict.fromkeys(["AnimationStack", "Take", "Takes"], "ACTION"),
    **dict.fromkeys(["AnimationCurve", "Channel"], "FCURVE"),
    **dict.fromkeys(["Collection", "CollectionExclusive"], "OUTLINER_COLLECTION"),
    **dict.fromkeys(["Connections", "C", "Connect"], "LINKED"),
    **dict.fromkeys(["Documents", "Document"], "SCENE_DATA"),
    **dict.fromkeys(["Definitions", "ObjectType", "PropertyTemplate"], "PRESET"),
    **dict.fromkeys(["Properties70", "Properties60"], "PROPERTIES"),
}
_ARRAY = "SPREADSHEET"


def icon_of(node: Node) -> str:
    if node.has_slow_values:
        return _BY_NAME.get(node.name, "FILE" if node.name == "Content" else _ARRAY)
    if node.array_shape:
        return _ARRAY
    if start := value_start(node):
        return _property_icon(node, node.types[start:])
    if is_object(node):
        return _BY_SUBCLASS.get(node.name, {}).get(subclass_of(node)) or icon_of_class(node.name)
    if node.name in _BY_NAME:
        return _BY_NAME[node.name]
    return {"R": "FILE", "S": "FONT_DATA", "": "FILE_FOLDER"}.get(node.types, "DOT")


def icon_of_class(name: str) -> str:
    return _BY_NAME.get(name, "CUBE")


def _property_icon(node: Node, types: str) -> str:
    type_name = node.values[1]
    if is_switch(node):
        return "CHECKBOX_HLT" if node.values[-len(types)] else "CHECKBOX_DEHLT"
    if type_name.startswith("Color"):
        return "COLOR"
    if type_name == "KTime":
        return "TIME"
    return "FONT_DATA" if types[:1] == "S" else "EMPTY_ARROWS" if value_count(node) == 3 else "DOT"
