"""Imports each file with each importer. Answers with the objects' own transforms, and the world at some frames."""

import bpy
from exchange import answer, request
from importers import IMPORTERS
from mathutils import Vector


def world_at(frame):
    """Every vertex, and a point in front of each camera and light."""
    bpy.context.scene.frame_set(frame)
    evaluated = bpy.context.evaluated_depsgraph_get()
    points = []
    for thing in sorted(bpy.data.objects, key=lambda thing: thing.name):
        thing = thing.evaluated_get(evaluated)
        if thing.type == "MESH":
            points += [thing.matrix_world @ vertex.co for vertex in thing.data.vertices]
        elif thing.type in ("CAMERA", "LIGHT"):
            points.append(
                thing.matrix_world.translation + (thing.matrix_world.to_3x3() @ Vector((0, 0, -1))).normalized()
            )
    return [list(point) for point in points]


def watch(importer, path):
    bpy.ops.wm.read_homefile(use_empty=True)
    importer(filepath=path)
    frames = [world_at(frame) for frame in (2, 5, 9)]
    transforms = {
        thing.name: [*thing.matrix_world.to_euler(), *thing.matrix_world.to_scale()] for thing in bpy.data.objects
    }
    return {"frames": frames, "transforms": transforms}


answer({name: [watch(importer, path) for path in request] for name, importer in IMPORTERS.items()})
