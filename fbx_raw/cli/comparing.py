"""The commands for comparing files: diff and dump."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..codec.numbers import parse_number
from ..errors import FbxError
from ..tools.diff import check_tolerance, diff
from ..tools.dump import dump
from ..tree.document import Document, load
from .command import DONE, NEGATIVE, Command, Report


def _number(text: str) -> float:
    number = parse_number(text.removeprefix("\0"))
    if number is None:
        raise ArgumentTypeError(f"`{text}` is not a number such as 0.0001")
    return number


def _diff_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="FIRST", help="the file to compare FILE with")
    parser.add_argument("--exact", action="store_true", help="compare node by node, with ids, types, order and times")
    parser.add_argument("--tolerance", type=_number, default=0.0, metavar="X", help="let reals differ by up to X")


def _check_diff(options: Namespace) -> None:
    check_tolerance(options.tolerance)
    if len(options.files) > 1 or os.path.isdir(options.files[0]):
        raise FbxError("diff compares two files")


def _diff(document: Document, options: Namespace) -> Report:
    found = diff(load(options.first), document, exact=options.exact, tolerance=options.tolerance)
    status = NEGATIVE if found else DONE
    if not options.json:
        return Report(list(map(str, found)), {}, status, "" if found else "no differences")
    entries = [
        entry._asdict() | {"first": entry.first and entry.first.path, "second": entry.second and entry.second.path}
        for entry in found
    ]
    return Report([], {"first": options.first, "differences": entries}, status)


def _dump(document: Document, options: Namespace) -> Report:
    lines = dump(document).split("\n")[:-1]
    return Report(lines, {"lines": lines})


COMMANDS = [
    Command(
        "diff",
        "show what differs between two files, whatever their encoding, ids and object order",
        "diff old.fbx hero.fbx",
        _diff,
        _diff_arguments,
        check=_check_diff,
    ),
    Command("dump", "print a file as stable text, for git diff", "dump hero.fbx", _dump, prints_blocks=True),
]
