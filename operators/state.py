"""The open files, and the window manager properties through which Blender's widgets see them.

The documents live in Python, out of reach of Blender's undo and of loading a .blend. The properties hold
nothing of their own: they read from and write to the workspace.
"""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..fbx_raw.view.fields import PAGE_SIZE
from ..fbx_raw.view.workspace import Workspace
from .fix_choices import FBXRAW_PG_fix_choices

workspace = Workspace()
_file_items: list[tuple[str, str, str]] = []  # Blender needs the strings of an enum's items kept alive


def sidebar(context: bpy.types.Context) -> Any:
    return getattr(context.window_manager, "fbx_raw")  # noqa: B009


def sync() -> None:
    """Give the lists as many items as there are rows and fields, and redraw."""
    view = sidebar(bpy.context)
    row_count = len(workspace.active.outline.rows) if workspace.active else 0
    if len(view.rows) > row_count:
        view.rows.clear()
    for _ in range(row_count - len(view.rows)):
        view.rows.add()
    for slot in range(len(view.fields), PAGE_SIZE):
        view.fields.add().slot = slot
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def _get_text(field: Any) -> str:
    fields = workspace.active.fields if workspace.active else []
    return str(fields[field.slot].text) if field.slot < len(fields) else ""


def _set_text(field: Any, text: str) -> None:
    file = workspace.active
    if file and field.slot < len(file.fields) and text != _get_text(field):
        file.enter(file.fields[field.slot].position, text)
        sync()


def _list_files(_view: Any, _context: Any) -> list[tuple[str, str, str]]:
    _file_items[:] = [
        (str(index), file.name + (" *" if file.document.modified else ""), "Work on this open file")
        for index, file in enumerate(workspace.files)
    ]
    return _file_items


def _get_file(_view: Any) -> int:
    return workspace.files.index(workspace.active) if workspace.active else 0


def _set_file(_view: Any, index: int) -> None:
    workspace.activate(workspace.files[index])
    sync()


def _get_row(_view: Any) -> int:
    return workspace.active.selected_index if workspace.active else -1


def _set_row(_view: Any, index: int) -> None:
    file = workspace.active
    if file and 0 <= index < len(file.outline.rows):
        file.select(file.outline.rows[index].item)


def _get_path(_view: Any) -> str:
    return workspace.active.path if workspace.active else ""


def _set_path(view: Any, path: str) -> None:
    if workspace.active and path.strip() and path != _get_path(view):
        workspace.active.go_to(path)
        sync()


def _get_first_field(_view: Any) -> int:
    return workspace.active.first_field if workspace.active else 0


def _set_first_field(_view: Any, position: int) -> None:
    if workspace.active:
        workspace.active.select(workspace.active.selected, position)


class FBXRAW_PG_row(bpy.types.PropertyGroup):
    """A placeholder: the list draws the workspace's row at the same index."""


class FBXRAW_PG_field(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        slot: IntProperty()
        text: StringProperty(
            name="Value", description="Type a new value; it keeps its type in the file", get=_get_text, set=_set_text
        )


class FBXRAW_PG_sidebar(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        file: EnumProperty(
            name="File", description="The open file to work on", items=_list_files, get=_get_file, set=_set_file
        )
        rows: CollectionProperty(type=FBXRAW_PG_row)
        row: IntProperty(name="Node", description="Select a node to see its values", get=_get_row, set=_set_row)
        path: StringProperty(
            name="Path",
            description="The selected node's path. Type one, such as **/P[UnitScaleFactor], to go there",
            get=_get_path,
            set=_set_path,
        )
        fields: CollectionProperty(type=FBXRAW_PG_field)
        first_field: IntProperty(
            name="From", description="The first value to show", min=0, get=_get_first_field, set=_set_first_field
        )
        fix: PointerProperty(type=FBXRAW_PG_fix_choices)


_CLASSES = (FBXRAW_PG_fix_choices, FBXRAW_PG_row, FBXRAW_PG_field, FBXRAW_PG_sidebar)


def _after_load(*_arguments: object) -> None:
    sync()  # loading a .blend resets the window manager's properties


def register() -> None:
    for group in _CLASSES:
        bpy.utils.register_class(group)
    setattr(bpy.types.WindowManager, "fbx_raw", PointerProperty(type=FBXRAW_PG_sidebar))  # noqa: B010
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(_after_load))


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_after_load)
    delattr(bpy.types.WindowManager, "fbx_raw")
    for group in reversed(_CLASSES):
        bpy.utils.unregister_class(group)
    for file in list(workspace.files):
        workspace.close(file)
