"""File paths as an FBX holds them, which may come from any system."""

import os
import posixpath
import re
from pathlib import Path

from ..escapes import printable

_ROOT = re.compile(r"[A-Za-z]:|/|[A-Za-z]+://")
# Shares, Windows device paths, and the folders in which Unix mounts a host as soon as it is named.
_REMOTE = re.compile(r"//|/\?\?/|[A-Za-z]{2,}://|/(net|network|smb|afs|nfs|cifs)/", re.IGNORECASE)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|\Z)", re.IGNORECASE)
_NETWORK_DRIVE = 4


def with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def is_absolute(path: str) -> bool:
    return _ROOT.match(with_slashes(path)) is not None


def file_name(path: str) -> str:
    return re.sub(r"\A[A-Za-z]:", "", posixpath.basename(with_slashes(path)))


def safe_name(name: str) -> str:
    """A name that is one plain file on any system; empty if nothing is left."""
    name = re.sub(r'[\\/:*?"<>|]', "_", printable(name)).strip(". ")
    name = name.encode()[-200:].decode(errors="ignore")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def local_path(stored: str, folder: Path | None) -> Path | None:
    """Where the path leads on this machine. None if it is another system's, or could lead to a network share."""
    text = with_slashes(stored)
    if not text or "\0" in text or _REMOTE.match(text):
        return None
    if not is_absolute(text):
        if folder is None:
            return None
        text = os.path.join(folder, text)
    elif not os.path.isabs(text):
        return None
    path = Path(os.path.normpath(text))
    # The user has opened the FBX from its own share.
    is_beside = folder is not None and (path.is_relative_to(folder) or (path.drive and path.drive == folder.drive))
    return path if is_beside or not (_REMOTE.match(path.as_posix()) or _is_network_drive(path.drive)) else None


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _is_network_drive(drive: str) -> bool:
    if not drive:
        return False
    import ctypes

    return bool(getattr(ctypes, "windll").kernel32.GetDriveTypeW(drive + "\\") == _NETWORK_DRIVE)  # noqa: B009
