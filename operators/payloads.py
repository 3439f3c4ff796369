"""Exporting the selected array, and saving or replacing the selected raw bytes."""

import os
from collections.abc import Callable
from functools import partial

import bpy

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import ChoosesFile, NodeOperator, parameter
from .running import Result, Task


class _ExportOperator(ChoosesFile, NodeOperator):
    check_existing: bool = parameter(default=True, options={"HIDDEN"})

    def suggest_path(self) -> None:
        folder = os.path.dirname(str(self.file.document.path))
        self.filepath = self.filepath or os.path.join(folder, lazy.payloads.suggested_name(self.node))

    def export(self, write: "Callable[[lazy.Node, str], None]") -> Task:
        path = self.chosen_path()
        return Task("Exporting", partial(write, self.node, path), lambda _result: f"Wrote {printable(path)}")


class FBXRAW_OT_export_array(_ExportOperator):
    """Write the array to a file, in rows as shown"""

    bl_idname = "fbx_raw.export_array"
    bl_label = "Export Array"

    format: str = parameter(
        "Format",
        "The kind of file",
        items=[("NPY", "NumPy (.npy)", "Exact and compact"), ("CSV", "Text (.csv)", "For a spreadsheet")],
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.suggest_path()
        self.check(context)
        return self.browse(context)

    def check(self, context: bpy.types.Context | None) -> bool:
        return self.ensure_ending(f".{self.format.lower()}", (".npy", ".csv"))

    def task(self) -> Task:
        return self.export(lazy.payloads.export_array)


class FBXRAW_OT_save_bytes(_ExportOperator):
    """Write the raw bytes, such as an embedded image, to a file"""

    bl_idname = "fbx_raw.save_bytes"
    bl_label = "Save Bytes"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.suggest_path()
        return self.browse(context)

    def task(self) -> Task:
        return self.export(lazy.payloads.save_bytes)


class FBXRAW_OT_replace_bytes(ChoosesFile, NodeOperator):
    """Replace the raw bytes with the contents of a file"""

    bl_idname = "fbx_raw.replace_bytes"
    bl_label = "Replace Bytes"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.browse(context)

    def task(self) -> Task:
        return self.edit(partial(lazy.payloads.replace_bytes, self.node, self.chosen_path()))
