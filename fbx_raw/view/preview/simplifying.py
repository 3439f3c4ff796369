"""Making a dense mesh light enough to draw.

All vertices in one cell of a grid become one of them. Triangles that lose a corner that way vanish, and their
neighbors close up, so no hole can open. The vertices that are left are the file's own, with their weights and shapes.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import spans

_FEWEST_TRIANGLES = 128  # that a mesh is allowed, however many others there are
_SAMPLED_TRIANGLES = 10_000
_TRIANGLES_PER_CELL = 3  # about as many as a curved surface has for each square of a cell's side
_CELL_BITS = 21  # for each axis, in a key of 63 bits
_AT_ONCE = 1 << 17


class Simplified(NamedTuple):
    kept: Array  # the vertices that are left
    places: Array  # for each old vertex, the new one that stands for it
    triangles: Array
    sources: Array  # for each new triangle, the old one that it was


def share_of(counts: Sequence[int], most: int) -> int:
    """How many triangles one mesh may keep, so that the small ones stay whole and all have `most` together."""
    left, ordered = most, sorted(counts)
    for done, count in enumerate(ordered):
        if count > (share := left // (len(ordered) - done)):
            # In steps, so that deleting one mesh seldom changes it for the others.
            return int(2 ** (math.floor(2 * math.log2(max(share, _FEWEST_TRIANGLES))) / 2))
        left -= count
    return most


def simplified(points: Array, triangles: Array, most: int) -> Simplified:
    """With at most that many triangles."""
    first, second, third = points[triangles[:: len(triangles) // _SAMPLED_TRIANGLES + 1].T]
    areas = np.linalg.norm(np.cross(second - first, third - first), axis=1) / 2
    areas = areas[np.isfinite(areas) & (areas > 0)]
    # A few huge triangles, such as a floor's, use up no cells.
    area = np.minimum(areas, np.quantile(areas, 0.9)).mean() * len(triangles) if areas.size else 1
    cell = math.sqrt(_TRIANGLES_PER_CELL * area / most)
    while len((result := _clustered(points, triangles, cell)).triangles) > most:
        cell *= 1.1 * math.sqrt(len(result.triangles) / most)
    return result


def _clustered(points: Array, triangles: Array, cell: float) -> Simplified:
    keys = np.empty(len(points), np.int64)
    shifts, distinct = 1 << _CELL_BITS * np.arange(3, dtype=np.int64), []
    for span in spans(len(points), _AT_ONCE):
        cells = np.nan_to_num(np.floor(points[span] / cell)).clip(-(2.0**62), 2.0**62).astype(np.int64)
        keys[span] = (cells & (1 << _CELL_BITS) - 1) @ shifts
        distinct.append(_distinct(keys[span]))
    occupied = _distinct(np.concatenate(distinct))
    kept, places = np.empty(occupied.size, np.int64), np.empty(len(points), np.int32)
    for span in spans(len(points), _AT_ONCE):
        places[span] = occupied.searchsorted(keys[span])
        kept[places[span]] = np.arange(*span.indices(len(points)), dtype=np.int64)
    rows, sources = [], []
    for span in spans(len(triangles), _AT_ONCE):
        merged = places.take(triangles[span])
        first, second, third = merged.T
        whole = np.flatnonzero((first != second) & (second != third) & (third != first))
        rows.append(merged[whole])
        sources.append(whole + span.start)
    return Simplified(kept, places, np.concatenate(rows), np.concatenate(sources))


def _distinct(keys: Array) -> Array:
    """Several times as quick as `np.unique`, which hashes from numpy 2.3 on."""
    ordered = np.sort(keys)
    return np.asarray(ordered[np.append(True, ordered[1:] != ordered[:-1])])
