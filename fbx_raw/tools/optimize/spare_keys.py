"""Keys that add nothing in any importer: those inside a stretch that is flat, or straight.

A curve keeps its first and its last key, so a constant track stays a track, and a take stays as long as its keys.
"""

from collections.abc import Hashable

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint, tracked
from ...scene.animation.key_table import KeyTable
from ...scene.animation.keys import CUBIC, LINEAR
from ...scene.animation.tangents import have_stated_slopes, interpolations_of
from ...scene.animation.tracks import TRANSFORM_TRACKS
from ...scene.objects import SceneObject
from ...scene.scene import Scene

_PARTS = {name: part for part, name in enumerate(TRANSFORM_TRACKS.values())}
_ROTATION = _PARTS["Lcl Rotation"]
_ROUNDING = 1.01 * 2.0**-23  # what a 32-bit real and its neighbours can be off together, as a share of their size
_KEYS_AT_ONCE = 1 << 15  # which stay in the processor's cache


def remove_spare_keys(scene: Scene) -> int:
    """Returns how many."""
    if not (curves := scene.objects("AnimationCurve")):
        return 0
    whole = KeyTable.read([curve.node for curve in curves])
    if not (hopeful := whole.curves[_are_in_line(whole)]).size:
        return 0
    groups, parts = _roles(scene, curves, np.unique(hopeful).tolist(), whole.is_sound)
    keys = whole.where(groups[whole.curves] >= 0)
    before = keys.counts
    while (is_spare := _are_spare(keys, groups[keys.curves], parts[keys.curves])).any():
        keys = keys.where(~is_spare)
    keys.where((keys.counts < before)[keys.curves]).write()
    return int(before.sum(dtype=np.int64)) - keys.ticks.size


def _roles(scene: Scene, curves: list[SceneObject], wanted: list[int], is_sound: Array) -> tuple[Array, Array]:
    """For each curve, its group and its part in that. A group is a model's transform in one layer, or another track.

    Only the groups of the `wanted` curves are numbered, and of those none that has a shared or a damaged curve.
    """
    rows = {curve: row for row, curve in enumerate(curves)}
    groups, parts = np.full(len(curves), -1, np.int64), np.zeros(len(curves), np.int64)
    tracks = {track: None for row in wanted for track in curves[row].users("AnimationCurveNode")}
    owners = {link.parent: None for track in tracks for link in track.outgoing if link.parent_property}
    members: dict[Hashable, list[tuple[int, int, bool]]] = {}
    for owner in tracked(list(filter(None, owners))):
        for link in owner.incoming:
            if (track := link.child) and track.kind == "AnimationCurveNode":
                part, is_own = _PARTS.get(link.parent_property), len(track.outgoing) <= 2
                own = [
                    (rows[one], part or 0, is_own and len(one.outgoing) == 1) for one in track.inputs("AnimationCurve")
                ]
                for key in [track] if part is None else [(owner, layer) for layer in track.users("AnimationLayer")]:
                    members.setdefault(key, []).extend(own)
    for number, group in enumerate(members.values()):
        if all(is_own and is_sound[row] for row, _, is_own in group):
            for row, part, _ in group:
                groups[row], parts[row] = number, part
    return groups, parts


def _are_in_line(keys: KeyTable) -> Array:
    """Which keys lie on the straight line between their neighbours."""
    found, count = np.zeros(keys.ticks.size, bool), keys.ticks.size
    for start in range(0, count - 2, _KEYS_AT_ONCE):
        checkpoint(start, count)
        stop = min(start + _KEYS_AT_ONCE, count - 2)
        before, own, after = (slice(start + step, stop + step) for step in range(3))
        found[own] = (keys.curves[before] == keys.curves[after]) & _lie_between(keys, before, own, after)
    return found


@np.errstate(all="ignore")  # where one curve ends and the next begins, the times can be equal
def _lie_between(keys: KeyTable, before: Array | slice, own: Array | slice, after: Array | slice) -> Array:
    first, last = keys.values[before].astype(np.float64), keys.values[after]
    shares = (keys.ticks[own] - keys.ticks[before]) / (keys.ticks[after] - keys.ticks[before])
    misses = np.abs(first + (last - first) * shares - keys.values[own])
    return np.asarray(misses <= _ROUNDING * np.maximum(np.abs(first), np.abs(last)))


def _are_spare(keys: KeyTable, groups: Array, parts: Array) -> Array:
    """The arrays here have a row for each key, or for the segment that starts at it."""
    flags, is_rotation = keys.flags[keys.attributes], parts == _ROTATION
    kinds, goes_on = interpolations_of(flags), np.diff(keys.curves, append=-1) == 0
    is_bent = (kinds == CUBIC) & keys.slots[keys.attributes, :2].any(1)
    moves = goes_on & (is_bent | (keys.values != np.roll(keys.values, -1)))
    moves_beside = _on_a_side(moves)
    # An automatic tangent would change with the distance to the next key.
    is_derived = ~have_stated_slopes(flags) & _on_a_side(goes_on & (kinds == CUBIC)) & moves_beside
    moments = _moments(groups, keys.ticks)
    # Importers that turn by quaternions take another way, or another speed, across a longer straight stretch.
    is_straight = (kinds == LINEAR) & ~is_rotation & (np.roll(moments, -1) == moments + 1)
    is_spare = _are_in_line(keys) & ~np.roll(is_derived, 1) & ~np.roll(is_derived, -1)
    is_spare &= ~moves_beside | (is_straight & np.roll(is_straight, 1))
    # Blender works out a model's whole pose at each of its keys, so inside a turn any key can shape the motion.
    (turns,) = (moves & is_rotation).nonzero()
    edges = [np.bincount(edge, minlength=moments.size + 1) for edge in (moments[turns] + 1, moments[turns + 1])]
    is_spare &= (edges[0] - edges[1]).cumsum(dtype=np.int64)[moments] == 0
    # three.js needs the same key times on the channels of a track that move, and on all three of a rotation.
    places, is_bound = moments * len(_PARTS) + parts, moves_beside | is_rotation
    rows = np.arange(moments.size, dtype=np.int64)
    while True:
        is_needed = np.zeros(moments.size * len(_PARTS), bool)
        is_needed[places[~is_spare]] = True
        is_spare &= ~(is_bound & is_needed[places])
        # A slow bend is in line at each key, and not from end to end.
        kept, sloping = rows[~is_spare], rows[is_spare & moves_beside]
        stretches = kept.searchsorted(sloping)
        bent = stretches[~_lie_between(keys, kept[stretches - 1], sloping, kept[stretches])]
        if not bent.size:
            return is_spare
        is_spare[sloping[np.isin(stretches, bent)]] = False


def _on_a_side(of_segments: Array) -> Array:
    return of_segments | np.roll(of_segments, 1)


def _moments(groups: Array, ticks: Array) -> Array:
    """A number for each key, which counts the distinct times of one group after another."""
    order, moments = np.lexsort((ticks, groups)), np.zeros(ticks.size, np.int64)
    moments[order[1:]] = ((np.diff(groups[order]) != 0) | (np.diff(ticks[order]) != 0)).cumsum(dtype=np.int64)
    return moments
