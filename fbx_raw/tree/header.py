"""What the header says about the file as a container: its tick rate, creation time and list of settings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..codec.schema import FIRST_VERSION_WITH_ARRAYS
from ..codec.stamps import USUAL_CREATION_TIME, is_creation_time
from .saving.drafts import snapshot

if TYPE_CHECKING:
    from .document import Document
    from .node import Node

OLD_TICKS_PER_SECOND, NEW_TICKS_PER_SECOND = 46_186_158_000, 141_120_000
OLD_TICKS_MARK = 127
FIRST_HEADER_WITH_MARK = 1004
MARK_PATH = "FBXHeaderExtension/OtherFlags/TCDefinition"

_FIRST_VERSION_WITH_NEW_TICKS = 8000
_STAMP_PARTS = ("Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond")
_LABELS = {"int": "Integer", "double": "Number"}  # version 7 has one after the type, and Blender insists on these
ADOPTED = "the settings were in a Properties60, which importers ignore; as Properties70 they now take effect"


def integer_at(document: Document, path: str) -> int | None:
    node = document.find(path)
    return int(node.values[0]) if node and node.types in ("I", "L") else None


def ticks_per_second(document: Document) -> int:
    mark = integer_at(document, MARK_PATH)
    if (
        mark is not None
        and (integer_at(document, "FBXHeaderExtension/FBXHeaderVersion") or 0) >= FIRST_HEADER_WITH_MARK
    ):
        is_old = mark == OLD_TICKS_MARK
    else:
        is_old = document.version < _FIRST_VERSION_WITH_NEW_TICKS
    return OLD_TICKS_PER_SECOND if is_old else NEW_TICKS_PER_SECOND


def stamped_time(document: Document) -> str | None:
    """`CreationTimeStamp` as `CreationTime` spells it."""
    parts = [integer_at(document, f"FBXHeaderExtension/CreationTimeStamp/{part}") for part in _STAMP_PARTS]
    text = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}:{:03}".format(*(-1 if part is None else part for part in parts))
    return text if is_creation_time(text) else None


def creation_time(document: Document) -> str:
    stated = document.find("CreationTime")
    if stated and stated.types == "S" and is_creation_time(stated.values[0]):
        return str(stated.values[0])
    return stamped_time(document) or USUAL_CREATION_TIME


def ignored_settings(document: Document) -> list[Node]:
    return document.find_all("GlobalSettings/Properties60") if document.version >= FIRST_VERSION_WITH_ARRAYS else []


def adopt_settings(document: Document) -> list[str]:
    """Put ignored settings where importers look, and return a note. What is stated there already stands."""
    ignored = ignored_settings(document)
    for old in ignored:
        for node in old.children:
            if node.name == "Property" and node.types.startswith("SSS"):
                node.set([*node.values[:2], _LABELS.get(node.values[1], ""), *node.values[2:]], "S" + node.types)
                node.name = "P"
        if current := old.parent and old.parent.find("Properties70"):
            stated = {str(node.values[:1]) for node in current.children}
            current.add_drafts([snapshot(node) for node in old.children if str(node.values[:1]) not in stated])
            old.remove()
        else:
            old.name = "Properties70"
    return [ADOPTED] if ignored else []
