"""Inspect: the file as a scene or as its raw tree, what can be done to a row, and the editor of what is selected."""

from typing import Any

from ..fbx_raw.view import lazy
from ..operators.state import ROW_PIXELS, redraw, sidebar, workspace
from .base import Layout, button, enabled_if, flush_left, hint, page_rows, panel_pixels, ready
from .editors import draw_editor

_EDITOR_ROWS = 17
_ROWS_BESIDE_TREE = 2  # the search field above it and the buttons below
_FEWEST_ROWS = 5
_ROW_HEIGHT = 0.9  # of a button's
_INDENT_PIXELS, _ICON_PIXELS, _BOX_AND_BAR_PIXELS = 9, 33, 20
_MOST_INDENTED = 0.2  # of the tree's width


def draw_tree(layout: Layout, file: lazy.OpenFile) -> None:
    _search(layout, file)
    height = max(_FEWEST_ROWS, int((page_rows() - _EDITOR_ROWS - _ROWS_BESIDE_TREE) / _ROW_HEIGHT))
    outline, body = file.outline, layout.box().row(align=True)
    body.scale_y, column = _ROW_HEIGHT, body.column(align=True)
    if outline:
        outline.height = height
        _rows(column, file, outline)
        _scroll_bar(body, outline)
        if not outline.rows:
            hint(column, "No objects. See the Raw Tree")
    elif ready(column, file.scene):
        ready(column, file.scene_tree)
    for _ in range(max(1, len(outline.in_view) if outline else 0), height):
        column.label()
    _toolbar(layout, file)
    if file.selection:
        draw_editor(layout, file, file.selection)
    else:
        hint(layout, "Click a row to see and edit it")


def _search(layout: Layout, file: lazy.OpenFile) -> None:
    view, row = sidebar(), layout.row(align=True)
    wanted = "Find by name" if file.shows_scene else "Name, text, id or path"
    row.prop(view, "search", text="", icon="VIEWZOOM", placeholder=wanted)
    for direction, icon in (-1, "TRIA_UP"), (1, "TRIA_DOWN"):
        button(enabled_if(row, file.search and file.search.hits), "next_hit", "", icon, direction=direction)


def _rows(column: Layout, file: lazy.OpenFile, outline: lazy.Outline) -> None:
    width = panel_pixels() - _BOX_AND_BAR_PIXELS
    # Deep in a skeleton, the indent that the rows in view share would leave no room for their names.
    depths = [outline.rows[index].depth for index in outline.in_view] or [0]
    deepest = int(width * _MOST_INDENTED / _INDENT_PIXELS)
    shared = min(min(depths), max(0, max(depths) - deepest))
    step = _INDENT_PIXELS * min(1, deepest / max(1, max(depths) - shared))
    for index in outline.in_view:
        item, depth, _ = outline.rows[index]
        indent = (depth - shared) * step + 1
        # In a row that is not aligned, or Blender would stretch the buttons to those above and below.
        line = column.row().split(factor=indent / width, align=True)
        line.separator()
        line = line.split(factor=ROW_PIXELS / (width - indent), align=True)
        if outline.can_unfold(item):
            icon: Any = "DOWNARROW_HLT" if item in outline.unfolded else "RIGHTARROW"
            line.operator("fbx_raw.toggle", text="", icon=icon, emboss=False).row = index
        else:
            line.operator("fbx_raw.select", text="", icon="BLANK1", emboss=False).row = index
        text, icon, note = file.label(outline, index)
        text = flush_left(text, note, width - indent - ROW_PIXELS - _ICON_PIXELS, keeps_end=file.shows_scene)
        is_selected = item in outline.selected
        line.operator(
            "fbx_raw.select", text=text, icon=icon, emboss=is_selected, depress=is_selected, translate=False
        ).row = index


def _scroll_bar(layout: Layout, outline: lazy.Outline) -> None:
    bar = layout.column(align=True)
    bar.ui_units_x = 0.5
    places = outline.scroll_bar()
    for top, has_handle in places:
        bar.operator("fbx_raw.scroll", text=" ", depress=has_handle).top = top
    if not places:
        bar.separator()


def _toolbar(layout: Layout, file: lazy.OpenFile) -> None:
    row = layout.row(align=True)
    row.menu("FBXRAW_MT_actions", text="", icon="COLLAPSEMENU")
    row.operator("fbx_raw.rename_node", text="", icon="GREASEPENCIL")
    row.operator("fbx_raw.delete_node", text="", icon="TRASH")
    row.separator()
    count = len(file.selected)
    hint(row, f"{count:,} selected" if count > 1 else file.search.status if file.search else "")
    for direction, icon in (-1, "BACK"), (1, "FORWARD"):
        button(enabled_if(row, file.history.can_step(direction)), "retrace", "", icon, direction=direction)
    row.operator("fbx_raw.fold_all", text="", icon="FULLSCREEN_EXIT")
    enabled_if(row, file.shows_scene).prop(sidebar(), "helpers", text="", icon="FILTER")


def draw_context_menu(layout: Layout, row: int) -> None:
    """As in the Outliner, a right click on a row outside the selection selects it."""
    file = workspace.active
    if file and (outline := file.outline) and row < len(outline.rows):
        if outline.rows[row].item not in outline.selected:
            file.select_row(row)
            redraw()
        layout.separator()
        draw_actions(layout)


def draw_actions(layout: Layout) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    button(layout, "rename_node", "Rename...", "GREASEPENCIL")
    button(layout, "duplicate", "Duplicate", "DUPLICATE")
    button(layout, "delete_node", "Delete", "TRASH")
    button(layout, "dissolve_selected", "Delete, but Keep Children", "UNLINKED")
    button(layout, "extract_selected", "Extract to a File...", "EXPORT")
    layout.separator()
    button(layout, "copy", "Copy", "COPYDOWN")
    button(layout, "paste", "Paste After", "PASTEDOWN", inside=False)
    button(layout, "paste", "Paste Inside", "BLANK1", inside=True)
    button(layout, "add_node", "Add a Node...", "ADD")
