"""What all panels share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any, TypeVar, cast

import blf
import bpy

from ..fbx_raw.view import lazy
from ..fbx_raw.view.jobs import Deferred, without_file
from ..operators.state import ROW_PIXELS, workspace

T = TypeVar("T")
Layout = bpy.types.UILayout

_LABEL_SHARE = 0.32  # of a row's width
_CHARACTER_PIXELS = 6.2
_PANEL_MARGIN_PIXELS, _TEXT_MARGIN_PIXELS = 54, 6
_ROWS_AROUND_PAGE = 10  # the sidebar's header and tabs, and the margins


def draw_safely(layout: Any, place: str, *arguments: object) -> None:
    """The place `tree.actions` is `draw_actions` in tree.py, which is imported when it is first drawn."""
    module, name = place.split(".")
    try:
        getattr(import_module(f".{module}", __package__), f"draw_{name}")(layout, *arguments)
    except Exception as error:  # Blender would print a traceback at every redraw
        problem(layout, without_file(error))


def characters(share: float = 1.0) -> int:
    """About how many characters fit in this share of the panel's width."""
    pixels = (panel_pixels() - _TEXT_MARGIN_PIXELS) * share
    return max(8, int(pixels / _CHARACTER_PIXELS))


def page_rows() -> int:
    """How many rows of buttons a section can have without scrolling."""
    context = bpy.context
    return int(context.region.height / context.preferences.system.ui_scale / ROW_PIXELS - _ROWS_AROUND_PAGE)


def panel_pixels() -> float:
    """The panel's width. Like all lengths here, it is what it would be at a resolution scale of 1."""
    return bpy.context.region.width / bpy.context.preferences.system.ui_scale - _PANEL_MARGIN_PIXELS


def text_pixels(text: str) -> float:
    preferences = bpy.context.preferences
    blf.size(0, preferences.ui_styles[0].widget.points * preferences.system.ui_scale)
    return float(cast(Any, blf).dimensions(0, text)[0]) / preferences.system.ui_scale


def wrapped(text: str, share: float = 1.0, most: int = 8) -> list[str]:
    """The text as lines that fit this share of the panel's width."""
    room = (panel_pixels() - _TEXT_MARGIN_PIXELS) * share
    return lazy.wrap(text[:2000], lambda line: text_pixels(line) <= room, most)


def flush_left(text: str, note: str, pixels: float, keeps_end: bool = False) -> str:
    """Text for a button, cut or filled with spaces to this width, since a button would center it."""
    text = lazy.cut(text, note, lambda line: text_pixels(line) <= pixels, keeps_end)
    return text + " " * int((pixels - text_pixels(text)) / text_pixels(" " * 20) * 20)


def shortened(text: str, pixels: float) -> str:
    """Names differ at their ends, which Blender would cut off."""
    return lazy.cut(text, "", lambda line: text_pixels(line) <= pixels, keeps_end=True)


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


def paragraph(layout: Layout, text: str, share: float = 1.0, most: int = 8) -> None:
    """Wrapped text, which Blender's labels lack. `share` is how much of the panel's width the layout has.

    If it has more than `most` lines, the last gives way to a button that shows them all.
    """
    column = layout.column(align=True)
    lines = wrapped(text, share, most)
    is_cut = len(lines) == most and lines[-1].endswith("…")
    for line in lines[: len(lines) - is_cut]:
        label(column, line)
    if is_cut:
        button(column, "show_message", "Read All...", text=text[:4000])


def fact(layout: Layout, title: str, text: str, share: float = _LABEL_SHARE) -> None:
    """A title, with wrapped text beside it."""
    paragraph(labelled(layout, title, share), text, 1 - share)


def problem(layout: Layout | None, text: str) -> None:
    box = layout.box()
    box.alert = True
    paragraph(box, lazy.in_sidebar_words(text), 0.95)


def enabled_if(layout: Layout, enabled: object) -> Layout:
    row = layout.row(align=True)
    row.enabled = bool(enabled)
    return row


def button(layout: Layout, name: str, text: str | None = None, icon: Any = "NONE", /, **options: object) -> None:
    """One of our operators, with its options set."""
    properties = layout.operator(f"fbx_raw.{name}", text=text, icon=icon)
    for option, value in options.items():
        setattr(properties, option, value)


def text_button(layout: Layout, name: str, text: str, icon: Any = "NONE", /, **options: object) -> None:
    """One of our operators, looking like a label."""
    row = layout.row(align=True)
    row.alignment = "LEFT"
    properties = row.operator(f"fbx_raw.{name}", text=text, icon=icon, emboss=False, translate=False)
    for option, value in options.items():
        setattr(properties, option, value)


def link(layout: Layout, file: lazy.OpenFile, text: str, icon: Any, node: lazy.Node | None, share: float = 0) -> None:
    """Text that selects the node when clicked. Given its `share` of the width, it keeps its end if it is cut."""
    if share:
        text = shortened(text, panel_pixels() * share - ROW_PIXELS * (0.8 if icon == "NONE" else 1.6))
    if node:
        text_button(layout, "go", text, icon, target=file.node_numbers.number(node))
    else:
        label(layout, text, icon)


def page_button(layout: Layout, name: str, direction: int) -> None:
    pager = workspace.pager(name)
    has_more = pager.span.start > 0 if direction < 0 else pager.span.stop < pager.count
    icon = "TRIA_LEFT" if direction < 0 else "TRIA_RIGHT"
    button(enabled_if(layout, has_more), "turn_page", "", icon, pager=name, direction=direction)


def paged(layout: Layout, name: str, items: Sequence[T], size: int | None = None) -> Iterator[T]:
    """The items on the named pager's page. After the last, this draws the buttons that turn it."""
    pager = workspace.pager(name)
    pager.size = pager.size if size is None else max(1, size)
    yield from items[pager.fit(len(items))]
    page_row(layout, name)


def page_row(layout: Layout, name: str) -> None:
    if workspace.pager(name).is_needed:
        row = layout.row(align=True)
        hint(row, workspace.pager(name).label)
        page_button(row, name, -1)
        page_button(row, name, 1)


def resize(placeholders: Any, count: int) -> None:
    """A list widget needs an item for each of its rows."""
    for index in range(len(placeholders), count):
        placeholders.add().index = index
    for index in range(len(placeholders) - 1, count - 1, -1):
        placeholders.remove(index)


def ready(layout: Layout, deferred: Deferred[T], if_empty: str = "") -> T | None:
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
    elif if_empty and not result:
        hint(layout, if_empty)
    return result
