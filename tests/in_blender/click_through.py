"""Does the main job in the real sidebar, with simulated clicks and keys. Arguments: the FBX file, a folder.

To have a screenshot taken, it writes `NAME.wanted` in the folder and waits until that file is gone.
"""

import os
import sys
import traceback
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace

MODEL, FOLDER = map(Path, sys.argv[sys.argv.index("--") + 1 :])
ROW = 20  # pixels

bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.show_tooltips = False


class Sidebar:
    def __init__(self):
        self.window = bpy.context.window_manager.windows[0]
        self.area = next(area for area in self.window.screen.areas if area.type == "VIEW_3D")
        self.region = next(region for region in self.area.regions if region.type == "UI")
        self.x = self.y = 0

    def show(self):
        self.area.spaces.active.show_region_ui = True
        while self.region.is_property_readonly("active_panel_category"):
            yield
        self.region.active_panel_category = "FBX Raw"
        self.region.tag_redraw()
        yield

    def send(self, kind, value, **options):
        self.window.event_simulate(kind, value, x=self.x, y=self.y, **options)

    def move(self, x, y):
        self.x, self.y = x, y
        self.send("MOUSEMOVE", "NOTHING")
        yield
        yield  # the event is handled after the next timer, not before it

    def hovered(self):
        """The widget under the mouse, as the Python that Blender would copy for it."""
        with bpy.context.temp_override(window=self.window, area=self.area, region=self.region):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
            elif bpy.ops.ui.copy_data_path_button.poll():
                bpy.ops.ui.copy_data_path_button()
            else:
                return ""
        return bpy.context.window_manager.clipboard

    def point_at(self, wanted, across):
        """Move down the sidebar, `across` of its width from the left, until the wanted widget is under the mouse."""
        seen = set()
        for y in range(self.region.y + self.region.height - 30, self.region.y, -14):
            yield from self.move(self.region.x + int(across * self.region.width), y)
            seen.add(self.hovered())
            if wanted in self.hovered():
                return
        raise AssertionError(f"{wanted} is not among {seen}")

    def press(self, key, **options):
        for value in "PRESS", "RELEASE":
            self.send(key, value, **options)
            yield
        yield

    def click(self, wanted, across=0.6):
        yield from self.point_at(wanted, across)
        yield from self.press("LEFTMOUSE")

    def choose(self, wanted, accelerator):
        yield from self.click(wanted)
        yield from self.press(accelerator)

    def type_into(self, wanted, text):
        yield from self.click(wanted)
        for character in text:
            self.send("A", "PRESS", unicode=character)
        yield
        yield from self.press("RET")

    def screenshot(self, name):
        yield from self.move(self.region.x - 100, self.region.y + 100)
        yield
        marker = FOLDER / f"{name}.wanted"
        region = self.region
        top = self.window.height - region.y - region.height
        marker.write_text(f"{region.width}x{region.height}+{region.x}+{top}")
        while marker.exists():
            yield


def pick_in_file_browser(path):
    while len(bpy.context.window_manager.windows) < 2:
        yield
    yield
    window = bpy.context.window_manager.windows[1]
    area = window.screen.areas[0]
    area.spaces.active.params.directory = os.fsencode(path.parent)
    area.spaces.active.params.filename = path.name
    yield
    with bpy.context.temp_override(window=window, area=area):
        bpy.ops.file.execute()
    while workspace.active is None or workspace.active.document.path.stem != path.stem:
        yield
    yield


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    objects_before = set(bpy.data.objects.keys())
    yield from sidebar.click("fbx_raw.open")
    yield from pick_in_file_browser(MODEL)
    file = workspace.active
    document = file.document

    # Fix the header from the drop-downs. A digit picks that entry of an open menu.
    yield from sidebar.choose("fix.up", "SIX")
    yield from sidebar.choose("fix.unit", "THREE")
    yield from sidebar.click("ops.fbx_raw.fix(")
    assert (file.summary.up, file.summary.front, file.summary.unit) == ("+Z", "-Y", 1), file.summary

    # Unfold GlobalSettings and its properties, and select one.
    for name in "GlobalSettings", "GlobalSettings/Properties70":
        row = file.outline.index_of(document.find(name))
        yield from sidebar.click(f"toggle(row={row})", across=0.11 + 0.035 * name.count("/"))
    yield from sidebar.move(sidebar.region.x + sidebar.region.width // 2, sidebar.y - ROW + 3)
    yield from sidebar.press("LEFTMOUSE")
    assert file.path == "GlobalSettings/Properties70/P[UpAxis]", file.path
    yield from sidebar.screenshot("sidebar")

    yield from sidebar.type_into("fields[4].text", "1.5")
    assert "not a whole number" in file.problem, file.problem
    yield from sidebar.screenshot("refused")

    yield from sidebar.type_into("fbx_raw.path", "**/Vertices")
    assert file.node is document.find("Objects/Geometry/Vertices"), file.path
    yield from sidebar.screenshot("array")
    yield from sidebar.type_into("fbx_raw.path", "Creator")
    yield from sidebar.type_into("fields[0].text", "Typed here")
    assert document.find("Creator").values == ["Typed here"]
    yield from sidebar.click("fbx_raw.undo", across=0.75)
    assert document.find("Creator").values != ["Typed here"]
    yield from sidebar.click("fbx_raw.redo", across=0.83)
    assert set(bpy.data.objects.keys()) == objects_before

    bpy.ops.wm.read_homefile(use_empty=True)
    yield
    sidebar = Sidebar()
    yield from sidebar.show()
    assert len(bpy.context.window_manager.fbx_raw.rows) == len(file.outline.rows)
    yield from sidebar.click("fbx_raw.save()", across=0.25)
    assert not document.modified

    yield from sidebar.click("fbx_raw.save_as")
    yield from pick_in_file_browser(FOLDER / "copy.fbx")
    yield from sidebar.click("fbx_raw.undo", across=0.75)
    yield from sidebar.click("fbx_raw.close", across=0.83)
    assert workspace.active is file, "closing with unsaved edits must ask first"
    yield from sidebar.press("RET")
    assert workspace.active is None


def tick(test=steps()):  # noqa: B008
    try:
        next(test)
        return 0.02
    except StopIteration:
        os._exit(0)
    except Exception:  # Blender would print it and keep running
        traceback.print_exc()
        sys.stderr.flush()
        os._exit(1)


bpy.app.timers.register(tick, first_interval=0.5, persistent=True)
