"""Giving the transforms of takes fewer, linear keys, while no point in the world moves further than a tolerance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...caching import cached_property
from ...codec.arrays import Array
from ...progress import tracked
from ...scene.animation.curves import Curve
from ...scene.animation.fitting import is_sole_track, subdivided
from ...scene.animation.groups import grouped
from ...scene.animation.key_table import KeyTable
from ...scene.animation.keys import CONSTANT, CUBIC, Keys
from ...scene.animation.sampling import Samples
from ...scene.animation.takes import Take
from ...scene.animation.timing import Frames
from ...scene.animation.tracks import Track
from ...scene.models import Model
from ...scene.properties import ZERO
from ...scene.scene import Scene
from ...scene.space.decomposing import COLUMNS, ROTATION
from ...scene.space.hulls import hulls_of
from ...scene.space.transforms import PIVOTS
from ...tree.display import some_names
from .choosing import Choice, Lanes

_MOST_SAMPLES = 6_000_000  # models times moments, in one take; each takes about 400 bytes
_MOST_PIECES = 32  # of the stretch between two keys
_CURVED_STRIDE, _STRAIGHT_STRIDE = 8, 2  # moments from one frame to the next
_WIDE_TURN, _QUICK_TURN = 20, 45  # degrees from one key to the next


class _Lane(NamedTuple):
    model: Model
    columns: slice
    curves: dict[int, Curve]  # by axis
    is_mixed: bool  # as in `Lanes`


class Thinner:
    def __init__(self, scene: Scene, tolerance: float) -> None:
        """`tolerance` is in the file's unit."""
        self._scene, self._tolerance = scene, tolerance
        self._frame = Frames(scene.settings.clock).ticks_per_frame
        self._left: dict[str, list[str]] = {}  # the names of takes, by the reason
        self.error = 0.0  # the longest distance that a point has moved

    @property
    def notes(self) -> list[str]:
        return [f"did not thin {some_names(names)}: {reason}" for reason, names in self._left.items()]

    @np.errstate(all="ignore")  # a distance that is not finite counts as too long
    def thin(self) -> None:
        for take in tracked(list(self._scene.takes)):
            if reason := self._thin(take):
                self._left.setdefault(reason, []).append(take.name)

    @cached_property
    def _hulls(self) -> dict[Model, Array]:
        return dict(zip(self._scene.models, hulls_of(self._scene, self._scene.models), strict=True))

    def _thin(self, take: Take) -> str | None:
        """Returns the reason, if it cannot."""
        scene, layers = self._scene, take.layers
        if any(layer.props.number("Mute") or layer.props.number("Solo") for layer in layers):
            return "importers disagree on muted and solo layers"
        if any(len(found.outgoing) > 1 for layer in layers[:1] if (found := layer.scene_object)):
            return "the lowest layer serves several takes"
        keys, animated = _keys_of_models(take)
        if not (lanes := [lane for model in animated for lane in self._lanes(take, model, keys)]):
            return None
        turns = (keys[curve] for model in animated for curve in _turning_curves(take, model) if curve in keys)
        is_curved = any((one.interpolations == CUBIC).any() for one in keys.values())
        stride = _CURVED_STRIDE if is_curved or any(_has_turn(one, _WIDE_TURN) for one in turns) else _STRAIGHT_STRIDE
        frames = self._frames(keys)
        models = _with_relatives(scene, {lane.model for lane in lanes})
        if len(models) * frames.size * stride > _MOST_SAMPLES:
            return "too many frames; `takes --cut` makes shorter takes"
        ticks = subdivided(frames, np.full(frames.size - 1, stride, np.int64))
        hulls = np.array([self._hulls[model] for model in models], float)
        samples = Samples(take, models, hulls, ticks / scene.settings.ticks_per_second)
        choice = Choice(samples, _as_arrays(lanes, keys, models, frames, stride), ticks, stride, self._tolerance)
        self.error = max(self.error, choice.error)
        nodes = [curve.node for lane in lanes for curve in lane.curves.values()]
        rows, axes = np.array([(row, axis) for row, lane in enumerate(lanes) for axis in lane.curves], np.int64).T
        curves, moments = choice.is_key[rows].nonzero()
        KeyTable.linear(nodes, curves, ticks[moments], choice.values[rows[curves], axes[curves], moments]).write()
        return None

    def _lanes(self, take: Take, model: Model, keys: dict[Curve, Keys]) -> Iterator[_Lane]:
        """three.js needs the same key times on a track's channels. Its later versions take a rotation without that."""
        is_shaped = any(self._is_shaped(keys[curve]) for curve in _turning_curves(take, model) if curve in keys)
        offsets = PIVOTS if model.is_bone else (*PIVOTS, "PreRotation", "PostRotation")
        has_offsets = any(model.props.vector(name) != ZERO for name in offsets)
        for name, columns in COLUMNS.items():
            curves = _curves_to_thin(tracks[0], keys) if is_sole_track(tracks := take.tracks(model, name), take) else {}
            is_split = columns == ROTATION and len({keys[curve].ticks.tobytes() for curve in curves.values()}) > 1
            if not is_shaped or (columns == ROTATION and not is_split):
                for part in [{axis: curve} for axis, curve in curves.items()] if is_split else [curves]:
                    if any(keys[curve].ticks.size > 2 for curve in part.values()):
                        yield _Lane(model, columns, part, is_split or has_offsets)

    def _is_shaped(self, angle: Keys) -> bool:
        """Whether a key on another channel could come or go inside a wide turn, as it can between curved frames too.

        Blender works out the whole pose at each key of any channel, and takes the short way between those.
        """
        in_frame = np.where(angle.interpolations[:-1] == CUBIC, _QUICK_TURN, np.inf)
        return _has_turn(angle, np.where(np.diff(angle.ticks) > 1.5 * self._frame, _WIDE_TURN, in_frame))

    def _frames(self, keys: dict[Curve, Keys]) -> Array:
        """The times of all keys, and of the frames between those that are further apart."""
        ticks = np.unique(np.concatenate([one.ticks for one in keys.values()]))
        return np.unique(
            subdivided(ticks, np.rint(np.diff(ticks) / self._frame).clip(1, _MOST_PIECES).astype(np.int64))
        )


