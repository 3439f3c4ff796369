"""File paths as an FBX holds them, which may come from any system, and the files that they lead to on this one."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from ...escapes import printable
from ...tree.document import Document, PathLike
from ...tree.rollback import on_failure
from ..objects import SceneObject

_ROOT = re.compile(r"[A-Za-z]:|/|[A-Za-z]+://")
# Shares, Windows device paths, and the folders in which Unix mounts a host as soon as it is named.
_REMOTE = re.compile(r"//|/\?\?/|[A-Za-z]{2,}://|/(net|network|smb|afs|nfs|cifs)/", re.IGNORECASE)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|\Z)", re.IGNORECASE)
_NETWORK_DRIVE = 4
# A drive, a share with its host, or a climb: all that comes before the folders.
_BEFORE_FOLDERS = re.compile(r"(?:.*/)?\.\./|(?://[?.]/UNC/|(?:[A-Za-z]{2,}:)?//)[^/]*/[^/]*/|[A-Za-z]:", re.DOTALL)
_MOST_FOLDERS = 16
TILES, FIRST_TILE = "<UDIM>", "1001"  # a name with the former stands for a set of numbered images


def with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def is_absolute(path: str) -> bool:
    return _ROOT.match(with_slashes(path)) is not None


def file_name(path: str) -> str:
    name = with_slashes(path).rpartition("/")[2]
    return name[2:] if name[1:2] == ":" and _ROOT.match(name) else name


def first_tile(path: PathLike) -> str:
    """Or the path itself, if it is that of one file."""
    return os.fspath(path).replace(TILES, FIRST_TILE)


def path_key(path: str) -> str:
    """Equal for all spellings: Windows ignores letter case, and macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", path and posixpath.normpath(with_slashes(path))).casefold()


def tails(path: str) -> list[str]:
    """The file's name, then that with one folder, with two, and so on."""
    text = with_slashes(path)
    start = _BEFORE_FOLDERS.match(text)
    parts = [part for part in text[start.end() if start else 0 :].split("/") if part not in ("", ".")]
    return ["/".join(parts[-count:]) for count in range(1, min(len(parts), _MOST_FOLDERS + 1) + 1)]


def safe_name(name: str) -> str:
    """A name that is one plain file on any system; empty if nothing is left."""
    name = re.sub(r'[\\/:*?"<>|]', "_", printable(name)).strip(". ")
    name = name.encode()[-200:].decode(errors="ignore")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def local_path(stored: str, folder: Path | None, named: Iterable[Path] = ()) -> Path | None:
    """Where the path leads on this machine. None if it is another system's, or could lead to a network share.

    The user has chosen `folder`, from which it starts, and the `named` ones, so those may be on a share.
    """
    place = _local_place(stored, folder, named)
    return Path(place) if place else None


def _local_place(stored: str, folder: Path | None, named: Iterable[Path]) -> str | None:
    """As text, since most places that are tried hold no file, and a `Path` takes longer to make than that to see."""
    text = with_slashes(stored)
    if not text or "\0" in text:
        return None
    if not _ROOT.match(text):
        if folder is None:
            return None
        text = os.path.join(folder, text)
    elif not os.path.isabs(text):
        return None
    place = os.path.normpath(text)
    if not _is_remote(place):
        return place
    chosen = (Path(os.path.normpath(one)) for one in (folder, *named) if one)
    return place if any(_opens_share(one, Path(place)) for one in chosen) else None


def _opens_share(folder: Path, path: Path) -> bool:
    """A folder such as `/` holds every share, and names none."""
    is_within = path.drive.lower() == folder.drive.lower() if path.drive else path.is_relative_to(folder)
    return is_within and bool(folder.drive or (folder.name and _is_remote(os.fspath(folder))))


def _is_remote(place: str) -> bool:
    return bool(_REMOTE.match(place.replace(os.sep, "/"))) or _is_network_drive(os.path.splitdrive(place)[0])


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def relative_to_file(stored: str, file: str) -> str:
    """The way from the file's folder to `stored`. Empty unless both are full paths on one drive, of any system."""
    stored, file = with_slashes(stored), with_slashes(file)
    if not (is_absolute(stored) and stored.partition("/")[0] == file.partition("/")[0] and is_absolute(file)):
        return ""
    return posixpath.relpath(f"/{stored}", posixpath.dirname(f"/{file}"))


def _is_network_drive(drive: str) -> bool:
    if not drive:
        return False
    import ctypes

    return bool(getattr(ctypes, "windll").kernel32.GetDriveTypeW(drive + "\\") == _NETWORK_DRIVE)  # noqa: B009


class KnownPlaces:
    """What the work on a document has learned about the disk, which its next steps must go by."""

    def __init__(self) -> None:
        self.named: set[Path] = set()  # folders that the user has named, and that may so be opened on a share
        self.planned: dict[Path, bytes] = {}  # files that a dry run would have written
        self.repointed: set[SceneObject] = set()  # objects whose paths now start from where the document will be saved

    def plan(self, path: Path, data: bytes) -> bool:
        """False if another file is planned there."""
        if path not in self.planned:
            self.planned[path] = data
            on_failure(lambda: self.planned.pop(path, None))
        return self.planned[path] == data

    def repoint(self, objects: list[SceneObject]) -> None:
        added = set(objects) - self.repointed
        self.repointed |= added
        on_failure(lambda: self.repointed.difference_update(added))

    def has_file(self, path: PathLike) -> bool:
        return bool(self.planned and Path(path) in self.planned) or os.path.isfile(first_tile(path))


def known_places(document: Document) -> KnownPlaces:
    places = document.cache.get(KnownPlaces)
    if not isinstance(places, KnownPlaces):
        places = document.cache[KnownPlaces] = KnownPlaces()
    return places


def saved_at(document: Document, destination: PathLike | None) -> Path | None:
    """The file from which the document's paths will start."""
    if not destination:
        return document.path
    fbx = Path(os.path.abspath(destination))
    known_places(document).named.add(fbx.parent)
    return fbx


def found_file(document: Document, paths: Sequence[str], fbx: Path | None) -> Path | None:
    """Where importers look: by each path, and by name beside the FBX and in its `.fbm` folder."""
    name = next(filter(None, map(file_name, paths)), "")
    return file_at(document, paths, fbx) or file_named(document, name, fbx)


def file_named(document: Document, name: str, fbx: Path | None) -> Path | None:
    return file_at(document, [name, f"{fbx.stem}.fbm/{name}"], fbx) if fbx and name else None


def file_at(document: Document, paths: Sequence[str], fbx: Path | None) -> Path | None:
    """The first file that one of the paths leads to."""
    known = known_places(document)
    named, folder = [*known.named, _folder_of(document.path)] if document.path else known.named, fbx and _folder_of(fbx)
    for stored in dict.fromkeys(paths):
        if (place := _local_place(stored, folder, named)) and known.has_file(place):
            return Path(place)
    return None


@lru_cache(maxsize=4)
def _folder_of(fbx: Path) -> Path:
    return fbx.parent
