"""The Axes & Units panel."""

import bpy

from ..fbx_raw.view.open_file import OpenFile
from ..operators.fix_choices import CUSTOM, chosen_options
from ..operators.state import sidebar
from .base import FilePanel, labelled


class FBXRAW_PT_fix(FilePanel):
    bl_label = "Axes & Units"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_file(self, context: bpy.types.Context, layout: bpy.types.UILayout, file: OpenFile) -> None:
        choices = sidebar(context).fix
        column = layout.column(align=True)
        column.label(text="Say what the data really is:")
        for name in "made_in", "up", "front", "unit", "fps":
            rest = labelled(column, choices.bl_rna.properties[name].name)
            rest.prop(choices, name, text="")
            if getattr(choices, name) == CUSTOM:
                rest.prop(choices, f"custom_{name}")

        options = chosen_options(choices)
        row = layout.row()
        row.enabled = bool(options)
        button = row.operator("fbx_raw.fix", icon="CHECKMARK")
        for name, value in options.items():
            setattr(button, name, value)
