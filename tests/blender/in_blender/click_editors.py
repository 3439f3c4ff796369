"""Every editor and node tool, by clicks and keys. Arguments: two copies of the robot's file.

It saves the first file, and ends as if by a crash with an unsaved edit in the second.
"""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, FOLDER, ROW, Sidebar, pick_in_file_browser, play, until

FIRST, SECOND = ARGUMENTS
ADD, DUPLICATE, RENAME, COPY, PASTE, DELETE = (0.06 + 0.072 * place for place in range(6))


def drop(sidebar):
    yield from sidebar.move(300, 600)
    with bpy.context.temp_override(window=sidebar.window, area=sidebar.area, region=sidebar.area.regions[-1]):
        names = [{"name": SECOND.name}, {"name": FIRST.name}]
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=str(FOLDER), files=names)
    yield
    yield from sidebar.press("O")  # Blender asks whether to import it or to open it here
    yield from until(lambda: sidebar.region.width > 1 and sidebar.region.active_panel_category == "FBX Raw")
    assert [file.name for file in workspace.files] == [SECOND.name, FIRST.name]


def find_things(sidebar, file):
    yield from sidebar.only("Nodes", "Values", "Connections", "Location")
    yield from sidebar.search("Connections/C[#2]")
    yield from sidebar.click("fbx_raw.go(", across=0.5)
    assert file.node.path == "Objects/Geometry[Body]", file.node
    yield from sidebar.click("retrace(direction=-1)", across=0.73)
    assert file.node.name == "C"
    yield from sidebar.click("retrace(direction=1)", across=0.81)
    robot = file.document.find("Objects/Model[Robot]")
    yield from sidebar.click(f"go(target={file.node_numbers.number(robot)})", across=0.2)
    assert file.node is robot
    yield from sidebar.click("copy_path(as_python=True)")
    assert bpy.context.window_manager.clipboard == "node = doc.find('Objects/Model[Robot]')"
    yield from sidebar.click("fbx_raw.mode", across=0.5)
    assert file.outline.node_at(0) is robot and file.outline.selected_index == 0


def edit_properties(sidebar, file):
    yield from sidebar.only("Properties", "Values")
    yield from sidebar.click("override(row=3)", across=0.71)
    assert file.node.path == "Objects/Model[Robot]/Properties70/P[RotationOrder]", file.node
    yield from sidebar.choose("fields[0].choice", "SIX", across=0.5)
    yield from sidebar.point_at("add_property", across=0.82)
    yield from sidebar.click_beside(right=-120, down=3.4 * ROW)
    assert file.node.values[0] == "Armed", file.node
    yield from sidebar.click("fields[0].switch", across=0.32)

    yield from sidebar.click("add_property", across=0.82)
    yield from sidebar.type("Weight")
    yield from sidebar.screenshot("custom-property", in_place=True)
    yield from sidebar.press("RET")
    yield from sidebar.type_into("fields[0].text", "0.1")


def edit_values(sidebar, file):
    document = file.document
    yield from sidebar.only("Values")
    file.go_to(document.find("**/P[LocalStop]"))
    yield from sidebar.type_into("fields[0].frame", "36")

    file.go_to(color := document.find("**/P[DiffuseColor]"))
    steps_before = len(document.steps)
    for key in "ESC", "RET":
        yield from sidebar.click("editors.color")
        for _ in range(2):
            yield from sidebar.click_beside(right=-10, down=2 * ROW)
        assert max(color.values[4:]) > 0.7, "a new hue keeps the brightness"
        assert color.values[4:] != [0.8, 0.3, 0.1] and len(document.steps) == steps_before + 1, color.values
        yield from sidebar.press(key)
        assert (color.values[4:] == [0.8, 0.3, 0.1]) == (key == "ESC"), color.values
    bpy.ops.fbx_raw.undo()

    file.go_to(document.find("**/Vertices"))
    yield from sidebar.click("pick_element(index=4)", across=0.5)
    yield from sidebar.click("direction=1", across=0.83)
    assert file.selection.pager.position == 28
    yield from sidebar.type_into("editors.position", "100", across=0.55)
    yield from sidebar.type_into("editors.element", "1e300")
    yield from sidebar.click("export_array(format='CSV')")
    yield from pick_in_file_browser(FOLDER / "vertices.csv")

    images = len(bpy.data.images)
    file.go_to(document.find("**/Content"))
    yield from sidebar.click("save_bytes", across=0.3)
    yield from pick_in_file_browser(FOLDER / "saved.png")
    yield from sidebar.click("replace_bytes")
    file.go_to(document.find("FileId"))  # under the file browser, which must not change what is replaced
    yield from pick_in_file_browser(FOLDER / "broken.png")
    yield from sidebar.screenshot("broken-image")
    assert len(bpy.data.images) == images


def edit_nodes(sidebar, file):
    document = file.document
    yield from sidebar.only("File", "Nodes", "Changes")
    yield from sidebar.search("Objects/Model[Arm]")
    yield from sidebar.click("duplicate", across=DUPLICATE)
    yield from sidebar.click("rename_node", across=RENAME)
    yield from sidebar.type("Leg")
    yield from sidebar.press("RET")
    yield from sidebar.click("add_node", across=ADD)
    yield from sidebar.type("Culling", then="TAB")
    yield from sidebar.type('"CullingOff"')
    yield from sidebar.press("RET")
    assert file.node.path == "Objects/Model[Leg]/Culling", file.node
    yield from sidebar.search("Objects/Model[Leg]/Version")
    yield from sidebar.click("delete_node", across=DELETE)
    yield from sidebar.click(f"go(target={file.node_numbers.number(document.find('**/Culling'))})", across=0.3)
    assert file.node.name == "Culling"
    yield from sidebar.screenshot("changes")

    yield from sidebar.search("Weight")
    yield from sidebar.click("fbx_raw.copy(", across=COPY)
    assert bpy.context.window_manager.clipboard == 'P: "Weight", "double", "Number", "U",0.1\n'
    yield from sidebar.click("fbx_raw.save()", across=0.25)
    yield from sidebar.choose("fbx_raw.file", "ONE", across=0.3)
    assert workspace.active.name == SECOND.name
    yield from sidebar.search("Objects/Model[Arm]")
    yield from sidebar.point_at("fbx_raw.copy(", across=COPY)
    yield from sidebar.click_beside(right=ROW + 1)
    yield from sidebar.press("ONE")
    assert workspace.active.node.path == "Objects/Model[Arm]/Properties70/P[Weight]"


def steps():
    sidebar = Sidebar()
    yield from drop(sidebar)
    for part in find_things, edit_properties, edit_values, edit_nodes:
        yield from part(sidebar, workspace.active)


play(steps())
