"""A track is the animation of one property in one layer: a curve node, or a channel of a take before version 7000."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.animation.curves import Curve
from ...scene.effective import Effective
from ...scene.graph import Link
from ...scene.network import Network
from ...scene.objects import identity_of
from ...scene.properties import own_values, value_start
from ...scene.space.axis_map import AxisMap, scaled
from ...tree.header import ticks_per_second
from ...tree.node import Node
from ...tree.saving.drafts import snapshot
from .stating import state

_AXES = "XYZ"
_DEFAULT_NAMES = ("d|X", "d|Y", "d|Z")
_AXIS_NUMBERS = {letter: axis for axis, letter in enumerate(_AXES)}
_BY_CHANNEL = 1  # a `RotationAccumulationMode`
_FLAT = 2e-5  # Blender's baked keys jitter by this much
_LONGEST_FRAME = 1 / 23  # seconds
_OLD_TRANSFORM = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}


class _Component(NamedTuple):
    axis: int | None  # None for a property of one number
    curve: Node
    link: Link | None  # None for a channel


class Tracks:
    """Each track and curve is changed once, however many use it."""

    def __init__(self, network: Network) -> None:
        self._network, self._rate = network, ticks_per_second(network.document)
        self._channels: dict[object, dict[str, list[Node]]] = {}
        self._changed: dict[Node, object] = {}
        stacks = network.graph.of_kind("AnimationStack")
        self._stacked_layers = {layer for stack in stacks for layer in network.ordered_children(stack)[1:]}
        for channel in network.document.find_all("Takes/Take/*/Channel"):
            if channel.parent and channel.parent.types == channel.types == "S":
                by_name = self._channels.setdefault(channel.parent.values[0], {})
                is_transform = channel.values[0] == "Transform"
                for track in channel.find_all("Channel") if is_transform else [channel]:
                    name = str(track.values[0]) if track.values else ""
                    by_name.setdefault(_OLD_TRANSFORM.get(name, name) if is_transform else name, []).append(track)

    def of(self, owner: Node) -> dict[str, list[Node]]:
        """By the property's name."""
        found = dict(self._channels.get(identity_of(owner), {})) if self._channels else {}
        for other, (_, name) in self._network.children(owner):
            if isinstance(other, Node) and other.name == "AnimationCurveNode":
                found.setdefault(name, []).append(other)
        return found

    def are_layered(self, tracks: Sequence[Node]) -> bool:
        """Whether one of them is blended onto another layer."""
        return bool(self._layers_of(tracks))

    def are_blended_as_rotations(self, tracks: Sequence[Node]) -> bool:
        """Rather than channel by channel."""
        layers = (Effective(layer, self._network.defaults(layer)) for layer in self._layers_of(tracks))
        return any(layer.number("RotationAccumulationMode") != _BY_CHANNEL for layer in layers)

    def _layers_of(self, tracks: Sequence[Node]) -> list[Node]:
        """Without the first of a take."""
        ends = (tie.other for track in tracks for tie in self._network.parents(track)) if self._stacked_layers else ()
        return [end for end in ends if isinstance(end, Node) and end in self._stacked_layers]

    def has_shared(self) -> bool:
        """Whether a curve or a track has several users, which may each need another change."""
        graph = self._network.graph
        users = (
            [link for link in graph.outgoing(node) if link.parent_property]
            for node in tracked(graph.of_kind("AnimationCurve", "AnimationCurveNode"))
        )
        return any(len(links) > 1 for links in users)

    def flattens(self, track: Node) -> bool:
        """Whether at some key a component is 0 while another is not."""
        zeros = [ticks[is_zero].tolist() for ticks, is_zero in self._zero_keys(track)]
        return any(zeros) and zeros != zeros[:1] * len(_AXES)

    def fades_to_zero(self, track: Node) -> bool:
        """Whether a key of 0 is more than a frame from a neighbour that is not 0."""
        gaps = (np.diff(ticks)[is_zero[1:] != is_zero[:-1]] for ticks, is_zero in self._zero_keys(track))
        return any(spans.size and spans.max() > _LONGEST_FRAME * self._rate for spans in gaps)

    def _zero_keys(self, track: Node) -> Iterator[tuple[Array, Array]]:
        """For each curve, its keys' times and which are 0. Only in versions that Blender imports."""
        for _, node, _ in self._components(track) if track.name != "Channel" else ():
            is_zero = Curve(node, self._rate).values == 0
            ticks = Curve(node, self._rate).ticks[: is_zero.size] if is_zero.any() else np.empty(0, np.int64)
            yield ticks, is_zero[: ticks.size]

    def constant(self, track: Node, static: Sequence[float]) -> tuple[float, ...] | None:
        """The track's three values, if they never change and it has a place for each."""
        axes = {axis for axis, _, _ in self._components(track)} | set(_stated_defaults(Effective(track)))
        return self._flat_values(track, static) if len(axes) == len(_AXES) else None

    def _flat_values(self, track: Node, static: Sequence[float]) -> tuple[float, ...] | None:
        values = list(_resting(Effective(track), static))
        for axis, curve, _ in self._components(track):
            if axis is None or not Curve(curve, self._rate).is_flat(_FLAT):
                return None
            values[axis] = next(iter(Curve(curve, self._rate).values[:1].tolist()), values[axis])
        return tuple(values)

    def is_uniform(self, track: Node, static: Sequence[float], noise: float) -> bool:
        """Whether the three components are equal at all times."""
        if values := self._flat_values(track, static):
            return max(values) - min(values) <= noise * abs(values[0])
        keys = [Curve(curve, self._rate).values for _, curve, _ in self._components(track)]
        return len(keys) == 3 and all(
            keys[0].shape == other.shape and np.allclose(keys[0], other, noise, 0) for other in keys
        )

    def set_constant(self, track: Node, values: Sequence[float]) -> None:
        if self._is_first_change(track, ("constant", *values)):
            _set_resting(Effective(track), values)
            for axis, curve, _ in self._components(track):
                if axis is not None and self._is_first_change(curve, ("constant", values[axis])):
                    Curve(curve, self._rate).fill(values[axis])

    def map(self, track: Node, change: AxisMap, static: Sequence[float]) -> None:
        if not self._is_first_change(track, change):
            return
        components, stated = self._components(track), Effective(track)
        defaults, resting = _stated_defaults(stated), change.of(_resting(stated, static))
        if len(defaults) == len(_AXES):
            _set_resting(stated, resting)
        else:  # importers disagree about one that is left out, so it has to stay so
            for old_axis, node in defaults.items():
                new_axis = change.sources.index(old_axis)
                node.values[0], node.values[value_start(node)] = _DEFAULT_NAMES[new_axis], resting[new_axis]
        for axis, curve, link in components:
            if axis is None:
                raise track.error("it animates three numbers, but its curves are not called X, Y and Z")
            new_axis = change.sources.index(axis)
            self._scale(curve, change.signs[new_axis] * change.factor)
            if not link:
                curve.values[0] = _AXES[new_axis]
            elif link.parent_property != _DEFAULT_NAMES[new_axis]:
                link.node.values[-1] = _DEFAULT_NAMES[new_axis]
        if track.name == "Channel" and change.sources != (0, 1, 2) and components:
            _sort_channels(track, [curve for _, curve, _ in components])

    def scale(self, track: Node, factor: float) -> None:
        if self._is_first_change(track, factor):
            resting = Effective(track)
            for name in [name for name in resting.own if name.startswith("d|") and own_values(resting.own[name][-1])]:
                state(resting, name, [scaled(resting.number(name), factor)])
            for curve in [track] if track.name == "Channel" else [curve for _, curve, _ in self._components(track)]:
                self._scale(curve, factor)

    def _scale(self, curve: Node, factor: float) -> None:
        if self._is_first_change(curve, ("scale", factor)):
            Curve(curve, self._rate).scale(factor)

    def _is_first_change(self, node: Node, change: object) -> bool:
        if node not in self._changed:
            self._changed[node] = change
            return True
        if self._changed[node] != change:
            raise node.error("it animates several properties, which would each need it changed in another way")
        return False

    def _components(self, track: Node) -> list[_Component]:
        if track.name == "Channel":
            return [
                _Component(_AXIS_NUMBERS.get(str(channel.values[0])), channel, None)
                for channel in track.find_all("Channel")
                if channel.values
            ]
        graph = self._network.graph
        links = [link for link in graph.incoming(track) if link.child in graph.objects]
        return [
            _Component(_AXIS_NUMBERS.get(link.parent_property.removeprefix("d|")), graph.objects[link.child], link)
            for link in links
        ]


