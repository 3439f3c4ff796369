"""Takes: from version 7000 on an `AnimationStack` and an entry in `Takes`, and before it the entry alone."""

from typing import NamedTuple

from ..tree.document import Document
from ..tree.node import Node
from .effective import Effective
from .objects import name_of, name_position
from .ticks import clock_of

_ACTIVE = ("Takes/Current", "Summary/Takes/Current", "Documents/Document/Properties70/P[ActiveAnimStackName]")


class Take(NamedTuple):
    name: str
    seconds: float
    frames: float | None  # None where the file states no frame rate
    is_active: bool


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


def takes_in(document: Document) -> list[Take]:
    clock, active = clock_of(document), {node.values[-1] for node in active_take_nodes(document)}
    lengths = {name: max(map(_ticks, nodes)) for name, nodes in take_nodes(document).items()}
    per_frame = clock.ticks_per_frame
    return [
        Take(name, ticks / clock.ticks_per_second, round(ticks / per_frame, 3) if per_frame else None, name in active)
        for name, ticks in lengths.items()
    ]


def _ticks(node: Node) -> float:
    span, stated = node.find("LocalTime"), Effective(node)
    return (
        span.values[1] - span.values[0]
        if span and span.types == "LL"
        else stated.number("LocalStop") - stated.number("LocalStart")
    )
