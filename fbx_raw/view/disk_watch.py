"""Noticing that another program has changed a document's file."""

import os
from contextlib import suppress

from ..tree.document import Document
from .jobs import Deferred, Jobs


class DiskWatch:
    """The bytes are compared only when the file's size, times or identity have moved."""

    def __init__(self, document: Document, jobs: Jobs, stamp: object) -> None:
        """`stamp` is from before the file was read."""
        self._document = document
        self._stamp = stamp
        self._comparison = Deferred(jobs, "Checking the file on disk", document.changed_on_disk)
        self._is_due = False

    @property
    def has_changed(self) -> bool:
        """A comparison that was cancelled counts as a change."""
        return self._is_due and bool(self._comparison.get() or self._comparison.is_stopped)

    def look(self) -> bool:
        """Whether there is news."""
        stamp = stamp_of(self._document.path)
        if stamp == self._stamp:
            return False
        self._stamp, self._is_due = stamp, True
        self._comparison.reset()
        return True

    def settle(self) -> None:
        """The file is known to be as the document last wrote it, or no longer matters."""
        self._stamp, self._is_due = stamp_of(self._document.path), False
        self._comparison.reset()


def stamp_of(path: str | os.PathLike[str] | None) -> object:
    with suppress(OSError, ValueError):
        if path is not None:
            status = os.stat(path)
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return None
