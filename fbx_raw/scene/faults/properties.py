"""Properties that stop Blender's Python importer, which insists on the type of each one that it reads."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...codec.records import Alike, Content, Value
from ...progress import tracked
from ...tree.node import Node
from ..objects import SceneObject
from ..scene import Scene
from ..space.transforms import PIVOTS
from . import Fault
from .values import fits


class _Reading(NamedTuple):
    """What is asked of a property."""

    what: str
    codes: str
    labels: dict[str, str] = {}  # by the type names that will do, with the plain one first and the animatable last


_COLOR = _Reading("a color", "DDD", {"ColorRGB": "Color", "Color": ""})
_VECTOR = _Reading("three numbers", "DDD")
_NUMBER = _Reading("a number", "D", {"double": "Number", "Number": ""})
_WHOLE = _Reading("a whole number", "I", {"int": "Integer"})
_SWITCH = _Reading("a switch", "I", {"Bool": "", "bool": ""})
_CHOICE = _Reading("a choice", "I", {"enum": ""})


def _all(reading: _Reading, names: str) -> dict[str, _Reading]:
    return dict.fromkeys(names.split(), reading)


_CONE = dict.fromkeys(["OuterAngle", "Cone angle", "InnerAngle", "HotSpot"], _NUMBER)
_ACTIVE_ROTATION = {"RotationOrder": _CHOICE, **_all(_VECTOR, "PreRotation PostRotation")}
_DISPLAY = {"Color": _COLOR, "Visibility": _Reading("a visibility", "D", {"Visibility": ""})}
_READ = {
    "GlobalSettings": {
        **_all(_NUMBER, "UnitScaleFactor OriginalUnitScaleFactor CustomFrameRate"),
        **_all(_WHOLE, "UpAxis UpAxisSign FrontAxis FrontAxisSign CoordAxis CoordAxisSign"),
        "TimeMode": _CHOICE,
    },
    "Model": {
        **dict.fromkeys(["Lcl Translation", "Lcl Rotation", "Lcl Scaling", *PIVOTS], _VECTOR),
        **_all(_VECTOR, "GeometricTranslation GeometricRotation GeometricScaling"),
        "RotationActive": _SWITCH,
        **_ACTIVE_ROTATION,
        **_DISPLAY,
    },
    "Material": {
        **_all(_COLOR, "DiffuseColor TransparentColor EmissiveColor"),
        **_all(_NUMBER, "SpecularFactor Shininess TransparencyFactor Opacity ReflectionFactor BumpFactor"),
        "EmissiveFactor": _NUMBER,
    },
    "Texture": {**_all(_VECTOR, "Translation Rotation Scaling"), **_all(_CHOICE, "WrapModeU WrapModeV")},
    "Camera": {
        **_all(_NUMBER, "FocusDistance FocalLength FilmWidth FilmHeight OrthoZoom FilmOffsetX FilmOffsetY"),
        **_all(_NUMBER, "NearPlane FarPlane"),
        "CameraProjectionType": _CHOICE,
        "UseDepthOfField": _SWITCH,
    },
    "Light": {
        "LightType": _CHOICE,
        "Color": _COLOR,
        "CastShadow": _SWITCH,
        **_all(_NUMBER, "Intensity Exposure"),
        **_CONE,
    },
}
_READ_ANYWHERE = {name: reading for readings in _READ.values() for name, reading in readings.items()}
# By the name of a custom property's type.
_CUSTOM_CODES = {
    name: codes
    for codes, names in {
        "DDD": "Vector Vector3D Color ColorRGB",
        "DDDD": "Vector4 ColorRGBA",
        "DD": "Vector2D",
        "D": "Number double Double",
        "F": "Float float",
        "I": "Integer int Bool bool",
        "IS": "Enum enum",
        "S": "KString",
    }.items()
    for name in names.split()
}
_POSSIBLE: dict[str, Callable[[float], bool]] = {
    **{name: (0, 1).__contains__ for name, reading in _READ_ANYWHERE.items() if reading is _SWITCH},
    **dict.fromkeys(["OuterAngle", "Cone angle"], bool),  # it divides by these
    "RotationOrder": range(7).__contains__,
    "CustomFrameRate": math.isfinite,
}
_WITH_PROPERTIES = ("Model", "Material", "Texture", "Video", "NodeAttribute")
_HEAD, _SPOT_LIGHT = "SSSS", 2


def property_faults(scene: Scene, samples: list[tuple[Alike, Node]]) -> Iterator[Fault]:
    """The objects are gone through only if the samples have something that would be wrong in one of them."""
    if not any(_is_suspect(alike, node) for alike, node in samples):
        return
    owners = [one for kind in _WITH_PROPERTIES for one in scene.objects(kind)] + scene.meshes
    found = list(_list_faults(scene.settings.node, _READ["GlobalSettings"], has_custom=False))
    for owner in tracked(owners):
        readings, own = _readings_of(owner), owner.props.own
        found += _list_faults(owner.node, readings, has_custom=True)
        for name in readings.keys() - own.keys() if owner.kind != "Texture" else ():
            if (default := owner.props.defaults.get(name)) and _is_wrong(default.content(), readings[name]):
                found.append(_fault(default, readings[name]))
    yield from {fault.node: fault for fault in found}.values()


def _is_suspect(alike: Alike, node: Node) -> bool:
    values, types, _ = content = alike.content
    if alike.name != "P" or not types.startswith(_HEAD):
        return bool(node.parent and node.parent.name == "Properties70")
    if not (reading := _reading(content, _READ_ANYWHERE, has_custom=True)):
        return False
    return any(_is_wrong(one, reading) for one in (alike.contents() if values[0] in _POSSIBLE else [content]))


def _readings_of(owner: SceneObject) -> dict[str, _Reading]:
    """Without those that the importer passes over in this object."""
    kind = owner.subclass if owner.kind == "NodeAttribute" else owner.kind
    skipped: list[str] = []
    if kind == "Model":
        skipped += _DISPLAY if owner.subclass in ("LimbNode", "Limb") else ()
        skipped += () if _first_value(owner, "RotationActive") else _ACTIVE_ROTATION
    elif kind == "Light" and _first_value(owner, "LightType") != _SPOT_LIGHT:
        skipped += _CONE
    elif kind == "Texture" and not owner.users("Material"):
        return {}
    return {name: reading for name, reading in _READ.get(kind, {}).items() if name not in skipped}


def _first_value(owner: SceneObject, name: str) -> Value:
    node = owner.props.node(name)
    return next(iter(node.values[len(_HEAD) :]), 0) if node else 0


def _list_faults(owner: Node | None, readings: dict[str, _Reading], has_custom: bool) -> Iterator[Fault]:
    holder = owner and owner.find("Properties70")
    for node in holder.children if holder else ():
        content = node.content()
        if node.name != "P" or not content.types.startswith(_HEAD):
            if readings:
                yield Fault(
                    "value-type/property", node, "it stands among the properties, and is none", adapt=_dropping(node)
                )
        elif (reading := _reading(content, readings, has_custom)) and _is_wrong(content, reading):
            yield _fault(node, reading)


def _dropping(node: Node) -> Callable[[], str]:
    def drop() -> str:
        node.remove()
        return "removed what stood among the properties, and was none"

    return drop


def _reading(content: Content, readings: dict[str, _Reading], has_custom: bool) -> _Reading | None:
    name, type_name, _, flags = content.values[: len(_HEAD)]
    if "U" not in flags:
        return readings.get(name)
    codes = "S" if name == "UDP3DSMAX" else _CUSTOM_CODES.get(type_name)
    return _Reading(f"a custom {type_name}", codes) if codes and has_custom else None


def _is_wrong(content: Content, reading: _Reading) -> bool:
    values, types, _ = content
    name, type_name, label, flags = values[: len(_HEAD)]
    if reading is _WHOLE:  # any other type name will do, and so will 64 bits
        return types[len(_HEAD) : len(_HEAD) + 1] not in ("I", "L") or (type_name == "int" and label != "Integer")
    if not types.startswith(reading.codes, len(_HEAD)) or (reading is _CHOICE and flags):
        return True
    if reading.labels and reading.labels.get(type_name) != label:
        return True
    return "U" not in flags and name in _POSSIBLE and not _POSSIBLE[name](values[len(_HEAD)])


def _fault(node: Node, reading: _Reading) -> Fault:
    (name, type_name, label, flags, *own), types, _ = node.content()
    codes, is_custom = reading.codes, "U" in flags
    if reading.labels:
        type_name, label = list(reading.labels.items())[-1 if "A" in flags or reading is _SWITCH else 0]
    # Every reader takes the missing value of a custom property for zero or for no text.
    filled = [*own, *("" if code == "S" else 0 for code in codes[len(own) :])] if is_custom else own
    if reading is _SWITCH and own and not isinstance(own[0], str):
        filled = [int(bool(own[0])), *own[1:]]
    values = (name, type_name, label, "" if reading is _CHOICE else flags, *filled)
    wanted = _HEAD + codes + types[len(_HEAD + codes) :]
    can_mend = len(filled) >= len(codes) and fits(values, wanted)
    mend = partial(node.set, values, wanted) if can_mend and not _is_wrong(Content(values, wanted), reading) else None
    if not own:
        return Fault("property-without-value", node, f"`{name}` has no value", mend)
    if can_mend and not mend:
        return Fault("value-type/impossible", node, f"`{name}` cannot be {own[0]}")
    stated = f"`{name}` is stated as `{node.values[1]}`, of the types {types[len(_HEAD) :]}"
    return Fault("value-type/property", node, f"{stated}, where {reading.what} is expected", mend)
