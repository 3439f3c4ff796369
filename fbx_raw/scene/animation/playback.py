"""The values that a take gives properties at some times, through its layers."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import TypeAlias

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ..objects import SceneObject
from ..properties import ZERO
from ..property_table import PropertyTable
from ..space.rotations import ORDERS, angles_in_order, inverses, partial_rotations, rotation_matrices
from .curves import Curve
from .groups import grouped
from .keys import as_seconds
from .takes import Take
from .tracks import Layer, Track

Seconds: TypeAlias = float | Sequence[float] | Array

_OVERRIDE, PASSTHROUGH = 1, 2  # of `BlendMode`; 0 is additive


class Playback:
    """A take, or None for the rest pose, at a flat array of times. It is for one question, and follows no edits."""

    def __init__(self, take: Take | None = None, seconds: Seconds = 0) -> None:
        times = as_seconds(seconds)
        self.seconds, self.shape = times.ravel(), times.shape
        layers = take.layers if take else []
        solos = [layer for layer in layers if layer.props.number("Solo")]
        self._levels = {layer: layers.index(layer) for layer in solos or layers if not layer.props.number("Mute")}
        self._weights: dict[Layer, Array] = {}
        self._tracks: dict[SceneObject, dict[str, list[Track]]] = {}

    def shaped(self, values: Array, axis: int = 0) -> Array:
        """Gives the axis of times the shape in which they were given, so that a single time has none."""
        return values.reshape(values.shape[:axis] + self.shape + values.shape[axis + 1 :])

    def table(self, objects: Sequence[SceneObject]) -> PropertyTable:
        """With a row for each object and time, object by object."""
        if self._levels or self.seconds.size != 1:
            return _TimedTable(objects, self)
        return PropertyTable([one.props for one in objects])

    def tracks_of(self, owner: SceneObject) -> dict[str, list[Track]]:
        if owner not in self._tracks:
            self._tracks[owner] = owner.tracks if self._levels else {}
        return self._tracks[owner]

    def values(self, owner: SceneObject, name: str, static: Sequence[float]) -> Array:
        """Times by numbers. `static` is the property's stored value."""
        return np.asarray(self.values_of([owner], name, np.array([static], float))[0])

    def values_of(self, owners: Sequence[SceneObject], name: str, static: Array) -> Array:
        """Owners by times by numbers. `static` has a row for each owner."""
        values = static[:, None].repeat(self.seconds.size, 1)
        tracks = [
            {layer: track for track in self.tracks_of(owner).get(name, [])[::-1] for layer in track.layers}
            for owner in tracked(owners)
        ]
        for layer, level in self._levels.items():
            rows = [row for row, by_layer in enumerate(tracks) if layer in by_layer]
            for row, played in zip(rows, self._played([tracks[row][layer] for row in rows], static[rows]), strict=True):
                values[row] = self._blended(owners[row], name, layer, values[row], played) if level else played
        return values

    def _played(self, tracks: Sequence[Track], static: Array) -> Array:
        """Tracks by times by numbers."""
        values = np.empty((len(tracks), self.seconds.size, static.shape[1]), float)
        channels = [[one for one in track.channels if (one.axis or 0) < static.shape[1]] for track in tracks]
        samples = self._samples({one.curve: None for own in channels for one in own})
        for row, track in enumerate(tracks):
            played = {axis or 0: samples[curve] for axis, curve, _ in channels[row] if curve in samples}
            if len(played) < static.shape[1]:
                values[row] = track.defaults(static[row].tolist())
            for axis, column in played.items():
                values[row, :, axis] = column
        return values

    def _samples(self, curves: Iterable[Curve]) -> dict[Curve, Array]:
        """Of those that have keys."""
        samples: dict[Curve, Array] = {}
        for group in tracked(grouped(curves)):
            if (keys := group.keys).ticks.size:
                samples.update(zip(group.curves, np.atleast_2d(keys.at(self.seconds)), strict=True))
        return samples

    def _blended(self, owner: SceneObject, name: str, layer: Layer, below: Array, above: Array) -> Array:
        mode, weights = layer.props.number("BlendMode"), self._weights_of(layer)
        kept = 1 - weights if mode == PASSTHROUGH else np.ones_like(weights)
        if mode == _OVERRIDE:
            return above
        if not layer.composes(name) or below.shape[1] != 3:
            return np.asarray(below * kept + above * weights)
        if name == "Lcl Scaling":
            return np.asarray(_powers(below, kept) * _powers(above, weights))
        stated = owner.props.number("RotationOrder") if owner.props.number("RotationActive") else 0
        order = int(stated) if 0 <= stated < len(ORDERS) else 0
        start, turn = rotation_matrices(below, order), rotation_matrices(above, order)
        turn = inverses(start) @ turn if mode == PASSTHROUGH else turn
        return angles_in_order(start @ partial_rotations(turn, weights), order)

    def _weights_of(self, layer: Layer) -> Array:
        """A layer's own weight can be animated, as a rule in that very layer."""
        if layer not in self._weights:
            owner, static = layer.scene_object, np.array([[layer.props.number("Weight", 100)]], float)
            tracks = owner.tracks.get("Weight") if owner else None
            percent = self._played(tracks[:1], static)[0] if tracks else static.repeat(self.seconds.size, 0)
            self._weights[layer] = (percent / 100).clip(0, 1)
        return self._weights[layer]


def _powers(scales: Array, exponents: Array) -> Array:
    return np.where(exponents > 0, np.copysign(np.abs(scales) ** exponents, scales), 1.0)


class _TimedTable(PropertyTable):
    def __init__(self, objects: Sequence[SceneObject], playback: Playback) -> None:
        super().__init__([one.props for one in objects])
        self._objects, self._playback = objects, playback
        self._animated = {name for one in objects for name in playback.tracks_of(one)}
        self._columns: dict[str, Array] = {}  # of all rows, and shared with the tables that `where` makes
        self._chosen = np.arange(len(objects) * playback.seconds.size, dtype=np.int64)

    def where(self, chosen: Array) -> PropertyTable:
        table = copy(self)
        table._chosen = self._chosen[chosen]
        return table

    def shared(self, name: str, usual: tuple[float, ...] = ZERO) -> tuple[float, ...] | None:
        return None if name in self._animated else super().shared(name, usual)

    def vectors(self, name: str, usual: tuple[float, ...] = ZERO) -> Array:
        if name not in self._columns:
            static = super().vectors(name, usual)
            if name in self._animated:
                values = self._playback.values_of(self._objects, name, static)
            else:
                values = static[:, None].repeat(self._playback.seconds.size, 1)
            self._columns[name] = values.reshape(-1, len(usual))
        return self._columns[name].take(self._chosen, 0)
