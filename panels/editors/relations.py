"""What surrounds the selected node: its object's connections, and its place in the file."""

from ...fbx_raw.view import lazy
from ..base import Layout, compact, hint, link, paged, paragraph, ready

_LINK_SHARE = 0.89


def draw_connections(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    owner = file.document.scene.object_of(selection.node)
    if owner is None:
        hint(layout, "Only objects have links")
        return
    if ready(layout, file.scene) is None:
        return
    sides = ("outgoing", "Belongs to", owner.outgoing), ("incoming", "Has", owner.incoming)
    for name, heading, connections in sides:
        column = layout.column(align=True)
        hint(column, heading if connections else f"{heading} nothing")
        for connection in paged(column, name, connections):
            row = column.split(factor=_LINK_SHARE, align=True)
            link(row, file, *lazy.connection_row(connection, name == "outgoing"))
            number = file.node_numbers.number(connection.node)
            row.operator("fbx_raw.go", text="", icon="LINKED", emboss=False).target = number


def draw_location(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    if found := ready(layout, selection.location):
        column = compact(layout)
        paragraph(column, found.path, most=4)
        for text in filter(None, [found.place, found.size]):
            hint(column, lazy.capitalized(text))
        row = layout.row(align=True)
        row.operator("fbx_raw.copy_path").as_python = False
        row.operator("fbx_raw.copy_path", text="Copy as Python").as_python = True
