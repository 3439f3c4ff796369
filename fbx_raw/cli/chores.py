"""The commands for textures, names, takes, scrubbing and recipes."""

import os
from argparse import ArgumentParser, Namespace

from ..errors import FbxError
from ..escapes import unescape
from ..tools.apply import apply, load_recipe
from ..tools.renaming import rename, rename_pattern
from ..tools.scrub import scrub
from ..tools.takes import takes
from ..tools.textures import check_textures, textures
from ..tree.document import Document
from ..tree.journal import Changes
from ..view.listings import take_line, texture_lines
from .arguments import chosen
from .command import Command, Report
from .shells import refuse_file_as
from .writing import change_report

_TEXTURE_OPTIONS = ("replace", "search", "extract", "unembed", "embed", "relative")
_MOST_PRINTED = 20
_TAKE_OPTIONS = ("rename", "keep", "drop", "split")


def _textures_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--replace", nargs=2, metavar=("OLD", "NEW"), help="replace the start of paths")
    parser.add_argument("--search", metavar="DIR", help="find missing files by name under this folder")
    parser.add_argument("--extract", metavar="DIR", help="write embedded files to this folder")
    parser.add_argument("--unembed", action="store_true", help="extract, by default to NAME.fbm, and point there")
    parser.add_argument("--embed", action="store_true", help="put the images and videos into the file")
    parser.add_argument("--relative", action="store_true", help="make every path relative to the file")


def _check_textures(options: Namespace) -> None:
    check_textures(**chosen(options, _TEXTURE_OPTIONS))
    if options.replace:
        refuse_file_as("NEW", options.replace[1], options, may_be_folder=not any(map(os.path.isdir, options.files)))
        if '"' in "".join(options.replace):
            raise FbxError("a path holds no quote; on Windows, leave out a backslash that ends a quoted argument")


def _textures(document: Document, options: Namespace) -> Report:
    found = textures(
        document, **chosen(options, _TEXTURE_OPTIONS), destination=options.destination, dry_run=options.dry_run
    )
    if isinstance(found, Changes):
        return change_report(found, options)
    entries = [entry._asdict() | {"file": entry.file and str(entry.file), "node": entry.node.path} for entry in found]
    return Report([line for entry in found for line in texture_lines(entry)], {"textures": entries}, is_listing=True)


def _rename_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW", help="--empty takes OLD out")
    parser.add_argument("--regex", action="store_true", help=r"OLD is a regular expression, and NEW may hold \1")
    parser.add_argument("--kind", help="only objects of this node name or subclass, such as Model or LimbNode")


def _check_rename(options: Namespace) -> None:
    rename_pattern(unescape(options.old), unescape(options.new), options.regex)
    refuse_file_as("NEW", options.new, options)


def _rename(document: Document, options: Namespace) -> Report:
    changes = rename(document, unescape(options.old), unescape(options.new), regex=options.regex, kind=options.kind)
    return change_report(changes, options)


def _takes_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rename", nargs=2, metavar=("OLD", "NEW"), help="{file} in NEW is the file's name")
    parser.add_argument("--keep", action="append", metavar="NAME", help="drop all others; * is a wildcard")
    parser.add_argument("--drop", action="append", metavar="NAME", help="drop it, with its layers and curves")
    parser.add_argument("--split", metavar="DIR", help="write one file for each take to this folder")


def _takes(document: Document, options: Namespace) -> Report:
    found = takes(document, **chosen(options, _TAKE_OPTIONS), dry_run=options.dry_run, backup=not options.no_backup)
    if isinstance(found, Changes):
        return change_report(found, options)
    return Report(list(map(take_line, found)), {"takes": [take._asdict() for take in found]}, is_listing=True)


def _load_recipe(options: Namespace) -> None:
    options.steps = load_recipe(options.recipe)


def _apply(document: Document, options: Namespace) -> Report:
    writing = {"destination": options.destination, "dry_run": options.dry_run, "backup": not options.no_backup}
    return change_report(apply(document, options.steps, **writing), options, _MOST_PRINTED)


COMMANDS = [
    Command(
        "textures",
        "list textures, mend their paths, or extract or embed their files",
        "textures --relative hero.fbx",
        _textures,
        _textures_arguments,
        check=_check_textures,
        writes=True,
    ),
    Command(
        "rename",
        "replace text in the names of objects, and wherever they are cited",
        "rename mixamorig: --empty hero.fbx",
        _rename,
        _rename_arguments,
        check=_check_rename,
        writes=True,
    ),
    Command(
        "takes",
        "list, rename, drop or split animation takes",
        'takes --rename "*" "{file}" hero.fbx',
        _takes,
        _takes_arguments,
        check=lambda options: refuse_file_as("NEW", options.rename[1] if options.rename else "", options),
        splits=lambda options: bool(options.split),
        writes=True,
    ),
    Command(
        "scrub",
        "remove user names, machine paths, authors and timestamps",
        "scrub hero.fbx",
        lambda document, options: change_report(scrub(document, destination=options.destination), options),
        writes=True,
    ),
    Command(
        "apply",
        "run a recipe's steps on each file: all of them, or none",
        "apply recipe.toml hero.fbx",
        _apply,
        lambda parser: parser.add_argument("recipe", metavar="RECIPE"),
        check=_load_recipe,
        writes=True,
        sums_up=True,
        splits=lambda options: any(step.get("split") for _, step in options.steps.steps),
    ),
]
