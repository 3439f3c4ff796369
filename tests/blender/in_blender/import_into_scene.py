"""Renames a model of each file and imports that, unsaved. Answers what arrived, and checks that one undo removes it."""

import os

import bpy
from exchange import answer, request


def names():
    return [sorted(blocks.keys()) for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.images, bpy.data.actions)]


results = []
for path in request:
    bpy.ops.ed.undo_push(message="The user's own")
    before = names()
    bpy.ops.fbx_raw.open(filepath=path)
    bpy.ops.fbx_raw.rename(old="Hat", new="Crown")
    assert bpy.ops.fbx_raw.import_scene() == {"FINISHED"}
    images = {
        os.path.basename(image.filepath): [bool(image.packed_file), image.size[0] > 1, image.filepath]
        for image in bpy.data.images
        if image.filepath
    }
    results.append([sorted(set(bpy.data.objects.keys()) - set(before[0])), images])
    bpy.ops.ed.undo()
    assert names() == before, names()
answer(results)
