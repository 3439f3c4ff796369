"""Keys that make a model move as a function of time says, between the keys too."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint
from ..models import Model
from ..properties import ONE, ZERO
from ..space.decomposing import COLUMNS, NOISE, ROTATION, SCALING, LocalSpace, channels_of
from ..space.reach import Reach, largest_scales
from .building import NewTrack, add_tracks, detach, replace_curves
from .keys import CONSTANT, CONSTANT_NEXT, CUBIC, LINEAR, LONGEST_FRAME, USUAL_WEIGHT, Keys
from .playback import Playback
from .takes import Take
from .tracks import Track

# From a flat array of seconds to a local matrix for each.
Motion: TypeAlias = Callable[[Array], Array]

TOLERANCE = 2.5e-5  # of the scene's size

_PROBES = np.array(
    [0, 0.21, 0.5, 0.83], float
)  # shares of a segment; uneven, so that no steady spin hides between them
_INSTANT = 4e-6  # seconds: the shortest segment, across which a value steps
_MOST_PIECES, _MOST_ROUNDS, _MOST_FRAMES = 16, 12, 30_000
_MOST_ADDED, _MOST_ADDED_EACH = 20_000, 32  # keys: in any case, and for each that the sources have


class Fit(NamedTuple):
    """Keys for a model's nine channels in one take. Nothing changes until they are written."""

    space: LocalSpace
    take: Take
    ticks: Array
    channels: Array  # keys by 9
    steps: Array  # which keys hold their values until the next
    unchanged: Array  # which channels keep their curves
    error: float  # the greatest distance in the world that is left, in the file's unit
    slopes: Array | None = None  # keys by 9 by 2, if the keys are cubic

    def keys(self, column: int, chosen: slice | list[int] = slice(None)) -> Keys:
        ticks, kinds = self.ticks[chosen], np.where(self.steps[chosen], CONSTANT, LINEAR).astype(np.int32)
        rate, flat = self.take.scene.settings.ticks_per_second, np.zeros((ticks.size, 2))
        keys = Keys(rate, ticks, self.channels[chosen, column], kinds, flat, flat + USUAL_WEIGHT)
        if self.slopes is None or not self.slopes[:, column].any():
            return keys
        return keys._replace(interpolations=np.full_like(kinds, CUBIC), slopes=self.slopes[chosen, column])

    def matrices(self, seconds: Array) -> Array:
        """The local matrices that the keys give."""
        return self.space.matrices(np.stack([self.keys(column).at(seconds) for column in range(9)], 1))


def transform_keys(models: Iterable[Model], take: Take) -> list[Keys]:
    """The keys of the curves that move these models in the take."""
    tracks = (track for model in models for name in COLUMNS for track in take.tracks(model, name))
    curves = {channel.curve: None for track in tracks for channel in track.channels}
    return [keys for curve in curves if (keys := curve.keys).ticks.size]


