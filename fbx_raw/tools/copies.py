"""Duplicating and pasting nodes. A copy never takes the identity of an object or property that is there."""

import itertools
import re
from collections.abc import Container, Sequence

from ..codec.records import NO_VALUES, Draft
from ..errors import FbxError
from ..scene.editing.definitions import count_objects
from ..scene.graph import ROOTS, Graph, Link, end_positions, graph_of
from ..scene.objects import (
    FIRST_VERSION_WITH_IDS,
    Identity,
    identity_of,
    is_object,
    name_of,
    name_position,
    with_name,
    without_class,
)
from ..scene.properties import property_owner, value_start
from ..tree.document import Document
from ..tree.journal import Change
from ..tree.node import Node
from ..tree.saving.drafts import snapshot
from .properties import insert_drafts, properties_among, property_list, put_properties
from .renaming import shown_name

_SHARED_KINDS = ("Geometry", "Material", "NodeAttribute", "Texture", "LayeredTexture", "Video")
_LARGEST_ID = 2**63 - 1


def duplicate(node: Node) -> list[Change]:
    """Insert a copy after the node. A copied model has the same parent, and shares the geometry and materials."""
    document, holder = node.document, node.parent or node.document
    with document.edit("Duplicate") as changes:
        graph = graph_of(document) if is_object(node) else None
        siblings = holder.children
        (copy,) = holder.add_drafts([snapshot(node)], index=siblings.index(node) + 1)
        if value_start(copy) or (copy.name == "Take" and copy.types == "S"):
            copy.values[0] = _unused_name(node.values[0], {shown_name(other) for other in siblings})
        elif graph:
            _admit_objects([copy], graph, always_rename=True)
            for link in _links_to_copy(node, graph):
                _copy_link(link, identity_of(node), identity_of(copy))
    return changes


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
        if owner and (properties := properties_among(drafts)):
            target = property_list(owner)
            put_properties(owner, target, properties, index if target is holder else None)
        else:
            if objects and holder is not objects and all(map(_looks_like_object, drafts)):
                holder, index = objects, None
            graph = graph_of(document) if holder is objects or holder is document else None
            if isinstance(holder, Node):
                added = insert_drafts(holder, drafts, index)
            else:
                added = holder.add_drafts(drafts, index=index)
            if graph:
                _admit_objects(added, graph)
    return changes


def _looks_like_object(draft: Draft) -> bool:
    values, types, _ = draft.content or NO_VALUES
    has_name = types in ("LSS", "ISS", "SS") and "::" in values[-2]
    return has_name and draft.children is not None and draft.name not in ("SceneInfo", "Document")


def _links_to_copy(node: Node, graph: Graph) -> list[Link]:
    def kind(identity: Identity) -> str:
        return "Model" if identity in ROOTS else graph.objects[identity].name if identity in graph.objects else ""

    upward = [link for link in graph.outgoing(node) if node.name == kind(link.parent) == "Model"]
    used = [link for link in graph.incoming(node) if kind(link.child) in _SHARED_KINDS]
    return [link for link in upward if not link.parent_property] + used


def _copy_link(link: Link, old: Identity | None, new: Identity | None) -> None:
    ends, values = end_positions(link.node), link.node.values
    if ends and link.node.parent:
        moved = [new if at in ends and value == old else value for at, value in enumerate(values)]
        link.node.parent.add(link.node.name, moved, link.node.types)
    else:
        link.node.values.append(new)  # a list of children, before version 6000


def _admit_objects(added: list[Node], graph: Graph, always_rename: bool = False) -> None:
    """Give each an identity of its own, and count it in `Definitions`. The graph is from before they came."""
    added = [node for node in added if name_position(node) is not None]
    taken: set[Identity | None] = {*graph.objects, *ROOTS}
    # A deleted object's connections stay, and must not attach to a newcomer.
    unavailable = taken | graph.cited | set(map(identity_of, added))
    names = {name_of(node) for node in graph.identities} | {
        without_class(known) for known in unavailable if isinstance(known, str)
    }
    highest = max(identity for identity in unavailable if isinstance(identity, int))
    numbers = itertools.count(highest + 1 if highest + len(added) <= _LARGEST_ID else 1)
    for node in added:
        identity, version = identity_of(node), node.document.version
        has_id = isinstance(identity, int)
        if has_id != (version >= FIRST_VERSION_WITH_IDS):
            raise FbxError(f"an object of version {7 if has_id else 6} does not fit a file of version {version}")
        if identity in taken:
            if has_id:
                node.values[0] = next(number for number in numbers if number not in unavailable)
            if not has_id or (always_rename and name_of(node)):
                names.add(name := _unused_name(name_of(node), names))
                node.values[has_id] = with_name(node.values[has_id], name)
            for children in node.find_all("Children"):
                children.remove()  # they belong to the original
        taken.add(identity_of(node))
    if added:
        count_objects(added[0].document, added, 1)


def _unused_name(name: str, taken: Container[str]) -> str:
    stem = re.sub(r"\.[0-9]{3,}\Z", "", name)
    return next(new for number in itertools.count(1) if (new := f"{stem}.{number:03}") not in taken)
