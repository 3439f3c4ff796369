"""How many elements of an array belong together: three for a vertex, two for a UV."""

from ..codec.schema import MATRICES
from ..tree.node import Node
from .objects import subclass_of

WIDTHS = {
    **dict.fromkeys(["UV", "TextureUV"], 2),
    **dict.fromkeys(["Vertices", "Normals", "Binormals", "Tangents"], 3),
    **dict.fromkeys(["Colors", "Points", "KeyAttrDataFloat"], 4),
    **dict.fromkeys(MATRICES, 4),
}


def natural_width(node: Node) -> int:
    """1 where nothing is known, or the length does not divide."""
    array = node.values[0]
    width = WIDTHS.get(node.name, 1)
    if node.name == "Points" and node.parent and subclass_of(node.parent) == "Line":
        width = 3  # a line's points have no weight
    elif node.name == "PolygonVertexIndex":
        # A negative index ends a polygon. Only all triangles or all quads make rows.
        is_last = array < 0
        width = next(
            (size for size in (3, 4) if is_last.sum() * size == array.size and is_last[size - 1 :: size].all()), 1
        )
    return 1 if array.size % width else width
