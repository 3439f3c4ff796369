"""What follows `click_editors`: recovery, a change on disk, cancelling, and a proper quit.

Arguments: the file that had an unsaved edit, and one with a long array.
"""

import threading

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play, until

EDITED, LARGE = ARGUMENTS


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    yield from sidebar.screenshot("recent")
    yield from sidebar.click(f"open_recent(index={workspace.recent.paths.index(str(EDITED))})")
    file = workspace.active
    assert not file.document.modified
    yield from sidebar.screenshot("offer")
    yield from sidebar.click("restore_edits", across=0.65)
    assert file.document.find("**/P[Weight]").values[4] == 0.1

    original = EDITED.read_bytes()
    EDITED.write_bytes(original.replace(b"Paint", b"Rusty"))
    yield from until(lambda: file.disk.has_changed)
    yield from sidebar.screenshot("changed-on-disk")
    yield from sidebar.click("fbx_raw.reload", across=0.76)
    assert workspace.active is file, "reloading with unsaved edits must ask first"
    yield from sidebar.press("RET")
    assert workspace.active.document.find("Objects/Material[Rusty]") and not workspace.active.recovery.offer

    yield from sidebar.turn_to("Scene")
    bpy.ops.fbx_raw.open(filepath=str(LARGE))
    file = workspace.active
    file.go_to(file.document.find("Vertices"))
    yield from until(lambda: workspace.jobs.current and workspace.jobs.current.label == "Reading the values")
    yield from sidebar.press("ESC")
    assert file.selection.editor.is_stopped and workspace.jobs.current is None
    yield from sidebar.screenshot("cancelled")
    yield from sidebar.click("fbx_raw.resume")
    yield from until(file.selection.statistics.peek)

    yield from sidebar.point_at("export_array(format='CSV')")
    yield from sidebar.press("LEFTMOUSE")
    yield from pick_in_file_browser(FOLDER / "long.csv", waits=False)
    yield from until(lambda: workspace.jobs.foreground and workspace.jobs.foreground.fraction > 0)
    yield from sidebar.screenshot("progress")
    yield from sidebar.press("ESC")
    assert workspace.jobs.foreground is None and not list(FOLDER.glob("long*")) and not list(FOLDER.glob(".fbx-raw*"))
    assert threading.active_count() == 1

    bpy.ops.fbx_raw.set_value(path="Vertices", value="7", at=5)
    yield from sidebar.turn_to("Size")
    bpy.ops.wm.quit_blender()
    yield from until(lambda: False)


play(steps())
