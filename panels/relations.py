"""What surrounds the selected node: its object's properties and connections, and its place in the file."""

from __future__ import annotations

from typing import Any

import bpy

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from ..operators.widgets import property_rows, resize
from .base import Layout, SelectionPanel, characters, compact, fact, hint, label, labelled, link, paged, ready
from .nodes import RowList

_PLACE_SHARE = 0.2
_LINK_SHARE = 0.89


class FBXRAW_UL_properties(RowList):
    def draw_row(self, line: Layout, file: lazy.OpenFile, index: int) -> None:
        for row in property_rows()[index : index + 1]:
            split = line.split(factor=0.55)
            split.active = not row.is_inherited
            label(split, lazy.title_of(row.node))
            label(split, lazy.values_text(row.node, file.clock))
            if row.is_inherited:
                line.operator("fbx_raw.override", text="", icon="DECORATE_OVERRIDE", emboss=False).row = index
            else:
                line.label(text="", icon="BLANK1")

    def draw_filter(self, context: bpy.types.Context | None, layout: Layout) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")

    def filter_items(self, context: Any, data: Any, property: Any) -> Any:
        wanted, shown = self.filter_name.lower(), self.bitflag_filter_item
        rows = property_rows() if wanted else []
        return [shown if wanted in printable(row.name).lower() else 0 for row in rows], []


class FBXRAW_PT_properties(SelectionPanel):
    bl_label = "Properties"

    def draw_selection(self, layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
        owner, rows = ready(layout, selection.properties) or (None, None)
        if owner and rows is not None:
            view = self.sidebar
            resize(view.property_rows, len(rows))
            row = layout.split(factor=_LINK_SHARE)
            link(row, file, lazy.title_of(owner), "PROPERTIES", owner)
            row.operator("fbx_raw.add_property", text="", icon="ADD")
            if rows:
                layout.template_list(
                    "FBXRAW_UL_properties",
                    "",
                    view,
                    "property_rows",
                    view,
                    "property_row",
                    rows=5,
                    item_dyntip_propname="property_tooltip",
                )
            else:
                hint(layout, "No properties")
        elif rows is not None:
            hint(layout, "Select an object")


class FBXRAW_PT_connections(SelectionPanel):
    bl_label = "Connections"

    def draw_selection(self, layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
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


class FBXRAW_PT_location(SelectionPanel):
    bl_label = "Location"

    def draw_selection(self, layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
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
