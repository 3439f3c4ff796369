"""Boxes around all that each model moves by itself. No point in a box moves further than one of its corners does."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ..arrays import natural_width, numbers_in
from ..meshes import Cluster, shape_channels_of
from ..models import Model
from ..objects import SceneObject
from ..property_table import PropertyTable
from ..scene import Scene
from .reach import Reach
from .skinning import moved
from .transforms import geometry_matrices

_CORNERS = np.array(list(product((False, True), repeat=3)), bool)
# Of the scene's size: how far around a bone or a null there is taken to be something.
_LEAST_UNSEEN, _MOST_UNSEEN = 0.01, 0.05


def hulls_of(scene: Scene, models: Sequence[Model]) -> Array:
    """Models by 4 by 8: the corners as columns, in each model's own space.

    A skinned vertex is in the box of each of its bones, and moves no further than the furthest of them takes it.
    A clip often has its skin in another file, so no box is empty. That of a camera or a light is as wide as the scene.
    """
    reach, points = Reach(scene), dict[Model | None, list[Array]]()
    for model in tracked(scene.models):
        for geometry in model.geometries:
            for owner, held in _held_points(model, geometry):
                points.setdefault(owner, []).append(held)
    hulls, has_skin = np.ones((len(models), 4, len(_CORNERS))), bool(scene.skins)
    for hull, model in zip(hulls, models, strict=True):
        unseen = _LEAST_UNSEEN if has_skin else _unseen_in_clip(model, reach)
        least = reach.size * (1 if model.is_aimed else 0 if model in points else unseen) / reach.scale(model)
        joined = np.concatenate([np.full((2, 3), least, float) * [[-1], [1]], *points.get(model, ())])
        hull[:3] = np.where(_CORNERS, joined.max(0), joined.min(0)).T
    return hulls


def _unseen_in_clip(model: Model, reach: Reach) -> float:
    """A finger has less around it than a thigh. A null may carry anything, such as a sword."""
    if not model.is_bone:
        return _MOST_UNSEEN
    length = max(reach.length(model), reach.length(model.parent))  # a twist bone lies at the start of its parent
    return min(max(length / reach.size, _LEAST_UNSEEN), _MOST_UNSEEN)


def _held_points(model: Model, geometry: SceneObject) -> Iterator[tuple[Model | None, Array]]:
    """For the model and each bone of its skin, the least and the greatest corner of what that one holds."""
    node = geometry.node.find("Vertices") or geometry.node.find("Points")
    if not (node and node.array_shape):
        return
    width, numbers = max(3, natural_width(node)), np.nan_to_num(node.values[0], posinf=0, neginf=0)
    points = numbers[: numbers.size - numbers.size % width].reshape(-1, width)[:, :3]
    offset, swell = geometry_matrices(PropertyTable([model.props]))[0], _swell(geometry, len(points))
    is_loose = np.ones(len(points), bool)
    holders: list[tuple[Model | None, Array, Array]] = []
    for cluster in (one for skin in geometry.inputs("Deformer", "Skin") for one in skin.inputs()):
        if isinstance(cluster, Cluster) and cluster.bone:
            indices, weights = cluster.weights
            indices = indices[(weights != 0) & (indices >= 0) & (indices < len(points))]
            holders.append((cluster.bone, indices, cluster.mesh_to_bone @ offset))
            is_loose[indices] = False
    for owner, indices, matrix in [*holders, (model, np.flatnonzero(is_loose), offset)]:
        if indices.size:
            placed, margins = moved(points[indices], matrix), swell[indices] @ np.abs(matrix[:3, :3]).T
            yield owner, np.array([(placed - margins).min(0), (placed + margins).max(0)], float)


def _swell(geometry: SceneObject, count: int) -> Array:
    """How far all blend shapes together can take each point, along each axis."""
    swell, shapes = np.zeros((count, 3)), geometry.node.find_all("Shape")
    for shape in shapes + [one.node for channel in shape_channels_of(geometry) for one in channel.shapes]:
        indices, offsets = numbers_in(shape, "Indexes").astype(np.int64), numbers_in(shape, "Vertices")
        if offsets.size == 3 * indices.size:
            is_valid = (indices >= 0) & (indices < count)
            swell[indices[is_valid]] += np.abs(np.nan_to_num(offsets, posinf=0, neginf=0)).reshape(-1, 3)[is_valid]
    return swell
