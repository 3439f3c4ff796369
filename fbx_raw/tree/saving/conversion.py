"""A document in another encoding or version: which nodes that changes, and when it is refused."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ...codec.schema import FIRST_VERSION_WITH_ARRAYS, FIRST_VERSION_WITH_KEY_BITS
from ...errors import FbxError
from .. import header
from ..old_settings import adopt_settings
from . import binary_nodes
from .drafts import all_entries, snapshot

if TYPE_CHECKING:
    from ...codec.convert import Conversion
    from ..document import Document

ENCODINGS = ("binary", "ascii", "json")
VERSIONS = range(7100, 7800, 100)

_FIRST_VERSION_WITH_SHAPE_OBJECTS = 7200
_FIRST_VERSION_WITH_TICK_MARK = 7700
_MARKLESS_HEADER = 1003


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
    if cause := _obstacle(document, document._source.version, wanted.version):
        raise document.error(cause)
    return wanted


def converted(document: Document, wanted: Format) -> Conversion:
    from ...codec.convert import convert

    checked_format(document, *wanted)
    copy = document._reopened()
    source = copy._source
    version = source.stated_version if wanted.version == source.version else wanted.version
    if wanted.version != source.version:
        _relabel(copy, source.version, version)
    notes = [] if wanted.encoding == "json" else adopt_settings(copy)
    gains_nodes = wanted.encoding == "binary" and source.fbx_encoding != "binary"
    if gains_nodes:
        binary_nodes.complete(copy)
    elif wanted.encoding == "ascii" and source.fbx_encoding != "ascii":
        binary_nodes.drop(copy)
    lists = source.split(all_entries(copy))
    if gains_nodes and version < FIRST_VERSION_WITH_ARRAYS:
        lists = [lists[0], binary_nodes.second_list(copy)]
    try:
        result = convert(source, lists[:1] if wanted.encoding == "ascii" else lists, wanted.encoding, version)
    except FbxError as error:
        raise FbxError(error.cause, file=document._source.file, place=error.place) from None
    return result._replace(notes=notes + result.notes)


def _obstacle(document: Document, old: int, new: int) -> str:
    if old == new:
        return ""
    is_old_model = old < FIRST_VERSION_WITH_ARRAYS
    if is_old_model != (new < FIRST_VERSION_WITH_ARRAYS) and 2000 <= new < 8000:
        return f"versions {old} and {new} have different object models; only importing and exporting changes that"
    if new not in VERSIONS or is_old_model:
        return f"version {old} cannot become {new}; the versions that can be changed are 7100, 7200 and so on to 7700"
    has_new_ticks = header.ticks_per_second(document) != header.OLD_TICKS_PER_SECOND
    if has_new_ticks and (new < _FIRST_VERSION_WITH_TICK_MARK or not document.find(header.MARK_PATH)):
        return (
            f"it counts {header.NEW_TICKS_PER_SECOND:,} ticks a second, so every time would be misread in version {new}"
        )
    if (old < _FIRST_VERSION_WITH_SHAPE_OBJECTS) != (new < _FIRST_VERSION_WITH_SHAPE_OBJECTS):
        shapes = (node for node in document.select("Objects/Deformer") if node.values[-1:] == ["BlendShape"])
        if document.find("Objects/Geometry/Shape") or any(shapes):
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
