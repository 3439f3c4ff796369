"""Which way a model stands, going by its data rather than its header."""

import re
from typing import NamedTuple

import numpy as np

from ..codec.arrays import Array
from ..progress import tracked
from ..tree.node import Node
from .axes import Direction, right_handed
from .hierarchy import Hierarchy
from .meaning import plain_text
from .objects import name_of
from .transforms import world_matrices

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


def stance_of(hierarchy: Hierarchy, box: Array | None) -> Stance | None:
    """By a human skeleton, or else by the one axis along which the box starts at 0."""
    places = _landmarks(hierarchy)
    if "hips" in places and "head" in places and (up := _direction(places["head"] - places["hips"])):
        across = _direction(places["left"] - places["right"]) if "left" in places and "right" in places else None
        fronts = [Direction(axis, sign) for axis in range(3) for sign in (1, -1) if axis != up.axis]
        return Stance(up, next((front for front in fronts if right_handed(up, front).right == across), None), True)
    if box is None:
        return None
    extent = box[1] - box[0]
    floors = np.flatnonzero((extent > 0) & (np.abs(box[0]) <= _FLOOR_SHARE * extent)).tolist()
    return Stance(Direction(floors[0], 1), None, False) if len(floors) == 1 else None


def _landmarks(hierarchy: Hierarchy) -> dict[str, Array]:
    pattern = "|".join(f"(?P<{landmark}>{names})" for landmark, names in _LANDMARKS.items())
    bones: dict[str, Node] = {}
    for node in tracked([node for node, model in hierarchy.models.items() if model.is_bone]):
        match = re.fullmatch(pattern, re.sub("[^a-z]", "", _RIG_PREFIX.sub("", plain_text(name_of(node))).lower()))
        if match and match.lastgroup:
            bones.setdefault(match.lastgroup, node)
    return dict(zip(bones, world_matrices(hierarchy, list(bones.values()))[:, :3, 3], strict=True)) if bones else {}


def _direction(vector: Array) -> Direction | None:
    axis = int(np.abs(vector).argmax())
    is_clear = abs(vector[axis]) > _CLEARLY_ALONG * np.linalg.norm(vector)
    return Direction(axis, 1 if vector[axis] > 0 else -1) if is_clear else None
