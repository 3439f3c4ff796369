"""Saving the edits as a recipe, and applying one to the active file or to files on disk."""

import os
from functools import partial
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.tools import tool_named
from ..fbx_raw.view import lazy
from .base import HasParameters, WritesFile, parameter
from .running import Task
from .state import sidebar, workspace
from .tools import ToolOperator


class FBXRAW_PG_recipe(HasParameters, bpy.types.PropertyGroup):
    path: str = parameter("Recipe", "A .toml file of steps", subtype="FILE_PATH")
    folder: str = parameter("Folder", "Stands for all the FBX files under it", subtype="DIR_PATH")


class FBXRAW_OT_save_recipe(WritesFile):
    """Write these edits as steps that can be applied to other files"""

    bl_label = "Save Recipe"
    filter_glob: str = parameter(default="*.toml", options={"HIDDEN"})

    def suggested_name(self) -> str:
        return "recipe.toml"

    def check(self, context: bpy.types.Context | None) -> bool:
        return self.ensure_ending(".toml", (".fbx", ".json"))

    def task(self) -> Task:
        from ..fbx_raw.tools.apply.recording import save_recipe

        path = self.chosen_path()

        def finish(left_out: list[str]) -> str:
            sidebar().recipe.path = path
            lacks = [f"left out {lazy.counted(len(left_out), 'edit')} that would fit no other file", *left_out[:3]]
            return printable("; ".join([f"Wrote {os.path.basename(path)}", *(lacks if left_out else ())]))

        return Task("Saving the recipe", partial(save_recipe, self.file.document, path), finish)


class FBXRAW_OT_apply(ToolOperator):
    """With `files`, it runs on those on disk, and needs no open file."""

    tool = tool_named("apply")
    files: str = parameter("Files", "A file or a folder to edit in place")
    backup: bool = parameter("Backup", "Keep each previous file", default=True)

    @classmethod
    def obstacle(cls) -> str:
        return ""

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        if properties.dry_run:
            return "See what the recipe would change in the folder's files, and write nothing"
        if properties.files:
            return "Run the recipe on each FBX file under the folder, and save it with a backup"
        return "Run the recipe on the open file, as one undo step"

    def task(self) -> Task:
        recipe, files = self.value_of(self.tool.options["recipe"]), bpy.path.abspath(self.files)
        if not files:
            if self.properties.is_property_set("files") or not workspace.active:
                raise FbxError("no files were given")
            return super().task()
        log = workspace.batch = lazy.BatchLog()
        has_panel = self.options.is_invoke

        def finish(summary: str) -> str:
            failures = [entry for entry in log.entries if entry.outcome == "failed"]
            if failures and not has_panel:
                raise FbxError(f"{summary}; {failures[0].name}: {failures[0].text}")
            return summary

        work = partial(log.apply, recipe, files, dry_run=self.properties.dry_run, backup=self.backup)
        return Task("Applying the recipe", work, finish)
