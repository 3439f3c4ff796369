"""Exporting the selected array, saving or replacing raw bytes, and choosing a texture's image."""

import os
from collections.abc import Callable
from functools import partial

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import HIDDEN, ChoosesFile, NodeOperator, SidebarOperator, WritesFile, parameter
from .running import Result, Task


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


class FBXRAW_OT_choose_image(ChoosesFile, SidebarOperator):
    """Choose the image file of this texture. An embedded image is replaced, and stays embedded"""

    bl_label = "Choose Image"

    target: int = parameter(min=0, options=HIDDEN)
    filter_image: bool = parameter(default=True, options={"HIDDEN"})
    filter_movie: bool = parameter(default=True, options={"HIDDEN"})
    filter_folder: bool = parameter(default=True, options={"HIDDEN"})
    display_type: str = parameter(items=[("THUMBNAIL", "", "", 3)], options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        node, details = self.file.node_numbers.node(self.target), self.file.selection.details.peek()
        found = [row.image for row in details.textures if row.node is node and row.status == "Found"] if details else []
        self.filepath = str(found[0]) if found else os.path.join(os.path.dirname(str(self.file.document.path)), "")
        return self.browse()

    def task(self) -> Task:
        node = self.file.node_numbers.node(self.target)
        if node is None:
            raise FbxError("the texture has been removed")
        return self.edit(partial(lazy.textures.choose_image, node, self.chosen_path()))
