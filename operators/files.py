"""Opening and closing files, and the edits that an earlier opening left."""

import os
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import HIDDEN, ChoosesFile, FileOperator, Operator, parameter
from .running import Result, Task
from .state import show_tab, workspace


def _open_files(paths: list[str], anew: bool = False) -> Task:
    def read_each() -> "list[lazy.OpenFile | FbxError]":
        results: list[lazy.OpenFile | FbxError] = []
        for path in paths:
            try:
                results.append(workspace.read(path, anew))
            except FbxError as error:  # one bad file does not stop the rest
                results.append(error)
        return results

    def adopt_each(results: "list[lazy.OpenFile | FbxError]") -> str | None:
        opened = [workspace.adopt(result) for result in results if isinstance(result, lazy.OpenFile)]
        if errors := [str(result) for result in results if isinstance(result, FbxError)]:
            raise FbxError("; ".join(errors))
        workspace.say(f"Opened {opened[-1].name}")
        for damage in opened[-1].document.damage[:1]:
            return printable(f"{opened[-1].name} is damaged at {damage.place}: {damage.text}")
        return f"{opened[-1].name} is already open, with unsaved edits" if opened[-1].document.modified else None

    return Task("Opening", read_each, adopt_each)


class FBXRAW_OT_open(ChoosesFile):
    """Open an FBX file as its tree of nodes. Nothing is imported into the scene"""

    bl_label = "Open in FBX Raw"

    directory: str = parameter(subtype="DIR_PATH", options=HIDDEN)
    files: list[bpy.types.OperatorFileListElement] = parameter(options=HIDDEN)
    filter_glob: str = parameter(default="*.fbx;*.json", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if not (self.filepath or self.directory):
            for latest in workspace.recent.paths[:1]:
                self.filepath = os.path.join(os.path.dirname(latest), "")
            return self.browse()
        show_tab(context)
        return self.execute(context)

    def task(self) -> Task:
        folder = bpy.path.abspath(self.directory)
        several = [os.path.join(folder, entry.name) for entry in self.files if entry.name and folder]
        return _open_files(several or [self.chosen_path()])


class FBXRAW_FH_drop(bpy.types.FileHandler):
    bl_label = "FBX Raw"
    bl_import_operator = FBXRAW_OT_open.bl_idname
    bl_file_extensions = ".fbx"

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


class FBXRAW_OT_open_recent(Operator):
    """Open a recent file"""

    bl_label = "Open Recent"
    bl_options = {"INTERNAL"}

    index: int = parameter(min=0)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return printable("Open " + "".join(workspace.recent.paths[properties.index :][:1]))

    def task(self) -> Task:
        return _open_files([workspace.recent.paths[self.index]])


class _DiscardingOperator(FileOperator):
    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if not self.file.document.modified:
            return self.execute(context)
        return self.warn(event, f"Discard the unsaved edits to {self.file.name}?", "Discard")


class FBXRAW_OT_close(_DiscardingOperator):
    """Close the file"""

    bl_label = "Close"

    def act(self) -> None:
        workspace.close(self.file)


class FBXRAW_OT_reload(_DiscardingOperator):
    """Read the file from disk again"""

    bl_label = "Reload"

    def task(self) -> Task:
        return _open_files([str(self.file.document.path)], anew=True)


class FBXRAW_OT_restore_edits(FileOperator):
    """Make the edits again that were not saved when Blender last quit"""

    bl_label = "Restore Edits"

    def task(self) -> Task:
        return self.edit(self.file.recovery.restore)


class FBXRAW_OT_discard_edits(FileOperator):
    """Delete the edits that were not saved when Blender last quit"""

    bl_label = "Discard Earlier Edits"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.warn(event, "Delete the earlier edits for good?", "Delete")

    def act(self) -> None:
        self.file.recovery.discard_offer()


class FBXRAW_OT_undo(FileOperator):
    """Take back the last edit to the FBX file"""

    bl_label = "Undo FBX Edit"

    def task(self) -> Task:
        document = self.file.document
        done = f"Undid {document.steps[-1].label}" if document.can_undo else "Nothing to undo"
        return Task(self.bl_label, document.undo, lambda _moved: printable(done))


class FBXRAW_OT_redo(FileOperator):
    """Make the edit that was last taken back again"""

    bl_label = "Redo FBX Edit"

    def task(self) -> Task:
        document = self.file.document

        def finish(moved: bool) -> str:
            return printable(f"Redid {document.steps[-1].label}") if moved else "Nothing to redo"

        return Task(self.bl_label, document.redo, finish)
