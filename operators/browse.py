"""Moving about in the active file. Nothing here changes it."""

from functools import partial
from typing import Any

import bpy

from ..fbx_raw.view import lazy
from .base import NodeOperator, SidebarOperator, parameter
from .running import Task
from .state import workspace


class _StepNavigation(SidebarOperator):
    """An operator with a button for each direction."""

    tooltips = ("", "")

    direction: int = parameter(default=1, min=-1, max=1)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return cls.tooltips[properties.direction > 0]


class FBXRAW_OT_toggle(SidebarOperator):
    """Show or hide what is below this row"""

    bl_label = "Unfold"

    row: int = parameter(min=0)

    def task(self) -> Task:
        file, outline, index = self.file, self.file.outline, self.row
        if outline is None or index >= len(outline.rows):
            return super().task()
        item = outline.rows[index].item

        def finish(_result: None) -> None:
            # Selecting it also keeps Blender's list from scrolling back to the row selected before.
            file.select_row(index)
            outline.toggle(item)

        return Task("Unfolding", partial(outline.read_below, item), finish)


class FBXRAW_OT_fold_all(SidebarOperator):
    """Fold every row"""

    bl_label = "Fold All"

    def act(self) -> None:
        if outline := self.file.outline:
            outline.fold_all()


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
