"""Takes: from version 7000 on an `AnimationStack` and an entry in `Takes`, and before it the entry alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import FbxError, NoMatchError, require
from ...progress import tracked
from ..arrays import children_by_name
from ..objects import ObjectId, SceneObject, name_position, without_class
from .tracks import Layer, NodeHandle, Track, channels_in, numbers_of_property

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ...tree.node import Node
    from ..scene import Scene
    from .curves import Curve
    from .playback import Seconds

_ACTIVE = ("Takes/Current", "Summary/Takes/Current", "Documents/Document/Properties70/P[ActiveAnimStackName]")
_HEADER_SPAN = ("TimeSpanStart", "TimeSpanStop")
_MANY_CURVES = 200  # for fewer, numpy is not worth loading
_TIME = ("KTime", "Time", "")


class TickSpan(NamedTuple):
    start: float
    stop: float
    is_from_keys: bool  # the file states no length, so this is the span of the keys


class Take(NodeHandle):
    """An animation clip. Its `node` is its stack, if it has one."""

    __slots__ = ("_namesakes",)

    def __init__(self, scene: Scene, nodes: list[Node]) -> None:
        self.scene, self.node, self._namesakes = scene, nodes[0], nodes

    def __repr__(self) -> str:
        return f"<Take {self.name}>"

    @property
    def name(self) -> str:
        return _name_of(self.node)

    @name.setter
    def name(self, name: str) -> None:
        self.scene.rename({self: name})

    @property
    def exists(self) -> bool:
        return self.node.exists

    @property
    def nodes(self) -> list[Node]:
        """All stacks and entries that have its name."""
        return [node for node in self._namesakes if node.exists]

    @property
    def is_active(self) -> bool:
        return any(node.values[-1] == self.name for node in self.scene.takes.active_nodes)

    @property
    def span(self) -> tuple[float, float]:
        """Its start and stop in seconds."""
        (start, stop, _), rate = self.tick_span, self.scene.settings.ticks_per_second
        return start / rate, stop / rate

    @property
    def tick_span(self) -> TickSpan:
        """Keys are read only if the file states no length, since those of a long clip are most of its file."""
        start, stop = max(map(self._stated_span, self.nodes), key=lambda span: span[1] - span[0], default=(0, 0))
        times = {time for node in self.nodes for time in self._outer_key_times(node)} if stop <= start else ()
        return TickSpan(min(times), max(times), True) if len(times) > 1 else TickSpan(start, stop, False)

    def set_tick_span(self, start: int, stop: int) -> None:
        """States a start and a stop, and moves no key. The header's time span follows if it was this take's."""
        scene, old = self.scene, self.tick_span[:2]
        header = tuple(map(scene.settings.number, _HEADER_SPAN))
        active = scene.takes.active if header == old else None
        is_mirrored = header == old and (active in (None, self) or (active and active.tick_span[:2] != old))
        with scene.document.edit("Set Span"):
            for node in self.nodes:
                self._state_span(node, start, stop)
            if is_mirrored and scene.settings.node:
                for name, ticks in zip(_HEADER_SPAN, (start, stop), strict=True):
                    scene.properties_of(scene.settings.node).set(name, [ticks], _TIME)

    @property
    def key_count(self) -> int:
        """In all its curves. No array is decoded for this."""
        if stack := self.scene_object:
            return sum(shape[1] for node in self._key_time_nodes(stack) if (shape := node.array_shape))
        return sum(node.values[0] for node in self.node.find_all("**/KeyCount") if node.types == "I")

    @property
    def layers(self) -> list[Layer]:
        """From the bottom up."""
        stack = self.scene_object
        nodes = [layer.node for layer in stack.inputs("AnimationLayer")] if stack else [self.node]
        return [Layer(self.scene, node) for node in nodes]

    def tracks(self, owner: SceneObject, property: str) -> list[Track]:
        """The property's tracks in any of the layers."""
        layers = set(self.layers)
        return [track for track in owner.tracks.get(property, ()) if not layers.isdisjoint(track.layers)]

    def curve(self, owner: SceneObject, property: str, channel: str | None = None) -> Curve | None:
        """That of the lowest layer that has one. `channel` is X, Y or Z, or left out for a property of one number."""
        self._require_with(owner)
        tracks = filter(None, (layer.track(owner, property) for layer in self.layers))
        return next(filter(None, (track.curve(channel) for track in tracks)), None)

    def value(self, owner: SceneObject, property: str, seconds: Seconds) -> Any:
        """The property through all layers: at one time a number or a tuple, and at many an array with a row each."""
        from .playback import Playback

        self._require_with(owner)
        playback = Playback(self, seconds)
        values = playback.values(owner, property, numbers_of_property(owner, property))
        shaped = playback.shaped(values if values.shape[1] > 1 else values[:, 0])
        return shaped if playback.shape else tuple(shaped.tolist()) if shaped.ndim else float(shaped)

    def set_curve(
        self, owner: SceneObject, property: str, channel: str | None, seconds: ArrayLike, values: ArrayLike
    ) -> Curve:
        """Animate one number with linear keys, in the lowest layer."""
        self._require_with(owner)
        with self.scene.document.edit("Set Keys"):
            layer = next(iter(self.layers), None) or self.add_layer("BaseLayer")
            return layer.add_track(owner, property).set_curve(channel, seconds, values)

    def add_layer(self, name: str) -> Layer:
        """On top of the others. It adds to them, unless it is given another `BlendMode`."""
        return Layer(self.scene, self.scene.create("AnimationLayer", name, parent=self._object_to_add_to()).node)

    def _state_span(self, node: Node, start: int, stop: int) -> None:
        for kind in "Local", "Reference":
            if node.name == "Take":
                for span in node.find_all(f"{kind}Time"):
                    span.set([start, stop], "LL")
                continue
            props = self.scene.properties_of(node)
            for name, ticks in (f"{kind}Start", start), (f"{kind}Stop", stop):
                if ticks or props.number(name):
                    props.set(name, [ticks], _TIME)

    def _require_with(self, owner: SceneObject) -> None:
        self.scene.require_here(self, Take, "the take")
        self.scene.require_here(owner, SceneObject, "the object")

    def _stated_span(self, node: Node) -> tuple[float, float]:
        span = node.find("LocalTime")
        if span and span.types == "LL":
            return span.values[0], span.values[1]
        props = self.scene.properties_of(node)
        start, stop = (props.number(name) if name in props.own else 0 for name in ("LocalStart", "LocalStop"))
        return start, stop

    def _outer_key_times(self, node: Node) -> Iterator[int]:
        """The earliest and the latest of each curve. Bad keys are passed over, and old ones need no numpy."""
        stack = self.scene.object_of(node)
        for keys in () if stack else node.find_all("**/Key"):
            times = [value for value, code in zip(keys.values, keys.types, strict=True) if code == "L"]
            yield from (min(times), max(times)) if times else ()
        for found in {node.array_fingerprint(): node for node in tracked(self._key_time_nodes(stack))}.values():
            if found.types == "l" and (ticks := found.values[0]).size:
                yield from (int(ticks.min()), int(ticks.max()))

    def _key_time_nodes(self, stack: SceneObject | None) -> list[Node]:
        parts = [stack] if stack else []
        for kind in "AnimationLayer", "AnimationCurveNode", "AnimationCurve":
            parts = list({below: None for part in tracked(parts) for below in part.inputs(kind)})
        if len(parts) < _MANY_CURVES:
            return [found for curve in parts if (found := children_by_name(curve.node).get("KeyTime"))]
        from ...tree.loading.columns import children_named

        return list(filter(None, children_named([curve.node for curve in parts], "KeyTime")))


