"""What the format expects of a node, given its name and its parent's."""

from collections.abc import Sequence

from . import known_types
from .records import Value

FIRST_VERSION_WITH_OBJECTS = 6000
FIRST_VERSION_WITH_ARRAYS = FIRST_VERSION_WITH_IDS = 7000
FIRST_VERSION_WITH_SHAPE_OBJECTS = 7200  # before it, a mesh holds its blend shapes itself
FIRST_VERSION_WITH_KEY_BITS = 7200  # from which text spells `KeyAttrDataFloat` as integers
UPGRADABLE_VERSIONS, UPGRADED_VERSION = (6000, 6100), 7400  # any other new version is made from the latter

SECTIONS = (
    "FBXHeaderExtension",
    "GlobalSettings",
    "Documents",
    "References",
    "Definitions",
    "Objects",
    "Connections",
    "Takes",
)

MATRICES = ("Matrix", "Transform", "TransformLink", "TransformAssociateModel")

# How many strings (name, type, label, flags) come before a property's own values.
PROPERTY_HEADS = {"P": 4, "Property": 3}

_NODE_SIGNATURES: dict[str, list[str]] = {}
for _signature, _names in known_types.NODES.items():
    for _name in _names.split():
        _NODE_SIGNATURES.setdefault(_name, []).append(_signature)
_ARRAY_CODES = {name: code for code, names in known_types.ARRAYS.items() for name in names.split()}
_RUN_CODES = {name: code for code, names in known_types.RUNS.items() for name in names.split()}
_PROPERTY_SIGNATURES = {name: codes for codes, names in known_types.PROPERTIES.items() for name in names.split(",")}

_OBJECT_LISTS = ("Objects", "Relations")
_NAME_HOLDERS = frozenset(
    """CameraIndexName Children Connect Material Media Member Model Model/Link Model/Name Node NodeAttribute/Name
    NodeAttributeName Reference/Object SceneInfo Take/Constraint Take/Texture TextureName""".split()  # noqa: SIM905
)


def array_code(name: str, version: int) -> str | None:
    """The type of the one array that a node of this name reads as, if it does."""
    if version >= FIRST_VERSION_WITH_ARRAYS:
        return _ARRAY_CODES.get(name)
    code = _ARRAY_CODES.get(name) or _RUN_CODES.get(name)
    return code and run_array_code(code.lower())


def run_array_code(code: str) -> str:
    """A run has no one-byte elements."""
    return "i" if code in "bc" else code


def property_head(name: str, values: Sequence[Value]) -> int:
    """How many leading values describe the property; 0 if the node is not one."""
    head = PROPERTY_HEADS.get(name, 0)
    return head if len(values) >= head and all(isinstance(value, str) for value in values[:head]) else 0


def property_signature(type_name: str) -> str | None:
    """The codes of a property's own values, without a minimum, maximum or list of choices."""
    return _PROPERTY_SIGNATURES.get(type_name)


def signatures(parent_name: str, name: str, values: Sequence[Value]) -> list[str]:
    """The type codes that such a node is known to have, whether or not these values fit them."""
    if head := property_head(name, values):
        own = property_signature(values[1])
        if own is None:
            return []
        return ["S" * head + own[0] * (len(values) - head), "S" * head + own + "S"]
    if parent_name == "Objects":
        return ["L" + "S" * (len(values) - 1), "S" * len(values)]
    if name in _RUN_CODES:
        return [_RUN_CODES[name] * len(values)]
    if name == "Key":
        return [_key_signature(values)]
    if name.startswith("LayerElement"):
        return ["I"]
    return _NODE_SIGNATURES.get(f"{parent_name}/{name}") or _NODE_SIGNATURES.get(name, [])


def holds_raw_data(name: str) -> bool:
    return _NODE_SIGNATURES.get(name) == ["R"]


def holds_object_name(parent_name: str, name: str, values: Sequence[Value], position: int) -> bool:
    """Whether `Class::Name` at this position is an object's name, which binary files store turned round."""
    if head := property_head(name, values):
        return position == head and values[0] == "MoBuObjectFullName"
    if parent_name in _OBJECT_LISTS:
        return position == (0 if isinstance(values[0], str) else 1)
    return name in _NAME_HOLDERS or f"{parent_name}/{name}" in _NAME_HOLDERS


def needs_block(parent_name: str, name: str, values: Sequence[Value]) -> bool:
    """Whether a new node gets a block while it has no children, as the SDK's objects and containers do."""
    is_leaf = values or name in _ARRAY_CODES or name == "CameraIndexName" or signatures(parent_name, name, values)
    return parent_name in _OBJECT_LISTS or not is_leaf


def _key_signature(values: Sequence[Value]) -> str:
    """In an old curve, the time stands two places before each capital letter."""
    codes = ["C" if isinstance(value, str) else "D" for value in values]
    for position, value in enumerate(values[2:]):
        if isinstance(value, str) and value.isupper() and codes[position] == "D":
            codes[position] = "L"
    return "".join(codes)
