"""What several editors share."""

from collections.abc import Sequence
from typing import Any

from ...fbx_raw.view import lazy
from ..base import Layout, hint, label, link, page_button, paged


def heading(layout: Layout, file: lazy.OpenFile, text: str, override: "lazy.objects.Override | None") -> None:
    """The line above a value. It has room for what overrides that, so nothing moves when there is something."""
    split = layout.split(factor=0.28)
    label(split, text)
    if override:
        override_link(split, file, override)


def override_link(layout: Layout, file: lazy.OpenFile, override: lazy.objects.Override) -> None:
    row = layout.row()
    row.alignment = "RIGHT"
    link(row, file, *override)


def links(layout: Layout, file: lazy.OpenFile, text: str, nodes: Sequence[lazy.Node]) -> None:
    if not nodes:
        return
    column = layout.column(align=True)
    hint(column, text)
    for node in paged(column, "links", nodes):
        link(column, file, lazy.title_of(node).removeprefix(f"{node.name} "), lazy.icon_of(node), node)


def position_row(layout: Layout, pager: str, editors: Any, name: str, text: str) -> None:
    """A page's arrows, around a field that goes to any place."""
    row = layout.row(align=True)
    page_button(row, pager, -1)
    row.prop(editors, name, text=text)
    page_button(row, pager, 1)
