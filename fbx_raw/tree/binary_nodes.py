"""The nodes that the SDK writes in binary files only."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from ..codec.records import NO_VALUES, Content, Draft, Entry, Value
from ..codec.stamps import file_id
from . import header
from .drafts import snapshot

if TYPE_CHECKING:
    from .document import Document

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
    time, extension = header.creation_time(document), document.find("FBXHeaderExtension")
    version = extension and extension.find("FBXVersion")
    if extension and version and not document.find("FileId") and not extension.find("EncryptionType"):
        extension.add("EncryptionType", [0], index=extension.children.index(version) + 1)
    creator = document.find("Creator") or document.find("FBXHeaderExtension/Creator")
    wanted: list[tuple[str, list[Value], str]] = [("FileId", [file_id(time)], "R"), ("CreationTime", [time], "S")]
    wanted += [("Creator", creator.values, creator.types)] if creator else []
    position = document.children.index(extension) + 1 if extension else 0
    for name, values, types in wanted:
        node = document.find(name) or document.add(name, index=position, values=values, types=types)
        node.set(values, types)
        position = document.children.index(node) + 1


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
