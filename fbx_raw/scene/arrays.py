"""The arrays in an object: finding them by name, and how many elements belong together."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from ..codec.schema import MATRICES
from ..codec.types import ARRAY_DTYPES

if TYPE_CHECKING:
    from ..codec.arrays import Array
    from ..tree.node import Node

WIDTHS = {
    **dict.fromkeys(["UV", "TextureUV"], 2),
    **dict.fromkeys(["Vertices", "Normals", "Binormals", "Tangents"], 3),
    **dict.fromkeys(["Colors", "Points", "KeyAttrDataFloat"], 4),
    **dict.fromkeys(MATRICES, 4),
}


def children_by_name(node: Node) -> dict[str, Node]:
    """The first of each name. Several times as quick as `find`."""
    return {child.name: child for child in reversed(node.children)}


def arrays_in(holder: Node) -> dict[str, Node]:
    return {node.name: node for node in holder.children if node.types in ARRAY_DTYPES}


def numbers_in(holder: Node, name: str) -> Array:
    """The array of the child of that name."""
    return numbers_of(holder.find(name))


def numbers_of(node: Node | None) -> Array:
    """Empty if there is no node, or it has no values."""
    if node and (content := node.content()).types:
        if not content.is_array:
            raise node.error("it should be an array")
        return content.values[0]  # type: ignore[no-any-return]
    import numpy as np

    return np.empty(0, np.float64)


def length_of(node: Node | None) -> int:
    """Of its array, from the length that the file states where it does. 0 if there is no array."""
    shape = node and node.array_shape
    return shape[1] if shape else 0


def finite_array(owner: Node, given: object) -> Array:
    """What a caller wants to store in this node, as an array."""
    import numpy as np

    with suppress(ValueError):  # for rows of unequal length
        if (array := np.asarray(given)).dtype.kind in "iuf" and np.isfinite(array).all():
            return array
    raise owner.error("it takes an array of finite numbers")


def set_array(holder: Node, name: str, numbers: Array, code: str) -> None:
    if node := holder.find(name):
        node.set([numbers], code)
    else:
        holder.add(name, [numbers], code)


def stored_matrix(node: Node | None) -> Array | None:
    """For column vectors. A file has its translation at 12, 13 and 14."""
    shape = node and node.array_shape
    return node.values[0].reshape(4, 4).T if node and shape and shape[1] == 16 else None


def natural_width(node: Node) -> int:
    """Three for a vertex, two for a UV. 1 where nothing is known, or the length does not divide."""
    array = node.values[0]
    width = WIDTHS.get(node.name, 1)
    if node.name == "Points" and (owner := node.document.scene.object_of(node)) and owner.subclass == "Line":
        width = 3  # a line's points have no weight
    elif node.name == "PolygonVertexIndex":
        # A negative index ends a polygon. Only all triangles or all quads make rows.
        is_last = array < 0
        width = next(
            (size for size in (3, 4) if is_last.sum() * size == array.size and is_last[size - 1 :: size].all()), 1
        )
    return 1 if array.size % width else width


def middle(numbers: Array) -> float:
    """The median. numpy's own first imports its masked arrays, which takes longer than most files do."""
    ordered = numbers.copy()
    ordered.sort()
    return float(ordered[(ordered.size - 1) // 2] + ordered[ordered.size // 2]) / 2
