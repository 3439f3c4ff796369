"""Reading a tool's command line, and making up for what shells do to one.

PowerShell 5.1 drops an empty argument, and the double quotes inside one.
"""

import os
import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from itertools import pairwise
from typing import Any, NoReturn

from ..batch.files import expanded
from ..errors import FbxError
from ..options import Group, NodeText, Option, OtherDocument, StoredPath, Switch, Text, Values, Whole
from ..tool import Tool
from ..tree.saving.files import fbx_files, identity

PROGRAM = "fbx-raw"

_EMPTY = "--empty"  # stands for an empty argument
_EMPTY_ADVICE = f"for empty text write {_EMPTY}, since PowerShell drops an empty argument"
# argparse would take `-Y` or `-1,2` for an option. No real argument can hold this mark, which hides the dash.
_MARK = "\0"
_NEGATIVE_VALUE = re.compile(r"-(\.?[0-9]|[xyz]\Z|inf|nan)", re.IGNORECASE)
_JOBS = Whole("work on N files at a time; by default, large folders use several cores", lowest=1).bound("jobs", None)
_RULES = f"""A folder stands for the .fbx files under it. {_EMPTY} stands for an empty argument.
Exit status: 0 if done; 1 if nothing matched, the files differ or a file fails `check`; 2 after an error."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FbxError(f"{message.replace(_MARK, '')}; see `{self.prog} --help`")


def overview(tools: list[Tool]) -> str:
    listing = "\n".join(
        f"  {tool.name:<11} {tool.summary[:1].lower()}{tool.summary[1:-1]}\n{'':<16}{PROGRAM} {tool.example}"
        for tool in tools
    )
    return (
        f"usage: {PROGRAM} COMMAND [options] FILE...\n\n"
        "Inspect and fix FBX files without importing them. Every byte that a fix does not need stays as it was.\n\n"
        f"commands, each with an example:\n{listing}\n\n"
        f"{_RULES}\n`{PROGRAM} COMMAND --help` lists a command's options; `{PROGRAM} --version` prints the version."
    )


def parse(tool: Tool, arguments: list[str]) -> tuple[dict[str, Any], Namespace]:
    """The tool's own options, and those that every command has."""
    options_end = arguments.index("--") if "--" in arguments else len(arguments)
    parser = _parser_for(tool, {word.partition("=")[0] for word in arguments[:options_end]})
    marked = [_MARK + word if _NEGATIVE_VALUE.match(word) else word for word in arguments[:options_end]]
    marked = [_MARK if word == _EMPTY else word for word in marked]
    marked += [_MARK + word for word in arguments[options_end + 1 :]]
    given = {name: _unmarked(value) for name, value in vars(parser.parse_intermixed_args(marked)).items()}
    if not given["files"]:
        took_file = any(word.lower().endswith(".fbx") for word in arguments)
        parser.error(f"an argument or the FILE is missing; {_EMPTY_ADVICE}" if took_file else "give a FILE or a folder")
    for option in (*tool.all_options.values(), _JOBS):
        if (text := given[option.name]) is None:
            continue
        try:
            given[option.name] = option.typed(option.mapped(text, _with_quotes_mended))
        except FbxError as error:
            parser.error(f"argument {flag_of(option)}: {error.cause}")
        # After `--`, the user has said that each argument is what it looks like.
        if tool.edits and "--" not in arguments:
            _refuse_lost_argument(tool, option, text, given["files"])
            _refuse_expanded_wildcard(option, text, arguments, given["files"])
        if isinstance(option, OtherDocument) and option.repeats:
            given[option.name] = _expanded_without(text, given["files"])
    if all(given[name] is None for name in (*tool.options, "output")):
        _refuse_if_idle(tool)
    return {name: given.pop(name) for name in tool.all_options}, Namespace(**given)


def _expanded_without(patterns: list[str], files: list[str]) -> list[str]:
    """Windows leaves a wildcard to the program. As with a folder, it does not stand for the files in work."""
    own = set(map(identity, files))
    return [path for one in patterns for path in expanded(one) if path == one or identity(path) not in own]


def _refuse_if_idle(tool: Tool) -> None:
    """A tool's own refusal serves scripts too, so it shows no flags."""
    try:
        tool.checked({})
    except FbxError as error:
        raise FbxError(f"{error.cause}; for example, `{PROGRAM} {tool.example}`") from None


