"""Applying a recipe, and what became of each file."""

from ..operators.state import workspace
from .base import Layout, Panel, button, compact, enabled_if, label, labelled, paged, paragraph

_ICONS = {"changed": "CHECKMARK", "unchanged": "DOT", "failed": "ERROR"}


class FBXRAW_PT_recipe(Panel):
    bl_label = "Recipe"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, layout: Layout) -> None:
        choices, log = self.sidebar.recipe, workspace.batch
        layout.enabled = workspace.jobs.foreground is None
        labelled(layout, "Recipe", 0.25).prop(choices, "path", text="")
        button(
            enabled_if(layout, choices.path and workspace.active), "apply", "Apply to Open File", recipe=choices.path
        )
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
