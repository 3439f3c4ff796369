"""The files that are open in Blender."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import FbxError
from . import lazy
from .jobs import Jobs
from .pager import Pager

_MOST_UNEDITED_FILES = 8  # a script that opens thousands must not keep them all in memory
_MOST_RECENT_FILES = 10
PAGES = {  # each with its sections
    "Inspect": ("Scene", "Raw Tree", "Summary"),
    "Fix": ("Import", "Axes", "Textures", "Size", "Tools"),
    "Animate": ("Takes", "Rig"),
    "Changes": ("Edits", "Compare", "Recipe"),
}
TREES = ("Scene", "Raw Tree")


class Message(NamedTuple):
    text: str = ""
    is_error: bool = False


class Workspace:
    def __init__(self) -> None:
        self.jobs = Jobs()
        self.set_up(None, has_window=False)

    def set_up(self, folder: Path | None, has_window: bool) -> None:
        """`folder` is for unsaved edits and the list of recent files."""
        self.files: list[lazy.OpenFile] = []  # in the order they were opened
        self.page = "Inspect"
        self.message = Message()
        self._sections = {page: sections[0] for page, sections in PAGES.items()}
        self.comparison: lazy.Comparison | None = None
        self.recipe: lazy.RecipeSteps | None = None
        self.batch: lazy.BatchLog | None = None
        self.recent = RecentFiles(folder / "recent.json" if folder and has_window else None)
        self.jobs.may_pause = has_window
        self._recovery_folder = folder / "unsaved" if folder else None
        self._clipboard: lazy.Clipboard | None = None
        self._by_last_use: list[lazy.OpenFile] = []

    def shut_down(self) -> None:
        """Forget all files. Their unsaved edits stay on disk, to be offered again."""
        self.jobs.cancel()
        self.stop_comparing()
        for file in self.files:
            file.stop()
            file.recovery.keep()
        self.jobs.resume()
        self.set_up(None, has_window=False)

    @property
    def active(self) -> lazy.OpenFile | None:
        return self._by_last_use[-1] if self._by_last_use else None

    @property
    def clipboard(self) -> lazy.Clipboard:
        self._clipboard = self._clipboard or lazy.Clipboard()
        return self._clipboard

    @property
    def section(self) -> str:
        """The section on show. Each page remembers its own, and each file which of the trees it shows."""
        section = self._sections[self.page]
        return TREES[not self.active.shows_scene] if self.active and section in TREES else section

    def show(self, name: str) -> None:
        """Turn to a page or a section."""
        self.page = next(page for page, sections in PAGES.items() if name in (page, *sections))
        if name != self.page:
            self._sections[self.page] = name
        if self.active and name in TREES:
            self.active.show_scene(name == "Scene")

    def show_selection(self) -> None:
        """Turn to the tree that the file has on show."""
        self.page, self._sections["Inspect"] = "Inspect", TREES[0]

    def say(self, text: str, is_error: bool = False) -> None:
        self.message = Message(text, is_error)
        if self.active:
            self.active.problem = ""

    def activate(self, file: lazy.OpenFile) -> lazy.OpenFile:
        self._by_last_use = [other for other in self._by_last_use if other is not file] + [file]
        return file

    def read(self, path: str, anew: bool = False) -> lazy.OpenFile:
        """The slow part of opening. An open file stays as it is, unless it has no unsaved edits and is out of date."""
        same = self.file_at(path)
        if same and not anew and (same.document.modified or not same.document.changed_on_disk()):
            return same
        return lazy.OpenFile.read(path, self.jobs, self._recovery_folder)

    def adopt(self, file: lazy.OpenFile) -> lazy.OpenFile:
        """Make what `read` gave the active file, in place of any other opening of it."""
        path = str(file.document.path)
        if file not in self.files:
            replaced = self.file_at(path)
            self.files.insert(self.files.index(replaced) if replaced else len(self.files), file)
            if replaced:
                if self.comparison:
                    old, new = (file if other is replaced else other for other in self.comparison.files)
                    self.compare(old, new)
                self.close(replaced)
                file.resume_from(replaced)
            unedited = [other for other in self._by_last_use if not other.document.modified]
            for other in unedited[: 1 - _MOST_UNEDITED_FILES]:
                self.close(other)
        self.recent.add(path)
        return self.activate(file)

    def close(self, file: lazy.OpenFile) -> None:
        """Close the file, and discard its unsaved edits."""
        if self.comparison and file in self.compared_files:
            self.stop_comparing()
        file.stop()
        file.recovery.forget()
        self.message = Message()
        self.files.remove(file)
        self._by_last_use.remove(file)

    def save_as(
        self, file: lazy.OpenFile, path: str, force: bool, encoding: str | None = None, version: int | None = None
    ) -> lazy.OpenFile | None:
        """Returns the other open file that this has overwritten, to be closed."""
        replaced, document = self.file_at(path), file.document
        if replaced and replaced is not file and replaced.document.modified:
            raise FbxError("this file is open with unsaved edits; save or close it first", file=path)
        lost = lazy.lost_texture_notes(document, Path(path))
        with document.edit("Convert"):
            notes = document.set_format(encoding, version)
            document.save_as(path, force=force)
        document.notes = notes + document.notes + lost
        return None if replaced is file else replaced

    def after_save(self, file: lazy.OpenFile) -> None:
        """A converted file has other nodes, at other places, than those on show, so it is read anew."""
        path = str(file.document.path)
        file.after_save()
        self.recent.add(path)
        if file.document.is_converted:
            self.adopt(self.read(path, anew=True))

    @property
    def compared_files(self) -> tuple[lazy.OpenFile | None, lazy.OpenFile | None]:
        """The old file and the new. Until there is a comparison, the active file is the new one."""
        return self.comparison.files if self.comparison else (None, self.active)

    def compare(self, old: lazy.OpenFile, new: lazy.OpenFile) -> lazy.Comparison:
        earlier, self.comparison = self.comparison, lazy.Comparison(old, new, self.jobs)
        if earlier:
            earlier.stop()
            self.comparison.exact, self.comparison.tolerance = earlier.exact, earlier.tolerance
        return self.comparison

    def stop_comparing(self) -> None:
        if self.comparison:
            self.comparison.stop()
        self.comparison = None

    def show_difference(self, index: int, side: int) -> None:
        found = self.comparison.differences.peek() if self.comparison else None
        if found and (file := self.compared_files[side]):
            self.activate(file).go_to(found[index].second if side else found[index].first)
            self.show_selection()

    def follow_edits(self) -> None:
        """Call once a document may have changed, and before any paused work goes on."""
        if self.active:
            self.active.follow_edits()
        if self.comparison:
            self.comparison.follow_edits()

    def pager(self, name: str) -> Pager:
        if name == "differences" and self.comparison:
            return self.comparison.pager
        if name == "steps" and self.recipe:
            return self.recipe.pager
        if name == "batch" and self.batch:
            return self.batch.pager
        return self.active.pager(name) if self.active else Pager(1)

    def turn_page(self, name: str, pages: int) -> None:
        self.pager(name).turn(pages)
        if name == "changes" and self.active:
            self.active.changes.reset()

    def file_at(self, path: str) -> lazy.OpenFile | None:
        wanted = lazy.files.identity(path)
        return next(
            (file for file in self.files if file.document.path and lazy.files.identity(file.document.path) == wanted),
            None,
        )


class RecentFiles:
    """The files that were opened last. A convenience, so a list that cannot be read or written is no error."""

    def __init__(self, store: Path | None) -> None:
        self._store = store
        self._paths: list[str] | None = None

    @property
    def paths(self) -> list[str]:
        """The paths, newest first."""
        if self._paths is None:
            self._paths = []
            with suppress(FbxError, ValueError, TypeError):
                listed = lazy.json.loads(lazy.files.read(self._store)) if self._store else []
                self._paths = [path for path in listed if isinstance(path, str)]
        return self._paths

    def add(self, path: str) -> None:
        if self._store:
            self._paths = None  # another Blender may have added to it
            self._paths = [path, *(other for other in self.paths if other != path)][:_MOST_RECENT_FILES]
            with suppress(FbxError, OSError):
                self._store.parent.mkdir(parents=True, exist_ok=True)
                lazy.files.replace(self._store, [lazy.json.dumps(self._paths).encode()])
