"""What the numbers of enumerations and switches stand for."""

from ..codec.numbers import format_real
from ..tree.node import Node
from .properties import own_values, value_start
from .space.units import CUSTOM_TIME_MODE, DROP_FRAME_MODES, FRAME_RATES

_SWITCH_TYPES = ("bool", "Bool", "Visibility Inheritance")
_AXES = "X~Y~Z"
_WRAP_MODES = "Repeat~Clamp"
# Written as a file writes the choices of a user's property: from 0 on, with `~` between them.
_LISTS = {
    "UpAxis": _AXES,
    "FrontAxis": _AXES,
    "CoordAxis": _AXES,
    "RotationOrder": "XYZ~XZY~YZX~YXZ~ZXY~ZYX~Spheric XYZ",
    "InheritType": "RrSs (scale by axis)~RSrs (full transform)~Rrs (no parent scale)",
    "TimeProtocol": "SMPTE~Frame Count~Default",
    "SnapOnFrameMode": "No Snap~Snap on Frame~Play on Frame~Snap and Play on Frame",
    "LightType": "Point~Directional~Spot~Area~Volume",
    "DecayType": "None~Linear~Quadratic~Cubic",
    "AreaLightShape": "Rectangle~Sphere",
    "CameraProjectionType": "Perspective~Orthographic",
    "ApertureMode": "Horizontal and Vertical~Horizontal~Vertical~Focal Length",
    "GateFit": "None~Vertical~Horizontal~Fill~Overscan~Stretch",
    "AspectRatioMode": "Window Size~Fixed Ratio~Fixed Resolution~Fixed Width~Fixed Height",
    "WrapModeU": _WRAP_MODES,
    "WrapModeV": _WRAP_MODES,
}
_SIGNS = {1: "Positive", -1: "Negative"}
_TIME_MODES = {0: "Default", CUSTOM_TIME_MODE: "Custom"} | {
    int(mode): f"{format_real(rate)} fps" + (", drop frame" if mode in DROP_FRAME_MODES else "")
    for mode, rate in FRAME_RATES.items()
}
_KNOWN = {name: dict(enumerate(names.split("~"))) for name, names in _LISTS.items()} | {
    "UpAxisSign": _SIGNS,
    "FrontAxisSign": _SIGNS,
    "CoordAxisSign": _SIGNS,
    "OriginalUpAxisSign": _SIGNS,
    "OriginalUpAxis": {-1: "Not stated"} | dict(enumerate(_AXES.split("~"))),
    "TimeMode": dict(sorted(_TIME_MODES.items())),
}


def choices_of(node: Node) -> dict[int, str]:
    """The names for a property's first value; empty if it is no known enumeration."""
    values = _integer_first(node)
    if not values:
        return {}
    name, type_name = node.values[:2]
    if type_name in ("enum", "Enum", "stringlist") and isinstance(values[-1], str) and values[-1]:
        return dict(enumerate(values[-1].split("~")))
    is_users_own = "U" in node.values[value_start(node) - 1]
    return {} if is_users_own else _KNOWN.get(name, {})


def is_switch(node: Node) -> bool:
    return bool(_integer_first(node)) and node.values[1] in _SWITCH_TYPES


def _integer_first(node: Node) -> list[int | str]:
    """A property's own values, if the first is an integer."""
    values = own_values(node) if value_start(node) else []
    return values if values and isinstance(values[0], int) else []
