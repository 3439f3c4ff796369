"""What a change of space asks about tracks, and how it changes them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import Node
from ..animation.curves import Curve
from ..animation.keys import LONGEST_FRAME
from ..animation.tracks import AXES, Track
from ..scene import Scene
from ..space.axis_map import AxisMap

_FLAT = 2e-5  # Blender's baked keys jitter by this much


class TrackChanges:
    """Changes each track and curve once, however many use it."""

    def __init__(self) -> None:
        self._changed: dict[Node, object] = {}

    def set_constant(self, track: Track, values: Sequence[float]) -> None:
        if self._is_first_change(track.node, ("constant", *values)):
            track.set_defaults(values)
            for axis, curve, _ in track.channels:
                if axis is not None and self._is_first_change(curve.node, ("constant", values[axis])):
                    curve.fill(values[axis])

    def map(self, track: Track, change: AxisMap, static: Sequence[float]) -> None:
        if self._is_first_change(track.node, change):
            track.move_channels(change, static, self._scale)

    def scale(self, track: Track, factor: float) -> None:
        if self._is_first_change(track.node, factor):
            track.scale_defaults(factor)
            for _, curve, _ in track.channels:
                self._scale(curve, factor)

    def _scale(self, curve: Curve, factor: float) -> None:
        if self._is_first_change(curve.node, ("scale", factor)):
            curve.scale(factor)

    def _is_first_change(self, node: Node, change: object) -> bool:
        if node not in self._changed:
            self._changed[node] = change
            return True
        if self._changed[node] != change:
            raise node.error("it animates several properties, which would each need it changed in another way")
        return False


def are_layered(tracks: Sequence[Track]) -> bool:
    """Whether one of the tracks is blended onto another layer."""
    return any(not layer.is_base for track in tracks for layer in track.layers)


def are_blended_as_rotations(tracks: Sequence[Track]) -> bool:
    """Whether one of the tracks is blended as a whole rotation, rather than channel by channel."""
    return any(not layer.is_base and layer.composes("Lcl Rotation") for track in tracks for layer in track.layers)


def has_shared_tracks(scene: Scene) -> bool:
    """Whether a curve or a track has several users, which may each need another change."""
    parts = tracked(scene.objects("AnimationCurve") + scene.objects("AnimationCurveNode"))
    return any(len([one for one in part.outgoing if one.parent_property]) > 1 for part in parts)


def flattens(track: Track) -> bool:
    """Whether at some key a component is 0 while another is not."""
    zeros = [ticks[is_zero].tolist() for _, ticks, is_zero in _zero_keys(track)]
    return any(zeros) and zeros != zeros[:1] * len(AXES)


def fades_to_zero(track: Track) -> bool:
    """Whether a key of 0 is more than a frame from a neighbour that is not 0."""
    return any(
        (np.diff(ticks)[is_zero[1:] != is_zero[:-1]] > LONGEST_FRAME * curve.ticks_per_second).any()
        for curve, ticks, is_zero in _zero_keys(track)
        if ticks.size
    )


def constant_of(track: Track, static: Sequence[float]) -> tuple[float, ...] | None:
    """The track's three values, if they never change and it has a place for each."""
    axes = {channel.axis for channel in track.channels} | set(track.stated_defaults)
    return _flat_values(track, static) if len(axes) == len(AXES) else None


def is_uniform(track: Track, static: Sequence[float], noise: float) -> bool:
    """Whether the three components are equal at all times."""
    if values := _flat_values(track, static):
        return max(values) - min(values) <= noise * abs(values[0])
    keys = [channel.curve.values for channel in track.channels]
    return len(keys) == 3 and all(
        keys[0].shape == other.shape and np.allclose(keys[0], other, noise, 0) for other in keys
    )


def _flat_values(track: Track, static: Sequence[float]) -> tuple[float, ...] | None:
    values = track.defaults(static)
    for axis, curve, _ in track.channels:
        if axis is None or not curve.is_flat(_FLAT):
            return None
        values[axis] = next(iter(curve.values[:1].tolist()), values[axis])
    return tuple(values)


def _zero_keys(track: Track) -> Iterator[tuple[Curve, Array, Array]]:
    """The curves, with their keys' times and which are 0. Only for curves that Blender imports, which are objects."""
    for _, curve, connection in track.channels:
        if connection:
            is_zero = curve.values == 0
            ticks = curve.ticks[: is_zero.size] if is_zero.any() else np.empty(0, np.int64)
            yield curve, ticks, is_zero[: ticks.size]
