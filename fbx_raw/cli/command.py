"""What a command consists of."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..tree.document import Document

DONE, NEGATIVE, FAILED = 0, 1, 2


class Report(NamedTuple):
    """The answer about one file: `lines` for people, or `fields` with `--json`."""

    lines: list[str]
    fields: dict[str, Any]
    status: int = DONE
    note: str = ""  # what happened to the file, for standard error
    is_listing: bool = False  # from a command that could have edited, but was only asked to list
    clips: tuple[Path, ...] = ()  # the files that it writes besides its own


class Command(NamedTuple):
    name: str
    summary: str
    example: str
    run: Callable[[Document, Namespace], Report]
    add_arguments: Callable[[ArgumentParser], object] = lambda parser: None
    check: Callable[[Namespace], object] = lambda options: None  # refuses bad options before any file is read
    writes: bool = False
    reads_little: bool = False  # so a very large file need not be read whole
    shows_survivors: bool = False  # of a damaged file, before it fails
    takes_damage: bool = False  # a damaged file is no failure
    overall: Callable[[set[int]], int] = min  # the status for several files; as in grep, a match in any is a match
    sums_up: bool = False  # it ends with a count of the files done
    # The name that a file's output takes, where that is not its own.
    output_name: Callable[[str, Namespace], str] = lambda name, options: name
    splits: Callable[[Namespace], bool] = lambda options: False  # it writes clips, named after each file
    prints_blocks: bool = False  # its lines belong under the file's name, rather than each after it
