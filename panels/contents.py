"""The file's textures and its takes."""

from typing import Any

from ..fbx_raw.escapes import escape, printable
from ..fbx_raw.view import lazy
from . import viewport
from .base import (
    Layout,
    button,
    compact,
    enabled_if,
    flush_left,
    label,
    link,
    page_rows,
    paged,
    panel_pixels,
    ready,
    shortened,
)

_BOX_PIXELS, _TAKE_PIXELS = 24, 100  # the width that a box takes, and a box with a take's buttons
_STATUS_ICONS = {"embedded": "PACKAGE", "found": "CHECKMARK", "missing": "ERROR"}


def draw_textures(layout: Layout, file: lazy.OpenFile) -> None:
    found = ready(layout, file.textures, if_empty="It has no textures")
    if not found:
        return
    statuses = {texture.status for texture in found}
    buttons: list[tuple[str, object, dict[str, Any]]] = [
        ("Replace in Paths...", True, {"asks": "replace"}),
        ("Make Relative", True, {"relative": True}),
        ("Find Missing...", "missing" in statuses, {"asks": "search"}),
        ("Save Images...", "embedded" in statuses, {"asks": "extract"}),
        ("Embed", "found" in statuses, {"embed": True}),
        ("Unembed", "embedded" in statuses, {"unembed": True}),
    ]
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for text, is_enabled, options in buttons:
        button(enabled_if(grid, is_enabled), "textures", text, **options)
    missing_first = sorted(found, key=lambda texture: texture.status != "missing")
    for texture in paged(layout, "textures", missing_first, int((page_rows() - 5) / 3.5)):
        column = compact(layout.box())
        path = printable(texture.relative_path or texture.path)
        name = path.replace("\\", "/").rpartition("/")[2]
        link(
            column,
            file,
            name or printable(texture.name) or "Texture",
            _STATUS_ICONS[texture.status],
            texture.node,
            0.95,
        )
        slots = [printable(slot.removeprefix("Material ")) for slot in texture.slots]
        status, folder = texture.status.capitalize(), path.removesuffix(name)
        _one_line(column, f"{status}: {folder}" if folder else status, f"{status}: {path}", keeps_end=True)
        _one_line(column, ", ".join(slots) or "No material uses it")


def _one_line(layout: Layout, text: str, whole: str = "", keeps_end: bool = False) -> None:
    """Dimmed, with all of it in the tooltip."""
    row = layout.row()
    row.active = False
    shown = flush_left(text, "", panel_pixels() - _BOX_PIXELS, keeps_end)
    row.operator("fbx_raw.show_message", text=shown, emboss=False, translate=False).text = whole or text


def draw_takes(layout: Layout, file: lazy.OpenFile) -> None:
    button(layout, "merge", "Merge Clips from Files...", "APPEND_BLEND", asks="from_")
    found = ready(layout, file.takes, if_empty="It has no takes")
    if not found:
        return
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    button(grid, "takes", "Cut a New Take...", asks="cut")
    button(grid, "retime", "Trim or Retime...")
    button(grid, "root_motion", "Keep in Place", in_place=True)
    button(grid, "root_motion", "Root Motion...")
    button(enabled_if(grid, len(found) == 1), "takes", "Name After File", rename="*", rename_to="{file}")
    button(enabled_if(grid, len(found) > 1), "takes", "Split into Files...", asks="split")
    viewport.draw_playback(layout)
    for take in paged(layout, "takes", found, int((page_rows() - 8) / 2.8)):
        column, name = layout.box().column(align=True), escape(take.name)
        row = column.row(align=True)
        viewport.draw_play(row, take.name)
        row.separator(factor=0.5)
        label(row, shortened(name, panel_pixels() - _TAKE_PIXELS))
        button(row, "takes", "", "GREASEPENCIL", asks="rename", rename=name, rename_to=name)
        button(enabled_if(row, len(found) > 1), "takes", "", "SOLO_ON", keep=name)
        button(row, "takes", "", "TRASH", drop=name)
        facts = lazy.take_facts(take)
        brief = [facts[0], *(fact for fact in facts[1:] if fact.startswith(("travels", "no keys")))]
        _one_line(compact(column), ", ".join(brief), ", ".join(facts))
