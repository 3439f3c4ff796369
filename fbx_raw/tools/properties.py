"""Giving an object a property: one of the user's own, or one that it has inherited so far."""

from collections.abc import Sequence

from ..codec.inference import new_content
from ..codec.records import NO_VALUES, Content, Draft, Value
from ..codec.schema import PROPERTY_HEADS, property_head
from ..errors import FbxError
from ..escapes import unescape
from ..scene.objects import FIRST_VERSION_WITH_IDS, FIRST_VERSION_WITH_OBJECTS, is_object
from ..scene.properties import PROPERTY_LISTS, properties_of, property_lists
from ..scene.templates import inherited_properties
from ..tree.journal import Change
from ..tree.node import Node
from ..tree.saving.drafts import snapshot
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
        holder = property_list(owner)
        holder.add_drafts([fitted_to(holder, snapshot(default))])
    return changes


def append_property(owner: Node, head: list[str], values: list[Value]) -> Node:
    """`head` is the name, type, label and flags."""
    holder = property_list(owner)
    content = new_content(holder.name, "P", [*head, *values], owner.document.version)
    return holder.add_drafts([fitted_to(holder, Draft(None, "P", content, None))])[0]


def insert_drafts(holder: Node, drafts: Sequence[Draft], index: int | None = None) -> list[Node]:
    """Properties, alone or in a list, go into the list that the holder is or has."""
    if holder.name in PROPERTY_LISTS and holder.parent:
        owner, target = holder.parent, holder
    elif property_lists(holder) or (is_object(holder) and holder.document.version >= FIRST_VERSION_WITH_OBJECTS):
        owner, target = holder, None
    else:
        return holder.add_drafts(drafts, index=index)
    others = [draft for draft in drafts if not properties_among([draft])]
    properties = [member for draft in drafts for member in properties_among([draft])]
    added = holder.add_drafts(others, index=index) if others else []
    if properties:
        added += put_properties(owner, target or property_list(owner), properties, index if target else None)
    return added


def properties_among(drafts: Sequence[Draft]) -> list[Draft]:
    """Empty unless they are all properties, or lists of them."""
    members = [
        member for draft in drafts for member in (draft.children or () if draft.name in PROPERTY_LISTS else [draft])
    ]
    properties = [member for member in members if isinstance(member, Draft) and member.name in PROPERTY_HEADS]
    are_whole = all(property_head(entry.name, (entry.content or NO_VALUES).values) for entry in properties)
    return properties if len(properties) == len(members) and are_whole else []


def put_properties(owner: Node, target: Node, drafts: list[Draft], index: int | None) -> list[Node]:
    """A property replaces the one of its name, since importers differ on which of two counts."""
    added = dict.fromkeys(target.add_drafts([fitted_to(target, draft) for draft in drafts], index=index))
    for namesakes in properties_of(owner).values():
        if kept := next((node for node in reversed(namesakes) if node in added), None):
            for node in namesakes:
                if node is not kept:
                    node.remove()
    return [node for node in added if node.exists]


def fitted_to(holder: Node, draft: Draft) -> Draft:
    """A property in the form that this list has. Before version 7000 there is no label."""
    values, types, guessed = draft.content or NO_VALUES
    name = "P" if holder.name == "Properties70" else "Property"
    if name == draft.name:
        return draft
    values, types = (
        ((*values[:2], "", *values[2:]), "S" + types) if name == "P" else (values[:2] + values[3:], types[1:])
    )
    return draft._replace(name=name, content=Content(values, types, guessed))


def property_list(owner: Node) -> Node:
    """The owner's, which is made if it has none."""
    version = owner.document.version
    if version < FIRST_VERSION_WITH_OBJECTS:
        raise owner.error(f"version {version} has no lists of properties")
    holders = property_lists(owner)
    return holders[0] if holders else owner.add("Properties70" if version >= FIRST_VERSION_WITH_IDS else "Properties60")
