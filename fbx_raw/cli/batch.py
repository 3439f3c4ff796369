"""Running a command on each file. One bad file does not stop the rest."""

import os
from argparse import Namespace
from collections.abc import Generator
from contextlib import nullcontext, suppress
from functools import partial

from ..errors import FbxError, describe_failure
from ..escapes import printable
from ..tree.damaged import examined
from ..tree.document import Document, load
from ..tree.mapped import briefly_loaded
from ..view.batch_log import Outcome
from .command import FAILED, Command, Report
from .commands import command_named
from .memory import free_previous_document, take_over_collector
from .targets import Target

_MOST_WORKERS = 61  # Windows allows no more


def run_all(name: str, options: Namespace, targets: list[Target], use_threads: bool) -> Generator[Report, None, None]:
    """A report per target, in their order."""
    # The list of files would otherwise be sent to a worker with every file.
    run = partial(_run_one, name, Namespace(**vars(options) | {"files": []}))
    workers = min(options.jobs, len(targets), _MOST_WORKERS)
    if workers == 1:
        yield from map(run, targets)
        return
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers) if use_threads else ProcessPoolExecutor(workers, initializer=take_over_collector)
    try:
        yield from pool.map(run, targets, chunksize=max(1, min(8, len(targets) // (8 * workers))))
    finally:
        pool.shutdown(cancel_futures=True)


def outcome_of(report: Report) -> Outcome:
    return "failed" if report.status == FAILED else "changed" if report.fields.get("changed") else "unchanged"


def _run_one(name: str, options: Namespace, target: Target) -> Report:
    free_previous_document()
    command = command_named(name)
    try:
        if target.problem:
            raise FbxError(target.problem)
        opening = (
            briefly_loaded(target.file)
            if command.reads_little
            else nullcontext(load(target.file, damaged=command.takes_damage))
        )
        with opening as document:
            report = command.run(document, Namespace(**vars(options), destination=target.output))
            saves = command.writes and (target.output or not report.is_listing)
            return _saved(document, report, options, target) if saves else report
    except Exception as error:
        is_damage = isinstance(error, FbxError) and (error.place or "").startswith(("byte ", "line "))
        part = _up_to_the_damage(command, options, target) if command.shows_survivors and is_damage else None
        message = describe_failure(error, target.file) + "; shown is what survives" * bool(part)
        return Report(part.lines if part else [], (part.fields if part else {}) | {"error": message}, FAILED)


def _up_to_the_damage(command: Command, options: Namespace, target: Target) -> Report | None:
    with suppress(FbxError):
        survivor = examined(load(target.file, damaged=True))
        return command.run(survivor, options) if survivor.damage and survivor.children else None
    return None


def _saved(document: Document, report: Report, options: Namespace, target: Target) -> Report:
    is_changed = document.modified
    writes = not options.dry_run and (is_changed or target.output is not None)
    backup = None
    if writes:
        if target.output and target.mirrors:
            os.makedirs(os.path.dirname(target.output), exist_ok=True)
        if target.output and target.is_beside and not options.no_backup:
            backup = document.save_over(target.output)
        else:
            document.save(target.output, backup=not options.no_backup, force=options.force)
            backup = document.backup
    written = (target.output or target.file) if writes else None
    if written:
        note = "; ".join(
            [f"wrote {written}" + (f", keeping the previous file as {backup.name}" if backup else ""), *document.notes]
        )
    else:
        note = (
            "dry run, so nothing was written"
            if is_changed or target.output
            else "the file itself is unchanged"
            if report.note
            else "nothing to change"
        )
    fields: dict[str, object] = {"changed": is_changed, "written": written, "backup": backup and str(backup)}
    fields |= {"notes": report.fields.get("notes", []) + document.notes} if document.notes else {}
    return report._replace(fields=report.fields | fields, note=printable("; ".join(filter(None, [note, report.note]))))
