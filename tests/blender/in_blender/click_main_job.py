"""Open, fix, unfold, search, edit, undo and save, by clicks and keys. Argument: the chair's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    objects_before = set(bpy.data.objects.keys())
    yield from sidebar.click("fbx_raw.open")
    yield from pick_in_file_browser(ARGUMENTS[0])
    file = workspace.active
    document = file.document
    yield from sidebar.screenshot("first-screen")

    yield from sidebar.click_page("Fix")
    yield from sidebar.click('page="Axes"', across=0.3)
    yield from sidebar.choose("fix.up", "SIX")
    yield from sidebar.choose("fix.unit", "THREE")
    yield from sidebar.click("ops.fbx_raw.fix(")
    summary = file.summary.get()
    assert (summary.up, summary.front, summary.unit) == ("+Z", "-Y", 1), summary

    yield from sidebar.click_page("Inspect")
    yield from sidebar.click('page="Raw Tree"', across=0.45)
    for name in "GlobalSettings", "GlobalSettings/Properties70":
        row = [row.item for row in file.outline.rows].index(document.find(name))
        yield from sidebar.click(f"toggle(row={row})", across=0.11 + 0.032 * name.count("/"))
    yield from sidebar.click_row(row + 1)
    assert file.node.path == "GlobalSettings/Properties70/P[UpAxis]", file.node

    yield from sidebar.type_into("fields[0].text", "1.5", across=0.8)
    assert "not a whole number" in file.problem, file.problem
    yield from sidebar.screenshot("refused")

    yield from sidebar.search("creator")
    assert file.node.path == "FBXHeaderExtension/Creator" and file.search.status == "1 of 2", file.search.status
    yield from sidebar.click("next_hit(direction=1)", across=0.81)
    assert file.node.path == "Creator" and file.outline.node_at(file.outline.selected_index) is file.node
    yield from sidebar.type_into("fields[0].text", "Typed here")
    assert document.find("Creator").values == ["Typed here"]
    yield from sidebar.click("fbx_raw.undo", across=0.76)
    assert document.find("Creator").values != ["Typed here"]
    yield from sidebar.click("fbx_raw.redo", across=0.83)
    assert set(bpy.data.objects.keys()) == objects_before

    # Neither Blender's own undo nor another .blend reaches the edits.
    yield from sidebar.move(sidebar.region.x - 200, 500)
    yield from sidebar.press("DEL")
    assert set(bpy.data.objects.keys()) != objects_before
    yield from sidebar.press("Z", ctrl=True)
    assert set(bpy.data.objects.keys()) == objects_before
    bpy.ops.wm.read_homefile(use_empty=True)
    yield
    sidebar = Sidebar()
    yield from sidebar.show()
    yield from sidebar.click("fbx_raw.save()", across=0.25)
    assert not document.modified

    yield from sidebar.click("fbx_raw.save_as")
    yield from pick_in_file_browser(FOLDER / "copy.fbx")
    yield from sidebar.click("fbx_raw.undo", across=0.76)
    yield from sidebar.choose_in_file_menu("C")
    assert workspace.active is file, "closing with unsaved edits must ask first"
    yield from sidebar.press("RET")
    assert workspace.active is None


play(steps())
