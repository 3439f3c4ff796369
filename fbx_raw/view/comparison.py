"""Two open files, compared."""

from ..tools.diff import Difference, diff
from ..tree.document import Document
from .jobs import Deferred, Jobs
from .pager import Pager


class Comparison:
    """What the second file has that the first does not, kept up to date with edits to both."""

    def __init__(self, first: Document, second: Document, jobs: Jobs) -> None:
        self.documents = first, second
        self.exact = False
        self.tolerance = 0.0
        self.pager = Pager(6)
        self._differences = Deferred(jobs, "Comparing", self.compare)
        self._made_for: object = None

    @property
    def differences(self) -> Deferred[list[Difference]]:
        self.follow_edits()
        return self._differences

    def compare(self) -> list[Difference]:
        return diff(*self.documents, exact=self.exact, tolerance=self.tolerance)

    def follow_edits(self) -> None:
        wanted = [document.revision for document in self.documents], self.exact, self.tolerance
        if wanted != self._made_for:
            self._made_for = wanted
            self._differences.reset()

    def stop(self) -> None:
        self._differences.reset()
