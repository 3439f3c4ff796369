"""An animation curve in a file: an `AnimationCurve`, or before version 7000 a `Channel` with all keys in one list."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from ...codec.arrays import Array, read_only
from ...tree.node import Node, set_arrays
from ..arrays import children_by_name, numbers_of
from ..space.axis_map import scaled
from . import tangents
from .keys import CONSTANT, CONSTANT_NEXT, CUBIC, LINEAR, USUAL_WEIGHT, Extrapolation, Keys, as_seconds

T = TypeVar("T")
ATTRIBUTES = ("KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount")
ARRAY_CODES = dict(zip(("KeyTime", "KeyValueFloat", *ATTRIBUTES), "lfifi", strict=True))
EXTRAPOLATIONS = ("Pre-Extrapolation", "Post-Extrapolation")
_HELD = Extrapolation()
_WEIGHTED_SIDES = {"a": [0, 1], "r": [0], "l": [1]}
_LISTED_AUTO = CUBIC | tangents.AUTO | tangents.TIME_INDEPENDENT | tangents.NO_OVERSHOOT


class Curve:
    """One number that changes over time. It reads its nodes anew for each question, so it follows edits."""

    __slots__ = ("node", "ticks_per_second")

    def __init__(self, node: Node, ticks_per_second: int) -> None:
        self.node = node
        self.ticks_per_second = ticks_per_second

    def __repr__(self) -> str:
        return f"<Curve {self.node.path}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and other.node is self.node

    def __hash__(self) -> int:
        return hash(self.node)

    @property
    def ticks(self) -> Array:
        """The keys' times, as the file counts them."""
        return _column(children_by_name(self.node), "KeyTime", -2, np.int64)

    @property
    def times(self) -> Array:
        """The keys' times in seconds."""
        return read_only(self.ticks / self.ticks_per_second)

    @property
    def values(self) -> Array:
        return _column(children_by_name(self.node), "KeyValueFloat", -1, np.float64)

    @overload
    def at(self, seconds: float) -> float: ...
    @overload
    def at(self, seconds: Sequence[float] | Array) -> Array: ...
    def at(self, seconds: ArrayLike) -> float | Array:
        """The value at a time, or at an array of times. A curve without keys gives its own default."""
        keys, times = self.keys, as_seconds(seconds)
        values = keys.at(times.ravel()) if keys.ticks.size else np.full(times.size, self.default or 0, float)
        return values.reshape(times.shape) if times.ndim else float(values[0])

    @property
    def default(self) -> float | None:
        node = children_by_name(self.node).get("Default")
        return float(node.values[0]) if node and node.types in ("D", "F", "I") else None

    @property
    def keys(self) -> Keys:
        """The keys with their tangents worked out. Assigning replaces all of them, as one edit."""
        return self.keys_with([])

    @keys.setter
    def keys(self, keys: Keys) -> None:
        self._check(keys.ticks, keys.values)
        if not keys.slopes.shape == keys.weights.shape == (keys.ticks.size, 2) == (keys.interpolations.size, 2):
            raise self.node.error("the new keys need an interpolation, two slopes and two weights each")
        if not ((keys.weights >= 0) & (keys.weights <= 1)).all():
            raise self.node.error("a tangent's weight has to be between 0 and 1")
        write_keys([self], keys, stored_arrays(keys, self.ticks_per_second))

    def keys_with(self, others: Sequence["Curve"]) -> Keys:
        """The keys of a group: this curve, and others that differ from it only in their values."""
        nodes = children_by_name(self.node)
        ticks, values = _column(nodes, "KeyTime", -2, np.int64), _column(nodes, "KeyValueFloat", -1, np.float64)
        self._check(ticks, values)
        if others:
            rows = [other.values for other in others]
            for other, row in zip(others, rows, strict=True):
                if row.size != ticks.size:
                    other._check(ticks, row)
            values = np.array([values, *rows], float)
        if "Key" in nodes:
            flags, slots = listed_attributes(nodes["Key"])
        else:
            _, flags, slots = self.attributes(nodes, ticks.size)
        weights = tangents.weights_of(flags, slots)
        slopes = tangents.slopes_of(ticks / self.ticks_per_second, values, flags, slots, weights)
        ends = (_extrapolation(nodes.get(name)) for name in EXTRAPOLATIONS)
        return Keys(self.ticks_per_second, ticks, values, tangents.interpolations_of(flags), slopes, weights, *ends)

    def is_flat(self, tolerance: float) -> bool:
        """Whether the values are this close together, and the stated slopes this close to 0."""
        nodes, values = children_by_name(self.node), self.values
        slots = listed_attributes(nodes["Key"])[1].ravel() if "Key" in nodes else numbers_of(nodes.get(ATTRIBUTES[1]))
        slopes = np.concatenate([slots[0::4], slots[1::4]])
        return not values.size or bool(values.max() - values.min() <= tolerance and (np.abs(slopes) <= tolerance).all())

    def fill(self, value: float) -> None:
        """Gives all keys one value, and leaves their times and tangents."""
        with self.node.document.edit("Set Keys"):
            for node in self.node.children:
                if node.name == "Default":
                    node.set([value], "D")
                elif node.name == "KeyValueFloat":
                    node.values[0] = np.full(numbers_of(node).size, value, float)
                elif node.name == "Key":
                    listed = list(node.values)
                    for at in _letter_positions(listed):
                        listed[at - 1] = value
                    node.set(listed)

    def set_key(self, index: int, *, ticks: int | None = None, value: float | None = None) -> None:
        """Gives one key another time or value, and leaves its tangents. It has to stay between its neighbors."""
        nodes, times = children_by_name(self.node), self.ticks.tolist()
        self._check(self.ticks, self.values)
        earlier, later = [-(2**63), *times, 2**63][index : index + 3 : 2]
        if ticks is not None and not earlier < ticks < later:
            raise self.node.error("a key has to stay between the keys before and after it")
        if value is not None and not abs(value) <= float(np.finfo(np.float32).max):
            raise self.node.error("a key's value has to be a finite number")
        with self.node.document.edit("Set Key"):
            for name, offset, new in ("KeyTime", -2, ticks), ("KeyValueFloat", -1, value):
                if new is not None and (keys := nodes.get("Key")):
                    keys.values[_letter_positions(keys.content().values)[index] + offset] = new
                elif new is not None:
                    column = numbers_of(nodes[name]).copy()
                    column[index] = new
                    nodes[name].values[0] = column

    def keep_keys(self, rows: Array) -> None:
        """Leaves only the keys at these positions, in this order. Each keeps the slopes on both its sides."""
        nodes = children_by_name(self.node)
        with self.node.document.edit("Set Keys"):
            if keys := nodes.get("Key"):
                listed, types, _ = keys.content()
                spans = [slice(at - 2, at + len(tail)) for at, tail in _tails(listed)]
                kept = [spans[row] for row in rows.tolist()]
                keys.set([value for span in kept for value in listed[span]], "".join(types[span] for span in kept))
                if count := nodes.get("KeyCount"):
                    count.set([rows.size], "I")
                return
            if all(name in nodes for name in ATTRIBUTES):
                _, flags, slots = self.attributes(nodes, self.ticks.size)
                arriving = np.roll(slots[:, 1], 1)  # a key's left slope is stored with the key before it
                flags, slots = flags[rows], slots[rows]
                slots[:-1, 1] = arriving[rows[1:]]
                slots[:, :2] = np.nan_to_num(slots[:, :2], posinf=0, neginf=0)
                for name, array in zip(ATTRIBUTES, as_runs(np.zeros(rows.size), flags, slots), strict=True):
                    nodes[name].values[0] = array
            for name in "KeyTime", "KeyValueFloat":
                nodes[name].values[0] = numbers_of(nodes[name])[rows]

    def scale(self, factor: float) -> None:
        """Multiplies the value at all times, and keeps every key."""
        if factor == 1:
            return
        nodes = {node.name: node for node in self.node.children}
        with self.node.document.edit("Scale Keys"):
            if (default := nodes.get("Default")) and default.types in ("D", "F", "I") and default.values[0]:
                default.set([scaled(default.values[0], factor)], default.types.replace("I", "D"))
            if keys := nodes.get("Key"):
                listed = list(keys.values)
                for at, tail in list(_tails(listed)):
                    for position in (at - 1, at + 2, at + 3) if _has_slopes(tail) else (at - 1,):
                        listed[position] = scaled(listed[position], factor)
                keys.set(listed)
            if values := nodes.get("KeyValueFloat"):
                if all(name in nodes for name in ATTRIBUTES):
                    self._scale_slopes(nodes, factor)
                values.values[0] = scaled(numbers_of(values).astype(np.float64), factor)

    def _scale_slopes(self, nodes: dict[str, Node], factor: float) -> None:
        data = numbers_of(nodes["KeyAttrDataFloat"])
        if not (np.count_nonzero(data[0::4]) or np.count_nonzero(data[1::4])):
            return
        values = self.values
        runs, flags, slots = self.attributes(nodes, values.size)
        if not runs.size:
            return
        if np.abs(slots[:, :2]).max() > tangents.LARGEST_RELATIVE_BIAS:
            if (times := self.times).size != values.size:
                raise self.node.error("its key times do not fit its values")
            tangents.write_out_large_biases(times, values, flags, slots)
        is_slope = tangents.are_slopes(flags)
        slots[:, :2][is_slope] = scaled(slots[:, :2][is_slope].astype(np.float64), factor)
        for name, array in zip(ATTRIBUTES, as_runs(runs, flags, slots), strict=True):
            nodes[name].values[0] = array

    def _check(self, ticks: Array, values: Array) -> None:
        if ticks.shape != values.shape:
            raise self.node.error("its key times do not fit its values")
        if (ticks[1:] < ticks[:-1]).any():
            raise self.node.error("its keys are not in the order of their times")

    def attributes(self, nodes: dict[str, Node], count: int) -> tuple[Array, Array, Array]:
        """For each key: the run of keys that shares its attribute, its flags, and its four slots."""
        flags, data, counts = (numbers_of(nodes.get(name)) for name in ATTRIBUTES)
        if not count:
            return np.empty(0, np.int64), np.empty(0, np.int32), np.empty((0, 4), np.float32)
        if not (
            data.size == 4 * flags.size == 4 * counts.size
            and data.dtype == "f4"
            and flags.dtype.kind == counts.dtype.kind == "i"
            and counts.sum(dtype=np.int64) >= count
            and counts.min() >= 0
        ):
            raise self.node.error("its key attributes do not fit its keys")
        runs = np.minimum(counts, count).cumsum(dtype=np.int64).searchsorted(np.arange(count, dtype=np.int64), "right")
        return runs, flags[runs], data.reshape(-1, 4)[runs]


