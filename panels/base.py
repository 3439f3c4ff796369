"""What all panels share."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import bpy

from ..fbx_raw.view import lazy
from ..fbx_raw.view.jobs import Deferred, without_file
from ..operators.running import keep_going
from ..operators.state import TAB, sidebar, workspace

T = TypeVar("T")
Layout = bpy.types.UILayout

_LABEL_SHARE = 0.32  # of a row's width
_CHARACTER_PIXELS = 6.2
_MARGIN_PIXELS = 56


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB

    @property
    def sidebar(self) -> Any:
        return sidebar()

    def draw(self, context: bpy.types.Context) -> None:
        try:
            if self.layout:
                self.fill(self.layout)
        except Exception as error:  # Blender would print a traceback at every redraw
            problem(self.layout, without_file(error))
        keep_going()

    def fill(self, layout: Layout) -> None:
        raise NotImplementedError


class FilePanel(Panel):
    """A panel that is shown while a file is open."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return workspace.active is not None

    def fill(self, layout: Layout) -> None:
        if workspace.active:
            workspace.active.follow_edits()
            layout.enabled = workspace.jobs.foreground is None
            self.draw_file(layout, workspace.active)

    def draw_file(self, layout: Layout, file: lazy.OpenFile) -> None:
        raise NotImplementedError


class SelectionPanel(FilePanel):
    """A panel about the selected node. It keeps its place while none is selected."""

    def draw_file(self, layout: Layout, file: lazy.OpenFile) -> None:
        if file.selection:
            self.draw_selection(layout, file, file.selection)
        else:
            hint(layout, "Select a node")

    def draw_selection(self, layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
        raise NotImplementedError


def characters(share: float = 1.0) -> int:
    """About how many characters fit in this share of the panel's width."""
    context = bpy.context
    pixels = (context.region.width / context.preferences.system.ui_scale - _MARGIN_PIXELS) * share
    return max(8, int(pixels / _CHARACTER_PIXELS))


def label(layout: Layout, text: str, icon: Any = "NONE") -> None:
    layout.label(text=text, icon=icon, translate=False)


def hint(layout: Layout, text: str) -> None:
    row = layout.row()
    row.active = False
    label(row, text)


def labelled(layout: Layout, text: str, share: float = _LABEL_SHARE) -> Layout:
    """A row with the label on the left; returns the rest of it."""
    split = layout.split(factor=share)
    left = split.row()
    left.alignment = "RIGHT"
    label(left, text)
    return split.column(align=True)


def compact(layout: Layout) -> Layout:
    """A column whose lines stand closer than buttons do."""
    column = layout.column(align=True)
    column.scale_y = 0.85
    return column


def paragraph(layout: Layout, text: str, share: float = 1.0) -> None:
    """Wrapped text, which Blender's labels lack. `share` is how much of the panel's width the layout has."""
    column = layout.column(align=True)
    for line in textwrap.wrap(text[:2000], characters(share), max_lines=8, placeholder=" ..."):
        label(column, line)


def fact(layout: Layout, title: str, text: str, share: float = _LABEL_SHARE) -> None:
    """A title, with wrapped text beside it."""
    paragraph(labelled(layout, title, share), text, 1 - share)


def problem(layout: Layout | None, text: str) -> None:
    box = layout.box()
    box.alert = True
    paragraph(box, text, 0.95)


def enabled_if(layout: Layout, enabled: object) -> Layout:
    row = layout.row(align=True)
    row.enabled = bool(enabled)
    return row


def button(layout: Layout, name: str, text: str | None = None, icon: Any = "NONE", /, **options: object) -> None:
    """One of our operators, with its options set."""
    properties = layout.operator(f"fbx_raw.{name}", text=text, icon=icon)
    for option, value in options.items():
        setattr(properties, option, value)


def link(layout: Layout, file: lazy.OpenFile, text: str, icon: Any, node: lazy.Node | None) -> None:
    """Text that selects the node when clicked."""
    row = layout.row(align=True)
    row.alignment = "LEFT"
    if node:
        number = file.node_numbers.number(node)
        row.operator("fbx_raw.go", text=text, icon=icon, emboss=False, translate=False).target = number
    else:
        label(row, text, icon)


def page_button(layout: Layout, name: str, direction: int) -> None:
    pager = workspace.pager(name)
    has_more = pager.span.start > 0 if direction < 0 else pager.span.stop < pager.count
    icon = "TRIA_LEFT" if direction < 0 else "TRIA_RIGHT"
    button(enabled_if(layout, has_more), "turn_page", "", icon, pager=name, direction=direction)


def paged(layout: Layout, name: str, items: Sequence[T]) -> Iterator[T]:
    """The items on the named pager's page. After the last, this draws the buttons that turn it."""
    pager = workspace.pager(name)
    yield from items[pager.fit(len(items))]
    page_row(layout, name)


def page_row(layout: Layout, name: str) -> None:
    if workspace.pager(name).is_needed:
        row = layout.row(align=True)
        hint(row, workspace.pager(name).label)
        page_button(row, name, -1)
        page_button(row, name, 1)


def ready(layout: Layout, deferred: Deferred[T]) -> T | None:
    """The deferred result. While there is none, this draws why and returns None."""
    result = deferred.get()
    if deferred.problem:
        problem(layout, deferred.problem)
    elif deferred.is_stopped:
        row = layout.row()
        hint(row, "Cancelled")
        row.operator("fbx_raw.resume", icon="FILE_REFRESH")
    elif result is None:
        hint(layout, f"{deferred.label}...")
    return result
