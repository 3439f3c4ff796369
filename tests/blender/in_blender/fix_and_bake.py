"""Opens each file, fixes and bakes it and saves it under another name, all through the operators."""

import sys

import bpy
import numpy
from exchange import answer, request

for source, target in request:
    bpy.ops.fbx_raw.open(filepath=source)
    bpy.ops.fbx_raw.fix(up="Z", unit="in")
    bpy.ops.fbx_raw.bake(preset="unity")
    bpy.ops.fbx_raw.save_as(filepath=target)
    bpy.ops.fbx_raw.close()
answer([sys.platform, numpy.arange(1).itemsize, bpy.app.version[:2]])
