"""The rotation and scale that an exporter has put on all the root models."""

import math
from collections import Counter
from typing import NamedTuple, TypeVar

import numpy as np

from ...codec.arrays import Array
from ..arrays import middle
from ..models import Model
from ..properties import ONE
from ..property_table import PropertyTable
from ..scene import Scene
from ..settings import Settings
from .axes import USUAL_FRAME
from .axis_map import IDENTITY, AxisMap
from .transforms import rotations_of

T = TypeVar("T")

# Exporters pass their angles and factors through 32-bit reals.
ANGLE_NOISE = 2e-5  # degrees
SCALE_NOISE = 3e-7

_UNIT_CHANGES = (100, 0.01, 1000, 0.001, 2.54, 0.0254)
_MOST_PROPS = 4  # beside a character; with more, the file is taken for a level
_Z_UP_TO_Y_UP = AxisMap((0, 2, 1), (1, 1, -1))


class Roots(NamedTuple):
    models: list[Model]
    rotations: Array
    scalings: Array

    @staticmethod
    def read(scene: Scene) -> "Roots":
        models = scene.roots
        table = PropertyTable([model.props for model in models])
        return Roots(models, rotations_of(table), table.vectors("Lcl Scaling", ONE))


def are_uniform(scalings: Array) -> Array:
    """Which scalings are one positive number on all axes, but for noise."""
    least, greatest = scalings.min(1), scalings.max(1)
    is_uniform: Array = (least > 0) & (greatest < math.inf) & (greatest <= least * (1 + SCALE_NOISE))
    return is_uniform


def are_unscaled(scalings: Array) -> Array:
    is_unscaled: Array = are_uniform(scalings) & (np.abs(scalings[:, 0] - 1) <= SCALE_NOISE)
    return is_unscaled


def are_near(rotations: Array, others: Array) -> Array:
    is_near: Array = (np.abs(rotations - others) <= math.radians(ANGLE_NOISE)).all((1, 2))
    return is_near


def exporter_transform(roots: Roots, settings: Settings) -> AxisMap:
    """The turn and scale that most roots share. A model's own turn and size come on top of it."""
    # A character's clips have no root but the armature, and must get the same result. A clean one stays so anyway.
    armature = _armature_of_character(roots) if settings.is_from_blender else None
    if armature and (own := _shared_transform(armature, settings)) != IDENTITY:
        return own
    return _shared_transform(roots, settings)


def _shared_transform(roots: Roots, settings: Settings) -> AxisMap:
    models, rotations, scalings = roots
    turnable = rotations[np.array([not model.is_aimed for model in models], bool)]
    whole = np.rint(turnable)
    squares = Counter(map(tuple, whole[are_near(turnable, whole)].reshape(-1, 9).tolist()))
    turns = Counter({AxisMap.from_elements(square): count for square, count in squares.items()})
    # Stood up, and then turned about the vertical.
    stood_up = np.count_nonzero((np.abs(turnable[:, :, 2] - (0, 1, 0)) <= 1e-5).all(1))
    scales: Counter[float] = Counter()
    for noisy, count in Counter(scalings[are_uniform(scalings), 0].tolist()).items():
        scales[_without_noise(noisy)] += count
    is_hundredfold = settings.is_from_blender and bool(models) and 10 < middle(np.cbrt(np.abs(scalings.prod(1)))) < 1000

    is_mostly_stood_up = 2 * stood_up > len(turnable) or 0 < stood_up == len(turnable) - turns[IDENTITY]
    if list(turns.values()) == [len(turnable)]:
        (turn,) = turns
    elif is_mostly_stood_up or (is_hundredfold and settings.up == USUAL_FRAME.up):
        turn = _Z_UP_TO_Y_UP
    else:
        turn = _shared(turns, len(turnable), IDENTITY) or IDENTITY
    scale = 100.0 if is_hundredfold and 100 in scales else _shared(scales, len(models), 1.0)
    # A change of unit on every root that is scaled at all, as on an armature beside its meshes.
    scaled = [factor for factor in scales if factor != 1]
    if not scale and len(scaled) == 1 and scaled[0] in _UNIT_CHANGES and scales.total() == len(models):
        scale = scaled[0]
    return turn.times(scale or (100.0 if is_hundredfold else 1.0))


def _armature_of_character(roots: Roots) -> Roots | None:
    rows = [row for row, model in enumerate(roots.models) if any(child.is_bone for child in model.children)]
    # Blender's old exporter wrote the armature as a bone, and left that unturned.
    if len(rows) != 1 or roots.models[rows[0]].is_bone:
        return None
    is_level = sum(bool(mesh and not mesh.skins) for mesh in (model.mesh for model in roots.models)) > _MOST_PROPS
    return None if is_level else Roots([roots.models[rows[0]]], roots.rotations[rows], roots.scalings[rows])


def _without_noise(scale: float) -> float:
    short = float(f"{scale:.6g}")
    return short if math.isclose(short, scale, rel_tol=SCALE_NOISE) else scale


def _shared(counts: Counter[T], total: int, clean: T) -> T | None:
    """What most of the roots have."""
    return next((value for value, count in counts.most_common(1) if 2 * count > total and value != clean), None)
