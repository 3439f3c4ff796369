"""Printing the values of the nodes at a path."""

from typing import Annotated, Any

from ..options import NodePath, Whole
from ..scene.properties import element_count, value_start
from ..tool import Report, Tool
from ..tree.display import in_full, no_position
from ..tree.document import Document
from ..tree.json_values import json_values
from ..tree.node import Node


def _report(found: list[tuple[Node, list[Any], str]], as_json: bool) -> Report:
    if as_json:
        matches = [{"path": node.path, "values": json_values(values), "types": types} for node, values, types in found]
        return Report(fields={"matches": matches}, has_match=bool(found))
    lines = [(f"{node.path}: " if len(found) > 1 else "") + in_full(values, types) for node, values, types in found]
    return Report(lines, has_match=bool(found))


@Tool(
    example='get "GlobalSettings/Properties70/P[UnitScaleFactor]" hero.fbx', label="Get", report=_report, reads="little"
)
def get(
    document: Document,
    path: Annotated[str, NodePath("the nodes to read")],
    *,
    at: Annotated[int | None, Whole("print only value or array element N, counted from 0", lowest=0)] = None,
) -> list[tuple[Node, list[Any], str]]:
    """Print the values at a path.

    It returns each node with its values and their types. For a property, the name, type, label and flags are left out.
    """
    nodes, found = document.find_all(path), []
    for node in nodes:
        start = value_start(node)
        if at is not None and at >= element_count(node) - start:
            continue
        values, types = node.values[start:], node.types[start:]
        if at is None:
            found.append((node, values, types))
        elif node.array_shape:
            found.append((node, [values[0][at].item()], "I" if types in "bc" else types.upper()))
        else:
            found.append((node, [values[at]], types[at]))
    if at is not None and nodes and not found:
        raise nodes[0].error(no_position(at, element_count(nodes[0]) - value_start(nodes[0])))
    return found
