"""An object's properties as importers read them: its own, else its template's, else a usual default."""

from collections.abc import Mapping

from ..tree.node import Node
from .properties import is_split_number, own_values, properties_of

ZERO, ONE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class Effective:
    def __init__(self, owner: Node, defaults: Mapping[str, Node]) -> None:
        self.owner = owner
        self.own = properties_of(owner)
        self.defaults = defaults

    def node(self, name: str) -> Node | None:
        """Of two with one name, importers mostly take the last."""
        return self.own[name][-1] if name in self.own else self.defaults.get(name)

    def number(self, name: str, usual: float = 0) -> float:
        return self._numbers(name, (usual,))[0]

    def vector(self, name: str, usual: tuple[float, ...] = ZERO) -> tuple[float, ...]:
        return self._numbers(name, usual)

    def _numbers(self, name: str, usual: tuple[float, ...]) -> tuple[float, ...]:
        node = self.node(name)
        if node is None:
            return usual
        values = own_values(node)
        numbers = tuple(values[: len(usual)])
        if (
            len(numbers) < len(usual)
            or is_split_number(node)
            or (len(usual) == 3 and len(values) > 3)
            or not all(isinstance(number, int | float) for number in numbers)
        ):
            raise node.error(f"it should be {'one number' if len(usual) == 1 else 'three numbers'}")
        return numbers
