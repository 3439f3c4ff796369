"""Keeping what has been worked out about a document, and telling when it is out of date."""

from collections.abc import Sequence

from .document import Document
from .node import Node


def readings_of(document: Document) -> dict[type, object]:
    """Where the layers above keep what they have worked out. They have to see to it that it is current."""
    return document._readings


def edited_children(node: Node) -> Sequence[Node]:
    """Grows by a child whenever that is added, removed, renamed or given other values."""
    return node._child_list.edited if node._child_list else ()
