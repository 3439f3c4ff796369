"""The sections that stand before the objects in version 7."""

from collections import Counter

from ...codec.records import Draft
from ...codec.schema import UPGRADED_VERSION
from ...codec.stamps import file_id
from ...tree.header import creation_time
from ..space.units import CUSTOM_TIME_MODE, time_mode_for
from ..standard_properties import CHOICE, INTEGER, NUMBER, TEXT
from .graph import Graph, property_name
from .nodes import block, leaf, named, parts_of, values_of

_KNOWN_SECTIONS = {
    *("FBXHeaderExtension", "FileId", "CreationTime", "Creator", "Document", "References", "Definitions", "Objects"),
    *("Relations", "Connections", "ObjectData", "Takes", "Version5", "Summary", "GlobalSettings"),
}
_USUAL_AXES = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
_TIME_LINE = {"TimeSpanStart": "TimeLineStartTime", "TimeSpanStop": "TimeLineStopTime"}


def leading_sections(graph: Graph, objects: list[Draft]) -> list[Draft]:
    document = graph.document
    for node in document.children:
        if node.name not in _KNOWN_SECTIONS:
            graph.remark("left out sections that version 7 does not have", node.name)
    time = creation_time(document)
    return [
        _extension(graph),
        leaf("FileId", "R", file_id(time)),
        leaf("CreationTime", "S", time),
        *(_drafts(graph, "Creator") or _drafts(graph, "FBXHeaderExtension/Creator"))[:1],
        _settings(graph),
        _documents(graph),
        block("References", _drafts(graph, "References/*")),
        _definitions(objects),
    ]


def _drafts(graph: Graph, path: str) -> list[Draft]:
    return [graph.translator.draft(node) for node in graph.document.find_all(path)]


def _extension(graph: Graph) -> Draft:
    parts = _drafts(graph, "FBXHeaderExtension/*")
    first = named(parts, "FBXHeaderVersion") or leaf("FBXHeaderVersion", "I", 1003)
    others = [part for part in parts if part.name not in ("FBXHeaderVersion", "FBXVersion", "EncryptionType")]
    others += [] if named(parts, "SceneInfo") else _drafts(graph, "Objects/SceneInfo")[:1]
    stated = [first, leaf("FBXVersion", "I", UPGRADED_VERSION), leaf("EncryptionType", "I", 0), *others]
    return block("FBXHeaderExtension", stated)


def _settings(graph: Graph) -> Draft:
    """Old writers have the frame rate and the time line only in `Version5`."""
    document, settings = graph.document, graph.document.scene.settings
    old = graph.translator.draft(settings.node) if settings.node else None
    properties = parts_of(named(parts_of(old), "Properties70"))
    stated = set(map(property_name, properties))
    if not stated & {*_USUAL_AXES, "UnitScaleFactor"}:
        graph.remark("the file states no axes or unit, so it got those that the SDK assumes", "+Y up, centimeters")
        properties += [leaf("P", "SSSSI", name, *INTEGER, value) for name, value in _USUAL_AXES.items()]
        properties.append(leaf("P", "SSSSD", "UnitScaleFactor", *NUMBER, 1.0))
    if "TimeMode" not in stated and (rate := settings.frame_rate):
        properties.append(leaf("P", "SSSSI", "TimeMode", *CHOICE, mode := time_mode_for(rate)))
        if mode == CUSTOM_TIME_MODE and "CustomFrameRate" not in stated:
            properties.append(leaf("P", "SSSSD", "CustomFrameRate", *NUMBER, float(rate)))
    for name, old_name in _TIME_LINE.items():
        if name not in stated and (node := document.find(f"Version5/Settings/{old_name}")) and node.types == "L":
            properties.append(leaf("P", "SSSSL", name, "KTime", "Time", "", node.values[0]))
    return block("GlobalSettings", [leaf("Version", "I", 1000), block("Properties70", properties)])


def _documents(graph: Graph) -> Draft:
    current = graph.document.find("Takes/Current")
    active = current.values[0] if current and current.types == "S" else ""
    properties = [
        leaf("P", "SSSS", "SourceObject", "object", "", ""),
        leaf("P", "SSSSS", "ActiveAnimStackName", *TEXT, active),
    ]
    parts = [block("Properties70", properties), leaf("RootNode", "L", 0)]
    return block("Documents", [leaf("Count", "I", 1), block("Document", parts, "LSS", graph.new_id(), "", "Scene")])


def _definitions(objects: list[Draft]) -> Draft:
    """Version 6 spells out every property, so there are no templates."""
    counts = Counter(
        ["GlobalSettings", *("Character" if values_of(one)[2] == "Character" else one.name for one in objects)]
    )
    entries = [block("ObjectType", [leaf("Count", "I", count)], "S", kind) for kind, count in counts.items()]
    return block("Definitions", [leaf("Version", "I", 100), leaf("Count", "I", counts.total()), *entries])
