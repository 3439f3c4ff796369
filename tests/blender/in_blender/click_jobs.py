"""The six everyday jobs, each from a file that has just been opened, with its clicks counted and no scrolling.

Arguments: the walking figure, a character, one of its clips, and a file that Unreal cannot import.
"""

from contextlib import contextmanager

import bpy
from bl_ext.user_default.fbx_raw.operators import preview
from bl_ext.user_default.fbx_raw.operators.state import sidebar as properties
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, pick_in_file_browser, play, until
from viewing_aids import is_ready, where_is

WALKER, HERO, CLIP, MISFIT = ARGUMENTS
MOST_CLICKS = 6


@contextmanager
def job(sidebar, name, path):
    properties().preview = False
    if workspace.active:
        bpy.ops.fbx_raw.close()
    bpy.ops.fbx_raw.open(filepath=str(path))
    workspace.show("Scene")
    sidebar.clicks = 0
    yield workspace.active
    sidebar.assert_all_in_view()
    print(f"{name}: {sidebar.clicks} clicks")
    assert sidebar.clicks <= MOST_CLICKS, name


def pick(sidebar, name):
    yield from sidebar.click("fbx_raw.preview", across=0.15)
    yield from until(is_ready)
    yield from sidebar.move(*where_is(sidebar.area, name))
    yield from sidebar.press("LEFTMOUSE")
    yield from sidebar.settle()
    assert workspace.active.node is workspace.active.document.scene.find(name).node


def save(sidebar):
    yield from sidebar.settle()
    yield from sidebar.click("fbx_raw.save()", across=0.15)
    yield from sidebar.settle()
    assert workspace.message.text.startswith("Saved")


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    with job(sidebar, "Move a bone and save", WALKER):
        yield from pick(sidebar, "LeftLeg")
        yield from sidebar.type_into("editors.location[0]", "2.5", across=0.2)
        yield from save(sidebar)

    with job(sidebar, "Find a mesh by clicking it, delete it and save", WALKER):
        yield from pick(sidebar, "Crate")
        yield from sidebar.click("delete_node", across=0.23)
        yield from save(sidebar)

    with job(sidebar, "Play a take", WALKER):
        yield from sidebar.click_page("Animate")
        yield from sidebar.click("play_take", across=0.11)
        yield from until(lambda: is_ready() and preview.is_playing() and preview.current_viewer().picture.frame > 0)

    with job(sidebar, "Merge a clip and save", HERO):
        yield from sidebar.click_page("Animate")
        yield from sidebar.click("fbx_raw.merge(")
        yield from pick_in_file_browser(CLIP)
        sidebar.clicks += 2  # on the file and on the browser's button
        yield from save(sidebar)

    with job(sidebar, "Make a file import in Unreal and save", MISFIT):
        yield from sidebar.click_page("Fix")
        yield from sidebar.choose("checkup.target", "SIX", across=0.3)
        sidebar.clicks += 1  # on the menu's entry
        yield from sidebar.settle()
        yield from sidebar.click('repair(for_="unreal"')
        yield from save(sidebar)

    with job(sidebar, "Import into the scene", WALKER):
        yield from sidebar.click("import_scene")
        yield from until(lambda: "Body" in bpy.data.objects)


play(steps())
