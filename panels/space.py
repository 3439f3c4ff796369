"""The axes and the unit: saying what they are, or converting to others."""

from typing import Any

from ..fbx_raw import FbxError
from ..fbx_raw.view import lazy
from ..operators.space import CUSTOM, DROP_DOWNS, KEEP, chosen_options
from ..operators.state import sidebar
from .base import Layout, button, compact, enabled_if, hint, labelled, paragraph, problem, ready
from .viewport import draw_space_preview

_PROMPTS = {"fix": "Say what the data really is:", "bake": "Say what it should become:"}


def draw_space(layout: Layout, file: lazy.OpenFile) -> None:
    scene = file.document.scene
    if not scene.has_sections:
        paragraph(layout, "A file this old states neither axes nor a unit.")
        return
    view = sidebar()
    space, options = view.space, chosen_options(view.space)
    layout.column(align=True).prop(space, "tool", expand=True)
    _drop_downs(layout, space)
    try:
        predicted = lazy.predict_space(scene.settings, space.tool, options)
    except FbxError as error:
        problem(layout, lazy.capitalized(error.cause))
        return
    button(enabled_if(layout, options), space.tool, None, "CHECKMARK", **options)

    layout.separator()
    draw_space_preview(layout)
    if measured := ready(layout, file.measured):
        box = measured.box
        size = "Nothing to measure"
        if box:
            size = lazy.size_text(lazy.size_in_metres(box, predicted.frame, predicted.unit))
        paragraph(layout, size)
        for _, remark in measured.remarks:
            paragraph(compact(layout), lazy.capitalized(remark), most=3)
        _suggestions(layout, measured)


def _drop_downs(layout: Layout, space: Any) -> None:
    choices, column = getattr(space, space.tool), layout.column(align=True)
    hint(column, _PROMPTS[space.tool])
    for name in DROP_DOWNS[space.tool]:
        rest = labelled(column, choices.bl_rna.properties[name].name)
        rest.prop(choices, name, text="")
        if getattr(choices, name) == CUSTOM:
            rest.prop(choices, f"custom_{name}")
    if space.tool == "bake" and choices.preset == KEEP:
        labelled(column, "").prop(choices, "push_down")
    elif space.tool == "bake":
        program = lazy.PRESETS[choices.preset]
        hint(labelled(column, ""), f"{program.up} up, {program.unit}, clean roots")


def _suggestions(layout: Layout, measurement: lazy.Measurement) -> None:
    for index, suggestion in enumerate(measurement.suggestions):
        box = layout.box().column(align=True)
        paragraph(compact(box), f"{suggestion.text}. Applying this {suggestion.effect}.", 0.95)
        box.operator("fbx_raw.choose_suggestion").index = index
