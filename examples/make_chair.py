"""Makes chair.fbx: a chair 0.9 m tall, modelled Z-up in centimetres, whose header claims Y-up and metres.

blender --background --factory-startup --python-exit-code 1 --python examples/make_chair.py
"""

import sys
from pathlib import Path

import bmesh
import bpy
from mathutils import Matrix

EXAMPLES = Path(__file__).resolve().parent
sys.path.insert(0, str(EXAMPLES.parent))

import fbx_raw  # noqa: E402

# Centre and size of each box.
LEGS = [((x, y, 21), (4, 4, 42)) for x in (-18, 18) for y in (-20, 20)]
SEAT_AND_BACK = [((0, 0, 44), (40, 44, 4)), ((0, 20, 68), (40, 4, 44))]

bpy.ops.wm.read_homefile(use_empty=True)
boxes = bmesh.new()
for centre, size in LEGS + SEAT_AND_BACK:
    bmesh.ops.create_cube(boxes, size=1, matrix=Matrix.LocRotScale(centre, None, size))
mesh = bpy.data.meshes.new("Chair")
boxes.to_mesh(mesh)
bpy.context.collection.objects.link(bpy.data.objects.new("Chair", mesh))

path = EXAMPLES / "chair.fbx"
bpy.ops.export_scene.fbx(filepath=str(path), axis_forward="Y", axis_up="Z", apply_scale_options="FBX_SCALE_ALL")
document = fbx_raw.load(path)
fbx_raw.fix(document, up="Y", unit="m")
document.save(backup=False)