def fit(
    model: Model,
    take: Take,
    motion: Motion,
    sources: Sequence[Keys],
    reach: Reach,
    *,
    space: LocalSpace | None = None,
    parent_scale: float | None = None,
    tolerance: float = TOLERANCE,
    may_curve: bool = False,
) -> Fit:
    """Starts from the key times of `sources`, the curves that `motion` comes from, and adds keys where they are needed.

    For a model that is about to change, `space` is the one that it will have, and `parent_scale` the length in the
    world of one unit of its translation. With `may_curve`, a baked clip gets cubic keys rather than more keys, if that
    is enough. Readers that take every curve as linear are then still right on each frame.
    """
    space, rate = space or LocalSpace.of(model), model.scene.settings.ticks_per_second
    unit, radius = reach.scale(model.parent) if parent_scale is None else parent_scale, reach.radius(model)
    allowed, instant = tolerance * reach.size, round(_INSTANT * rate)
    ticks = key_ticks(take, sources)
    most_keys = _MOST_ADDED + _MOST_ADDED_EACH * ticks.size
    can_be_mixed = [is_sole_track(take.tracks(model, name), take) for name in COLUMNS]

    def errors_of(played: Array, wanted: Array) -> Array:
        misses = space.matrices(played) - wanted
        return np.asarray(unit * (np.linalg.norm(misses[:, :3, 3], axis=1) + radius * largest_scales(misses)))

    for rounds_left in reversed(range(_MOST_ROUNDS)):
        checkpoint()
        spans = np.diff(ticks)
        is_step = spans <= instant
        probes = np.append(
            ticks[:-1, None] + (np.where(is_step, 0, spans)[:, None] * _PROBES).astype(np.int64), ticks[-1]
        )
        wanted, old = motion(probes / rate), channels_of(model, Playback(take, probes / rate))
        exact = space.channels(wanted, old)
        # What a change of 1 in each channel does to the farthest point.
        levers = unit * np.repeat([1, np.radians(radius * largest_scales(wanted).max()), radius], 3)
        unchanged = np.abs(exact - old).max(0) * levers <= NOISE * reach.size
        channels = exact[:: _PROBES.size]
        shares = (probes[:-1].reshape(-1, _PROBES.size) - ticks[:-1, None]) / spans[:, None]
        between = channels[:-1, None] + np.diff(channels, axis=0)[:, None] * shares[:, :, None]
        played = np.vstack([between.reshape(-1, 9), channels[-1:]]).astype(np.float32).astype(np.float64)
        kept = _kept(unchanged, np.ptp(exact, axis=0) * levers > NOISE * reach.size, can_be_mixed)
        errors = errors_of(np.where(kept, old, played), wanted)
        # More keys do nothing about rounding, which shows at the keys themselves.
        at_keys, worst = errors[:: _PROBES.size], errors[:-1].reshape(-1, _PROBES.size).max(1, initial=0)
        excess = worst / (allowed + 2 * at_keys.max())
        pieces = np.where(excess > 1, np.ceil(1.1 * np.sqrt(excess)).clip(2, _MOST_PIECES), 1).astype(np.int64)
        if not (rounds_left and ticks.size <= pieces.sum() <= most_keys):
            break
        if may_curve and not is_step.any():
            is_straight = np.abs(exact[:-1] - between.reshape(-1, 9)).max(0) * levers <= NOISE * reach.size
            bends, slopes = _bends(exact, between, spans / rate)
            played[:-1] += bends * ~is_straight
            if (error := float(errors_of(np.where(kept, old, played), wanted).max())) <= allowed:
                channels = _steadied(channels, levers, reach)
                slopes[:, is_straight] = 0
                return Fit(space, take, ticks, channels, np.zeros(ticks.size, bool), kept, error, slopes)
        ticks, may_curve = np.unique(subdivided(ticks, pieces)), False
    # A step needs no key of its own after a segment in which nothing moves.
    is_still = (np.abs(np.diff(channels, axis=0)) * levers).max(1, initial=0) <= NOISE * reach.size
    steps, is_spare = np.append(is_step, False), np.zeros(ticks.size, bool)
    is_spare[1:-1] = is_still[:-1] & is_step[1:] & ~is_step[:-1]
    steps[:-1] |= is_spare[1:]
    channels = _steadied(channels, levers, reach)
    return Fit(space, take, ticks[~is_spare], channels[~is_spare], steps[~is_spare], kept, float(errors.max()))


def _steadied(channels: Array, levers: Array, reach: Reach) -> Array:
    """With one value in each channel that changes only by noise."""
    return np.where(np.ptp(channels, axis=0) * levers <= NOISE * reach.size, channels[0], channels)


def _bends(exact: Array, straight: Array, seconds: Array) -> tuple[Array, Array]:
    """Cubics through each segment's ends and outer probes: how far they are off the line at all probes, and slopes.

    That leaves the middle probe to judge them by. A segment that is longer than a frame stays straight.
    """
    rest, outer = 1 - _PROBES, [1, 3]
    shapes = np.stack([_PROBES * rest**2, -(_PROBES**2) * rest], 1)  # what each end's slope adds
    gaps = np.where(seconds[:, None, None] <= LONGEST_FRAME, exact[:-1].reshape(straight.shape) - straight, 0)
    factors = np.linalg.inv(shapes[outer]) @ gaps[:, outer]
    slopes = (factors + np.diff(exact[:: _PROBES.size], axis=0)[:, None]) / seconds[:, None, None]
    return (shapes @ factors).reshape(-1, 9), np.concatenate([slopes, np.zeros((1, 2, 9))]).swapaxes(1, 2)


def _kept(unchanged: Array, moves: Array, can_be_mixed: list[bool]) -> Array:
    """three.js needs the same key times on the channels of a track that move, and on all three of a rotation."""
    kept = unchanged.copy()
    for columns, is_mixable in zip(COLUMNS.values(), can_be_mixed, strict=True):
        if columns == ROTATION or not is_mixable:
            kept[columns] = unchanged[columns].all()
        elif (moves & ~unchanged)[columns].any():
            kept[columns] &= ~moves[columns]
    return kept


