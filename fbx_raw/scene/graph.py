"""The objects of a document and the connections between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..errors import FbxError
from ..progress import tracked
from ..tree.document import Document
from ..tree.loading.collector import collector_paused
from ..tree.loading.preload import preloaded_children
from ..tree.node import Node
from .objects import Identity, identity_of, name_position, name_position_among, preloaded_objects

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
    values, types, _ = node.content()
    if types == "SLL" and values[0] == "OO":  # as most are
        return _link_from((node, values[1], values[2], "", ""))
    if types == "SLLS" and values[0] == "OP":
        return _link_from((node, values[1], values[2], "", values[3]))
    parent = 3 if types[:1] == "S" and values[0][:1] == "P" else 2
    if parent >= len(types) or types[0] != "S" or types[1] not in "SIL" or types[parent] not in "SIL":
        return None
    child_property = str(values[2]) if parent == 3 else ""
    return _link_from(
        (node, values[1], values[parent], child_property, str(values[-1]) if len(values) > parent + 1 else "")
    )


def graph_of(document: Document) -> "Graph":
    """Of the document as it is now. Callers share one, which follows removals and is read anew after other changes."""
    readings = document.cache
    graph = readings.get(Graph)
    if not (isinstance(graph, Graph) and graph.catch_up()):
        graph = readings[Graph] = Graph(document)
    return graph


class Graph:
    """Nodes too damaged to read are left out."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._seen = _edit_counts(document)
        self.identities: dict[Node, Identity] = {}  # in file order
        self.objects: dict[Identity, Node] = {}  # the first, where several share an identity
        self.unnamed: set[Node] = set()
        self._by_kind: defaultdict[str, dict[Node, None]] = defaultdict(dict)
        self._links: dict[Node, Link] = {}
        self._by_parent: defaultdict[Identity, dict[Link, None]] = defaultdict(dict)
        self._by_child: defaultdict[Identity, dict[Link, None]] = defaultdict(dict)
        with collector_paused():
            self._read_objects()
            for link in self._read_links():
                self._by_parent[link[2]][link] = self._by_child[link[1]][link] = None

    @property
    def is_current(self) -> bool:
        return self._seen == _edit_counts(self.document)

    @property
    def has_twins(self) -> bool:
        return len(self.objects) < len(self.identities)

    def of_kind(self, *node_names: str) -> list[Node]:
        """Those that have a name."""
        return [node for name in node_names for node in self._by_kind.get(name, ())]

    def incoming(self, node: Node) -> list[Link]:
        """The links whose parent the object is, in file order."""
        return list(self._by_parent.get(self.identities[node], ())) if node in self.identities else []

    def outgoing(self, node: Node) -> list[Link]:
        return list(self._by_child.get(self.identities[node], ())) if node in self.identities else []

    @property
    def links(self) -> Iterable[Link]:
        return (link for links in self._by_child.values() for link in links)

    @property
    def cited(self) -> set[Identity]:
        return {*self._by_child, *self._by_parent}

    def citing(self, identity: Identity) -> list[Link]:
        """Whether or not an object has that identity."""
        return [*self._by_child.get(identity, ()), *self._by_parent.get(identity, ())]

    def catch_up(self) -> bool:
        """Follow the edits made since; False if that takes a new reading."""
        now = _edit_counts(self.document)
        if None in now or now.keys() != self._seen.keys():
            return now == self._seen
        edited = {node for section, seen in self._seen.items() if section for node in section.edited_children[seen:]}
        removed = [node for node in edited if not node.exists]
        if (removed and self.has_twins) or not all(self._is_as_read(node) for node in edited if node.exists):
            return False
        for node in removed:
            self._forget(node)
        self._seen = now
        return True

    def _is_as_read(self, node: Node) -> bool:
        if node in self._links:
            return link_of(node) == self._links[node]
        return (
            node in self._by_kind.get(node.name, ())
            and identity_of(node) == self.identities[node]
            and name_position(node) is not None
        )

    def _forget(self, node: Node) -> None:
        if link := self._links.pop(node, None):
            for table, end in (self._by_child, link.child), (self._by_parent, link.parent):
                del table[end][link]
                if not table[end]:
                    del table[end]
        elif node in self.identities:
            del self.objects[self.identities.pop(node)]
            self.unnamed.discard(node)
            for nodes in self._by_kind.values():
                nodes.pop(node, None)

    def _read_objects(self) -> None:
        for node in tracked(preloaded_objects(self.document)):
            try:
                identity = identity_of(node)
            except FbxError:
                continue
            if identity is not None:
                self.identities[node] = identity
                self.objects.setdefault(identity, node)
                if name_position_among(node.types) is not None:
                    self._by_kind[node.name][node] = None
                else:
                    self.unnamed.add(node)

    def _read_links(self) -> list[Link]:
        for holder in self.document.find_all("Connections"):
            for node in tracked(preloaded_children(holder)):
                try:
                    if link := link_of(node):
                        self._links[node] = link
                except FbxError:
                    continue
        links = list(self._links.values())
        # Before version 6000 a model lists its children by name.
        for node in self.document.find_all("Model/Children"):
            with suppress(FbxError):
                if node.parent in self.identities:
                    parent = self.identities[node.parent]
                    links += [Link(node, child, parent) for child in node.values if isinstance(child, str)]
        return links


def _edit_counts(document: Document) -> dict[Node | None, int]:
    """By section; or of the whole document, if its models stand at the top level."""
    sections = [node for node in document.children if node.name in ("Objects", "Connections")]
    if not any(section.name == "Objects" for section in sections):
        return {None: document.revision}
    return {section: len(section.edited_children) for section in sections}
