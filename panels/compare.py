"""The differences between two open files."""

from ..fbx_raw.view import lazy
from ..operators.state import sidebar, workspace
from .base import Layout, button, compact, enabled_if, hint, labelled, page_rows, paged, paragraph, ready


def draw_compare(layout: Layout, file: lazy.OpenFile) -> None:
    choices, comparison = sidebar().comparison, workspace.comparison
    column = layout.column(align=True)
    row = labelled(column, "Old", 0.2).row(align=True)
    row.prop(choices, "old", text="", translate=False)
    row.operator("fbx_raw.diff", text="", icon="FILEBROWSER")
    labelled(column, "New", 0.2).prop(choices, "new", text="", translate=False)
    if comparison is None:
        paragraph(layout, "Choose the old file, to see what differs in the new one.")
        return
    row = layout.split(factor=0.3)
    row.prop(choices, "exact")
    row.prop(choices, "tolerance")
    found = ready(layout, comparison.differences)
    if found is None:
        return
    hint(layout, lazy.counted(len(found), "difference") if found else "No differences")
    for index in paged(layout, "differences", range(len(found)), (page_rows() - 7) // 5):
        column = layout.box().column(align=True)
        difference = found[index]
        paragraph(compact(column), lazy.in_sidebar_words(str(difference)), 0.95, most=4)
        row = column.row(align=True)
        for side, (text, node) in enumerate([("Show Old", difference.first), ("Show New", difference.second)]):
            button(enabled_if(row, node), "show_difference", text, index=index, side=side)
