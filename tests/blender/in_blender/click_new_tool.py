"""The example tool, which has no line in operators/ or panels/. Argument: the studio's file."""

import bpy
from bl_ext.user_default.fbx_raw.operators import tools
from bl_ext.user_default.fbx_raw.operators.state import workspace
from driver import ARGUMENTS, Sidebar, play

drawn, shown = [], []


def _draw_field(operator, layout, part, is_focused, original=tools.ToolOperator._draw_field):
    """A dialog's widgets cannot be found by hovering, so its menu and switch are set through its operator."""
    drawn.append((operator, part.name))
    original(operator, layout, part, is_focused)


def _show(title, lines, original=tools.show_lines):
    shown.extend(lines)
    return original(title, lines)


tools.ToolOperator._draw_field, tools.show_lines = _draw_field, _show


def tag_materials(sidebar, dry_run):
    yield from sidebar.click("fbx_raw.tag(")
    yield from sidebar.type("Surface", then="TAB")
    assert [name for _, name in drawn[-4:]] == ["name", "text", "kind", "dry_run"]
    properties = drawn[-1][0].properties
    assert properties.kind_field == "Model"
    properties.kind_field, properties.dry_run = "Material", dry_run
    yield from sidebar.type("wood")
    yield from sidebar.screenshot("dialog", in_place=True, with_viewport=True)
    yield from sidebar.press("RET")
    yield from sidebar.settle()


def steps():
    sidebar = Sidebar()
    yield from sidebar.show()
    bpy.ops.fbx_raw.open(filepath=str(ARGUMENTS[0]))
    document = workspace.active.document
    yield from sidebar.turn_to("Tools")
    assert bpy.ops.fbx_raw.tag.get_rna_type().description == "Give every model or material a custom property"
    bpy.ops.fbx_raw.tag(name="Team", text="red", kind="MODEL")
    document.undo()

    yield from tag_materials(sidebar, dry_run=True)
    yield from sidebar.screenshot("dry-run", in_place=True, with_viewport=True)
    yield from sidebar.press("ESC")
    assert shown[0].startswith("Dry run: would make") and any('"wood"' in line for line in shown)
    assert not document.modified and document.redo()
    yield from tag_materials(sidebar, dry_run=False)
    assert [step.label for step in document.steps] == ["Tag", "Tag"]
    bpy.ops.fbx_raw.save()


play(steps())
