"""Edits to the selected node and its surroundings."""

from functools import partial
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import escape, unescape
from ..fbx_raw.view import lazy
from .base import Items, NodeOperator, SidebarOperator, kept_alive, parameter
from .running import Result, Task
from .state import sidebar, workspace


class FBXRAW_OT_add_node(SidebarOperator):
    """Add a node inside the selected one, or at the top level if none is selected"""

    bl_label = "Add Node"
    bl_property = "node_name"

    node_name: str = parameter("Name", "The node's name, such as Version")
    node_values: str = parameter("Values", 'As in ASCII FBX, such as 1, 2.5, "text"')
    at_top: bool = parameter("At the Top Level", "Add it outside all other nodes")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        node = self.file.node
        return self.ask(f"Add a Node to {lazy.title_of(node)}" if node else "Add a Node", "Add")

    def task(self) -> Task:
        node, document = None if self.at_top else self.file.node, self.file.document
        name, values = unescape(self.node_name).strip().removesuffix(":"), unescape(self.node_values)
        if not name:
            raise FbxError("a node needs a name")
        return self.edit(
            lambda: lazy.paste(document, (node or document).read_text(f'"{name}": {values}'), node, True, "Add"), True
        )


class FBXRAW_OT_duplicate(NodeOperator):
    """Insert a copy of each selected node after it. A copied object gets an id and a name of its own"""

    bl_label = "Duplicate Node"

    def task(self) -> Task:
        document, nodes = self.file.document, self.file.selected

        def duplicate_each() -> "list[lazy.Change]":
            with document.edit("Duplicate") as changes:
                for node in nodes:
                    lazy.duplicate_node(node)
            return changes

        return self.edit(duplicate_each, selects_added=True)


class FBXRAW_OT_rename_node(NodeOperator):
    """Rename the selected object, property or node"""

    bl_label = "Rename"
    bl_property = "new_name"

    new_name: str = parameter("Name", "The new name")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        try:
            self.new_name = escape(lazy.shown_name(self.node))
        except FbxError:
            return self.execute(context)  # which reports the damage
        return self.ask(f"Rename {lazy.title_of(self.node)}", "Rename")

    def task(self) -> Task:
        return self.edit(partial(lazy.rename_node, self.node, unescape(self.new_name)))


class FBXRAW_OT_delete_node(NodeOperator):
    """Delete what is selected. An object takes along its connections, its child models and what only it used"""

    bl_label = "Delete"

    def task(self) -> Task:
        return self.edit(partial(self.file.document.scene.delete, self.file.selected))


class FBXRAW_OT_copy(NodeOperator):
    """Copy the selected node, with the nodes below it, to the clipboard as ASCII FBX"""

    bl_label = "Copy Node"

    def task(self) -> Task:
        node = self.node

        def finish(text: str) -> str:
            bpy.context.window_manager.clipboard = text
            return f"Copied {lazy.title_of(node)}"

        return Task("Copying", partial(workspace.clipboard.copy, node), finish)


class FBXRAW_OT_paste(SidebarOperator):
    bl_label = "Paste Nodes"
    bl_description = "Insert the ASCII FBX that is on the clipboard"

    inside: bool = parameter("Inside", "Paste inside the selected node, not after it")

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return f"{cls.bl_description} {'inside' if properties.inside else 'after'} the selected node"

    def task(self) -> Task:
        text, file = bpy.context.window_manager.clipboard, self.file
        return self.edit(partial(workspace.clipboard.paste, text, file.document, file.node, self.inside), True)


class _PropertyOperator(NodeOperator):
    @classmethod
    def obstacle(cls) -> str:
        is_too_old = workspace.active and not workspace.active.document.scene.has_sections
        return "Files this old have no lists of properties" if is_too_old else super().obstacle()

    @property
    def owner(self) -> "lazy.Node":
        owner = lazy.property_owner(self.node)
        if owner is None:
            raise FbxError("select an object first")
        return owner


def _kinds(_operator: Any, _context: Any) -> Items:
    items = [(kind, kind.title(), f"Stored as {stored[0][0]}") for kind, stored in lazy.CUSTOM_KINDS.items()]
    return kept_alive("kinds", items)


class FBXRAW_OT_add_property(_PropertyOperator):
    """Give the object a property of your own, which importers show as a custom property"""

    bl_label = "Add Custom Property"
    bl_property = "property_name"

    property_name: str = parameter("Name", "The property's name")
    kind: str = parameter("Type", "What the property holds", items=_kinds, options=set())
    value: str = parameter("Value", "Such as 2.5, true, some text, or 1,0.5,0")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.ask(self.bl_label, "Add")

    def task(self) -> Task:
        self.file.selection.property_name, sidebar().editors.property_search = unescape(self.property_name).strip(), ""
        return self.edit(partial(lazy.add_custom_property, self.owner, self.property_name, self.kind, self.value))


class FBXRAW_OT_remove_property(_PropertyOperator):
    """Remove this property from the object. If the file has a default for it, that holds again"""

    bl_label = "Remove Property"

    def task(self) -> Task:
        return self.edit(self.file.selection.remove_property)
