"""What became of each file in a run over many."""

from collections import Counter
from typing import Literal, NamedTuple, TypeAlias

from ..tree.display import counted
from .pager import Pager

Outcome: TypeAlias = Literal["changed", "unchanged", "failed"]


class BatchEntry(NamedTuple):
    name: str
    outcome: Outcome
    text: str


class BatchLog:
    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.total = 0
        self.pager = Pager(5)
        self._entries: dict[Outcome, list[BatchEntry]] = {"failed": [], "changed": [], "unchanged": []}

    @property
    def entries(self) -> list[BatchEntry]:
        """The failures first."""
        return [entry for entries in self._entries.values() for entry in entries]

    @property
    def done(self) -> int:
        return sum(map(len, self._entries.values()))

    @property
    def summary(self) -> str:
        outcomes = Counter({outcome: len(entries) for outcome, entries in self._entries.items()})
        left = self.total - self.done
        return summary_of(outcomes, self.dry_run) + f"; {left:,} not reached" * bool(left)

    def add(self, entry: BatchEntry) -> None:
        self._entries[entry.outcome].append(entry)


def summary_of(outcomes: Counter[Outcome], dry_run: bool) -> str:
    changed = f"{outcomes['changed']:,} {'would change' if dry_run else 'changed'}"
    others = f"{outcomes['unchanged']:,} unchanged, {outcomes['failed']:,} failed"
    return f"{counted(outcomes.total(), 'file')}: {changed}, {others}"