def stored_arrays(keys: Keys, ticks_per_second: int) -> Iterator[tuple[str, Array, str]]:
    """The name, the numbers and the type code of each array that a curve with these keys has."""
    ticks = keys.ticks
    if keys.ticks_per_second != ticks_per_second:
        ticks = np.rint(ticks * (ticks_per_second / keys.ticks_per_second))
    return named_arrays((ticks, keys.values, *as_runs(np.zeros(ticks.size), *tangents.attributes_of(keys))))


def named_arrays(arrays: Sequence[T]) -> Iterator[tuple[str, T, str]]:
    return zip(ARRAY_CODES, arrays, ARRAY_CODES.values(), strict=True)


def write_keys(curves: Sequence[Curve], keys: Keys, arrays: Iterable[tuple[str, Array | list[Array], str]]) -> None:
    """One edit. Each of the arrays is a flat one for all of the curves, or has a row for each."""
    first, blocks = curves[0].node, [children_by_name(curve.node) for curve in curves]
    if first.name == "Channel":
        raise first.error("keys can be replaced only in a file of version 7000 or later")
    with first.document.edit("Set Keys"):
        for name, array, code in arrays:
            is_shared = not isinstance(array, list) and array.ndim == 1
            for curve, nodes, row in zip(curves, blocks, repeat(array) if is_shared else array, strict=False):
                if not (node := nodes.get(name)):
                    nodes[name] = curve.node.add(name, [row], code)
                elif not is_shared:
                    node.set([row], code)
            if is_shared:
                set_arrays((nodes[name] for nodes in blocks), array, code)
        for name, end in zip(EXTRAPOLATIONS, (keys.before, keys.after), strict=True):
            for curve, nodes in zip(curves, blocks, strict=True):
                if end != _extrapolation(block := nodes.get(name)):
                    if block:
                        block.remove()
                    block = curve.node.add(name)
                    block.add("Type", [end.mode], "C")
                    block.add("Repetition", [end.cycles], "I")


