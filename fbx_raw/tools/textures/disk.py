"""The files on disk behind textures: finding, reading and extracting them."""

import itertools
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ...errors import FbxError
from ...progress import checkpoint
from ...scene.media.formats import has_media_ending, is_media, with_any_image_ending, with_fitting_ending
from ...scene.media.images import Image, is_same_file, read_file
from ...scene.media.paths import FIRST_TILE, TILES, first_tile, known_places, path_key, safe_name, tails
from ...tree.document import Document
from ...tree.saving import files


def read_medium(document: Document, path: Path) -> bytes | None:
    """The file's bytes, if both its name and its first bytes are those of one image or video."""
    data = read_file(document, path) if TILES not in str(path) and has_media_ending(os.path.realpath(path)) else b""
    return data if is_media(data) else None


class Search:
    """A search of a folder: by the whole name, and failing that by the name with any other image ending."""

    def __init__(self, document: Document, folder: Path, images: list[Image]) -> None:
        if not os.path.isdir(folder):
            raise FbxError("this is not a folder", file=os.fspath(folder))
        self._document = document
        planned = (path for path in known_places(document).planned if path.is_relative_to(folder))
        paths = sorted({*_files_under(folder, {_loose_key(image.name) for image in images}), *planned})
        self._named: dict[str, list[Path]] = defaultdict(list)
        for path in paths:
            self._named[path_key(path.name)].append(path)
        self._best = _best_files(images, paths, path_key)
        # A file that is one image's under its own name does not stand in for another.
        taken = {image.file for image in images}.union(*self._best.values())
        self._best = _best_files(images, [path for path in paths if path not in taken], _loose_key) | self._best

    def file_for(self, image: Image) -> Path | None:
        """The image's file, or None if there is none or different ones fit equally well."""
        if known := image.file:
            named = sorted(self._named[path_key(image.name)], key=lambda path: path != known)
            return next((path for path in named if is_same_file(self._document, path, known)), None)
        best = self._best.get(image)
        return best[0] if best and all(is_same_file(self._document, best[0], other) for other in best) else None

    def why_not(self, image: Image) -> str:
        if best := None if image.file else self._best.get(image):
            endings = " or ".join(sorted({path.suffix.lower() for path in best}))
            is_exact = endings == os.path.splitext(image.name)[1].lower()
            return f"{len(best)} different files have that name" + ("" if is_exact else f", ending in {endings}")
        is_named = any(_loose_key(name) == _loose_key(image.name) for name, paths in self._named.items() if paths)
        return "what has that name there may be another image" if is_named else "not found"


def _best_files(images: list[Image], paths: list[Path], key_of: Callable[[str], str]) -> dict[Image, list[Path]]:
    """A file goes to the image whose stored folders agree furthest with its own."""
    owners = defaultdict(list)
    for image in images:
        for key in set(map(key_of, [image.name, *tails(image.file.as_posix() if image.file else image.origin)])):
            owners[key].append(image)
    matches: dict[Image, dict[int, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        longest = max((key for key in map(key_of, tails(path.as_posix())) if key in owners), key=len, default="")
        if len(owners.get(longest, ())) == 1:
            matches[owners[longest][0]][len(longest)].append(path)
    return {image: by_length[max(by_length)] for image, by_length in matches.items()}


def _loose_key(path: str) -> str:
    return with_any_image_ending(path_key(path))


def _files_under(folder: Path, wanted: set[str]) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        checkpoint()
        names += [TILES.join(name.rsplit(FIRST_TILE, 1)) for name in names if FIRST_TILE in name]
        paths = (Path(parent, name) for name in names if _loose_key(name) in wanted)
        yield from (path for path in paths if os.path.isfile(first_tile(path)))


class Extraction:
    def __init__(self, document: Document, folder: Path, dry_run: bool) -> None:
        self._source, self._folder, self._dry_run = document.path, folder, dry_run
        self._known = known_places(document)
        self._paths: dict[tuple[str, bytes], Path] = {}
        self._used: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)

    def write(self, stored_name: str, data: bytes) -> Path:
        """Write the data under its own name, or a numbered one if another file has that, in any letter case."""
        name = with_fitting_ending(safe_name(stored_name), data) or "embedded.bin"
        (stem, ending), key = os.path.splitext(name), path_key(name)
        while (key, data) not in self._paths:
            number = next(self._numbers[key])
            path = self._folder / (f"{stem}.{number}{ending}" if number else name)
            if path_key(path.name) not in self._used and self._take(path, data):
                self._paths[key, data] = path
                self._used.add(path_key(path.name))
        return self._paths[key, data]

    def _take(self, path: Path, data: bytes) -> bool:
        if os.path.lexists(path):
            return not path.is_symlink() and files.holds(path, [data])
        nearest = next((folder for folder in path.parents if os.path.lexists(folder)), self._folder)
        if not os.path.isdir(nearest):
            raise FbxError("this is not a folder", file=os.fspath(nearest))
        if self._dry_run:
            return self._known.plan(path, data)
        return files.create(path, data, source=self._source)