def is_sole_track(tracks: list[Track], take: Take) -> bool:
    """Whether a property's tracks are just one, in the lowest layer, which serves nothing else."""
    return [track.layers for track in tracks] == [take.layers[:1]] and not tracks[0].is_shared


def key_ticks(take: Take, sources: Sequence[Keys]) -> Array:
    """The times of all these keys, and of the other side of each step. Curves that go on add the take's frames."""
    clock = take.scene.settings.clock
    parts, instant = [], round(_INSTANT * clock.ticks_per_second)
    for keys in sources:
        ticks = keys.ticks
        if keys.ticks_per_second != clock.ticks_per_second:
            ticks = np.rint(ticks * (clock.ticks_per_second / keys.ticks_per_second)).astype(np.int64)
        kinds = np.where((np.diff(keys.values) != 0) & (np.diff(ticks) > instant), keys.interpolations[:-1], LINEAR)
        parts += [ticks, ticks[1:][kinds == CONSTANT] - instant, ticks[:-1][kinds == CONSTANT_NEXT] + instant]
    if not parts:
        parts.append(np.array(take.tick_span[:2], np.int64))
    elif goes_on(sources):
        parts.append(frame_ticks(take))
    return np.unique(np.concatenate(parts))


def goes_on(sources: Sequence[Keys]) -> bool:
    """Whether a curve repeats or keeps its slope beyond its keys."""
    return any(end.mode != "C" for keys in sources for end in (keys.before, keys.after))


def frame_ticks(take: Take) -> Array:
    clock, (start, stop, _) = take.scene.settings.clock, take.tick_span
    frames = round((stop - start) / (clock.ticks_per_frame or clock.ticks_per_second / 30))
    return np.rint(np.linspace(start, stop, min(max(frames, 1), _MOST_FRAMES) + 1)).astype(np.int64)


def subdivided(ticks: Array, pieces: Array) -> Array:
    """With the stretch after each tick in so many pieces. Ticks repeat where it is too short for that."""
    segments = np.arange(pieces.size, dtype=np.int64).repeat(pieces)
    numbers = np.arange(segments.size, dtype=np.int64) - (pieces.cumsum(dtype=np.int64) - pieces)[segments]
    return np.append(ticks[segments] + np.diff(ticks)[segments] * numbers // pieces[segments], ticks[-1])


def write_fits(fits: Iterable[Fit]) -> None:
    """Into each take's lowest layer. Call `stand` first: a model that stays in its rest pose gets no track."""
    added: list[NewTrack] = []
    for one in fits:
        for name, columns in COLUMNS.items():
            added += _write_property(one, name, columns)
    add_tracks(added)


def _write_property(fitted: Fit, name: str, columns: slice) -> list[NewTrack]:
    """Returns the track to add, if there is none to change."""
    model, take, values = fitted.space.model, fitted.take, fitted.channels[:, columns]
    layers, stored = take.layers, model.props.vector(name, ONE if columns == SCALING else ZERO)
    tracks, moves = take.tracks(model, name), np.ptp(values, axis=0) > 0
    if fitted.slopes is not None:
        moves |= fitted.slopes[:, columns].any((0, 2))
    if tracks:
        is_stated = [axis in tracks[0].stated_defaults for axis in range(3)]
        is_kept = fitted.unchanged[columns] & (is_stated | moves | np.isclose(values[0], stored, NOISE, 1e-9))
    else:
        is_kept = np.full(3, not moves.any() and np.allclose(values[0], stored, NOISE, 1e-9), bool)
    if is_kept.all():
        return []
    base = layers[0] if layers else take.add_layer("BaseLayer")
    if any(layer.props.number("Solo") for layer in layers[1:]) or base.props.number("Mute"):
        raise take.node.error("its lowest layer is switched off, so new keys would not play")
    stays = is_sole_track(tracks, take)
    chosen = slice(None) if (moves[~is_kept] if stays else moves).any() else sorted({0, fitted.ticks.size - 1})
    if stays:
        changed = np.flatnonzero(~is_kept).tolist()
        replace_curves(tracks[0], {axis: fitted.keys(columns.start + axis, chosen) for axis in changed})
        return []
    for track in tracks:
        detach(track, model, name)
    return [NewTrack(base, model, name, [fitted.keys(columns.start + axis, chosen) for axis in range(3)])]
