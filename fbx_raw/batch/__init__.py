"""Running a tool on files on disk, for any interface. One bad file does not stop the rest."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from ..errors import DamageError, FbxError, describe_failure
from ..escapes import printable
from ..tool import Changes, Report, call_with
from ..tools import tool_named
from ..tree.display import counted
from ..tree.document import Document, briefly_loaded, load
from ..tree.json_values import json_change
from ..tree.loading.damaged import examined
from ..tree.loading.pipes import STANDARD_INPUT, is_pipe, load_file_or_pipe
from ..tree.rollback import AllOrNothing
from ..tree.saving import backups
from ..tree.saving.files import identity, make_folder, real_path, with_home
from .files import BatchFile, plan
from .pace import Pace
from .workers import free_previous_document, give_up_if_stopped, results_of

Outcome: TypeAlias = Literal["changed", "unchanged", "failed", "not reached"]


class FileResult(NamedTuple):
    """What became of one file. An interruption leaves the rest as they were, "not reached"."""

    file: str
    outcome: Outcome
    report: Report = Report()
    error: str = ""  # printable, and starts with the file that it is about
    backup: Path | None = None
    clips: Sequence[Path] = ()
    change_count: int = 0


class Batch:
    """A tool with its options, and the files that `paths` stand for. Making one checks them, and reads no FBX.

    With `output`, files are written there and not in place. `detail` is how much a report says, and in which form.
    """

    def __init__(
        self,
        name: str,
        options: Mapping[str, Any],
        paths: Sequence[str],
        *,
        output: str | None = None,
        dry_run: bool = False,
        backup: bool = True,
        force: bool = False,
        detail: Literal["summary", "verbose", "json"] = "summary",
    ) -> None:
        self._name, self._dry_run, self._backup, self._force, self._detail = name, dry_run, backup, force, detail
        tool, paths, output = tool_named(name), list(map(with_home, paths)), output and with_home(output)
        options = {key: option.checked(options.get(key)) for key, option in tool.all_options.items()}
        facts = {"files": paths, "output": output, "dry_run": dry_run}
        if tool.check_batch and (changed := call_with(tool.check_batch, options | facts)):
            options |= changed
        self._options = options | tool.checked(options)
        self.saves = tool.edits and (output is not None or not tool.only_reads(options))
        self.files, self.is_several = plan(paths, output, self._output_name)
        self._takes_pipe = not (self.saves or self.is_several)
        if output in ("", "-") or (STANDARD_INPUT in paths and not self._takes_pipe):
            raise FbxError("give the path of a file; standard input and output cannot hold the FBX")
        self.outcomes = Counter[Outcome]()  # so far
        self._mark = os.urandom(8)  # of this run, also in a worker's copy

    def __getstate__(self) -> dict[str, Any]:
        """The list of files would otherwise be sent to a worker with every file."""
        return vars(self) | {"files": [], "outcomes": None}

    @property
    def summary(self) -> str:
        """The counts so far."""
        counts, failed, left = self.outcomes, self.outcomes["failed"], len(self.files) - self.done
        changed = f"{counts['changed']:,} {'would change' if self._dry_run else 'changed'}"
        text = f"{counted(self.done, 'file')}: {changed}, {counts['unchanged']:,} unchanged, {failed:,} failed"
        return (text if self.saves else f"{self.done:,} done") + (f"; {left:,} not reached" if left else "")

    @property
    def done(self) -> int:
        return self.outcomes.total() - self.outcomes["not reached"]

    def run(self, jobs: int | None = 1, use_threads: bool = False) -> Generator[FileResult, None, None]:
        """A result for each file, in their order. With `jobs` None, it uses as many processes as pay.

        `use_threads` is for a host that cannot start copies of itself.
        """
        if "clips" in tool_named(self._name).side_files(self._options):
            self._refuse_shared_clips()
        with closing(results_of(self._run_one, self.files, self._workers(jobs), use_threads, self.saves)) as results:
            for file, result in zip(self.files, results, strict=True):
                if isinstance(result, OSError):
                    result = _failure(file, result)
                result = result or FileResult(file.path, "not reached", error="interrupted before this file")
                self.outcomes[result.outcome] += 1
                yield result

    def _workers(self, jobs: int | None) -> Callable[[int], int]:
        paths = [file.path for file in self.files]
        if jobs == 1 or len(paths) == 1 or any(map(is_pipe, paths)) or self._depends_on_order():
            return lambda _done: 1
        return Pace(paths).workers_after if jobs is None else lambda _done: jobs

    def _depends_on_order(self) -> bool:
        """Which name an extracted image gets depends on the files before it, and so may a file that the tool reads."""
        tool = tool_named(self._name)
        if not self.saves or self._dry_run:
            return False
        sources = list(map(real_path, tool.sources(self._options)))
        written = (real_path(file.output or file.path) for file in self.files) if sources else ()
        return "media" in tool.side_files(self._options) or any(
            any(map(one.is_relative_to, sources)) for one in written
        )

    def _output_name(self, file: str) -> str:
        rule = tool_named(self._name).output_name
        return call_with(rule, self._options | {"file": file}) if rule else file

    def _refuse_shared_clips(self) -> None:
        """Only files whose names start alike can have clips of one name, so only those get a dry run first."""
        from ..scene.media.paths import safe_name

        starts = [safe_name(Path(file.path).stem.split("@")[0] + "@").casefold() for file in self.files]
        counts = Counter(starts)
        alike = [file for file, start in zip(self.files, starts, strict=True) if counts[start] > 1]
        own_files = {identity(path) for file in alike for path in (file.path, file.output) if path}
        writers: dict[str, BatchFile] = {}
        for file in alike:
            for clip in self._run_one(file, is_trial=True).clips:
                if identity(clip) in own_files:
                    raise FbxError(f"splitting {file.path} would replace {clip}, which is another of the files given")
                if (other := writers.setdefault(identity(clip), file)) is not file:
                    raise FbxError(
                        f"{other.path} and {file.path} would both be split into {clip}; split them one by one"
                    )

    def _run_one(self, file: BatchFile, is_trial: bool = False) -> FileResult:
        free_previous_document()
        tool, dry_run = tool_named(self._name), self._dry_run or is_trial
        supplied = {"destination": file.output, "dry_run": dry_run, "backup": self._backup}
        try:
            if file.problem:
                raise FbxError(file.problem)
            with self._opening(file.path) as document, self._in_work(document), AllOrNothing():
                found = tool.run(document, self._options | supplied)
                result = FileResult(file.path, "unchanged", self._report(found, document))
                if isinstance(found, Changes):
                    result = result._replace(clips=found.clips, change_count=len(found))
                return self._saved(document, file, result, dry_run) if self.saves else result
        except Exception as error:
            failure = _failure(file, error)
            if isinstance(error, FbxError) and tool.report_unreadable:
                with suppress(FbxError):
                    return FileResult(file.path, "unchanged", tool.report_unreadable(file.path, error))
            if isinstance(error, DamageError) and tool.reads == "little" and not tool.edits:
                with suppress(FbxError):
                    survivor = examined(load(file.path, damaged=True))
                    if survivor.damage and survivor.children:
                        report = self._report(tool.run(survivor, self._options), survivor)
                        return failure._replace(report=report, error=f"{failure.error}; shown is what survives")
            return failure

    @contextmanager
    def _in_work(self, document: Document) -> Iterator[None]:
        outer = backups.current_run.set(self._mark)
        try:
            yield
        finally:
            backups.current_run.reset(outer)
        document.release()

    def _opening(self, path: str) -> AbstractContextManager[Document]:
        reads = tool_named(self._name).reads
        if self._takes_pipe and is_pipe(path):
            return nullcontext(load_file_or_pipe(path, damaged=reads == "damaged"))
        return briefly_loaded(path) if reads == "little" else nullcontext(load(path, damaged=reads == "damaged"))

    def _report(self, found: Any, document: Document) -> Report:
        if not isinstance(found, Changes):
            return tool_named(self._name).report_on(found, document, self._options, self._detail == "json")
        if self._detail == "json":
            notes = {"notes": found.notes} if found.notes else {}
            return Report(fields={"changes": list(map(json_change, found)), **notes}, has_fault=not found.passes)
        return Report(self._lines(found), note="\n".join(map(printable, found.notes)), has_fault=not found.passes)

    def _lines(self, changes: Changes) -> list[str]:
        from ..summary import FEW, in_one_line, summarized

        if self._detail == "verbose" or len(changes) <= FEW:
            return list(map(str, changes))
        if self.is_several:
            return [in_one_line(changes)]
        entries = summarized(changes)
        total = [] if entries == changes else [f"({len(changes):,} changes in all; --verbose lists them)"]
        return [*map(str, entries), *total]

    def _saved(self, document: Document, file: BatchFile, result: FileResult, dry_run: bool) -> FileResult:
        is_changed, backup, report, lost = document.modified, None, result.report, []
        has_file_to_write = is_changed or file.output is not None
        if file.output:
            from ..scene.media import lost_texture_notes

            lost = lost_texture_notes(document, Path(file.output))
        give_up_if_stopped()
        if has_file_to_write or document.keeps_backups_apart:
            if dry_run:
                document.rehearse_save(file.output, makes_folder=file.mirrors)
            else:
                backup = self._save(document, file)
        written = (file.output or file.path) if has_file_to_write and not dry_run else None
        if written:
            kept = f", keeping the previous file as {backups.shown(backup, written)}" if backup else ""
            note = f"wrote {written}{kept}"
        elif self.is_several and self._detail == "summary":
            note = ""  # the counts say so
        elif has_file_to_write:
            note = "dry run, so nothing was written"
        else:
            note = "the file itself is unchanged" if report.note or document.notes else "nothing to change"
        fields = {**report.fields, "changed": is_changed, "written": written, "backup": backup and str(backup)}
        if notes := document.notes + lost:
            fields["notes"] = fields.get("notes", []) + notes
        lines = [*map(printable, [note, *notes]), report.note]
        report = report._replace(fields=fields, note="\n".join(filter(None, lines)))
        return result._replace(outcome="changed" if is_changed else "unchanged", report=report, backup=backup)

    def _save(self, document: Document, file: BatchFile) -> Path | None:
        """Returns the backup."""
        if file.output and file.mirrors:
            make_folder(Path(os.path.dirname(file.output)))
        if file.output and file.is_beside and self._backup:
            return document.save_over(file.output)
        document.save(file.output, backup=self._backup, force=self._force)
        return document.backup


def _failure(file: BatchFile, error: Exception) -> FileResult:
    return FileResult(file.path, "failed", error=describe_failure(error, file.path))
