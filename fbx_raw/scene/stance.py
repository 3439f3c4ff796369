"""Which way a model stands, going by its data rather than its header."""

import re
from typing import NamedTuple

import numpy as np

from ..codec.arrays import Array
from .axes import Direction, right_handed
from .transforms import Transforms

_LANDMARKS = {
    "hips": r"hips?|pelvis",
    "head": r"head",
    "left": r"(left|l)(upleg|upperleg|thigh)|(upleg|upperleg|thigh)(left|l)",
    "right": r"(right|r)(upleg|upperleg|thigh)|(upleg|upperleg|thigh)(right|r)",
}
_RIG_PREFIX = re.compile(r".*[:|]|^(bip|character|mixamorig|def|cc.?base)[0-9]*", re.IGNORECASE)
_FLOOR_SHARE = 0.01  # of the extent
_CLEARLY_ALONG = 0.8  # a cosine


class Stance(NamedTuple):
    up: Direction
    front: Direction | None
    is_human: bool


def stance_of(transforms: Transforms, box: Array | None) -> Stance | None:
    """By a human skeleton, or else by the one axis along which the box starts at 0."""
    places = _landmarks(transforms)
    if "hips" in places and "head" in places and (up := _direction(places["head"] - places["hips"])):
        across = _direction(places["left"] - places["right"]) if "left" in places and "right" in places else None
        fronts = [Direction(axis, sign) for axis in range(3) for sign in (1, -1) if axis != up.axis]
        return Stance(up, next((front for front in fronts if right_handed(up, front).right == across), None), True)
    if box is None:
        return None
    extent = box[1] - box[0]
    floors = np.flatnonzero((extent > 0) & (np.abs(box[0]) <= _FLOOR_SHARE * extent)).tolist()
    return Stance(Direction(floors[0], 1), None, False) if len(floors) == 1 else None


def _landmarks(transforms: Transforms) -> dict[str, Array]:
    pattern = re.compile("|".join(f"(?P<{landmark}>{names})" for landmark, names in _LANDMARKS.items()))
    places = {}
    for node in transforms.nodes:
        match = pattern.fullmatch(re.sub("[^a-z]", "", _RIG_PREFIX.sub("", transforms.network.names[node][1]).lower()))
        if match and match.lastgroup and match.lastgroup not in places and transforms.model(node).is_bone:
            places[match.lastgroup] = transforms.world(node)[:3, 3]
    return places


def _direction(vector: Array) -> Direction | None:
    axis = int(np.abs(vector).argmax())
    is_clear = abs(vector[axis]) > _CLEARLY_ALONG * np.linalg.norm(vector)
    return Direction(axis, 1 if vector[axis] > 0 else -1) if is_clear else None