def _column(nodes: dict[str, Node], name: str, offset: int, dtype: type) -> Array:
    if not (keys := nodes.get("Key")):
        stored = numbers_of(nodes.get(name))
        if stored.size and not np.can_cast(stored.dtype, dtype):
            raise nodes[name].error("it should hold whole numbers")
        return read_only(stored.astype(dtype, copy=False))
    listed = keys.content().values
    try:
        return read_only(np.array([listed[at + offset] for at in _letter_positions(listed)], dtype))
    except (ValueError, OverflowError):
        raise keys.error("each key should begin with its time and its value") from None


def as_runs(runs: Array, flags: Array, slots: Array) -> tuple[Array, Array, Array]:
    """The three attribute arrays. Keys of different `runs` stay apart, even if they are alike."""
    starts = run_starts(runs, flags, slots)
    return flags[starts], slots[starts].ravel(), np.diff(starts, append=runs.size)


def run_starts(runs: Array, flags: Array, slots: Array) -> Array:
    bits = slots.view(np.uint32)
    differs = (runs[1:] != runs[:-1]) | (flags[1:] != flags[:-1]) | (bits[1:] != bits[:-1]).any(1)
    return np.flatnonzero(np.append(runs.size > 0, differs))


def _extrapolation(block: Node | None) -> Extrapolation:
    if not (block and (mode := block.find("Type")) and mode.types == "C"):
        return _HELD
    cycles = block.find("Repetition")
    return Extrapolation(mode.values[0], cycles.values[0] if cycles and cycles.types == "I" else -1)


