"""Selecting, scrolling, the context menu, and the keys. Argument: a character."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    yield from sidebar.turn_to("Inspect")
    file, blender_scene = workspace.active, bpy.context.scene
    document, outline = file.document, file.outline
    scene = document.scene
    # Something for Blender's own undo to take back, should the key reach it.
    bpy.ops.ed.undo_push(message="Before")
    bpy.data.objects["Cube"].name = "Mine"
    bpy.ops.ed.undo_push(message="After")
    own = set(bpy.data.objects.keys())

    yield from sidebar.click("fold_all", across=0.76)
    yield from sidebar.point_at("toggle(row=0)", across=0.11)
    yield from sidebar.press("LEFTMOUSE", shift=True)
    assert len(outline.rows) > 3 * outline.height and file.selected == []
    yield from sidebar.click_row(1)
    yield from sidebar.click_row(3, shift=True)
    yield from sidebar.click_row(2, ctrl=True)
    assert file.selected == [outline.node_at(1), outline.node_at(3)]
    yield from sidebar.screenshot("several")

    yield from sidebar.click_row(4)
    yield from sidebar.press("WHEELDOWNMOUSE")
    assert outline.top > 0
    yield from sidebar.click(f"scroll(top={len(outline.rows) - outline.height})", across=0.835)
    assert outline.in_view[-1] == len(outline.rows) - 1

    for key, index in ("DOWN_ARROW", 5), ("UP_ARROW", 4), ("LEFT_ARROW", 4), ("LEFT_ARROW", 3), ("RIGHT_ARROW", 4):
        yield from sidebar.press(key)
        assert outline.selected_index == index and index in outline.in_view, key
    assert outline.active not in outline.unfolded and blender_scene.frame_current == 1

    bone = scene.object_of(file.node)
    yield from sidebar.press("F2")
    yield from sidebar.type("Typed")
    yield from sidebar.screenshot("rename", in_place=True)
    yield from sidebar.press("RET")
    assert bone.name == "Typed"
    yield from sidebar.point_at("select(row=4)")
    yield from sidebar.press("DEL")
    yield from sidebar.press("DEL")  # with nothing selected now
    assert not bone.exists and len(document.steps) == 2
    for _ in range(3):
        yield from sidebar.press("Z", ctrl=True)
    assert bone.exists and not document.modified
    yield from sidebar.press("Z", ctrl=True, shift=True)
    assert bone.name == "Typed" and workspace.message.text.startswith("Redid")
    assert set(bpy.data.objects.keys()) == own

    yield from sidebar.click_row(3, "RIGHTMOUSE")
    assert file.selected == [outline.node_at(3)]
    yield from sidebar.screenshot("context-menu", in_place=True)
    count = len(scene.models)
    yield from sidebar.press("D")  # Duplicate
    yield from sidebar.settle()
    assert len(scene.models) == count + 1

    yield from sidebar.turn_to("Tools")
    file.go_to(scene.find("Body").node)
    yield from sidebar.click("extract_selected")
    yield from pick_in_file_browser(FOLDER / "part.fbx")
    assert len(scene.models) == count + 1 and len(document.steps) == 2 and file.node is scene.find("Body").node

    yield from sidebar.turn_to("Scene")
    yield from sidebar.search("typed")
    assert file.node is bone.node and workspace.section == "Scene"
    yield from sidebar.click('page="Raw Tree"', across=0.45)
    yield from sidebar.settle()
    assert not file.search.in_scene and file.search.hits

    # Over another tab, the keys are Blender's.
    sidebar.region.active_panel_category = "Item"
    yield from sidebar.move(sidebar.x, sidebar.region.y + sidebar.region.height - 14)
    yield from sidebar.press("Z", ctrl=True)
    assert "Cube" in bpy.data.objects and len(document.steps) == 2


play(steps())
