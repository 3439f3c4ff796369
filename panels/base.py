"""What all panels share."""

import textwrap

import bpy

from ..fbx_raw.view.workspace import OpenFile
from ..operators.state import workspace

LABEL_SHARE = 0.32  # of a row's width
_CHARACTER_PIXELS = 6.4
_MARGIN_PIXELS = 60


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "FBX Raw"


class FilePanel(Panel):
    """Shown while a file is open."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return workspace.active is not None

    def draw(self, context: bpy.types.Context) -> None:
        if workspace.active and self.layout:
            self.draw_file(context, self.layout, workspace.active)

    def draw_file(self, context: bpy.types.Context, layout: bpy.types.UILayout, file: OpenFile) -> None:
        raise NotImplementedError


def labelled(layout: bpy.types.UILayout, label: str) -> bpy.types.UILayout:
    """A row with the label on the left; returns the rest of it."""
    split = layout.split(factor=LABEL_SHARE)
    left = split.row()
    left.alignment = "RIGHT"
    left.label(text=label, translate=False)
    return split.column(align=True)


def paragraph(context: bpy.types.Context, layout: bpy.types.UILayout, text: str, share: float = 1.0) -> None:
    """Labels do not wrap by themselves. `share` is how much of the panel's width the layout has."""
    pixels = (context.region.width / context.preferences.system.ui_scale - _MARGIN_PIXELS) * share
    column = layout.column(align=True)
    for line in textwrap.wrap(text, max(10, int(pixels / _CHARACTER_PIXELS)), max_lines=6, placeholder=" ..."):
        column.label(text=line, translate=False)


def problem(context: bpy.types.Context, layout: bpy.types.UILayout, text: str) -> None:
    box = layout.box()
    box.alert = True
    paragraph(context, box, text)
