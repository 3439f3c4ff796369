"""Working through many records of an index: equal ones once, and those that are alike together."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ...parallel import mapped_by_size
from ...progress import checkpoint, tracked
from ..arrays import Array
from ..records import Alike
from ..source import Source
from .index import Index
from .repeats import LONGEST_BYTES, first_equals, grouped

FEWEST_ALIKE = 24  # below this, starting a batch costs more than it saves
_RECORDS_AT_ONCE = 1 << 14


def results_for(
    source: Source,
    index: Index,
    rows: Array,
    of_alike: Callable[[Alike, int], Iterable[object]],
    of_row: Callable[[int], object],
    on_threads: bool = False,
) -> list[Any]:
    """A result for each of the rows. `of_alike` is also given one of its records' rows; `of_row` gets the rest.

    With `on_threads`, it gets the large ones side by side.
    """
    starts, settings = index.starts[rows] + source.position_bytes, index.settings(rows)
    lengths = index.bodies[rows] - starts
    firsts = rows[first_equals(source.data, starts, lengths, settings)]
    results, is_left = np.empty(len(index), object), np.zeros(len(index), bool)
    is_left[firsts] = True
    is_batched = is_left[rows] & (lengths <= LONGEST_BYTES)
    batched = rows[is_batched]
    for group in grouped(settings[is_batched] * len(index) + index.kinds[batched], FEWEST_ALIKE):
        for part in np.array_split(batched[group], -(-group.size // _RECORDS_AT_ONCE)):
            for members, alike in source.alike_among(index, part):
                checkpoint()
                results[members] = np.fromiter(of_alike(alike, int(members[0])), object, members.size)
                is_left[members] = False
    if on_threads:
        is_large = lengths > LONGEST_BYTES
        large = rows[is_large]
        results[large] = np.fromiter(
            mapped_by_size(of_row, large.tolist(), lengths[is_large].tolist()), object, large.size
        )
        is_left[large] = False
    for row in tracked(np.flatnonzero(is_left).tolist()):
        results[row] = of_row(row)
    found: list[Any] = results[firsts].tolist()
    return found
