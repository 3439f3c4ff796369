"""The types that exporters give properties, and the SDK's defaults for a file that has no template."""

from collections.abc import Sequence
from typing import TypeAlias

from ..codec.types import is_number
from ..errors import FbxError

# What stands between a property's name and its values: the type's name, a label and flags.
Head: TypeAlias = tuple[str, str, str]

NUMBER: Head = ("double", "Number", "")
INTEGER: Head = ("int", "Integer", "")
SWITCH: Head = ("bool", "", "")
CHOICE: Head = ("enum", "", "")
TEXT: Head = ("KString", "", "")
VECTOR: Head = ("Vector3D", "Vector", "")
COLOR: Head = ("ColorRGB", "Color", "")
ANIMATED_NUMBER: Head = ("Number", "", "A")
_ANIMATED_COLOR: Head = ("Color", "", "A")
_ZERO, _ONE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)

STANDARD: dict[str, dict[str, tuple[Head, object]]] = {
    "Model": {
        **{name: ((name, "", "A"), _ZERO) for name in ("Lcl Translation", "Lcl Rotation")},
        "Lcl Scaling": (("Lcl Scaling", "", "A"), _ONE),
        **dict.fromkeys(["RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"], (VECTOR, _ZERO)),
        **dict.fromkeys(["PreRotation", "PostRotation", "GeometricTranslation", "GeometricRotation"], (VECTOR, _ZERO)),
        "GeometricScaling": (VECTOR, _ONE),
        **dict.fromkeys(["RotationOrder", "InheritType"], (CHOICE, 0)),
        "RotationActive": (SWITCH, 0),
        "Show": (SWITCH, 1),
        "Visibility": (("Visibility", "", "A"), 1.0),
    },
    "Material": {
        **dict.fromkeys(["EmissiveColor", "TransparentColor", "ReflectionColor"], (_ANIMATED_COLOR, _ZERO)),
        **dict.fromkeys(["AmbientColor", "SpecularColor"], (_ANIMATED_COLOR, (0.2, 0.2, 0.2))),
        "DiffuseColor": (_ANIMATED_COLOR, (0.8, 0.8, 0.8)),
        **{
            f"{name}Factor": (ANIMATED_NUMBER, 1.0)
            for name in ("Emissive", "Ambient", "Diffuse", "Specular", "Reflection")
        },
        "TransparencyFactor": (ANIMATED_NUMBER, 0.0),
        "ShininessExponent": (ANIMATED_NUMBER, 20.0),
    },
}


def as_users_own(head: Head) -> Head:
    """Engines import a property that has this flag as a custom one."""
    return head[0], head[1], "U"


def users_head(values: Sequence[object]) -> Head:
    """For a new property, by the Python type of its value."""
    if len(values) == 3 and all(map(is_number, values)):
        return as_users_own(VECTOR)
    for kind, head in (bool, SWITCH), (int, INTEGER), (float, NUMBER), (str, TEXT):
        if len(values) == 1 and isinstance(values[0], kind):
            return as_users_own(head)
    raise FbxError("a new property is a number, a switch, a string or three numbers")
