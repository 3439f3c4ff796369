"""The nodes that the SDK writes in binary files only."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from ...codec.records import NO_VALUES, Content, Draft, Entry, Value
from ...codec.stamps import STAMPS, file_id, is_creation_time, is_file_id
from .. import header
from .drafts import snapshot

if TYPE_CHECKING:
    from ..document import Document
    from ..node import Node

_COUNTED = {kind: kind for kind in ("Model", "Device", "Character", "Actor", "Constraint")} | {"Media": "Video"}


def drop(document: Document) -> None:
    """What the header does not repeat stays."""
    paths = ["FileId", "FBXHeaderExtension/EncryptionType"]
    paths += ["CreationTime"] if header.stamped_time(document) else []
    paths += ["Creator"] if document.find("FBXHeaderExtension/Creator") else []
    for path in paths:
        for node in document.find_all(path):
            if node.name != "EncryptionType" or node.values == [0]:
                node.remove()


def complete(document: Document) -> None:
    """Give the document a creation time, and the id that follows from it."""
    extension = document.find("FBXHeaderExtension")
    version = extension and extension.find("FBXVersion")
    if extension and version and not document.find("FileId") and not extension.find("EncryptionType"):
        extension.add("EncryptionType", [0], index=extension.children.index(version) + 1)
    restamp(document)
    if creator := document.find("Creator") or document.find("FBXHeaderExtension/Creator"):
        _put(document, "Creator", creator.values, creator.types, after="CreationTime")


def restamp(document: Document) -> None:
    time = header.creation_time(document)
    _put(document, "FileId", [file_id(time)], "R", after="FBXHeaderExtension")
    _put(document, "CreationTime", [time], "S", after="FileId")


def stamp_fault(document: Document) -> str:
    """Why the SDK would load nothing of the binary file that saving writes. Empty if it would."""
    source = document._source
    if document.encoding != "binary" or source.fbx_encoding != "binary":
        return ""
    stamps = [_in_first_list(document, name) for name in STAMPS]
    for name, node, is_valid in zip(STAMPS, stamps, (is_file_id, is_creation_time), strict=True):
        if not (node and node.values and is_valid(node.values[0])):
            return f"its {name} is not valid" if node else f"it has no {name}"
    if document._container._edited or source.damage or source.has_sound_footer_id():
        return ""
    is_renewed = any(node and node._edited for node in stamps) and not source.footer_fault()
    return "" if is_renewed else "the footer's id is missing, or does not follow from FileId and CreationTime"


def _in_first_list(document: Document, name: str) -> Node | None:
    node = document.find(name)
    return None if node in document._second_list else node


def _put(document: Document, name: str, values: list[Value], types: str, after: str) -> None:
    if node := _in_first_list(document, name):
        node.set(values, types)
    else:
        before = document.find(after)
        document.add(name, values, types, index=document.children.index(before) + 1 if before else 0)


def second_list(document: Document) -> list[Entry]:
    """Before version 7000, a summary for programs that list files. Call `complete` first."""
    kinds = Counter(node.name for node in document.find_all("Objects/*") + document.find_all("Model"))
    counts = [_leaf(name, "I", kinds[kind]) for name, kind in _COUNTED.items()]
    takes = [_leaf("Version", "I", 101), *_copies(document, "Takes/Current")]
    for take in document.find_all("Takes/Take"):
        times: list[Entry] = [snapshot(node) for node in take.children if node.name in ("LocalTime", "ReferenceTime")]
        takes.append(Draft(None, "Take", Content(tuple(take.values), take.types), times))
    summary = [
        _leaf("Version", "I", 101),
        _leaf("Template", "I", 0),
        _leaf("PasswordProtection", "I", 0),
        Draft(None, "ContentCount", NO_VALUES, [_leaf("Version", "S", "100"), *counts]),
        *_copies(document, "Objects/SceneInfo", "SceneInfo"),
        Draft(None, "Takes", NO_VALUES, takes),
    ]
    return [*_copies(document, "FileId", "CreationTime", "Creator"), Draft(None, "Summary", NO_VALUES, summary)]


def _leaf(name: str, code: str, value: Value) -> Entry:
    return Draft(None, name, Content((value,), code), None)


def _copies(document: Document, *paths: str) -> list[Entry]:
    return [snapshot(node) for node in map(document.find, paths) if node]
