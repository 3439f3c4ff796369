"""The files on disk behind textures: finding, reading and extracting them."""

import itertools
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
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
    data = files.read(first) if others else b""
    return first if all(files.holds(other, [data]) for other in others) else None


def read_medium(path: Path) -> bytes | None:
    """None unless both its name and its first bytes are those of an image or a video."""
    data = files.read(path) if has_media_ending(os.path.realpath(path)) else b""
    return data if is_media(data) else None


class Extraction:
    def __init__(self, folder: Path, dry_run: bool) -> None:
        self._folder, self._dry_run = folder, dry_run
        self._paths: dict[tuple[str, bytes], Path] = {}
        self._numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)

    def write(self, stored_name: str, data: bytes) -> Path:
        """Under its own name, or a numbered one if another file has that."""
        name = safe_name(stored_name) or "embedded.bin"
        stem, ending = os.path.splitext(name)
        while (name, data) not in self._paths:
            number = next(self._numbers[name])
            path = self._folder / f"{stem}{f'.{number}' * bool(number)}{ending}"
            if os.path.lexists(path):
                is_ours = not path.is_symlink() and files.holds(path, [data])
            else:
                is_ours = self._dry_run or files.create(path, data)
            if is_ours:
                self._paths[name, data] = path
        return self._paths[name, data]
