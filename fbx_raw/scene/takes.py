"""Takes: from version 7000 on an `AnimationStack` and an entry in `Takes`, and before it the entry alone."""

from collections.abc import Iterator
from typing import NamedTuple

from ..progress import tracked
from ..tree.document import Document
from ..tree.node import Node
from .effective import Effective
from .network import Network
from .objects import name_of, name_position

_ACTIVE = ("Takes/Current", "Summary/Takes/Current", "Documents/Document/Properties70/P[ActiveAnimStackName]")


class TakeInfo(NamedTuple):
    name: str
    seconds: float
    frames: float | None  # None where the file states no frame rate
    is_active: bool
    start_seconds: float
    start_frame: float | None
    is_from_keys: bool  # the file states no length, so the span is that of the keys


def take_nodes(document: Document) -> dict[str, list[Node]]:
    """By name: each take's stack and entries."""
    found: dict[str, list[Node]] = {}
    for stack in document.find_all("Objects/AnimationStack"):
        if name_position(stack) is not None:
            found.setdefault(name_of(stack), []).append(stack)
    for entry in document.find_all("Takes/Take") + document.find_all("Summary/Takes/Take"):
        if entry.types == "S":
            found.setdefault(entry.values[0], []).append(entry)
    return found


def active_take_nodes(document: Document) -> list[Node]:
    """Their last value names the active take."""
    return [node for path in _ACTIVE for node in document.find_all(path) if node.types[-1:] == "S"]


def takes_in(document: Document) -> list[TakeInfo]:
    """Keys are read only for a take that states no length, since those of a long clip are most of its file."""
    clock, active = document.scene.settings.clock, {node.values[-1] for node in active_take_nodes(document)}
    per_frame, takes = clock.ticks_per_frame, []
    for name, nodes in take_nodes(document).items():
        start, stop = max(map(_stated_span, nodes), key=lambda span: span[1] - span[0])
        times = [time for node in nodes for time in _outer_key_times(node)] if stop <= start else []
        is_from_keys = len(set(times)) > 1
        if is_from_keys:
            start, stop = min(times), max(times)
        seconds, start_seconds = (ticks / clock.ticks_per_second for ticks in (stop - start, start))
        frames, start_frame = (round(ticks / per_frame, 3) if per_frame else None for ticks in (stop - start, start))
        takes.append(TakeInfo(name, seconds, frames, name in active, start_seconds, start_frame, is_from_keys))
    return takes


def _stated_span(node: Node) -> tuple[float, float]:
    span = node.find("LocalTime")
    if span and span.types == "LL":
        return span.values[0], span.values[1]
    stated = Effective(node)
    return stated.number("LocalStart"), stated.number("LocalStop")


def _outer_key_times(take: Node) -> Iterator[int]:
    """The earliest and the latest of each curve."""
    if take.name == "Take":
        for keys in take.find_all("**/Key"):
            times = [value for value, code in zip(keys.values, keys.types, strict=True) if code == "L"]
            yield from (min(times), max(times)) if times else ()
        return
    network, parts = Network(take.document), [take]
    for kind in "AnimationLayer", "AnimationCurveNode", "AnimationCurve":
        below = dict.fromkeys(other for part in tracked(parts) for other, _ in network.children(part))
        parts = [other for other in below if isinstance(other, Node) and other.name == kind]
    for curve in tracked(parts):
        if (node := curve.find("KeyTime")) and node.types == "l" and (stored := node.values[0]).size:
            yield from (int(stored.min()), int(stored.max()))
