"""Bones as solids: a small diamond at each joint, and a long one from it to each of its children."""

from collections.abc import Sequence

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.models import Model

_CORNERS = 6  # the head, the tail, and four round the waist
_DIAMOND = np.array([(end, 2 + side, 2 + (side + 1) % 4) for end in (0, 1) for side in range(4)], np.int32)
_WAIST = 0.15  # of the way to the child
_GIRTH = 0.11  # of the length
_MOST_GIRTH = 0.011  # of the skeleton's size


class Bones:
    def __init__(self, models: Sequence[Model], worlds: Array) -> None:
        """`worlds` has a matrix for each model, in any pose, from which the solids get their thickness."""
        self.models = list(models)
        rows: dict[Model | None, int] = {model: row for row, model in enumerate(models)}
        links = [(rows[model.parent], rows[model]) for model in tracked(models) if model.parent in rows]
        self._heads, self._tails = np.array(links, np.int64).reshape(-1, 2).T
        places = np.nan_to_num(worlds[:, :3, 3], posinf=0, neginf=0)
        size = float(np.linalg.norm(np.ptp(places, axis=0))) if models else 0
        thickest = _MOST_GIRTH * size or 1.0
        lengths = np.linalg.norm(places[self._tails] - places[self._heads], axis=1)
        self._girths = (_GIRTH * lengths).clip(thickest / 8, thickest)[:, None]
        self._radii = np.full((len(models), 1), 0.8 * thickest, float)
        self._radii[self._tails] = 0.8 * self._girths
        self._owners = np.concatenate([np.arange(len(models), dtype=np.int64), self._heads]).repeat(len(_DIAMOND))
        firsts = _CORNERS * np.arange(len(models) + len(links), dtype=np.int32)
        self.triangles = (firsts[:, None, None] + _DIAMOND).reshape(-1, 3)
        self.pose(worlds)

    def pose(self, worlds: Array) -> None:
        places, (x, y, z) = worlds[:, :3, 3], np.eye(3)[:, None] * self._radii
        joints = np.stack([y, -y, x, z, -x, -z], 1) + places[:, None]
        heads, tails = places[self._heads], places[self._tails]
        steps, axes = tails - heads, _normalized(worlds[self._heads, :3, :3].swapaxes(1, 2))
        # The bone's own axis that is most across it, so that the solid rolls with the bone.
        across = axes[np.arange(len(axes), dtype=np.int64), np.abs(axes @ steps[:, :, None])[:, :, 0].argmin(1)]
        side = _normalized(np.cross(steps, across)) * self._girths
        other, waists = np.cross(_normalized(steps), side), heads + _WAIST * steps
        limbs = np.stack([heads, tails, waists + side, waists + other, waists - side, waists - other], 1)
        self.points = np.concatenate([joints, limbs]).reshape(-1, 3).astype(np.float32)

    def model_of(self, triangle: int) -> Model:
        return self.models[int(self._owners[triangle])]

    def triangles_of(self, chosen: set[Model]) -> Array:
        return np.asarray(self.triangles[np.array([model in chosen for model in self.models], bool)[self._owners]])


def _normalized(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
