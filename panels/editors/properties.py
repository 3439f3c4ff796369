"""All of an object's properties, with the exact value of the chosen one below them."""

from ...fbx_raw.view import lazy
from ...operators.state import sidebar
from ..base import Layout, button, enabled_if, hint, link, ready, resize
from .parts import override_link
from .values import draw_fields

_LIST_ROWS = 6


def draw_properties(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    listed = ready(layout, selection.properties)
    if listed is None:
        return
    if listed.owner is None:
        hint(layout, "Only objects have properties")
        return
    editors = sidebar().editors
    row = layout.row(align=True)
    row.prop(editors, "property_search", text="", icon="VIEWZOOM", placeholder="Search properties")
    row.operator("fbx_raw.add_property", text="", icon="ADD")
    count = len(listed.matching(editors.property_search))
    resize(editors.property_rows, count)
    rows = editors, "property_rows", editors, "property_row"
    layout.template_list("FBXRAW_UL_properties", "", *rows, item_dyntip_propname="tooltip", rows=_LIST_ROWS)
    if not (chosen := listed.named(selection.property_name)):
        hint(
            layout, "Click a property to edit it" if count else "No property matches" if listed.rows else "It has none"
        )
        return
    column = layout.column(align=True)
    row = column.row(align=True)
    # Going to a default would invite an edit to the template, and so to every object.
    link(row, file, lazy.title_of(chosen.node), "NONE", None if chosen.is_inherited else chosen.node)
    row.label()
    button(enabled_if(row, not chosen.is_inherited), "remove_property", "", "TRASH")
    draw_fields(column, file, selection, chosen)
    if chosen.override:
        override_link(column, file, chosen.override)
    elif chosen.is_inherited:
        hint(column, "The file's default, until you edit it")
