"""Nodes as one line that reads well, with an icon. Nothing slow is decoded for it, and reals are rounded."""

from typing import NamedTuple

from ..codec.records import Value
from ..errors import FbxError
from ..escapes import printable
from ..scene.choices import choices_of, is_switch
from ..scene.objects import TOP_IDS, Connection, ObjectId, SceneObject, is_object, without_class
from ..scene.properties import value_count, value_start
from ..scene.scene import Scene
from ..scene.settings import Clock, is_time
from ..tree import display
from ..tree.node import Node

_LONGEST = 200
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
_WORDS = {
    "AnimationStack": "Take",
    "AnimationLayer": "Layer",
    "AnimationCurveNode": "Curves",
    "AnimationCurve": "Curve",
    "NodeAttribute": "Attribute",
    "Video": "Image",
}


class Label(NamedTuple):
    text: str
    icon: str
    note: str = ""  # shown dimmed, after the text


def capitalized(text: str) -> str:
    """A message as the start of a sentence, safe to draw. Unlike `str.capitalize`, this keeps the other capitals."""
    return printable(text[:1].upper() + text[1:])


def rounded(number: float, digits: int = 7) -> str:
    return f"{number:.{digits}g}" if isinstance(number, float) else str(number)


def rounded_to_fit(number: float, characters: int) -> str:
    texts = (rounded(number, digits) for digits in range(characters - 1, 1, -1))
    return next((text for text in texts if len(text) <= characters), rounded(number, 1))


def seconds_and_frames(ticks: int, clock: Clock) -> tuple[str, str]:
    """A time as two numbers. The frames are empty where the file states no rate."""
    per_frame = clock.ticks_per_frame
    return _decimals(ticks / clock.ticks_per_second, 6), _decimals(ticks / per_frame, 3) if per_frame else ""


def time_text(ticks: int, clock: Clock) -> str:
    seconds, frames = seconds_and_frames(ticks, clock)
    return f"{seconds} s" + (f" (frame {frames})" if frames else "")


def title_of(node: Node) -> str:
    """What to call a node in a sentence or on a link: `Model Cube`, `Lcl Translation`, `Vertices`."""
    if node.has_slow_values:
        return _fitted(node.name)
    try:
        if value_start(node):
            return _fitted(node.values[0])
        if Connection.stated_by(node):
            return "Connection"
        if stated := _as_object(node):
            return _fitted(f"{node.name} {stated.name}".rstrip())
        if node.name in ("Take", "ObjectType") and node.types[:1] == "S":
            return _fitted(f"{node.name} {without_class(node.values[0])}".rstrip())
    except FbxError:
        pass
    return _fitted(node.name)


def end_title(scene: Scene, object_id: ObjectId) -> str:
    """One end of a connection. The id stands in for the object until the scene is read."""
    if scene.is_read and (end := scene.with_id(object_id)):
        return title_of(end.node)
    if object_id in TOP_IDS:
        return "Scene"
    return _fitted(without_class(str(object_id))) + (" (missing)" if scene.is_read else "")


def label_of(node: Node, clock: Clock) -> Label:
    try:
        return Label(_fitted(_text(node, clock)), icon_of(node))
    except FbxError:
        return Label(f"{_fitted(node.name)}  (damaged)", "ERROR")


def scene_label(node: Node, note: str) -> Label:
    """The name first. The icon says what an object is, so only a helper, or one with no name, has that in words."""
    stated = _as_object(node)
    if stated is None and node.name == "Take":
        return Label(title_of(node).removeprefix("Take "), icon_of(node), "Take")
    if stated is None:
        return Label(capitalized(note), "ANIM")
    kind = stated.subclass if stated.kind == "Deformer" else _WORDS.get(stated.kind, stated.kind)
    if not stated.name and stated.kind == "Geometry":
        kind = stated.subclass or kind
    is_plain = stated.name and stated.kind in ("Model", "Geometry", "Material", "Texture")
    name = stated.name or kind
    return Label(_fitted(name), icon_of(node), printable(note or ("" if is_plain or name == kind else kind)))


