"""The rotation and scale that an exporter has put on all the root models."""

import math
from collections import Counter
from typing import TypeVar

import numpy as np

from ..codec.arrays import Array
from ..progress import tracked
from .axes import USUAL_FRAME
from .axis_map import IDENTITY, AxisMap
from .settings import Settings
from .transforms import Model

T = TypeVar("T")

# Exporters pass their angles and factors through 32-bit reals.
ANGLE_NOISE = 2e-5  # degrees
SCALE_NOISE = 3e-7

_Z_UP_TO_Y_UP = AxisMap((0, 2, 1), (1, 1, -1))


def uniform_scale(scaling: tuple[float, ...]) -> float | None:
    """Without the noise; None unless it is one positive number on all axes."""
    if not (0 < min(scaling) <= max(scaling) < math.inf and max(scaling) <= min(scaling) * (1 + SCALE_NOISE)):
        return None
    short = float(f"{scaling[0]:.6g}")
    return short if math.isclose(short, scaling[0], rel_tol=SCALE_NOISE) else scaling[0]


def axis_turn(rotation: Array) -> AxisMap | None:
    return AxisMap.nearest(rotation, math.radians(ANGLE_NOISE))


def root_habit(roots: list[Model], is_from_blender: bool) -> AxisMap:
    """What most of them share. An object's own turn and size come on top of it."""
    turnable = np.array([model.rotation for model in tracked(roots) if not model.is_aimed]).reshape(-1, 3, 3)
    is_square = (np.abs(turnable - np.rint(turnable)) <= math.radians(ANGLE_NOISE)).all((1, 2))
    squares, counts = np.unique(np.rint(turnable[is_square]).reshape(-1, 9) + 0.0, axis=0, return_counts=True)
    turns = Counter(
        {
            turn: count
            for square, count in zip(squares, counts.tolist(), strict=True)
            if (turn := axis_turn(square.reshape(3, 3)))
        }
    )
    # Stood up, and then turned about the vertical.
    stood_up = int((np.abs(turnable[:, :, 2] - (0, 1, 0)) <= 1e-5).all(1).sum())
    scales = Counter(scale for model in roots if (scale := uniform_scale(model.scaling)))
    sizes = [math.prod(map(abs, model.scaling)) ** (1 / 3) for model in roots]
    is_hundredfold = is_from_blender and bool(roots) and 10 < float(np.median(sizes)) < 1000

    is_mostly_stood_up = 2 * stood_up > len(turnable) or 0 < stood_up == len(turnable) - turns[IDENTITY]
    if list(turns.values()) == [len(turnable)]:
        (turn,) = turns
    elif is_mostly_stood_up or (is_hundredfold and Settings(roots[0].owner.document).up == USUAL_FRAME.up):
        turn = _Z_UP_TO_Y_UP
    else:
        turn = _shared(turns, len(turnable), IDENTITY) or IDENTITY
    scale = 100.0 if is_hundredfold and 100 in scales else _shared(scales, len(roots), 1.0)
    return turn.times(scale or (100.0 if is_hundredfold else 1.0))


def _shared(counts: Counter[T], total: int, clean: T) -> T | None:
    """What most of the roots have."""
    return next((value for value, count in counts.most_common(1) if 2 * count > total and value != clean), None)
