"""The scene at rest, read once for both measuring and previewing."""

import numpy as np

from ..progress import spans, tracked
from ..scene.network import Network
from ..scene.objects import FIRST_VERSION_WITH_OBJECTS
from ..scene.root_habit import root_habit
from ..scene.stance import stance_of
from ..scene.surfaces import Surface, surfaces_of
from ..scene.transforms import Transforms
from ..tree.collector import collector_paused
from ..tree.document import Document
from .info import is_from_blender

_POINTS_AT_ONCE = 1 << 15


class Survey:
    def __init__(self, document: Document) -> None:
        if document.version < FIRST_VERSION_WITH_OBJECTS:
            raise document.error(f"version {document.version} cannot be measured; it states neither axes nor a unit")
        self.document = document
        with collector_paused(), np.errstate(all="ignore"):
            self.transforms = Transforms(Network(document))
            self.surfaces = surfaces_of(self.transforms)
            self.box = _box_of(self.surfaces)
            self.stance = stance_of(self.transforms, self.box and np.array(self.box))
            self.roots = self.transforms.roots()
            self.habit = root_habit(self.roots, is_from_blender(document))


def _box_of(surfaces: list[Surface]) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """Of the points that are finite."""
    corners = []
    for surface in tracked(surfaces):
        for span in spans(len(surface.points), _POINTS_AT_ONCE):
            # One row for each axis, since numpy is slow to reduce columns.
            rows = surface.matrix[:3, :3] @ surface.points[span].T + surface.matrix[:3, 3:]
            rows = rows if np.isfinite(rows).all() else rows[:, np.isfinite(rows).all(0)]
            corners += [rows.min(1), rows.max(1)] if rows.size else []
    return (tuple(np.min(corners, 0).tolist()), tuple(np.max(corners, 0).tolist())) if corners else None
