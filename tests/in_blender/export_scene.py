"""Builds a skinned and animated scene, moves the requested object if any, and exports it to the requested path."""

import bpy
from exchange import answer, request

bpy.ops.wm.read_homefile()
bpy.ops.object.armature_add(location=(3, 0, 0))
rig = bpy.context.object
bpy.ops.mesh.primitive_cylinder_add(location=(3, 0, 0.5))
rig.select_set(True)
bpy.context.view_layer.objects.active = rig
bpy.ops.object.parent_set(type="ARMATURE_AUTO")
for frame in 1, 10:
    rig.pose.bones[0].location.x = frame / 10
    rig.pose.bones[0].rotation_quaternion = (1, frame / 20, frame / 30, 0)
    for channel in "location", "rotation_quaternion":
        rig.pose.bones[0].keyframe_insert(channel, frame=frame)
bpy.context.scene.frame_end = 10
if request["moved"]:
    bpy.data.objects[request["moved"]].location.z += 1
bpy.ops.export_scene.fbx(filepath=request["path"], **request.get("options", {}))
answer("done")
