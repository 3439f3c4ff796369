"""Giving an object a property: one of the user's own, or one that it has inherited so far."""

from ..codec.records import Value
from ..errors import FbxError
from ..escapes import unescape
from ..scene.properties import properties_of, property_lists
from ..scene.templates import inherited_properties
from ..tree.drafts import snapshot
from ..tree.journal import Change
from ..tree.node import Node
from .typed_values import assign_text

# A type's name and label as exporters write them, and its first values.
CUSTOM_KINDS: dict[str, tuple[str, str, list[Value]]] = {
    "NUMBER": ("double", "Number", [0.0]),
    "INTEGER": ("int", "Integer", [0]),
    "BOOLEAN": ("bool", "", [0]),
    "TEXT": ("KString", "", [""]),
    "VECTOR": ("Vector3D", "Vector", [0.0] * 3),
    "COLOR": ("ColorRGB", "Color", [1.0] * 3),
}
_USER_FLAG = "U"


def add_custom_property(owner: Node, name: str, kind: str, text: str) -> list[Change]:
    """With no `text`, the value is zero, empty or white."""
    name = unescape(name).strip()
    if not name:
        raise FbxError("a property needs a name")
    if name in properties_of(owner) or name in inherited_properties(owner):
        raise owner.error(f"it already has a property called `{name}`")
    type_name, label, values = CUSTOM_KINDS[kind]
    with owner.document.edit("Add Custom Property") as changes:
        added = append_property(owner, [name, type_name, label, _USER_FLAG], values)
        if text:
            assign_text(added, text)
    return changes


def override_property(owner: Node, name: str) -> list[Change]:
    """Copy a default from the template into the object, where an edit affects that object alone."""
    default = inherited_properties(owner).get(name)
    if default is None:
        raise owner.error(f"it inherits no property called `{name}`")
    with owner.document.edit("Override Default") as changes:
        added = _property_list(owner).add(default.name, default.values, default.types)
        for child in default.children:
            added.add_drafts([snapshot(child)])
    return changes


def append_property(owner: Node, head: list[str], values: list[Value]) -> Node:
    """`head` is the name, type, label and flags. Before version 7000 there is no label."""
    holder = _property_list(owner)
    if holder.name == "Properties70":
        return holder.add("P", [*head, *values])
    return holder.add("Property", [*head[:2], head[3], *values])


def _property_list(owner: Node) -> Node:
    version = owner.document.version
    if version < 6000:
        raise owner.error(f"version {version} has no lists of properties")
    holders = property_lists(owner)
    return holders[0] if holders else owner.add("Properties70" if version >= 7000 else "Properties60")
