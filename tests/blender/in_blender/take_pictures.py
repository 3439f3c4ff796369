"""A screenshot of every section, and of the editor of each kind of object, none of which may need scrolling.

The arguments are the files. The first is also shown in the viewport, and in a wide sidebar.
"""

import bpy
from bl_ext.user_default.fbx_raw.fbx_raw.view.workspace import PAGES
from bl_ext.user_default.fbx_raw.operators import preview
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play, until
from viewing_aids import is_ready

KINDS = "Model", "Geometry", "Material", "Texture", "AnimationCurveNode", "AnimationStack"


def look(sidebar, section, name):
    yield from sidebar.turn_to(section)
    yield from sidebar.screenshot(name)
    sidebar.assert_all_in_view()


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    yield from sidebar.screenshot("welcome")
    for path in ARGUMENTS:
        bpy.ops.fbx_raw.open(filepath=str(path))
        bpy.ops.fbx_raw.scrub()
        file = workspace.active
        for page, sections in PAGES.items():
            yield from sidebar.click_page(page)
            for section in sections:
                yield from sidebar.click(f'page="{section}"')
                assert workspace.section == section
                yield from look(sidebar, section, f"{path.stem}-{section}")
        yield from sidebar.turn_to("Scene")
        for kind in KINDS:
            for one in file.document.scene.objects(kind)[-1:]:
                file.go_to(one.node)
                yield from look(sidebar, "Scene", f"{path.stem}-edit-{kind}")
        file.go_to(file.document.find("**/Vertices"))
        yield from look(sidebar, "Raw Tree", f"{path.stem}-edit-array")
        bpy.ops.fbx_raw.close()

    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    yield from sidebar.turn_to("Scene")
    scene = workspace.active.document.scene
    bpy.ops.fbx_raw.play_take()
    yield from until(lambda: is_ready() and preview.current_viewer().picture.frame > 0)
    bpy.ops.screen.animation_cancel()
    bpy.context.scene.frame_set(42)
    workspace.active.go_to((scene.find("LeftUpLeg") or scene.models[0]).node)
    yield from sidebar.settle()
    yield from sidebar.screenshot("overview", with_viewport=True)
    yield from sidebar.resize(520)
    assert sidebar.region.width > 500
    yield from look(sidebar, "Scene", "wide")


play(steps())
