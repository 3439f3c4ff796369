"""How large a scene is, and how far each model's influence goes: what turns an error in a transform into a distance."""

from collections.abc import Sequence

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ..models import Model
from ..scene import Scene
from .skinning import moved

_LEAST_REACH = 0.2  # of the scene's size: for the skin around a bone, or what a camera looks at
_SMALLEST_CHARACTER = 0.005


class Reach:
    """Measured once, at rest and in the world. It follows no edits."""

    @np.errstate(all="ignore")
    def __init__(self, scene: Scene) -> None:
        models = scene.top_down(scene.models)
        worlds = np.nan_to_num(scene.world_matrices(models), posinf=0, neginf=0)
        places = dict(zip(models, worlds[:, :3, 3], strict=True))
        self._scales: dict[Model | None, float] = dict(zip(models, largest_scales(worlds).tolist(), strict=True))
        self._radii, points = dict.fromkeys(models, 0.0), [worlds[:, :3, 3]]
        of_characters = [worlds[[model.is_bone for model in models], :3, 3]]
        for model, world in zip(tracked(models), worlds, strict=True):
            if (mesh := model.mesh) and (vertices := mesh.vertices).size:
                placed = np.nan_to_num(moved(vertices, world), posinf=0, neginf=0).T
                points.append(np.array([placed.min(1), placed.max(1)], float))
                of_characters += points[-1:] if mesh.skins else []
                self._radii[model] = float(np.linalg.norm(np.abs(points[-1] - places[model]).max(0)))
        # A scene of one point has no size, so it is taken for a meter wide.
        whole = _longest_side(points) or 100 / scene.settings.usable_unit
        # A sky or a far camera must not make the motion of a character coarse.
        self.size = max(_longest_side(of_characters) or whole, _SMALLEST_CHARACTER * whole)
        self._lengths: dict[Model | None, float] = {}
        for model in reversed(models):
            self._radii[model] = max(self._radii[model], _LEAST_REACH * self.size)
            if parent := model.parent:  # along the bones, since a limb can stretch out
                length = float(np.linalg.norm(places[model] - places[parent]))
                self._radii[parent] = max(self._radii[parent], length + self._radii[model])
                self._lengths[parent] = max(self.length(parent), length)

    def add_child(self, model: Model, below: Sequence[Model]) -> None:
        """Take in a new model that has no transform of its own, and is to carry those `below`."""
        self._scales[model] = self.scale(model.parent)
        self._radii[model] = max(self.size, *(self._radii[one] for one in below))

    def rescale(self, model: Model, factor: float) -> None:
        """Take in that lengths in the model's space have grown by a factor."""
        self._scales[model] = self.scale(model) / factor

    def scale(self, model: Model | None) -> float:
        """The length in the world of one unit in the model's space."""
        return self._scales.get(model) or 1.0

    def length(self, model: Model | None) -> float:
        """From the model to its furthest child, in the world."""
        return self._lengths.get(model, 0.0)

    def radius(self, model: Model) -> float:
        """Of all that the model moves, in its own space."""
        return self._radii.get(model, self.size) / self.scale(model)


def largest_scales(matrices: Array) -> Array:
    return np.asarray(np.linalg.norm(matrices[..., :3, :3], axis=-2).max(-1))


def _longest_side(points: list[Array]) -> float:
    joined = np.concatenate(points)
    return float(np.ptp(joined, axis=0).max()) if joined.size else 0.0
