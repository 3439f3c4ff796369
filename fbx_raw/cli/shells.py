"""What shells do to arguments. PowerShell 5.1 drops an empty one, and the double quotes inside one."""

import glob
import os
from argparse import Namespace

from ..errors import FbxError

EMPTY = "--empty"  # stands for an empty argument
EMPTY_ADVICE = f"for empty text write {EMPTY}, since PowerShell drops an empty argument"


def expanded(argument: str) -> list[str]:
    """Windows shells leave `*` and `?` to the program. Brackets are part of a name there."""
    has_wildcard = os.name == "nt" and ("*" in argument or "?" in argument) and not os.path.lexists(argument)
    return (has_wildcard and sorted(glob.glob(argument.replace("[", "[[]")))) or [argument]


def with_double_quotes(text: str) -> str:
    """ASCII FBX that has no double quotes may have single ones in their place."""
    return text if '"' in text else text.replace("'", '"')


def refuse_file_as(what: str, text: str, options: Namespace, may_be_folder: bool = False) -> None:
    """When an argument is lost, the first of several files moves into its place."""
    if options.verbatim or not text:
        return
    start = os.path.join(os.path.abspath(text), "")
    if any(os.path.join(os.path.abspath(file), "").startswith(start) for file in options.files):
        return  # nobody gives one file twice
    for path in expanded(text):
        is_file = path.lower().endswith((".fbx", ".json")) and os.path.isfile(path)
        if is_file or (not may_be_folder and _holds_fbx(path)):
            advice = f"{EMPTY_ADVICE}; if it is meant as {what}, put -- before the files"
            raise FbxError(
                f"{what} seems to be missing, since `{text}` is a {'file' if is_file else 'folder'}; {advice}"
            )


def _holds_fbx(folder: str) -> bool:
    return any(name.lower().endswith(".fbx") for _, _, names in os.walk(folder) for name in names)
