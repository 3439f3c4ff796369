"""Choosing the program that the file is checked for, and one of the findings."""

from typing import Any

import bpy

from ..fbx_raw.scene.targets import TARGETS
from . import preview
from .base import HasParameters, SidebarOperator, parameter
from .state import redraw, workspace

_CHOICES = [None, *TARGETS]
_ITEMS = [
    ("ANY", "Any Program", "Show whatever keeps some program from importing the file"),
    *((target, title, f"Show what {title} will do with the file") for target, title in TARGETS.items()),
]


def _get_target(_group: Any) -> int:
    return _CHOICES.index(workspace.active.checkup.target) if workspace.active else 0


def _set_target(_group: Any, index: int) -> None:
    if file := workspace.active:
        file.checkup.ask(_CHOICES[index], file.checkup.shows_notes)
        redraw()


def _shows_notes(_group: Any) -> bool:
    return bool(workspace.active and workspace.active.checkup.shows_notes)


def _show_notes(_group: Any, shown: bool) -> None:
    if file := workspace.active:
        file.checkup.ask(file.checkup.target, shown)
        redraw()


class FBXRAW_PG_checkup(HasParameters, bpy.types.PropertyGroup):
    target: str = parameter(
        "Program", "The program that is to import the file", items=_ITEMS, get=_get_target, set=_set_target
    )
    notes: bool = parameter("Show Notes", "Also list what does no harm there", get=_shows_notes, set=_show_notes)


class FBXRAW_OT_choose_finding(SidebarOperator):
    """Read about this finding, select its object, and light up its faces or vertices"""

    bl_label = "Show Finding"

    index: int = parameter(min=0)

    def act(self) -> None:
        checkup = self.file.checkup
        checkup.index = self.index
        if finding := checkup.chosen:
            self.file.go_to(finding.node)
            preview.light_up(finding.spots)
