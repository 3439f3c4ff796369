"""Whether the file will import, what is wrong with it, and the cures."""

from typing import Any

from ..fbx_raw.scene.targets import TARGETS
from ..fbx_raw.view import lazy
from ..operators.state import sidebar
from ..operators.tools import button_for
from .base import (
    Layout,
    button,
    compact,
    flush_left,
    link,
    page_rows,
    paged,
    panel_pixels,
    paragraph,
    ready,
)

_ICONS = {"error": "CANCEL", "warning": "ERROR", "note": "INFO"}
_OTHER_ROWS = 23  # the drop-down, the verdict, and the finding that is spelled out
_ICON_PIXELS = 34


def draw_check(layout: Layout, file: lazy.OpenFile) -> None:
    checkup, row = file.checkup, layout.row(align=True)
    row.prop(sidebar().checkup, "target", text="")
    row.prop(sidebar().checkup, "notes", text="", icon="INFO")
    _repair_button(layout, checkup.target, checkup.findings.peek() or [])
    if (findings := ready(layout, checkup.findings)) is None:
        return
    _lines(layout, f"{findings.summary}. {lazy.capitalized(findings.verdict)}.", most=5)
    chosen, column = checkup.chosen, layout.column(align=True)
    for index, finding in paged(column, "findings", list(enumerate(findings)), page_rows() - _OTHER_ROWS):
        count = f"{finding.count:,}" if finding.count > 1 else ""
        text = flush_left(finding.title, count, panel_pixels() - _ICON_PIXELS)
        icon: Any = _ICONS[finding.severity]
        column.operator("fbx_raw.choose_finding", text=text, icon=icon, depress=finding is chosen).index = index
    if chosen:
        _spelled_out(layout.box(), file, chosen)


def _repair_button(layout: Layout, target: str | None, findings: list[lazy.Finding]) -> None:
    remedies = {finding.mended_by for finding in findings}
    if "salvage" in remedies:
        button(layout, "repair", "Salvage the Rest", "MODIFIER", salvage=True)
    elif target:
        button(layout, "repair", f"Make It Import in {TARGETS[target]}", "MODIFIER", for_=target)
    else:
        button(layout, "repair", "Repair", "MODIFIER", salvage=False)


def _spelled_out(layout: Layout, file: lazy.OpenFile, finding: lazy.Finding) -> None:
    cure = finding.cure
    if cure and cure.tool:
        name, properties = button_for(cure)
        button(layout, name, cure.label + "..." * bool(cure.asked), "CHECKMARK", **properties)
    detail = finding.detail if finding.names else lazy.capitalized(finding.detail)
    _lines(layout, f"{finding.title}. {detail}.", most=8, share=0.95)
    _lines(layout, finding.effect, most=5, share=0.95)
    if cure and not cure.tool:
        _lines(layout, f"To cure it, {cure.label}.", most=4, share=0.95)
    if finding.node:
        link(layout, file, "Show in the Tree", "RESTRICT_SELECT_OFF", finding.node)


def _lines(layout: Layout, text: str, most: int, share: float = 1) -> None:
    paragraph(compact(layout), lazy.capitalized(lazy.in_sidebar_words(text)), share, most)
