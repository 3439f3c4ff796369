"""Applying a recipe, and what became of each file."""

from ..fbx_raw.view import lazy
from ..operators.state import sidebar, workspace
from .base import Layout, button, compact, enabled_if, label, labelled, paged, paragraph

_ICONS = {"changed": "CHECKMARK", "unchanged": "DOT", "failed": "ERROR"}


def draw_recipe(layout: Layout, file: lazy.OpenFile | None) -> None:
    choices, log = sidebar().recipe, workspace.batch
    labelled(layout, "Recipe", 0.25).prop(choices, "path", text="")
    button(enabled_if(layout, choices.path and file), "apply", "Apply to Open File", recipe=choices.path)
    labelled(layout, "Folder", 0.25).prop(choices, "folder", text="")
    row = enabled_if(layout, choices.path and choices.folder)
    button(row, "apply", "Dry Run", recipe=choices.path, files=choices.folder, dry_run=True)
    button(row, "apply", "Apply to Folder", recipe=choices.path, files=choices.folder)
    if not (log and log.batch):
        return
    paragraph(layout, log.batch.summary)
    for entry in paged(layout, "batch", log.entries):
        column = compact(layout.box())
        label(column, entry.name, _ICONS[entry.outcome])
        paragraph(column, entry.text, 0.95)
