"""The open file: opening and saving it, and its summary."""

import bpy

from ..fbx_raw.view.workspace import OpenFile
from ..operators.state import sidebar, workspace
from .base import LABEL_SHARE, FilePanel, Panel, labelled, paragraph, problem


class FBXRAW_PT_file(Panel):
    bl_label = "File"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if workspace.active is None:
            layout.operator("fbx_raw.open", icon="FILEBROWSER")
            return
        document = workspace.active.document
        row = layout.row(align=True)
        row.prop(sidebar(context), "file", text="", translate=False)
        row.operator("fbx_raw.open", text="", icon="FILEBROWSER")
        row.operator("fbx_raw.close", text="", icon="X")

        row = layout.row(align=True)
        _enabled_if(row, document.modified).operator("fbx_raw.save", icon="FILE_TICK")
        row.operator("fbx_raw.save_as", text="Save As...")
        row.separator()
        _enabled_if(row, document.can_undo).operator("fbx_raw.undo", text="", icon="LOOP_BACK")
        _enabled_if(row, document.can_redo).operator("fbx_raw.redo", text="", icon="LOOP_FORWARDS")


class FBXRAW_PT_summary(FilePanel):
    bl_label = "Summary"

    def draw_file(self, context: bpy.types.Context, layout: bpy.types.UILayout, file: OpenFile) -> None:
        summary = file.summary
        if isinstance(summary, str):
            problem(context, layout, summary)
            return
        column = layout.column(align=True)
        for label, text in summary.rows():
            paragraph(context, labelled(column, label), text, 1 - LABEL_SHARE)


def _enabled_if(layout: bpy.types.UILayout, enabled: bool) -> bpy.types.UILayout:
    row = layout.row(align=True)
    row.enabled = enabled
    return row
