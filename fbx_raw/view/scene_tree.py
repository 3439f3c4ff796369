"""The scene, for an outline: models by parent, each with all that is connected to it."""

from collections import deque
from typing import NamedTuple

from ..escapes import printable
from ..progress import checkpoint, tracked
from ..scene.graph import ROOTS, Graph
from ..scene.objects import FIRST_VERSION_WITH_OBJECTS, name_of, subclass_of
from ..tree.document import Document
from ..tree.node import Node


class Branch(NamedTuple):
    """An object in one of the places where it is used."""

    node: Node
    parent: Node | None
    note: str = ""  # the parent's property that it feeds, for one


class SceneTree:
    def __init__(self, document: Document, graph: Graph) -> None:
        self.graph = graph
        self._children: dict[Node | None, list[Branch]] = {None: []}
        self._homes: dict[Node, Branch] = {}  # where each object is shown when it is gone to
        self._takes: dict[object, list[Node]] = {}
        # Before version 7000 the curves are no objects, but lie in each take under the model's name.
        for curves in document.find_all("Takes/Take/Model"):
            if curves.types == "S":
                self._takes.setdefault(curves.values[0], []).append(curves)

        objects = sorted(graph.identities, key=lambda node: node.name != "Model")
        for node in tracked(objects):
            parents = [link.parent for link in graph.outgoing(node)]
            owners = [graph.objects[parent] for parent in parents if parent in graph.objects]
            if not any(_holds(owner, node) for owner in owners):
                is_loose = (
                    node.name == "Model"
                    and document.version >= FIRST_VERSION_WITH_OBJECTS
                    and not set(parents) & set(ROOTS)
                )
                self._add_top(node, "not connected" if is_loose else "")
        for node in objects:
            if node not in self._homes:
                self._add_top(node, "in a loop of connections")

    def children(self, item: Branch | None) -> list[Branch]:
        return self._children[None] if item is None else self._children.get(item.node, [])

    def has_children(self, item: Branch) -> bool:
        return item.node in self._children and (item.parent is None or _holds(item.parent, item.node))

    def node_of(self, item: Branch) -> Node:
        return item.node

    def note_on(self, item: Branch) -> str:
        if subclass_of(item.node) == "Cluster" and not name_of(item.node):
            return printable(", ".join(name_of(bone.node) for bone in self.children(item)))
        return printable(item.note)

    def trail_to(self, node: Node) -> list[Branch]:
        """A part of an object leads to the object."""
        above: Node | None = node
        while above and above not in self._homes:
            above = above.parent
        trail = []
        while above:
            trail.append(self._homes[above])
            above = trail[-1].parent
        return trail[::-1]

    def _add_top(self, top: Node, note: str) -> None:
        self._homes[top] = Branch(top, None, note)
        self._children[None].append(self._homes[top])
        waiting = deque([top])
        while waiting:
            node = waiting.popleft()
            checkpoint(len(self._homes), len(self.graph.identities))
            if branches := self._branches_of(node):
                self._children[node] = branches
            for branch in branches:
                if branch.node not in self._homes and _holds(node, branch.node):
                    self._homes[branch.node] = branch
                    waiting.append(branch.node)

    def _branches_of(self, node: Node) -> list[Branch]:
        objects = self.graph.objects
        links = [link for link in self.graph.incoming(node) if link.child in objects]
        branches = [Branch(objects[link.child], node, link.parent_property) for link in tracked(links)]
        takes = self._takes.get(self.graph.identities.get(node), [])
        branches += [Branch(curves, node, f"curves in {name_of(curves.parent)}") for curves in takes if curves.parent]
        # What a model is made of comes before the models below it.
        return sorted(dict.fromkeys(branches), key=lambda branch: branch.node.name == "Model" and not branch.note)


def _holds(parent: Node, child: Node) -> bool:
    """A model belongs under a model. A skin or a layer that it is connected to only refers to it."""
    return child.name != "Model" or parent.name == "Model"
