"""The buttons, clicks and keys of the viewport that shows the file."""

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from . import preview
from .base import SidebarOperator, parameter
from .running import Result
from .state import redraw, workspace
from .tree import act_on_file


class FBXRAW_OT_frame_preview(SidebarOperator):
    """Move the view to show the whole file (Home)"""

    bl_label = "Frame"

    def act(self) -> None:
        preview.show(True)
        preview.frame_all()


class FBXRAW_OT_show_bones(SidebarOperator):
    """Draw the bones in front of the meshes, where a click selects them"""

    bl_label = "Show Bones"

    def act(self) -> None:
        preview.toggle_bones()


class FBXRAW_OT_play_take(SidebarOperator):
    """Play this take in the viewport, or pause it. Blender's timeline scrubs it"""

    bl_label = "Play"
    take: str = parameter("Take", "The take's name; by default the file's active take")

    def act(self) -> None:
        takes = self.file.document.scene.takes
        # A property cannot hold every name, so a button gives the printable one.
        name = self.take and next((name for name in takes.names if printable(name) == self.take), self.take)
        if not (take := takes[name] if name else takes.active or next(iter(takes), None)):
            raise FbxError("the file has no take")
        preview.show(True)
        if not (viewer := preview.current_viewer()):
            raise FbxError("this window has no 3D viewport")
        if is_other := viewer.take != take:
            preview.show_take(take)
        preview.set_playing(is_other or not preview.is_playing())


class FBXRAW_OT_rest_pose(SidebarOperator):
    """Stop showing the take, and give the timeline back to your scene"""

    bl_label = "Rest Pose"

    def act(self) -> None:
        preview.show_take(None)


class _InViewport(SidebarOperator):
    """For a key or a click, which is left to Blender wherever the file is not on show."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(workspace.active) and preview.is_here()


class FBXRAW_OT_pick(_InViewport):
    """Select the mesh or bone under the mouse"""

    bl_label = "Select in FBX File"
    extend: bool = parameter("Extend", "Add it to the selection, or take it out")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if workspace.jobs.foreground:
            return {"CANCELLED"}
        if model := preview.model_under(event):
            workspace.show_selection()
            self.file.go_to(model.node, extend=self.extend)
        elif not self.extend:
            self.file.go_to(None)
            preview.light_up([])
        redraw()
        return {"FINISHED"}


class FBXRAW_OT_viewport_key(_InViewport):
    """Act on the FBX file that this viewport shows"""

    bl_label = "FBX File in Viewport"
    action: str = parameter()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if self.action == "FRAME":
            preview.frame_all()
        elif self.action == "FRAME_SELECTED":
            preview.frame_selected()
        else:
            act_on_file(self.action)
        return {"FINISHED"}
