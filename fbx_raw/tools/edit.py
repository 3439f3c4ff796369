"""Edits addressed by path: the `set`, `add` and `remove` commands."""

from typing import Any

from ..codec.types import is_number
from ..errors import NoMatchError, require
from ..scene.objects import name_position
from ..scene.properties import PROPERTY_LISTS, value_start
from ..tree.document import Document
from ..tree.journal import Change
from ..tree.node import Node
from .calls import recorded_edit
from .namesakes import drop_namesakes, namesakes_of
from .typed_values import assign_text

TOP_LEVEL = "/"


def set_value(document: Document, path: str, value: Any, *, at: int | None = None, all: bool = False) -> list[Change]:
    """Set values from text such as `1,2,3`, or numbers; a lone string is taken whole."""
    require(document, Document, "the document")
    require(0 if at is None else at, int, "`at`")
    text = value_text(value)
    with document.edit("Set Value") as changes:
        for node in _targets(document, path, _one_for_each_property(document.find_all(path)), all):
            assign_text(node, text, at)
            drop_namesakes(node)
    return changes


def _one_for_each_property(nodes: list[Node]) -> list[Node]:
    """Of several statements of one property, the one that counts."""
    found: dict[object, Node] = {}
    for node in nodes:
        holder = node.parent
        key = (
            (holder.parent, node.values[0]) if holder and holder.name in PROPERTY_LISTS and value_start(node) else node
        )
        found[key] = namesakes_of(node)[-1] if key in found else node
    return list(found.values())


def value_text(value: Any) -> str:
    numbers = value if isinstance(value, list | tuple) else [value]
    text = ",".join(map(str, numbers)) if numbers and all(map(is_number, numbers)) else value
    require(text, str, "a value that is not numbers")
    return str(text)


def add(document: Document, path: str, text: str, *, all: bool = False) -> list[Change]:
    """Insert nodes, given as ASCII FBX, under the node at `path`; `/` is the top level.

    A property replaces the one of its name.
    """
    from ..scene.editing.definitions import count_objects
    from .properties import insert_drafts

    require(document, Document, "the document")
    with document.edit("Add") as changes:
        if path == TOP_LEVEL:
            added = document.add_text(text)
        else:
            holders = _targets(document, path, document.find_all(path), all)
            added = [node for holder in holders for node in insert_drafts(holder, holder.read_text(text))]
        count_objects(document, [node for node in added if name_position(node) is not None], 1)
    return changes


def remove(document: Document, path: str, *, all: bool = False, raw: bool = False) -> list[Change]:
    """Remove the node at `path`. Unless `raw`, an object takes along its connections and what only it used."""
    from .deleting import delete, remove_alone

    require(document, Document, "the document")
    with recorded_edit(document, "Remove", ("remove", {"path": path, "all": all, "raw": raw})) as changes:
        nodes = _targets(document, path, document.find_all(path), all)
        if raw:
            remove_alone(nodes)
        else:
            delete(document, nodes)
    return changes


def _targets(document: Document, path: str, nodes: list[Node], several_allowed: bool) -> list[Node]:
    if not nodes:
        raise document.error(f"no node matches `{path}`", NoMatchError)
    if len(nodes) > 1 and not several_allowed:
        raise document.error(
            f"{len(nodes):,} nodes match `{path}`, starting with {nodes[0].path}; narrow it, or give `all` (--all)"
        )
    return nodes
