"""The scrolling list of properties."""

from typing import Any

import bpy

from ..fbx_raw.view import lazy
from ..operators.editors import property_rows
from ..operators.state import ROW_PIXELS, workspace
from .base import Layout, label, panel_pixels, text_pixels

_BOX_AND_BAR_PIXELS = 48
_LEAST_FOR_NAME = 0.4  # of a row's width, if the name needs that much


class FBXRAW_UL_properties(bpy.types.UIList):
    """Draws the selection's rows; its own items are placeholders."""

    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        for row in property_rows()[item.index : item.index + 1]:
            _draw_row(layout.row(align=True), row)

    def draw_filter(self, context: Any, layout: Any) -> None:
        """Blender's own filter and sorting would act on the nameless placeholders."""
        layout.label(text="Use the search field above")


def _draw_row(line: Layout, row: "lazy.PropertyRow") -> None:
    name, width = lazy.title_of(row.node), panel_pixels() - _BOX_AND_BAR_PIXELS - ROW_PIXELS * bool(row.override)
    room = width - min(text_pixels(name), width * _LEAST_FOR_NAME)
    line.active = not row.is_inherited
    label(line, name)
    value = line.row(align=True)
    value.alignment = "RIGHT"
    label(value, row.value_text(workspace.active.clock, lambda text: text_pixels(text) <= room))
    if row.override:
        label(value, "", row.override.icon)
