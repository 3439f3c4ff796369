"""Running a command on each file. One bad file does not stop the rest."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from ..errors import DamageError, FbxError, describe_failure
from ..escapes import printable
from ..tree.document import Document, briefly_loaded, load
from ..tree.loading.damaged import examined
from ..tree.rollback import AllOrNothing
from ..tree.saving import backups, files
from ..view.batch_log import Outcome
from .command import FAILED, Command, Report
from .commands import command_named
from .memory import free_previous_document
from .targets import Target
from .workers import give_up_if_stopped, reports_of


def run_all(
    name: str, options: Namespace, targets: list[Target], use_threads: bool
) -> Generator[Report | None, None, None]:
    """A report per target, in their order; None for those that an interruption left out."""
    command = command_named(name)
    if command.splits(options):
        _refuse_shared_clips(name, options, targets)
    # The list of files would otherwise be sent to a worker with every file.
    run = partial(_run_one, name, Namespace(**vars(options) | {"files": []}))
    return reports_of(run, targets, options.jobs, use_threads, command.writes)


def _refuse_shared_clips(name: str, options: Namespace, targets: list[Target]) -> None:
    """Only files whose names start alike can have clips of one name, so only those get a dry run first."""
    from ..scene.stored_paths import safe_name

    starts = [safe_name(Path(target.file).stem.split("@")[0] + "@").casefold() for target in targets]
    counts, dry = Counter(starts), Namespace(**vars(options) | {"dry_run": True})
    alike = [target for target, start in zip(targets, starts, strict=True) if counts[start] > 1]
    own_files = {files.identity(file) for target in alike for file in (target.file, target.output) if file}
    writers: dict[str, Target] = {}
    for target in alike:
        for clip in _run_one(name, dry, target).clips:
            if files.identity(clip) in own_files:
                raise FbxError(f"splitting {target.file} would replace {clip}, which is another of the files given")
            if (other := writers.setdefault(files.identity(clip), target)) is not target:
                raise FbxError(f"{other.file} and {target.file} would both be split into {clip}; split them one by one")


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
        with opening as document, AllOrNothing():
            report = command.run(document, Namespace(**vars(options), destination=target.output))
            saves = command.writes and (target.output or not report.is_listing)
            return _saved(document, report, options, target) if saves else report
    except Exception as error:
        is_damage = isinstance(error, DamageError)
        part = _up_to_the_damage(command, options, target) if command.shows_survivors and is_damage else None
        message = describe_failure(error, target.file) + "; shown is what survives" * bool(part)
        return Report(part.lines if part else [], (part.fields if part else {}) | {"error": message}, FAILED)


def _up_to_the_damage(command: Command, options: Namespace, target: Target) -> Report | None:
    with suppress(FbxError):
        survivor = examined(load(target.file, damaged=True))
        return command.run(survivor, options) if survivor.damage and survivor.children else None
    return None


def _saved(document: Document, report: Report, options: Namespace, target: Target) -> Report:
    is_changed, backup = document.modified, None
    has_file_to_write = is_changed or target.output is not None
    lost = _lost_textures(document, target.output) if target.output else []
    give_up_if_stopped()
    if options.dry_run:
        if has_file_to_write or document.keeps_backups_apart:
            document.rehearse_save(target.output, makes_folder=target.mirrors)
    elif has_file_to_write or document.keeps_backups_apart:
        backup = _save(document, options, target)
    written = (target.output or target.file) if has_file_to_write and not options.dry_run else None
    if written:
        note = f"wrote {written}" + (
            f", keeping the previous file as {backups.shown(backup, written)}" if backup else ""
        )
    elif has_file_to_write:
        note = "dry run, so nothing was written"
    else:
        note = "the file itself is unchanged" if report.note or document.notes else "nothing to change"
    notes = document.notes + lost
    fields: dict[str, object] = {"changed": is_changed, "written": written, "backup": backup and str(backup)}
    fields |= {"notes": report.fields.get("notes", []) + notes} if notes else {}
    note = printable("; ".join(filter(None, [note, *notes, report.note])))
    return report._replace(fields=report.fields | fields, note=note)


def _save(document: Document, options: Namespace, target: Target) -> Path | None:
    """Returns the backup."""
    if target.output and target.mirrors:
        files.make_folder(Path(os.path.dirname(target.output)))
    if target.output and target.is_beside and not options.no_backup:
        return document.save_over(target.output)
    document.save(target.output, backup=not options.no_backup, force=options.force)
    return document.backup


def _lost_textures(document: Document, output: str) -> list[str]:
    from ..scene.media import lost_texture_notes

    return lost_texture_notes(document, Path(output))
