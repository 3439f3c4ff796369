"""Save As in another format, and comparing. Argument: the robot's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    yield from sidebar.turn_to("Compare")
    yield from sidebar.click("fbx_raw.save_as")
    yield from pick_in_file_browser(FOLDER / "text.fbx", encoding="ascii", version_choice="7500")
    new = workspace.active
    assert (new.name, new.document.encoding, new.document.version) == ("text.fbx", "ascii", 7500)
    assert not new.document.is_converted and len(workspace.files) == 1

    yield from sidebar.click("fbx_raw.diff", across=0.83)
    yield from pick_in_file_browser(ARGUMENTS[0])
    yield from sidebar.settle()
    assert workspace.active is new and workspace.comparison.differences.get() == []

    bpy.ops.fbx_raw.set_value(path="Objects/Model[Robot]/*/P[Lcl Translation]", value="0,2,0")
    bpy.ops.fbx_raw.set_value(path="**/Vertices", value="0.4", at=2)
    bpy.ops.fbx_raw.remove(path="Objects/Video", raw=True)
    yield from sidebar.settle()
    yield from sidebar.screenshot("compare")
    yield from sidebar.click("show_difference(index=2, side=1)")
    assert workspace.active is new and new.node.path == "Objects/Model[Robot]/Properties70/P[Lcl Translation]"
    assert workspace.section == "Scene"
    yield from sidebar.turn_to("Compare")
    yield from sidebar.click("show_difference(index=0, side=0)", across=0.3)
    assert workspace.active.name == "robot.fbx" and workspace.active.node.path == "Objects/Video[Checker]"
    yield from sidebar.turn_to("Compare")
    yield from sidebar.click("comparison.exact", across=0.1)
    yield from sidebar.settle()
    assert len(workspace.comparison.differences.get()) > 3
    yield from sidebar.choose("comparison.old", "THREE", across=0.5)
    assert workspace.comparison is None


play(steps())
