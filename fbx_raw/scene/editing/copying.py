"""Duplicating, pasting and inserting nodes. A copy never takes the id of an object, or the name of a property."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from ...codec.records import NO_VALUES, Content, Draft
from ...codec.schema import PROPERTY_HEADS, property_head
from ...errors import FbxError
from ...tree.document import Document
from ...tree.journal import Change
from ...tree.node import Node
from ...tree.saving.drafts import snapshot
from ..models import Model
from ..objects import TOP_IDS, ObjectId, SceneObject, is_object, with_name, without_class
from ..properties import PROPERTY_LISTS, property_lists, property_owner, value_start
from ..scene import Scene
from .creating import INPUT_KINDS, add_connection, is_taken, unused_id
from .definitions import count_objects
from .renaming import shown_name

T = TypeVar("T", bound=SceneObject)


def duplicate_node(node: Node) -> list[Change]:
    """Insert a copy of any node right after it."""
    document, holder = node.document, node.parent or node.document
    siblings = holder.children
    with document.edit("Duplicate") as changes:
        if is_object(node) and (original := document.scene.object_of(node)):
            duplicate(original, siblings.index(node) + 1)
        else:
            (copy,) = holder.add_drafts([snapshot(node)], index=siblings.index(node) + 1)
            if value_start(copy) or (copy.name == "Take" and copy.types == "S"):
                copy.values[0] = unused_name(node.values[0], set(map(shown_name, siblings)).__contains__)
    return changes


def duplicate(original: T, index: int | None = None) -> T:
    scene, node = original.scene, original.node
    original.require_own_node()
    with scene.document.edit("Duplicate"):
        (added,) = _add_objects(scene, node.parent or scene.document, [snapshot(node)], index, always_rename=True)
        copy = cast("T", scene.object_of(added))
        for connection in original.outgoing if isinstance(original, Model) else ():
            if connection.node.name == "Children":  # a parent's list of them, before version 6000
                connection.node.values.append(copy.id)
            elif not connection.parent_property and (
                connection.parent_id in TOP_IDS or isinstance(connection.parent, Model)
            ):
                add_connection(scene, copy.id, connection.parent_id, connection.child_property)
        for connection in original.incoming:
            if connection.child and connection.child.kind in INPUT_KINDS:
                add_connection(
                    scene, connection.child_id, copy.id, connection.child_property, connection.parent_property
                )
    return copy


def paste(
    document: Document, drafts: Sequence[Draft], node: Node | None, inside: bool, label: str = "Paste"
) -> list[Change]:
    """Insert nodes after the node or inside it; with no node, at the top level.

    Objects go among the objects, and properties into the nearest list of them, wherever the node is.
    """
    holder = (node if inside or node is None else node.parent) or document
    index = holder.children.index(node) + 1 if node and not inside else None
    owner, objects = node and property_owner(node), document.find("Objects")
    with document.edit(label) as changes:
        if owner and (properties := _properties_among(drafts)):
            props = document.scene.properties_of(owner)
            props.put(properties, index=index if props.holder() is holder else None)
        elif objects and (holder is objects or all(map(_looks_like_object, drafts))):
            _add_objects(document.scene, objects, drafts, index if holder is objects else None)
        elif holder is document:
            _add_objects(document.scene, document, drafts, index)
        else:
            insert_drafts(cast("Node", holder), drafts, index)
    return changes


def insert_drafts(holder: Node, drafts: Sequence[Draft], index: int | None = None) -> list[Node]:
    """Properties, alone or in a list, go into the list that the holder is or has."""
    scene = holder.document.scene
    if holder.name in PROPERTY_LISTS and holder.parent:
        owner, target = holder.parent, holder
    elif property_lists(holder) or (is_object(holder) and scene.has_sections):
        owner, target = holder, None
    else:
        return holder.add_drafts(drafts, index=index)
    others = [draft for draft in drafts if not _properties_among([draft])]
    properties = [member for draft in drafts for member in _properties_among([draft])]
    added = holder.add_drafts(others, index=index) if others else []
    if properties:
        added += scene.properties_of(owner).put(properties, target, index if target else None)
    return added


def unused_name(name: str, is_in_use: Callable[[str], object]) -> str:
    """`Name.001`, or a later number. It is found by halving, so that many copies of one object stay quick."""
    stem, limit = re.sub(r"\.[0-9]{3,}\Z", "", name), 1
    while is_in_use(f"{stem}.{limit:03}"):
        limit *= 2
    number = bisect_left(range(limit), True, limit // 2 + 1, key=lambda number: not is_in_use(f"{stem}.{number:03}"))
    return f"{stem}.{number:03}"


def _properties_among(drafts: Sequence[Draft]) -> list[Draft]:
    """Empty unless they are all properties, or lists of them."""
    members = [
        member for draft in drafts for member in (draft.children or () if draft.name in PROPERTY_LISTS else [draft])
    ]
    properties = [member for member in members if isinstance(member, Draft) and member.name in PROPERTY_HEADS]
    are_whole = all(property_head(entry.name, (entry.content or NO_VALUES).values) for entry in properties)
    return properties if len(properties) == len(members) and are_whole else []


def _looks_like_object(draft: Draft) -> bool:
    values, types, _ = draft.content or NO_VALUES
    has_name = types in ("LSS", "ISS", "SS") and "::" in values[-2]
    return has_name and draft.children is not None and draft.name not in ("SceneInfo", "Document")


def _add_objects(
    scene: Scene, holder: Node | Document, drafts: Sequence[Draft], index: int | None, always_rename: bool = False
) -> list[Node]:
    """Give those that are objects ids of their own, and count them in `Definitions`."""
    drafts, positions = list(drafts), []
    newcomers = {
        draft.content.values[0]
        for draft in drafts
        if draft.content and draft.content.types[:1] in "LIS" and draft.content.values
    }
    given: set[ObjectId] = set()
    for position, draft in enumerate(drafts):
        content = draft.content or NO_VALUES
        if (holder is scene.document and draft.name != "Model") or not re.match("[LI]?S", content.types):
            continue
        if scene.has_ids == (content.types[0] == "S"):
            version = scene.document.version
            raise FbxError(f"an object of version {6 if scene.has_ids else 7} does not fit a file of version {version}")
        if (old_id := content.values[0]) in given or old_id in TOP_IDS or scene.with_id(old_id):
            content = _with_new_id(scene, content, newcomers, always_rename)
            # A list of children belongs to the original.
            children = draft.children and [one for one in draft.children if cast("Draft", one).name != "Children"]
            drafts[position] = draft._replace(content=content, children=children)
        given.add(content.values[0])
        newcomers.add(content.values[0])
        positions.append(position)
    added = holder.add_drafts(drafts, index=index)
    count_objects(scene.document, [added[position] for position in positions], 1)
    return added


def _with_new_id(scene: Scene, content: Content, newcomers: set[ObjectId], always_rename: bool) -> Content:
    values, at = list(content.values), content.types.index("S")
    while at and values[0] in newcomers:
        values[0] = unused_id(scene)

    def is_in_use(name: str) -> object:
        full_name = with_name(values[at], name)
        return scene.find(name) or full_name in newcomers or is_taken(scene, full_name)

    if not at or (always_rename and without_class(values[at])):
        values[at] = with_name(values[at], unused_name(without_class(values[at]), is_in_use))
    return content._replace(values=tuple(values))