def _keys_of_models(take: Take) -> tuple[dict[Curve, Keys], list[Model]]:
    """The curves with two or more keys that animate a model, and the models."""
    curves: dict[Curve, None] = {}
    models: dict[Model, None] = {}
    for track in (track for layer in take.layers for track in tracked(layer.tracks)):
        for owner in found.users() if (found := track.scene_object) else ():
            if isinstance(owner, Model):
                models[owner] = None
                curves |= {channel.curve: None for channel in track.channels}
    groups = [(group.curves, keys) for group in tracked(grouped(curves)) if (keys := group.keys).ticks.size > 1]
    return {curve: keys.of_curves(row) for alike, keys in groups for row, curve in enumerate(alike)}, list(models)


def _turning_curves(take: Take, model: Model) -> list[Curve]:
    return [channel.curve for track in take.tracks(model, "Lcl Rotation") for channel in track.channels]


def _has_turn(angle: Keys, degrees: Array | float) -> bool:
    return bool((np.abs(np.diff(angle.values)) > degrees).any())


def _curves_to_thin(track: Track, keys: dict[Curve, Keys]) -> dict[int, Curve]:
    """None at all if one of them serves another track too, or if straight lines cannot stand for it."""
    curves: dict[int, Curve] = {}
    for axis, curve, link in track.channels:
        if own := keys.get(curve):
            is_step = (own.interpolations[:-1] & CONSTANT != 0) | (np.diff(own.ticks) == 0)
            is_odd = np.diff(own.values)[is_step].any() or not np.isfinite(own.values).all()
            is_shared = link and link.child and len(link.child.outgoing) > 1
            if axis is None or axis in curves or is_odd or is_shared or own.before.mode + own.after.mode != "CC":
                return {}
            curves[axis] = curve
    return curves


def _with_relatives(scene: Scene, chosen: set[Model]) -> list[Model]:
    """These models with all that is above and below them, from the top down."""
    below: dict[Model | None, None] = {}
    for model in scene.top_down(scene.models):
        if model in chosen or model.parent in below:
            below[model] = None
    return scene.top_down(list(filter(None, below)))


def _as_arrays(lanes: list[_Lane], keys: dict[Curve, Keys], models: list[Model], frames: Array, stride: int) -> Lanes:
    rows = {model: row for row, model in enumerate(models)}
    ticks = [np.concatenate([keys[curve].ticks for curve in lane.curves.values()]) for lane in lanes]
    return Lanes(
        np.array([rows[lane.model] for lane in lanes], np.int64),
        np.array([range(9)[lane.columns] for lane in lanes], np.int64),
        np.array([[axis in lane.curves for axis in range(3)] for lane in lanes], bool),
        frames.searchsorted(np.array([(own.min(), own.max()) for own in ticks], np.int64)) * stride,
        np.array([own.size for own in ticks], np.int64),
        np.array([lane.is_mixed for lane in lanes], bool),
    )
