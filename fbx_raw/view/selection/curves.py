"""An animated property as curves, with their keys as frames and values."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ...escapes import printable
from ...scene.animation.tracks import AXES, Track, channels_in
from ...scene.editing.typed_values import parse_value
from ...scene.objects import SceneObject, is_object
from ...scene.settings import Clock
from ...tree.node import Node
from ..labels import rounded, seconds_and_frames
from .fields import typed_ticks

if TYPE_CHECKING:
    from ...scene.animation.curves import Curve
    from ...scene.animation.keys import Keys

KEYS_PER_PAGE = 4

_PROPERTY_TITLES = {"Lcl Translation": "Location", "Lcl Rotation": "Rotation", "Lcl Scaling": "Scale"}


class Channel(NamedTuple):
    name: str  # X, Y or Z; empty for a property of one number
    curve: Curve
    keys: Keys


class Animation(NamedTuple):
    """One property's curves in one take."""

    title: str
    owner: Node | None
    track: Node | None
    takes: list[tuple[str, Node]]  # the property's track in each take and layer that has one
    channels: list[Channel]


def is_animation(node: Node) -> bool:
    if node.name in ("AnimationCurve", "AnimationCurveNode"):
        return is_object(node)
    return node.name == "Channel" and _place_in_old_take(node) is not None


def animation_at(node: Node) -> Animation:
    """For a curve or a track."""
    from ...scene.animation.curves import Curve

    scene = node.document.scene
    rate = scene.settings.ticks_per_second
    owner, name, track_node = _place_of(node)
    if track_node:
        found = [(axis, curve) for axis, curve, _ in Track(scene, track_node, rate).channels]
    else:
        found = [(None, Curve(node, rate))]
    channels = [
        Channel("" if axis is None else AXES[axis], curve, curve.keys)
        for axis, curve in sorted(found, key=lambda pair: pair[0] or 0)
    ]
    takes = [(_take_title(track), track.node) for track in (owner.tracks.get(name, ()) if owner else ())]
    return Animation(animation_title(node), owner.node if owner else None, track_node, takes, channels)


def animation_title(node: Node) -> str:
    """Such as `Hips Rotation`."""
    owner, name, _ = _place_of(node)
    return printable(f"{owner.name if owner else ''} {_PROPERTY_TITLES.get(name, name)}".strip()) or "Curve"


def overriding_track(owner: SceneObject, name: str) -> Track | None:
    """One that has keys, or holds the property at another value. That of the active take goes first."""
    tracks = owner.tracks.get(name, [])
    active = owner.scene.takes.active if len(tracks) > 1 else None
    value = owner.props.get(name) if tracks else None
    static = list(value) if isinstance(value, tuple) else [value] if isinstance(value, int | float) else []
    for track in [*(active.tracks(owner, name) if active else ()), *tracks]:
        has_keys = any(link or curve.node.find("Key") for _, curve, link in track.channels)
        if has_keys or (static and list(map(_roughly, track.defaults(static))) != list(map(_roughly, static))):
            return track
    return None


def key_time(ticks: int, clock: Clock) -> str:
    """In frames, or in seconds where the file states no frame rate."""
    seconds, frames = seconds_and_frames(ticks, clock)
    return frames or seconds


def key_texts(keys: Keys, index: int, clock: Clock) -> tuple[str, str]:
    """Its time and its value. Both are empty if there is no such key."""
    if index >= keys.ticks.size:
        return "", ""
    return key_time(int(keys.ticks[index]), clock), rounded(float(keys.values[index]) + 0.0)


def range_text(noun: str, first: str, last: str) -> str:
    return f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"


def enter_key_time(curve: Curve, index: int, text: str, clock: Clock) -> None:
    curve.set_key(index, ticks=typed_ticks(curve.node, text, clock.ticks_per_frame or clock.ticks_per_second))


def enter_key_value(curve: Curve, index: int, text: str) -> None:
    curve.set_key(index, value=parse_value(curve.node, text, "D"))


def _roughly(number: float) -> str:
    """Exporters pass a track's numbers through 32 bits."""
    return rounded(round(number, 5) + 0.0, 5)


def _place_of(node: Node) -> tuple[SceneObject | None, str, Node | None]:
    """The object and the property that a curve or a track animates, and the track."""
    if place := _place_in_old_take(node):
        return place
    track = node.document.scene.object_of(node)
    if track and track.kind == "AnimationCurve":
        track = next(iter(track.users("AnimationCurveNode")), None)
    if track is None:
        return None, "", None
    targets = ((link.parent, link.parent_property) for link in track.outgoing if link.parent_property)
    return *next(targets, (None, "")), track.node


def _place_in_old_take(node: Node) -> tuple[SceneObject | None, str, Node | None] | None:
    """Before version 7000 a take has an entry for each object, with channels inside channels."""
    entry, channels = node, []
    while entry.name == "Channel" and entry.parent:
        channels.append(entry)
        entry = entry.parent
    for name, track in channels_in(entry) if channels and entry.types == "S" else ():
        if track in channels:
            return node.document.scene.with_id(entry.values[0]), name, track
    return None


def _take_title(track: Track) -> str:
    """A layer is named only if it lies on top of another."""
    for layer in track.layers:
        held = layer.scene_object
        names = [stack.name for stack in held.users("AnimationStack")] if held else map(str, layer.node.values[:1])
        return printable(", ".join(names) + ("" if layer.is_base else f" ({layer.name})")) or "No take"
    return "No take"
