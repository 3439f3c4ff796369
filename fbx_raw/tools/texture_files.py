"""The files on disk behind textures: finding, reading and extracting them."""

import itertools
import os
import unicodedata
from pathlib import Path

from ..errors import FbxError
from ..progress import checkpoint
from ..scene.media import Medium
from ..scene.media_files import has_media_ending, is_media
from ..scene.stored_paths import safe_name, with_slashes
from ..tree import files


def files_by_name(folder: Path) -> dict[str, list[Path]]:
    if not os.path.isdir(folder):
        raise FbxError("this is not a folder", file=os.fspath(folder))
    found: dict[str, list[Path]] = {}
    for parent, _, names in os.walk(folder.absolute()):
        checkpoint()
        for name in names:
            found.setdefault(name_key(name), []).append(Path(parent, name))
    return found


def name_key(name: str) -> str:
    """Windows ignores letter case, and macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name).casefold()


def best_match(medium: Medium, candidates: list[Path]) -> Path | None:
    """The one whose folders agree furthest with the stored path. None if that leaves different files."""
    stored = name_key(with_slashes(medium.path or medium.relative_path)).split("/")[::-1]
    scores = {
        path: sum(itertools.takewhile(bool, map(str.__eq__, stored, map(name_key, path.parts[::-1]))))
        for path in sorted(candidates)
    }
    best = max(scores.values())
    first, *others = (path for path, score in scores.items() if score == best)
    return first if all(files.holds(other, [files.read(first)]) for other in others) else None


def read_medium(path: Path) -> bytes | None:
    """None unless both its name and its first bytes are those of an image or a video."""
    data = files.read(path) if has_media_ending(os.path.realpath(path)) else b""
    return data if is_media(data) else None


def extract_to(folder: Path, stored_name: str, data: bytes, dry_run: bool, taken: dict[Path, bytes]) -> Path:
    """Under its own name, or a numbered one if another file has that. `taken` holds those of this run."""
    stem, ending = os.path.splitext(safe_name(stored_name) or "embedded.bin")
    for number in itertools.count():
        path = folder / f"{stem}{f'.{number}' * bool(number)}{ending}"
        if path in taken or os.path.lexists(path):
            if taken.get(path) == data or (not path.is_symlink() and files.holds(path, [data])):
                break
        elif dry_run or files.create(path, data):
            break
    taken[path] = data
    return path
