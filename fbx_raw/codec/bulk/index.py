"""All the records below one, as numpy columns, for work that needs no Python call for each."""

from collections.abc import Iterator

import numpy as np

from ...caching import cached_property
from ...escapes import to_text
from ...progress import uninterrupted
from ..arrays import Array
from ..records import MAX_DEPTH, Record
from .repeats import first_equals


class Index:
    """A row for each record, in file order. The holder's own children have depth 0."""

    def __init__(
        self,
        data: bytes,
        holder_name: str,
        places: tuple[Array, Array, Array],
        depths: Array,
        names: tuple[Array, Array],
    ) -> None:
        """`places` are the three offsets of the records, and `names` the starts and lengths of their names."""
        self.data, self.holder_name, self.depths = data, holder_name, depths
        self.starts, self.bodies, self.ends = places
        self._name_spans = names
        self._first_children: dict[str, Array] = {}
        # Indexing these gives Python's integers, in a fraction of numpy's time.
        self._starts, self._bodies, self._ends = (column.data for column in places)

    def __len__(self) -> int:
        return self.starts.size

    def __getitem__(self, row: int) -> Record:
        return self.names[row], self._starts[row], self._bodies[row], self._ends[row]

    @cached_property
    def names(self) -> list[str]:
        kinds, spellings = self._kinds
        names: list[str] = np.array(spellings, object)[kinds].tolist()
        return names

    @property
    def kinds(self) -> Array:
        """Equal for equal names."""
        return self._kinds[0]

    @cached_property
    def parents(self) -> Array:
        """Their rows; -1 for the holder."""
        parents, above = np.full(len(self), -1, np.int64), np.empty(0, np.int64)
        for depth in range(int(self.depths.max()) + 1):
            rows = np.flatnonzero(self.depths == depth)
            if depth:
                parents[rows] = np.repeat(above, np.diff(np.searchsorted(rows, above), append=rows.size))
            above = rows
        return parents

    @cached_property
    def afters(self) -> Array:
        return rows_after(self.depths)

    def settings(self, rows: Array) -> Array:
        """Equal for records at one depth whose parents have one name, and which all have a block or none."""
        parents = self.parents[rows]
        settings: Array = (self.kinds[parents] * (parents >= 0) * MAX_DEPTH + self.depths[rows]) * 2
        return settings + (self.bodies[rows] < self.ends[rows])

    def rows_between(self, starts: Array, ends: Array) -> Array:
        """The rows of the records that start in one of these spans of the file."""
        return rows_between(self.starts, starts, ends)

    def first_children_named(self, name: str) -> Array:
        """For each row, that of its first child of this name, or -1."""
        if name not in self._first_children:
            (kinds, spellings), firsts = self._kinds, np.full(len(self) + 1, -1, np.int32)  # the last is the holder's
            named = np.flatnonzero(kinds == (spellings.index(name) if name in spellings else -1))[::-1]
            firsts[self.parents[named]] = named
            self._first_children[name] = firsts
        return self._first_children[name]

    def has_block(self, row: int) -> bool:
        return bool(self._bodies[row] < self._ends[row])

    def parent_name(self, row: int) -> str:
        parent = self.parents.item(row)
        return self.holder_name if parent < 0 else self.names[parent]

    def children(self, row: int) -> Iterator[int]:
        afters = self._afters
        child, end = row + 1, afters[row]
        while child < end:
            yield child
            child = afters[child]

    @cached_property
    def _afters(self) -> memoryview:
        return self.afters.data

    @cached_property
    def _kinds(self) -> tuple[Array, list[str]]:
        starts, lengths = self._name_spans
        with uninterrupted():  # a node's name may be first asked for in the middle of an edit
            firsts = first_equals(self.data, starts, lengths)
        rows, kinds, numbers = (
            np.flatnonzero(firsts == np.arange(firsts.size, dtype=np.int64)),
            np.empty_like(firsts),
            dict[bytes, int](),
        )
        kinds[rows] = [
            numbers.setdefault(self.data[start : start + length], len(numbers))
            for start, length in zip(starts[rows].tolist(), lengths[rows].tolist(), strict=True)
        ]
        return kinds[firsts], list(map(to_text, numbers))


def rows_between(offsets: Array, starts: Array, ends: Array) -> Array:
    """Which of the sorted offsets lie in one of the spans."""
    firsts, lasts = (np.bincount(offsets.searchsorted(edges), minlength=offsets.size + 1) for edges in (starts, ends))
    return np.flatnonzero((firsts - lasts).cumsum(dtype=np.int64))


def rows_after(depths: Array) -> Array:
    """For each node in file order, the row that follows all the nodes below it."""
    afters = np.arange(1, depths.size + 1, dtype=np.int64)
    for depth in range(int(depths.max(initial=0))):
        rows = np.flatnonzero(depths <= depth)
        is_at_depth = depths[rows] == depth
        afters[rows[is_at_depth]] = np.append(rows[1:], depths.size)[is_at_depth]
    return afters
