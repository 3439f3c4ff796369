"""Comparing the active file with another."""

from functools import partial
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from .. import fbx_raw
from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import ChoosesFile, FileOperator, Items, kept_alive, parameter
from .running import Result, Task
from .state import workspace

_EXACT = "Compare node by node, with ids, types, order and timestamps"
_TOLERANCE = "Let real numbers differ by up to this much"
_MOST_REPORTED = 20


class FBXRAW_OT_diff(ChoosesFile, FileOperator):
    """Open another FBX file, and list what the active one has changed from it"""

    bl_idname = "fbx_raw.diff"
    bl_label = "Compare"

    exact: bool = parameter("Exact", _EXACT)
    tolerance: float = parameter("Tolerance", _TOLERANCE, min=0, precision=6)
    filter_glob: str = parameter(default="*.fbx;*.json", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.browse(context)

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


class FBXRAW_OT_show_difference(FileOperator):
    """Select this difference's node"""

    bl_idname = "fbx_raw.show_difference"
    bl_label = "Show Difference"
    bl_options = {"INTERNAL"}

    index: int = parameter(min=0)
    side: int = parameter(min=0, max=1)

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        return f"Select the node in the {'new' if properties.side else 'old'} file"

    def task(self) -> Task:
        return self.at_once(partial(workspace.show_difference, self.index, self.side))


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


def _set_option(name: str, value: object) -> None:
    if workspace.comparison:
        setattr(workspace.comparison, name, value)


class FBXRAW_PG_comparison(bpy.types.PropertyGroup):
    if not TYPE_CHECKING:
        old: EnumProperty(
            name="Old",
            description="The open file to compare with",
            items=_list_files,
            get=lambda _choices: _get_file(0),
            set=lambda _choices, index: _set_file(0, index),
        )
        new: EnumProperty(
            name="New",
            description="The open file whose changes are listed",
            items=_list_files,
            get=lambda _choices: _get_file(1),
            set=lambda _choices, index: _set_file(1, index),
        )
        exact: BoolProperty(
            name="Exact",
            description=_EXACT,
            get=lambda _choices: bool(workspace.comparison and workspace.comparison.exact),
            set=lambda _choices, value: _set_option("exact", value),
        )
        tolerance: FloatProperty(
            name="Tolerance",
            description=_TOLERANCE,
            min=0,
            step=0.01,
            precision=6,
            get=lambda _choices: workspace.comparison.tolerance if workspace.comparison else 0.0,
            set=lambda _choices, value: _set_option("tolerance", lazy.shortest_single(value)),
        )
