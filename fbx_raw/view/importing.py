"""A copy of a document that Blender's importers can read from a temporary folder."""

from pathlib import Path
from typing import NamedTuple

from ..scene.media import embedded_by_key
from ..scene.media.paths import found_file, local_path, relative_path, safe_name, tails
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
    places, missing = [], []
    for medium in media:
        paths = medium.relative_path, medium.path
        found = None if medium.key in embedded else found_file(original, paths, home and folder / home.name)
        if not (found or medium.key in embedded):
            missing.append(medium.file_name)
        stated = next(filter(None, (local_path(path, folder) for path in paths)), None)
        parts = (tails(medium.path or medium.relative_path) or [medium.objects[0].name])[-1].split("/")
        places.append(found or stated or folder.joinpath(*map(safe_name, parts)))
    for medium, place in zip(media, places, strict=True):
        medium.set_paths(str(place), relative_path(place, destination))
    return list(dict.fromkeys(missing))
