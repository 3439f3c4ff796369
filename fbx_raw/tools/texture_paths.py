"""Giving textures new paths, so that different images keep different ones."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from ..scene.known_places import known_places
from ..scene.media import Medium, found_file
from ..scene.stored_paths import file_name, path_key, tails
from .texture_files import Image, is_same_file


def set_paths(medium: Medium, full: str, relative: str) -> None:
    """In every place that has one. An empty one stays so in a property, and in a texture that is a shader."""
    places = [(node, path) for kind, path in enumerate((full, relative)) for node in medium.path_nodes(bool(kind))]
    is_file = medium.holder or any(node.types == "S" and node.values[0] for node, _ in places)
    if relative != medium.relative_path:
        known_places(medium.document).repointed.update(medium.objects)
    for node, path in places:
        if node.values[-1] or (node.types == "S" and is_file):
            node.values[-1] = path


def set_image_path(image: Image, path: str) -> None:
    for medium in image.media:
        set_paths(medium, path, path)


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
