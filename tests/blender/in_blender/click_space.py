"""The preview, the suggestions, and a bake. Argument: the chair's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators import preview
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play


def height_label():
    return next(text for _, _, text in preview.current_stage().labels if text.endswith("tall"))


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    yield from sidebar.only("File", "Axes & Units")
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    blocks = [len(collection) for collection in (bpy.data.objects, bpy.data.meshes, bpy.data.images)]
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    document = workspace.active.document
    yield from sidebar.click("fbx_raw.preview", across=0.3)
    yield from sidebar.click("frame_preview", across=0.75)
    assert height_label() == "44 m tall"
    yield from sidebar.screenshot("wrong", with_viewport=True)

    yield from sidebar.click("choose_suggestion(index=0)")
    assert height_label() == "90 m tall"
    yield from sidebar.click("choose_suggestion(index=1)")
    assert height_label() == "0.9 m tall" and not document.modified
    yield from sidebar.click("frame_preview", across=0.75)
    yield from sidebar.screenshot("preview", with_viewport=True)
    yield from sidebar.click("ops.fbx_raw.fix(")
    yield from sidebar.settle()
    assert bpy.context.window_manager.fbx_raw.space.fix.up == "KEEP"
    assert not workspace.active.measured.get().suggestions

    yield from sidebar.point_at("space.tool")
    yield from sidebar.click_beside(down=20)
    yield from sidebar.choose("bake.preset", "THREE")
    yield from sidebar.screenshot("bake", with_viewport=True)
    yield from sidebar.click("ops.fbx_raw.bake(")
    yield from sidebar.settle()
    assert height_label() == "0.9 m tall" and len(document.steps) == 2
    yield from sidebar.click("fbx_raw.save()", across=0.25)
    assert blocks == [len(collection) for collection in (bpy.data.objects, bpy.data.meshes, bpy.data.images)]


play(steps())
