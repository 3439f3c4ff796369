"""Which files a batch works on, and where each is written."""

import glob
import os
from collections.abc import Callable
from typing import NamedTuple

from ..errors import FbxError
from ..tree.saving.files import fbx_files, identity


class BatchFile(NamedTuple):
    path: str
    output: str | None = None  # None to write in place
    mirrors: bool = False  # the output lies in a folder that may have to be made
    is_beside: bool = False  # nobody named the output, so a file that is already there gets a backup
    problem: str | None = None  # why this folder gives no files


def expanded(argument: str) -> list[str]:
    """Windows shells leave `*` and `?` to the program. Brackets are part of a name there."""
    has_wildcard = os.name == "nt" and ("*" in argument or "?" in argument) and not os.path.lexists(argument)
    return (has_wildcard and sorted(glob.glob(argument.replace("[", "[[]")))) or [argument]


def plan(arguments: list[str], output: str | None, output_name: Callable[[str], str]) -> tuple[list[BatchFile], bool]:
    """The files, each once, and whether the arguments can stand for several files."""
    paths = [path for argument in arguments for path in expanded(argument)]
    several = paths != arguments or len(paths) > 1 or os.path.isdir(paths[0])
    mirrors = output is not None and (several or os.path.isdir(output) or output.endswith(("/", os.sep)))
    if output and mirrors and os.path.isfile(output):
        raise FbxError("for several files, -o names a folder, but this is a file", file=output)

    files: dict[tuple[str, str | None], BatchFile] = {}
    for path in paths:
        for file in _files_under(path, output) if os.path.isdir(path) else [BatchFile(path)]:
            relative = os.path.basename(path) if file.path == path else os.path.relpath(file.path, path)
            destination = os.path.join(output, output_name(relative)) if output and mirrors else output
            if output is None and output_name(file.path) != file.path:
                file, destination = file._replace(is_beside=True), output_name(file.path)
            files.setdefault((identity(file.path), destination), file._replace(output=destination, mirrors=mirrors))
    _refuse_collisions(list(files.values()))
    return list(files.values()), several


def _files_under(folder: str, output: str | None) -> list[BatchFile]:
    errors: list[OSError] = []
    files = list(map(BatchFile, fbx_files(folder, output and identity(output), errors)))
    files += [BatchFile(error.filename, problem=f"the folder cannot be read: {error.strerror}") for error in errors]
    return files or [BatchFile(folder, problem="there is no .fbx file in this folder")]


def _refuse_collisions(files: list[BatchFile]) -> None:
    inputs = {identity(file.path) for file in files if file.output}
    writers: dict[str, BatchFile] = {}
    for file in files:
        if file.output is None or file.problem:
            continue
        destination = identity(file.output)
        if (other := writers.setdefault(destination, file)) is not file:
            raise FbxError(f"{other.path} and {file.path} would both be written to {file.output}")
        if destination in inputs and destination != identity(file.path):
            raise FbxError(f"writing {file.path} to {file.output} would replace another of the input files")
