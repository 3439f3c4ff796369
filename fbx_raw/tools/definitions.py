"""Keeping the counts in `Definitions` in step with the objects."""

from collections import Counter
from collections.abc import Iterable

from ..scene.objects import subclass_of
from ..tree.document import Document
from ..tree.node import Node


def count_objects(document: Document, objects: Iterable[Node], step: int) -> None:
    """`step` is 1 for objects that came and -1 for those that went."""
    definitions = document.find("Definitions")
    if definitions is None:
        return
    entries = {entry.values[0]: entry for entry in definitions.find_all("ObjectType") if entry.types == "S"}
    total = 0
    for kind, number in Counter(_counted_as(node, entries) for node in objects).items():
        if kind not in entries and step > 0:
            entries[kind] = definitions.add("ObjectType", [kind])
            entries[kind].add("Count", [0])
        total += _add(entries[kind].find("Count"), number * step) if kind in entries else 0
    _add(definitions.find("Count"), total)


def _counted_as(node: Node, entries: dict[str, Node]) -> str:
    return "Character" if subclass_of(node) == "Character" and "Character" in entries else node.name


def _add(count: Node | None, number: int) -> int:
    """Returns how much it changed: some exporters' counts are too low to begin with."""
    if not (count and count.types == "I"):
        return 0
    number = max(number, -count.values[0])
    count.values[0] += number
    return number
