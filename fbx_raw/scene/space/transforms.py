"""Where models stand, through the whole chain of pivots, rotations and inherited scale. Arrays have a row for each."""

from collections.abc import Callable, Sequence

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint
from ..animation.playback import Playback
from ..models import Model
from ..properties import ONE, ZERO
from ..property_table import PropertyTable
from ..scene import Scene
from .rotations import ORDERS, inverses, rotation_matrices

# `InheritType`
SCALE_BY_AXIS, PLAIN_PRODUCT, NO_PARENT_SCALE = range(3)
PIVOTS = ("RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot")

_NO_PARENT = -1


def have_rotation_space(models: PropertyTable) -> Array:
    """Without it, the order and the rotations before and after are dormant."""
    is_active: Array = models.numbers("RotationActive") != 0
    if is_active.any():
        is_active &= models.numbers("RotationSpaceForLimitOnly") == 0
    return is_active


def rotation_orders(models: PropertyTable) -> Array:
    """The rotation orders that are in effect, as reals."""
    return np.where(have_rotation_space(models), np.trunc(models.numbers("RotationOrder")), 0.0)


def rotations_of(models: PropertyTable) -> Array:
    rotations, is_active = rotation_matrices(models.vectors("Lcl Rotation")), have_rotation_space(models)
    if is_active.any():
        rotations[is_active] = active_rotations_of(models.where(is_active))
    return rotations


def active_rotations_of(models: PropertyTable) -> Array:
    """As they are with a rotation space."""
    angles, orders = models.vectors("Lcl Rotation"), np.trunc(models.numbers("RotationOrder"))
    rotations = rotation_matrices(angles)
    for order in set(range(1, len(ORDERS))).intersection(orders.tolist()):
        rotations[orders == order] = rotation_matrices(angles[orders == order], int(order))
    before, after = models.vectors("PreRotation"), models.vectors("PostRotation")
    has_sides = np.flatnonzero(before.any(1) | after.any(1))
    if has_sides.size:
        before, after = rotation_matrices(before[has_sides]), rotation_matrices(after[has_sides])
        rotations[has_sides] = before @ rotations[has_sides] @ inverses(after)
    return rotations


def geometry_matrices(models: PropertyTable) -> Array:
    """From each model's mesh to the model. Its children do not inherit this."""
    rotations = rotation_matrices(models.vectors("GeometricRotation"))
    return affine(rotations * models.vectors("GeometricScaling", ONE)[:, None], models.vectors("GeometricTranslation"))


def world_matrices(scene: Scene, models: Sequence[Model], playback: Playback) -> Array:
    """Models by times by 4 by 4."""
    ordered, count = scene.top_down(models), playback.seconds.size
    rows: dict[Model | None, int] = {model: row for row, model in enumerate(ordered)}
    parents = np.array([rows.get(model.parent, _NO_PARENT) for model in ordered], np.int64)[:, None]
    # Each time has a hierarchy of its own, so that all of them take one pass.
    parents = np.where(parents == _NO_PARENT, _NO_PARENT, parents * count + np.arange(count, dtype=np.int64))
    worlds = _matrices(playback.table(ordered), parents.ravel())
    return worlds.reshape(len(ordered), count, 4, 4).take([rows[model] for model in models], 0)


def local_matrices(models: Sequence[Model], playback: Playback) -> Array:
    """Models by times by 4 by 4."""
    parents = np.full(len(models) * playback.seconds.size, _NO_PARENT, np.int64)
    return _matrices(playback.table(models), parents).reshape(len(models), playback.seconds.size, 4, 4)


def _matrices(models: PropertyTable, parents: Array) -> Array:
    rotations, scales = rotations_of(models), models.vectors("Lcl Scaling", ONE)
    positions = _positions(models, rotations, scales)
    (children,) = (parents != _NO_PARENT).nonzero()
    if children.size:
        inherits = models.numbers("InheritType")
        is_plain = (inherits != SCALE_BY_AXIS) & (inherits != NO_PARENT_SCALE)
        scales = scales * _inherited_scales(scales, inherits, np.where(is_plain, _NO_PARENT, parents))
        # The chain leaves out each model's scale. It moves all its children, and shears those of a plain product.
        positions[children] *= scales[parents[children]]
        sheared = children[is_plain[children]]
        rotations[sheared] *= scales[parents[sheared], :, None]
    worlds = _chained(affine(rotations, positions), parents, np.matmul)
    worlds[:, :, :3] *= scales[:, None]
    return worlds


def affine(linear: Array, translation: Sequence[float] | Array = ZERO) -> Array:
    """One matrix, or a stack of them."""
    matrix = np.zeros((*linear.shape[:-2], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, translation, 1
    return matrix


def _positions(models: PropertyTable, rotations: Array, scales: Array) -> Array:
    """Of their origins, in their parents' spaces."""
    positions = models.vectors("Lcl Translation")
    if any(models.shared(name) != ZERO for name in PIVOTS):
        pivots = np.array([models.vectors(name) for name in PIVOTS], float)
        moved = np.flatnonzero(pivots.any((0, 2)))
        offset, pivot, scaling_offset, scaling_pivot = pivots[:, moved]
        inner = scaling_offset + scaling_pivot * (1 - scales[moved]) - pivot
        positions[moved] = positions[moved] + offset + pivot + (rotations[moved] @ inner[:, :, None])[:, :, 0]
    return positions


def _inherited_scales(scales: Array, inherits: Array, donors: Array) -> Array:
    """What a donor inherited, and for `SCALE_BY_AXIS` its own scale too."""
    takes_own = (inherits == SCALE_BY_AXIS) & (donors != _NO_PARENT)
    return _chained(np.where(takes_own[:, None], scales[donors], 1.0), donors, np.multiply)


def _chained(factors: Array, parents: Array, multiply: Callable[[Array, Array], Array]) -> Array:
    """Multiply each factor by all above it, in place. A round doubles their reach, so a long chain takes few."""
    above = parents.copy()
    while (rows := (above != _NO_PARENT).nonzero()[0]).size:
        reached = above[rows]
        factors[rows], above[rows] = multiply(factors[reached], factors[rows]), above[reached]
        checkpoint()
    return factors
