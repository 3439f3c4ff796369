"""What is wrong with the file."""

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import Layout, button, compact, hint, label, link, paged, paragraph, ready

_ICONS = {"error": "CANCEL", "warning": "ERROR"}


def draw_check(layout: Layout, file: lazy.OpenFile) -> None:
    findings = ready(layout, file.findings)
    if findings is None:
        return
    label(layout, findings.summary.capitalize(), "NONE" if findings else "CHECKMARK")
    remedies = {finding.mended_by for finding in findings}
    if "salvage" in remedies:
        button(layout, "repair", "Salvage the Rest", "MODIFIER", salvage=True)
    elif "repair" in remedies:
        button(layout, "repair", "Repair", "MODIFIER", salvage=False)
    for finding in paged(layout, "findings", findings):
        column = compact(layout.box())
        title = lazy.title_of(finding.node) if finding.node else printable(finding.place).capitalize()
        link(column, file, title, _ICONS[finding.severity], finding.node)
        text = lazy.capitalized(f"{finding.text}. {finding.effect}")
        paragraph(column, text.replace("`", ""), 0.95)
        hint(column, f"{finding.code}, Repair mends it" if finding.mended_by == "repair" else finding.code)
