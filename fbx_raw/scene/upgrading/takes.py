"""In version 6 a take holds its curves. Version 7 has objects for the take, its layer, each track and each curve."""

from ...codec.records import Draft
from ...progress import tracked
from ...tree.node import Node
from ..animation.curves import EXTRAPOLATIONS, Curve
from ..animation.tracks import KEY_VERSION, channels_in, track_name
from ..arrays import children_by_name
from ..standard_properties import ANIMATED_NUMBER
from .graph import Graph, NewObject
from .keys import KeyUpgrader, NewCurve
from .nodes import block, leaf

_SPANS = {"LocalTime": "Local", "ReferenceTime": "Reference"}
_KEY_VERSION = leaf("KeyVer", "I", KEY_VERSION)


def upgrade_takes(graph: Graph) -> Draft:
    """Adds the objects, and returns what is left of `Takes`."""
    section = graph.document.find("Takes")
    entries, upgrader = [], KeyUpgrader(graph)
    for node in section.children if section else ():
        if node.name == "Take":
            entries.append(_take(graph, upgrader, node))
        elif node.name == "Current":
            entries.append(graph.translator.draft(node))
    upgrader.finish()
    return block("Takes", entries)


def _take(graph: Graph, upgrader: KeyUpgrader, take: Node) -> Draft:
    name = str(next(iter(take.values), ""))
    times = [
        leaf("P", "SSSSL", _SPANS[node.name] + end, "KTime", "Time", "", tick)
        for node in take.children
        if node.name in _SPANS and node.types == "LL"
        for end, tick in zip(("Start", "Stop"), node.values, strict=True)
    ]
    stack = graph.add("AnimationStack", f"AnimStack::{name}", "", [block("Properties70", times)])
    layer = graph.add("AnimationLayer", "AnimLayer::BaseLayer", "", [])
    graph.connect(layer, stack)
    kept, animated = [], set[tuple[NewObject, str]]()
    for entry in tracked(take.children):
        if not entry.has_children:
            kept += [graph.translator.draft(entry)] if "::" not in str(entry.values) else []
        elif owner := graph.cited(next(iter(entry.values), "")):
            owner = graph.attribute_names.get(owner, owner)
            for property, channel in channels_in(entry):
                if (target := owner.holder_of(property)) not in animated:  # instances repeat their attribute's
                    animated.add(target)
                    _add_track(graph, upgrader, layer, *target, channel)
        elif entry.find("**/Key"):
            graph.remark("left out the keys of objects that are not in the scene", str(next(iter(entry.values), "")))
    return block("Take", kept, "S", name)


def _add_track(
    graph: Graph, upgrader: KeyUpgrader, layer: NewObject, owner: NewObject, property: str, node: Node
) -> None:
    if _holds_curve(node):
        channels = {property: node}
    else:
        below = [child for child in node.children if child.name == "Channel"]
        channels = {str(child.values[0]): child for child in below if child.values and _holds_curve(child)}
        if len(channels) < len(below) and node.find("Channel/Channel/**/Key"):
            graph.remark("left out the keys of properties that are nested in others", f"{owner.name}.{property}")
    if not channels:
        return
    defaults: list[Draft] = []
    track = graph.add("AnimationCurveNode", f"AnimCurveNode::{track_name(property)}", "", [])
    graph.connect(track, layer)
    for one in [owner, *graph.copies.get(owner, ())]:
        graph.connect(track, one, property)
    for name, channel in channels.items():
        parts, default = children_by_name(channel), Curve(channel, 1).default
        if (keys := parts.get("Key")) and ((columns := keys.key_columns()) or keys.types):
            ends = [graph.translator.draft(parts[end]) for end in EXTRAPOLATIONS if end in parts]
            curve = NewCurve(channel, owner.name, [leaf("Default", "D", default or 0.0), _KEY_VERSION, *ends])
            graph.connect(graph.add("AnimationCurve", "AnimCurve::", "", curve.parts), track, f"d|{name}")
            if columns:
                upgrader.add_alike(curve, columns)
            else:
                upgrader.add_mixed(curve, keys)
        defaults.append(leaf("P", "SSSSD", f"d|{name}", *ANIMATED_NUMBER, default or 0.0))
    track.parts.append(block("Properties70", defaults))


def _holds_curve(channel: Node) -> bool:
    return any(child.name in ("Default", "Key") for child in channel.children)
