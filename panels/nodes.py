"""The node tree, and the selected node's values."""

from typing import Any

import bpy

from ..fbx_raw.view.fields import PAGE_SIZE
from ..fbx_raw.view.workspace import OpenFile
from ..operators.state import sidebar, workspace
from .base import FilePanel, labelled, problem

_INDENT = 1.4


class FBXRAW_UL_nodes(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: Any,
        item: Any,
        icon: int,
        active_data: Any,
        active_property: str,
        index: int,
    ) -> None:
        file = workspace.active
        if file is None or index >= len(file.outline.rows):
            return
        row = file.outline.rows[index]
        line = layout.row(align=True)
        if row.depth:
            line.separator(factor=row.depth * _INDENT)
        if row.can_unfold:
            arrow: Any = "DOWNARROW_HLT" if row.item in file.outline.unfolded else "RIGHTARROW"
            line.operator("fbx_raw.toggle", text="", icon=arrow, emboss=False).row = index
        else:
            line.label(text="", icon="BLANK1")
        line.label(text=row.text, translate=False)

    def draw_filter(self, context: bpy.types.Context | None, layout: bpy.types.UILayout) -> None:
        """Blender's own filter and sorting would act on the nameless placeholders."""
        layout.label(text="Type a path below to go to a node")


class FBXRAW_PT_nodes(FilePanel):
    bl_label = "Nodes"

    def draw_file(self, context: bpy.types.Context, layout: bpy.types.UILayout, file: OpenFile) -> None:
        view = sidebar(context)
        layout.template_list("FBXRAW_UL_nodes", "", view, "rows", view, "row", rows=10, sort_lock=True)
        layout.prop(view, "path", text="", icon="VIEWZOOM", placeholder="Go to a path")


class FBXRAW_PT_values(FilePanel):
    bl_label = "Values"

    def draw_file(self, context: bpy.types.Context, layout: bpy.types.UILayout, file: OpenFile) -> None:
        view = sidebar(context)
        if file.problem:
            problem(context, layout, file.problem)
        elif not file.fields:
            layout.label(text="This node has no values" if file.node else "Select a node")
        if file.field_count > PAGE_SIZE:
            row = layout.row()
            row.prop(view, "first_field")
            row.label(text=f"of {file.field_count:,}")
        column = layout.column(align=True)
        for field, slot in zip(file.fields, view.fields, strict=False):
            rest = labelled(column, field.label)
            rest.enabled = field.is_editable
            rest.prop(slot, "text", text="")
