"""A document in another encoding or version: which nodes that changes, and when it is refused."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from ...codec.records import NO_VALUES, Content, Draft, Entry, Output, StoredBlock, Value
from ...codec.schema import (
    FIRST_VERSION_WITH_ARRAYS,
    FIRST_VERSION_WITH_KEY_BITS,
    FIRST_VERSION_WITH_SHAPE_OBJECTS,
    UPGRADABLE_VERSIONS,
    UPGRADED_VERSION,
)
from ...codec.stamps import STAMPS, file_id, is_creation_time, is_file_id
from ...errors import FbxError
from .. import header
from ..header import adopt_settings
from .drafts import all_entries, snapshot

if TYPE_CHECKING:
    from ...codec.convert import Conversion
    from ..document import Document
    from ..journal import Change
    from ..node import Node

ENCODINGS = ("binary", "ascii", "json")
VERSIONS = range(7100, 7800, 100)

_FIRST_VERSION_WITH_TICK_MARK = 7700
_MARKLESS_HEADER = 1003
_COUNTED = {kind: kind for kind in ("Model", "Device", "Character", "Actor", "Constraint")} | {"Media": "Video"}


class Format(NamedTuple):
    encoding: str
    version: int


def read_encoding(encoding: object) -> str:
    if not isinstance(encoding, str) or encoding.strip().lower() not in ENCODINGS:
        raise FbxError(f"`{encoding}` is not an encoding; use {', '.join(ENCODINGS)}")
    return encoding.strip().lower()


def checked_format(document: Document, encoding: str | None, version: int | None) -> Format:
    """What is not given stays as it is. Raises if the document cannot be written so."""
    if version is not None and (not isinstance(version, int) or isinstance(version, bool)):
        raise FbxError(f"`{version}` is not a version; use a number such as 7400")
    wanted = Format(
        document.encoding if encoding is None else read_encoding(encoding),
        document.version if version is None else version,
    )
    old = UPGRADED_VERSION if document.is_upgraded else document._source.version
    if cause := _obstacle(document, old, wanted.version) or _shape_obstacle(document, old, wanted.version):
        raise document.error(cause)
    return wanted


def set_format(document: Document, encoding: str | None, version: int | None) -> list[str]:
    wanted, notes = checked_format(document, encoding, version), list[str]()
    with document.edit("Convert"):
        if _is_upgrade(document, wanted.version):
            upgraded, notes = document.scene.upgraded()
            _take_nodes(document, upgraded)
        else:
            _upgrade_shapes(document, wanted.version)
        document._format.set(wanted, "SI")
    return notes


def become_upgraded(document: Document, upgraded: Document) -> None:
    """Take the nodes and the format of an upgrade that was made in another way than `set_format` knows."""
    with document.edit("Convert"):
        _take_nodes(document, upgraded)
        document._format.set(Format("binary", UPGRADED_VERSION), "SI")


def rendered_upgrade(document: Document) -> Output:
    """An upgraded document in binary. None of its nodes has a record in its source."""
    upgrade = document.cache.get(_Upgrade)
    latest = next((change for change in reversed(document.changes) if change.node is not document._format), None)
    if isinstance(upgrade, _Upgrade) and latest is upgrade.last_change:
        return [upgrade.data]
    return rendered_anew(document, UPGRADED_VERSION)


def rendered_anew(document: Document, version: int) -> Output:
    """In binary as the SDK stores it, with no byte taken over from the source."""
    from ...codec.new_file import new_binary_file

    return [new_binary_file([map(snapshot, document.children)], version)]


class _Upgrade(NamedTuple):
    data: bytes
    last_change: Change  # that put its nodes in place


def _is_upgrade(document: Document, version: int) -> bool:
    return document.version < FIRST_VERSION_WITH_ARRAYS <= version


def _take_nodes(document: Document, upgraded: Document) -> None:
    """The sections stay stored until they are asked for, so the journal gets a change for each and no more."""
    import numpy as np

    source, drafts = upgraded._source, []
    for record in source.top_level:
        stored = StoredBlock(source, record, np.empty(0, np.int64)) if record[2] < record[3] else None
        drafts.append(Draft(None, record[0], source.content(record, ""), None, stored))
    for node in document.children:
        node.remove()
    document.add_drafts(drafts)
    document.cache[_Upgrade] = _Upgrade(source.original, document.changes[-1])


def _upgrade_shapes(document: Document, version: int) -> None:
    if document.version < FIRST_VERSION_WITH_SHAPE_OBJECTS <= version and document.find("Objects/Geometry/Shape"):
        document.scene.make_shapes_objects()


def converted(document: Document, wanted: Format) -> Conversion:
    from ...codec.convert import Conversion, convert

    checked_format(document, *wanted)
    copy, notes = document.scene.upgraded() if _is_upgrade(document, wanted.version) else (document._reopened(), [])
    source = copy._source
    if wanted == (source.encoding, source.version):
        return Conversion([source.original], notes)
    _upgrade_shapes(copy, wanted.version)
    version = source.stated_version if wanted.version == source.version else wanted.version
    if wanted.version != source.version:
        _relabel(copy, source.version, version)
    notes += [] if wanted.encoding == "json" else adopt_settings(copy)
    gains_nodes = wanted.encoding == "binary" and source.fbx_encoding != "binary"
    if gains_nodes:
        _add_binary_nodes(copy)
    elif wanted.encoding == "ascii" and source.fbx_encoding != "ascii":
        _drop_binary_nodes(copy)
    lists = source.split(all_entries(copy))
    if gains_nodes and version < FIRST_VERSION_WITH_ARRAYS:
        lists = [lists[0], _second_list(copy)]
    try:
        result = convert(source, lists[:1] if wanted.encoding == "ascii" else lists, wanted.encoding, version)
    except FbxError as error:
        raise type(error)(error.cause, file=document._source.file, place=error.place) from None
    return result._replace(notes=notes + result.notes)


def _obstacle(document: Document, old: int, new: int) -> str:
    if old == new:
        return ""
    is_old_model = old < FIRST_VERSION_WITH_ARRAYS and not (
        old in UPGRADABLE_VERSIONS and new >= FIRST_VERSION_WITH_ARRAYS
    )
    if is_old_model != (new < FIRST_VERSION_WITH_ARRAYS) and 2000 <= new < 8000:
        return f"versions {old} and {new} have different object models; only importing and exporting changes that"
    if new not in VERSIONS or is_old_model:
        return f"version {old} cannot become {new}; the versions that can be changed are 7100, 7200 and so on to 7700"
    has_new_ticks = header.ticks_per_second(document) != header.OLD_TICKS_PER_SECOND
    if has_new_ticks and (new < _FIRST_VERSION_WITH_TICK_MARK or not document.find(header.MARK_PATH)):
        return (
            f"it counts {header.NEW_TICKS_PER_SECOND:,} ticks a second, so every time would be misread in version {new}"
        )
    return ""


def _shape_obstacle(document: Document, old: int, new: int) -> str:
    if _is_upgrade(document, new):
        old = UPGRADED_VERSION
    if new < FIRST_VERSION_WITH_SHAPE_OBJECTS <= max(old, document.version):
        shapes = (node for node in document.select("Objects/Deformer") if node.values[-1:] == ["BlendShape"])
        if document.find("Objects/*/Shape") or any(shapes):
            return "it has blend shapes, which are parts of the mesh in version 7100 but objects from 7200 on"
    return ""


def _relabel(document: Document, old: int, new: int) -> None:
    for node in document.find_all("FBXHeaderExtension/FBXVersion"):
        node.set([new], "I")
    if document.encoding == "ascii" and (old < FIRST_VERSION_WITH_KEY_BITS) != (new < FIRST_VERSION_WITH_KEY_BITS):
        # As new nodes they are spelled the way the new version has it.
        for node in document.find_all("Objects/AnimationCurve/KeyAttrDataFloat"):
            if curve := node.parent:
                curve.add_drafts([snapshot(node)], index=curve.children.index(node))
                node.remove()
    header_version = document.find("FBXHeaderExtension/FBXHeaderVersion")
    mark = document.find(header.MARK_PATH)
    if not (header_version and header_version.parent):
        return
    if old < _FIRST_VERSION_WITH_TICK_MARK <= new and mark is None:
        header_version.set([header.FIRST_HEADER_WITH_MARK], "I")
        holder = header_version.parent
        after_creator = next((at + 1 for at, node in enumerate(holder.children) if node.name == "Creator"), None)
        flags = holder.find("OtherFlags") or holder.add("OtherFlags", index=after_creator)
        flags.add("TCDefinition", [header.OLD_TICKS_MARK])
    elif new < _FIRST_VERSION_WITH_TICK_MARK <= old and mark and mark.parent:
        header_version.set([_MARKLESS_HEADER], "I")
        (mark if len(mark.parent.children) > 1 else mark.parent).remove()


def _drop_binary_nodes(document: Document) -> None:
    """Drop the nodes that the SDK writes in binary files only. What the header does not repeat stays."""
    paths = ["FileId", "FBXHeaderExtension/EncryptionType"]
    paths += ["CreationTime"] if header.stamped_time(document) else []
    paths += ["Creator"] if document.find("FBXHeaderExtension/Creator") else []
    for path in paths:
        for node in document.find_all(path):
            if node.name != "EncryptionType" or node.values == [0]:
                node.remove()


def _add_binary_nodes(document: Document) -> None:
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
    if document.encoding != "binary" or source.fbx_encoding != "binary" or document.is_upgraded:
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


def _second_list(document: Document) -> list[Entry]:
    """Before version 7000, a summary for programs that list files. Call `_add_binary_nodes` first."""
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
