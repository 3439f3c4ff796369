"""The controls of what the viewport shows."""

from ..operators.state import sidebar
from .base import Layout, enabled_if


def draw_switch(row: Layout) -> None:
    row.prop(sidebar(), "preview", text="", toggle=True, icon="GHOST_ENABLED")


def draw_view_buttons(row: Layout) -> None:
    enabled_if(row, sidebar().preview).operator("fbx_raw.frame_preview", text="", icon="ZOOM_ALL")


def draw_space_preview(layout: Layout) -> None:
    row = layout.split(factor=0.65, align=True)
    row.prop(sidebar(), "preview", toggle=True, icon="GHOST_ENABLED")
    enabled_if(row, sidebar().preview).operator("fbx_raw.frame_preview")
