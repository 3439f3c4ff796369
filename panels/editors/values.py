"""The selected node's values, each with an editor that fits it."""

from typing import Any

from ...fbx_raw.view import lazy
from ...operators.state import sidebar
from .. import pictures
from ..base import Layout, characters, compact, hint, label, labelled, link, ready, resize
from .parts import position_row

_LABEL_SHARE = 0.26
_NARROWEST_HEX_WITH_TEXT = 48  # characters


def draw_values(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    editor, editors = ready(layout, selection.editor), sidebar().editors
    if editor is None:
        return
    if editor.kind == "array":
        _array(layout, file, selection, editors, editor.width)
    elif editor.kind == "bytes":
        _bytes(layout, selection, editors)
    else:
        draw_fields(layout, file, selection)
        if selection.pager.is_needed:
            position_row(layout, "values", editors, "position", f"{lazy.counted(selection.pager.count, 'value')}, from")


def draw_fields(
    layout: Layout, file: lazy.OpenFile, selection: lazy.Selection, row: lazy.PropertyRow | None = None
) -> None:
    """Of the selected node, or of one of its properties."""
    file.scene.get()  # for the objects that ids lead to
    fields, editors = selection.prepare_fields(file.clock, row), sidebar().editors
    resize(editors.fields, len(fields))
    if not fields:
        hint(layout, "No values")
    own, head = layout.column(align=True), layout.column(align=True)
    if selection.color:
        labelled(own, "Color", _LABEL_SHARE).prop(editors, "color", text="")
    head.active = False
    for field, slot in zip(fields, editors.fields, strict=True):
        _field(head if field.is_head else own, file, field, slot)


def _field(layout: Layout, file: lazy.OpenFile, field: lazy.fields.Field, slot: Any) -> None:
    rest = labelled(layout, field.label, _LABEL_SHARE)
    if field.editor == "fixed":
        label(rest, field.text)
    elif field.editor == "switch":
        rest.prop(slot, "switch", text={"0": "Off", "1": "On"}.get(field.text, f"On ({field.text})"))
    elif field.editor == "choice":
        split = rest.split(factor=0.82, align=True)
        split.prop(slot, "choice", text="")
        split.prop(slot, "text", text="")
    else:
        rest.prop(slot, "text", text="")
    if field.link_title:
        link(rest, file, field.link_title, lazy.icon_of(field.link) if field.link else "BLANK1", field.link)
    if field.editor == "time":
        labelled(layout, "Seconds", _LABEL_SHARE).prop(slot, "seconds", text="")
        if field.time[1]:
            labelled(layout, "Frame", _LABEL_SHARE).prop(slot, "frame", text="")
        layout.separator()


def _array(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection, editors: Any, width: int) -> None:
    node, pager = selection.node, selection.pager
    facts = compact(layout)
    label(labelled(facts, "Count"), lazy.described_array(node.types, pager.count))
    if width > 1:
        label(labelled(facts, "Rows"), f"{pager.count // width:,} of {width}")
    rest = labelled(facts, "Range")
    if statistics := ready(rest, selection.statistics):
        label(rest, lazy.arrays.range_text(node, statistics, file.clock))
        if statistics.non_finite:
            rest = labelled(facts, "Not finite")
            rest.alert = True
            text = f"{statistics.non_finite:,}, first at {statistics.first_non_finite:,}"
            rest.operator("fbx_raw.pick_element", text=text, translate=False).index = statistics.first_non_finite
        elif node.types in "fd":
            label(labelled(facts, "Not finite"), "none")
    if not pager.count:
        return

    grid = compact(layout.box())
    number_share = min(0.4, (len(f"{pager.span.stop // width:,}") + 1.5) / characters())
    room = characters(1 - number_share) // width - 2
    for number, cells in lazy.arrays.array_rows(node, pager.span, width, room, file.clock):
        split = grid.split(factor=number_share, align=True)
        hint(split, f"{number:,}")
        row = split.split(align=True)
        for index, text in cells:
            is_chosen = index == pager.position
            row.operator(
                "fbx_raw.pick_element", text=text, emboss=is_chosen, depress=is_chosen, translate=False
            ).index = index
    column = layout.column(align=True)
    position_row(labelled(column, "Index", 0.2), "values", editors, "position", "")
    labelled(column, "Value", 0.2).prop(editors, "element", text="")
    row = layout.row(align=True)
    for name in "NPY", "CSV":
        row.operator("fbx_raw.export_array", text=f"Export .{name.lower()}").format = name


def _bytes(layout: Layout, selection: lazy.Selection, editors: Any) -> None:
    data = lazy.payloads.bytes_of(selection.node)
    size = pictures.draw_thumbnail(layout.column(), data, 3) if lazy.is_image(data) else ""
    hint(layout, ", ".join(filter(None, [lazy.byte_size(len(data)), size])))
    if data:
        grid = layout.box().column(align=True)
        grid.scale_y = 0.8
        is_wide = characters() >= _NARROWEST_HEX_WITH_TEXT
        for row in lazy.arrays.hex_rows(data, selection.pager.span):
            split = grid.split(factor=min(0.3, (len(str(selection.pager.span.stop)) + 2) / characters()))
            hint(split, row.offset)
            split = split.split(factor=0.65) if is_wide else split
            label(split, row.digits)
            if is_wide:
                label(split, row.characters)
    if selection.pager.is_needed:
        position_row(layout, "values", editors, "position", "Byte")
    buttons = layout.row(align=True)
    buttons.operator("fbx_raw.save_bytes", text="Save...", icon="EXPORT")
    buttons.operator("fbx_raw.replace_bytes", text="Replace...", icon="IMPORT")
