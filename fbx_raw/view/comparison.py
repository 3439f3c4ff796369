"""Two open files, compared."""

from ..tools.diff import Difference, diff
from .jobs import Deferred, Jobs
from .open_file import OpenFile
from .pager import Pager


class Comparison:
    """What the new file has that the old one does not, kept up to date with edits to both."""

    def __init__(self, old: OpenFile, new: OpenFile, jobs: Jobs) -> None:
        self.files = old, new
        self.exact = False
        self.tolerance = 0.0
        self.pager = Pager(6)
        self._differences = Deferred(jobs, "Comparing", self._compare)
        self._made_for: object = None

    @property
    def differences(self) -> Deferred[list[Difference]]:
        self.follow_edits()
        return self._differences

    def _compare(self) -> list[Difference]:
        return diff(self.files[0].document, self.files[1].document, exact=self.exact, tolerance=self.tolerance)

    def follow_edits(self) -> None:
        wanted = [file.document.revision for file in self.files], self.exact, self.tolerance
        if wanted != self._made_for:
            self._made_for = wanted
            self._differences.reset()

    def stop(self) -> None:
        self._differences.reset()
