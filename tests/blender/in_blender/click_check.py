"""A file that is cut short, and one that is damaged deep inside. Arguments: those two."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    yield from sidebar.only("File", "Check")
    yield from sidebar.screenshot("check")
    yield from sidebar.click("fbx_raw.go", across=0.2)
    assert workspace.active.node.path.endswith("P[UpAxis]")
    yield from sidebar.click("repair(salvage=True)")
    yield from sidebar.settle()
    yield from sidebar.click("fbx_raw.save_as")
    yield from pick_in_file_browser(FOLDER / "saved.fbx")

    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[1]))
    file = workspace.active
    file.go_to(file.document.find("**/Vertices"))
    yield from sidebar.only("Check", "Nodes", "Values")
    yield from sidebar.click("fbx_raw.repair")
    yield from sidebar.settle()
    assert file.findings.get() == [] and file.node is None
    assert all(row.item.exists for row in file.outline.rows)
    assert file.document.find("**/Vertices").values[0].size == 108


play(steps())
