"""Changing the values of the nodes at a path.

An object that has the property only as a default gets one of its own.
"""

from typing import TYPE_CHECKING, Annotated, Any

from ..options import All, NodePath, Values, Whole, one_or_all
from ..tool import Changes, Document, Tool

if TYPE_CHECKING:
    from ..tree.node import Node


@Tool(
    example='set "Objects/Model[Cube]/Properties70/P[Lcl Translation]" "0,1.5,0" hero.fbx',
    label="Set Value",
    reads="little",
    records_edits=True,
)
def set_value(
    document: Document,
    path: Annotated[str, NodePath("the node to change")],
    value: Annotated[Any, Values("the new values, such as 1,2,3; a single text needs no quotes of its own")],
    *,
    at: Annotated[int | None, Whole("start at this value or array element, counted from 0", lowest=0)] = None,
    all: All = False,
) -> Changes:
    """Change the values at a path."""
    from ..scene.editing.typed_values import assign_text
    from ..scene.properties import drop_other_statements

    nodes = [] if all else document.find_all(path)
    if not nodes:
        if document.scene.has_sections:
            _override_defaults(document, path)
        nodes = document.find_all(path)
    for node in one_or_all(document, path, _one_for_each_property(nodes) if nodes[1:] else nodes, all):
        assign_text(node, value, at)
        drop_other_statements(node)
    return Changes()


def _override_defaults(document: Document, path: str) -> None:
    """For a path that ends in `Properties70/P[Name]` or `**/P[Name]`, in the objects that the rest leads to."""
    from ..tree.lookup.paths import parse_path

    *before, last = parse_path(path)
    name, tail = last.key and last.key.literal, 1 if last.anywhere else 2
    if not (name and len(before) >= tail and any(map(last.name.matches, ["P", "Property"]))):
        return
    for node in list(document.select(path, without_last=tail)):
        if (owner := document.scene.object_of(node)) and owner.node is node:
            props = owner.props
            if name in props and name not in props.own:
                props.override(name)


def _one_for_each_property(nodes: list["Node"]) -> list["Node"]:
    """Of several statements of one property, the one that counts."""
    from ..scene.properties import PROPERTY_LISTS, statements_of, value_start

    found: dict[object, Node] = {}
    for node in nodes:
        holder = node.parent
        key = (
            (holder.parent, node.values[0]) if holder and holder.name in PROPERTY_LISTS and value_start(node) else node
        )
        found[key] = statements_of(node)[-1] if key in found else node
    return list(found.values())
