"""Presses the cure of each finding of the requested files, with the properties that its button has."""

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from bl_ext.user_default.fbx_raw.operators.tools import button_for
from exchange import answer, request

pressed = []
for path in request:
    for cure in (finding.cure for finding in fbx_raw.check(fbx_raw.load(path), notes=True)):
        if cure.tool and not cure.asked:
            bpy.ops.fbx_raw.open(filepath=path)
            name, properties = button_for(cure)
            getattr(bpy.ops.fbx_raw, name)(**properties)
            bpy.ops.fbx_raw.close()
            pressed.append(cure.label)
answer(pressed)
