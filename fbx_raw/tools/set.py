"""Changing the values of the nodes at a path."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from ..options import All, NodePath, Values, Whole, one_or_all
from ..tool import Changes, Tool

if TYPE_CHECKING:
    from ..tree.document import Document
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
    value: Annotated[Any, Values("values as 1,2,3; a lone string is taken whole")],
    *,
    at: Annotated[int | None, Whole("start at value or array element N, from 0", lowest=0)] = None,
    all: All = False,
) -> Changes:
    """Change the values at a path."""
    from ..scene.editing.typed_values import assign_text
    from ..scene.properties import drop_other_statements

    for node in one_or_all(document, path, _one_for_each_property(document.find_all(path)), all):
        assign_text(node, value, at)
        drop_other_statements(node)
    return Changes()


def _one_for_each_property(nodes: list[Node]) -> list[Node]:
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
