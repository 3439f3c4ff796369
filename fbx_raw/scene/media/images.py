"""Telling which media mean one file, and giving them new paths so that different files keep different ones."""

import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from ...tree.document import Document
from ...tree.saving import files
from . import Medium, embedded_by_key
from .paths import file_at, file_name, file_named, first_tile, found_file, is_absolute, known_places, path_key, tails


class Image:
    """The media that mean one file, as they were when this was made."""

    def __init__(self, file: Path | None, is_embedded: bool, relative: str, full: str) -> None:
        self.media: list[Medium] = []
        self.file, self.is_embedded = file, is_embedded
        self.name, self.origin = file_name(relative) or file_name(full), full or relative

    def set_path(self, path: str) -> None:
        for medium in self.media:
            medium.set_paths(path, path)


def images_of(media: list[Medium], destination: Path | None) -> list[Image]:
    """A file that is found by its name alone is taken only if no other image has that name."""
    embedded = embedded_by_key(media)
    stated = [(medium, *medium.search_paths) for medium in media]
    # One scene often holds the full paths of several machines.
    relatives = {
        path_key(full): path_key(relative)
        for _, relative, full in stated
        if full and "/" in path_key(relative) and not is_absolute(relative)
    }
    images: dict[tuple[bool, object], Image] = {}
    for medium, relative, full in stated:
        is_embedded, stored = bool(embedded) and medium.key in embedded, path_key(full or relative)
        file = None if is_embedded else _file_by_path(medium, (relative, full), destination)
        key = is_embedded, medium.key if is_embedded else file or relatives.get(stored, stored)
        image = images.get(key) or images.setdefault(key, Image(file, is_embedded, relative, full))
        image.media.append(medium)
    names = Counter(path_key(image.name) for image in images.values())
    for image in images.values():
        if not (image.file or image.is_embedded) and names[path_key(image.name)] == 1:
            document = image.media[0].document
            image.file = file_named(document, image.name, destination) or file_named(
                document, image.name, document.path
            )
    return list(images.values())


def _file_by_path(medium: Medium, paths: tuple[str, str], destination: Path | None) -> Path | None:
    document = medium.document
    old = file_at(document, paths, document.path)
    new = old if destination == document.path else file_at(document, paths, destination)
    is_repointed = medium.objects[0] in known_places(document).repointed
    return new if new and (is_repointed or not old or is_same_file(document, old, new)) else old


def is_same_file(document: Document, first: Path, second: Path) -> bool:
    """Or a copy."""
    if first == second:
        return True
    planned = known_places(document).planned
    sizes = {len(planned[path]) if path in planned else os.path.getsize(first_tile(path)) for path in (first, second)}
    return len(sizes) == 1 and read_file(document, first) == read_file(document, second)


def read_file(document: Document, path: Path) -> bytes:
    """Or what a dry run would have written there."""
    planned = known_places(document).planned
    return planned[path] if path in planned else files.read(first_tile(path))


def distinct_paths(
    wanted: dict[Image, str | None], fbx: Path | None, is_allowed: Callable[[str], bool] = bool
) -> dict[Image, str]:
    """An image that wants no path, or another's, gets its name with as many folders as tell it apart, or a number."""
    external = [image for image in wanted if not image.is_embedded]
    sharing = Counter(path_key(tail) for image in external for tail in tails(image.origin))
    claims = defaultdict(list)
    for image in external:
        if path := wanted[image]:
            claims[path_key(path)].append(image)
    given = {
        image: path
        for image in external
        if (path := wanted[image]) and (len(claims[path_key(path)]) == 1 or leads_to(path, fbx, image))
    }
    taken, numbers = set(map(path_key, given.values())), Counter[str]()

    def numbered(path: str) -> Iterable[str]:
        stem, ending = posixpath.splitext(path)
        yield path
        while True:
            numbers[stem] += 1
            yield f"{stem}.{numbers[stem]}{ending}"

    def is_free(path: str, image: Image) -> bool:
        shown = image.file and found_file(image.media[0].document, [path], fbx)
        return path_key(path) not in taken and (not shown or leads_to(path, fbx, image))

    # Importers know an embedded file by its path alone, so that is the one to give way.
    for image in sorted((image for image in wanted if image not in given), key=lambda image: image.is_embedded):
        telling = [tail for tail in tails(image.origin)[1:] if sharing[path_key(tail)] == 1 and is_allowed(tail)]
        if image.is_embedded:
            choices = [numbered(wanted[image] or image.name)]
        else:
            choices = [telling if sharing[path_key(image.name)] > 1 else [], numbered(image.name)]
        given[image] = next(path for paths in choices for path in paths if is_free(path, image))
        taken.add(path_key(given[image]))
    return given


def leads_to(path: str, fbx: Path | None, image: Image) -> bool:
    """Whether importers would find the image's file, or a copy of it, by that path."""
    document = image.media[0].document
    shown = image.file and found_file(document, [path], fbx)
    return bool(image.file and shown and is_same_file(document, shown, image.file))


def renaming_notes(paths: dict[Image, str]) -> list[str]:
    return [
        f"{image.origin} is now {path}, since another image has its name; rename the file likewise"
        for image, path in paths.items()
        if not image.is_embedded and path_key(file_name(path)) != path_key(image.name)
    ]
