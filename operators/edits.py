"""The operators that edit the active file. Each has the name and options of its command."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty

from .. import fbx_raw
from ..fbx_raw import FbxError
from ..fbx_raw.view import lazy
from .base import FRESH, FileOperator
from .running import Task
from .space_choices import clearing_choices


class _Edit(FileOperator):
    bl_options = {"INTERNAL"}  # from the search menu they would run with no options


class _AtPath:
    if TYPE_CHECKING:
        path: str
        all: bool
    else:
        path: StringProperty(name="Path", options=FRESH)
        all: BoolProperty(name="All", description="Allow the path to match several nodes", options=FRESH)


class FBXRAW_OT_set_value(_AtPath, _Edit):
    """Change the values at a path"""

    bl_idname = "fbx_raw.set_value"
    bl_label = "Set Value"

    if TYPE_CHECKING:
        value: str
        at: int
    else:
        value: StringProperty(name="Value", description="Values as 1,2,3; a lone string is taken whole", options=FRESH)
        at: IntProperty(name="At", description="The value or array element to start at", options=FRESH)

    def task(self) -> Task:
        if not self.properties.is_property_set("value"):
            raise FbxError("no value was given")
        at = self.at if self.properties.is_property_set("at") else None
        return self.edit(partial(fbx_raw.set_value, self.file.document, self.path, self.value, at=at, all=self.all))


class FBXRAW_OT_add(_AtPath, _Edit):
    """Insert nodes, given as ASCII FBX, under a path"""

    bl_idname = "fbx_raw.add"
    bl_label = "Add Nodes"

    if TYPE_CHECKING:
        text: str
    else:
        text: StringProperty(name="Text", description="The new nodes, as ASCII FBX", options=FRESH)

    def task(self) -> Task:
        return self.edit(partial(fbx_raw.add, self.file.document, self.path, self.text, all=self.all))


class FBXRAW_OT_remove(_AtPath, _Edit):
    """Delete the node at a path. An object takes along its connections and what only it used"""

    bl_idname = "fbx_raw.remove"
    bl_label = "Remove Node"

    if TYPE_CHECKING:
        raw: bool
    else:
        raw: BoolProperty(name="Raw", description="Remove an object alone, leaving what refers to it", options=FRESH)

    def task(self) -> Task:
        return self.edit(partial(fbx_raw.remove, self.file.document, self.path, all=self.all, raw=self.raw))


class FBXRAW_OT_fix(_Edit):
    """Rewrite the header to say what the data really is. No vertex or key changes"""

    bl_idname = "fbx_raw.fix"
    bl_label = "Fix Header"

    if TYPE_CHECKING:
        up: str
        front: str
        unit: str
        fps: float
        made_in: str
    else:
        up: StringProperty(name="Up", description="X, Y, Z, -X, -Y or -Z", options=FRESH)
        front: StringProperty(name="Front", description="X, Y, Z, -X, -Y or -Z", options=FRESH)
        unit: StringProperty(name="Unit", description="A unit's name, or a number of centimeters", options=FRESH)
        fps: FloatProperty(name="Frame Rate", description="Frames per second", options=FRESH)
        made_in: StringProperty(name="Made In", description="The program that the model was made in", options=FRESH)

    def task(self) -> Task:
        work = partial(
            fbx_raw.fix,
            self.file.document,
            up=self.up or None,
            front=self.front or None,
            unit=self.unit or None,
            # Blender has rounded the number to 32 bits.
            fps=lazy.shortest_single(self.fps) if self.properties.is_property_set("fps") else None,
            made_in=self.made_in or None,
        )
        return clearing_choices(self.edit(work))


class FBXRAW_OT_convert(_Edit):
    """Choose the encoding or version that the file is saved in"""

    bl_idname = "fbx_raw.convert"
    bl_label = "Convert"

    if TYPE_CHECKING:
        to: str
        version: int
    else:
        to: StringProperty(name="To", description="binary, ascii or json", options=FRESH)
        version: IntProperty(name="Version", description="7100, 7200 and so on to 7700", options=FRESH)

    def task(self) -> Task:
        return self.edit(partial(fbx_raw.convert, self.file.document, to=self.to or None, version=self.version or None))


class _HistoryStep(FileOperator):
    def step(self, move: Callable[[], bool], verb: str) -> Task:
        return Task(self.bl_label, move, lambda moved: None if moved else f"Nothing to {verb}")


class FBXRAW_OT_undo(_HistoryStep):
    """Take back the last edit to the FBX file"""

    bl_idname = "fbx_raw.undo"
    bl_label = "Undo FBX Edit"

    def task(self) -> Task:
        return self.step(self.file.document.undo, "undo")


class FBXRAW_OT_redo(_HistoryStep):
    """Make the edit that was last taken back again"""

    bl_idname = "fbx_raw.redo"
    bl_label = "Redo FBX Edit"

    def task(self) -> Task:
        return self.step(self.file.document.redo, "redo")


CLASSES = (
    FBXRAW_OT_set_value,
    FBXRAW_OT_add,
    FBXRAW_OT_remove,
    FBXRAW_OT_fix,
    FBXRAW_OT_convert,
    FBXRAW_OT_undo,
    FBXRAW_OT_redo,
)
