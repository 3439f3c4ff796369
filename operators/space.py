"""Measuring and baking the active file, and the preview's buttons."""

from functools import partial
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from .. import fbx_raw
from ..fbx_raw import FbxError
from . import preview
from .base import FRESH, FileOperator
from .running import Task
from .space_choices import choose, clearing_choices
from .state import sidebar


class FBXRAW_OT_bake(FileOperator):
    """Convert the data and the header together. The scene looks the same, in other axes and another unit"""

    bl_idname = "fbx_raw.bake"
    bl_label = "Bake"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        up: str
        front: str
        unit: str
        push_down: bool
        preset: str
    else:
        up: StringProperty(name="Up", description="X, Y, Z, -X, -Y or -Z", options=FRESH)
        front: StringProperty(name="Front", description="X, Y, Z, -X, -Y or -Z", options=FRESH)
        unit: StringProperty(name="Unit", description="A unit's name, or a number of centimeters", options=FRESH)
        push_down: BoolProperty(name="Push Down", description="Clear the roots' turn and scale", options=FRESH)
        preset: StringProperty(name="Preset", description="The program to convert for", options=FRESH)

    def task(self) -> Task:
        options = {name: getattr(self, name) or None for name in ("up", "front", "unit", "preset")}
        work = partial(fbx_raw.bake, self.file.document, push_down=self.push_down, **options)
        return clearing_choices(self.edit(work))


class FBXRAW_OT_measure(FileOperator):
    """Report the scene's size, which way it stands, and what looks wrong"""

    bl_idname = "fbx_raw.measure"
    bl_label = "Measure FBX"

    def task(self) -> Task:
        def finish(found: fbx_raw.Measurement) -> str:
            return "\n".join(f"{label}: {text}" for label, text in found.rows())

        return Task("Measuring", partial(fbx_raw.measure, self.file.document), finish)


class FBXRAW_OT_choose_suggestion(FileOperator):
    """Set the choices below to this. Nothing changes until you press the button under them"""

    bl_idname = "fbx_raw.choose_suggestion"
    bl_label = "Try This"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        index: int
    else:
        index: IntProperty(min=0, options=FRESH)

    def task(self) -> Task:
        measured = self.file.measured.peek()
        if measured is None:
            raise FbxError("the file is still being measured")
        suggestion = measured.measurement.suggestions[self.index]
        return self.at_once(partial(choose, sidebar(bpy.context).space, suggestion.tool, suggestion.options))


class FBXRAW_OT_frame_preview(FileOperator):
    """Move the view to show the whole preview"""

    bl_idname = "fbx_raw.frame_preview"
    bl_label = "Frame"
    bl_options = {"INTERNAL"}

    def task(self) -> Task:
        return self.at_once(partial(preview.frame_view, bpy.context))


CLASSES = (FBXRAW_OT_bake, FBXRAW_OT_measure, FBXRAW_OT_choose_suggestion, FBXRAW_OT_frame_preview)
