"""The FBX Raw tab of the 3D Viewport's sidebar. It draws what `fbx_raw.view` has prepared.

The modules that draw are imported when they are first needed, so that enabling the add-on stays quick.
"""

from typing import Any

import bpy

from ..operators.running import keep_going
from ..operators.state import TAB
from . import base, lists, pictures


class FBXRAW_PT_sidebar(bpy.types.Panel):
    bl_label = ""
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB

    def draw_header(self, context: bpy.types.Context) -> None:
        """A panel with no heading would make ours the sidebar's first tab."""
        base.draw_safely(self.layout, "header.heading")

    def draw(self, context: bpy.types.Context) -> None:
        base.draw_safely(self.layout, "pages.sidebar")
        keep_going()


def _menu(place: str, label: str, tooltip: str) -> type:
    members = {"bl_label": label, "__doc__": tooltip, "draw": lambda menu, _: base.draw_safely(menu.layout, place)}
    return type(f"FBXRAW_MT_{place.split('.')[1]}", (bpy.types.Menu,), members)


def _extend_context_menu(menu: Any, context: Any) -> None:
    """A right click on a row of the tree opens Blender's menu for buttons."""
    clicked = getattr(context, "button_operator", None)
    if clicked and clicked.bl_rna.identifier == "FBX_RAW_OT_select":
        base.draw_safely(menu.layout, "tree.context_menu", clicked.row)


_CLASSES = (
    _menu("header.file", "File", "Reload or close this file, or open a recent one"),
    _menu("tree.actions", "Edit", "Rename, copy, delete and more, for what is selected. A right click has the same"),
    lists.FBXRAW_UL_properties,
    pictures.FBXRAW_OT_show_images,
    FBXRAW_PT_sidebar,
)


def register() -> None:
    for registered in _CLASSES:
        bpy.utils.register_class(registered)
    bpy.types.UI_MT_button_context_menu.append(_extend_context_menu)


def unregister() -> None:
    bpy.types.UI_MT_button_context_menu.remove(_extend_context_menu)
    pictures.unregister()
    for registered in reversed(_CLASSES):
        bpy.utils.unregister_class(registered)
