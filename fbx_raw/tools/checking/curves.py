"""The keys of animation curves."""

from collections.abc import Iterator

import numpy as np

from ...progress import tracked
from ...tree.document import Document
from ...tree.extent import content_of
from ...tree.node import Node
from .faults import Fault
from .meshes import arrays_in

_PARTS = ("KeyTime", "KeyValueFloat", "KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount")
_NONE = np.empty(0)


def curve_faults(document: Document) -> Iterator[Fault]:
    for curve in tracked(document.find_all("Objects/AnimationCurve")):
        arrays = arrays_in(curve)
        numbers = {name: content_of(node).values[0] for name, node in arrays.items()}
        times, values, flags, data, repeats = (numbers.get(name, _NONE) for name in _PARTS)
        counts = {"values": values.size, "tangents": sum(repeats.tolist())}
        yield from _key_faults(arrays.get("KeyTime", curve), times.tolist(), counts)
        if not repeats.size == flags.size == data.size / 4:
            yield Fault("key-count", curve, "the flags, data and counts of its tangents differ in number")
    for keys in tracked(document.find_all("Takes/**/Key")):
        stated = keys.parent and keys.parent.find("KeyCount")
        times = [value for value, code in zip(keys.values, keys.types, strict=True) if code == "L"]
        yield from _key_faults(
            keys, times, {"keys in its count": stated.values[0]} if stated and stated.types == "I" else {}
        )


def _key_faults(node: Node, times: list[int], counts: dict[str, int]) -> Iterator[Fault]:
    for what, count in counts.items():
        if count != len(times):
            yield Fault("key-count", node, f"the curve has {len(times):,} times but {count:,} {what}")
            break
    if times != sorted(times):
        index = next((at for at in range(1, len(times)) if times[at] < times[at - 1]), 0)
        yield Fault("key-order", node, f"key {index} comes before key {index - 1}")
