"""The FBX Raw tab of the 3D Viewport's sidebar. It draws what `fbx_raw.view` has prepared.

The panel or menu `file.summary` is `draw_summary` in file.py. That is imported when it is first drawn, so that enabling
the add-on stays quick.
"""

from importlib import import_module
from typing import Any

import bpy

from ..fbx_raw.view.jobs import without_file
from ..operators.running import keep_going
from ..operators.state import TAB, workspace
from . import base, lists, thumbnail


class _Drawn:
    place = ""

    def fill(self: Any, *arguments: object) -> None:
        module, name = self.place.split(".")
        getattr(import_module(f".{module}", __name__), f"draw_{name}")(self.layout, *arguments)


class _Menu(_Drawn, bpy.types.Menu):
    def draw(self, context: bpy.types.Context) -> None:
        self.fill()


class _Panel(_Drawn, bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB
    needs_file = True

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return workspace.active is not None or not cls.needs_file

    def draw(self, context: bpy.types.Context) -> None:
        try:
            if workspace.active:
                workspace.active.follow_edits()
            self.layout.enabled = workspace.jobs.foreground is None
            self.fill(workspace.active)
        except Exception as error:  # Blender would print a traceback at every redraw
            base.problem(self.layout, without_file(error))
        keep_going()


def _draw_progress(panel: Any, _context: bpy.types.Context) -> None:
    """In the header, so that nothing moves when work starts or ends."""
    if job := workspace.jobs.current:
        row = panel.layout.row(align=True)
        bar = row.row(align=True)
        bar.ui_units_x = 7.5
        bar.progress(factor=job.fraction, text=job.label)
        row.operator("fbx_raw.cancel", text="", icon="X")


def _panel(place: str, label: str, is_closed: bool = False, **members: object) -> type:
    members |= {"place": place, "bl_label": label, "bl_options": {"DEFAULT_CLOSED"} if is_closed else set()}
    return type(f"FBXRAW_PT_{place.split('.')[1]}", (_Panel,), members)


def _menu(place: str, label: str, tooltip: str) -> type:
    return type(f"FBXRAW_MT_{place.split('.')[1]}", (_Menu,), {"place": place, "bl_label": label, "__doc__": tooltip})


PANELS = (
    _panel("file.file", "File", needs_file=False, draw_header_preset=_draw_progress),
    _panel("file.summary", "Summary"),
    _panel("check.check", "Check", is_closed=True),
    _panel("space.space", "Axes & Units", is_closed=True),
    _panel("nodes.nodes", "Nodes"),
    _panel("relations.properties", "Properties"),
    _panel("values.values", "Values"),
    _panel("relations.connections", "Connections"),
    _panel("relations.location", "Location"),
    _panel("overview.changes", "Changes"),
    _panel("contents.textures", "Textures", is_closed=True),
    _panel("contents.takes", "Takes", is_closed=True),
    _panel("contents.clean_up", "Clean Up", is_closed=True),
    _panel("overview.sizes", "Sizes", is_closed=True),
    _panel("compare.compare", "Compare", is_closed=True),
    _panel("recipes.recipe", "Recipe", is_closed=True, needs_file=False),
)
_CLASSES = (
    _menu("file.recent", "Recent Files", "Open a file that was open before"),
    _menu("file.tools", "Tools", "Edit the file with any tool, or see what that would change"),
    _menu("nodes.paste", "Paste", "Insert the ASCII FBX that is on the clipboard"),
    lists.FBXRAW_UL_nodes,
    lists.FBXRAW_UL_properties,
    thumbnail.FBXRAW_OT_show_image,
    *PANELS,
)


def register() -> None:
    for registered in _CLASSES:
        bpy.utils.register_class(registered)


def unregister() -> None:
    thumbnail.unregister()
    for registered in reversed(_CLASSES):
        bpy.utils.unregister_class(registered)
