"""The open files, and their sidebar. They live in Python, out of reach of Blender's undo and of loading a .blend."""

from pathlib import Path
from typing import Any

import bpy

from ..fbx_raw.view.workspace import Workspace

workspace = Workspace()
_redrawn_regions = {"UI"}
TAB = "FBX Raw"
ROW_PIXELS = 20  # a button's height at a resolution scale of 1

_tries: list[int] = []  # the address of the area whose tab is to be chosen, once for each try that is left
_MOST_TRIES = 20


def sidebar() -> Any:
    """The properties through which Blender's widgets see the workspace."""
    return getattr(bpy.context.window_manager, "fbx_raw")  # noqa: B009


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type in _redrawn_regions:
                    region.tag_redraw()


def set_redraws_viewport(wanted: bool) -> None:
    """The viewport may be slow to draw, so it is left alone unless it shows the preview."""
    _redrawn_regions.add("WINDOW")
    redraw()
    if not wanted:
        _redrawn_regions.remove("WINDOW")


def register() -> None:
    try:
        folder = Path(bpy.utils.extension_path_user(str(__package__).rpartition(".")[0]))
    except ValueError:  # loaded by a script, not as an extension
        folder = None
    workspace.set_up(folder, has_window=not bpy.app.background)


def unregister() -> None:
    workspace.shut_down()
    if bpy.app.timers.is_registered(_choose_tab):
        bpy.app.timers.unregister(_choose_tab)


def show_tab(context: bpy.types.Context) -> None:
    """Open the sidebar at our tab, so that a dropped file does not open out of sight."""
    area = context.area
    if area and area.type == "VIEW_3D":
        setattr(area.spaces.active, "show_region_ui", True)  # noqa: B010
        _tries[:] = [area.as_pointer()] * _MOST_TRIES
        if not bpy.app.timers.is_registered(_choose_tab):
            bpy.app.timers.register(_choose_tab)


def _choose_tab() -> float | None:
    """A tab can be chosen only once the sidebar has been drawn."""
    address = _tries.pop()
    areas = (area for window in bpy.context.window_manager.windows for area in window.screen.areas)
    for region in (region for area in areas if area.as_pointer() == address for region in area.regions):
        if region.type == "UI" and not region.is_property_readonly("active_panel_category"):
            region.active_panel_category = TAB
            region.tag_redraw()
            return None
    return 0.05 if _tries else None
