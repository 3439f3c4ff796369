"""The controls of what the viewport shows, and Import into Scene."""

import bpy

from ..fbx_raw.escapes import printable
from ..operators import preview
from ..operators.state import sidebar
from .base import Layout, button, enabled_if


def draw_switch(row: Layout) -> None:
    row.prop(sidebar(), "preview", text="Show", toggle=True, icon="HIDE_OFF" if preview.is_on() else "HIDE_ON")


def draw_view_buttons(row: Layout) -> None:
    row = enabled_if(row, preview.is_on())
    button(row, "frame_preview", "", "ZOOM_ALL")
    row.operator("fbx_raw.show_bones", text="", icon="BONE_DATA", depress=preview.is_on() and preview.has_bones())


def draw_import(layout: Layout) -> None:
    button(layout, "import_scene")


def draw_play(row: Layout, take_name: str, text: str = "") -> None:
    viewer, name = preview.current_viewer(), printable(take_name)
    is_shown = bool(viewer and viewer.take and printable(viewer.take_name) == name)
    icon = "PAUSE" if is_shown and preview.is_playing() else "PLAY"
    row.operator("fbx_raw.play_take", text=text, icon=icon, depress=is_shown).take = name  # type: ignore[arg-type]


def draw_playback(layout: Layout) -> None:
    """Always one row, so that the list of takes below it stays where it is."""
    viewer = preview.current_viewer()
    row = enabled_if(layout, viewer and viewer.take)
    row.prop(bpy.context.scene, "frame_current", text="Frame")
    button(row, "rest_pose", None, "ARMATURE_DATA")


def draw_space_preview(layout: Layout) -> None:
    layout.prop(sidebar(), "preview", text="Show Beside a Person", toggle=True, icon="GHOST_ENABLED")
