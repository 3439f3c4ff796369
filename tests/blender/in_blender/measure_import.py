"""Imports each file with each of Blender's importers, and answers with the box, frame rate and custom properties."""

import bpy
import numpy as np
from exchange import answer, request
from importers import IMPORTERS


def measure(importer, path):
    bpy.ops.wm.read_homefile(use_empty=True)
    importer(filepath=path)
    bpy.context.view_layer.update()
    meshes = [thing for thing in bpy.data.objects if thing.type == "MESH"]
    points = np.array([thing.matrix_world @ vertex.co for thing in meshes for vertex in thing.data.vertices])
    render = bpy.context.scene.render
    return {
        "box": [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()],
        "fps": render.fps / render.fps_base,
        "custom": {thing.name: {key: np.array(value).tolist() for key, value in thing.items()} for thing in meshes},
    }


answer({name: [measure(importer, path) for path in request] for name, importer in IMPORTERS.items()})