def values_text(node: Node, clock: Clock) -> str:
    """The node's own values, without a property's limits."""
    if node.has_slow_values:
        shape = node.declared_array()
        return display.described_array(*shape) if shape else display.byte_size(node.stored_size)
    if shape := node.array_shape:
        if not 0 < shape[1] <= display.MOST_LISTED_VALUES:
            return display.described_array(*shape)
        return ", ".join(map(rounded, node.values[0].tolist()))
    start, values, count = value_start(node), node.values, value_count(node)
    if node.types == "C":
        return display.plain(values[0], "C")
    if is_switch(node):
        return "On" if values[start] else "Off"
    if (choices := choices_of(node)) and values[start] in choices:
        return printable(choices[values[start]])
    shown = range(start, start + min(count, display.MOST_LISTED_VALUES))
    if node.name != "Key" and count and all(is_time(node, at) for at in shown):
        return " to ".join(time_text(values[at], clock) for at in shown)
    return ", ".join(_value_text(values[at]) for at in shown) + (", ..." if count > len(shown) else "")


def _as_object(node: Node) -> SceneObject | None:
    return node.document.scene.object_of(node) if is_object(node) else None


def _text(node: Node, clock: Clock) -> str:
    if node.has_slow_values or node.array_shape:
        return f"{node.name}  {values_text(node, clock)}"
    if (stated := _as_object(node)) and node.types[-1] == "S":
        words = [stated.name, stated.subclass and f"({stated.subclass})"]
        return f"{node.name}  {' '.join(filter(None, words))}".rstrip()
    if connection := Connection.stated_by(node):
        return _connection_text(node.document.scene, connection)
    return f"{node.values[0] if value_start(node) else node.name}  {values_text(node, clock)}".rstrip()


def _connection_text(scene: Scene, connection: Connection) -> str:
    """The ends' names alone where those tell them apart."""
    ends = connection.child_id, connection.parent_id
    names = [found.name if scene.is_read and (found := scene.with_id(end)) else "" for end in ends]
    child, parent = (
        name if name and names[0] != names[1] else end_title(scene, end) for name, end in zip(names, ends, strict=True)
    )
    sides = (child, connection.child_property), (parent, connection.parent_property)
    return " → ".join(": ".join(filter(None, side)) for side in sides)


def _value_text(value: Value) -> str:
    if isinstance(value, str):
        return display.quoted(value[:_LONGEST])
    return display.byte_size(len(value)) if isinstance(value, bytes) else rounded(value)


def _decimals(number: float, places: int) -> str:
    return f"{round(number, places) + 0.0:.{places}f}".rstrip("0").rstrip(".")


def _fitted(text: str) -> str:
    return printable(text[:_LONGEST]) + ("..." if len(text) > _LONGEST else "")


def icon_of(node: Node) -> str:
    if node.has_slow_values:
        return _BY_NAME.get(node.name, "FILE" if node.name == "Content" else _ARRAY)
    if node.array_shape:
        return _ARRAY
    if start := value_start(node):
        return _property_icon(node, node.types[start:])
    if stated := _as_object(node):
        return _BY_SUBCLASS.get(node.name, {}).get(stated.subclass) or _BY_NAME.get(node.name, "CUBE")
    if node.name in _BY_NAME:
        return _BY_NAME[node.name]
    return {"R": "FILE", "S": "FONT_DATA", "": "FILE_FOLDER"}.get(node.types, "DOT")


def _property_icon(node: Node, types: str) -> str:
    type_name = node.values[1]
    if is_switch(node):
        return "CHECKBOX_HLT" if node.values[-len(types)] else "CHECKBOX_DEHLT"
    if type_name.startswith("Color"):
        return "COLOR"
    if type_name == "KTime":
        return "TIME"
    return "FONT_DATA" if types[:1] == "S" else "EMPTY_ARROWS" if value_count(node) == 3 else "DOT"
