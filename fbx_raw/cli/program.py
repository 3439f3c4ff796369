"""The entry point of `fbx-raw`, `python -m fbx_raw` and `blender -c fbx_raw`."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TextIO

from .. import __version__
from ..errors import FbxError
from ..tree.files import identity
from . import arguments
from .batch import COMMANDS, describe_failure, run_all
from .command import DONE, FAILED
from .printer import Printer, complain
from .targets import Target, plan


def main(argv: Sequence[str] | None = None, *, use_threads: bool = False) -> int:
    """Run a command and return its exit status. `use_threads` is for a host that cannot start copies of itself."""
    try:
        return _run(list(sys.argv[1:] if argv is None else argv), use_threads)
    except SystemExit:  # argparse, after printing help
        return DONE
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        complain("interrupted")
    except Exception as error:
        complain(describe_failure(error))
    return FAILED


def _run(words: list[str], use_threads: bool) -> int:
    if not words or words[0] in ("-h", "--help", "help"):
        print(arguments.overview(list(COMMANDS.values())), file=sys.stdout if words else sys.stderr)
        return DONE if words else FAILED
    if words[0] == "--version":
        print(arguments.PROGRAM, __version__)
        return DONE
    if words[0] not in COMMANDS:
        raise FbxError(f"`{words[0]}` is not a command; start with one of {', '.join(COMMANDS)}")

    command = COMMANDS[words[0]]
    options = arguments.parse(command, words[1:])
    command.check(options)
    targets, several = plan(options.files, options.output if command.writes else None)
    statuses = set()
    with (
        _output_stream(options, targets) as stream,
        Printer(stream, command, options.json, several, len(targets)) as printer,
        closing(run_all(command.name, options, targets, use_threads)) as reports,
    ):
        for target, report in zip(targets, reports, strict=True):
            printer.report(target.file, report)
            statuses.add(report.status)
    # As in grep, a match in any file is a match.
    return FAILED if FAILED in statuses else min(statuses)


def _output_stream(options: Namespace, targets: list[Target]) -> AbstractContextManager[TextIO]:
    path = options.print_to
    if path is None:
        return nullcontext(sys.stdout)
    models = {identity(file) for target in targets for file in (target.file, target.output) if file}
    if path.lower().endswith(".fbx") or identity(path) in models:
        raise FbxError("--print-to would overwrite this FBX file with text", file=path)
    return open(path, "w", encoding="utf-8")
