"""Saving the active file, in place or as another."""

from functools import partial

import bpy

from ..fbx_raw.escapes import printable
from ..fbx_raw.view import lazy
from .base import HIDDEN, FileOperator, Items, WritesFile, kept_alive, parameter
from .running import Result, Task
from .state import workspace

_FORCE = "Save even though another program has changed the file since it was opened"
_KEEP = ("keep", "Keep", "As the file has it")
_ENCODINGS = [
    _KEEP,
    ("binary", "Binary", "Compact, and read by every importer"),
    ("ascii", "ASCII", "Text that can be read and edited by hand"),
    ("json", "JSON", "Text for scripts, which FBX Raw can turn back into FBX"),
]


def _versions(_operator: object, _context: object) -> Items:
    items = [(str(version), str(version), f"FBX {version / 1000}") for version in lazy.VERSIONS]
    return kept_alive("versions", [_KEEP, *items])


def _saved_message(file: "lazy.OpenFile") -> str:
    document = file.document
    backup, path = document.backup, document.path
    kept = [f"the previous file is {lazy.backups.shown(backup, path)}"] if backup and path else []
    anew = ["it was opened anew in its new format, with nothing to undo"] if document.is_converted else []
    return printable("; ".join([f"Saved {file.name}", *kept, *document.notes, *anew]))


class FBXRAW_OT_save(FileOperator):
    """Write the edits to the file, and keep the previous file as a backup"""

    bl_label = "Save"

    backup: bool = parameter("Backup", "Keep the previous file", default=True)
    force: bool = parameter("Force", _FORCE)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        if self.force or not self.file.disk.has_changed:
            return self.execute(context)
        self.force = True
        message = "Another program has changed it. Its version is kept as a backup."
        return self.warn(event, f"Overwrite {self.file.name}?", "Overwrite", message)

    def task(self) -> Task:
        file, document = self.file, self.file.document
        has_work = document.modified or self.force

        def finish(_result: None) -> str:
            workspace.after_save(file)
            return _saved_message(file) if has_work or document.notes else "Nothing to save"

        return Task("Saving", partial(document.save, backup=self.backup, force=self.force), finish)


class FBXRAW_OT_save_as(WritesFile):
    """Write to another file, and go on working with that one"""

    bl_label = "Save As"

    encoding: str = parameter("Encoding", "How the file is written", items=_ENCODINGS)
    version: int = parameter(options=HIDDEN)
    version_choice: str = parameter("Version", "The FBX version. A file of version 6 is upgraded", items=_versions)
    force: bool = parameter("Force", _FORCE)
    filter_glob: str = parameter(default="*.fbx;*.json", options={"HIDDEN"})

    own_encoding = ""  # of the file, when the browser opened

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self.filepath = self.filepath or str(self.file.document.path)
        self.own_encoding = self.file.document.encoding
        return self.browse()

    def check(self, context: bpy.types.Context | None) -> bool:
        is_json = (self.own_encoding if self.encoding == "keep" else self.encoding) == "json"
        return self.ensure_ending(".json" if is_json else ".fbx", (".fbx", ".json"))

    def task(self) -> Task:
        file, encoding = self.file, None if self.encoding == "keep" else self.encoding
        version = self.version or (None if self.version_choice == "keep" else int(self.version_choice))

        def finish(overwritten: "lazy.OpenFile | None") -> str:
            if overwritten:
                workspace.close(overwritten)
            workspace.after_save(file)
            return _saved_message(file)

        return Task(
            "Saving", partial(workspace.save_as, file, self.chosen_path(), self.force, encoding, version), finish
        )
