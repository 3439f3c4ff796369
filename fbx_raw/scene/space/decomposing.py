"""From matrices back to a model's channels: its `Lcl` translation, rotation and scaling, as times by 9."""

from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ..animation.playback import Playback
from ..animation.tracks import TRANSFORM_TRACKS
from ..models import Model
from ..properties import ONE, ZERO
from .rotations import ORDERS, angles_in_order, rotation_matrices, unrolled
from .transforms import NO_PARENT_SCALE, PIVOTS, SCALE_BY_AXIS, affine, world_matrices

TRANSLATION, ROTATION, SCALING = slice(0, 3), slice(3, 6), slice(6, 9)
COLUMNS = dict(zip(TRANSFORM_TRACKS.values(), (TRANSLATION, ROTATION, SCALING), strict=True))

NOISE = 1e-6  # of a matrix's element, or a share of a length: keys are 32-bit reals
_ANGLE_NOISE = 5e-5  # degrees
_MOST_SHEAR = 4e-5


class LocalSpace(NamedTuple):
    """What stands between a model's channels and its local matrix."""

    model: Model
    order: int
    before: Array  # 3 by 3, as is the next
    after: Array  # the inverse of `PostRotation`
    pivots: Array  # a row for each of `PIVOTS`

    @classmethod
    def of(cls, model: Model) -> "LocalSpace":
        props, tracks = model.props, model.tracks
        for name in ("PreRotation", "PostRotation", *PIVOTS):
            if any(track.channels for track in tracks.get(name, ())):
                raise model.node.error(f"its `{name}` is animated, so its motion cannot be written anew")
        is_active = props.number("RotationActive") and not props.number("RotationSpaceForLimitOnly")
        sides = [props.vector(name) if is_active else ZERO for name in ("PreRotation", "PostRotation")]
        order = props.number("RotationOrder") if is_active else 0
        before, after = rotation_matrices(np.array(sides, float))
        pivots = np.array([props.vector(name) for name in PIVOTS], float)
        return cls(model, int(order) if 0 <= order < len(ORDERS) else 0, before, after.T, pivots)

    def matrices(self, channels: Array) -> Array:
        rotations, scales = self._rotations(channels), channels[:, SCALING]
        return affine(rotations * scales[:, None], channels[:, TRANSLATION] + self._pivot_shifts(rotations, scales))

    def channels(self, matrices: Array, near: Array) -> Array:
        """The channels that give these local matrices, which are in the order of their times. Shear is refused.

        `near` has channels for each time, or one row for all. It settles what a matrix leaves open: which axes are
        mirrored, and where the unrolled angles start. Its rotations stay as they are if all of them are right.
        """
        if not np.isfinite(matrices).all():
            raise self.model.node.error("its transform would not be finite")
        near = np.broadcast_to(near, (len(matrices), 9))
        linear, old_rotations = matrices[:, :3, :3], self._rotations(near)
        lengths = np.linalg.norm(linear, axis=1)
        scales = np.where(near[:, SCALING] < 0, -lengths, lengths)
        scales[np.linalg.det(linear) * scales.prod(1) < 0, 0] *= -1
        rotations = linear / np.where(scales, scales, 1)[:, None]
        shear = np.abs(np.triu(rotations.swapaxes(1, 2) @ rotations, 1)).max()
        if shear > _MOST_SHEAR:
            raise self.model.node.error(
                "it would need shear, which a model cannot have: it is turned under uneven scale"
            )
        if shear > NOISE or not scales.all():  # an axis of no length keeps its direction, as far as it can
            left, _, right = np.linalg.svd(rotations + old_rotations * (scales == 0)[:, None] * NOISE)
            left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
            rotations = left @ right
        if np.abs(rotations - old_rotations).max() <= NOISE:
            angles, rotations = near[:, ROTATION], old_rotations
        else:
            angles = angles_in_order(self.before.T @ rotations @ self.after.T, self.order, _ANGLE_NOISE)
            angles = unrolled(angles, self.order, near[0, ROTATION])
        return np.hstack([matrices[:, :3, 3] - self._pivot_shifts(rotations, scales), angles, scales])

    def _rotations(self, channels: Array) -> Array:
        return np.asarray(self.before @ rotation_matrices(channels[:, ROTATION], self.order) @ self.after)

    def _pivot_shifts(self, rotations: Array, scales: Array) -> Array:
        offset, pivot, scaling_offset, scaling_pivot = self.pivots
        inner = scaling_offset + scaling_pivot * (1 - scales) - pivot
        return np.asarray(offset + pivot + (rotations @ inner[:, :, None])[:, :, 0])


def channels_of(model: Model, playback: Playback) -> Array:
    """As they are now."""
    stored = {name: model.props.vector(name, ONE if columns == SCALING else ZERO) for name, columns in COLUMNS.items()}
    return np.hstack([playback.values(model, name, values) for name, values in stored.items()])


def stand(model: Model, matrix: Array) -> None:
    """Give the model this local matrix at rest. A property that is right already stays, and so do all tracks."""
    (old,) = near = channels_of(model, Playback())
    (new,) = LocalSpace.of(model).channels(matrix[None], near)
    for name, columns in COLUMNS.items():
        is_same = np.abs(new[columns] - old[columns]) <= 1e-12 * np.abs([new[columns], old[columns], ONE]).max()
        if not is_same.all():
            model.props[name] = np.where(is_same, old[columns], new[columns] + 0.0)


def locals_under(model: Model, parent: Model | None, worlds: Array, playback: Playback) -> Array:
    """The local matrices that give the model these world matrices under `parent`, by the way that it inherits scale."""
    if parent is None:
        return worlds
    above = world_matrices(model.scene, [parent], playback)[0]
    matrices = inverted(above, parent) @ worlds
    if (inherits := model.props.number("InheritType")) in (SCALE_BY_AXIS, NO_PARENT_SCALE):
        whole, inherited = _scales(parent, playback)
        matrices[:, :3, :3] *= whole[:, :, None] / (whole if inherits == SCALE_BY_AXIS else inherited)[:, None]
    return matrices


def inverted(matrices: Array, owner: Model) -> Array:
    if not (np.isfinite(matrices).all() and np.linalg.det(matrices).all()):
        raise owner.node.error("it has no size or no place, so nothing can be placed under it")
    return np.linalg.inv(matrices)


def _scales(model: Model, playback: Playback) -> tuple[Array, Array]:
    """The scale that the model has along its own axes, and the part of that which it inherits."""
    whole = inherited = np.ones((playback.seconds.size, 3))
    for one in model.scene.top_down([model]):
        inherits = one.props.number("InheritType")
        if inherits != NO_PARENT_SCALE:
            inherited = whole if inherits == SCALE_BY_AXIS else np.ones_like(whole)
        whole = inherited * playback.values(one, "Lcl Scaling", one.props.vector("Lcl Scaling", ONE))
    return whole, inherited
