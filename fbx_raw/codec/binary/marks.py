"""Finding the binary records that hold certain bytes, with no node made and no array read."""

from collections.abc import Sequence

import numpy as np

from ...escapes import to_bytes
from ...progress import spans, tracked
from .index import all_records, array_codes, value_spans
from .source import BinarySource

_SCANNED_BYTES = 1 << 18


def records_holding(source: BinarySource, marks: Sequence[bytes]) -> list[int]:
    """The starts of those with a mark in their name, strings or raw data."""
    starts, layout, octets = all_records(source), source.layout, np.frombuffer(source.data, np.uint8)
    if not starts.size:
        return []
    firsts, bodies = value_spans(source, starts)
    limits = np.where(array_codes(source, starts), firsts, bodies)
    found = np.zeros(starts.size, bool)
    for span in spans(octets.size, _SCANNED_BYTES):
        first, last = np.searchsorted(starts, [span.start, span.stop], "right") - 1
        if first == last and limits[first] <= span.start:
            continue  # inside one array
        for mark in marks:
            if len(mark) > 1 and source.data.find(mark, span.start, span.stop + len(mark)) < 0:
                continue
            offsets = np.flatnonzero(octets[span] == mark[0]) + span.start
            for position, octet in enumerate(mark[1:], 1):
                offsets = offsets[octets.take(offsets + position, mode="clip") == octet]
            rows = np.searchsorted(starts, offsets, "right") - 1
            found[rows[(offsets >= starts[rows] + layout.record.size) & (offsets < limits[rows])]] = True
    # Most of these only have a number with such a byte in it.
    rows = np.flatnonzero(found)
    return [
        start
        for start, first, body in tracked(np.stack([starts[rows], firsts[rows], bodies[rows]], 1).tolist())
        if _holds(source, start, first, body, marks)
    ]


def _holds(source: BinarySource, start: int, first: int, body: int, marks: Sequence[bytes]) -> bool:
    name = source.data[start + source.layout.record.size : first]
    values = source.decode((name.decode("latin-1"), start, body, body), "").values
    texts = [
        to_bytes(value) if isinstance(value, str) else value for value in values if isinstance(value, (str, bytes))
    ]
    whole = b"\0".join([name, *texts])
    return any(mark in whole for mark in marks)
