"""What a file's backups are called, and where they are kept."""

import itertools
import os
import re
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

ENDING = re.compile(r"(?:\.([0-9]+))?~")
# Tells one run over many files from another. Within one, a folder is listed only once.
current_run: ContextVar[bytes | None] = ContextVar("current_run", default=None)


def free_name(name: str, folder: Path) -> Path:
    return next(path for path in map(folder.joinpath, _names_for(name)) if not os.path.lexists(path))


def _names_for(name: str) -> Iterator[str]:
    return (name + ("~" if number == 1 else f".{number}~") for number in itertools.count(1))


def backups_beside(file: Path) -> list[Path]:
    """Oldest first."""
    start, folder, run = os.path.normcase(file.name), file.parent, current_run.get()
    listed = _listed_once(folder, run) if run else _listed(folder)
    # A backup that was made since then took the first free name.
    newer = itertools.takewhile(lambda name: os.path.lexists(folder / name), _names_for(file.name))
    names = {os.path.normcase(name): name for name in newer} | {
        key: listed[key] for key in listed if key.startswith(start)
    }
    found = [
        (int(match[1] or 1), folder / name) for name in names.values() if (match := ENDING.fullmatch(name, len(start)))
    ]
    return [path for _, path in sorted(found) if path.is_file()]


def _listed(folder: Path) -> dict[str, str]:
    """The names that may be a backup's, by how the system compares them."""
    return {os.path.normcase(name): name for name in (os.listdir(folder) if folder.is_dir() else ()) if name[-1] == "~"}


@lru_cache(maxsize=8)
def _listed_once(folder: Path, _run: bytes) -> dict[str, str]:
    return _listed(folder)


def private_folder(file: Path) -> Path:
    """The user's own place for the backups of the files in this one's folder, for when they must not be shared."""
    import hashlib

    if sys.platform == "win32":
        home = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
    elif sys.platform == "darwin":
        home = Path.home() / "Library" / "Application Support"
    else:
        home = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    digest = hashlib.sha256(os.fsencode(os.path.normcase(file.parent))).hexdigest()
    return Path(home, "fbx-raw", "backups", f"{file.parent.name[:40]}-{digest[:8]}").absolute()


def shown(backup: Path, file: str | os.PathLike[str]) -> str:
    """Its name, or if it is not beside the file, its whole path."""
    return backup.name if backup.parent == Path(os.path.realpath(file)).parent else str(backup)
