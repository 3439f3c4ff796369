"""A copy of a document that Blender's importers can read from a temporary folder."""

from pathlib import Path
from typing import NamedTuple

from ..scene.media import Medium, embedded_by_key
from ..scene.media.paths import file_at, found_file, local_path, relative_path, safe_name, tails
from ..tools.repair import repair
from ..tree.document import Document, dumps


class Importable(NamedTuple):
    data: bytes
    missing_textures: list[str]


def importable(document: Document, temporary: Path) -> Importable:
    """With the unsaved edits, for any new folder in `temporary`. The document itself stays as it is."""
    copy = document.copy()
    missing = _pin_textures(copy, document, temporary / "*")
    repair(copy, for_="blender")
    return Importable(dumps(copy, encoding="binary"), missing)


def _pin_textures(copy: Document, original: Document, destination: Path) -> list[str]:
    """Lead each to where it is, or ought to be. Returns the names of those that are not there.

    No path is left that would make Blender open a share which only the file has named.
    """
    media, home = copy.scene.media, original.path
    embedded, folder = embedded_by_key(media), home.absolute().parent if home else Path.cwd()
    fbx, places, missing = home and folder / home.name, [], []
    for medium in media:
        paths, found = medium.search_paths, None
        if medium.key not in embedded:
            found = found_file(original, paths, fbx) or file_at(original, _further_paths(medium), fbx)
            if not found:
                missing.append(medium.file_name)
        stated = next(filter(None, (local_path(path, folder) for path in paths)), None)
        parts = (tails(medium.path or medium.relative_path) or [medium.objects[0].name])[-1].split("/")
        places.append(found or stated or folder.joinpath(*map(safe_name, parts)))
    for medium, place in zip(media, places, strict=True):
        medium.set_paths(str(place), relative_path(place, destination))
    return list(dict.fromkeys(missing))


def _further_paths(medium: Medium) -> list[str]:
    """Blender's native importer also finds a texture by a path that differs from its video's, and by a path's end."""
    stated = [node.values[-1] for relative in (True, False) for node in medium.path_nodes(relative)]
    return [*stated, *(tail for path in dict.fromkeys(stated) for tail in tails(path))]
