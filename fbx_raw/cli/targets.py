"""Which files a command works on, and where each is written."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..errors import FbxError
from ..tree.saving.files import identity
from .shells import expanded


class Target(NamedTuple):
    file: str
    output: str | None = None  # None to write in place
    mirrors: bool = False  # the output lies in a folder that may have to be made
    is_beside: bool = False  # nobody named the output, so a file that is already there gets a backup
    problem: str | None = None  # why this folder gives no files


def plan(arguments: list[str], output: str | None, output_name: Callable[[str], str]) -> tuple[list[Target], bool]:
    """The targets, each file once, and whether the arguments can stand for several files."""
    paths = [path for argument in arguments for path in expanded(argument)]
    several = paths != arguments or len(paths) > 1 or os.path.isdir(paths[0])
    if output == "" or "-" in (output, *paths):
        raise FbxError("give the path of a file; standard input and output cannot hold the FBX")
    mirrors = output is not None and (several or os.path.isdir(output) or output.endswith(("/", os.sep)))
    if output and mirrors and os.path.isfile(output):
        raise FbxError("for several files, -o names a folder, but this is a file", file=output)

    targets: dict[tuple[str, str | None], Target] = {}
    for path in paths:
        for target in _targets_under(path, output) if os.path.isdir(path) else [Target(path)]:
            relative = os.path.basename(path) if target.file == path else os.path.relpath(target.file, path)
            destination = os.path.join(output, output_name(relative)) if output and mirrors else output
            if output is None and output_name(target.file) != target.file:
                target, destination = target._replace(is_beside=True), output_name(target.file)
            targets.setdefault(
                (identity(target.file), destination), target._replace(output=destination, mirrors=mirrors)
            )
    _refuse_collisions(list(targets.values()))
    return list(targets.values()), several


def _targets_under(folder: str, output: str | None) -> list[Target]:
    errors: list[OSError] = []
    targets = list(map(Target, _fbx_files(folder, output and identity(output), errors)))
    targets += [Target(error.filename, problem=f"the folder cannot be read: {error.strerror}") for error in errors]
    return targets or [Target(folder, problem="there is no .fbx file in this folder")]


def _fbx_files(folder: str, output_folder: str | None, errors: list[OSError]) -> Iterator[str]:
    for parent, subfolders, names in os.walk(folder, onerror=errors.append):
        # What an earlier run wrote to an output folder inside this one is no input.
        subfolders[:] = sorted(name for name in subfolders if identity(os.path.join(parent, name)) != output_folder)
        for name in sorted(names):
            # macOS keeps a file's attributes in `._NAME` on drives that have no room for them.
            if name.lower().endswith(".fbx") and not name.startswith("._"):
                yield os.path.join(parent, name)


def _refuse_collisions(targets: list[Target]) -> None:
    inputs = {identity(target.file) for target in targets if target.output}
    writers: dict[str, Target] = {}
    for target in targets:
        if target.output is None or target.problem:
            continue
        destination = identity(target.output)
        if (other := writers.setdefault(destination, target)) is not target:
            raise FbxError(f"{other.file} and {target.file} would both be written to {target.output}")
        if destination in inputs and destination != identity(target.file):
            raise FbxError(f"writing {target.file} to {target.output} would replace another of the input files")
