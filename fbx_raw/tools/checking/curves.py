"""The keys of animation curves."""

from collections.abc import Iterator

from ...progress import tracked
from ...tree.document import Document
from ...tree.node import Node
from .faults import Fault
from .meshes import arrays_in


def curve_faults(document: Document) -> Iterator[Fault]:
    for curve in tracked(document.find_all("Objects/AnimationCurve")):
        arrays = arrays_in(curve)
        if "KeyTime" in arrays:
            times = arrays["KeyTime"].values[0]
            counts = {"values": arrays["KeyValueFloat"].values[0].size if "KeyValueFloat" in arrays else 0}
            if "KeyAttrRefCount" in arrays:
                counts["tangents"] = sum(arrays["KeyAttrRefCount"].values[0].tolist())
            yield from _key_faults(arrays["KeyTime"], times.tolist(), counts)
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
