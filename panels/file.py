"""The open file: opening and saving it, notices about it, and its summary."""

import os
import re

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from ..operators.state import sidebar, workspace
from ..operators.tools import EDITING_TOOLS
from .base import Layout, button, compact, enabled_if, fact, hint, label, paragraph, problem, ready


def draw_tools(layout: Layout) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    for tool in EDITING_TOOLS:
        button(layout, tool.function.__name__, f"{tool.label}...")


def draw_file(layout: Layout, file: lazy.OpenFile | None) -> None:
    if file is None:
        layout.operator("fbx_raw.open", text="Open FBX...", icon="FILEBROWSER")
        hint(layout, "or drop a file on the viewport")
        if workspace.recent.paths:
            label(layout, "Recent Files")
            draw_recent(layout.column(align=True))
        return
    document, has_changed = file.document, file.disk.has_changed
    row = layout.row(align=True)
    row.prop(sidebar(), "file", text="", translate=False)
    row.operator("fbx_raw.open", text="", icon="FILEBROWSER")
    row.menu("FBXRAW_MT_recent", text="", icon="RECOVER_LAST")
    row.operator("fbx_raw.reload", text="", icon="FILE_REFRESH")
    row.operator("fbx_raw.close", text="", icon="X")

    row = layout.row(align=True)
    enabled_if(row, document.modified or has_changed).operator("fbx_raw.save", icon="FILE_TICK")
    row.operator("fbx_raw.save_as", text="Save As...")
    row.separator()
    history_buttons(row, file)
    layout.menu("FBXRAW_MT_tools", icon="TOOL_SETTINGS")
    _notices(layout, file, has_changed)


def draw_summary(layout: Layout, file: lazy.OpenFile) -> None:
    if summary := ready(layout, file.summary):
        column = compact(layout)
        for title, text in summary.rows():
            # A count stays on one line with what it counts.
            text = re.sub(r"(?<=[0-9]) (?=[A-Z])", "\N{NO-BREAK SPACE}", text)
            fact(column, title, text)


def history_buttons(row: Layout, file: lazy.OpenFile, with_text: bool = False) -> None:
    document = file.document
    enabled_if(row, document.can_undo).operator("fbx_raw.undo", text="Undo" if with_text else "", icon="LOOP_BACK")
    enabled_if(row, document.can_redo).operator("fbx_raw.redo", text="Redo" if with_text else "", icon="LOOP_FORWARDS")


def draw_recent(layout: Layout) -> None:
    for index, path in enumerate(workspace.recent.paths):
        name = printable(os.path.basename(path))
        layout.operator("fbx_raw.open_recent", text=name, icon="FILE_3D", translate=False).index = index
    if not workspace.recent.paths:
        hint(layout, "No recent files")


def _notices(layout: Layout, file: lazy.OpenFile, has_changed: bool) -> None:
    recovery = file.recovery
    for damage in file.document.damage[:1]:
        box = layout.box()
        label(box, "Damaged file", "CANCEL")
        paragraph(box, printable(f"At {damage.place}: {damage.text}. Shown is what survives. See Check."), 0.95)
    if has_changed:
        box = layout.box()
        label(box, "Changed on disk", "ERROR")
        paragraph(box, "Another program has changed, moved or deleted this file.", 0.95)
        box.operator("fbx_raw.reload", icon="FILE_REFRESH")
    if recovery.offer:
        box = layout.box()
        paragraph(box, recovery.describe_offer(), 0.95)
        row = box.row()
        if recovery.can_restore:
            row.operator("fbx_raw.restore_edits", text="Restore", icon="RECOVER_LAST")
        row.operator("fbx_raw.discard_edits", text="Discard", icon="TRASH")
    if recovery.problem:
        problem(layout, recovery.problem)
