"""The generated dialogs of the tools for clips and rigs. Arguments: a character, and a folder of clips."""

import bpy
from bl_ext.user_default.fbx_raw.fbx_raw.tools import NAMES, tool_named
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play


def open_dialog(sidebar, name):
    entries = [one for one in NAMES if tool_named(one).edits]
    yield from sidebar.point_at("fbx_raw.save_as", across=0.5)
    yield from sidebar.click_beside(down=30)
    for _ in entries[entries.index(name) :]:
        yield from sidebar.press("UP_ARROW")
    yield from sidebar.screenshot("menu", in_place=True, with_viewport=True)
    yield from sidebar.press("RET")
    yield from sidebar.screenshot(name, in_place=True, with_viewport=True)


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    yield from sidebar.only("File")
    yield from open_dialog(sidebar, "merge")
    yield from sidebar.type(str(ARGUMENTS[1]))
    yield from sidebar.press("RET")
    yield from sidebar.settle()
    for name in "retime", "root-motion", "dissolve", "rig":
        yield from open_dialog(sidebar, name)
        for _ in range(2):
            yield from sidebar.press("ESC")
    assert len(workspace.active.document.steps) == 1
    bpy.ops.fbx_raw.save()


play(steps())
