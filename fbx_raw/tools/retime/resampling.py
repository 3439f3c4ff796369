"""Giving takes a linear key on each frame of a new rate, and measuring how far that moves anything."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint, tracked
from ...scene.animation.curves import Curve, stored_arrays, write_keys
from ...scene.animation.groups import MOST_CURVES, grouped
from ...scene.animation.keys import CONSTANT, CUBIC, LINEAR, MOST_KEYS, Keys
from ...scene.animation.takes import Take
from ...scene.animation.timing import Frames
from ...scene.models import Model
from ...scene.objects import SceneObject
from ...scene.scene import Scene
from ...scene.space.reach import Reach
from ...tree.display import counted, first_few
from .turning import RotationTrack, rotation_tracks

_HIGHEST_RATE = 10_000
_SLOWEST_BAKE = 10  # keys a second: those that are further apart were set by an animator, who means a spin
_MOST_MATRICES, _MOST_POINTS = 100_000, 500_000  # that are compared for one take
_NOISE = 1e-6  # of the scene's size
_STEPPED_TYPES = ("bool", "enum", "int", "integer", "visibility", "visibility inheritance")


class Resampler:
    """Sets the header's rate at once. The takes' keys were `old_frame` ticks apart, before a change of `speed`."""

    def __init__(self, scene: Scene, rate: float, old_frame: float, speed: float) -> None:
        if not 1 / _HIGHEST_RATE <= rate <= _HIGHEST_RATE:
            raise scene.document.error(f"`resample` takes a rate from {1 / _HIGHEST_RATE:g} to {_HIGHEST_RATE:,} fps")
        self._scene, self._reach, self._old_rate = scene, Reach(scene), scene.settings.frame_rate
        self._adopted = scene.settings.adopt()
        scene.settings.set_frame_rate(rate)
        self._frames, self._second = Frames(scene.settings.clock), scene.settings.ticks_per_second
        self._longest_jump = 1.01 * max(old_frame, self._second / _SLOWEST_BAKE) / speed
        self._worst, self._jumps = (0.0, ""), 0
        self._is_exact = True
        self._still_jumping: dict[str, None] = {}

    def notes(self, other_takes: int) -> list[str]:
        settings, (error, place) = self._scene.settings, self._worst
        if error:
            moved = f"the largest error found is {settings.describe_distance(error)}, {place}"
        elif self._is_exact:
            moved = "no model or vertex is displaced"
        else:
            moved = "values change between frames, but no model or vertex was found displaced"
        notes = [*self._adopted, f"resampled to {settings.frame_rate:g} fps; {moved}"]
        if self._jumps:
            notes.append(f"angles that wrapped or flipped between two keys now turn the short way ({self._jumps:,})")
        if self._still_jumping:
            names = first_few([f"`{name}`" for name in self._still_jumping], 5)
            notes.append(
                f"{names} may flip as before: angles that jump between two keys cannot be unrolled "
                "where layers add them number by number or other properties share them"
            )
        if other_takes and settings.frame_rate != self._old_rate:
            notes.append(
                f"{counted(other_takes, 'other take')} kept the same keys and seconds, but not the same frame numbers"
            )
        return notes

    def resample(self, takes: Sequence[Take], curves: Sequence[Curve], start: int, stop: int) -> tuple[int, int]:
        """Returns the takes' span, widened to whole frames. Keys outside it are resampled as well."""
        keyed = [(group.curves, keys) for group in tracked(grouped(curves)) if (keys := group.keys).ticks.size]
        first, last = self._whole_frames([start, stop])
        if keyed:
            lowest, highest = self._whole_frames([start, stop, *(t for _, one in keyed for t in one.ticks[[0, -1]])])
            if (highest - lowest + 1) * max(sum(len(alike) for alike, _ in keyed) / 50, 1) > MOST_KEYS:
                raise takes[0].node.error(f"{highest - lowest:,} frames are too many to resample; trim it first")
            numbers = np.arange(lowest, highest + 1, dtype=np.int64)
            self._replace_keys(takes, keyed, np.rint(numbers * self._frames.ticks_per_frame).astype(np.int64))
        return self._frames.tick(first), self._frames.tick(last)

    def _whole_frames(self, ticks: Sequence[int]) -> tuple[int, int]:
        return math.floor(self._frames.number(int(min(ticks)))), math.ceil(self._frames.number(int(max(ticks))))

    def _replace_keys(self, takes: Sequence[Take], keyed: list[tuple[list[Curve], Keys]], ticks: Array) -> None:
        probes = _probes([shared for _, shared in keyed], ticks)
        keys = {curve: shared.of_curves(row) for curves, shared in keyed for row, curve in enumerate(curves)}
        on_frames, seconds = probes.searchsorted(ticks), probes / self._second
        values: dict[Curve, Array] = {}
        misses = np.zeros(probes.size)  # roughly, to choose the moments at which the error is measured
        for rotation in rotation_tracks(takes, keys):
            checkpoint()
            if not rotation.is_free:
                keyed = self._unwrap(rotation, keys) + keyed
                continue
            if rotation.is_resampled(ticks):
                values |= {curve: own.values for curve, own in rotation.curves.values()}
                continue
            played, jumps = rotation.angles_at(probes, self._longest_jump)
            angles, radians = rotation.keys_for(played, probes, on_frames)
            curves = rotation.curves_for(angles)
            values |= {curve: angles[:, axis] for axis, curve in curves.items()}
            if all(_are_same(keys.get(curve), ticks, values[curve]) for curve in curves.values()):
                continue
            misses += self._lever(next(iter(curves.values()))) * np.degrees(radians)
            self._jumps += jumps
            # Nobody meant the poses inside a jump, so the error is measured against the short way round.
            for axis, curve in curves.items() if jumps else ():
                curve.keys = self._linear(probes, played[:, axis])
                keys.pop(curve, None)
        for alike, shared in tracked(keyed):
            rest = [row for row, curve in enumerate(alike) if curve not in values]
            for row, played in zip(rest, shared.of_curves(rest).at(seconds), strict=True):
                values[curve := alike[row]] = played[on_frames]
                if (missed := np.abs(np.interp(probes, ticks, values[curve]) - played)).any():
                    misses += self._lever(curve) * missed
        self._is_exact &= bool(misses.max() <= _NOISE * self._reach.size)
        moments = seconds[np.argsort(-misses, kind="stable")[: np.count_nonzero(misses)]]
        before = [self._places(take, moments) for take in takes] if moments.size else []
        self._write(keys, ticks, values)
        for take, places in zip(takes, before, strict=False):
            self._measure(take, moments, places)

    def _unwrap(self, rotation: RotationTrack, keys: dict[Curve, Keys]) -> list[tuple[list[Curve], Keys]]:
        """Returns the curves that it changed. A track that shares one of them may have done so already."""
        current = {axis: (curve, keys[curve]) for axis, (curve, _) in rotation.curves.items()}
        changed, closed, left = rotation._replace(curves=current).unwrapped(self._longest_jump)
        self._jumps += closed
        if left:
            self._still_jumping[rotation.model.name] = None
        for curve, unwrapped in changed.items():
            curve.keys = keys[curve] = unwrapped
        return [([curve], unwrapped) for curve, unwrapped in changed.items()]

    def _write(self, old: dict[Curve, Keys], ticks: Array, values: dict[Curve, Array]) -> None:
        changed: dict[int, list[Curve]] = {}  # by interpolation
        for curve in tracked(list(values)):
            if curve in old and self._is_stepped(curve, old[curve]):
                changed.setdefault(CONSTANT, []).append(curve)
            elif not _are_same(old.get(curve), ticks, values[curve]):
                changed.setdefault(LINEAR, []).append(curve)
        for interpolation, curves in changed.items():
            keys = self._linear(ticks, ticks)
            keys.interpolations[:] = interpolation
            for at in tracked(range(0, len(curves), MOST_CURVES)):
                some = curves[at : at + MOST_CURVES]
                keys = keys._replace(values=np.array([values[curve] for curve in some], float))
                write_keys(some, keys, stored_arrays(keys, self._second))

    def _linear(self, ticks: Array, values: Array) -> Keys:
        return Keys.linear(self._second, ticks / self._second, values)._replace(ticks=ticks)

    def _animated(self, curve: Curve) -> Iterator[tuple[SceneObject, str]]:
        found = self._scene.object_of(curve.node)
        for track in found.users("AnimationCurveNode") if found else ():
            yield from ((one.parent, one.parent_property) for one in track.outgoing if one.parent and not one.is_plain)

    def _is_stepped(self, curve: Curve, keys: Keys) -> bool:
        """A switch or a choice has no values in between."""
        if not (keys.interpolations[: max(keys.ticks.size - 1, 1)] & CONSTANT).all():
            return False
        nodes = (owner.props.node(name) or name for owner, name in self._animated(curve))
        return any(str(one if isinstance(one, str) else one.values[1]).lower() in _STEPPED_TYPES for one in nodes)

    def _lever(self, curve: Curve) -> float:
        """Roughly how far one unit of the curve moves things in the world."""
        reach = self._reach
        for owner, name in self._animated(curve):
            if isinstance(owner, Model) and name == "Lcl Translation":
                return reach.scale(owner.parent)
            if isinstance(owner, Model) and name in ("Lcl Rotation", "Lcl Scaling"):
                return reach.radius(owner) * reach.scale(owner) * (math.radians(1) if name == "Lcl Rotation" else 1)
        return reach.size / 1000  # as for a percent of a blend shape or of a layer

    def _places(self, take: Take, moments: Array) -> list[tuple[Model, Array]]:
        """The vertices of meshes and the origins of other models, at as many of the moments as is affordable."""
        scene = self._scene
        meshes = {model: len(mesh.vertices) for model in scene.models if (mesh := model.mesh)}
        models = [model for model in scene.models if not meshes.get(model)]  # a mesh's origin can be far from it
        origins = scene.world_matrices(models, take, moments[: _MOST_MATRICES // (len(models) + 1) + 1])[..., :3, 3]
        points = scene.world_points(
            list(meshes), take, moments[: _MOST_POINTS // (sum(meshes.values()) + 5 * len(scene.models) + 1) + 1]
        )
        return list(zip([*models, *meshes], [*origins[:, :, None], *points], strict=True))

    def _measure(self, take: Take, moments: Array, before: list[tuple[Model, Array]]) -> None:
        for (model, old), (_, new) in zip(before, self._places(take, moments), strict=True):
            errors = np.nan_to_num(np.linalg.norm(new - old, axis=2), posinf=0).max(1, initial=0)
            if errors.max() > max(self._worst[0], _NOISE * self._reach.size):
                frame = self._frames.number(moments[errors.argmax()] * self._second)
                self._worst = float(errors.max()), f"on `{model.name}` at frame {frame:.10g} of `{take.name}`"


def _are_same(old: Keys | None, ticks: Array, values: Array) -> bool:
    return bool(old and old.is_linear_on(ticks) and np.allclose(old.values, values, 1e-7, 1e-9))


def _probes(curves: Sequence[Keys], frames: Array) -> Array:
    """The ticks of the frames, and those between them where a straight line may be furthest from the curves."""
    own = [one.ticks for one in curves]
    distinct = own[:1] + [
        ticks for ticks, earlier in zip(own[1:], own, strict=False) if not np.array_equal(ticks, earlier)
    ]
    steps = [one.ticks[1:][one.interpolations[:-1] == CONSTANT] - 1000 for one in curves]
    keyed = np.unique(np.concatenate(distinct + steps)).clip(frames[0], frames[-1])
    parts = 4 if any((one.interpolations == CUBIC).any() for one in curves) else 2
    between = [frames[:-1] + np.diff(frames) * part // parts for part in range(1, parts)]
    return np.unique(np.concatenate([frames, *between, keyed[:: keyed.size // (8 * frames.size + 2000) + 1]]))
