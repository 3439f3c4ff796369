"""Moving about in the active file. Nothing here changes it."""

from functools import partial
from typing import Any

import bpy

from ..fbx_raw.view import lazy
from .base import NodeOperator, Operator, SidebarOperator, parameter, show_lines
from .running import Task
from .state import workspace


class _StepNavigation(SidebarOperator):
    """An operator with a button for each direction."""

    tooltips = ("", "")

    direction: int = parameter(default=1, min=-1, max=1)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return cls.tooltips[properties.direction > 0]


class FBXRAW_OT_turn_to(Operator):
    """Show another page of the sidebar"""

    bl_label = "Turn To"
    bl_options = {"INTERNAL"}

    page: str = parameter()

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        from ..fbx_raw.view.pages import ABOUT

        return ABOUT.get(properties.page, "")

    def task(self) -> Task:
        workspace.show(self.page)
        file = workspace.active
        if file and file.search and file.search.in_scene != file.shows_scene:
            return searching(file, file.search.text)
        return super().task()


def searching(file: "lazy.OpenFile", text: str) -> Task:
    file.forget_search()
    return Task("Searching", partial(file.start_search, text), file.adopt_search)


class FBXRAW_OT_show_message(Operator):
    """Show the whole message"""

    bl_label = "Message"
    bl_options = {"INTERNAL"}

    text: str = parameter()

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return str(properties.text).removesuffix(".")

    def act(self) -> None:
        show_lines(self.bl_label, self.text.split("\n"))


class FBXRAW_OT_go(SidebarOperator):
    """Select a node"""

    bl_label = "Go to Node"

    target: int = parameter(min=0)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        node = workspace.active and workspace.active.node_numbers.node(properties.target)
        return f"Select {lazy.title_of(node)}" if node else "This node has been removed"

    def act(self) -> None:
        self.file.go_to(self.file.node_numbers.node(self.target))
        workspace.show_selection()


class FBXRAW_OT_retrace(_StepNavigation):
    """Go back or forward through the nodes you have selected"""

    bl_label = "Back and Forward"
    tooltips = ("Go back to the node that was selected before", "Go forward again")

    def act(self) -> None:
        self.file.go_to(self.file.history.step(self.direction or 1) or self.file.node)


class FBXRAW_OT_next_hit(_StepNavigation):
    """Go to the next or previous match"""

    bl_label = "Next or Previous Match"
    tooltips = ("Go to the previous match", "Go to the next match")

    def act(self) -> None:
        if search := self.file.search:
            self.file.go_to(search.step(self.direction or 1) or self.file.node)


class FBXRAW_OT_turn_page(_StepNavigation):
    """Show the next or previous page"""

    bl_label = "Turn Page"
    tooltips = ("Show the previous page", "Show the next page")

    pager: str = parameter()

    @classmethod
    def obstacle(cls) -> str:
        return ""  # a recipe's results have pages with no file open

    def act(self) -> None:
        workspace.turn_page(self.pager, self.direction)


class FBXRAW_OT_unfold_action(SidebarOperator):
    """Show or hide what this action changed"""

    bl_label = "Unfold Action"

    action: int = parameter(min=0)

    def act(self) -> None:
        self.file.change_list.toggle(self.action)


class FBXRAW_OT_pick_element(NodeOperator):
    """Show this element in full, to edit it"""

    bl_label = "Pick Element"

    index: int = parameter(min=0)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        node = workspace.active and workspace.active.node
        shape = node and node.array_shape
        text = f"Edit element {properties.index:,}"
        if node and shape and properties.index < shape[1]:
            return f"{text}: {lazy.arrays.element_text(node, properties.index)}"
        return text

    def act(self) -> None:
        self.file.selection.pager.go_to(self.index)


class FBXRAW_OT_copy_path(NodeOperator):
    """Copy the selected node's path"""

    bl_label = "Copy Path"

    as_python: bool = parameter()

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return "Copy a line of Python that finds this node" if properties.as_python else "Copy this node's path"

    def task(self) -> Task:
        node, form = self.node, "node = doc.find({!r})" if self.as_python else "{}"

        def finish(path: str) -> str:
            bpy.context.window_manager.clipboard = form.format(path)
            return f"Copied {form.format(path)}"

        return Task("Copying", lambda: node.path, finish)


class FBXRAW_OT_resume(SidebarOperator):
    """Start the work that was cancelled again"""

    bl_label = "Try Again"

    def act(self) -> None:
        workspace.jobs.resume()
