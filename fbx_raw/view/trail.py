"""Back and forward through the nodes that were selected."""

from ..tree.node import Node

_LONGEST = 200


class Trail:
    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._position = -1

    def visit(self, node: Node) -> None:
        if not self._nodes or self._nodes[self._position] is not node:
            self._nodes = [*self._nodes[: self._position + 1], node][-_LONGEST:]
            self._position = len(self._nodes) - 1

    def can_step(self, direction: int) -> bool:
        return self._next(direction) is not None

    def step(self, direction: int) -> Node | None:
        position = self._next(direction)
        if position is None:
            return None
        self._position = position
        return self._nodes[position]

    def _next(self, direction: int) -> int | None:
        positions = range(self._position + direction, len(self._nodes) if direction > 0 else -1, direction)
        return next((position for position in positions if self._nodes[position].exists), None)
