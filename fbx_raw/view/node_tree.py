"""The raw tree, for an outline."""

from ..errors import FbxError
from ..tree.document import Document
from ..tree.node import Node


class NodeTree:
    def __init__(self, document: Document) -> None:
        self._document = document

    def children(self, item: Node | None) -> list[Node]:
        return (item or self._document).children

    def has_children(self, item: Node) -> bool:
        try:
            return item.has_slow_children or item.has_children
        except FbxError:
            return True  # unfolding it reports the damage

    def node_of(self, item: Node) -> Node:
        return item

    def note_on(self, item: Node) -> str:
        return ""

    def trail_to(self, node: Node) -> list[Node]:
        trail = [node]
        while parent := trail[-1].parent:
            trail.append(parent)
        return trail[::-1]
