"""Finding the triangle under the mouse."""

import numpy as np

from ...codec.arrays import Array

Spot = tuple[float, float]  # on the screen, from -1 to 1 each way


def triangle_at(points: Array, triangles: Array, to_screen: Array, spot: Spot) -> int | None:
    """The nearest one within the view's clipping. `to_screen` is the 4 by 4 matrix to clip space."""
    # With the spot moved to the origin nothing is divided by depth, so corners behind the eye do no harm.
    matrix = np.array(to_screen, float)
    matrix[:2] -= np.outer(spot, matrix[3])
    with np.errstate(all="ignore"):
        sides = np.zeros(len(points), np.uint8)
        for bit, (x, y, z, shift) in enumerate(matrix[:2].tolist()):
            is_beyond = points[:, 0] * x + points[:, 1] * y + points[:, 2] * z > -shift
            sides |= is_beyond.view(np.uint8) << bit
        first, second, third = sides.take(triangles).T
        around = np.flatnonzero((first ^ second) | (first ^ third) == 3)
        x, y, z, w = np.moveaxis(points[triangles[around]] @ matrix[:, :3].T + matrix[:, 3], 2, 0)
        weights = np.cross(x, y)
        weights /= weights.sum(1, keepdims=True)
        depths, scales = (weights * z).sum(1), (weights * w).sum(1)
        hits = np.flatnonzero((weights >= 0).all(1) & (np.abs(depths) <= scales))
        return int(around[hits[(depths / scales)[hits].argmin()]]) if hits.size else None
