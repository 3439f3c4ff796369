"""Sampling a rotation's three curves as one, so that angles which wrap or flip between two keys do no harm."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.animation.curves import Curve
from ...scene.animation.keys import CONSTANT, CUBIC, LINEAR, Keys
from ...scene.animation.playback import PASSTHROUGH
from ...scene.animation.takes import Take
from ...scene.animation.tracks import AXES, Layer, Track
from ...scene.models import Model
from ...scene.space.decomposing import LocalSpace
from ...scene.space.rotations import angles_in_order, inverses, partial_rotations, rotation_matrices, unrolled

_ROTATION = "Lcl Rotation"
_DETOUR = 90  # degrees
_NOISE = 1e-6


class RotationTrack(NamedTuple):
    track: Track
    model: Model
    order: int
    defaults: list[float]
    curves: dict[int, tuple[Curve, Keys]]  # by axis
    is_free: bool  # its angles count only as this rotation, so any others that give it will do
    exact: set[Curve]  # for which even a whole turn matters

    def is_resampled(self, ticks: Array) -> bool:
        """Whether it has linear keys at just these ticks, and needs no unrolling."""
        if not all(keys.is_linear_on(ticks) for _, keys in self.curves.values()):
            return False
        angles = self._as_stored(ticks)
        return np.allclose(angles, unrolled(angles, self.order, angles[0]))

    def angles_at(self, ticks: Array, longest_jump: float) -> tuple[Array, int]:
        """Unrolled angles at rising ticks, and the number of jumps that were bridged by the shortest turn."""
        keyed, poses, is_jump = self._jumps(longest_jump)
        angles, is_short = self._as_stored(ticks), np.diff(keyed) <= longest_jump
        if is_jump.any():
            # An automatic tangent carries a jump into the segments on either side.
            is_beside = np.append(is_jump[1:], False) | np.append(False, is_jump[:-1])
            is_bridged = is_jump | (is_beside & is_short & self._have(CUBIC, keyed[:-1]).any(0))
            segments = keyed.searchsorted(ticks, "right") - 1
            is_inside = np.append(is_bridged, False)[segments] & (ticks > keyed[segments])
            left = segments[is_inside]
            start, end = (rotation_matrices(poses[at], self.order) for at in (left, left + 1))
            shares = (ticks[is_inside] - keyed[left]) / (keyed[left + 1] - keyed[left])
            turned = start @ partial_rotations(inverses(start) @ end, shares[:, None])
            angles[is_inside] = angles_in_order(turned, self.order)
        return unrolled(angles, self.order, angles[0]), int(is_jump.sum())

    def unwrapped(self, longest_jump: float) -> tuple[dict[Curve, Keys], int, int]:
        """Keys for the curves whose jumps whole turns can close, and how many jumps that closes and leaves."""
        keyed, _, is_jump = self._jumps(longest_jump)
        if not is_jump.any():
            return {}, 0, 0
        changed = {}
        for curve, keys in self.curves.values():
            is_wrap = np.isin(keys.ticks[1:], keyed[1:][is_jump]) & (np.diff(keys.ticks) <= longest_jump)
            turns = np.append(0, np.rint(np.diff(keys.values) / 360) * is_wrap)
            if turns.any() and curve not in self.exact:
                # An automatic tangent carries a jump into the segments on either side.
                is_near = np.convolve(turns != 0, np.ones(3))[2:] > 0
                kinds = np.where(is_near & (keys.interpolations == CUBIC), LINEAR, keys.interpolations)
                changed[curve] = keys._replace(values=keys.values - 360 * turns.cumsum(0, float), interpolations=kinds)
        curves = {axis: (curve, changed.get(curve, keys)) for axis, (curve, keys) in self.curves.items()}
        left = int(self._replace(curves=curves)._jumps(longest_jump)[2].sum())
        return changed, max(int(is_jump.sum()) - left, 0), left

    def keys_for(self, angles: Array, ticks: Array, on_frames: Array) -> tuple[Array, Array]:
        """Angles for linear keys at some of the ticks, and by how many radians those miss at every tick."""
        wanted = rotation_matrices(angles, self.order)

        def with_misses(keys: Array) -> tuple[Array, Array]:
            played = np.stack([np.interp(ticks, ticks[on_frames], column) for column in keys.T], 1)
            return keys, np.linalg.norm(rotation_matrices(played, self.order) - wanted, axis=(1, 2)) / np.sqrt(2)

        # The nearest angles are best past a gimbal lock, but would turn a fast spin backwards.
        followed = angles[on_frames]
        nearest = unrolled(followed, self.order, followed[0])
        turns = np.rint((followed - nearest) / 360)
        choices = [followed, nearest] if turns.any() and np.allclose(followed, nearest + 360 * turns) else [nearest]
        return min(map(with_misses, choices), key=lambda choice: choice[1].sum())

    def curves_for(self, angles: Array) -> dict[int, Curve]:
        """By axis. One that has no curve gets one only if it has to move."""
        (moving,) = np.nonzero(np.abs(angles - self.defaults).max(0) > _NOISE)
        missing = [axis for axis in moving.tolist() if axis not in self.curves]
        added = {axis: self.track.set_curve(AXES[axis], [0], [self.defaults[axis]]) for axis in missing}
        return {axis: curve for axis, (curve, _) in self.curves.items()} | added

    def _jumps(self, longest_jump: float) -> tuple[Array, Array, Array]:
        """The ticks of all keys, the angles there, and which steps between them are jumps."""
        keyed = np.unique(np.concatenate([keys.ticks for _, keys in self.curves.values()]))
        is_jump = self._are_jumps(poses := self._as_stored(keyed))
        if is_jump.any():
            is_jump &= (np.diff(keyed) <= longest_jump) & ~self._have(CONSTANT, keyed[:-1]).all(0)
        return keyed, poses, is_jump

    def _as_stored(self, ticks: Array) -> Array:
        angles = np.full((ticks.size, 3), self.defaults, float)
        for axis, (_, keys) in self.curves.items():
            angles[:, axis] = keys.at(ticks / keys.ticks_per_second)
        return angles

    def _have(self, interpolation: int, ticks: Array) -> Array:
        """Curves by ticks."""
        curves = [keys for _, keys in self.curves.values()]
        kinds = [keys.interpolations[np.maximum(keys.ticks.searchsorted(ticks, "right") - 1, 0)] for keys in curves]
        return np.asarray(np.array(kinds, np.int32) & interpolation != 0)

    def _are_jumps(self, poses: Array) -> Array:
        """Which steps change the angles by far more than the rotation, other than as part of a steady, fast spin."""
        steps = np.diff(poses, axis=0)
        ways = np.abs(steps).sum(1)
        (large,) = np.nonzero(ways > _DETOUR)
        is_jump = np.zeros(ways.size, bool)
        if not large.size:
            return is_jump
        start, end = (rotation_matrices(poses[at], self.order) for at in (large, large + 1))
        turns = np.degrees(np.arccos((((start * end).sum((1, 2)) - 1) / 2).clip(-1, 1)))
        is_jump[large] = (ways[large] - turns > _DETOUR) | (np.abs(steps[large]).max(1, initial=0) > 180)
        is_steady = np.abs(np.diff(steps, axis=0)).sum(1) < _DETOUR / 3
        return np.asarray(is_jump & ~(np.append(is_steady, False) | np.append(False, is_steady))[: ways.size])


def rotation_tracks(takes: Sequence[Take], keys: dict[Curve, Keys]) -> list[RotationTrack]:
    """The tracks that turn models."""
    found = []
    exact: set[Curve] = set()
    layers = {layer: None for take in takes for layer in take.layers}
    by_number = {layer for layer in layers if not (layer.is_base or layer.composes(_ROTATION))}
    for track in tracked(list({track: None for layer in layers for track in layer.tracks})):
        links = [link for link in track.scene_object.outgoing if not link.is_plain] if track.scene_object else []
        models = [one.parent for one in links if one.parent_property == _ROTATION and isinstance(one.parent, Model)]
        channels = [one for one in track.channels if one.curve in keys]
        beside = [one for model in models for one in model.tracks[_ROTATION]] if by_number else []
        adding = by_number.intersection(layer for one in beside for layer in one.layers)
        if len(models) < len(links) or any(_takes_a_share(layer, track) for layer in adding):
            exact.update(one.curve for one in channels)
        curves = {axis: (curve, keys[curve]) for axis, curve, _ in channels if axis is not None}
        if models and curves and all(np.isfinite(one.values).all() for _, one in curves.values()):
            users = {len(link.child.outgoing) for _, _, link in channels if link and link.child}
            model, is_free = models[0], len(links) == 1 and users == {1} and not adding
            defaults = track.defaults(model.props.vector(_ROTATION))
            found.append(RotationTrack(track, model, LocalSpace.of(model).order, defaults, curves, is_free, exact))
    return found


def _takes_a_share(layer: Layer, track: Track) -> bool:
    """Whether the layer's weight multiplies the track's numbers, so that a whole turn becomes part of one."""
    owner = layer.scene_object
    is_partial = layer.props.number("Weight", 100) < 100 or bool(owner and owner.tracks.get("Weight"))
    return is_partial and (layer in track.layers or layer.props.number("BlendMode") == PASSTHROUGH)
