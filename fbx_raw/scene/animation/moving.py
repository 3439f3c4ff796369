"""Changing how models move: exactly where their curves allow that, and else with fitted keys."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ...codec.arrays import Array
from ...tree.display import some_names
from ..models import Model
from ..scene import Scene
from ..space.decomposing import COLUMNS, NOISE, LocalSpace, channels_of
from ..space.reach import Reach, largest_scales
from .building import replace_curves
from .fitting import TOLERANCE, Fit, fit, goes_on, is_sole_track, key_ticks, write_fits
from .keys import CUBIC, Keys
from .playback import Playback
from .takes import Take
from .tracks import AXES, Track

# A model's local matrices, at the times of a playback.
Placement: TypeAlias = Callable[[Playback], Array]

_EXACT = 3 * NOISE  # of the scene's size


class ChannelMap(NamedTuple):
    """New channels as a linear function of the old ones, which curves can follow without new keys."""

    linear: Array  # 9 by 9
    offset: Array

    @classmethod
    def of(cls, translation: Array, scale: float = 1.0) -> "ChannelMap":
        """`translation` is 4 by 4. What is only noise in it is dropped, so that a quarter turn mixes no curves."""
        linear, mixing = np.diag(np.repeat([1, 1, scale], 3)).astype(np.float64), translation[:3, :3]
        linear[:3, :3] = np.where(np.abs(mixing) > NOISE * np.abs(mixing).max(), mixing, 0)
        return cls(np.where(np.abs(linear - 1) <= 1e-12, 1, linear), np.append(translation[:3, 3], np.zeros(6)))

    def applied_to(self, channels: Array) -> Array:
        return np.asarray(channels @ self.linear.T + self.offset)


class _TrackEdit(NamedTuple):
    track: Track
    defaults: list[float]
    curves: dict[int, Keys]


class Mover:
    """Plans first and writes afterwards, since the new motion is worked out from the old."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.reach = scene, Reach(scene)
        self.error = 0.0  # the greatest distance that fitted keys have left
        self.scaled_bones: list[Model] = []  # which have had to take on a scale
        self._fits: list[Fit] = []
        self._has_new_keys = self._is_repeating = False
        self._edits: list[_TrackEdit] = []

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._has_new_keys:
            notes.append(f"new keys follow the motion to within {self.scene.settings.describe_distance(self.error)}")
        if self._is_repeating:
            notes.append("curves that went on beyond their keys are now followed only for the length of their take")
        if self.scaled_bones:
            names = some_names([bone.name for bone in self.scaled_bones])
            notes.append(f"a scale stays on {names}, which Blender's importers drop from a bone")
        return notes

    def plan(
        self,
        space: LocalSpace,
        take: Take,
        placement: Placement,
        sources: Sequence[Keys],
        guess: ChannelMap | None = None,
        parent_scale: float | None = None,
        tolerance: float = TOLERANCE,
    ) -> Fit | None:
        """For the model of `space`, as in `fit`. Returns None if `guess` turns out to give the same motion."""
        model = space.model
        unit = self.reach.scale(model.parent) if parent_scale is None else parent_scale
        if guess and (edits := _mapped_tracks(model, take, guess)) is not None:
            ticks = key_ticks(take, sources)
            seconds = np.append(ticks, ticks[:-1] + 0.37 * np.diff(ticks)) / self.scene.settings.ticks_per_second
            playback = Playback(take, seconds)
            misses = space.matrices(guess.applied_to(channels_of(model, playback))) - placement(playback)
            errors = np.linalg.norm(misses[:, :3, 3], axis=1) + self.reach.radius(model) * largest_scales(misses)
            if unit * errors.max() <= _EXACT * self.reach.size:
                self._edits += edits
                return None

        def motion(seconds: Array) -> Array:
            return placement(Playback(take, seconds))

        fitted = fit(
            model,
            take,
            motion,
            sources,
            self.reach,
            space=space,
            parent_scale=unit,
            tolerance=tolerance,
            may_curve=True,
        )
        self._fits.append(fitted)
        if not fitted.unchanged.all():
            self._has_new_keys = True
            self._is_repeating |= goes_on(sources)
        self.error = max(self.error, fitted.error)
        return fitted

    def write(self) -> None:
        for track, defaults, curves in self._edits:
            if defaults != track.defaults(defaults) or len(track.stated_defaults) < len(AXES):
                track.set_defaults(defaults)
            replace_curves(track, curves)
        write_fits(self._fits)
        self._fits, self._edits = [], []


def _mapped_tracks(model: Model, take: Take, change: ChannelMap) -> list[_TrackEdit] | None:
    """None if the curves cannot follow the change as they are."""
    edits, stored = [], channels_of(model, Playback())[0]
    for name, columns in COLUMNS.items():
        linear, offset = change.linear[columns, columns], change.offset[columns]
        changed = np.flatnonzero((linear != np.eye(3)).any(1) | (offset != 0)).tolist()
        if not (changed and (tracks := take.tracks(model, name))):
            continue
        if not is_sole_track(tracks, take):
            return None
        (track,) = tracks
        old = {axis or 0: keys for axis, curve, _ in track.channels if (keys := curve.keys).ticks.size}
        defaults = track.defaults(stored[columns].tolist())
        starts = linear @ [old[axis].values[0] if axis in old else defaults[axis] for axis in range(3)] + offset
        curves = {}
        for axis in changed if old else ():
            terms = [(linear[axis, source], keys) for source, keys in old.items() if linear[axis, source]]
            if (summed := _sum(terms, starts[axis], old.get(axis) or next(iter(old.values())))) is None:
                return None
            curves[axis] = summed
        new_defaults = np.where(np.isin(range(3), changed), starts, defaults) + 0.0
        edits.append(_TrackEdit(track, new_defaults.tolist(), curves))
    return edits


def _sum(terms: list[tuple[float, Keys]], start: float, like: Keys) -> Keys | None:
    """Of multiples of curves, shifted to begin at `start`. None unless those that move have their keys alike."""
    moving = [(factor, keys) for factor, keys in terms if _moves(keys)]
    if not moving:
        seconds = np.unique(like.ticks[[0, -1]]) / like.ticks_per_second
        return Keys.linear(like.ticks_per_second, seconds, np.full(seconds.size, start, float))
    first = moving[0][1]
    if not all(_are_alike(keys, first) for _, keys in moving[1:]):
        return None
    values = np.sum([factor * keys.values for factor, keys in moving], 0)
    slopes = np.sum([factor * keys.slopes for factor, keys in moving], 0)
    return first._replace(values=values + (start - values[0]), slopes=slopes + 0.0)


def _moves(keys: Keys) -> bool:
    return bool(np.ptp(keys.values) or keys.slopes[:-1][keys.interpolations[:-1] == CUBIC].any())


def _are_alike(one: Keys, other: Keys) -> bool:
    names = "ticks", "interpolations", "weights", "before", "after"
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in names)
