"""Nodes that have been spelled, and putting them in place with what opens and closes their blocks."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..progress import spans
from .arrays import Array
from .records import MAX_DEPTH, Chunk

_PIECES_AT_ONCE = 20_000
_BULKY_PIECE_BYTES = 4096


class Outline(NamedTuple):
    """Nodes in file order, each spelled as a *piece*: its name and values."""

    pieces: list[Chunk]
    depths: Array
    has_block: Array

    @property
    def next_depths(self) -> Array:
        return np.append(self.depths[1:], 0)[: self.depths.size]


def laid_out(outline: Outline, joint: Callable[[int, bool, int], bytes]) -> Iterator[Chunk]:
    """`joint` is what follows a piece, given its depth, whether it has a block, and the next piece's depth."""
    kinds = (outline.depths * MAX_DEPTH + outline.next_depths) * 2 + outline.has_block
    joints = np.empty(kinds.max(initial=0) + 1, object)
    for kind in np.flatnonzero(np.bincount(kinds)).tolist():
        joints[kind] = joint(kind // 2 // MAX_DEPTH, bool(kind % 2), kind // 2 % MAX_DEPTH)
    for span in spans(kinds.size, _PIECES_AT_ONCE):
        pieces = outline.pieces[span]
        parts = pieces * 2
        parts[0::2], parts[1::2] = pieces, joints[kinds[span]].tolist()
        # Joining pieces that are already long would only copy them.
        is_bulky = sum(map(len, pieces)) > _BULKY_PIECE_BYTES * len(pieces)
        yield from parts if is_bulky else [b"".join(parts)]
