"""The edits since the file was opened, as actions that unfold."""

from typing import Any

from ..fbx_raw.view import lazy
from .base import Layout, compact, enabled_if, hint, link, page_row, paragraph, ready


def draw_changes(layout: Layout, file: lazy.OpenFile) -> None:
    row = enabled_if(layout, file.document.steps)
    row.operator("fbx_raw.save_recipe", text="Save as Recipe...", icon="FILE_TEXT")
    actions = ready(layout, file.changes, if_empty="No edits since the file was opened")
    page_row(layout, "changes")
    column = layout.column(align=True)
    for action in actions or ():
        is_unfolded = file.change_list.is_unfolded(action.number)
        arrow: Any = "DOWNARROW_HLT" if is_unfolded else "RIGHTARROW"
        row = column.row()
        row.alignment = "LEFT"
        unfold = row.operator("fbx_raw.unfold_action", text=action.title, icon=arrow, emboss=False, translate=False)
        unfold.action = action.number
        if is_unfolded:
            _changes(compact(column.box()), file, action)


def _changes(layout: Layout, file: lazy.OpenFile, action: lazy.Action) -> None:
    for row in action.rows:
        if row.title:
            link(layout, file, row.title, row.icon, row.node)
        for line in row.lines:
            paragraph(layout, line, 0.95)
        if not row.title and row.node:
            link(layout, file, f"Go to {lazy.title_of(row.node)}", row.icon, row.node)
    if any(not row.title for row in action.rows):
        hint(layout, f"{lazy.counted(action.change_count, 'change')} in all")
