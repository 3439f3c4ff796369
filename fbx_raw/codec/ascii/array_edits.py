"""Changed elements of arrays, put into the text that those have. Every other byte of it stays."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ...parallel import mapped
from ..arrays import Array, changed_elements
from ..records import Splice
from . import spelling
from .number_runs import CHUNK_BYTES, chunks_of, number_count, number_spans

_COMMA, _END_OF_RUN = b",\n"


class _Edit(NamedTuple):
    span: slice  # of the source
    before: Array
    after: Array
    written: Array  # `after` as the numbers that are spelled for it
    text: bytearray


class ArrayEditor:
    """Long arrays are cut up and short ones put together, so that all cores work on pieces of a good size."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._batches: list[tuple[list[_Edit], bool]] = []
        self._unfilled: dict[object, tuple[list[_Edit], int]] = {}  # by kind of number, with the bytes so far

    def splices(self, span: slice, before: Array, after: Array, written: Array, needs_point: bool) -> list[Splice]:
        """The span has as many numbers as each array. The new texts are empty until `finish` is called."""
        chunks = chunks_of(self._data, span.start, span.stop)
        counts = mapped(lambda chunk: number_count(self._data[chunk]), chunks[:-1])
        kind, splices, first = (before.dtype, after.dtype, written.dtype, needs_point), list[Splice](), 0
        for chunk, count in zip(chunks, [*counts, before.size], strict=True):
            own, first = slice(first, first + count), first + count
            batch, size = self._unfilled.get(kind) or ([], 0)
            if not batch or size >= CHUNK_BYTES:
                batch, size = [], 0
                self._batches.append((batch, needs_point))
            batch.append(_Edit(chunk, before[own], after[own], written[own], text := bytearray()))
            self._unfilled[kind] = batch, size + chunk.stop - chunk.start
            splices.append((chunk.start, chunk.stop, text))  # type: ignore[arg-type]
        return splices

    def finish(self) -> None:
        mapped(lambda batch: self._fill(*batch), self._batches)

    def _fill(self, edits: list[_Edit], needs_point: bool) -> None:
        spans, *arrays, texts = zip(*edits, strict=True)
        before, after, written = map(np.concatenate, arrays)
        old = b"\n".join([self._data[span] for span in spans])  # a line end also ends a comment
        changed = changed_elements(before, after)
        starts, ends = number_spans(old, 0, len(old))[changed].T
        # Changed numbers with just a comma between them are spelled as one run.
        is_last = np.ones(changed.size, bool)
        is_last[:-1] = (starts[1:] - ends[:-1] != 1) | (np.frombuffer(old, np.uint8)[ends[:-1]] != _COMMA)
        separators = np.where(is_last, np.uint8(_END_OF_RUN), np.uint8(_COMMA))
        runs = spelling.separated(written[changed], separators, needs_point).split(b"\n") if changed.size else []
        starts, ends = starts[np.roll(is_last, 1)], ends[is_last]
        edges = np.cumsum([0, *(span.stop - span.start + 1 for span in spans)], dtype=np.int64)
        firsts, run_starts, run_ends = starts.searchsorted(edges).tolist(), starts.tolist(), ends.tolist()
        for text, (start, end), (first, last) in zip(texts, pairwise(edges.tolist()), pairwise(firsts), strict=True):
            kept = map(slice, [start, *run_ends[first:last]], [*run_starts[first:last], end - 1])
            text += b"".join(
                chain.from_iterable(zip(map(old.__getitem__, kept), [*runs[first:last], b""], strict=True))
            )
