"""Curves that differ only in their values, as nearly all of a baked clip do, read and changed as one."""

from collections.abc import Hashable, Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import set_arrays
from ..arrays import children_by_name, numbers_of
from ..settings import LATEST_TICK
from . import tangents
from .curves import ATTRIBUTES, EXTRAPOLATIONS, Curve, as_runs, named_arrays, write_keys
from .keys import Keys, retimed_ticks

_SHARED_ARRAYS = ("KeyTime", *ATTRIBUTES)
_UNSHARED = ("Key", *EXTRAPOLATIONS)  # whether a cycle jumps depends on the values
MOST_CURVES = 256  # bounds the memory of one step, and the time between two checkpoints


class CurveGroup(NamedTuple):
    """Good for one edit, after which the curves' attributes may differ."""

    curves: list[Curve]

    @property
    def ticks(self) -> Array:
        return self.curves[0].ticks

    @property
    def keys(self) -> Keys:
        return self.curves[0].keys_with(self.curves[1:])

    def trim(self, first: int, last: int) -> None:
        """Removes what lies outside two ticks. Between them the curves stay the same."""
        old = self.keys
        if old.ticks.size and max(-int(old.ticks[0]), int(old.ticks[-1])) >= LATEST_TICK:
            raise self.curves[0].node.error("its keys lie too far from frame 0 to be trimmed")
        if (keys := old.trimmed(first, last)) is not old:
            self.revise(keys)

    def retime(self, origin: int, new_origin: int, speed: float = 1) -> None:
        """As `Keys.retimed`. No more is written than the times, and the stated slopes if the speed changes."""
        if not (ticks := self.ticks).size:
            return
        if max(abs(int(tick) - origin) for tick in (ticks.min(), ticks.max())) / speed + abs(new_origin) > LATEST_TICK:
            raise self.curves[0].node.error("its keys would lie beyond the times that a file can hold")
        nodes = [children_by_name(curve.node).get("KeyTime") for curve in self.curves]
        if all(nodes) and (speed == 1 or _is_straight(self.curves[0])):
            set_arrays(filter(None, nodes), retimed_ticks(ticks, origin, new_origin, speed), "l")
        else:
            self.revise(self.keys.retimed(origin, new_origin, speed), np.arange(ticks.size, dtype=np.int64))

    def revise(self, keys: Keys, sources: Array | None = None) -> None:
        """Replaces keys with others that keep their attributes, such as automatic tangents, where those still fit.

        `sources` has an old key's index for each new key. By default it is the one that is in force at that time.
        """
        first, ticks = self.curves[0], self.ticks
        if sources is None:
            sources = np.maximum(ticks.searchsorted(keys.ticks, "right") - 1, 0)
        runs, flags, slots = (one[sources] for one in first.attributes(children_by_name(first.node), ticks.size))
        flags, slots = tangents.attributes_like(keys, flags, slots)
        arrays: list[Array | list[Array]] = [keys.ticks, keys.values]
        if flags.ndim == 1:
            arrays += as_runs(runs, flags, slots)
        else:
            arrays += map(list, zip(*map(as_runs, repeat(runs), flags, slots), strict=True))
        write_keys(self.curves, keys, named_arrays(arrays))


def grouped(curves: Iterable[Curve]) -> list[CurveGroup]:
    """For curves of one document. Times and attributes are decoded once for each group."""
    alike: dict[Hashable, list[Curve]] = {}
    for curve in tracked(list(curves)):
        nodes = children_by_name(curve.node)
        arrays = [node.array_fingerprint() if (node := nodes.get(name)) else None for name in _SHARED_ARRAYS]
        alike.setdefault(tuple(arrays) if nodes.keys().isdisjoint(_UNSHARED) else curve, []).append(curve)
    return [
        CurveGroup(members[at : at + MOST_CURVES])
        for members in alike.values()
        for at in range(0, len(members), MOST_CURVES)
    ]


def _is_straight(curve: Curve) -> bool:
    flags = numbers_of(children_by_name(curve.node).get(ATTRIBUTES[0]))
    return flags.dtype.kind == "i" and not tangents.has_cubic(flags)
