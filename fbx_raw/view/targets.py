"""Numbers for the nodes that links lead to, since one of Blender's buttons can carry a number but no node."""

from ..tree.node import Node


class Targets:
    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}
        self._nodes: list[Node] = []

    def number(self, node: Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]

    def node(self, number: int) -> Node | None:
        return self._nodes[number] if number < len(self._nodes) and self._nodes[number].exists else None
