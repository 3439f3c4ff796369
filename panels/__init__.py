"""The FBX Raw tab of the 3D Viewport's sidebar. It draws what `fbx_raw.view` has prepared."""

import bpy

from .file import FBXRAW_PT_file, FBXRAW_PT_summary
from .fix import FBXRAW_PT_fix
from .nodes import FBXRAW_PT_nodes, FBXRAW_PT_values, FBXRAW_UL_nodes

_CLASSES = (FBXRAW_UL_nodes, FBXRAW_PT_file, FBXRAW_PT_summary, FBXRAW_PT_fix, FBXRAW_PT_nodes, FBXRAW_PT_values)


def register() -> None:
    for panel in _CLASSES:
        bpy.utils.register_class(panel)


def unregister() -> None:
    for panel in reversed(_CLASSES):
        bpy.utils.unregister_class(panel)
