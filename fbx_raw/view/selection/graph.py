"""A curve as the pixels of a graph. Blender's panels can draw an icon, but no line."""

from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...scene.animation.keys import Keys

WIDTH, HEIGHT = 256, 112

_MARGIN = 6
_MOST_DOTS = WIDTH // 6  # more would run together
_BACKGROUND, _BAND, _ZERO_LINE, _DOT = (0.11,) * 3, (0.2, 0.22, 0.27), (0.33,) * 3, (1.0,) * 3
_LINES = {"X": (1.0, 0.3, 0.36), "Y": (0.55, 0.86, 0.1), "Z": (0.25, 0.6, 1.0), "": (1.0, 0.7, 0.25)}


class Graph(NamedTuple):
    pixels: Array  # HEIGHT by WIDTH by RGBA, from the bottom row up
    lowest: float
    highest: float


def graph_of(keys: Keys, channel: str, marked: slice) -> Graph:
    """From the first key to the last, with a band behind the `marked` ones. There has to be a key."""
    first, last = float(keys.ticks[0]), float(keys.ticks[-1])
    width = WIDTH - 2 * _MARGIN
    ticks = np.linspace(first, last, width + 1)
    with np.errstate(all="ignore"):
        samples, values = (_finite(one) for one in (keys.at(ticks / keys.ticks_per_second), keys.values))
    lowest, highest = float(min(samples.min(), values.min())), float(max(samples.max(), values.max()))
    # What differs only in the last digits of a 32-bit number is noise, and would fill the graph.
    extent = max(highest - lowest, 1e-4 * max(abs(lowest), abs(highest), 0.1))

    def heights(numbers: Array) -> Array:
        return np.asarray(HEIGHT / 2 + (numbers - (lowest + highest) / 2) / extent * (HEIGHT - 2 * _MARGIN))

    places = np.rint((keys.ticks - first) / (last - first or 1) * (width - 1)).astype(np.int64)
    sampled, keyed = heights(samples), heights(values)
    bottom, top = np.minimum(sampled[:-1], sampled[1:]), np.maximum(sampled[:-1], sampled[1:])
    # A spike between two samples still shows.
    np.minimum.at(bottom, places, keyed)
    np.maximum.at(top, places, keyed)

    pixels = np.ones((HEIGHT, WIDTH, 4), np.float32)
    colors = pixels[..., :3]
    colors[:] = _BACKGROUND
    if (band := places[marked] + _MARGIN).size and band.size < places.size:
        colors[:, band[0] - 3 : band[-1] + 4] = _BAND
    if lowest < 0 < highest:
        colors[int(heights(np.zeros(1))[0])] = _ZERO_LINE
    rows = np.arange(HEIGHT, dtype=np.float64)[:, None] + 0.5
    cover = np.minimum(rows - bottom + 1.3, top - rows + 1.3).clip(0, 1)
    cover[:, 1:] = np.maximum(cover[:, 1:], 0.6 * cover[:, :-1])
    inner = colors[:, _MARGIN:-_MARGIN]
    inner += (np.array(_LINES[channel], np.float32) - inner) * cover[..., None]
    dotted = slice(None) if places.size <= _MOST_DOTS else marked
    for x, y in zip(places[dotted] + _MARGIN, np.rint(keyed[dotted]).astype(np.int64), strict=True):
        colors[y - 2 : y + 2, x - 2 : x + 2] = _DOT
    return Graph(pixels, lowest, highest)


def _finite(numbers: Array) -> Array:
    return np.where(np.isfinite(numbers), numbers, 0.0)
