"""Duplicating and pasting nodes. A copy never takes the identity of an object or property that is there."""

import itertools
import re
from collections.abc import Container, Sequence

from ..codec.records import Draft
from ..scene.graph import ROOTS, Graph, Link, end_positions
from ..scene.objects import Identity, identity_of, is_object, name_of, objects_in
from ..scene.properties import properties_of, value_start
from ..scene.templates import definition_of
from ..tree.document import Document
from ..tree.drafts import snapshot
from ..tree.journal import Change
from ..tree.node import Node
from .renaming import shown_name

_SHARED_KINDS = ("Geometry", "Material", "NodeAttribute", "Texture", "LayeredTexture", "Video")
_LARGEST_ID = 2**63 - 1


def duplicate(node: Node) -> list[Change]:
    """Insert a copy after the node. A copied model has the same parent, and shares the geometry and materials."""
    document, holder = node.document, node.parent or node.document
    with document.edit("Duplicate") as changes:
        links = _links_to_copy(node) if is_object(node) else []
        siblings = holder.children
        (copy,) = holder.add_drafts([snapshot(node)], index=siblings.index(node) + 1)
        if value_start(copy):
            copy.values[0] = _unused_name(node.values[0], {shown_name(other) for other in siblings})
        elif is_object(copy) and identity_of(copy) is not None:
            _give_new_name(copy)
            _admit_objects([copy])
            for link in links:
                _copy_link(link, identity_of(node), identity_of(copy))
    return changes


def paste(holder: Node | Document, drafts: Sequence[Draft], index: int | None, label: str = "Paste") -> list[Change]:
    """Insert nodes. A property replaces the one of its name, since importers differ on which of two counts."""
    document = holder.document if isinstance(holder, Node) else holder
    with document.edit(label) as changes:
        added = holder.add_drafts(drafts, index=index)
        owner = holder.parent if isinstance(holder, Node) else None
        stated = properties_of(owner) if owner and any(map(value_start, added)) else {}
        pasted = set(added)
        for namesakes in stated.values():
            if kept := next((node for node in reversed(namesakes) if node in pasted), None):
                for node in namesakes:
                    if node is not kept:
                        node.remove()
        _admit_objects([node for node in added if node.exists and is_object(node) and identity_of(node) is not None])
    return changes


def _links_to_copy(node: Node) -> list[Link]:
    graph = Graph(node.document)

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


def _admit_objects(added: list[Node]) -> None:
    """Give each an identity of its own, and count it in `Definitions`."""
    if not added:
        return
    new = set(added)
    taken = {identity_of(node) for node in objects_in(added[0].document) if node not in new} | set(ROOTS)
    highest = max(identity for identity in taken | set(map(identity_of, added)) if isinstance(identity, int))
    numbers = itertools.count(highest + 1 if highest + len(added) <= _LARGEST_ID else 1)
    for node in added:
        identity = identity_of(node)
        if identity in taken:
            if isinstance(identity, int):
                node.values[0] = next(number for number in numbers if number not in taken)
            else:
                _give_new_name(node)
        taken.add(identity_of(node))
        _count(node)


def _give_new_name(node: Node) -> None:
    if name := name_of(node):
        position = node.types.index("S")
        names = {name_of(other) for other in objects_in(node.document)}
        node.values[position] = node.values[position].removesuffix(name) + _unused_name(name, names)


def _unused_name(name: str, taken: Container[str]) -> str:
    stem = re.sub(r"\.[0-9]{3,}\Z", "", name)
    return next(new for number in itertools.count(1) if (new := f"{stem}.{number:03}") not in taken)


def _count(node: Node) -> None:
    definitions = node.document.find("Definitions")
    if definitions is None:
        return
    definition = definition_of(node)
    if definition is None:
        definition = definitions.add("ObjectType", [node.name])
        definition.add("Count", [0])
    for count in definitions.find("Count"), definition.find("Count"):
        if count and count.types == "I":
            count.values[0] += 1
