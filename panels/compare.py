"""The differences between two open files."""

from ..fbx_raw.view import lazy
from ..operators.state import sidebar, workspace
from .base import Layout, button, compact, enabled_if, hint, labelled, paged, paragraph, ready


def draw_compare(layout: Layout, file: lazy.OpenFile) -> None:
    choices, comparison = sidebar().comparison, workspace.comparison
    column = layout.column(align=True)
    row = labelled(column, "Old", 0.2).row(align=True)
    row.prop(choices, "old", text="", translate=False)
    row.operator("fbx_raw.diff", text="", icon="FILEBROWSER")
    labelled(column, "New", 0.2).prop(choices, "new", text="", translate=False)
    if comparison is None:
        return
    row = layout.split(factor=0.3)
    row.prop(choices, "exact")
    row.prop(choices, "tolerance")
    found = ready(layout, comparison.differences)
    if found is None:
        return
    hint(layout, lazy.counted(len(found), "difference") if found else "No differences")
    for index in paged(layout, "differences", range(len(found))):
        column = layout.box().column(align=True)
        difference = found[index]
        paragraph(compact(column), str(difference), 0.95)
        row = column.row(align=True)
        for side, (text, node) in enumerate([("Show Old", difference.first), ("Show New", difference.second)]):
            button(enabled_if(row, node), "show_difference", text, index=index, side=side)
