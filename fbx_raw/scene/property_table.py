"""The properties of many objects as arrays, with a row for each object."""

from collections.abc import Collection, Sequence
from itertools import chain, compress

import numpy as np

from ..codec.arrays import Array
from ..progress import tracked
from .properties import ZERO, Properties


class PropertyTable:
    """The objects share a template. Numbers are read when asked for, so they follow edits."""

    def __init__(self, rows: Sequence[Properties], names: set[str] | None = None) -> None:
        self.rows = rows
        # At least the names that any object states. Any other property is looked up once for all.
        self.names = set().union(*[row.own for row in rows]) if names is None else names

    def where(self, chosen: Array) -> "PropertyTable":
        return PropertyTable(list(compress(self.rows, chosen.tolist())), self.names)

    def states(self, names: Collection[str]) -> Array:
        """Which objects have one of these properties as their own."""
        stated = self.names.intersection(names)
        if not stated:
            return np.zeros(len(self.rows), bool)
        return np.array([not row.own.keys().isdisjoint(stated) for row in self.rows], bool)

    def shared(self, name: str, usual: tuple[float, ...] = ZERO) -> tuple[float, ...] | None:
        """The default, if no object overrides it."""
        return None if name in self.names else self.rows[0].vector(name, usual) if self.rows else usual

    def vectors(self, name: str, usual: tuple[float, ...] = ZERO) -> Array:
        if shared := self.shared(name, usual):
            return np.array([shared], float).repeat(len(self.rows), 0)
        numbers = chain.from_iterable([row.vector(name, usual) for row in tracked(self.rows)])
        return np.fromiter(numbers, float).reshape(-1, len(usual))

    def numbers(self, name: str, usual: float = 0) -> Array:
        return self.vectors(name, (usual,))[:, 0]

    def columns(self, names: Sequence[str], usual: float = 0) -> Array:
        """Several properties of one number, side by side."""
        numbers = [row.number(name, usual) for row in tracked(self.rows) for name in names]
        return np.array(numbers, float).reshape(-1, len(names))