def _parser_for(tool: Tool, flags: set[str]) -> _Parser:
    """An argument that one of the given `flags` stands in for is left out, or it would take the first file."""
    parser = _Parser(
        prog=f"{PROGRAM} {tool.name}",
        description=tool.summary,
        epilog=f"example:\n  {PROGRAM} {tool.example}\n\n{_RULES}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    for option in tool.all_options.values():
        if option.is_positional and option.unless and flag_of(tool.options[option.unless]) in flags:
            parser.set_defaults(**{option.name: None})
        else:
            _add_option(parser, option)
    add("files", nargs="*", default=[], metavar="FILE", help="the FBX file to work on")
    parser.set_defaults(output=None, dry_run=False, no_backup=False, force=False, verbose=False)
    if tool.edits:
        add(
            "-o",
            "--output",
            metavar="PATH",
            help="write the result here, and leave FILE as it is; for several files, give a folder",
        )
        add("--dry-run", action="store_true", help="print the changes and write nothing")
        add("--no-backup", action="store_true", help="do not keep the previous file as NAME.fbx~")
        add("--force", action="store_true", help="save even if another program changed the file meanwhile")
        add("--verbose", action="store_true", help="print every change, and not a summary of many")
    add("--json", action="store_true", help="print a JSON list with one entry per file")
    _add_option(parser, _JOBS)
    add("--print-to", metavar="FILE", help="print to this file instead of standard output")
    return parser


def _add_option(parser: ArgumentParser, option: Option) -> None:
    help = option.help + (f": {option.hint}" if option.hint else "")
    if isinstance(option, NodeText):
        help += "; 'single quotes' do for \"double\""
    settings: dict[str, Any] = {"help": help.replace("%", "%%"), "metavar": metavar_of(option)}
    if isinstance(option, Switch):
        settings = {"help": settings["help"], "action": "store_true", "default": None}
    elif isinstance(option, Group):
        settings |= {"nargs": len(option.parts), "metavar": tuple(map(metavar_of, option.parts.values()))}
    if option.repeats:
        settings["action"] = "append"
    if option.is_positional:
        parser.add_argument(option.name, **settings)
    else:
        parser.add_argument(flag_of(option), dest=option.name, required=option.is_required, **settings)


def flag_of(option: Option) -> str:
    return metavar_of(option) if option.is_positional else "--" + option.key.replace("_", "-")


def metavar_of(option: Option) -> str:
    return option.metavar or option.key.upper()


def _unmarked(value: Any) -> Any:
    if isinstance(value, list):
        return [_unmarked(item) for item in value]
    return value.removeprefix(_MARK) if isinstance(value, str) else value


def _with_quotes_mended(option: Option, text: Any) -> Any:
    if isinstance(option, StoredPath) and '"' in text:
        raise FbxError("a path holds no quote; on Windows, leave out a backslash that ends a quoted argument")
    return text.replace("'", '"') if isinstance(option, NodeText) and '"' not in text else text


def _refuse_lost_argument(tool: Tool, option: Option, text: Any, files: list[str]) -> None:
    """When the text before the files is lost, the first of several files moves into its place."""
    if isinstance(option, Group):
        option, text = [*option.parts.values()][-1], (text[-1] if option.repeats else text)[-1]
    elif [option] != [each for each in tool.options.values() if each.is_positional][-1:]:
        return
    if not (isinstance(option, Text) and text):
        return
    start = os.path.join(os.path.abspath(text), "")
    if any(os.path.join(os.path.abspath(file), "").startswith(start) for file in files):
        return  # nobody gives one file twice
    may_be_folder = isinstance(option, StoredPath) and not any(map(os.path.isdir, files))
    for path in expanded(text):
        is_file = path.lower().endswith((".fbx", ".json")) and os.path.isfile(path)
        if is_file or (not may_be_folder and any(fbx_files(path, None, []))):
            what = "the value" if isinstance(option, Values) else metavar_of(option)
            kind = "file" if is_file else "folder"
            advice = f"{_EMPTY_ADVICE}; if it is meant as {what}, put -- before the files"
            raise FbxError(f"{what} seems to be missing, since `{text}` is a {kind}; {advice}")


def _refuse_expanded_wildcard(option: Option, texts: Any, arguments: list[str], files: list[str]) -> None:
    """A shell makes several words of `--from clips/*.fbx`, and all but the first would be edited."""
    if not (isinstance(option, OtherDocument) and option.repeats and len(files) > 1):
        return
    for word, following in pairwise(arguments):
        are_neighbors = os.path.dirname(word) == os.path.dirname(following) and os.path.isfile(word)
        if word in texts and following in files and are_neighbors:
            raise FbxError(
                f"{flag_of(option)} takes one argument, so `{following}` would be edited; give a folder, "
                "repeat the option, or put -- before the files to edit"
            )
