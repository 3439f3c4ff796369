"""Layers and their tracks. A track animates one property in one layer, with a curve for each of its numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...errors import require
from ...tree.saving.drafts import snapshot
from ..objects import Connection, SceneObject
from ..properties import Properties, own_values, value_start
from ..standard_properties import ANIMATED_NUMBER

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ...tree.node import Node
    from ..scene import Scene
    from ..space.axis_map import AxisMap
    from .curves import Curve

AXES = ("X", "Y", "Z")
TRANSFORM_TRACKS = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}

_AXIS_NUMBERS = {letter: axis for axis, letter in enumerate(AXES)}
DEFAULT_NAMES = ("d|X", "d|Y", "d|Z")
_BY_CHANNEL = 1  # an accumulation mode
KEY_VERSION = 4008


class NodeHandle:
    """Something that is an object only from version 7000 on. Two handles on one node are equal."""

    __slots__ = ("node", "scene")

    def __init__(self, scene: Scene, node: Node) -> None:
        self.scene, self.node = scene, node

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.node.path}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other.node is self.node

    def __hash__(self) -> int:
        return hash(self.node)

    @property
    def scene_object(self) -> SceneObject | None:
        return self.scene.object_of(self.node)

    @property
    def props(self) -> Properties:
        found = self.scene_object
        return found.props if found else self.scene.properties_of(self.node)

    def _object_to_add_to(self) -> SceneObject:
        if found := self.scene_object:
            return found
        raise self.node.error("animation can be added only to a file of version 7000 or later")


class Layer(NodeHandle):
    """An `AnimationLayer`. Before version 7000 a take is its own only layer."""

    __slots__ = ()

    @property
    def name(self) -> str:
        layer = self.scene_object
        return layer.name if layer else "BaseLayer"

    @property
    def is_base(self) -> bool:
        """Whether it is the first of its take, and so is not blended onto another."""
        layer = self.scene_object
        return not (
            layer and any(layer in stack.inputs("AnimationLayer")[1:] for stack in layer.users("AnimationStack"))
        )

    @property
    def tracks(self) -> list[Track]:
        if layer := self.scene_object:
            nodes = [track.node for track in layer.inputs("AnimationCurveNode")]
        else:
            nodes = [node for entry in self.node.children for _, node in channels_in(entry)]
        rate = self.scene.settings.ticks_per_second
        return [Track(self.scene, node, rate) for node in nodes]

    def composes(self, property: str) -> bool:
        """Whether it blends the property as a whole rotation or as a factor, and not number by number."""
        mode = {"Lcl Rotation": "RotationAccumulationMode", "Lcl Scaling": "ScaleAccumulationMode"}.get(property)
        return mode is not None and self.props.number(mode) != _BY_CHANNEL

    def track(self, owner: SceneObject, property: str) -> Track | None:
        return next((track for track in owner.tracks.get(property, ()) if self in track.layers), None)

    def add_track(self, owner: SceneObject, property: str) -> Track:
        """The property's track, which is made if this layer has none. A new one changes nothing until it has curves."""
        layer, scene = self._object_to_add_to(), self.scene
        if existing := self.track(owner, property):
            return existing
        values = numbers_of_property(owner, property)
        if not self.is_base and self.props.number("BlendMode") == 0:  # an additive layer starts from nothing
            values = (float(property == "Lcl Scaling" and self.composes(property)),) * len(values)
        with scene.document.edit("Add Track"):
            track = scene.create("AnimationCurveNode", track_name(property), parent=layer)
            for channel, value in zip(AXES if len(values) > 1 else [property], values, strict=True):
                track.props.append(f"d|{channel}", ANIMATED_NUMBER, [value])
            scene.connect(track, owner, property)
        return Track(scene, track.node, scene.settings.ticks_per_second)


class Channel(NamedTuple):
    """A curve as a track uses it."""

    axis: int | None  # None for a property of one number
    curve: Curve
    connection: Connection | None  # None before version 7000


