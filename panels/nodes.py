"""The file as a tree or a scene, with its search and the buttons that act on a node."""

from ..fbx_raw.view import lazy
from ..operators.state import sidebar
from .base import Layout, button, enabled_if, hint, ready, row_list


def draw_paste(layout: Layout) -> None:
    button(layout, "paste", "Paste After", inside=False)
    button(layout, "paste", "Paste Inside", inside=True)


def draw_nodes(layout: Layout, file: lazy.OpenFile) -> None:
    view = sidebar()
    if file.summary.get():
        file.scene.get()  # ahead of the first click, which nearly always needs it
    row = layout.row()
    row.row().prop(view, "mode", expand=True)
    arrows = row.row(align=True)
    for direction, icon in (-1, "BACK"), (1, "FORWARD"):
        button(enabled_if(arrows, file.history.can_step(direction)), "retrace", "", icon, direction=direction)

    row = layout.row(align=True)
    row.prop(view, "search", text="", icon="VIEWZOOM", placeholder="Name, text, id or path")
    for direction, icon in (-1, "TRIA_UP"), (1, "TRIA_DOWN"):
        button(enabled_if(row, file.search and file.search.hits), "next_hit", "", icon, direction=direction)

    if outline := file.outline:
        row_list(layout, "FBXRAW_UL_nodes", "row", len(outline.rows), rows=10, sort_lock=True)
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
