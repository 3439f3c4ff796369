"""Keeping `Definitions` in step with the objects."""

from collections import Counter
from collections.abc import Iterable

from ...tree.document import Document
from ...tree.node import Node

# How the names of the kinds start that make up what is seen.
ESSENTIAL_KINDS = ("Model", "Geometry", "Material", "Texture", "Video", "Deformer", "NodeAttribute", "Animation")
_ALWAYS_OBJECTS = (*ESSENTIAL_KINDS, "Pose")
_DEFINITIONS_VERSION = 100


def count_objects(document: Document, objects: Iterable[Node], step: int) -> None:
    """`step` is 1 for objects that came and -1 for those that went."""
    definitions = document.find("Definitions")
    if definitions is None:
        return
    entries = _by_kind(definitions.find_all("ObjectType"))
    total = 0
    for kind, number in Counter(_counted_as(node, entries) for node in objects).items():
        if kind not in entries and step > 0:
            entries[kind] = _new_entry(definitions, kind)
        total += _add(entries[kind].find("Count"), number * step) if kind in entries else 0
    _add(definitions.find("Count"), total)


def undefined_objects(document: Document) -> dict[str, list[Node]]:
    """By kind, those that have no `ObjectType`. The SDK drops them, whereas it ignores the counts."""
    entries = _by_kind(document.find_all("Definitions/ObjectType"))
    found: dict[str, list[Node]] = {}
    for node in document.scene.object_nodes() if document.scene.has_sections else ():
        if node.name not in entries and _counted_as(node, entries) not in entries:
            found.setdefault(node.name, []).append(node)
    return found


def define_all(document: Document) -> None:
    """Give each kind of object an entry, and every entry its true count."""
    if undefined := undefined_objects(document):
        definitions = document.find("Definitions") or _new_definitions(document)
        for kind in undefined:
            _new_entry(definitions, kind)
    for node, count in true_counts(document).items():
        node.values[0] = count


def _new_definitions(document: Document) -> Node:
    names = [node.name for node in document.children]
    definitions = document.add("Definitions", index=names.index("Objects") if "Objects" in names else None)
    definitions.add("Version", [_DEFINITIONS_VERSION])
    definitions.add("Count", [0])
    if document.find("GlobalSettings"):
        _new_entry(definitions, "GlobalSettings")
    return definitions


def _new_entry(definitions: Node, kind: str) -> Node:
    entry = definitions.add("ObjectType", [kind])
    entry.add("Count", [0])
    return entry


def _by_kind(entries: list[Node]) -> dict[str, Node]:
    return {entry.values[0]: entry for entry in entries if entry.types == "S"}


def _counted_as(node: Node, entries: dict[str, Node]) -> str:
    owner = node.document.scene.object_of(node) if "Character" in entries else None
    return "Character" if owner and owner.subclass == "Character" else node.name


def _add(count: Node | None, number: int) -> int:
    """Returns how much it changed: some exporters' counts are too low to begin with."""
    if not (count and count.types == "I"):
        return 0
    number = max(number, -count.values[0])
    count.values[0] += number
    return number


def true_counts(document: Document) -> dict[Node, int]:
    """What each `Count` should hold. Some kinds, such as thumbnails, are counted without being objects."""
    entries = _by_kind(document.find_all("Definitions/ObjectType"))
    found = Counter(_counted_as(node, entries) for node in document.scene.object_nodes())
    found.update(node.name for node in document.find_all("GlobalSettings"))
    if not document.scene.has_ids and "Geometry" in entries:  # which lies inside the models there
        found["Geometry"] = sum(node.values[0] for node in entries["Geometry"].find_all("Count") if node.types == "I")
    counts = {
        count: found[kind] if found[kind] or kind.startswith(_ALWAYS_OBJECTS) else count.values[0]
        for kind, entry in entries.items()
        if (count := entry.find("Count")) and count.types == "I"
    }
    total = document.find("Definitions/Count")
    return counts | {total: sum(counts.values())} if total and total.types == "I" and counts else counts
