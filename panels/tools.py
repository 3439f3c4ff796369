"""The buttons of the tools. One that no page has a place for is listed at the end of Fix > Tools."""

from ..fbx_raw.view import lazy
from ..operators.tools import EDITING_TOOLS
from .base import Layout, button, hint

_PLACED = {
    *("set", "add", "remove", "fix", "bake", "convert", "repair", "textures", "rename", "scrub", "apply"),
    *("takes", "merge", "retime", "root-motion", "rig", "dissolve", "optimize", "check", "materials", "extract"),
}


def group(layout: Layout, heading: str) -> Layout:
    column = layout.column(align=True)
    hint(column, heading)
    return column


def draw_tools(layout: Layout, file: lazy.OpenFile) -> None:
    column = group(layout, "Names")
    button(column, "rename", "Replace in Names...", "SORTALPHA")
    column = group(layout, "Materials and models")
    button(column, "materials", "Merge Identical Materials", "MATERIAL", merge=True)
    button(column, "materials", "Set on All Materials...", "COLOR", asks="set")
    button(column, "extract_selected", "Extract Selected to a File...", "EXPORT")
    column = group(layout, "Before sharing the file")
    button(column, "scrub", "Remove Private Data", "HIDE_ON", dry_run=False)
    button(column, "convert", "Change Encoding or Version...", "FILE_REFRESH")
    button(column, "repair", "Repair for a Program...", "MODIFIER")
    column = group(layout, "Many nodes at once, by path")
    button(column, "set_value", "Set Values...", "GREASEPENCIL")
    button(column, "add", "Add Nodes...", "ADD")
    button(column, "remove", "Remove Nodes...", "REMOVE")
    button(column, "dissolve", "Dissolve Models...", "UNLINKED")
    button(column, "extract", "Keep Only Some Models...", "SOLO_ON")
    if others := [tool for tool in EDITING_TOOLS if tool.name not in _PLACED]:
        column = group(layout, "Other tools")
        for tool in others:
            button(column, tool.function.__name__, f"{tool.label}...", "TOOL_SETTINGS")


def draw_rig(layout: Layout, file: lazy.OpenFile) -> None:
    column = group(layout, "Skeleton")
    button(column, "rig", "Remove Unused Tip Bones", "BONE_DATA", drop_leaves=True)
    button(column, "rig", "Add a Root Bone...", "ADD", asks="root")
    button(column, "dissolve_selected", "Remove Selected, Keep Children", "UNLINKED")
    button(column, "rename", "Use Unreal's Bone Names", "SORTALPHA", map="unreal")
    column = group(layout, "Skin")
    button(column, "rig", "Limit Weights per Vertex...", "GROUP_VERTEX", asks="max_weights")
    button(column, "rig", "Rebuild the Bind Pose", "ARMATURE_DATA", bind_pose=True)
