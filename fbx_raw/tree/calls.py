"""The commands behind a document's changes, kept for saving them as a recipe.

An undo step may be made of several calls, and a call may change nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from .document import Document
from .journal import Change
from .lookup.paths import parse_path
from .node import Node

# A command with its options, as a recipe has it.
Call: TypeAlias = tuple[str, dict[str, Any]]
NO_COMMAND: Call = ("", {})  # for an edit that has to be left out, since its single changes would not replay


class Calls:
    def __init__(self) -> None:
        self.by_first_change: dict[Change, tuple[Call, int]] = {}  # with how many changes it made
        # Those that only wrote other files, each after the changes that were in effect then.
        self.exports: list[tuple[list[Change], Call]] = []
        self.is_in_call = False  # which then stands for the calls inside it


def calls_of(document: Document) -> Calls:
    calls = document.cache.get(Calls) or document.cache.setdefault(Calls, Calls())
    assert isinstance(calls, Calls)
    return calls


@contextmanager
def recorded_edit(document: Document, label: str, call: Call | None, exports: bool = False) -> Iterator[list[Change]]:
    """As `Document.edit`. With `exports`, the call counts even if it changes nothing."""
    calls = calls_of(document)
    earlier, was_in_call = len(calls.exports), calls.is_in_call
    calls.is_in_call = was_in_call or call is not None
    try:
        with document.edit(label) as changes:
            yield changes
    finally:
        calls.is_in_call = was_in_call
        del calls_of(document).exports[earlier:]  # this call stands for those inside it
    if call and changes:
        calls_of(document).by_first_change[changes[0]] = call, len(changes)
    elif call and exports:
        calls_of(document).exports.append((document.changes, call))


def named_path(node: Node) -> str | None:
    """None if it takes an id or a position to single the node out."""
    path = node.path
    return path if path and is_by_name(path) else None


def is_by_name(path: str) -> bool:
    return all(step.number is None and step.position is None for step in parse_path(path))
