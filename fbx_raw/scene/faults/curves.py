"""The keys of animation curves."""

from collections.abc import Iterator
from functools import partial
from itertools import compress, repeat

import numpy as np

from ...codec.arrays import Array
from ...codec.types import ARRAY_DTYPES
from ...progress import tracked
from ...tree.node import Node
from ..animation.curves import Curve
from ..arrays import arrays_in
from ..objects import SceneObject
from ..scene import Scene
from . import Fault

_KEY_ARRAYS = ("KeyTime", "KeyValueFloat", "KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount")
_TRANSFORM = ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")
_NONE = np.empty(0)


def curve_faults(scene: Scene) -> Iterator[Fault]:
    sound: set[tuple[int, ...]] = set()  # most curves share all their arrays but the values
    for curve in tracked([one.node for one in scene.objects("AnimationCurve")]):
        numbers = {name: content[0][0] for name, content in curve.child_contents() if content[1] in ARRAY_DTYPES}
        times, values, flags, data, repeats = map(numbers.get, _KEY_ARRAYS, repeat(_NONE))
        if (layout := (id(times), values.size, flags.size, data.size, id(repeats))) in sound:
            continue
        if not (times.size or values.size):
            yield from _empty_curve_faults(scene, curve, has_arrays=times is not _NONE and values is not _NONE)
            continue
        node, faults = arrays_in(curve).get("KeyTime", curve), []
        if times.size != values.size:
            faults.append(_miscount("key-count", node, times.size, values.size, "values"))
        elif times.size != (count := sum(repeats.tolist())):
            faults.append(_miscount("key-count/tangents", node, times.size, count, "tangents"))
        elif not repeats.size == flags.size == data.size / 4:
            text = "the flags, data and counts of its tangents differ in number"
            faults.append(Fault("key-count/tangents", curve, text))
        faults += _order_faults(node, times, is_whole=not faults)
        if not faults:
            sound.add(layout)
        yield from faults
    for keys in tracked(scene.document.find_all("Takes/**/Key")):
        stated = keys.parent and keys.parent.find("KeyCount")
        times = _listed_ticks(keys)
        is_whole = not (stated and stated.types == "I" and stated.values[0] != len(times))
        if stated and not is_whole:
            yield _miscount("key-count", keys, len(times), stated.values[0], "keys in its count")
        yield from _order_faults(keys, times, is_whole)


def _listed_ticks(keys: Node) -> Array:
    if columns := keys.key_columns():
        return columns.numbers[0]
    values, types, _ = keys.content()
    return np.array([*compress(values, map("L".__eq__, types))], np.int64)


def drop_keys_that_are_no_numbers(node: Node) -> str:
    """`node` has the curve's values. A curve that has no other keys goes whole."""
    curve = _curve_of(node)
    finite = np.flatnonzero(np.isfinite(curve.values))
    if finite.size or node.name == "Key":
        curve.keep_keys(finite)
    else:
        node.document.scene.delete([curve.node])
    return "dropped the keys of a curve that were not numbers"


def _curve_of(node: Node) -> Curve:
    assert node.parent
    return Curve(node.parent, node.document.scene.settings.ticks_per_second)


def _miscount(code: str, node: Node, times: int, count: int, what: str) -> Fault:
    return Fault(code, node, f"the curve has {times:,} times but {count:,} {what}")


def _order_faults(node: Node, times: Array, is_whole: bool) -> Iterator[Fault]:
    for index in np.flatnonzero(times[1:] < times[:-1])[:1].tolist():
        mend = partial(_sort_keys, node) if is_whole else None
        yield Fault("key-order", node, f"key {index + 1} comes before key {index}", mend)


def _sort_keys(node: Node) -> None:
    curve = _curve_of(node)
    curve.keep_keys(np.argsort(curve.ticks, kind="stable"))


def _empty_curve_faults(scene: Scene, node: Node, has_arrays: bool) -> Iterator[Fault]:
    """Blender cannot merge it with a model's other curves, and three.js makes no track without keys."""
    curve = scene.object_of(node)
    stops_blender, stops_three = False, not has_arrays
    for track in curve.users("AnimationCurveNode") if curve else ():
        layers = track.users("AnimationLayer")
        for link in track.outgoing if layers else ():
            if link.parent and link.parent_property in (*_TRANSFORM, "DeformPercent"):
                others = [one for one in link.parent.inputs(track.kind) if one.users("AnimationLayer") == layers]
                stops_blender |= not has_arrays or (link.parent_property in _TRANSFORM and any(map(_has_keys, others)))
                stops_three |= link.parent_property != "Lcl Rotation" and not _has_keys(track)
    if stops_blender or stops_three:
        case = "/three.js" if not stops_blender else "" if stops_three else "/blender"
        yield Fault("empty-curve" + case, node, "it has no keys", partial(scene.delete, [node]))


def _has_keys(track: SceneObject) -> bool:
    times = (arrays_in(curve.node).get("KeyTime") for curve in track.inputs("AnimationCurve"))
    return any(node and node.values[0].size for node in times)
