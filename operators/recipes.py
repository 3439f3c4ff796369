"""Saving the edits as a recipe, changing its steps, and applying it to the active file or to files on disk."""

import os
from functools import partial
from typing import Any

import bpy

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.tools import tool_named
from ..fbx_raw.view import lazy
from .base import HasParameters, Operator, WritesFile, parameter
from .running import Task
from .state import sidebar, workspace
from .tools import ToolOperator


class FBXRAW_PG_recipe(HasParameters, bpy.types.PropertyGroup):
    path: str = parameter("Recipe", "A .toml file of steps", subtype="FILE_PATH")
    folder: str = parameter("Folder", "Stands for all the FBX files under it", subtype="DIR_PATH")
    output: str = parameter(
        "Write To", "Another folder for the results. Empty to edit the files in place", subtype="DIR_PATH"
    )


def request_for(recipe: str, files: str, output: str) -> "lazy.Request":
    return lazy.Request(*(path and os.path.expanduser(bpy.path.abspath(path)) for path in (recipe, files, output)))


def chosen_recipe() -> "lazy.RecipeSteps":
    path = request_for(sidebar().recipe.path, "", "").recipe
    if workspace.recipe is None or workspace.recipe.path != path:
        workspace.recipe = lazy.RecipeSteps(path)
    return workspace.recipe


class _StepOperator(Operator):
    bl_options = {"INTERNAL"}

    step: int = parameter(min=0)


class FBXRAW_OT_remove_step(_StepOperator):
    """Remove this step from the recipe's file"""

    bl_label = "Remove Step"

    def act(self) -> None:
        chosen_recipe().remove(self.step)


class FBXRAW_OT_mark_step(_StepOperator):
    """An optional step is passed over in a file that lacks what it names. Any other makes that file fail"""

    bl_label = "Optional"

    optional: bool = parameter()

    def act(self) -> None:
        chosen_recipe().set_optional(self.step, self.optional)


class FBXRAW_OT_put_back_step(_StepOperator):
    """Take back the last change to the recipe's steps"""

    bl_label = "Undo Recipe Change"

    def act(self) -> None:
        chosen_recipe().put_back()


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
    files: str = parameter("Files", "A file or a folder to edit")
    output: str = parameter("Write To", "A folder for the results. Without one, the files are edited in place")
    backup: bool = parameter("Backup", "Keep each previous file", default=True)

    @classmethod
    def obstacle(cls) -> str:
        return ""

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        if properties.dry_run:
            return "See what the recipe would change in the folder's files, and write nothing"
        if properties.output:
            return "Run the recipe on each FBX file under the folder, and write the results to the other folder"
        if properties.files:
            return "Run the recipe on each FBX file under the folder, and save it with a backup"
        return "Run the recipe on the open file, as one undo step"

    def task(self) -> Task:
        request = request_for(self.value_of(self.tool.options["recipe"]), self.files, self.output)
        if not request.path:
            if self.properties.is_property_set("files") or self.output or not workspace.active:
                raise FbxError("no files were given")
            return super().task()
        log = workspace.batch = lazy.BatchLog(request, dry_run=self.properties.dry_run)
        has_panel = self.options.is_invoke

        def finish(summary: str) -> str:
            failures = [entry for entry in log.entries if entry.outcome == "failed"]
            if failures and not has_panel:
                raise FbxError(f"{summary}; {failures[0].name}: {failures[0].text}")
            return summary

        label = "Dry run" if log.is_dry_run else "Applying the recipe"
        return Task(label, partial(log.run, backup=self.backup), finish)
