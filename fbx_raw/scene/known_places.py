"""What the work on a document has learned about the disk, which its next steps must go by."""

import os
from pathlib import Path

from ..tree.document import Document
from ..tree.node import Node


class KnownPlaces:
    def __init__(self) -> None:
        self.named: set[Path] = set()  # folders that the user has named, and that may so be opened on a share
        self.planned: dict[Path, bytes] = {}  # files that a dry run would have written
        self.repointed: set[Node] = set()  # objects whose paths now start from where the document will be saved

    def has_file(self, path: Path) -> bool:
        return path in self.planned or os.path.isfile(path)


def known_places(document: Document) -> KnownPlaces:
    readings = document.cache
    places = readings.get(KnownPlaces)
    if not isinstance(places, KnownPlaces):
        places = readings[KnownPlaces] = KnownPlaces()
    return places