def _letter_positions(listed: Sequence[object]) -> list[int]:
    """A listed key is its time, its value, a capital letter for its interpolation, and what that takes."""
    return [at for at, entry in enumerate(listed) if at > 1 and isinstance(entry, str) and entry.isupper()]


def _tails(listed: Sequence[Any]) -> Iterator[tuple[int, Sequence[Any]]]:
    """Where each key's capital letter stands, and the rest of the key from there."""
    starts = _letter_positions(listed)
    return (
        (start, listed[start : end - 2]) for start, end in zip(starts, [*starts[1:], len(listed) + 2], strict=False)
    )


def _has_slopes(tail: Sequence[Any]) -> bool:
    return len(tail) > 3 and tail[0] == "U" and tail[1] in ("s", "b")


def listed_attributes(keys: Node) -> tuple[Array, Array]:
    """The flags and slots that version 7 has for these keys."""
    try:
        found = [key_attributes(tail) for _, tail in _tails(keys.content().values)]
        sides = np.array([row for _, row in found], np.float64).reshape(-1, 4)
    except (IndexError, ValueError):
        raise keys.error("a key lacks the numbers that its letters call for") from None
    return packed_attributes(np.array([flag for flag, _ in found], np.int32), sides)


def key_attributes(tail: Sequence[Any]) -> tuple[int, list[Any]]:
    """A listed key's flags, and its slopes and weights. Unknown kinds of tangent are taken for automatic."""
    row = [0.0, 0.0, USUAL_WEIGHT, USUAL_WEIGHT]
    if _has_slopes(tail):
        flags, row[:2] = CUBIC | tangents.USER | (tangents.BROKEN if tail[1] == "b" else 0), tail[2:4]
    elif tail[0] == "C":
        flags = CONSTANT_NEXT if "n" in tail else CONSTANT
    else:
        flags = _LISTED_AUTO if tail[0] == "U" else LINEAR
    for at, entry in enumerate(tail[2:], 2):
        for position, side in enumerate(_WEIGHTED_SIDES.get(entry, ()) if isinstance(entry, str) else (), at + 1):
            row[2 + side] = tail[position]
    return flags, row


def packed_attributes(flags: Array, sides: Array) -> tuple[Array, Array]:
    """From `key_attributes` for each key."""
    sides[:-1, 1][flags[1:] == _LISTED_AUTO] = 0  # version 7 would take that slope for a bias
    return tangents.packed(flags, sides[:, :2], sides[:, 2:].clip(0, 1))
