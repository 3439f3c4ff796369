"""Which nodes and values say something about the scene, as against how and when it was written."""

from collections.abc import Hashable

from ..codec.records import Content, Value
from ..codec.schema import PROPERTY_HEADS
from ..tree.document import Document
from ..tree.node import Node
from .objects import is_object, name_position, plain_text
from .properties import PROPERTY_LISTS, value_start

# By the parent's name.
_INCIDENTAL = {
    "": {"FileId", "CreationTime", "Creator", "Summary", "Connections", "Relations", "Model"},
    "FBXHeaderExtension": {"FBXHeaderVersion", "FBXVersion", "EncryptionType", "CreationTimeStamp"},
    "OtherFlags": {"TCDefinition"},
    "Definitions": {"Count"},
    "ObjectType": {"Count"},
    "Model": {"Children"},  # a connection, before version 6000
}
_INCIDENTAL_PROPERTIES = {
    "DocumentUrl",
    "SrcDocumentUrl",
    "Original|FileName",
    "Original|ApplicationNativeFile",
    "Original|ApplicationActiveProject",
    "Original|DateTime_GMT",
    "LastSaved|DateTime_GMT",
}
# Text cannot tell these apart.
_SAME_FLAGS = {"\0": "F", "\1": "T"}


def sections_of(document: Document) -> list[Node]:
    """All but the objects and their connections."""
    top = [node for node in document.children if node.name not in _INCIDENTAL[""]]
    # Before version 7000 the settings stand among the objects.
    settings = [
        node for holder in top if holder.name == "Objects" for node in holder.children if name_position(node) is None
    ]
    return [node for node in top if node.name != "Objects"] + settings


def meant_children(node: Node) -> list[Node]:
    """With the members of a list of properties in its place."""
    incidental, children = _INCIDENTAL.get(node.name, ()), []
    for child in node.children:
        if child.name in PROPERTY_LISTS:
            children += child.children
        elif child.name not in incidental and not (
            child.name in ("OtherFlags", "ObjectType") and not meant_children(child)
        ):
            children.append(child)
    if node.name == "SceneInfo":
        return [child for child in children if not (value_start(child) and child.values[0] in _INCIDENTAL_PROPERTIES)]
    return children


def meant_content(node: Node) -> Content:
    """Without an object's id and name, and with one spelling for what has two."""
    values, types = node.values, node.types
    first = (
        position + 1
        if (position := name_position(node)) is not None
        else int(node.name == "Document" and types[:1] == "L")
    )
    if types == "R" and not values[0]:
        first = 1
    return Content(tuple(map(_respelled, values[first:], types[first:])), types[first:])


def cited_object(node: Node) -> Value | None:
    """The identity that a pose's entry, or the `Node` in it, names."""
    entry = node.find("Node") if node.name == "PoseNode" else node
    is_citing = (
        entry
        and entry.name == "Node"
        and entry.parent
        and entry.parent.name == "PoseNode"
        and entry.types in ("L", "I", "S")
    )
    return entry.values[0] if entry and is_citing else None


def sibling_key(node: Node) -> Hashable:
    """What tells the node from its namesakes wherever it stands among them, such as a property's name."""
    if not (node.name in PROPERTY_HEADS or node.has_children or is_object(node)):
        return None
    values = node.values[:2]
    name = next((value for value in values if isinstance(value, str)), None)
    return plain_text(name) if name is not None else values[0] if node.types == "I" else None


def _respelled(value: Value, code: str) -> Value:
    return plain_text(value) if code == "S" else _SAME_FLAGS.get(value, value) if code == "C" else value
