"""The entry point of `fbx-raw`, `python -m fbx_raw` and `blender -c fbx_raw`."""

import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TextIO

from .. import __version__
from ..errors import FbxError, describe_failure
from ..tree.saving import backups
from ..tree.saving.files import identity
from ..view.batch_log import Outcome, summary_of
from . import arguments
from .batch import outcome_of, run_all
from .command import DONE, FAILED
from .commands import NAMES, command_named
from .memory import take_over_collector
from .printer import Printer, complain, print_in_utf8, write
from .targets import Target, plan


def main(argv: Sequence[str] | None = None, *, use_threads: bool = False) -> int:
    """Run a command and return its exit status. `use_threads` is for a host that cannot start copies of itself."""
    try:
        print_in_utf8()
        return _run(list(sys.argv[1:] if argv is None else argv), use_threads, owns_process=argv is None)
    except SystemExit:  # argparse, after printing help
        return DONE
    except KeyboardInterrupt:
        complain("interrupted")
    except Exception as error:
        complain(describe_failure(error))
    return FAILED


def _run(words: list[str], use_threads: bool, owns_process: bool = False) -> int:
    if not words or words[0] in ("-h", "--help", "help"):
        if len(words) > 1 and words[1] in NAMES:
            return _run([words[1], "--help"], use_threads)
        write(sys.stdout if words else sys.stderr, arguments.overview(list(map(command_named, NAMES))))
        return DONE if words else FAILED
    if words[0] == "--version":
        print(arguments.PROGRAM, __version__)
        return DONE
    if words[0] not in NAMES:
        raise FbxError(f"`{words[0]}` is not a command; start with one of {', '.join(NAMES)}")

    command = command_named(words[0])
    options = arguments.parse(command, words[1:])
    command.check(options)
    targets, several = plan(
        options.files, options.output if command.writes else None, lambda name: command.output_name(name, options)
    )
    if owns_process:
        take_over_collector()
    statuses, outcomes, unreached = set(), Counter[Outcome](), 0
    with (
        _output_stream(options, targets) as stream,
        Printer(stream, command, options.json, several, len(targets)) as printer,
        closing(run_all(command.name, options, targets, use_threads)) as reports,
    ):
        for target, report in zip(targets, reports, strict=True):
            printer.report(target.file, report)
            if report is None:
                unreached += 1
                continue
            statuses.add(report.status)
            outcomes[outcome_of(report)] += 1
            # Edits go on when the reader has gone, as `head` does, so that a folder is not left half done.
            if printer.has_no_reader and not command.writes:
                break
    if unreached:
        done = summary_of(outcomes, options.dry_run) if command.writes else f"{outcomes.total():,} done"
        raise FbxError(f"interrupted; {done}; {unreached:,} not reached")
    if command.sums_up:
        write(sys.stderr, summary_of(outcomes, options.dry_run))
    return FAILED if FAILED in statuses else command.overall(statuses)


def _output_stream(options: Namespace, targets: list[Target]) -> AbstractContextManager[TextIO]:
    path = options.print_to
    if path is None:
        return nullcontext(sys.stdout)
    others = [getattr(options, name, None) for name in ("first", "recipe")]
    used = {
        identity(file)
        for file in (*others, *(file for target in targets for file in (target.file, target.output)))
        if file
    }
    if re.search(rf"\.fbx(?:{backups.ENDING.pattern})?\Z", path.lower()) or identity(path) in used:
        raise FbxError("--print-to would overwrite this file with text", file=path)
    return open(path, "w", encoding="utf-8")
