"""The file's textures and its takes."""

from typing import Any

from ..fbx_raw.escapes import escape, printable
from ..fbx_raw.view import lazy
from .base import Layout, button, compact, enabled_if, hint, label, link, page_rows, paged, paragraph, ready, wrapped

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
    button(layout, "merge", "Merge Clips from Files...", "APPEND_BLEND")
    found = ready(layout, file.takes, if_empty="It has no takes")
    if not found:
        return
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    button(grid, "takes", "Cut a New Take...", asks="cut")
    button(grid, "retime", "Trim or Retime...")
    button(grid, "root_motion", "Play in Place", in_place=True)
    button(grid, "root_motion", "Root Motion...")
    button(enabled_if(grid, len(found) == 1), "takes", "Name After File", rename="*", rename_to="{file}")
    button(enabled_if(grid, len(found) > 1), "takes", "Split into Files...", asks="split")
    for take in paged(layout, "takes", found, (page_rows() - 8) // 4):
        column, name = layout.box().column(align=True), escape(take.name)
        row = column.row(align=True)
        label(row, name, "ACTION")
        button(row, "takes", "", "GREASEPENCIL", asks="rename", rename=name, rename_to=name)
        button(enabled_if(row, len(found) > 1), "takes", "", "SOLO_ON", keep=name)
        button(row, "takes", "", "TRASH", drop=name)
        facts = compact(column)
        for line in wrapped(", ".join(fact.replace(" ", "\N{NO-BREAK SPACE}") for fact in lazy.take_facts(take)), 0.95):
            hint(facts, line)
