"""A material's color, opacity and textures, and a texture's image."""

from ...fbx_raw.view import lazy
from ...operators.state import sidebar
from .. import pictures
from ..base import Layout, button, compact, hint, label, link, paged, paragraph, ready
from .parts import heading, links

_STATUS_ICONS = {"Embedded": "PACKAGE", "Found": "CHECKMARK", "Missing": "ERROR", "No image": "INFO"}
_ROW_THUMBNAIL, _LARGE_THUMBNAIL = 2, 7  # in rows


def draw_material(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    overrides = found.overrides if (found := selection.details.get()) else {}
    column = layout.column(align=True)
    for control in "color", "opacity":
        heading(column, file, control.title(), overrides.get(control))
        if selection.numbers(control):
            column.prop(sidebar().editors, f"material_{control}", text="", slider=control == "opacity")
        else:
            hint(column, "Not a number; see Properties")
    draw_layers(layout, file, selection)


def draw_layers(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    if not (details := ready(layout, selection.details)):
        return
    column = layout.column(align=True)
    for texture in paged(column, "images", details.textures):
        row = column.row(align=True)
        pictures.draw_thumbnail(row, texture.image, _ROW_THUMBNAIL)
        text = row.column(align=True)
        line = text.row(align=True)
        label(line, texture.slot + " (missing)" * (texture.status == "Missing"))
        button(line, "choose_image", "", "FILEBROWSER", target=file.node_numbers.number(texture.node))
        line = text.row()
        line.alert = texture.status == "Missing"
        link(line, file, texture.file_name or texture.status, _STATUS_ICONS[texture.status], texture.node)
    if not details.textures:
        hint(column, "No textures")
        links(layout, file, "Used by", details.links)


def draw_texture(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    button(layout, "choose_image", "Choose Image...", "FILEBROWSER", target=file.node_numbers.number(selection.node))
    details = ready(layout, selection.details)
    for texture in details.textures if details else ():
        size = pictures.draw_thumbnail(layout.column(), texture.image, _LARGE_THUMBNAIL) if texture.image else ""
        column = compact(layout)
        status = column.row()
        status.alert = texture.status == "Missing"
        label(status, texture.status, _STATUS_ICONS[texture.status])
        label(status, size)
        paragraph(column, texture.path, most=5)
        if texture.sharers > 1:
            hint(column, f"{texture.sharers:,} textures share this image")
