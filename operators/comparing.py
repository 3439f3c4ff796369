"""Comparing the active file with another."""

from typing import Any

import bpy

from .. import fbx_raw
from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import ChoosesFile, FileOperator, HasParameters, Items, SidebarOperator, kept_alive, parameter
from .running import Task
from .state import workspace

_EXACT = "Compare node by node, with ids, types, order and timestamps"
_TOLERANCE = "Let real numbers differ by up to this much"
_MOST_REPORTED = 20


class FBXRAW_OT_diff(ChoosesFile, FileOperator):
    """Open another FBX file, and list what the active one has changed from it"""

    bl_label = "Compare"

    exact: bool = parameter("Exact", _EXACT)
    tolerance: float = parameter("Tolerance", _TOLERANCE, min=0, precision=6)
    filter_glob: str = parameter(default="*.fbx;*.json", options={"HIDDEN"})

    def task(self) -> Task:
        file, path, exact, tolerance = self.file, self.chosen_path(), self.exact, lazy.shortest_single(self.tolerance)
        is_script = not self.options.is_invoke

        def compare() -> "tuple[lazy.OpenFile, list[fbx_raw.Difference]]":
            other = workspace.read(path)
            found = fbx_raw.diff(other.document, file.document, exact=exact, tolerance=tolerance) if is_script else []
            return other, found

        def finish(result: "tuple[lazy.OpenFile, list[fbx_raw.Difference]]") -> str | None:
            other, found = result
            workspace.adopt(other)
            if file not in workspace.files:
                raise FbxError("that is this file, which has changed on disk and has now been reloaded")
            comparison = workspace.compare(other, workspace.activate(file))
            comparison.exact, comparison.tolerance = exact, tolerance
            lines = [lazy.counted(len(found), "difference"), *map(str, found[:_MOST_REPORTED])]
            return "\n".join(lines) if is_script else None

        return Task("Comparing", compare, finish)


class FBXRAW_OT_show_difference(SidebarOperator):
    """Select this difference's node"""

    bl_label = "Show Difference"

    index: int = parameter(min=0)
    side: int = parameter(min=0, max=1)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return f"Select the node in the {'new' if properties.side else 'old'} file"

    def act(self) -> None:
        workspace.show_difference(self.index, self.side)


def _list_files(_choices: Any, _context: Any) -> Items:
    items = [(str(index), file.name, printable(str(file.document.path))) for index, file in enumerate(workspace.files)]
    return kept_alive("compared files", [*items, ("NONE", "Choose a File", "Compare nothing")])


def _get_file(side: int) -> int:
    file = workspace.compared_files[side]
    return workspace.files.index(file) if file else len(workspace.files)


def _set_file(side: int, index: int) -> None:
    files = list(workspace.compared_files)
    files[side] = workspace.files[index] if index < len(workspace.files) else None
    if files[0] and files[1]:
        workspace.compare(files[0], files[1])
    else:
        workspace.stop_comparing()


def _file_menu(side: int, name: str, description: str) -> Any:
    return parameter(
        name, description, items=_list_files, get=lambda _: _get_file(side), set=lambda _, index: _set_file(side, index)
    )


def _set_option(name: str, value: object) -> None:
    if workspace.comparison:
        setattr(workspace.comparison, name, value)


class FBXRAW_PG_comparison(HasParameters, bpy.types.PropertyGroup):
    old: str = _file_menu(0, "Old", "The open file to compare with")
    new: str = _file_menu(1, "New", "The open file whose changes are listed")
    exact: bool = parameter(
        "Exact",
        _EXACT,
        get=lambda _choices: bool(workspace.comparison and workspace.comparison.exact),
        set=lambda _choices, value: _set_option("exact", value),
    )
    tolerance: float = parameter(
        "Tolerance",
        _TOLERANCE,
        min=0,
        step=0.01,
        precision=6,
        get=lambda _choices: workspace.comparison.tolerance if workspace.comparison else 0.0,
        set=lambda _choices, value: _set_option("tolerance", lazy.shortest_single(value)),
    )
