"""Polygons as triangles."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint

_CORNERS_AT_ONCE = 1 << 17
_MOST_CLIPPED_CORNERS = 30_000  # clipping ears can take quadratic time, so a larger polygon stays a fan
_ROUNDING = 1e-9  # of a polygon's area


def triangulated(points: Array, corners: Array) -> tuple[Array, Array]:
    """Rows of three vertices, and the polygon of each row. Those with a vertex that is not there are left out."""
    triangles, faces, count = [np.empty((0, 3), np.int32)], [np.empty(0, np.int32)], 0
    for run in _runs(corners):
        indices, sizes = vertices_and_sizes(run)
        counts = np.maximum(sizes - 2, 0)
        owners = np.arange(sizes.size, dtype=np.int32).repeat(counts)
        firsts = (sizes.cumsum(dtype=np.int64) - sizes)[owners]
        seconds = np.arange(owners.size, dtype=np.int64) + (sizes - counts).cumsum(dtype=np.int64)[owners]
        fans = indices[np.stack([firsts, seconds - 1, seconds], 1)]
        if indices.max(initial=0) >= len(points):
            is_whole = np.bincount(owners, (fans >= len(points)).any(1))[owners] == 0
            fans, owners = fans[is_whole], owners[is_whole]
        if owners.size and sizes.max() > 3:
            _unfold(points, fans, owners)
        triangles.append(fans.astype(np.int32))
        faces.append(owners + count)
        count += sizes.size
    return np.concatenate(triangles), np.concatenate(faces)


def vertices_and_sizes(corners: Array) -> tuple[Array, Array]:
    """The vertex of each corner of `PolygonVertexIndex`, and how many corners each polygon has."""
    ends = np.flatnonzero(corners < 0)
    closed = corners[: ends[-1] + 1 if ends.size else 0]
    return np.maximum(closed, ~closed), np.diff(ends, prepend=-1)


def _runs(corners: Array) -> Iterator[Array]:
    """Stretches of whole polygons, with a checkpoint after each."""
    start = 0
    for stop in range(_CORNERS_AT_ONCE, corners.size, _CORNERS_AT_ONCE):
        if (ends := np.flatnonzero(corners[stop - _CORNERS_AT_ONCE : stop] < 0)).size:
            end = stop - _CORNERS_AT_ONCE + int(ends[-1]) + 1
            yield corners[start:end]
            start = end
            checkpoint(stop, corners.size)
    yield corners[start:]


def _unfold(points: Array, fans: Array, owners: Array) -> None:
    """Cut anew the polygons whose fan folds back over itself, as that of a concave one can."""
    first, second, third = points.take(fans.T, 0)
    normals = np.cross(second - first, third - first)
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    counts, facings = np.diff(starts, append=owners.size), np.add.reduceat(normals, starts)
    agreement = np.einsum("ij,ij->i", normals, facings.repeat(counts, 0))
    is_folded = np.minimum.reduceat(agreement, starts) < -_ROUNDING * (facings**2).sum(1)
    quads = starts[is_folded & (counts == 2)]
    (a, b, c), d = fans[quads].T, fans[quads + 1, 2]
    fans[quads], fans[quads + 1] = np.stack([a, b, d], 1), np.stack([b, c, d], 1)
    for polygon in np.flatnonzero(is_folded & (counts > 2) & (counts < _MOST_CLIPPED_CORNERS)):
        fan, facing = fans[starts[polygon] : starts[polygon] + counts[polygon]], facings[polygon]
        outline, axis = np.concatenate([fan[0, :2], fan[:, 2]]), int(np.abs(facing).argmax())
        flat = points[outline, axis - 2] + points[outline, axis - 1] * (1j if facing[axis] > 0 else -1j)
        fan[:] = outline[np.array(_ears(flat.tolist()), np.int64)]


def _ears(places: list[complex]) -> list[tuple[int, int, int]]:
    """The triangles of an outline that runs counterclockwise."""

    def turn(a: int, b: int, c: int) -> float:
        return ((places[b] - places[a]).conjugate() * (places[c] - places[a])).imag

    def is_ear(a: int, b: int, c: int) -> bool:
        if turn(a, b, c) <= 0:
            return False
        own = places[a], places[b], places[c]
        (west, _, east), (south, _, north) = sorted(one.real for one in own), sorted(one.imag for one in own)
        strip = dents[bisect_left(dents, (west, south)) : bisect_right(dents, (east, north, len(places)))]
        near = (one for _, y, one in strip if south <= y <= north)
        # An outline comes back to the same places where it leads to a hole.
        others = (one for one in near if one not in clipped and places[one] not in own)
        return not any(turn(a, b, one) >= 0 and turn(b, c, one) >= 0 and turn(c, a, one) >= 0 for one in others)

    left, ears, at, misses = list(range(len(places))), [], 0, 0
    dents = sorted(
        (places[one].real, places[one].imag, one) for one in left if turn(one - 1, one, (one + 1) % len(left)) <= 0
    )
    clipped: set[int] = set()
    while len(left) > 2:
        at %= len(left)
        corner = left[at - 1], left[at], left[(at + 1) % len(left)]
        if misses > len(left) or is_ear(*corner):  # an outline that crosses itself may have no ear
            ears.append(corner)
            clipped.add(left.pop(at))
            misses = misses if misses > len(left) else 0
        else:
            misses += 1
        at += 1
        checkpoint()
    return ears
