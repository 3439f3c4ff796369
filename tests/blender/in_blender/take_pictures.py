"""Screenshots of every panel, at the default width and a wide one. Argument: the robot's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play

VIEWS = {
    "file": (None, "File", "Summary", "Changes"),
    "tree": ("Connections/C[#2]", "Nodes", "Values"),
    "scene": ("Objects/Model[Robot]/Properties70/P[InheritType]", "Nodes", "Properties", "Values"),
    "links": ("Objects/Model[Robot]", "Connections", "Location", "Sizes"),
    "space": (None, "Check", "Axes & Units", "Compare"),
    "cleanup": (None, "Textures", "Takes", "Clean Up", "Recipe"),
    "array": ("**/Vertices", "Values"),
    "image": ("**/Content", "Values"),
    "color": ("**/P[DiffuseColor]", "Values"),
    "time": ("**/P[LocalStop]", "Values"),
    "keys": ("**/KeyTime", "Values"),
}


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    bpy.ops.fbx_raw.fix(up="Z")
    bpy.ops.fbx_raw.undo()
    bpy.ops.fbx_raw.fix(unit="m")
    bpy.ops.fbx_raw.set_value(path="Objects/Model[Robot]/*/P[Lcl Translation]", value="0,2.25,0")
    file = workspace.active
    for width in "default", "wide":
        for name, (path, *labels) in VIEWS.items():
            file.show_scene(name == "scene")
            if name == "scene":
                yield from sidebar.only("Nodes")
                file.go_to(file.document.find("Objects/Video"))
            file.go_to(path and file.document.find(path))
            yield from sidebar.only(*labels)
            yield from sidebar.screenshot(f"{name}-{width}")
        yield from sidebar.resize(520)
        assert sidebar.region.width > 500


play(steps())
