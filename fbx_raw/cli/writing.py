"""The commands that edit: set, add, remove, fix and convert."""

import os
from argparse import ArgumentParser, Namespace

from ..errors import FbxError
from ..scene.space.units import PROGRAMS, UNITS
from ..tools.convert import check_request, convert
from ..tools.edit import TOP_LEVEL, add, remove, set_value
from ..tools.fix import fix, read_request
from ..tree.document import Document, is_json_path
from ..tree.journal import Change, Changes
from ..tree.lookup.paths import parse_path
from ..tree.saving.conversion import read_encoding
from .arguments import chosen, whole_number
from .command import Command, Report
from .json_values import json_change
from .shells import refuse_file_as, with_double_quotes

_FIX_OPTIONS = ("up", "front", "unit", "fps", "made_in")


def change_report(changes: list[Change], options: Namespace, most: int | None = None) -> Report:
    """With `most`, only the last ones are printed: a bake ends with the header's, which say the most."""
    notes, clips = (changes.notes, tuple(changes.clips)) if isinstance(changes, Changes) else ([], ())
    if options.json:
        fields = {"changes": [json_change(change) for change in changes]} | ({"notes": notes} if notes else {})
        return Report([], fields, clips=clips)
    hidden = max(0, len(changes) - most) if most else 0
    lines = [f"({hidden:,} changes before these; --json lists all)"] * bool(hidden) + list(map(str, changes[hidden:]))
    return Report(lines, {"count": len(changes)}, note="; ".join(notes), clips=clips)


def _path_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH")
    parser.add_argument("--all", action="store_true", help="allow the path to match several nodes")


def _set_arguments(parser: ArgumentParser) -> None:
    _path_arguments(parser)
    parser.add_argument("value", metavar="VALUE", help="values as 1,2,3; a lone string is taken whole")
    parser.add_argument("--at", type=whole_number(0), metavar="N", help="start at value or array element N, from 0")


def _check_set(options: Namespace) -> None:
    parse_path(options.path)
    refuse_file_as("the value", options.value, options)


def _set(document: Document, options: Namespace) -> Report:
    return change_report(set_value(document, options.path, options.value, at=options.at, all=options.all), options)


def _add_arguments(parser: ArgumentParser) -> None:
    _path_arguments(parser)
    parser.add_argument("text", metavar="TEXT", help="the new nodes, as ASCII FBX; 'single quotes' do for \"double\"")


def _add(document: Document, options: Namespace) -> Report:
    return change_report(add(document, options.path, with_double_quotes(options.text), all=options.all), options)


def _remove_arguments(parser: ArgumentParser) -> None:
    _path_arguments(parser)
    parser.add_argument("--raw", action="store_true", help="remove an object alone, leaving what refers to it")


def _remove(document: Document, options: Namespace) -> Report:
    return change_report(remove(document, options.path, all=options.all, raw=options.raw), options)


def _fix_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--up", metavar="AXIS", help="the axis that points up in the data: X, Y, Z, -X, -Y or -Z")
    parser.add_argument("--front", metavar="AXIS", help="the axis that the model faces")
    parser.add_argument("--unit", help=f"what 1 means in the data: {', '.join(UNITS)} or a number of centimeters")
    parser.add_argument("--fps", help="frames per second; no key moves")
    parser.add_argument("--made-in", metavar="PROGRAM", help=f"take the axes and unit of {', '.join(PROGRAMS)}")


def _fix(document: Document, options: Namespace) -> Report:
    return change_report(fix(document, **chosen(options, _FIX_OPTIONS)), options)


def _convert_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--to", metavar="ENCODING", help="binary, ascii or json; JSON goes to NAME.json")
    parser.add_argument("--version", type=whole_number(0), metavar="N", help="7100, 7200 and so on to 7700")


def _check_convert(options: Namespace) -> None:
    if options.to is None and options.output and is_json_path(options.output):
        options.to = "json"
    check_request(options.to, options.version)
    options.to = options.to and read_encoding(options.to)
    if options.to in ("binary", "ascii") and options.output and is_json_path(options.output):
        raise FbxError(f"a file of this name would not be taken for {options.to}", file=options.output)


def _converted_name(name: str, options: Namespace) -> str:
    if options.to is None or (options.to == "json") == is_json_path(name):
        return name
    return os.path.splitext(name)[0] + (".json" if options.to == "json" else ".fbx")


def _convert(document: Document, options: Namespace) -> Report:
    return change_report(convert(document, to=options.to, version=options.version), options)


COMMANDS = [
    Command(
        "set",
        "change the values at a path",
        'set "Objects/Model[Cube]/Properties70/P[Lcl Translation]" "0,1.5,0" hero.fbx',
        _set,
        _set_arguments,
        check=_check_set,
        reads_little=True,
        writes=True,
    ),
    Command(
        "add",
        "insert nodes, given as ASCII FBX, under a path (/ for the top level)",
        """add "Objects/Model[Cube]/Properties70" "P: 'Health', 'int', 'Integer', 'U',100" hero.fbx""",
        _add,
        _add_arguments,
        check=lambda options: options.path == TOP_LEVEL or parse_path(options.path),
        writes=True,
    ),
    Command(
        "remove",
        "delete the node at a path; an object takes along what only it used",
        'remove "Objects/Model[Cube]/Properties70/P[Lcl Translation]" hero.fbx',
        _remove,
        _remove_arguments,
        check=lambda options: parse_path(options.path),
        writes=True,
    ),
    Command(
        "fix",
        "rewrite the header only, to say what the data really is",
        "fix --up Z --unit cm hero.fbx",
        _fix,
        _fix_arguments,
        check=lambda options: read_request(**chosen(options, _FIX_OPTIONS)),
        reads_little=True,
        writes=True,
    ),
    Command(
        "convert",
        "change the encoding or the version",
        "convert --to binary --version 7400 hero.fbx",
        _convert,
        _convert_arguments,
        check=_check_convert,
        writes=True,
        output_name=_converted_name,
    ),
]