class Takes:
    """`scene.takes`: one take for each name, to be had by name or by position. Listing them reads no other object."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._entries: dict[ObjectId, list[Node]] | None = None

    def __repr__(self) -> str:
        return f"<Takes {self.names}>"

    def __iter__(self) -> Iterator[Take]:
        return (Take(self._scene, nodes) for nodes in self._nodes().values())

    def __len__(self) -> int:
        return len(self._nodes())

    def __contains__(self, take: object) -> bool:
        return take in self.names if isinstance(take, str) else take in list(self)

    def __getitem__(self, key: str | int) -> Take:
        if not isinstance(key, str):
            return list(self)[key]
        if nodes := self._nodes().get(key):
            return Take(self._scene, nodes)
        raise self._no_match(key)

    @property
    def names(self) -> list[str]:
        return list(self._nodes())

    def matching(self, patterns: str | Sequence[str], optional: bool = False) -> list[str]:
        """The names that fit the patterns, in which `*` is a wildcard. Unless `optional`, each has to fit one."""
        from ...tree.lookup.paths import names_matching

        names, found = self.names, []
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            matches = names_matching(pattern, names)
            if not (matches or optional):
                raise self._no_match(pattern)
            found += matches
        return found

    @property
    def nodes_with_keys(self) -> list[Node]:
        """Before version 7000 a take is no object, but holds its keys itself."""
        return [] if self._scene.has_ids else self._scene.document.find_all("Takes/Take")

    @property
    def active(self) -> Take | None:
        names = [node.values[-1] for node in self.active_nodes]
        return next((take for take in self if take.name in names), None)

    @property
    def active_nodes(self) -> list[Node]:
        """The nodes whose last value names the active take."""
        return [node for path in _ACTIVE for node in self._scene.document.find_all(path) if node.types[-1:] == "S"]

    def add(self, name: str, start: float, stop: float, layers: Sequence[Layer] = ()) -> Take:
        """A take between these seconds, with one empty layer, or with `layers` that it shares with another take."""
        from .keys import as_seconds

        scene, document = self._scene, self._scene.document
        require(name, str, "a take's name")
        for seconds in start, stop:
            require(seconds, Real, "a take's start or stop")
        span = [round(seconds * scene.settings.ticks_per_second) for seconds in as_seconds([start, stop]).tolist()]
        if not scene.has_ids:
            raise document.error("animation can be added only to a file of version 7000 or later")
        if not name or name in self:
            raise document.error(f"two takes would be called `{name}`" if name else "a take needs a name")
        if stop < start:
            raise document.error("a take cannot stop before it starts")
        with document.edit("Add Take"):
            stack = scene.create("AnimationStack", name)
            for kind in "Local", "Reference":
                for end, ticks in zip(("Start", "Stop"), span, strict=True):
                    stack.props.set(kind + end, [ticks], _TIME)
            take = Take(scene, [stack.node, self._add_entry(name, span)])
            for layer in layers:
                scene.connect(layer._object_to_add_to(), stack)
            if not layers:
                take.add_layer("BaseLayer")
        return take

    def completed(self, stack: Node, entries: list[Node]) -> Take:
        """The take of a new stack. Some importers read its span there and some in `Takes`, so both get it."""
        take = Take(self._scene, [stack, *entries])
        start, stop = map(round, take.tick_span[:2])
        if take._stated_span(stack) != (start, stop):
            take._state_span(stack, start, stop)
        return take if entries else Take(self._scene, [stack, self._add_entry(take.name, [start, stop])])

    def _add_entry(self, name: str, span: list[int]) -> Node:
        entry = self.section(name).add("Take", [name])
        entry.add("FileName", [take_file(name)])
        for kind in "Local", "Reference":
            entry.add(f"{kind}Time", span, "LL")
        return entry

    def section(self, active: str) -> Node:
        """The top-level `Takes`. If the file has none it is made, with this take as the active one."""
        if not (section := self._scene.document.find("Takes")):
            section = self._scene.document.add("Takes")
            section.add("Current", [active])
        return section

    def tracks_of(self, owner: SceneObject) -> dict[str, list[Track]]:
        """Of all takes and layers, by the property's name."""
        found = [
            (connection.parent_property, track.node)
            for connection in owner.incoming
            if (track := connection.child) and track.kind == "AnimationCurveNode"
        ]
        if entries := self._read_entries() if self._entries is None else self._entries:
            found += [track for entry in entries.get(owner.id, ()) for track in channels_in(entry)]
        tracks: dict[str, list[Track]] = {}
        rate = self._scene.settings.ticks_per_second if found else 0
        for name, node in found:
            tracks.setdefault(name, []).append(Track(self._scene, node, rate))
        return tracks

    def _no_match(self, pattern: str) -> FbxError:
        listed = ", ".join(f"`{name}`" for name in self.names[:10]) or "none"
        return self._scene.document.error(f"no take matches `{pattern}`; it has {listed}", NoMatchError)

    def _nodes(self) -> dict[str, list[Node]]:
        document = self._scene.document
        found: dict[str, list[Node]] = {}
        if self._scene.is_read:
            stacks = [stack.node for stack in self._scene.objects("AnimationStack")]
        else:
            stacks = [node for node in document.find_all("Objects/AnimationStack") if name_position(node) is not None]
        entries = document.find_all("Takes/Take") + document.find_all("Summary/Takes/Take")
        for node in stacks + [entry for entry in entries if entry.types == "S"]:
            found.setdefault(_name_of(node), []).append(node)
        return found

    def _read_entries(self) -> dict[ObjectId, list[Node]]:
        """Before version 7000 a take has an entry for each object that it animates."""
        document = self._scene.document
        entries: dict[ObjectId, list[Node]] = {}
        document.watch(self._forget)
        for holder in document.find_all("Takes") + document.find_all("Takes/Take"):
            holder.watch(self._forget)
        for entry in document.find_all("Takes/Take/*"):
            if entry.types == "S" and entry.name != "FileName":
                entries.setdefault(entry.values[0], []).append(entry)
        self._entries = entries
        return entries

    def _forget(self, node: Node, moves: bool) -> None:
        self._entries = None


def take_file(name: str) -> str:
    """What the SDK derives a take's `FileName` as."""
    return name.replace(" ", "_") + ".tak"


def _name_of(node: Node) -> str:
    name: str = node.values[node.types.index("S")]
    return name if node.name == "Take" else without_class(name)
