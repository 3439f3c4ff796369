"""Which way a model stands, going by its data rather than its header."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...scene.models import Model
from ...scene.scene import Scene
from ...scene.skeletons import LANDMARKS, landmarks_in
from ...scene.space.axes import Direction, right_handed
from ...scene.space.boxes import Box, extents_of

_FLOOR_SHARE = 0.01  # of the extent
_CLEARLY_ALONG = 0.8  # a cosine
# Shares of the distance from feet to head.
_SHORTEST_LEGS = 0.25
_HIGHEST_ANKLE = 0.12
_THINNEST_BODY = 0.02

_UP_AXES = (Direction(1, 1), Direction(2, 1))  # no program has another


class Stance(NamedTuple):
    up: Direction
    front: Direction | None = None
    stature: float | None = None  # of a human skeleton, from feet to head, in the file's numbers

    @property
    def is_human(self) -> bool:
        return self.stature is not None


def stance_of(scene: Scene, box: Box | None) -> Stance | None:
    """By an upright human skeleton, or else by the one axis on which the box starts at 0."""
    bones, frame = landmarks_in(scene.models), scene.settings.frame
    if "hips" in bones and "head" in bones:
        places = dict(zip(bones, scene.world_matrices(list(bones.values()))[:, :3, 3], strict=True))
        stance = _straight_body(places)
        if stance and frame and stance.up == frame.up:
            return stance
        if stance and stance.up in _UP_AXES and _is_upright_at_rest(bones, places, stance):
            return stance
        # An animal, or someone who lies or sits. Where the box starts says little about those.
        return _floor_stance(box, [frame.up] if frame else [])
    return _floor_stance(box, _UP_AXES)


def _floor_stance(box: Box | None, ups: Collection[Direction]) -> Stance | None:
    sides = enumerate(zip(box[0], extents_of(box), strict=True)) if box else ()
    floors = [Direction(axis, 1) for axis, (low, extent) in sides if extent and abs(low) <= _FLOOR_SHARE * extent]
    return Stance(floors[0]) if len(floors) == 1 and floors[0] in ups else None


def _straight_body(places: dict[str, Array]) -> Stance | None:
    """The legs have to go on where the spine ends, as an animal's do not."""
    hips, head = places["hips"], places["head"]
    legs = [places[name] for name in ("left_foot", "right_foot", "left", "right") if name in places][:2]
    up = _direction(head - hips)
    if not (up and legs):
        return None
    feet = np.mean(legs, 0)
    stature = up.sign * float((head - feet)[up.axis])
    if _direction(hips - feet) != up or abs((hips - feet)[up.axis]) < _SHORTEST_LEGS * stature:
        return None
    across = _direction(places["left"] - places["right"]) if "left" in places and "right" in places else None
    fronts = [Direction(axis, sign) for axis in range(3) for sign in (1, -1) if axis != up.axis]
    return Stance(up, next((front for front in fronts if right_handed(up, front).right == across), None), stature)


def _is_on_its_feet(stance: Stance, places: dict[str, Array]) -> bool:
    """Its feet are at 0, and it is not wholly above the floor that the other up axis would have."""
    if not stance.stature:
        return False
    lowest = np.min(list(places.values()), 0) / stance.stature
    (other,) = (up.axis for up in _UP_AXES if up != stance.up)
    return bool(-_THINNEST_BODY <= lowest[stance.up.axis] <= _HIGHEST_ANKLE and lowest[other] < _THINNEST_BODY)


def _is_upright_at_rest(bones: dict[str, Model], places: dict[str, Array], stance: Stance) -> bool:
    """A clip stores one of its frames as the pose, so there only the pose that the skin was bound in counts."""
    bound = {name: place for name, bone in bones.items() if (place := _bound_place(bone)) is not None}
    below = next((bound[name] for name in LANDMARKS if name in bound and name != "head"), None)
    if "head" not in bound or below is None:
        return _is_on_its_feet(stance, places) and not _is_animated(bones["hips"])
    is_hung_by_the_hips = bool(np.linalg.norm(places["hips"]) <= _THINNEST_BODY * (stance.stature or 0))
    return _direction(bound["head"] - below) == stance.up and (is_hung_by_the_hips or _is_on_its_feet(stance, places))


def _is_animated(bone: Model) -> bool:
    """MotionBuilder writes tracks that have no curve."""
    return any(track.channels for tracks in bone.tracks.values() for track in tracks)


def _bound_place(bone: Model) -> Array | None:
    matrix = next((cluster.bind_matrix for cluster in bone.clusters), None)
    return None if matrix is None else matrix[:3, 3]


def _direction(vector: Array) -> Direction | None:
    axis = int(np.abs(vector).argmax())
    is_clear = abs(vector[axis]) > _CLEARLY_ALONG * np.linalg.norm(vector)
    return Direction(axis, 1 if vector[axis] > 0 else -1) if is_clear else None
