"""The keys of any number of curves, end to end, so that one numpy call serves them all."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.loading.columns import array_columns
from ...tree.node import Node, set_arrays
from ..arrays import children_by_name
from .curves import ARRAY_CODES, run_starts
from .keys import Keys
from .tangents import attributes_of


class KeyTable(NamedTuple):
    """A row for each key, as files of version 7 store them. It follows no edits."""

    nodes: Sequence[Node]  # the `AnimationCurve`s
    curves: Array  # each key's position in `nodes`
    ticks: Array
    values: Array
    attributes: Array  # each key's row in the next two
    flags: Array
    slots: Array
    is_sound: Array  # for each curve: whether its arrays fit each other, with rising times. If not, it has no rows.

    @classmethod
    def read(cls, nodes: Sequence[Node]) -> "KeyTable":
        ticks, values, flags, slots, runs = columns = array_columns(nodes, ARRAY_CODES)
        numbers = np.arange(len(nodes), dtype=np.int32)
        run_curves = numbers.repeat(runs.counts)
        is_sound = (ticks.counts == values.counts) & (flags.counts == runs.counts) & (slots.counts == 4 * runs.counts)
        is_sound &= (np.bincount(run_curves, runs.numbers, len(nodes)) == ticks.counts) & (ticks.counts > 0)
        is_sound[run_curves[runs.numbers < 0]] = False
        arrays = [one.numbers if is_sound.all() else one.numbers[is_sound.repeat(one.counts)] for one in columns]
        curves = numbers.repeat(ticks.counts * is_sound)
        attributes = np.arange(arrays[4].size, dtype=np.int32).repeat(arrays[4])
        table = cls(nodes, curves, arrays[0], arrays[1], attributes, arrays[2], arrays[3].reshape(-1, 4), is_sound)
        is_wrong = ~np.isfinite(table.values)
        is_wrong[1:] |= (table.ticks[1:] <= table.ticks[:-1]) & (curves[1:] == curves[:-1])
        is_sound[curves[is_wrong]] = False
        return table.where(is_sound[curves]) if is_wrong.any() else table

    @classmethod
    def linear(cls, nodes: Sequence[Node], curves: Array, ticks: Array, values: Array) -> "KeyTable":
        """New keys for these curves."""
        attribute, rows = attributes_of(Keys.linear(1, [0], [0])), np.zeros(curves.size, np.int32)
        return cls(nodes, curves, ticks, values.astype(np.float32), rows, *attribute, np.ones(len(nodes), bool))

    @property
    def counts(self) -> Array:
        """Of each curve's keys."""
        return np.bincount(self.curves, minlength=len(self.nodes))

    def where(self, chosen: Array) -> "KeyTable":
        return self._replace(
            curves=self.curves[chosen],
            ticks=self.ticks[chosen],
            values=self.values[chosen],
            attributes=self.attributes[chosen],
        )

    def write(self) -> None:
        """Replaces the keys of the curves that have rows, as one edit. Their tangents are the caller's business."""
        if not self.curves.size:
            return
        flags, slots = self.flags[self.attributes], self.slots[self.attributes]
        runs, firsts = run_starts(self.curves, flags, slots), np.flatnonzero(np.diff(self.curves, prepend=-1))
        lengths = np.diff(runs, append=self.curves.size).astype(np.int32)
        arrays = self.ticks, self.values, flags[runs], slots[runs], lengths
        blocks = [children_by_name(self.nodes[curve]) for curve in tracked(self.curves[firsts].tolist())]
        starts = [firsts] * 2 + [runs.searchsorted(firsts)] * 3
        with self.nodes[0].document.edit("Set Keys"):
            for (name, code), array, edges in zip(ARRAY_CODES.items(), arrays, starts, strict=True):
                alike: dict[bytes, list[Node]] = {}
                for block, (start, end) in zip(blocks, pairwise([*edges.tolist(), len(array)]), strict=True):
                    alike.setdefault(array[start:end].tobytes(), []).append(block[name])
                for raw, nodes in tracked(list(alike.items())):
                    set_arrays(nodes, np.frombuffer(raw, array.dtype), code)
