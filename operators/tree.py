"""Selecting and unfolding rows, and the keys that act on the file while the mouse is over our tab."""

from contextlib import suppress
from functools import partial
from typing import Any, cast

import bpy

from ..fbx_raw.view import lazy
from ..fbx_raw.view.workspace import TREES
from .base import HasParameters, SidebarOperator, parameter
from .running import Result, Task
from .state import ROW_PIXELS, TAB, redraw, workspace

_KEYMAP = "User Interface"  # the first that a sidebar asks, ahead of scrolling, the timeline's arrows and undo
_KEYS = {
    "UNDO": ["ctrl Z", "oskey Z"],
    "REDO": ["ctrl shift Z", "oskey shift Z"],
    "RENAME": ["F2"],
    "DELETE": ["DEL", "X"],
    "UP": ["UP_ARROW", "shift UP_ARROW"],
    "DOWN": ["DOWN_ARROW", "shift DOWN_ARROW"],
    "FOLD": ["LEFT_ARROW"],
    "UNFOLD": ["RIGHT_ARROW"],
    "SCROLL": ["WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN"],
}
_OPERATORS = {"UNDO": "undo", "REDO": "redo", "RENAME": "rename_node", "DELETE": "delete_node"}
_ROWS_A_NOTCH = 3
_ROWS_ABOVE_TREE = 9  # the header, the tabs and the search field
_bound: list[tuple[Any, Any]] = []


class _RowOperator(SidebarOperator):
    row: int = parameter(min=0)
    extend: bool = parameter()
    shift: bool = parameter()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.extend, self.shift = event.ctrl or event.oskey, event.shift
        return self.execute(context)


class FBXRAW_OT_select(_RowOperator):
    """Select this row. Ctrl adds it to the selection, and Shift adds a range"""

    bl_label = "Select"

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        """The whole row, which may be cut short."""
        file = workspace.active
        if not (file and (outline := file.outline) and properties.row < len(outline.rows)):
            return ""
        text, _, note = file.label(outline, properties.row)
        node = outline.node_at(properties.row)
        return f"{lazy.label_of(node, file.clock).text if node else text}  {note}".rstrip()

    def act(self) -> None:
        self.file.select_row(self.row, self.extend, self.shift)


class FBXRAW_OT_toggle(_RowOperator):
    """Show or hide what is below this row. Shift unfolds all the way down"""

    bl_label = "Unfold"

    def task(self) -> Task:
        outline = self.file.outline
        if outline is None or self.row >= len(outline.rows):
            return super().task()
        item = outline.rows[self.row].item
        if self.shift:
            return Task("Unfolding", partial(outline.unfold_below, item))
        return Task("Unfolding", partial(outline.read_below, item), lambda _result: outline.toggle(item))


class FBXRAW_OT_scroll(SidebarOperator):
    """Scroll the tree to here. The mouse wheel scrolls it too"""

    bl_label = "Scroll"

    top: int = parameter(min=0)

    def act(self) -> None:
        if outline := self.file.outline:
            outline.scroll_to(self.top)


class FBXRAW_OT_fold_all(SidebarOperator):
    """Fold every row"""

    bl_label = "Fold All"

    def act(self) -> None:
        if outline := self.file.outline:
            outline.fold_all()


class FBXRAW_OT_key(HasParameters, bpy.types.Operator):
    """Act on the FBX file, and not on the scene, while the mouse is over the FBX Raw tab"""

    bl_idname = "fbx_raw.key"
    bl_label = "FBX Raw Key"
    bl_options = {"INTERNAL"}

    action: str = parameter()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        region = context.region
        return bool(workspace.active and region and region.type == "UI" and region.active_panel_category == TAB)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        """A key that has nothing to do is still kept from the user's scene."""
        file = workspace.active
        outline = file.outline if file and workspace.section in TREES else None
        if self.action == "SCROLL":
            if not (outline and _scroll(outline, context, event)):
                return {"PASS_THROUGH"}
        elif self.action in _OPERATORS:
            _call(_OPERATORS[self.action], is_possible=bool(outline) or self.action in ("UNDO", "REDO"))
        elif file and outline and outline.rows and not workspace.jobs.foreground:
            _walk(file, outline, self.action, event.shift)
        redraw()
        return {"FINISHED"}


def act_on_file(action: str) -> None:
    """Undo, redo, rename or delete, for a key that was pressed elsewhere."""
    _call(_OPERATORS[action])


def _call(name: str, is_possible: bool = True, **options: object) -> None:
    operator = getattr(getattr(bpy.ops, "fbx_raw"), name)  # noqa: B009
    if is_possible and operator.poll():
        with suppress(RuntimeError):  # a refusal, which the sidebar shows
            operator("INVOKE_DEFAULT", **options)


def _walk(file: "lazy.OpenFile", outline: "lazy.Outline", action: str, as_range: bool) -> None:
    index = outline.selected_index
    if index < 0:
        file.select_row(outline.top)
        return
    item = outline.rows[index].item
    if action in ("UP", "DOWN"):
        file.select_row(index + (1 if action == "DOWN" else -1), as_range=as_range)
    elif outline.can_unfold(item) and (item in outline.unfolded) == (action == "FOLD"):
        _call("toggle", row=index)
    elif action == "FOLD":
        file.select_row(outline.parent_index(index))
    elif outline.can_unfold(item):
        file.select_row(index + 1)


def _scroll(outline: "lazy.Outline", context: bpy.types.Context, event: bpy.types.Event) -> bool:
    """Beside the tree, the wheel is left to the sidebar, which has to scroll in a small window."""
    row_pixels = ROW_PIXELS * context.preferences.system.ui_scale
    _, height = cast(Any, context.region.view2d).region_to_view(event.mouse_region_x, event.mouse_region_y)
    if not -1 <= -height / row_pixels - _ROWS_ABOVE_TREE <= outline.height + 1:
        return False
    if event.type == "TRACKPADPAN":
        rows = round((event.mouse_y - event.mouse_prev_y) / row_pixels * _ROWS_A_NOTCH)
    else:
        rows = _ROWS_A_NOTCH if event.type == "WHEELDOWNMOUSE" else -_ROWS_A_NOTCH
    outline.scroll_to(outline.top + rows)
    return True


def bind_keys() -> None:
    if keys := bpy.context.window_manager.keyconfigs.addon:
        keymap: Any = keys.keymaps.new(_KEYMAP)
        for action, shortcuts in _KEYS.items():
            for *modifiers, key in map(str.split, shortcuts):
                value, held = "ANY" if key == "TRACKPADPAN" else "PRESS", dict.fromkeys(modifiers, True)
                item = keymap.keymap_items.new(FBXRAW_OT_key.bl_idname, key, value, repeat=True, **held)
                item.properties.action = action
                _bound.append((keymap, item))


def unbind_keys() -> None:
    while _bound:
        keymap, item = _bound.pop()
        keymap.keymap_items.remove(item)
