"""Both ways to `optimize` from the sizes. Argument: the studio's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    document = workspace.active.document
    yield from sidebar.turn_to("Size")
    yield from sidebar.click("fbx_raw.optimize(dry_run=False")
    yield from sidebar.settle()
    assert [step.label for step in document.steps] == ["Optimize"]
    yield from sidebar.click("fbx_raw.optimize()")
    yield from sidebar.type("5cm", then="TAB")
    yield from sidebar.type("tangents, animation")
    yield from sidebar.screenshot("dialog", in_place=True, with_viewport=True)
    yield from sidebar.press("RET")
    yield from sidebar.settle()
    yield from sidebar.screenshot("done", in_place=True, with_viewport=True)
    bpy.ops.fbx_raw.save()


play(steps())
