"""What all operators share. None has the UNDO option: a document keeps its own history."""

from typing import Any, Literal, TypeAlias

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.view.workspace import OpenFile
from .state import sync, workspace

Result: TypeAlias = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]

# Otherwise Blender fills in an option that a script leaves out from the previous call.
FRESH: Any = {"SKIP_SAVE"}


class Operator(bpy.types.Operator):
    def run(self) -> str | None:
        """Do the job, and return what to report."""
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> Result:
        try:
            message = self.run()
        except FbxError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        sync()
        if message:
            self.report({"INFO"}, message)
        return {"FINISHED"}


class FileOperator(Operator):
    """Acts on the active file."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if workspace.active is None:
            cls.poll_message_set("No FBX file is open")
        return workspace.active is not None

    @property
    def file(self) -> OpenFile:
        if workspace.active is None:
            raise FbxError("no FBX file is open")
        return workspace.active
