"""Drives the real sidebar with simulated clicks and keys. A scenario is a generator; Blender runs between its steps.

The arguments after `--` are a folder and the scenario's own. To have a screenshot taken, it writes `NAME.wanted` in
the folder and waits until that file is gone.
"""

import os
import sys
import time
import traceback
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw import panels
from bl_ext.user_default.fbx_raw.operators.state import workspace

FOLDER, *ARGUMENTS = map(Path, sys.argv[sys.argv.index("--") + 1 :])
ROW = 20  # pixels


bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.show_tooltips = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.system.use_region_overlap = False
bpy.context.preferences.system.viewport_aa = "OFF"  # the processor does the drawing


def _fail_on_drawing_errors(draw_problem=panels.base.problem):
    """A panel shows an exception as a message, which would let a test pass."""

    def problem(layout, text):
        if "internal error" in text:
            traceback.print_exc()
        draw_problem(layout, text)

    panels.base.problem = problem


_fail_on_drawing_errors()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "this never came about"
        yield
    yield


class DRIVER_OT_watch(bpy.types.Operator):  # noqa: N801
    """Calls `look` before each move of the mouse is handled, until F19 is let go."""

    bl_idname, bl_label = "driver.watch", "Watch"
    look = None

    def invoke(self, context, event):
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context, event):
        if event.type == "F19":
            DRIVER_OT_watch.look = None
            return {"FINISHED"}
        if event.type == "MOUSEMOVE":
            self.look(event)
        return {"PASS_THROUGH"}


bpy.utils.register_class(DRIVER_OT_watch)


