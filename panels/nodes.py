"""The file as a tree or a scene, with its search and the buttons that act on a node."""

from __future__ import annotations

from typing import Any

import bpy

from ..fbx_raw.view import lazy
from ..operators.state import workspace
from ..operators.widgets import resize
from .base import FilePanel, Layout, characters, enabled_if, hint, label, ready

_INDENT = 0.45


class RowList(bpy.types.UIList):
    """Draws the workspace's rows; its own items are placeholders."""

    def draw_item(  # type: ignore[override]
        self,
        context: bpy.types.Context,
        layout: Layout,
        data: Any,
        item: Any,
        icon: int,
        active_data: Any,
        active_property: str,
        index: int,
    ) -> None:
        if workspace.active:
            self.draw_row(layout.row(align=True), workspace.active, index)

    def draw_row(self, line: Layout, file: lazy.OpenFile, index: int) -> None:
        raise NotImplementedError


class FBXRAW_UL_nodes(RowList):
    def draw_row(self, line: Layout, file: lazy.OpenFile, index: int) -> None:
        outline = file.outline
        if outline is None or index >= len(outline.rows):
            return
        item, depth, _ = outline.rows[index]
        # Deeper than this, the text would have no room.
        if depth := min(depth, characters(0.25)):
            indent = line.row()
            indent.ui_units_x = depth * _INDENT
            indent.label()
        if outline.can_unfold(item):
            arrow: Any = "DOWNARROW_HLT" if item in outline.unfolded else "RIGHTARROW"
            line.operator("fbx_raw.toggle", text="", icon=arrow, emboss=False).row = index
        else:
            line.label(text="", icon="BLANK1")
        text, icon = file.label(outline, index)
        name, _, rest = text.partition("  ")
        # Apart, so that long values are cut short but never the name.
        whole = line.row(align=True)
        whole.alignment = "LEFT"
        label(whole if rest else line, name, icon)
        if rest:
            label(line, rest)

    def draw_filter(self, context: bpy.types.Context | None, layout: Layout) -> None:
        """Blender's own filter and sorting would act on the nameless placeholders."""
        layout.label(text="Use the search field above")


class FBXRAW_MT_paste(bpy.types.Menu):
    """Insert the ASCII FBX that is on the clipboard"""

    bl_label = "Paste"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("fbx_raw.paste", text="Paste After").inside = False
        self.layout.operator("fbx_raw.paste", text="Paste Inside").inside = True


class FBXRAW_PT_nodes(FilePanel):
    bl_label = "Nodes"

    def draw_file(self, layout: Layout, file: lazy.OpenFile) -> None:
        view = self.sidebar
        if file.summary.get():
            file.scene.get()  # ahead of the first click, which nearly always needs it
        row = layout.row()
        row.row().prop(view, "mode", expand=True)
        arrows = row.row(align=True)
        for direction, icon in (-1, "BACK"), (1, "FORWARD"):
            _step_button(arrows, "fbx_raw.retrace", icon, direction, file.history.can_step(direction))

        row = layout.row(align=True)
        row.prop(view, "search", text="", icon="VIEWZOOM", placeholder="Name, text, id or path")
        for direction, icon in (-1, "TRIA_UP"), (1, "TRIA_DOWN"):
            _step_button(row, "fbx_raw.next_hit", icon, direction, file.search and file.search.hits)

        if outline := file.outline:
            resize(view.rows, len(outline.rows))
            layout.template_list(
                "FBXRAW_UL_nodes",
                "",
                view,
                "rows",
                view,
                "row",
                rows=10,
                sort_lock=True,
                item_dyntip_propname="tooltip",
            )
        elif ready(layout, file.scene):
            ready(layout, file.scene_tree)

        if outline and file.node and outline.selected_node is not file.node:
            hint(layout, f"Selected: {lazy.title_of(file.node)}")  # what the buttons act on has no row of its own
        row = layout.row()
        buttons = row.row(align=True)
        buttons.operator("fbx_raw.add_node", text="", icon="ADD")
        buttons.operator("fbx_raw.duplicate", text="", icon="DUPLICATE")
        buttons.operator("fbx_raw.rename_node", text="", icon="GREASEPENCIL")
        buttons.operator("fbx_raw.copy", text="", icon="COPYDOWN")
        buttons.menu("FBXRAW_MT_paste", text="", icon="PASTEDOWN")
        buttons.operator("fbx_raw.delete_node", text="", icon="TRASH")
        right = row.row(align=True)
        right.alignment = "RIGHT"
        if file.search:
            hint(right, file.search.status)
        else:
            right.operator("fbx_raw.fold_all", text="", icon="FULLSCREEN_EXIT")


def _step_button(row: Layout, operator: str, icon: Any, direction: int, enabled: object) -> None:
    enabled_if(row, enabled).operator(operator, text="", icon=icon).direction = direction
