"""The file's textures and takes, and cleaning up its names and private data."""

from typing import Any

from ..fbx_raw.escapes import escape, printable
from ..fbx_raw.view import lazy
from .base import Layout, button, compact, enabled_if, hint, label, link, paged, paragraph, ready

_STATUS_ICONS = {"embedded": "PACKAGE", "found": "CHECKMARK", "missing": "ERROR"}


def draw_textures(layout: Layout, file: lazy.OpenFile) -> None:
    found = ready(layout, file.textures, if_empty="It has no textures")
    if not found:
        return
    for texture in paged(layout, "textures", found):
        column = compact(layout.box())
        title = f"{texture.name or 'Texture'}: {texture.status}"
        link(column, file, printable(title), _STATUS_ICONS[texture.status], texture.node)
        paragraph(column, printable(texture.relative_path or texture.path), 0.95)
        for slot in texture.slots[:2]:
            hint(column, printable(slot.removeprefix("Material ")))
    statuses = {texture.status for texture in found}
    buttons: list[tuple[str, object, dict[str, Any]]] = [
        ("Replace...", True, {"asks": "replace"}),
        ("Make Relative", True, {"relative": True}),
        ("Find Missing...", "missing" in statuses, {"asks": "search"}),
        ("Extract...", "embedded" in statuses, {"asks": "extract"}),
        ("Embed", "found" in statuses, {"embed": True}),
        ("Unembed", "embedded" in statuses, {"unembed": True}),
    ]
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for text, is_enabled, options in buttons:
        button(enabled_if(grid, is_enabled), "textures", text, **options)


def draw_takes(layout: Layout, file: lazy.OpenFile) -> None:
    found = ready(layout, file.takes, if_empty="It has no takes")
    if not found:
        return
    for take in paged(layout, "takes", found):
        column, name = layout.box().column(align=True), escape(take.name)
        row = column.row(align=True)
        label(row, name, "ACTION")
        button(row, "takes", "", "GREASEPENCIL", asks="rename", rename=name, rename_to=name)
        button(enabled_if(row, len(found) > 1), "takes", "", "SOLO_ON", keep=name)
        button(row, "takes", "", "TRASH", drop=name)
        for fact in lazy.take_facts(take):
            hint(column, fact)
    button(layout, "takes", "Cut a New Take...", asks="cut")
    if len(found) == 1:
        button(layout, "takes", "Name It After the File", rename="*", rename_to="{file}")
    else:
        button(layout, "takes", "Split Into Files...", asks="split")


def draw_clean_up(layout: Layout, file: lazy.OpenFile) -> None:
    column = layout.column(align=True)
    button(column, "rename", "Replace in Names...", "SORTALPHA")
    button(column, "scrub", "Scrub Private Data", "HIDE_ON", dry_run=False)