class Track(NodeHandle):
    """An `AnimationCurveNode`, or before version 7000 a `Channel` of a take."""

    __slots__ = ("_ticks_per_second",)

    def __init__(self, scene: Scene, node: Node, ticks_per_second: int) -> None:
        self.scene, self.node, self._ticks_per_second = scene, node, ticks_per_second

    @property
    def layers(self) -> list[Layer]:
        """As a rule, one."""
        if track := self.scene_object:
            return [Layer(self.scene, layer.node) for layer in track.users("AnimationLayer")]
        take: Node | None = self.node
        while take and take.name != "Take":
            take = take.parent
        return [Layer(self.scene, take)] if take else []

    @property
    def is_shared(self) -> bool:
        """Whether it serves more than one property or layer."""
        track = self.scene_object
        return track is not None and len(track.outgoing) > 2

    @property
    def channels(self) -> list[Channel]:
        from .curves import Curve

        rate, node = self._ticks_per_second, self.node
        if track := self.scene_object:
            return [
                Channel(_AXIS_NUMBERS.get(link.parent_property.removeprefix("d|")), Curve(link.child.node, rate), link)
                for link in track.incoming
                if link.child
            ]
        below = [(str(child.values[0]), child) for child in node.find_all("Channel") if child.values]
        if not below and (node.find("Key") or node.find("Default")):
            below = [("", node)]
        return [Channel(_AXIS_NUMBERS.get(name), Curve(child, rate), None) for name, child in below]

    def curve(self, channel: str | None = None) -> Curve | None:
        """`channel` is X, Y or Z, and is left out for a property of one number."""
        axis, channels = self._axis_of(channel), self.channels
        if axis is None and (self.stated_defaults or any(one.axis is not None for one in channels)):
            raise self.node.error("it animates three numbers, so name a channel: X, Y or Z")
        found = [one.curve for one in channels if one.axis == axis]
        return found[-1] if found and (self.scene_object or found[-1].node.find("Key")) else None

    def set_curve(self, channel: str | None, seconds: ArrayLike, values: ArrayLike) -> Curve:
        """Give the channel linear keys, in place of any that it has."""
        from .curves import Curve
        from .keys import Keys

        track, scene = self._object_to_add_to(), self.scene
        with scene.document.edit("Set Keys"):
            if not (curve := self.curve(channel)):
                axis, names = self._axis_of(channel), self._default_names()
                if axis is not None and names and not self.stated_defaults:
                    raise self.node.error("it animates one number, so leave out the channel")
                name = next(iter(names), f"d|{track.name}") if axis is None else DEFAULT_NAMES[axis]
                added = scene.create("AnimationCurve", "")
                added.node.add("Default", [self.props.number(name)], "D")
                added.node.add("KeyVer", [KEY_VERSION])
                scene.connect(added, track, name)
                curve = Curve(added.node, self._ticks_per_second)
            curve.keys = Keys.linear(self._ticks_per_second, seconds, values)
        return curve

    @property
    def stated_defaults(self) -> dict[int, Node]:
        """By axis, the properties that hold a channel's value where it has no keys."""
        own = self.props.own
        return {axis: own[name][-1] for axis, name in enumerate(DEFAULT_NAMES) if name in own}

    def defaults(self, static: Sequence[float]) -> list[float]:
        """The values of channels that have no keys. `static`, the property's own, stands where the track is silent."""
        if self.scene_object:
            names = DEFAULT_NAMES if len(static) > 1 else [*self._default_names(), ""]
            return list(map(self.props.number, names, static))
        stated = {axis or 0: curve.default for axis, curve, _ in reversed(self.channels)}
        return [value if (default := stated.get(axis)) is None else default for axis, value in enumerate(static)]

    def set_defaults(self, values: Sequence[float]) -> None:
        """For three numbers. A track that states none of them stays so."""
        for name, value in zip(DEFAULT_NAMES, values, strict=True) if self.stated_defaults else ():
            self.props.set(name, [value], ANIMATED_NUMBER)

    def scale_defaults(self, factor: float) -> None:
        from ..space.axis_map import scaled

        for name in self._default_names():
            self.props.set(name, [scaled(self.props.number(name), factor)])

    def move_channels(self, change: AxisMap, static: Sequence[float], scale: Callable[[Curve, float], None]) -> None:
        """Put the vector on other axes. `scale` gets each curve with its factor, since a curve can be shared."""
        sources, stated, channels = change.sources, self.stated_defaults, self.channels
        defaults = change.of(self.defaults(static)) if stated else ()
        if len(stated) == len(AXES):
            self.set_defaults(defaults)
        else:  # importers disagree about one that is left out, so it has to stay so
            for old_axis, node in stated.items():
                new_axis = sources.index(old_axis)
                node.values[0], node.values[value_start(node)] = DEFAULT_NAMES[new_axis], defaults[new_axis]
        for axis, curve, connection in channels:
            if axis is None:
                raise self.node.error("it animates three numbers, but its curves are not called X, Y and Z")
            new_axis = sources.index(axis)
            scale(curve, change.signs[new_axis] * change.factor)
            if not connection:
                curve.node.values[0] = AXES[new_axis]
            elif connection.parent_property != DEFAULT_NAMES[new_axis]:
                connection.node.values[-1] = DEFAULT_NAMES[new_axis]
        if channels and not self.scene_object and list(sources) != sorted(sources):  # readers go by the order too
            nodes = [channel.curve.node for channel in channels]
            index = self.node.children.index(nodes[0])
            drafts = [snapshot(node) for node in sorted(nodes, key=lambda node: node.values[0])]
            for node in nodes:
                node.remove()
            self.node.add_drafts(drafts, index=index)

    def _default_names(self) -> list[str]:
        return [name for name, nodes in self.props.own.items() if name.startswith("d|") and own_values(nodes[-1])]

    def _axis_of(self, channel: str | None) -> int | None:
        if channel is None:
            return None
        require(channel, str, "a channel")
        if channel.upper() not in AXES:
            raise self.node.error(f"a channel is X, Y or Z, and not `{channel}`")
        return _AXIS_NUMBERS[channel.upper()]


def track_name(property: str) -> str:
    """three.js and Unreal know the three transforms by their letters."""
    return next((letter for letter, name in TRANSFORM_TRACKS.items() if name == property), property)


def channels_in(entry: Node) -> list[tuple[str, Node]]:
    """The tracks, each with its property's name, that a take before version 7000 has in its entry for one object."""
    found = []
    for channel in entry.find_all("Channel"):
        if channel.types == "S" and channel.values[0] == "Transform":
            parts = [(str(part.values[0]) if part.values else "", part) for part in channel.find_all("Channel")]
            found += [(TRANSFORM_TRACKS.get(name, name), part) for name, part in parts]
        elif channel.types == "S":
            found.append((channel.values[0], channel))
    return found


def numbers_of_property(owner: SceneObject, property: str) -> tuple[float, ...]:
    value = owner.props.get(property)
    numbers = value if isinstance(value, tuple) else (value,)
    if len(numbers) not in (1, 3) or not all(isinstance(number, int | float) for number in numbers):
        raise owner.node.error(f"it has no property `{property}` of one or three numbers")
    return tuple(map(float, numbers))
