"""The findings on a file, for the program that the user has chosen."""

from ..scene.faults.findings import Finding
from ..tools.check import check
from ..tree.document import Document
from .jobs import Deferred, Jobs


class Checkup:
    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.target: str | None = None
        self.shows_notes = False
        self.index = 0  # of the finding that is spelled out
        self.findings = Deferred(
            jobs, "Checking the file", lambda: check(document, for_=self.target, notes=self.shows_notes), is_slow=True
        )

    @property
    def chosen(self) -> Finding | None:
        """After a cure, the next one takes its place."""
        findings = self.findings.peek()
        return findings[min(self.index, len(findings) - 1)] if findings else None

    def ask(self, target: str | None, shows_notes: bool) -> None:
        self.target, self.shows_notes, self.index = target, shows_notes, 0
        self.findings.reset()
