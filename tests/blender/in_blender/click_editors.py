"""Every editor and node tool, by clicks and keys. Arguments: two copies of the robot's file.

It saves the first file, and ends as if by a crash with an unsaved edit in the second.
"""

import time

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, ROW, Sidebar, pick_in_file_browser, play, until

FIRST, SECOND = ARGUMENTS
TABS = {"EDIT": 0.1, "PROPERTIES": 0.35, "LINKS": 0.6, "NODE": 0.78}


class Editor(Sidebar):
    def select(self, path, picture=None):
        workspace.active.go_to(workspace.active.document.find(path))
        yield from self.turn_to("Inspect")
        yield from self.look(picture)

    def look(self, picture=None):
        yield from self.settle()
        self.assert_all_in_view()
        if picture:
            x, y = self.x, self.y
            yield from self.screenshot(picture)
            self.x, self.y = x, y

    def leave_pop_up(self):
        """Blender keeps one open for a second, in case the mouse is on its way back."""
        for x in 600, 400, 200:
            yield from self.move(x, 300)
            time.sleep(0.6)
        yield from self.move(100, 300)

    def click_tab(self, name):
        yield from self.click("editors.tab", TABS[name])
        assert bpy.context.window_manager.fbx_raw.editors.tab == name

    def click_link(self, path, across=0.2):
        node = workspace.active.document.find(path)
        yield from self.click(f"go(target={workspace.active.node_numbers.number(node)})", across)
        assert workspace.active.node is node

    def choose_property(self, search):
        yield from self.type_into("editors.property_search", search, across=0.4)
        yield from self.click_beside(down=1.4 * ROW)

    def choose_action(self, accelerator):
        yield from self.point_at("rename_node", across=0.14)
        yield from self.click_beside(right=-ROW)
        yield from self.press(accelerator)


def drop(sidebar):
    yield from sidebar.move(300, 600)
    with bpy.context.temp_override(window=sidebar.window, area=sidebar.area, region=sidebar.area.regions[-1]):
        names = [{"name": SECOND.name}, {"name": FIRST.name}]
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=str(FOLDER), files=names)
    yield
    yield from sidebar.press("O")  # Blender asks whether to import it or to open it here
    yield from until(lambda: sidebar.region.width > 1 and sidebar.region.active_panel_category == "FBX Raw")
    assert [file.name for file in workspace.files] == [SECOND.name, FIRST.name]


def edit_a_model(sidebar, file):
    document, robot = file.document, file.document.scene.find("Robot")
    robot.props["Lcl Translation"] = 0.12345678901, 1.5, 0
    yield from sidebar.select("Objects/Model[Robot]", "model")
    yield from sidebar.click("editors.location[0]", across=0.2)
    yield from sidebar.press("TAB")  # passing through a field must not round it
    yield from sidebar.type("2.1")
    assert robot.props["Lcl Translation"] == (0.12345678901, 2.1, 0) and len(document.steps) == 2, document.changes

    yield from sidebar.point_at("editors.rotation[1]", across=0.45)
    sidebar.send("LEFTMOUSE", "PRESS")
    for _ in range(4):
        yield from sidebar.move(sidebar.x + 15, sidebar.y)
    assert robot.props["Lcl Rotation"][1] > 0
    yield from sidebar.press("ESC")
    sidebar.send("LEFTMOUSE", "RELEASE")
    assert robot.props["Lcl Rotation"] == (0, 0, 0)


def edit_a_material(sidebar, file):
    document, material = file.document, file.document.scene.materials[0]
    yield from sidebar.click_link("Objects/Material")
    yield from sidebar.look("material")
    steps_before = len(document.steps)
    for is_cancelled in True, False:
        yield from sidebar.click("editors.material_color")
        for _ in range(2):
            yield from sidebar.press("WHEELDOWNMOUSE")
        assert material.color[0] < 0.8 and len(document.steps) == steps_before + 1, material.color
        yield from sidebar.press("ESC") if is_cancelled else sidebar.leave_pop_up()
        assert (material.color == (0.8, 0.3, 0.1)) == is_cancelled, material.color
    bpy.ops.fbx_raw.undo()
    yield from sidebar.type_into("editors.material_opacity", "0.25")
    yield from sidebar.type_into("editors.object_name", "Varnish")

    yield from sidebar.click_link("Objects/Texture", across=0.6)
    yield from sidebar.look("texture")
    yield from sidebar.click("choose_image")
    yield from pick_in_file_browser(FOLDER / "other.png")
    assert document.find("**/Content").values == [(FOLDER / "other.png").read_bytes()]


