"""The keys of animation curves."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from ...codec.types import ARRAY_DTYPES
from ...progress import tracked
from ...tree.node import Node
from ..arrays import arrays_in
from ..scene import Scene
from . import Fault

_KEY_ARRAYS = ("KeyTime", "KeyValueFloat", "KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount")
_NONE = np.empty(0)


def curve_faults(scene: Scene) -> Iterator[Fault]:
    sound: set[tuple[int, ...]] = set()  # most curves share all their arrays but the values
    for curve in tracked([one.node for one in scene.objects("AnimationCurve")]):
        numbers = {name: content[0][0] for name, content in curve.child_contents() if content[1] in ARRAY_DTYPES}
        times, values, flags, data, repeats = map(numbers.get, _KEY_ARRAYS, repeat(_NONE))
        if (layout := (id(times), values.size, flags.size, data.size, id(repeats))) in sound:
            continue
        counts = {"values": values.size, "tangents": sum(repeats.tolist())}
        faults = list(_key_faults(arrays_in(curve).get("KeyTime", curve), times.tolist(), counts))
        if not repeats.size == flags.size == data.size / 4:
            faults.append(Fault("key-count", curve, "the flags, data and counts of its tangents differ in number"))
        if not faults:
            sound.add(layout)
        yield from faults
    for keys in tracked(scene.document.find_all("Takes/**/Key")):
        stated = keys.parent and keys.parent.find("KeyCount")
        times = [value for value, code in zip(keys.values, keys.types, strict=True) if code == "L"]
        counts = {"keys in its count": stated.values[0]} if stated and stated.types == "I" else {}
        yield from _key_faults(keys, times, counts)


def _key_faults(node: Node, times: list[int], counts: dict[str, int]) -> Iterator[Fault]:
    for what, count in counts.items():
        if count != len(times):
            yield Fault("key-count", node, f"the curve has {len(times):,} times but {count:,} {what}")
            break
    if times != sorted(times):
        index = next((at for at in range(1, len(times)) if times[at] < times[at - 1]), 0)
        yield Fault("key-order", node, f"key {index} comes before key {index - 1}")
