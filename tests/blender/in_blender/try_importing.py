"""For each file, the objects that Blender's Python importer makes, or None if it fails."""

import bpy
from exchange import answer, request


def imported(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    try:
        bpy.ops.import_scene.fbx(filepath=path, use_image_search=False)
    except RuntimeError:
        return None
    return sorted([thing.type, len(getattr(thing.data, "vertices", ()))] for thing in bpy.data.objects)


answer(list(map(imported, request)))
