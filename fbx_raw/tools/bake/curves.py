"""One animation curve, in either object model. Scaling it keeps every key and its shape."""

import numpy as np

from ...codec.arrays import Array
from ...codec.records import NO_VALUES
from ...scene.axis_map import scaled
from ...scene.parts import children_by_name
from ...tree.header import ticks_per_second
from ...tree.node import Node
from .auto_tangents import CUBIC, LARGEST_RELATIVE_BIAS, TCB, is_auto, write_out_slopes

_ATTRIBUTES = ("KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount")
_FLAT = 2e-5  # Blender's baked keys jitter by this much
_LONGEST_FRAME = 1 / 23  # seconds


def scale_curve(curve: Node, factor: float) -> None:
    """`curve` is an `AnimationCurve`, or the `Channel` of one component before version 7000."""
    if factor == 1:
        return
    parts = {node.name: node for node in curve.children}
    if (default := parts.get("Default")) and default.types in ("D", "F", "I") and default.values[0]:
        default.set([scaled(default.values[0], factor)], default.types.replace("I", "D"))
    if keys := parts.get("Key"):
        values = list(keys.values)
        for position in _value_positions(values) + _slope_positions(values):
            values[position] = scaled(values[position], factor)
        keys.set(values)
    if values_node := parts.get("KeyValueFloat"):
        if all(name in parts for name in _ATTRIBUTES):
            _scale_slopes(curve, parts, factor)
        values_node.values[0] = scaled(_array(values_node).astype(np.float64), factor)


def key_values(curve: Node) -> Array:
    nodes = children_by_name(curve)
    if keys := nodes.get("Key"):
        values = keys.values
        return np.array([values[position] for position in _value_positions(values)], np.float64)
    return _array(nodes.get("KeyValueFloat"))


def zero_times(curve: Node) -> list[int]:
    """Of the keys whose value is 0."""
    times, is_zero = _zero_keys(curve)
    return list(times[is_zero].tolist())


def fades_to_zero(curve: Node) -> bool:
    """Whether a key of 0 is more than a frame from a neighbour that is not 0."""
    times, is_zero = _zero_keys(curve)
    gaps = np.diff(times)[is_zero[1:] != is_zero[:-1]]
    return bool(gaps.size and gaps.max() > _LONGEST_FRAME * ticks_per_second(curve.document))


def _zero_keys(curve: Node) -> tuple[Array, Array]:
    """The keys' times, and which are 0. No keys if none is, or before version 7000."""
    nodes = children_by_name(curve)
    is_zero = _array(nodes.get("KeyValueFloat")) == 0
    times = _array(nodes.get("KeyTime") if is_zero.any() else None)
    count = min(times.size, is_zero.size)
    return times[:count], is_zero[:count]


def is_flat(curve: Node) -> bool:
    nodes, values = children_by_name(curve), key_values(curve)
    if keys := nodes.get("Key"):
        listed = keys.values
        slopes = np.array([listed[position] for position in _slope_positions(listed)], float)
    else:
        slopes = _array(nodes.get("KeyAttrDataFloat"))
        slopes = np.concatenate([slopes[0::4], slopes[1::4]])
    return not values.size or bool(values.max() - values.min() <= _FLAT and (np.abs(slopes) <= _FLAT).all())


def set_flat_curve(curve: Node, value: float) -> None:
    for default in curve.find_all("Default"):
        default.set([value], "D")
    for keys in curve.find_all("Key"):
        values = list(keys.values)
        for position in _value_positions(values):
            values[position] = value
        keys.set(values)
    for node in curve.find_all("KeyValueFloat"):
        node.values[0] = np.full(_array(node).size, value, float)


def _array(node: Node | None) -> Array:
    content = node.content() if node else NO_VALUES
    if node and content.types and not content.is_array:
        raise node.error("it should be an array")
    return content.values[0] if content.types else np.empty(0)


def _value_positions(keys: list[object]) -> list[int]:
    """An old curve is one list, in which a key's value stands before its capital letter."""
    return [at - 1 for at, entry in enumerate(keys) if at > 1 and isinstance(entry, str) and entry.isupper()]


def _slope_positions(keys: list[object]) -> list[int]:
    starts = [at + 2 for at, entry in enumerate(keys[:-3]) if entry == "U" and keys[at + 1] in ("s", "b")]
    return [at for start in starts for at in (start, start + 1)]


def _scale_slopes(curve: Node, parts: dict[str, Node], factor: float) -> None:
    """A run of keys shares four slots. The first two are a key's right slope and the next key's left one."""
    data = _array(parts["KeyAttrDataFloat"])
    if not (np.count_nonzero(data[0::4]) or np.count_nonzero(data[1::4])):
        return
    flags, counts, values = (_array(parts[name]) for name in ("KeyAttrFlags", "KeyAttrRefCount", "KeyValueFloat"))
    if not (
        data.size == 4 * flags.size == 4 * counts.size
        and data.dtype == "f4"
        and counts.min() >= 0
        and counts.sum(dtype=np.int64) >= values.size
    ):
        raise curve.error("its key attributes do not fit its keys")
    runs = np.repeat(np.arange(counts.size, dtype=np.int64), np.minimum(counts, values.size))[: values.size]
    flags, slots = flags[runs], data.reshape(-1, 4)[runs]
    if not runs.size:
        return
    if np.abs(slots[:, :2]).max() > LARGEST_RELATIVE_BIAS:
        times = _array(parts.get("KeyTime"))
        if times.size != values.size:
            raise curve.error("its key times do not fit its values")
        write_out_slopes(times / ticks_per_second(curve.document), values, flags, slots)
    is_bias = is_auto(flags)
    is_slope = (
        ~np.stack([is_bias, np.append(is_bias[1:], is_bias[-1])], 1) & (flags & (CUBIC | TCB) != CUBIC | TCB)[:, None]
    )
    slots[:, :2][is_slope] = scaled(slots[:, :2][is_slope].astype(np.float64), factor)
    bits = slots.view(np.uint32)
    differs = (runs[1:] != runs[:-1]) | (flags[1:] != flags[:-1]) | (bits[1:] != bits[:-1]).any(1)
    starts = np.flatnonzero(np.append(True, differs))
    for name, array in zip(
        _ATTRIBUTES, (flags[starts], slots[starts].ravel(), np.diff(starts, append=runs.size)), strict=True
    ):
        parts[name].values[0] = array
