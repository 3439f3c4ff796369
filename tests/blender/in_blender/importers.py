"""Blender's FBX importers, by name."""

import bpy

IMPORTERS = {"python": bpy.ops.import_scene.fbx}
if "fbx_import" in dir(bpy.ops.wm):
    IMPORTERS["native"] = bpy.ops.wm.fbx_import
