"""What a file's backups are called, and where they are kept."""

import itertools
import os
import re
import sys
from pathlib import Path

ENDING = re.compile(r"(?:\.([0-9]+))?~")


def free_name(name: str, folder: Path) -> Path:
    paths = (folder / (name + ("~" if number == 1 else f".{number}~")) for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def backups_beside(file: Path) -> list[Path]:
    """Oldest first."""
    start = os.path.normcase(file.name)
    found = [
        (int(match[1] or 1), file.with_name(name))
        for name in (os.listdir(file.parent) if file.parent.is_dir() else ())
        if name.endswith("~") and os.path.normcase(name).startswith(start)
        if (match := ENDING.fullmatch(name, len(start)))
    ]
    return [path for _, path in sorted(found) if path.is_file()]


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