def _resting(stated: Effective, static: Sequence[float]) -> Sequence[float]:
    """What stands in for a component that has no keys. `stated` are the track's properties."""
    if stated.owner.name != "Channel":
        return list(map(stated.number, _DEFAULT_NAMES, static))
    defaults = [stated.owner.find(f"Channel[{letter}]/Default") for letter in _AXES]
    return [node.values[0] if node and node.values else value for node, value in zip(defaults, static, strict=True)]


def _set_resting(stated: Effective, values: Sequence[float]) -> None:
    if not stated.own.keys().isdisjoint(_DEFAULT_NAMES):
        for name, value in zip(_DEFAULT_NAMES, values, strict=True):
            state(stated, name, [value], ("Number", "", "A"))


def _stated_defaults(stated: Effective) -> dict[int, Node]:
    return {axis: stated.own[name][-1] for axis, name in enumerate(_DEFAULT_NAMES) if name in stated.own}


def _sort_channels(track: Node, channels: list[Node]) -> None:
    """Readers go by their order as well as their names."""
    index, drafts = (
        track.children.index(channels[0]),
        [snapshot(channel) for channel in sorted(channels, key=lambda channel: channel.values[0])],
    )
    for channel in channels:
        channel.remove()
    track.add_drafts(drafts, index=index)
