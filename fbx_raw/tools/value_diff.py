"""How two nodes' values differ, in words."""

from typing import Any

from ..codec.records import Content, Value
from ..codec.schema import property_head
from ..codec.types import same_value
from ..tree import display


def value_change(name: str, old: Content, new: Content, tolerance: float, exact: bool) -> str | None:
    """None if they agree. Unless `exact`, types do not count, nor the sign of zero."""
    if exact and old.types != new.types:
        return f"{_listed('', old)} ({old.types[:20]}) -> {_listed('', new)} ({new.types[:20]})"
    if old.is_array and new.is_array and old.values[0].size == new.values[0].size:
        return _array_change(name, old, new, tolerance, exact and not tolerance)
    if len(old.values) == len(new.values) and not (old.is_array or new.is_array):
        changed = [
            at
            for at, pair in enumerate(zip(old.values, new.values, strict=True))
            if not _agree(*pair, tolerance, exact)
        ]
        if not changed:
            return None
        if old.types == new.types == "R":
            return (
                f"{_listed('', old)} -> {_listed('', new)}"
                if len(old.values[0]) != len(new.values[0])
                else f"holds other data, still {_listed('', new)}"
            )
        if len(old.values) > display.MOST_LISTED_VALUES:
            before, after = (display.plain(side.values[changed[0]], side.types[changed[0]]) for side in (old, new))
            return f"{len(changed):,} of {len(old.values):,} values differ, first [{changed[0]}] {before} -> {after}"
    if name == "Vertices" and old.is_array and new.is_array and old.values[0].size % 3 == new.values[0].size % 3 == 0:
        return f"{old.values[0].size // 3:,} -> {new.values[0].size // 3:,} vertices"
    head = property_head(name, new.values)
    shown_as = name if head and old.values[:head] == new.values[:head] else ""
    return _both(shown_as, old, new)


def _both(name: str, old: Content, new: Content) -> str:
    if _listed(name, old) == _listed(name, new):  # a 32-bit real prints as the 64-bit one that it was rounded from
        old, new = (side._replace(types=side.types.replace("F", "D").replace("f", "d")) for side in (old, new))
    return f"{_listed(name, old)} -> {_listed(name, new)}"


def _listed(name: str, content: Content) -> str:
    return display.own_values(name, content) or "(no values)"


def _agree(old: Value, new: Value, tolerance: float, exact: bool) -> bool:
    has_real = isinstance(old, float) or isinstance(new, float)
    if not (has_real and isinstance(old, int | float) and isinstance(new, int | float)):
        return bool(old == new)
    if exact and not tolerance:
        return same_value(old, new)
    return old == new or abs(old - new) <= tolerance or (old != old and new != new)


def _array_change(name: str, old: Content, new: Content, tolerance: float, by_bits: bool) -> str | None:
    import numpy as np

    from ..codec.arrays import changed_elements

    before, after = old.values[0], new.values[0]
    changed = changed_elements(before, after)
    with np.errstate(all="ignore"):
        distances = np.abs(after[changed].astype(np.float64) - before[changed])
        if not by_bits and "f" in (before.dtype.kind, after.dtype.kind):
            counts = ~((distances <= tolerance) | (np.isnan(before[changed]) & np.isnan(after[changed])))
            changed, distances = changed[counts], distances[counts]
        if not changed.size:
            return None
        if name == "Vertices" and before.size % 3 == 0:
            moved = np.unique(changed // 3)
            steps = after.reshape(-1, 3)[moved].astype(np.float64) - before.reshape(-1, 3)[moved]
            return f"{moved.size:,} of {before.size // 3:,} vertices moved{_at_most(np.hypot.reduce(steps, axis=1))}"
    if before.size <= 4:
        return _both("", old, new)
    are_amounts = before.dtype.kind == "f" and name != "KeyAttrDataFloat"
    return f"{changed.size:,} of {before.size:,} values differ{_at_most(distances) if are_amounts else ''}"


def _at_most(distances: Any) -> str:
    largest = float(distances.max())
    return f", at most {largest:.6g}" if largest < float("inf") else ", some to or from a number that is not finite"
