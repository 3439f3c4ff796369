"""Exporting the selected array, and saving or replacing the selected raw bytes."""

from collections.abc import Callable
from functools import partial

import bpy

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import ChoosesFile, NodeOperator, WritesFile, parameter
from .running import Task


class _ExportOperator(WritesFile, NodeOperator):
    def suggested_name(self) -> str:
        return lazy.payloads.suggested_name(self.node)

    def export(self, write: "Callable[[lazy.Node, str], None]") -> Task:
        path = self.chosen_path()
        return Task("Exporting", partial(write, self.node, path), lambda _result: f"Wrote {printable(path)}")


class FBXRAW_OT_export_array(_ExportOperator):
    """Write the array to a file, in rows as shown"""

    bl_label = "Export Array"

    format: str = parameter(
        "Format",
        "The kind of file",
        items=[("NPY", "NumPy (.npy)", "Exact and compact"), ("CSV", "Text (.csv)", "For a spreadsheet")],
    )

    def suggested_name(self) -> str:
        return super().suggested_name().removesuffix(".npy") + f".{self.format.lower()}"

    def check(self, context: bpy.types.Context | None) -> bool:
        return self.ensure_ending(f".{self.format.lower()}", (".npy", ".csv"))

    def task(self) -> Task:
        return self.export(lazy.payloads.export_array)


class FBXRAW_OT_save_bytes(_ExportOperator):
    """Write the raw bytes, such as an embedded image, to a file"""

    bl_label = "Save Bytes"

    def task(self) -> Task:
        return self.export(lazy.payloads.save_bytes)


class FBXRAW_OT_replace_bytes(ChoosesFile, NodeOperator):
    """Replace the raw bytes with the contents of a file"""

    bl_label = "Replace Bytes"

    def task(self) -> Task:
        return self.edit(partial(lazy.payloads.replace_bytes, self.node, self.chosen_path()))
