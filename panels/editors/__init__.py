"""The editor of what is selected: its name, four tabs, and under them what the tab shows."""

from ...fbx_raw.view import lazy
from ...operators.state import sidebar
from ..base import Layout, label, panel_pixels, shortened
from .curves import draw_curves, draw_take
from .materials import draw_layers, draw_material, draw_texture
from .models import draw_mesh, draw_model
from .properties import draw_properties
from .relations import draw_connections, draw_location
from .values import draw_values

_EDITORS = {
    "model": draw_model,
    "mesh": draw_mesh,
    "material": draw_material,
    "texture": draw_texture,
    "layers": draw_layers,
    "curves": draw_curves,
    "take": draw_take,
    "values": draw_values,
}
_ICON_PIXELS = 26
_TAB_WIDTHS = {"EDIT": 2.4, "PROPERTIES": 4.2, "LINKS": 2.6, "NODE": 2.6}


def draw_editor(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    editors = sidebar().editors
    head = layout.column(align=True)
    _title(head.row(align=True), selection)
    tabs = head.row(align=True)
    for tab, width in _TAB_WIDTHS.items():
        cell = tabs.row(align=True)
        cell.ui_units_x = width
        cell.prop_enum(editors, "tab", tab)
    if editors.tab == "EDIT":
        _EDITORS[selection.kind](layout, file, selection)
    elif editors.tab == "PROPERTIES":
        draw_properties(layout, file, selection)
    elif editors.tab == "LINKS":
        draw_connections(layout, file, selection)
    else:
        draw_location(layout, file, selection)
        if selection.kind != "values":
            draw_values(layout, file, selection)


def _title(row: Layout, selection: lazy.Selection) -> None:
    icon = lazy.icon_of(selection.node)
    if selection.kind == "curves":
        animation = selection.animation.get()
        label(row, shortened(animation.title if animation else "", panel_pixels() - _ICON_PIXELS), icon)
    elif selection.owner:
        row.prop(sidebar().editors, "object_name", text="", icon=icon)  # type: ignore[arg-type]
    else:
        label(row, lazy.title_of(selection.node), icon)