def edit_a_curve(sidebar, file):
    yield from sidebar.select("Objects/Model[Arm]")
    yield from sidebar.click_link("Objects/AnimationCurveNode", across=0.6)
    yield from sidebar.look("curve")
    yield from sidebar.type_into("key_rows[1].time", "99", across=0.2)
    assert "between" in file.problem
    yield from sidebar.click("key_rows[1].time", across=0.2)
    yield from sidebar.type("12", then="TAB")
    yield from sidebar.type("90")


def edit_properties(sidebar, file):
    yield from sidebar.select("Objects/Model[Robot]")
    yield from sidebar.click_tab("PROPERTIES")
    yield from sidebar.choose_property("order")
    yield from sidebar.choose("fields[0].choice", "SIX", across=0.5)
    yield from sidebar.choose_property("armed")
    yield from sidebar.click("fields[0].switch", across=0.32)
    yield from sidebar.choose_property("inherit")
    yield from sidebar.click("remove_property", across=0.82)
    yield from sidebar.click("add_property", across=0.82)
    yield from sidebar.type("Weight")
    yield from sidebar.press("RET")
    yield from sidebar.type_into("fields[0].text", "0.1")
    yield from sidebar.look("properties")
    assert file.node.path == "Objects/Model[Robot]"

    yield from sidebar.click_tab("LINKS")
    yield from sidebar.look("links")
    yield from sidebar.click_link("Objects/Geometry")
    yield from sidebar.click_tab("NODE")
    yield from sidebar.click("copy_path(as_python=True)")
    assert bpy.context.window_manager.clipboard == "node = doc.find('Objects/Geometry[Body]')"
    yield from sidebar.look("node")
    yield from sidebar.click_tab("EDIT")


def edit_raw_values(sidebar, file):
    yield from sidebar.turn_to("Raw Tree")
    yield from sidebar.select("**/P[LocalStop]", "time")
    yield from sidebar.type_into("fields[0].frame", "36")

    yield from sidebar.select("**/Vertices", "array")
    yield from sidebar.click("pick_element(index=4)", across=0.5)
    yield from sidebar.click('pager="values"', across=0.83)
    assert file.selection.pager.position == 28
    yield from sidebar.type_into("editors.position", "100", across=0.55)
    yield from sidebar.type_into("editors.element", "1e300")
    yield from sidebar.click("export_array(format='CSV')")
    yield from pick_in_file_browser(FOLDER / "vertices.csv")

    yield from sidebar.select("**/Content", "bytes")
    yield from sidebar.click("save_bytes", across=0.3)
    yield from pick_in_file_browser(FOLDER / "saved.png")
    yield from sidebar.click("replace_bytes")
    file.go_to(file.document.find("FileId"))  # under the file browser, which must not change what is replaced
    yield from pick_in_file_browser(FOLDER / "broken.png")
    yield from sidebar.select("**/Content", "broken-image")


def add_copy_and_paste(sidebar, file):
    document = file.document
    yield from sidebar.select("Objects/Model[Arm]")
    yield from sidebar.choose_action("A")
    yield from sidebar.type("Culling", then="TAB")
    yield from sidebar.type('"CullingOff"')
    yield from sidebar.press("RET")
    yield from sidebar.turn_to("Edits")
    sidebar.y = sidebar.region.y + sidebar.region.height - 12 * ROW
    for number in len(document.steps) - 1, 1:
        yield from sidebar.click(f"unfold_action(action={number})", across=0.2)
        yield from sidebar.look("changes")
        if number > 1:
            yield from sidebar.click_link("**/Culling", across=0.3)
            yield from sidebar.turn_to("Edits")
            yield from sidebar.click('turn_page(direction=1, pager="changes")', across=0.83)

    yield from sidebar.select("**/P[Weight]")
    yield from sidebar.choose_action("C")
    assert bpy.context.window_manager.clipboard == 'P: "Weight", "double", "Number", "U",0.1\n'
    bpy.ops.fbx_raw.save()
    sidebar.y = sidebar.region.y + sidebar.region.height
    yield from sidebar.choose("fbx_raw.file", "ONE", across=0.3)
    assert workspace.active.name == SECOND.name
    yield from sidebar.select("Objects/Model[Arm]")
    yield from sidebar.choose_action("P")
    assert workspace.active.node.path == "Objects/Model[Arm]/Properties70/P[Weight]"


def steps():
    sidebar, images = Editor(), bpy.data.images.keys()
    yield from drop(sidebar)
    for part in edit_a_model, edit_a_material, edit_a_curve, edit_properties, edit_raw_values, add_copy_and_paste:
        yield from part(sidebar, workspace.active)
    assert bpy.data.images.keys() == images


play(steps())
