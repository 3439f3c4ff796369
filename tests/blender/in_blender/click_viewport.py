"""Showing, picking, playing, saving the .blend meanwhile, and importing. Argument: the figure's file."""

import bpy
import numpy as np
from bl_ext.user_default.fbx_raw.fbx_raw.scene.faults import Spot
from bl_ext.user_default.fbx_raw.operators import preview
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, Sidebar, play, until
from viewing_aids import is_ready, where_is


def users_settings():
    """All that the user has, and that showing a file borrows."""
    scene = bpy.context.scene
    view = next(area for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D").spaces.active
    eye = view.region_3d
    return (
        np.round([*eye.view_location, *eye.view_rotation, eye.view_distance], 5).tolist(),
        (
            eye.view_perspective,
            view.clip_start,
            view.clip_end,
            view.show_object_viewport_mesh,
            view.tracks_display_size,
        ),
        (scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end, scene.frame_current),
        (scene.render.fps, scene.render.fps_base, scene.sync_mode),
        [list(one.keys()) for one in (scene, *bpy.data.workspaces)],
        [(one.name, one.select_get()) for one in bpy.data.objects],
        [len(blocks) for blocks in (bpy.data.meshes, bpy.data.actions, bpy.data.armatures)],
    )


def selected():
    return [workspace.active.document.scene.object_of(node).name for node in workspace.active.selected]


def pick(sidebar, name, **options):
    yield from sidebar.move(*where_is(sidebar.area, name))
    yield from sidebar.press("LEFTMOUSE", **options)


def picking(sidebar, scene):
    yield from sidebar.turn_to("Takes")
    yield from pick(sidebar, "LeftLeg")
    assert selected() == ["LeftLeg"] and workspace.section == "Scene"
    yield from pick(sidebar, "Crate", shift=True)
    assert sorted(selected()) == ["Crate", "LeftLeg"]
    yield from sidebar.screenshot("selected", with_viewport=True)
    yield from pick(sidebar, "Crate")
    yield from sidebar.press("DEL")
    yield from until(lambda: not scene.find("Crate") and is_ready())
    assert len(preview.current_viewer().picture.meshes.pieces) == 1
    yield from sidebar.press("Z", ctrl=True)
    yield from until(lambda: scene.find("Crate") and is_ready())
    yield from sidebar.move(sidebar.area.x + 150, sidebar.area.y + 150)
    yield from sidebar.press("LEFTMOUSE")
    assert not selected()
    preview.light_up([Spot(scene.find("Crate").mesh, np.array([3], np.int64), np.array([], np.int64))])
    yield from sidebar.screenshot("lit", with_viewport=True)
    preview.light_up([])


def picking_with_other_tools(sidebar):
    """None of them may act on the user's hidden cube."""
    cube, cursor = bpy.data.objects["Cube"], bpy.context.scene.cursor
    region = next(region for region in sidebar.area.regions if region.type == "WINDOW")
    for mode, tool in ("WEIGHT_PAINT", None), ("OBJECT", "cursor"), ("OBJECT", "select"), ("OBJECT", "select_box"):
        with bpy.context.temp_override(window=sidebar.window, area=sidebar.area, region=region):
            bpy.ops.object.mode_set(mode=mode)
            tool and bpy.ops.wm.tool_set_by_id(name=f"builtin.{tool}")
        workspace.active.go_to(None)
        yield from pick(sidebar, "Crate")
        assert selected() == ["Crate"] and cube.select_get() and not cube.vertex_groups and not any(cursor.location)
    workspace.active.go_to(None)


def playing(sidebar, scene):
    timeline = bpy.context.scene
    bpy.ops.fbx_raw.play_take(take="Walk")
    yield from until(lambda: is_ready() and preview.current_viewer().picture.frame > 0)
    assert (timeline.frame_preview_start, timeline.frame_preview_end, timeline.render.fps) == (0, 72, 24)
    bpy.ops.fbx_raw.play_take(take="Walk")
    assert not preview.is_playing()
    timeline.frame_set(42)
    yield from until(lambda: preview.current_viewer().picture.frame == 42)
    body = scene.find("Body").world_points("Walk", 42 / 24)
    assert np.allclose(preview.current_viewer().picture.meshes.points[: len(body)], body, atol=1e-3)
    workspace.active.go_to(scene.find("LeftUpLeg").node)
    yield from sidebar.turn_to("Takes")
    yield from sidebar.screenshot("viewport", with_viewport=True)
    bpy.ops.fbx_raw.retime(speed=2)
    yield from until(lambda: timeline.frame_preview_end == 36 and is_ready())


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    timeline = bpy.context.scene
    timeline.render.fps, timeline.frame_current = 50, 107
    bpy.ops.ed.undo_push(message="The user's own")
    before = users_settings()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    scene = workspace.active.document.scene
    bpy.context.window_manager.fbx_raw.preview = True
    yield from until(is_ready)
    yield from sidebar.screenshot("shown", with_viewport=True)
    yield from picking(sidebar, scene)
    yield from picking_with_other_tools(sidebar)
    yield from playing(sidebar, scene)

    borrowed = users_settings()
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "saved.blend"), copy=True)
    assert users_settings() == borrowed != before
    bpy.app.handlers.save_pre.remove(preview._before_saving)  # an autosave calls no handler
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "autosaved.blend"), copy=True)
    bpy.app.handlers.save_pre.append(preview._before_saving)
    bpy.app.handlers.render_init[-1](timeline)
    assert timeline.render.fps == 50
    bpy.ops.ed.undo_push(message="While the timeline is borrowed")
    bpy.context.window_manager.fbx_raw.preview = False
    assert users_settings() == before, (users_settings(), before)

    bpy.ops.fbx_raw.play_take()
    yield from until(is_ready)
    bpy.ops.fbx_raw.import_scene("INVOKE_DEFAULT")
    yield from until(lambda: "Crate" in bpy.data.objects)
    assert not preview.is_shown() and not preview.is_playing() and bpy.data.actions
    with bpy.context.temp_override(window=sidebar.window):
        bpy.ops.ed.undo()
    assert users_settings() == before, (users_settings(), before)

    bpy.ops.fbx_raw.play_take()
    yield from until(is_ready)
    with bpy.context.temp_override(window=sidebar.window):
        bpy.ops.fbx_raw.close()
    yield from until(lambda: not preview.is_shown())
    assert not preview.is_playing() and users_settings() == before, (users_settings(), before)

    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "autosaved.blend"))
    assert users_settings() == before, (users_settings(), before)
    bpy.app.handlers.load_post.remove(preview._around_loading)  # as for someone who lacks the add-on
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "saved.blend"))
    assert users_settings() == before, (users_settings(), before)


play(steps())
