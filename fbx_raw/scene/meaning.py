"""What a file says about its scene, as against how and when it was written, and digests of that."""

import hashlib
from collections.abc import Hashable, Iterable

import numpy as np

from ..codec.arrays import Array
from ..codec.numbers import format_real
from ..codec.records import Content, Value, content_from
from ..codec.schema import PROPERTY_HEADS
from ..tree.document import Document
from ..tree.node import Node
from .models import cited_id
from .objects import TOP_IDS, Connection, SceneObject, is_object, name_position, plain_text
from .properties import PROPERTY_LISTS, value_start
from .titles import Titles

TOP, MISSING = "Scene", "a missing object"

# Where the order of connections means something: a model's material slots, for one.
_ORDERED_KINDS = {"Model": "Material", "LayeredTexture": "Texture", "AnimationStack": "AnimationLayer"}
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


def parent_end(connection: Connection) -> SceneObject | str:
    """The parent, or what to call one that is no object."""
    return connection.parent or (TOP if connection.parent_id in TOP_IDS else MISSING)


def child_end(connection: Connection) -> SceneObject | str:
    return connection.child or (TOP if connection.child_id in TOP_IDS else MISSING)


def ordered_inputs(one: SceneObject) -> list[SceneObject]:
    if one.kind == "Model" and one.subclass == "LodGroup":  # its children are its levels
        return one.inputs("Model")
    kind = _ORDERED_KINDS.get(one.kind)
    return one.inputs(kind) if kind else []


def constituents(one: SceneObject) -> list[tuple[SceneObject, tuple[str, str]]]:
    """Its inputs, with the properties that connect them. A bone is no part of a skin; that would close a loop."""
    return [
        (child, connection.properties)
        for connection in one.incoming
        if (child := connection.child) and (child.kind != "Model" or one.kind == "Model")
    ]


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
        name = child.name
        if name in PROPERTY_LISTS:
            children += child.children
        elif name not in incidental and (name not in ("OtherFlags", "ObjectType") or meant_children(child)):
            children.append(child)
    if node.name == "SceneInfo":
        return [child for child in children if not (value_start(child) and child.values[0] in _INCIDENTAL_PROPERTIES)]
    return children


def meant_start(node: Node) -> int:
    """How many of the first values say nothing: an object's id and name, a document's id, or empty raw data."""
    values, types, _ = node.content()
    if types == "R":
        return 0 if values[0] else 1
    if "S" in types and (position := name_position(node)) is not None:
        return position + 1
    return int(types[:1] == "L" and node.name == "Document")


def meant_content(node: Node) -> Content:
    """From `meant_start` on, and with one spelling for what has two."""
    (values, types, _), first = node.content(), meant_start(node)
    return content_from((tuple(map(respelled, values[first:], types[first:])), types[first:], False))


def sibling_key(node: Node) -> Hashable:
    """What tells the node from its namesakes wherever it stands among them, such as a property's name."""
    if not (node.name in PROPERTY_HEADS or node.has_children or is_object(node)):
        return None
    values = node.content().values[:2]
    name = next((value for value in values if isinstance(value, str)), None)
    return plain_text(name) if name is not None else values[0] if node.types == "I" else None


def respelled(value: Value, code: str) -> Value:
    return plain_text(value) if code == "S" else _SAME_FLAGS.get(value, value) if code == "C" else value


def digest_of(value: Value) -> str:
    """Of an array or raw bytes. Arrays of equal numbers have one digest, whatever their type."""
    if not isinstance(value, bytes):
        value = _as_reals(value).data
    return hashlib.sha256(value).hexdigest()[:16]


def _as_reals(array: Array) -> Array:
    """With one zero and one NaN. Integers that no real holds stay as they are."""
    if array.dtype.kind != "f" and array.itemsize < 8:
        return array.astype("<f8")
    with np.errstate(invalid="ignore"):
        reals = array.astype("<f8")
        if array.dtype.kind != "f":
            return reals if (reals.astype("<i8") == array).all() else array.astype("<i8")
        reals += 0.0  # which makes -0 into 0
        reals[reals != reals] = np.nan
    return reals


def stable_text(value: Value) -> str:
    """The same for equal values of different types."""
    if isinstance(value, float):
        return format_real(value + 0.0)
    return str(value) if isinstance(value, int | str) else digest_of(value)


class Fingerprints:
    """Digests that are equal for equal objects, whatever their ids, encoding or order.

    A digest is worked out on first use, since that decodes the object's arrays.
    """

    def __init__(self, titles: Titles) -> None:
        self._titles = titles
        self._own: dict[SceneObject, str] = {}
        self._below: dict[SceneObject, str] = {}
        self._leaves: dict[tuple[str, int], str] = {}  # equal ones share their content

    def own(self, one: SceneObject) -> str:
        """Of the object's nodes, without its name."""
        if one not in self._own:
            self._own[one] = self._of_nodes(one.node)
        return self._own[one]

    def below(self, top: SceneObject) -> str:
        """Of all that is connected to the object, at any depth. Without recursion, as a chain can be long."""
        known, entered, waiting = self._below, set(), [top]
        while top not in known:
            one = waiting[-1]
            if one not in entered:
                entered.add(one)
                waiting += [part for part, _ in constituents(one) if part not in known and part not in entered]
                continue
            waiting.pop()
            names = [self._titles.names[child] for child in one.inputs()]
            digests = [
                (self.own(part), known.get(part), properties, len(part.outgoing))
                for part, properties in constituents(one)
            ]
            known.setdefault(one, _unordered([*names, *digests]))
        return known[top]

    def _of_nodes(self, node: Node) -> str:
        if node.name == "Node" and (object_id := cited_id(node)) is not None:
            cited = self._titles.scene.with_id(object_id)
            return _digest(cited and self._titles.names[cited])
        if node.has_children or is_object(node):
            return self._of_parts(node)
        key = node.name, id(node.content())
        return self._leaves.get(key) or self._leaves.setdefault(key, self._of_parts(node))

    def _of_parts(self, node: Node) -> str:
        values = tuple(map(stable_text, meant_content(node).values))
        return _digest((node.name, values, _unordered(map(self._of_nodes, meant_children(node)))))


def _unordered(items: Iterable[object]) -> str:
    return _digest(sorted(map(ascii, items)))


def _digest(item: object) -> str:
    """Unlike `hash`, the same in every run."""
    return hashlib.blake2b(ascii(item).encode(), digest_size=8).hexdigest()
