"""The open files. They live in Python, out of reach of Blender's undo and of loading a .blend."""

from pathlib import Path
from typing import Any

import bpy

from ..fbx_raw.view.workspace import Workspace

workspace = Workspace()
_redrawn_regions = {"UI"}


def sidebar(context: bpy.types.Context) -> Any:
    """The properties through which Blender's widgets see the workspace."""
    return getattr(context.window_manager, "fbx_raw")  # noqa: B009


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
