"""Reading a file from a pipe, which only work that saves nothing can do."""

import os
import stat
import sys
from contextlib import suppress

from ..document import Document, PathLike, load, opened

STANDARD_INPUT = "-"


def is_pipe(path: PathLike) -> bool:
    if path == STANDARD_INPUT:
        return True
    with suppress(OSError, ValueError):  # `load` words these
        return stat.S_ISFIFO(os.stat(path).st_mode)
    return False


def load_file_or_pipe(path: PathLike, *, damaged: bool = False) -> Document:
    if not is_pipe(path):
        return load(path, damaged=damaged)
    if path == STANDARD_INPUT:
        return opened(sys.stdin.buffer.read(), path, damaged)
    with open(path, "rb") as pipe:
        return opened(pipe.read(), path, damaged)
