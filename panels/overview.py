"""Lists about the whole file: its summary, and where its bytes go."""

from ..fbx_raw.view import lazy
from .base import Layout, button, compact, enabled_if, fact, hint, link, page_rows, panel_pixels, ready, text_pixels

_TITLE_SHARE = 0.68  # of a row of sizes
_TITLE_MARGIN_PIXELS = 10


def draw_summary(layout: Layout, file: lazy.OpenFile) -> None:
    if summary := ready(layout, file.summary):
        column, rows = compact(layout), list(summary.rows())
        share = (max(text_pixels(title) for title, _ in rows) + _TITLE_MARGIN_PIXELS) / panel_pixels()
        for title, text in rows:
            fact(column, title, text, share)


def draw_sizes(layout: Layout, file: lazy.OpenFile) -> None:
    column = layout.column(align=True)
    if file.document.scene.can_be_upgraded:
        button(column, "convert", "First, Upgrade to Version 7", "FILE_REFRESH", version=lazy.UPGRADED_VERSION)
        column = enabled_if(column, False).column(align=True)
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
            # The icon says what an object is, which leaves the room to its name.
            name = row.title.removeprefix(f"{row.node.name} ").removeprefix("of ")
            link(split, file, name, "NONE" if name == row.title else lazy.icon_of(row.node), row.node, _TITLE_SHARE)
            split.progress(factor=row.share, text=row.size)
