"""The properties behind the search field and the switches. The workspace holds their values."""

from typing import Any

import bpy

from ..fbx_raw.escapes import printable
from . import preview
from .base import HasParameters, Items, kept_alive, parameter
from .browse import searching
from .comparing import FBXRAW_PG_comparison
from .editors import FBXRAW_PG_editors
from .findings import FBXRAW_PG_checkup
from .recipes import FBXRAW_PG_recipe
from .running import start
from .space import FBXRAW_PG_space
from .state import redraw, workspace


def _list_files(_view: Any, _context: Any) -> Items:
    items = [
        (str(index), f"* {file.name}" if file.document.modified else file.name, printable(str(file.document.path)))
        for index, file in enumerate(workspace.files)
    ]
    return kept_alive("files", items)


def _get_file(_view: Any) -> int:
    return workspace.files.index(workspace.active) if workspace.active else 0


def _set_file(_view: Any, index: int) -> None:
    if index < len(workspace.files) and not workspace.jobs.foreground:
        workspace.activate(workspace.files[index]).disk.look()
        redraw()


def _shows_helpers(_view: Any) -> bool:
    tree = workspace.active and workspace.active.scene_tree.peek()
    return bool(tree and tree.shows_helpers)


def _show_helpers(_view: Any, shown: bool) -> None:
    if workspace.active:
        workspace.active.show_helpers(shown)


def _get_search(_view: Any) -> str:
    return workspace.active.search.text if workspace.active and workspace.active.search else ""


def _set_search(_view: Any, text: str) -> None:
    file = workspace.active
    if file is None or workspace.jobs.foreground:
        return
    file.forget_search()
    if text.strip():
        outcome = start(searching(file, text), may_pause=True)
        file.problem = outcome.brief or outcome.message or ""


class FBXRAW_PG_sidebar(HasParameters, bpy.types.PropertyGroup):
    file: str = parameter(
        "File", "The open file to work on; a star marks unsaved edits", items=_list_files, get=_get_file, set=_set_file
    )
    helpers: bool = parameter(
        "Show Helpers",
        "Also list skins, curves, layers, poses, images and the attributes of bones",
        get=_shows_helpers,
        set=_show_helpers,
    )
    search: str = parameter(
        "Search",
        "Find a name, a text, an id, or a path such as **/P[UnitScaleFactor]",
        get=_get_search,
        set=_set_search,
    )
    editors: FBXRAW_PG_editors = parameter()
    checkup: FBXRAW_PG_checkup = parameter()
    comparison: FBXRAW_PG_comparison = parameter()
    recipe: FBXRAW_PG_recipe = parameter()
    space: FBXRAW_PG_space = parameter()
    preview: bool = parameter(
        "Show in Viewport",
        "Show the file in this viewport, in place of your own objects. Nothing is added to your scene",
        get=lambda _view: preview.is_on(),
        set=lambda _view, wanted: preview.show(wanted),
    )
