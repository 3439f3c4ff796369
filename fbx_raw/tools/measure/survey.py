"""The scene at rest, read once for both measuring and previewing."""

import numpy as np

from ...progress import tracked
from ...scene.objects import plain_text
from ...scene.space.axes import USUAL_FRAME
from ...scene.space.axis_map import IDENTITY
from ...scene.space.boxes import size_in_metres
from ...scene.space.root_transforms import Roots, exporter_transform
from ...scene.space.rotations import angles_of
from ...scene.space.surfaces import Surface, box_of, hidden_among, surfaces_of
from ...tree.document import Document
from ...tree.loading.collector import collector_paused
from . import Measurement, Root
from .advice import remarks_on, suggestions_for
from .stance import stance_of


class Survey:
    def __init__(self, document: Document) -> None:
        scene = document.scene
        if not scene.has_sections:
            raise document.error(f"version {document.version} cannot be measured; it states neither axes nor a unit")
        self.settings = scene.settings
        with collector_paused(), np.errstate(all="ignore"):
            scene.preload("Model")
            self.surfaces = surfaces_of(scene)
            self.box = box_of(self.surfaces)
            models = [surface.model for surface in self.surfaces if surface.model]
            hidden = hidden_among(scene, models)
            self.hidden = [model for model in models if model in hidden]
            self.shown = [surface for surface in self.surfaces if surface.model not in hidden]
            self.shown_box = box_of(self.shown) if self.hidden else self.box
            self.stance = stance_of(scene, self.shown_box)
            self.roots = Roots.read(scene)
            self.removable = exporter_transform(self.roots, self.settings)  # what a push down takes off the roots
            if self.removable != IDENTITY:
                from ...scene.baking.foreseeing import removable_transform

                self.removable = removable_transform(scene, self.roots, self.removable)

    def measurement(self) -> Measurement:
        settings, box, stance = self.settings, self.box, self.stance
        frame, unit = (None, 1.0) if settings.is_ignored else (settings.frame, settings.usable_unit)
        models, rotations, scalings = self.roots
        names = [plain_text(model.name) for model in tracked(models)]
        return Measurement(
            size=box and size_in_metres(box, frame or USUAL_FRAME, unit),
            box=box,
            up=str(frame.up) if frame else None,
            unit=unit,
            stands=stance and str(stance.up),
            is_human=bool(stance and stance.is_human),
            roots=list(map(Root, names, map(tuple, angles_of(rotations).tolist()), map(tuple, scalings.tolist()))),
            suggestions=list(suggestions_for(self, unit)),
            remarks=list(remarks_on(self, frame or USUAL_FRAME, unit)),
        )

    def is_as_modelled(self, up: int) -> bool:
        """Whether the authoring program has this axis up, and no root carries an exporter's turn away from it."""
        is_its_axis = up == (2 if self.settings.is_from_blender else self.settings.number("OriginalUpAxis"))
        return is_its_axis and bool(np.allclose(self.roots.rotations[:, up, up], 1))

    def area_below(self, up: int, level: float) -> float:
        """The area of the polygons that lie wholly below that level, seen from above."""
        with np.errstate(all="ignore"):
            return sum(_area_below(surface, up, level) for surface in tracked(self.shown))


def _area_below(surface: Surface, up: int, level: float) -> float:
    if not (surface.polygons and surface.polygons.array_shape):
        return 0
    corners = surface.polygons.values[0].astype(np.int64)
    ends = np.flatnonzero(corners < 0)
    indices = np.where(corners < 0, ~corners, corners)
    if not ends.size or indices.max() >= len(surface.points):
        return 0
    points, starts = surface.in_world(indices[: ends[-1] + 1]), np.r_[0, ends[:-1] + 1]
    following = np.roll(points, -1, 0)
    following[ends] = points[starts]
    areas = np.abs(np.add.reduceat(np.cross(points, following)[:, up], starts)) / 2
    return float(areas[np.maximum.reduceat(points[:, up], starts) <= level].sum())
