"""For each file, what Blender's Python importer makes of the things that `check` warns about."""

import bpy
from exchange import answer, request


def curves_of(action):
    bags = [bag for layer in getattr(action, "layers", ()) for strip in layer.strips for bag in strip.channelbags]
    return [curve for holder in bags or [action] for curve in holder.fcurves]


def describe(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path)
    meshes = [thing for thing in bpy.data.objects if thing.type == "MESH"]
    shader = bpy.data.materials["Skin"].node_tree.nodes["Principled BSDF"].inputs
    keys = [key for action in bpy.data.actions for curve in curves_of(action) for key in curve.keyframe_points]
    return {
        "origins": [[round(100 * meters) for meters in thing.matrix_world.translation] for thing in meshes],
        "alpha": shader["Alpha"].default_value,
        "metallic": shader["Metallic"].default_value,
        "actions": len(bpy.data.actions),
        "interpolations": sorted({key.interpolation for key in keys}),
    }


answer(list(map(describe, request)))
