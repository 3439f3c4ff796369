"""Lists about the whole file: its changes, and where its bytes go."""

from ..fbx_raw.view import lazy
from .base import Layout, compact, hint, link, page_row, paragraph, ready
from .file import history_buttons


def draw_changes(layout: Layout, file: lazy.OpenFile) -> None:
    history_buttons(layout.row(align=True), file, with_text=True)
    rows = ready(layout, file.changes, if_empty="None since the file was opened")
    for row in rows or ():
        column = compact(layout.box())
        link(column, file, row.title, row.icon, row.node)
        paragraph(column, row.text.replace(',"', ', "'), 0.95)
    page_row(layout, "changes")
    if rows:
        layout.operator("fbx_raw.save_recipe", text="Save as Recipe...", icon="FILE_TEXT")


def draw_sizes(layout: Layout, file: lazy.OpenFile) -> None:
    for heading, rows in ready(layout, file.sizes) or ():
        column = layout.column(align=True)
        hint(column, heading)
        for row in rows:
            split = column.split(factor=0.68, align=True)
            link(split, file, row.title, "NONE", row.node)
            split.progress(factor=row.share, text=row.size)
