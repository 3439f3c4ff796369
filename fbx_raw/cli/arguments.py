"""Reading the command line."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any, NoReturn

from ..errors import FbxError
from .command import Command
from .shells import EMPTY, EMPTY_ADVICE

PROGRAM = "fbx-raw"

# argparse would take `-Y` or `-1,2` for an option. No real argument can hold this mark, which hides the dash.
_MARK = "\0"
_NEGATIVE_VALUE = re.compile(r"-(\.?[0-9]|[xyz]\Z|inf|nan)", re.IGNORECASE)

_RULES = f"""A folder stands for the .fbx files under it. {EMPTY} stands for an empty argument.
Exit status: 0 done, 1 nothing matched, the files differ or check found errors, 2 an error."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FbxError(f"{message.replace(_MARK, '')}; see `{self.prog} --help`")


def overview(commands: list[Command]) -> str:
    listing = "\n".join(
        f"  {command.name:<10}{command.summary}\n{'':<14}{PROGRAM} {command.example}" for command in commands
    )
    return (
        f"usage: {PROGRAM} COMMAND [options] FILE...\n\n"
        "Inspect and edit the raw node tree of FBX files, keeping every untouched byte.\n\n"
        f"commands, each with an example:\n{listing}\n\n"
        f"{_RULES}\n`{PROGRAM} COMMAND --help` lists a command's options; `{PROGRAM} --version` prints the version."
    )


def parse(command: Command, arguments: list[str]) -> Namespace:
    parser = _Parser(
        prog=f"{PROGRAM} {command.name}",
        description=command.summary[0].upper() + command.summary[1:] + ".",
        epilog=f"example:\n  {PROGRAM} {command.example}\n\n{_RULES}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    parser.add_argument("files", nargs="*", default=[], metavar="FILE")
    if command.writes:
        parser.add_argument("-o", "--output", metavar="PATH", help="write here instead; a folder for several files")
        parser.add_argument("--dry-run", action="store_true", help="print the changes and write nothing")
        parser.add_argument("--no-backup", action="store_true", help="do not keep the previous file as NAME.fbx~")
        parser.add_argument(
            "--force", action="store_true", help="save even if another program changed the file meanwhile"
        )
    parser.add_argument("--json", action="store_true", help="print a JSON list with one entry per file")
    parser.add_argument("--jobs", type=whole_number(1), default=1, metavar="N", help="work on N files at a time")
    parser.add_argument("--print-to", metavar="FILE", help="print to this file instead of standard output")

    options_end = arguments.index("--") if "--" in arguments else len(arguments)
    marked = [_MARK + word if _NEGATIVE_VALUE.match(word) else word for word in arguments[:options_end]]
    marked = [_MARK if word == EMPTY else word for word in marked]
    marked += [_MARK + word for word in arguments[options_end + 1 :]]
    options = parser.parse_intermixed_args(marked)
    if not options.files:
        took_file = any(word.lower().endswith(".fbx") for word in arguments)
        parser.error(f"an argument or the FILE is missing; {EMPTY_ADVICE}" if took_file else "give a FILE or a folder")
    # After `--`, the user has said that each argument is what it looks like.
    return Namespace(verbatim="--" in arguments, **{name: _unmarked(value) for name, value in vars(options).items()})


def chosen(options: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    """These options, as keywords for a tool."""
    return {name: getattr(options, name) for name in names}


def whole_number(lowest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch("[0-9]{1,18}", text) or int(text) < lowest:
            raise ArgumentTypeError(f"`{text}` is not a whole number from {lowest} up")
        return int(text)

    return read


def _unmarked(value: Any) -> Any:
    if isinstance(value, list):
        return [_unmarked(item) for item in value]
    return value.removeprefix(_MARK) if isinstance(value, str) else value
