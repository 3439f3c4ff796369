"""The listed keys of version 6 as the five arrays that a curve of version 7 has."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array, fit_array
from ...codec.key_lists import KeyColumns
from ...codec.records import Draft
from ...errors import FbxError
from ...tree.node import Node
from ..animation.curves import Curve, as_runs, key_attributes, listed_attributes, named_arrays, packed_attributes
from ..animation.keys import CUBIC
from ..animation.tangents import AUTO
from .graph import Graph
from .nodes import leaf

_KEYS_AT_ONCE = 1 << 15
_UNKNOWN_TANGENTS = frozenset("pqdt")
_AUTOMATIC = "automatic tangents now ease as in 3ds Max, so between their keys the SDK moves these differently"


class NewCurve(NamedTuple):
    channel: Node
    owner_name: str
    parts: list[Draft]  # which get the arrays after their first two


class KeyUpgrader:
    """Curves whose keys have the same letters wait to be worked out together, since numpy is slow to start on each."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._waiting: dict[str, list[tuple[NewCurve, KeyColumns]]] = {}
        self._sizes = Counter[str]()

    def add_mixed(self, curve: NewCurve, keys: Node) -> None:
        if keys.content().is_array:
            raise keys.error("it should list each key's time, value and letters")
        old = Curve(curve.channel, 1)
        ticks = old.ticks
        self._add_arrays([curve], [ticks.size], ticks, old.values, *listed_attributes(keys))
        if not _UNKNOWN_TANGENTS.isdisjoint(keys.content().values):
            self._graph.remark("took tangents of an unknown kind for automatic ones", curve.owner_name)

    def add_alike(self, curve: NewCurve, columns: KeyColumns) -> None:
        self._waiting.setdefault(columns.form, []).append((curve, columns))
        self._sizes[columns.form] += columns.numbers[0].size
        if self._sizes[columns.form] >= _KEYS_AT_ONCE:
            self._finish(columns.form)

    def finish(self) -> None:
        for form in list(self._waiting):
            self._finish(form)

    def _finish(self, form: str) -> None:
        curves, alike = zip(*self._waiting.pop(form), strict=True)
        ticks, values, *others = map(np.concatenate, zip(*(one.numbers for one in alike), strict=True))
        numbers = iter(others)
        flag, row = key_attributes([next(numbers) if mark == "#" else mark for mark in form[2:]])
        sides = np.empty((self._sizes.pop(form), len(row)))
        for at, column in enumerate(row):
            sides[:, at] = column
        sizes, flags = [one.numbers[0].size for one in alike], np.full(ticks.size, flag, np.int32)
        self._add_arrays(list(curves), sizes, ticks.astype(np.int64), values, *packed_attributes(flags, sides))

    def _add_arrays(
        self, curves: list[NewCurve], sizes: list[int], ticks: Array, values: Array, flags: Array, slots: Array
    ) -> None:
        """The curves' keys are laid end to end."""
        owners, edges = np.repeat(np.arange(len(sizes), dtype=np.int64), sizes), np.cumsum([0, *sizes], dtype=np.int64)
        has_next = owners[1:] == owners[:-1]
        for at in np.flatnonzero(has_next & (ticks[1:] < ticks[:-1]))[:1]:
            raise curves[owners[at]].channel.error("its keys are not in the order of their times")
        try:
            values = fit_array(values, "f")
        except FbxError:
            raise curves[owners[np.nanargmax(np.abs(values))]].channel.error("a key's value is too large") from None
        is_eased = has_next & (values[1:] != values[:-1]) & (flags[:-1] & (CUBIC | AUTO) == CUBIC | AUTO)
        for owner in np.flatnonzero(np.bincount(owners[:-1][is_eased])).tolist():
            self._graph.remark(_AUTOMATIC, curves[owner].owner_name)
        flags, slots, counts = as_runs(owners, flags, slots)
        run_edges, counts = np.append(0, counts.cumsum(dtype=np.int64)).searchsorted(edges), counts.astype(np.int32)
        for curve, (start, end), (first, last) in zip(
            curves, pairwise(edges.tolist()), pairwise(run_edges.tolist()), strict=True
        ):
            arrays = (
                ticks[start:end],
                values[start:end],
                flags[first:last],
                slots[4 * first : 4 * last],
                counts[first:last],
            )
            curve.parts[2:2] = [leaf(name, code, array) for name, array, code in named_arrays(arrays)]
