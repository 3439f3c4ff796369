"""An object's properties as importers read them: its own, else its template's, else a usual default."""

from collections.abc import Mapping
from functools import lru_cache

from ..codec.schema import PROPERTY_HEADS
from ..codec.types import NUMBER_CODES
from ..tree.node import Node
from .properties import properties_of

ZERO, ONE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


class Defaults:
    """A template's properties. Its numbers are read once for all the objects that share it."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.nodes = nodes
        self.numbers: dict[tuple[str, int], tuple[float, ...]] = {}


NO_DEFAULTS = Defaults({})


class Effective:
    __slots__ = ("defaults", "own", "owner")

    def __init__(self, owner: Node, defaults: Defaults = NO_DEFAULTS) -> None:
        self.owner = owner
        self.own = properties_of(owner)
        self.defaults = defaults

    def node(self, name: str) -> Node | None:
        return self.own[name][-1] if name in self.own else self.defaults.nodes.get(name)

    def number(self, name: str, usual: float = 0) -> float:
        return self.vector(name, (usual,))[0]

    def vector(self, name: str, usual: tuple[float, ...] = ZERO) -> tuple[float, ...]:
        if nodes := self.own.get(name):
            return _numbers(nodes[-1], len(usual))
        defaults, key = self.defaults, (name, len(usual))
        if name not in defaults.nodes:
            return usual
        if key not in defaults.numbers:
            defaults.numbers[key] = _numbers(defaults.nodes[name], len(usual))
        return defaults.numbers[key]


def _numbers(node: Node, count: int) -> tuple[float, ...]:
    values, types, _ = node.content()
    span = _span_of_numbers(node.name, types, count)
    if span is None:
        raise node.error(f"it should be {'one number' if count == 1 else 'three numbers'}")
    return values[span]


@lru_cache(256)
def _span_of_numbers(name: str, types: str, count: int) -> slice | None:
    """One number may be followed by its limits or a string. Any other surplus is what decimal commas look like."""
    start = PROPERTY_HEADS[name]
    numbers = types[start:].rstrip("S")
    return None if numbers.strip(NUMBER_CODES) or len(numbers) not in (count, 3) else slice(start, start + count)
