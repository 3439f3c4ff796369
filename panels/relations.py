"""What surrounds the selected node: its object's properties and connections, and its place in the file."""

from ..fbx_raw.view import lazy
from .base import (
    Layout,
    about_selection,
    characters,
    compact,
    fact,
    hint,
    label,
    labelled,
    link,
    paged,
    ready,
    row_list,
)

_PLACE_SHARE = 0.2
_LINK_SHARE = 0.89


@about_selection
def draw_properties(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    owner, rows = ready(layout, selection.properties) or (None, None)
    if owner and rows is not None:
        row = layout.split(factor=_LINK_SHARE)
        link(row, file, lazy.title_of(owner), "PROPERTIES", owner)
        row.operator("fbx_raw.add_property", text="", icon="ADD")
        if rows:
            row_list(layout, "FBXRAW_UL_properties", "property_row", len(rows), rows=5)
        else:
            hint(layout, "No properties")
    elif rows is not None:
        hint(layout, "Select an object")


@about_selection
def draw_connections(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    owner = file.document.scene.object_of(selection.node)
    if owner is None:
        hint(layout, "Select an object")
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


@about_selection
def draw_location(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    if found := ready(layout, selection.location):
        column = compact(layout)
        rest = labelled(column, "Path", _PLACE_SHARE)
        for line in found.path_lines(characters(1 - _PLACE_SHARE)):
            label(rest, line)
        for title, text in ("Place", found.place), ("Size", found.size):
            if text:
                fact(column, title, text, _PLACE_SHARE)
        row = layout.row(align=True)
        row.operator("fbx_raw.copy_path").as_python = False
        row.operator("fbx_raw.copy_path", text="Copy as Python").as_python = True
