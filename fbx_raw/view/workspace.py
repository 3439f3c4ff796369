"""The files that are open in Blender."""

from pathlib import Path

from ..errors import FbxError
from ..tree.document import load
from ..tree.files import identity
from .clipboard import Clipboard
from .disk_watch import stamp_of
from .jobs import Jobs
from .open_file import OpenFile
from .recent import RecentFiles

_MOST_UNEDITED_FILES = 8  # a script that opens thousands must not keep them all in memory


class Workspace:
    def __init__(self) -> None:
        self.jobs = Jobs()
        self.set_up(None, has_window=False)

    def set_up(self, folder: Path | None, has_window: bool) -> None:
        """`folder` is for unsaved edits and the list of recent files."""
        self.files: list[OpenFile] = []  # in the order they were opened
        self.clipboard = Clipboard()
        self.recent = RecentFiles(folder / "recent.json" if folder and has_window else None)
        self.jobs.may_pause = has_window
        self._recovery_folder = folder / "unsaved" if folder else None
        self._by_last_use: list[OpenFile] = []

    def shut_down(self) -> None:
        """Unsaved edits stay on disk."""
        self.jobs.cancel()
        for file in self.files:
            file.stop()
            file.recovery.keep()
        self.jobs.resume()
        self.set_up(None, has_window=False)

    @property
    def active(self) -> OpenFile | None:
        return self._by_last_use[-1] if self._by_last_use else None

    def activate(self, file: OpenFile) -> OpenFile:
        self._by_last_use = [other for other in self._by_last_use if other is not file] + [file]
        return file

    def read(self, path: str, anew: bool = False) -> OpenFile:
        """The slow part of opening. An open file stays as it is, unless it has no unsaved edits and is out of date."""
        same = self._file_at(path)
        if same and not anew and (same.document.modified or not same.document.changed_on_disk()):
            return same
        stamp = stamp_of(path)
        return OpenFile(load(path), self.jobs, self._recovery_folder, stamp)

    def adopt(self, file: OpenFile) -> OpenFile:
        """Make what `read` gave the active file, in place of any other opening of it."""
        path = str(file.document.path)
        if file not in self.files:
            replaced = self._file_at(path)
            self.files.insert(self.files.index(replaced) if replaced else len(self.files), file)
            if replaced:
                self.close(replaced)
                file.resume_from(replaced)
            unedited = [other for other in self._by_last_use if not other.document.modified]
            for other in unedited[: 1 - _MOST_UNEDITED_FILES]:
                self.close(other)
        self.recent.add(path)
        return self.activate(file)

    def close(self, file: OpenFile) -> None:
        """Its unsaved edits are discarded."""
        file.stop()
        file.recovery.forget()
        self.files.remove(file)
        self._by_last_use.remove(file)

    def save_as(self, file: OpenFile, path: str, force: bool) -> OpenFile | None:
        """Returns the other open file that this has overwritten, to be closed."""
        replaced = self._file_at(path)
        if replaced and replaced is not file and replaced.document.modified:
            raise FbxError("this file is open with unsaved edits; save or close it first", file=path)
        file.document.save_as(path, force=force)
        return None if replaced is file else replaced

    def _file_at(self, path: str) -> OpenFile | None:
        wanted = identity(path)
        return next(
            (file for file in self.files if file.document.path and identity(file.document.path) == wanted), None
        )
