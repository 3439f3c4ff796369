"""Checking and repairing the active file."""

from functools import partial
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty

from .. import fbx_raw
from ..fbx_raw.view import lazy
from .base import FRESH, FileOperator
from .running import Task

_SALVAGE = "Give up what is damaged and keep the rest, to be saved under another name"
_MOST_REPORTED = 20


class FBXRAW_OT_check(FileOperator):
    """Report what is wrong with the file, and what that does to an importer"""

    bl_idname = "fbx_raw.check"
    bl_label = "Check FBX"

    def task(self) -> Task:
        def finish(findings: "list[fbx_raw.Finding]") -> str:
            return "\n".join([lazy.findings_summary(findings), *map(str, findings[:_MOST_REPORTED])])

        return Task("Checking", partial(fbx_raw.check, self.file.document), finish)


class FBXRAW_OT_repair(FileOperator):
    bl_idname = "fbx_raw.repair"
    bl_label = "Repair FBX"
    bl_description = "Mend the faults that have one right answer, as one undo step"
    if TYPE_CHECKING:
        salvage: bool
    else:
        salvage: BoolProperty(name="Salvage", description=_SALVAGE, options=FRESH)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return _SALVAGE if properties.salvage else cls.bl_description

    def task(self) -> Task:
        return self.edit(partial(fbx_raw.repair, self.file.document, salvage=self.salvage))


CLASSES = (FBXRAW_OT_check, FBXRAW_OT_repair)
