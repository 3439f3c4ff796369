"""The scrolling list of properties."""

from __future__ import annotations

from typing import Any

import bpy

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from ..operators.state import workspace
from ..operators.widgets import property_rows
from .base import Layout, label


class RowList(bpy.types.UIList):
    """Draws the workspace's rows; its own items are placeholders."""

    def draw_item(  # type: ignore[override]
        self,
        context: bpy.types.Context,
        layout: Layout,
        data: Any,
        item: Any,
        icon: int,
        active_data: Any,
        active_property: str,
        index: int,
    ) -> None:
        if workspace.active:
            self.draw_row(layout.row(align=True), workspace.active, index)

    def draw_row(self, line: Layout, file: lazy.OpenFile, index: int) -> None:
        raise NotImplementedError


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
