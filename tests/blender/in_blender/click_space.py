"""The preview, the suggestions, and a bake. Argument: the chair's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators import preview
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play, until
from viewing_aids import is_ready


def until_tall(height):
    def labels():
        return [text for _, _, text in preview._Shown.stage.labels] if preview._Shown.stage else []

    yield from until(lambda: is_ready() and f"{height} tall" in labels())


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    blocks = [len(collection) for collection in (bpy.data.objects, bpy.data.meshes, bpy.data.images)]
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    document = workspace.active.document
    yield from sidebar.turn_to("Axes")
    yield from sidebar.click("fbx_raw.preview", across=0.1)
    yield from until_tall("44 m")

    yield from sidebar.click("choose_suggestion(index=0)")
    yield from until_tall("90 m")
    yield from sidebar.click("choose_suggestion(index=1)")
    yield from until_tall("0.9 m")
    assert not document.modified and sidebar.area.spaces.active.region_3d.view_distance < 5
    yield from sidebar.screenshot("preview", with_viewport=True)
    yield from sidebar.click("ops.fbx_raw.fix(")
    yield from sidebar.settle()
    assert bpy.context.window_manager.fbx_raw.space.fix.up == "KEEP"
    assert not workspace.active.measured.get().suggestions

    yield from sidebar.point_at("space.tool")
    yield from sidebar.click_beside(down=20)
    yield from sidebar.choose("bake.preset", "THREE")
    yield from sidebar.click("ops.fbx_raw.bake(")
    yield from sidebar.settle()
    yield from until_tall("0.9 m")
    assert len(document.steps) == 2
    yield from sidebar.click("fbx_raw.save()", across=0.25)
    assert blocks == [len(collection) for collection in (bpy.data.objects, bpy.data.meshes, bpy.data.images)]


play(steps())
