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
if request.get("has_second_take"):
    first = rig.animation_data.action
    first.use_fake_user, rig.animation_data.action = True, None
    for frame in 1, 10:
        rig.pose.bones[0].location.z = frame
        rig.pose.bones[0].keyframe_insert("location", frame=frame)
    rig.animation_data.action.name = "Other"
if home := request.get("home"):
    image = bpy.data.images.new("skin", 4, 4)
    image.save(filepath=f"{home}/skin.png")
    tree = bpy.data.materials["Material"].node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(f"{home}/skin.png")
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.wm.save_as_mainfile(filepath=f"{home}/scene.blend")
if request["moved"]:
    bpy.data.objects[request["moved"]].location.z += 1
bpy.ops.export_scene.fbx(filepath=request["path"], **request.get("options", {}))
answer("done")
