"""Textures, names, takes and scrubbing. Blender has no pairs of strings, so such an option is split in two."""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import fbx_raw
from ..fbx_raw import FbxError
from ..fbx_raw.escapes import unescape
from ..fbx_raw.view import lazy
from .base import FRESH, HIDDEN, ChoosesFile, Dialog, FileOperator
from .running import Result, Task

_TOOLTIPS = {
    "replace": "Replace the start of the textures' paths, such as an old project folder",
    "search": "Look for the missing files by name in a folder and all below it",
    "extract": "Write the embedded files to a folder. They stay embedded too",
    "unembed": "Write the embedded files to a .fbm folder beside the FBX, point there, and take them out",
    "embed": "Put the images and videos that are found on disk into the FBX",
    "relative": "Make every texture's path relative to the FBX",
    "rename": "Rename this take",
    "keep": "Keep only this take, and drop all others",
    "drop": "Drop this take, with its layers and curves",
    "split": "Write one FBX for each take to a folder",
}


class _Chore(Dialog, ChoosesFile, FileOperator):
    """With no option it lists. From a button, it first asks for the option that `asks` names."""

    bl_options = {"INTERNAL"}
    pair = ("", "")
    folders: tuple[str, ...] = ()
    if TYPE_CHECKING:
        asks: str
        directory: str
    else:
        asks: StringProperty(options=HIDDEN)
        directory: StringProperty(subtype="DIR_PATH", options=HIDDEN)
        filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def description(cls, context: bpy.types.Context | None, properties: Any) -> str:
        chosen = properties.asks or next((name for name in _TOOLTIPS if getattr(properties, name, None)), "")
        return _TOOLTIPS.get(chosen, "")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if self.asks in self.folders:
            self.directory = os.path.dirname(str(self.file.document.path))
            return self.browse(context)
        return self.ask(context, self.bl_label, self.asks.title()) if self.asks else self.execute(context)

    def draw(self, context: bpy.types.Context) -> None:
        for name in self.pair if self.asks == self.pair[0] else ():
            self.layout.prop(self, name)

    def options_given(self, *others: str) -> dict[str, Any]:
        old, new = (unescape(getattr(self, name)) for name in self.pair)
        if (new or self.asks == self.pair[0]) and not old:
            raise FbxError(f"give the text to {self.pair[0]}")
        folders = {name: self.directory if self.asks == name else getattr(self, name) for name in self.folders}
        options: dict[str, Any] = {name: bpy.path.abspath(folder) for name, folder in folders.items()}
        options |= {name: getattr(self, name) for name in others} | {self.pair[0]: old and (old, new)}
        return {name: value for name, value in options.items() if value}

    def run(self, tool: Callable[..., Any], options: dict[str, Any], lines: Callable[[Any], list[str]]) -> Task:
        work = partial(tool, self.file.document, **options)
        if options:
            return self.edit(work)
        return Task(self.bl_label, work, lambda found: "\n".join(line for one in found for line in lines(one)))


class FBXRAW_OT_textures(_Chore):
    """List the textures, mend their paths, or extract or embed their files"""

    bl_idname = "fbx_raw.textures"
    bl_label = "Textures"
    bl_property = "replace"
    pair = ("replace", "replace_with")
    folders = ("search", "extract")
    if not TYPE_CHECKING:
        replace: StringProperty(name="Replace", description="The start of the paths to change", options=FRESH)
        replace_with: StringProperty(name="With", description="Their new start", options=FRESH)
        search: StringProperty(name="Search", description=_TOOLTIPS["search"], options=FRESH)
        extract: StringProperty(name="Extract", description=_TOOLTIPS["extract"], options=FRESH)
        unembed: BoolProperty(name="Unembed", description=_TOOLTIPS["unembed"], options=FRESH)
        embed: BoolProperty(name="Embed", description=_TOOLTIPS["embed"], options=FRESH)
        relative: BoolProperty(name="Relative", description=_TOOLTIPS["relative"], options=FRESH)

    def task(self) -> Task:
        return self.run(fbx_raw.textures, self.options_given("unembed", "embed", "relative"), lazy.texture_lines)


class FBXRAW_OT_takes(_Chore):
    """List, rename, drop or split the animation takes"""

    bl_idname = "fbx_raw.takes"
    bl_label = "Takes"
    bl_property = "rename_to"
    pair = ("rename", "rename_to")
    folders = ("split",)
    if not TYPE_CHECKING:
        rename: StringProperty(name="Rename", description="The take's name; * is a wildcard", options=FRESH)
        rename_to: StringProperty(name="To", description="Its new name; {file} is the file's", options=FRESH)
        keep: StringProperty(name="Keep", description="Drop all other takes; * is a wildcard", options=FRESH)
        drop: StringProperty(name="Drop", description="The take to drop; * is a wildcard", options=FRESH)
        split: StringProperty(name="Split", description=_TOOLTIPS["split"], options=FRESH)

    def task(self) -> Task:
        options = self.options_given("keep", "drop")
        options |= {name: unescape(options[name]) for name in ("keep", "drop") if name in options}
        return self.run(fbx_raw.takes, options, lambda take: [lazy.take_line(take)])


class FBXRAW_OT_rename(Dialog, FileOperator):
    """Replace text in the names of all objects, and wherever they are cited"""

    bl_idname = "fbx_raw.rename"
    bl_label = "Replace in Names"
    bl_property = "old"
    if TYPE_CHECKING:
        old: str
        new: str
        regex: bool
        kind: str
    else:
        old: StringProperty(name="Replace", description="Such as mixamorig:", options=FRESH)
        new: StringProperty(name="With", description="Leave it empty to remove the text", options=FRESH)
        kind: StringProperty(name="Only In", description="A kind, such as Model, Material or LimbNode", options=FRESH)
        regex: BoolProperty(name="Regular Expression", description="Replace what a pattern matches", options=FRESH)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        return self.ask(context, self.bl_label, "Rename")

    def task(self) -> Task:
        old, new = unescape(self.old), unescape(self.new)
        return self.edit(
            partial(fbx_raw.rename, self.file.document, old, new, regex=self.regex, kind=self.kind or None)
        )


class FBXRAW_OT_scrub(FileOperator):
    """Remove user names, machine and project paths, authors and timestamps, before you share the file"""

    bl_idname = "fbx_raw.scrub"
    bl_label = "Scrub Private Data"

    def task(self) -> Task:
        return self.edit(partial(fbx_raw.scrub, self.file.document))


CLASSES = (FBXRAW_OT_textures, FBXRAW_OT_takes, FBXRAW_OT_rename, FBXRAW_OT_scrub)
