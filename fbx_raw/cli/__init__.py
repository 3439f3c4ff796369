"""The command line of `fbx-raw`, `python -m fbx_raw` and `blender -c fbx_raw`, made from the tools' declarations."""

import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TextIO

from .. import __version__
from ..batch import Batch
from ..batch.workers import take_over_process
from ..errors import FbxError, describe_failure
from ..options import File
from ..tools import NAMES, tool_named
from ..tree.saving import backups
from ..tree.saving.files import identity, with_home
from . import arguments
from .printer import Printer, complain, print_in_utf8, write

DONE, NEGATIVE, FAILED = 0, 1, 2


def main(argv: Sequence[str] | None = None, *, use_threads: bool = False) -> int:
    """Run a command and return its exit status. `use_threads` is for a host that cannot start copies of itself."""
    try:
        print_in_utf8()
        if argv is None:
            take_over_process()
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
        write(sys.stdout if words else sys.stderr, arguments.overview(list(map(tool_named, NAMES))))
        return DONE if words else FAILED
    if words[0] == "--version":
        print(arguments.PROGRAM, __version__)
        return DONE
    if words[0] not in NAMES:
        raise FbxError(f"`{words[0]}` is not a command; {_command_advice(words[0])}")

    tool = tool_named(words[0])
    options, common = arguments.parse(tool, words[1:])
    batch = Batch(
        tool.name,
        options,
        common.files,
        output=common.output,
        dry_run=common.dry_run,
        backup=not common.no_backup,
        force=common.force,
        detail="json" if common.json else "verbose" if common.verbose else "summary",
    )
    in_use = [path for file in batch.files for path in (file.path, file.output) if path]
    for name, option in tool.options.items():
        if isinstance(option, File) and options[name]:
            in_use += options[name] if option.repeats else [options[name]]
    columns = ["file", *tool.columns, "error"] if options.get("csv") and not common.json else []
    has_match = has_fault = False
    with (
        _output_stream(common.print_to, in_use) as stream,
        Printer(stream, batch, common.json, columns) as printer,
        closing(batch.run(common.jobs or (None if owns_process else 1), use_threads)) as results,
    ):
        for result in results:
            printer.report(result)
            has_match, has_fault = has_match or result.report.has_match, has_fault or result.report.has_fault
            # Edits go on when the reader has gone, as `head` does, so that a folder is not left half done.
            if printer.has_no_reader and not batch.saves:
                break
    if batch.outcomes["not reached"]:
        raise FbxError(f"interrupted; {batch.summary}")
    return FAILED if batch.outcomes["failed"] else NEGATIVE if has_fault or not has_match else DONE


def _command_advice(word: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(word.lower(), NAMES, 1, cutoff=0.75):
        return f"did you mean `{close[0]}`?"
    return f"start with one of {', '.join(NAMES)}, as in `{arguments.PROGRAM} info hero.fbx`"


def _output_stream(path: str | None, in_use: list[str]) -> AbstractContextManager[TextIO]:
    if path is None:
        return nullcontext(sys.stdout)
    path, used = with_home(path), {identity(with_home(other)) for other in in_use}
    if re.search(rf"\.fbx(?:{backups.ENDING.pattern})?\Z", path.lower()) or identity(path) in used:
        raise FbxError("--print-to would overwrite this file with text", file=path)
    return open(path, "w", encoding="utf-8")
