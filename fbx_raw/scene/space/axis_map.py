"""A change of axes and scale. It is applied by indexing and negating, which loses nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...codec.arrays import Array
from .axes import Frame

Vector = tuple[float, ...]


class AxisMap(NamedTuple):
    """New component `i` is old component `sources[i]`, times `signs[i]` and `factor`."""

    sources: tuple[int, ...] = (0, 1, 2)
    signs: tuple[int, ...] = (1, 1, 1)
    factor: float = 1.0

    @staticmethod
    def between(old: Frame, new: Frame, factor: float = 1.0) -> "AxisMap":
        pairs = sorted(zip(new, old, strict=True))
        return AxisMap(tuple(was.axis for _, was in pairs), tuple(now.sign * was.sign for now, was in pairs), factor)

    @staticmethod
    def from_elements(elements: Sequence[float]) -> "AxisMap":
        """The nine of a rotation matrix that takes axes to axes, row by row."""
        places = [place for place, element in enumerate(elements) if element]
        return AxisMap(tuple(place % 3 for place in places), tuple(int(elements[place]) for place in places))

    @property
    def turn(self) -> "AxisMap":
        """Without the factor."""
        return AxisMap(self.sources, self.signs)

    @property
    def unsigned(self) -> "AxisMap":
        return AxisMap(self.sources)

    @property
    def matrix(self) -> Array:
        """3 by 3, for column vectors."""
        matrix = np.zeros((3, 3))
        matrix[(0, 1, 2), self.sources] = self.signs
        return matrix * self.factor

    def times(self, factor: float) -> "AxisMap":
        return AxisMap(self.sources, self.signs, self.factor * factor)

    def after(self, first: "AxisMap") -> "AxisMap":
        signs = tuple(sign * first.signs[source] for source, sign in zip(self.sources, self.signs, strict=True))
        return AxisMap(tuple(first.sources[source] for source in self.sources), signs, self.factor * first.factor)

    def of(self, vector: Sequence[float]) -> Vector:
        (x, y, z), (x_sign, y_sign, z_sign), factor = self
        return (
            scaled(vector[x], x_sign * factor),
            scaled(vector[y], y_sign * factor),
            scaled(vector[z], z_sign * factor),
        )

    def of_points(self, points: Array) -> Array:
        """n by 3."""
        return self.of_rows(points.ravel()).reshape(-1, 3)

    def of_rows(self, array: Array, width: int = 3) -> Array:
        """A flat array of points. What follows the first three numbers of a row stays."""
        count = array.size - array.size % width
        new = array.astype(np.result_type(array, np.float32))
        for axis, (source, sign) in enumerate(zip(self.sources, self.signs, strict=True)):
            new[axis:count:width] = scaled(array[source:count:width], sign * self.factor)
        return new


IDENTITY = AxisMap()


def scaled(numbers: Any, factor: float) -> Any:
    """Dividing by 100 gives the round numbers that multiplying by 0.01 misses. Adding 0 clears a negative zero."""
    divisor = 1 / factor
    return (numbers / divisor if divisor == round(divisor) else numbers * factor) + 0.0
