"""Applying a recipe to files on disk, and the rows that say what became of each, or would."""

import os
import re
from typing import NamedTuple

from ..batch import Batch, FileResult, Outcome
from ..errors import FbxError
from ..escapes import printable
from ..progress import checkpoint, listener
from ..tools import NAMES, tool_named
from ..tree.display import counted
from ..tree.saving import backups, files
from .labels import capitalized
from .pager import Pager
from .wording import in_sidebar_words

_STEP_NAME = re.compile(r"(?<=step )([0-9]+) \(([a-z-]+)\)")
_SPACE_AFTER_COUNT = re.compile("(?<=[0-9]) ")
_PATH_TO_NODE = re.compile(r"\A[^ ]*/(?=[^/]*: .* -> )")


class Request(NamedTuple):
    recipe: str
    path: str  # a file, or a folder that stands for all files under it
    output: str = ""  # a folder; empty to edit in place


class BatchEntry(NamedTuple):
    name: str
    outcome: Outcome
    text: str


class BatchLog:
    def __init__(self, request: Request, *, dry_run: bool) -> None:
        self.request, self.is_dry_run = request, dry_run
        self.batch: Batch | None = None
        self.pager = Pager(3)
        self._replaced_count = 0  # of files that are in the output folder already
        self._recipe_data = b""
        self._entries: dict[Outcome, list[BatchEntry]] = {"failed": [], "changed": [], "unchanged": []}

    @property
    def entries(self) -> list[BatchEntry]:
        """The failures first."""
        return [entry for entries in self._entries.values() for entry in entries]

    def headlines(self) -> list[str]:
        """The counts so far, and a warning if files in the output folder are overwritten."""
        counts = _SPACE_AFTER_COUNT.sub("\N{NO-BREAK SPACE}", self.batch.summary) if self.batch else ""
        lines = [f"{'Dry run of' if self.is_dry_run else 'Ran on'} {counts}"]
        if self._replaced_count:
            verb = "would be replaced" if self.is_dry_run else "replaced"
            lines.append(f"{counted(self._replaced_count, 'file')} in the other folder {verb}, with no backup")
        return lines

    def files_to_write(self, request: Request, recipe_data: bytes) -> int | None:
        """None unless this is a complete dry run of just that request, with the recipe as it is now."""
        batch, is_same = self.batch, (request, recipe_data) == (self.request, self._recipe_data)
        if not (self.is_dry_run and is_same and batch and batch.done == len(batch.files)):
            return None
        return batch.outcomes["changed"] + (batch.outcomes["unchanged"] if batch.files[0].output else 0)

    def run(self, *, backup: bool) -> str:
        """Returns the counts."""
        recipe, path, output = self.request
        if os.path.isfile(output):
            raise FbxError("the files are written to a folder, but this is a file", file=output)
        if output and files.identity(output) == files.identity(path):
            output = ""
        self._recipe_data = files.read(files.with_home(recipe))
        folder = os.path.join(output, "") or None
        batch = Batch("apply", {"recipe": recipe}, [path], output=folder, dry_run=self.is_dry_run, backup=backup)
        self.batch = batch
        taken = {file.path for file in batch.files if file.output and os.path.lexists(file.output)}
        if hear := listener.get():  # the bar counts files, not the stages within one
            listener.set(lambda _fraction: hear(batch.done / len(batch.files)))
        for result in batch.run():
            if result.outcome == "not reached":
                raise FbxError(f"interrupted; {batch.summary}")
            self._replaced_count += result.file in taken and result.outcome != "failed"
            name = os.path.relpath(result.file, path) if os.path.isdir(path) else os.path.basename(result.file)
            self._entries[result.outcome].append(
                BatchEntry(printable(name), result.outcome, in_sidebar_words(_text_of(result)))
            )
            checkpoint()
        return batch.summary


def _text_of(result: FileResult) -> str:
    if result.error:
        return capitalized(_STEP_NAME.sub(_step_title, result.error.removeprefix(printable(f"{result.file}: "))))
    # The rows are short, so what needs attention comes first.
    parts = [note.partition(", or use `")[0] for note in result.report.fields.get("notes", ())]
    if result.backup and os.path.isabs(backups.shown(result.backup, result.file)):
        parts.append(f"the backup is in {result.backup.parent}")
    changes = [_PATH_TO_NODE.sub("", line) for line in result.report.lines]
    return capitalized("; ".join([*parts, *changes]) or "nothing to change")


def _step_title(match: re.Match[str]) -> str:
    return f"{match[1]} ({tool_named(match[2]).label})" if match[2] in NAMES else match[0]
