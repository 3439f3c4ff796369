"""What is in view on every page: the file, saving, undoing, the viewport's switch and the last message."""

import os
import re

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from ..operators.state import ROW_PIXELS, TAB, sidebar, workspace
from . import viewport
from .base import Layout, button, draw_safely, enabled_if, hint, label, panel_pixels, text_button, wrapped

_ARROW_AND_GRIP_PIXELS = 32


def draw_welcome(layout: Layout) -> None:
    """With no file open."""
    row = layout.row()
    row.scale_y = 1.5
    row.operator("fbx_raw.open", text="Open FBX...", icon="FILEBROWSER")
    hint(layout, "or drop a file on the viewport")
    if workspace.jobs.current or workspace.message.text or workspace.section == "Recipe":
        _status(layout, None)
    is_recipe, row = workspace.section == "Recipe", layout.row(align=True)
    row.operator("fbx_raw.turn_to", text="Recent Files", depress=not is_recipe).page = "Inspect"
    row.operator("fbx_raw.turn_to", text="Edit a Folder", depress=is_recipe).page = "Recipe"
    if is_recipe:
        draw_safely(enabled_if(layout, not workspace.jobs.foreground).column(), "recipes.recipe", None)
    else:
        _recent(layout.column(align=True))


def _recent(layout: Layout) -> None:
    for index, path in enumerate(workspace.recent.paths):
        name = printable(os.path.basename(path))
        layout.operator("fbx_raw.open_recent", text=name, icon="FILE_3D", translate=False).index = index
    if not workspace.recent.paths:
        hint(layout, "No recent files")


def draw_heading(layout: Layout) -> None:
    if workspace.active is None:
        label(layout, TAB)
        return
    row = layout.row(align=True)
    row.enabled = workspace.jobs.foreground is None
    row.ui_units_x = (panel_pixels() - _ARROW_AND_GRIP_PIXELS) / ROW_PIXELS
    row.alignment = "EXPAND"
    row.prop(sidebar(), "file", text="", translate=False)
    row.operator("fbx_raw.open", text="", icon="FILEBROWSER")
    row.menu("FBXRAW_MT_file", text="", icon="COLLAPSEMENU")


def draw_file(layout: Layout) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    layout.operator("fbx_raw.reload", icon="FILE_REFRESH")
    layout.operator("fbx_raw.close", icon="X")
    layout.separator()
    _recent(layout)


def draw_header(layout: Layout, file: lazy.OpenFile) -> None:
    document, column = file.document, layout.column()
    column.enabled = workspace.jobs.foreground is None
    row = column.row(align=True)
    enabled_if(row, document.modified or file.disk.has_changed).operator("fbx_raw.save", icon="FILE_TICK")
    row.row(align=True).operator("fbx_raw.save_as", text="Save As...")
    row.separator()
    enabled_if(row, document.can_undo).operator("fbx_raw.undo", text="", icon="LOOP_BACK")
    enabled_if(row, document.can_redo).operator("fbx_raw.redo", text="", icon="LOOP_FORWARDS")

    split = column.split(factor=0.48)
    row = split.row(align=True)
    viewport.draw_switch(row)
    viewport.draw_view_buttons(row)
    viewport.draw_import(split)
    _status(layout, file)


def _status(layout: Layout, file: lazy.OpenFile | None) -> None:
    """Always two lines, so that nothing moves. Progress or a notice takes the place of the message's second."""
    column = layout.box().column(align=True)
    column.scale_y = 0.85
    text, is_error = (file.problem, True) if file and file.problem else workspace.message
    text = lazy.in_sidebar_words(text[:1].upper() + text[1:] if re.match("[a-z]+ ", text) else text) if text else ""
    first, second = column.row(align=True), column.row(align=True)
    is_taken = _progress(second) or (file and _notice(second, file))
    rows = [first] if is_taken else [first, second]
    lines = wrapped(text.replace("\n", "; "), 0.85 if is_error else 0.92, len(rows)) if text else []
    for index, row in enumerate(rows):
        row.alert = is_error
        if index < len(lines):
            icon = "NONE" if not is_error else "BLANK1" if index else "ERROR"
            text_button(row, "show_message", lines[index], icon, text=text[:4000])
        else:
            row.label()


def _progress(row: Layout) -> bool:
    if job := workspace.jobs.current:
        row.progress(factor=job.fraction, text=job.label)
        row.operator("fbx_raw.cancel", text="", icon="X")
    return job is not None


def _notice(row: Layout, file: lazy.OpenFile) -> bool:
    """The most pressing thing that the user has to know of the file. A click on it says more."""
    recovery = file.recovery

    def say(title: str, text: str) -> Layout:
        split = row.split(factor=0.62, align=True)
        text_button(split, "show_message", title, "ERROR", text=text)
        return split.row(align=True)

    if file.disk.has_changed:
        button(say("Changed on disk", "Another program has changed, moved or deleted this file."), "reload")
    elif recovery.offer:
        buttons = say("Earlier edits", recovery.describe_offer())
        button(enabled_if(buttons, recovery.can_restore), "restore_edits", "Restore")
        button(buttons, "discard_edits", "", "TRASH")
    elif recovery.problem:
        text_button(row, "show_message", "Edits are not backed up", "ERROR", text=recovery.problem)
    elif file.document.damage:
        damage = file.document.damage[0]
        text = printable(f"At {damage.place}: {damage.text}. Shown is what survives.")
        button(say("Damaged file", text), "turn_to", "Fix...", page="Import")
    else:
        return False
    return True
