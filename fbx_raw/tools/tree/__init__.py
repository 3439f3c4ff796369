"""Printing the tree of nodes."""

from collections.abc import Iterator
from typing import Annotated, Any

from ...escapes import printable
from ...options import NodePath, Switch, Whole
from ...tool import Report, Tool
from ...tree.display import counted, summary
from ...tree.document import Document
from ...tree.json_values import json_summary
from ...tree.node import Node


def _report(
    found: list[Node],
    document: Document,
    path: str | None,
    as_json: bool,
    *,
    depth: Annotated[int | None, Whole("show only the first N levels", lowest=1)] = None,
    scene: Annotated[bool, Switch("show the hierarchy of models, and not the nodes")] = False,
) -> Report:
    if scene:
        from .hierarchy import hierarchy_report

        return hierarchy_report(document.scene, None if path is None else found or _named(document, path), depth)

    def lines(node: Node, levels: int, indent: str) -> Iterator[str]:
        children = node.children
        hidden = f"  ({counted(len(children), 'node')} below)" if children and levels == 1 else ""
        yield f"{indent}{printable(node.name)}: {summary(node, separator=', ')}".rstrip() + hidden
        for child in children if levels != 1 else ():
            yield from lines(child, levels - 1, indent + "  ")

    def fields(node: Node, levels: int) -> dict[str, Any]:
        own = {"name": node.name} | json_summary(node)
        if levels == 1:
            return own | {"child_count": len(node.children)}
        return own | {"children": [fields(child, levels - 1) for child in node.children]}

    report, levels = Report(is_block=True, has_match=bool(found)), depth or -1
    if as_json:
        return report._replace(fields={"nodes": [{"path": node.path} | fields(node, levels) for node in found]})
    return report._replace(lines=[line for node in found for line in lines(node, levels, "")])


def _named(document: Document, name: str) -> list[Node]:
    return [model.node for model in document.scene.models if model.name == name]


@Tool(example="tree --path GlobalSettings --depth 3 hero.fbx", label="Tree", report=_report, reads="little")
def tree(
    document: Document,
    *,
    path: Annotated[
        str | None, NodePath("show only the nodes that this path matches; with --scene, it may be a model's name")
    ] = None,
) -> list[Node]:
    """Show the file's raw nodes, or the hierarchy of its models."""
    return document.children if path is None else document.find_all(path)
