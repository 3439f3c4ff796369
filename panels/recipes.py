"""A recipe's steps, applying it, and what became of each file."""

from ..fbx_raw.view import lazy
from ..operators.recipes import chosen_recipe, request_for
from ..operators.state import sidebar, workspace
from .base import Layout, button, compact, enabled_if, hint, label, labelled, paged, paragraph, problem

_ICONS = {"changed": "CHECKMARK", "unchanged": "DOT", "failed": "ERROR"}
_LABEL_SHARE = 0.25


def draw_recipe(layout: Layout, file: lazy.OpenFile | None) -> None:
    choices, recipe = sidebar().recipe, chosen_recipe()
    column = layout.column(align=True)
    for title, name, empty in (
        ("Recipe", "path", ""),
        ("Folder", "folder", ""),
        ("Write To", "output", "The same files"),
    ):
        labelled(column, title, _LABEL_SHARE).prop(choices, name, text="", placeholder=empty)
    if not choices.path:
        paragraph(layout, "Choose a recipe, or edit a file and save those edits as one.")
        return
    recipe.look()
    _buttons(layout.column(align=True), file, recipe)
    _steps(layout.column(align=True), recipe)
    if recipe.problem:
        problem(layout, recipe.problem)
    elif (log := workspace.batch) and log.batch:
        _results(layout.column(align=True), log)


def _buttons(layout: Layout, file: lazy.OpenFile | None, recipe: lazy.RecipeSteps) -> None:
    choices, log = sidebar().recipe, workspace.batch
    options = {"recipe": choices.path, "files": choices.folder, "output": choices.output}
    count = log.files_to_write(request_for(**options), recipe.data) if log else None
    row = enabled_if(layout, choices.folder and not recipe.problem)
    button(row, "apply", "1. Dry Run", **options, dry_run=True)
    button(
        enabled_if(row, count),
        "apply",
        f"2. Write {lazy.counted(count, 'File') if count else 'Files'}",
        **options,
        dry_run=False,
    )
    button(enabled_if(layout, file and not recipe.problem), "apply", "Apply to Open File", recipe=choices.path)


def _steps(layout: Layout, recipe: lazy.RecipeSteps) -> None:
    row = layout.row(align=True)
    hint(row, lazy.counted(len(recipe.rows), "step"))
    button(enabled_if(row, recipe.can_put_back), "put_back_step", "", "LOOP_BACK")
    for index, step in paged(layout, "steps", list(enumerate(recipe.rows))):
        column = layout.box().column(align=True)
        row = column.row(align=True)
        label(row, f"{index + 1}. {step.title}")
        buttons = row.row(align=True)
        buttons.alignment = "RIGHT"
        mark = buttons.operator("fbx_raw.mark_step", depress=step.is_optional)
        mark.step, mark.optional = index, not step.is_optional
        button(buttons, "remove_step", "", "X", step=index)
        paragraph(compact(column), step.options, 0.95, most=2)


def _results(layout: Layout, log: lazy.BatchLog) -> None:
    for line in log.headlines():
        paragraph(compact(layout), line)
    for entry in paged(layout, "batch", log.entries):
        column = compact(layout.box())
        label(column, entry.name, _ICONS[entry.outcome])
        paragraph(column, entry.text, 0.95, most=3)
