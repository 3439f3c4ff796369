"""Lists about the whole file: its summary, and where its bytes go."""

from ..fbx_raw.view import lazy
from .base import Layout, button, compact, fact, hint, link, page_rows, ready

_TITLE_SHARE = 0.68  # of a row of sizes


def draw_summary(layout: Layout, file: lazy.OpenFile) -> None:
    if summary := ready(layout, file.summary):
        column = compact(layout)
        for title, text in summary.rows():
            fact(column, title, text)


def draw_sizes(layout: Layout, file: lazy.OpenFile) -> None:
    column = layout.column(align=True)
    button(column, "optimize", "Make Smaller, with No Loss", "FULLSCREEN_EXIT", dry_run=False)
    button(column, "optimize", "Thin Keys or Drop Data...", "FILTER")
    tables = ready(layout, file.sizes) or []
    most = max(3, int((page_rows() - 4) / 0.9 / max(1, len(tables))) - 1)
    for heading, rows in tables:
        column = layout.column(align=True)
        column.scale_y = 0.9
        hint(column, heading)
        for row in rows[:most]:
            split = column.split(factor=_TITLE_SHARE, align=True)
            link(split, file, row.title, "NONE", row.node, _TITLE_SHARE)
            split.progress(factor=row.share, text=row.size)