class Sidebar:
    def __init__(self):
        self.window = bpy.context.window_manager.windows[0]
        self.area = next(area for area in self.window.screen.areas if area.type == "VIEW_3D")
        self.region = next(region for region in self.area.regions if region.type == "UI")
        self.x = self.y = 0
        self.clicks = 0

    def show(self):
        self.area.spaces.active.show_region_ui = True
        yield from until(lambda: not self.region.is_property_readonly("active_panel_category"))
        self.region.active_panel_category = "FBX Raw"
        self.region.tag_redraw()
        yield

    def turn_to(self, name):
        """Show a page or a section without a click."""
        workspace.show(name)
        self.region.tag_redraw()
        yield
        yield from self.settle()

    def settle(self):
        yield from until(lambda: workspace.jobs.current is None)
        yield

    def send(self, kind, value, **options):
        self.window.event_simulate(kind, value, x=self.x, y=self.y, **options)

    def move(self, x, y):
        self.x, self.y = int(x), int(y)
        self.send("MOUSEMOVE", "NOTHING")
        yield
        yield  # the event is handled after the next timer, not before it

    def hovered(self):
        """The widget under the mouse, as the Python that Blender would copy for it."""
        manager = bpy.context.window_manager
        kept, found = manager.clipboard, ""
        with bpy.context.temp_override(window=self.window, area=self.area, region=self.region):
            for copy in bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button:
                if not found and copy.poll():
                    copy()
                    found, manager.clipboard = manager.clipboard, kept
        return found

    def point_at(self, wanted, across=0.6):
        """Put the mouse on the widget, looking first along the line `across` of the sidebar's width from its left."""
        self.region.tag_redraw()
        yield
        seen = {}
        for share in dict.fromkeys([across, 0.3, 0.76, 0.1, 0.5, 0.68]):
            x = self.region.x + int(share * self.region.width)
            seen |= (line := (yield from self._sweep(x, wanted)))
            for y in [y for widget, y in line.items() if wanted in widget]:
                yield from self.move(x, y)
                return
        yield from self.screenshot("failure")
        raise AssertionError(f"{wanted} is not among {list(seen)}")

    def _sweep(self, x, wanted):
        """The widgets down to the wanted one, with their heights. The moves go in one batch, with no slow redraws."""
        heights, found = range(self.region.y + self.region.height - 14, self.region.y, -16), {}
        moves = [y for y in heights for _ in range(3)]  # to leave a button, to enter the next, and to be looked at
        for y in moves:
            self.window.event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
        self.send("F19", "RELEASE")
        passed = []

        def look(event):
            passed.append(event.mouse_y)
            if passed[-3:] == [event.mouse_y] * 3 and not any(wanted in widget for widget in found):
                found.setdefault(self.hovered(), event.mouse_y)

        DRIVER_OT_watch.look = staticmethod(look)
        with bpy.context.temp_override(window=self.window):
            bpy.ops.driver.watch("INVOKE_DEFAULT")
        while DRIVER_OT_watch.look:
            yield
        return found

    def press(self, key, **modifiers):
        """A button's operator learns of a modifier only from that key's own event."""
        self.clicks += key in ("LEFTMOUSE", "RIGHTMOUSE")
        for name in modifiers:
            self.send(f"LEFT_{name.upper()}", "PRESS", **modifiers)
        for value in "PRESS", "RELEASE":
            self.send(key, value, **modifiers)
            yield
        yield
        for name in modifiers:
            self.send(f"LEFT_{name.upper()}", "RELEASE")

    def click_page(self, name):
        across = {"Inspect": 0.1, "Fix": 0.3, "Animate": 0.5, "Changes": 0.75}[name]
        yield from self.click(f'turn_to(page="{name}")', across)
        yield from self.settle()

    def click_row(self, index, button="LEFTMOUSE", **modifiers):
        yield from self.point_at(f"select(row={index})")
        yield from self.press(button, **modifiers)

    def assert_all_in_view(self):
        """Blender scrolls the sidebar only if it has more than fits."""
        before = self.region.view2d.region_to_view(0, 0)
        with bpy.context.temp_override(window=self.window, area=self.area, region=self.region):
            bpy.ops.view2d.scroll_down()
        assert self.region.view2d.region_to_view(0, 0) == before, f"{workspace.section} has to be scrolled"

    def click(self, wanted, across=0.6):
        yield from self.point_at(wanted, across)
        yield from self.press("LEFTMOUSE")

    def click_beside(self, right=0, down=0):
        """For what cannot be told by hovering, such as a list's row or a menu."""
        yield from self.move(self.x + right, self.y - down)
        yield from self.press("LEFTMOUSE")

    def choose(self, wanted, accelerator, across=0.6):
        """A digit picks that entry of an open menu."""
        yield from self.click(wanted, across)
        yield from self.press(accelerator)

    def choose_in_file_menu(self, accelerator):
        yield from self.point_at("fbx_raw.open(", across=0.69)
        yield from self.click_beside(right=ROW)
        yield from self.press(accelerator)

    def type(self, text, then="RET"):
        for character in text:
            self.send("A", "PRESS", unicode=character)
        yield
        yield from self.press(then)

    def type_into(self, wanted, text, across=0.6):
        yield from self.click(wanted, across)
        yield from self.type(text)

    def search(self, text):
        yield from self.type_into("fbx_raw.search", text, across=0.4)
        yield from self.settle()

    def resize(self, width):
        """Drag the sidebar's edge."""
        middle = self.region.y + 20
        yield from self.move(self.region.x + 1, middle)
        self.send("LEFTMOUSE", "PRESS")
        yield
        yield from self.move(self.region.x + self.region.width - width, middle)
        self.send("LEFTMOUSE", "RELEASE")
        yield
        yield

    def screenshot(self, name, in_place=False, with_viewport=False):
        if not in_place:
            yield from self.move(self.region.x - 100, self.region.y + 100)
        yield
        marker = FOLDER / f"{name}.wanted"
        region, margin = self.region, self.region.x if with_viewport else 200 * in_place
        top = self.window.height - region.y - region.height
        marker.write_text(f"{region.width + margin}x{region.height}+{region.x - margin}+{top}")
        yield from until(lambda: not marker.exists())


def pick_in_file_browser(path, waits=True, **options):
    windows = bpy.context.window_manager.windows
    yield from until(lambda: len(windows) > 1)
    area = windows[1].screen.areas[0]
    browser = area.spaces.active.params
    assert browser.is_property_readonly("filename") == path.is_dir(), "a name typed for a folder would be ignored"
    browser.directory = os.fsencode(path if path.is_dir() else path.parent)
    if not path.is_dir():
        browser.filename = path.name
    for name, value in options.items():
        setattr(area.spaces.active.active_operator.properties, name, value)
    yield
    with bpy.context.temp_override(window=windows[1], area=area):
        bpy.ops.file.execute()
    yield from until(lambda: len(windows) == 1)
    yield from until(lambda: workspace.jobs.current is None or not waits)


def play(scenario):
    """Ends Blender abruptly, as a crash would, unless the scenario has quit it."""

    def tick():
        try:
            next(scenario)
            return 0.005
        except StopIteration:
            sys.stdout.flush()
            os._exit(0)
        except Exception:  # Blender would print it and keep running
            traceback.print_exc()
            sys.stderr.flush()
            os._exit(1)

    bpy.app.timers.register(tick, first_interval=0.5, persistent=True)
