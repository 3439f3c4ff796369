"""A sample of the model's edges, few enough to draw smoothly however large it is."""

import numpy as np

from ..codec.arrays import Array
from ..progress import tracked
from ..scene.surfaces import Surface
from ..tools.measure.survey import Survey

MOST_EDGES = 30_000

_SHORTEST_SHARE = 1 / 250  # of the box's diagonal; the edges of a dense scan would be too short to see


def ghost_of(survey: Survey) -> Array:
    """The ends of the edges, two rows for each, in the file's world space as 32-bit reals."""
    if survey.box is None:
        return np.empty((0, 3), np.float32)
    random = np.random.default_rng(0)
    corners = [_corners(surface) for surface in survey.surfaces]
    # By the square root, so that a small part still shows beside a dense one.
    weights = np.sqrt([indices.size for indices in corners])
    fits = sum(indices.size for indices in corners) <= MOST_EDGES
    counts = [MOST_EDGES] * len(corners) if fits else random.multinomial(MOST_EDGES, weights / weights.sum()).tolist()
    parts = [np.empty((0, 2, 3))]
    with np.errstate(all="ignore"):
        for surface, indices, count in tracked(list(zip(survey.surfaces, corners, counts, strict=True))):
            if count:
                parts.append(
                    _edges(
                        surface,
                        indices,
                        random.integers(0, indices.size, count, np.int64)
                        if count < indices.size
                        else np.arange(indices.size, dtype=np.int64),
                    )
                )
        edges = np.concatenate(parts)
        steps = edges[:, 1] - edges[:, 0]
        lengths = np.linalg.norm(steps, axis=1, keepdims=True)
        shortest = np.linalg.norm(np.subtract(*survey.box)) * _SHORTEST_SHARE
        edges[:, 1] = edges[:, 0] + np.where(lengths > 0, steps * np.maximum(1, shortest / lengths), shortest / 2)
        ends = edges.astype(np.float32)
    return ends[np.isfinite(ends).all((1, 2))].reshape(-1, 3)


def _corners(surface: Surface) -> Array:
    """Vertex indices, each polygon's last one inverted. A point that is in no polygon is one by itself."""
    shape = surface.polygons and surface.polygons.array_shape
    if surface.polygons and shape and shape[1] and shape[0] in "il":
        corners: Array = surface.polygons.values[0]
        return corners
    return ~np.arange(len(surface.points), dtype=np.int64)


def _edges(surface: Surface, corners: Array, chosen: Array) -> Array:
    """From each chosen corner to the next one of its polygon."""
    is_last = corners[chosen] < 0
    following = np.where(is_last, chosen, np.minimum(chosen + 1, corners.size - 1))
    for _ in range(8):  # back to the first corner; a larger polygon gets a chord
        is_last &= (following > 0) & (corners[following - 1] >= 0)
        following -= is_last
    ends = corners[np.stack([chosen, following], 1)]
    ends = np.where(ends < 0, ~ends, ends)
    return surface.in_world(ends[(ends < len(surface.points)).all(1)].ravel()).reshape(-1, 2, 3)
