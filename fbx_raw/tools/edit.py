"""Edits addressed by path: the `set`, `add` and `remove` commands."""

from typing import Any

from ..codec.types import is_number
from ..errors import NoMatchError, require
from ..tree.document import Document
from ..tree.journal import Change
from ..tree.node import Node
from .typed_values import assign_text

TOP_LEVEL = "/"


def set_value(document: Document, path: str, value: Any, *, at: int | None = None, all: bool = False) -> list[Change]:
    """Set values from text such as `1,2,3`, or numbers; a lone string is taken whole."""
    require(document, Document, "the document")
    require(0 if at is None else at, int, "`at`")
    text = value_text(value)
    with document.edit("Set Value") as changes:
        for node in _targets(document, path, all):
            assign_text(node, text, at)
    return changes


def value_text(value: Any) -> str:
    numbers = value if isinstance(value, list | tuple) else [value]
    text = ",".join(map(str, numbers)) if numbers and all(map(is_number, numbers)) else value
    require(text, str, "a value that is not numbers")
    return str(text)


def add(document: Document, path: str, text: str, *, all: bool = False) -> list[Change]:
    """Insert nodes, given as ASCII FBX, under the node at `path`; `/` is the top level."""
    require(document, Document, "the document")
    with document.edit("Add") as changes:
        if path == TOP_LEVEL:
            document.add_text(text)
        else:
            for node in _targets(document, path, all):
                node.add_text(text)
    return changes


def remove(document: Document, path: str, *, all: bool = False, raw: bool = False) -> list[Change]:
    """Remove the node at `path`. Unless `raw`, an object takes along its connections and what only it used."""
    from .deleting import delete, remove_alone

    require(document, Document, "the document")
    with document.edit("Remove", ("remove", {"path": path, "all": all, "raw": raw})) as changes:
        nodes = _targets(document, path, all)
        if raw:
            remove_alone(nodes)
        else:
            delete(document, nodes)
    return changes


def _targets(document: Document, path: str, several_allowed: bool) -> list[Node]:
    nodes = document.find_all(path)
    if not nodes:
        raise document.error(f"no node matches `{path}`", NoMatchError)
    if len(nodes) > 1 and not several_allowed:
        raise document.error(
            f"{len(nodes):,} nodes match `{path}`, starting with {nodes[0].path}; narrow it, or give `all` (--all)"
        )
    return nodes
