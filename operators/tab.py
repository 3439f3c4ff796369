"""Bringing the sidebar's tab to the front, so that a dropped file does not open out of sight."""

import bpy

TAB = "FBX Raw"

_waiting: list[int] = []  # the areas, by address, whose sidebar has yet to be drawn
_MOST_TRIES = 20


def show_tab(context: bpy.types.Context) -> None:
    area = context.area
    if area and area.type == "VIEW_3D":
        setattr(area.spaces.active, "show_region_ui", True)  # noqa: B010
        _waiting[:] = [area.as_pointer()] * _MOST_TRIES
        if not bpy.app.timers.is_registered(_choose_tab):
            bpy.app.timers.register(_choose_tab)


def _choose_tab() -> float | None:
    """A tab can be chosen only once the sidebar has been drawn."""
    address = _waiting.pop()
    areas = (area for window in bpy.context.window_manager.windows for area in window.screen.areas)
    for region in (region for area in areas if area.as_pointer() == address for region in area.regions):
        if region.type == "UI" and not region.is_property_readonly("active_panel_category"):
            region.active_panel_category = TAB
            region.tag_redraw()
            return None
    return 0.05 if _waiting else None


def unregister() -> None:
    if bpy.app.timers.is_registered(_choose_tab):
        bpy.app.timers.unregister(_choose_tab)
