"""A model's transform, and a mesh's counts."""

from collections.abc import Sequence

from ...fbx_raw.view import lazy
from ...operators.state import sidebar
from ..base import Layout, compact, hint, label, ready
from .parts import heading, links

_LONGEST_NUMBER = 8  # characters; Blender would cut a longer one


def draw_model(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    overrides = found.overrides if (found := selection.details.get()) else {}
    column = layout.column(align=True)
    for control in "location", "rotation", "scale":
        heading(column, file, control.title(), overrides.get(control))
        row, numbers = column.row(align=True), selection.numbers(control)
        for index, number in enumerate(numbers):
            decimals = next((count for count in (3, 1) if len(f"{number:.{count}f}") <= _LONGEST_NUMBER), 0)
            row.prop(sidebar().editors, control if decimals == 3 else f"{control}_{decimals}", index=index, text="")
        if not numbers:
            hint(row, "Not three numbers; see Properties")
    if details := ready(layout, selection.details):
        _counts(layout, details.counts)
        links(layout, file, "Materials", details.links)


def draw_mesh(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    if details := ready(layout, selection.details):
        _counts(layout, details.counts)
        links(layout, file, "Used by", details.links)


def _counts(layout: Layout, counts: Sequence[str]) -> None:
    """In two columns. The left one has the long numbers."""
    if not counts:
        return
    split = layout.box().split(factor=0.6)
    for side in counts[:3], counts[3:]:
        column = compact(split)
        for text in side:
            label(column, text)
