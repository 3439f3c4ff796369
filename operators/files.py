"""Opening, saving and closing files, and unfolding their trees."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from .base import FRESH, FileOperator, Operator, Result
from .state import workspace

_FORCE = "Save even though another program has changed the file since it was opened"


class _ChoosesFile:
    if TYPE_CHECKING:
        filepath: str
    else:
        filepath: StringProperty(name="File Path", subtype="FILE_PATH", options=FRESH)
        filter_glob: StringProperty(default="*.fbx", options={"HIDDEN"})

    def chosen_path(self) -> str:
        if not self.filepath:
            raise FbxError("no file was given")
        return bpy.path.abspath(self.filepath)


class FBXRAW_OT_open(_ChoosesFile, Operator):
    """Open an FBX file as its tree of nodes. Nothing is imported into the scene"""

    bl_idname = "fbx_raw.open"
    bl_label = "Open FBX"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self) -> str | None:
        file = workspace.open(self.chosen_path())
        return f"{file.name} is already open, with unsaved edits" if file.document.modified else None


class FBXRAW_OT_save(FileOperator):
    """Write the edits to the file, and keep the previous file beside it as a backup"""

    bl_idname = "fbx_raw.save"
    bl_label = "Save"

    if TYPE_CHECKING:
        backup: bool
        force: bool
    else:
        backup: BoolProperty(name="Backup", description="Keep the previous file", default=True, options=FRESH)
        force: BoolProperty(name="Force", description=_FORCE, options=FRESH)

    def run(self) -> str:
        document = self.file.document
        had_edits = document.modified
        document.save(backup=self.backup, force=self.force)
        if not had_edits and not self.force:
            return "Nothing to save"
        kept = f"; the previous file is {printable(document.backup.name)}" if document.backup else ""
        return f"Saved {self.file.name}{kept}"


class FBXRAW_OT_save_as(_ChoosesFile, FileOperator):
    """Write to another file, and go on working with that one"""

    bl_idname = "fbx_raw.save_as"
    bl_label = "Save As"

    if TYPE_CHECKING:
        force: bool
    else:
        force: BoolProperty(name="Force", description=_FORCE, options=FRESH)
        check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.filepath = self.filepath or str(self.file.document.path)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context | None) -> bool:
        """Called as the name is typed in the file browser."""
        lacks_ending = bool(bpy.path.basename(self.filepath)) and not self.filepath.lower().endswith(".fbx")
        if lacks_ending:
            self.filepath += ".fbx"
        return lacks_ending

    def run(self) -> str:
        workspace.save_as(self.file, self.chosen_path(), self.force)
        return f"Saved {self.file.name}"


class FBXRAW_OT_close(FileOperator):
    """Close the file"""

    bl_idname = "fbx_raw.close"
    bl_label = "Close"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if not self.file.document.modified:
            return self.execute(context)
        title = f"Discard the unsaved edits to {self.file.name}?"
        context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Discard", icon="WARNING")
        return {"RUNNING_MODAL"}

    def run(self) -> None:
        workspace.close(self.file)


class FBXRAW_OT_toggle(FileOperator):
    """Show or hide the nodes below this one"""

    bl_idname = "fbx_raw.toggle"
    bl_label = "Unfold"
    bl_options = {"INTERNAL"}

    if TYPE_CHECKING:
        row: int
    else:
        row: IntProperty(options=FRESH)

    def run(self) -> None:
        self.file.toggle(self.row)


CLASSES = (FBXRAW_OT_open, FBXRAW_OT_save, FBXRAW_OT_save_as, FBXRAW_OT_close, FBXRAW_OT_toggle)
