"""Applying a recipe to files on disk, and the rows that say what became of each."""

import os
from typing import NamedTuple

from ..batch import Batch, FileResult, Outcome
from ..errors import FbxError
from ..escapes import printable
from ..progress import checkpoint, listener
from ..tree.display import counted
from ..tree.saving import backups
from .pager import Pager


class BatchEntry(NamedTuple):
    name: str
    outcome: Outcome
    text: str


class BatchLog:
    def __init__(self) -> None:
        self.batch: Batch | None = None
        self.pager = Pager(5)
        self._entries: dict[Outcome, list[BatchEntry]] = {"failed": [], "changed": [], "unchanged": []}

    @property
    def entries(self) -> list[BatchEntry]:
        """The failures first."""
        return [entry for entries in self._entries.values() for entry in entries]

    def apply(self, recipe: str, path: str, *, dry_run: bool, backup: bool) -> str:
        """To a file, or to all under a folder. Returns the counts."""
        batch = self.batch = Batch("apply", {"recipe": recipe}, [path], dry_run=dry_run, backup=backup)
        if hear := listener.get():  # the bar counts files, not the stages within one
            listener.set(lambda _fraction: hear(batch.done / len(batch.files)))
        for result in batch.run():
            if result.outcome == "not reached":
                raise FbxError(f"interrupted; {batch.summary}")
            name = os.path.relpath(result.file, path) if os.path.isdir(path) else os.path.basename(result.file)
            self._entries[result.outcome].append(BatchEntry(printable(name), result.outcome, _text_of(result)))
            checkpoint()
        return batch.summary


def _text_of(result: FileResult) -> str:
    if result.error:
        return result.error.removeprefix(printable(f"{result.file}: "))
    text = counted(result.change_count, "change")
    is_elsewhere = result.backup and os.path.isabs(backups.shown(result.backup, result.file))
    return text + (printable(f"; the backup is in {result.backup.parent}") if result.backup and is_elsewhere else "")
