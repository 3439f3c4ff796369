"""Textures, takes, names and scrubbing. Argument: the studio's file."""

import bpy
from bl_ext.user_default.fbx_raw import fbx_raw
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, pick_in_file_browser, play


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    document = workspace.active.document
    yield from sidebar.turn_to("Textures")
    yield from sidebar.screenshot("cleanup")
    yield from sidebar.click('asks="extract"')
    yield from pick_in_file_browser(FOLDER)
    yield from sidebar.click('asks="replace"', across=0.3)
    yield from sidebar.type("c:/users", then="TAB")
    yield from sidebar.type("D:/art")
    yield from sidebar.screenshot("dialog", in_place=True)
    yield from sidebar.press("RET")
    assert fbx_raw.textures(document)[0].path.startswith("D:/art/")

    yield from sidebar.turn_to("Takes")
    yield from sidebar.click('drop="Walk"', across=0.81)
    yield from sidebar.click("{file}", across=0.3)
    assert fbx_raw.info(document).takes == ["hero"]
    yield from sidebar.turn_to("Tools")
    yield from sidebar.click("fbx_raw.rename(")
    yield from sidebar.type("mixamorig:")
    yield from sidebar.press("RET")
    yield from sidebar.click('asks="set"')
    yield from sidebar.type("opacity", then="TAB")
    yield from sidebar.type("0.5")
    yield from sidebar.screenshot("materials", in_place=True, with_viewport=True)
    yield from sidebar.press("RET")
    yield from sidebar.settle()
    assert document.scene.find("Paint").opacity == 0.5
    document.undo()
    count, kept = len(document.scene.models), next(model for model in document.scene.models if model.mesh)
    yield from sidebar.click("fbx_raw.extract(")
    yield from sidebar.type(kept.name)
    yield from sidebar.press("RET")
    yield from sidebar.settle()
    assert kept.exists and len(document.scene.models) < count
    document.undo()
    yield from sidebar.click("fbx_raw.scrub")
    bpy.ops.fbx_raw.save()


play(steps())
