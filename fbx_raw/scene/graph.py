"""The objects of a document and the connections between them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..errors import FbxError
from ..progress import tracked
from ..tree.collector import collector_paused
from ..tree.document import Document
from ..tree.extent import children_revision, content_of
from ..tree.node import Node
from .objects import Identity, identity_of, objects_in

ROOTS = (0, "Model::Scene")  # the scene itself, which has no object


class Link(NamedTuple):
    """A connection, from the child or one of its properties to the parent or one of its properties."""

    node: Node
    child: Identity
    parent: Identity
    child_property: str = ""
    parent_property: str = ""


_link_from: Callable[[tuple[Node, Identity, Identity, str, str]], Link] = partial(tuple.__new__, Link)  # for speed


def end_positions(node: Node) -> tuple[int, int] | None:
    """Which of a connection's values are its child and its parent. None if the node is not a connection."""
    link = link_of(node)
    return link and (1, 3 if node.values[0][:1] == "P" else 2)


def link_of(node: Node) -> Link | None:
    if node.name not in ("C", "Connect"):
        return None
    values, types, _ = content_of(node)
    if types == "SLL" and values[0] == "OO":  # as most are
        return _link_from((node, values[1], values[2], "", ""))
    parent = 3 if types[:1] == "S" and values[0][:1] == "P" else 2
    if parent >= len(types) or types[0] != "S" or types[1] not in "SIL" or types[parent] not in "SIL":
        return None
    child_property = str(values[2]) if parent == 3 else ""
    return _link_from(
        (node, values[1], values[parent], child_property, str(values[-1]) if len(values) > parent + 1 else "")
    )


class Graph:
    """A reading of the document as it is now. Nodes too damaged to read are left out."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._revisions = self._current_revisions()
        self.identities: dict[Node, Identity] = {}  # in file order
        self.objects: dict[Identity, Node] = {}  # the first, where several share an identity
        self._by_parent: dict[Identity, list[Link]] = {}
        self._by_child: dict[Identity, list[Link]] = {}
        with collector_paused():
            for node in tracked(objects_in(document)):
                try:
                    identity = identity_of(node)
                except FbxError:
                    continue
                if identity is not None:
                    self.identities[node] = identity
                    self.objects.setdefault(identity, node)
            for link in self._read_links():
                self._by_parent.setdefault(link.parent, []).append(link)
                self._by_child.setdefault(link.child, []).append(link)

    @property
    def is_current(self) -> bool:
        return self._revisions == self._current_revisions()

    def incoming(self, node: Node) -> list[Link]:
        """The links whose parent the object is, in file order."""
        return self._by_parent.get(self.identities[node], []) if node in self.identities else []

    def outgoing(self, node: Node) -> list[Link]:
        return self._by_child.get(self.identities[node], []) if node in self.identities else []

    @property
    def cited(self) -> set[Identity]:
        return {*self._by_child, *self._by_parent}

    def citing(self, identity: Identity) -> list[Link]:
        """Whether or not an object has that identity."""
        return self._by_child.get(identity, []) + self._by_parent.get(identity, [])

    def _read_links(self) -> Iterator[Link]:
        for node in tracked([node for holder in self.document.find_all("Connections") for node in holder.children]):
            try:
                if link := link_of(node):
                    yield link
            except FbxError:
                continue
        # Before version 6000 a model lists its children by name.
        for node in self.document.find_all("Model/Children"):
            with suppress(FbxError):
                if node.parent in self.identities:
                    parent = self.identities[node.parent]
                    yield from [Link(node, child, parent) for child in node.values if isinstance(child, str)]

    def _current_revisions(self) -> list[object]:
        sections = [node for node in self.document.children if node.name in ("Objects", "Connections")]
        return [(node, children_revision(node)) for node in sections] or [self.document.revision]
