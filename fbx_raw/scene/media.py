"""The files that a scene uses. Each has its path in a `Video` and in the textures that show it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..tree.document import Document
from ..tree.node import Node
from .known_places import known_places
from .network import Network
from .properties import properties_of
from .stored_paths import file_name, local_path, with_slashes

_KINDS = ("Texture", "Video", "Audio")
_FULL_PATHS = ("FileName", "Filename", "OriginalFilename", "Path")
_RELATIVE_PATHS = ("RelativeFilename", "RelPath")


class Medium(NamedTuple):
    holder: Node | None  # a `Video` or an `Audio`
    textures: list[Node]

    @property
    def objects(self) -> list[Node]:
        return [*filter(None, [self.holder]), *self.textures]

    @property
    def document(self) -> Document:
        return self.objects[0].document

    @property
    def path(self) -> str:
        return next(filter(None, (node.values[-1] for node in self.path_nodes(relative=False))), "")

    @property
    def relative_path(self) -> str:
        return next(filter(None, (node.values[-1] for node in self.path_nodes(relative=True))), "")

    @property
    def file_name(self) -> str:
        return file_name(self.relative_path) or file_name(self.path)

    @property
    def key(self) -> object:
        """Media with one path are one file, which exporters embed only once."""
        return with_slashes(self.path or self.relative_path) or self.objects[0]

    @property
    def content(self) -> Node | None:
        """Unless it is empty."""
        node = self.holder and self.holder.find("Content")
        return node if node and (node.has_slow_values or (node.types == "R" and node.values[0])) else None

    def path_nodes(self, relative: bool) -> Iterator[Node]:
        """Their last value is the path."""
        names = _RELATIVE_PATHS if relative else _FULL_PATHS
        for owner in self.objects:
            # Most callers want only the first, so the properties are read after these.
            yield from (node for node in owner.children if node.name in names and node.types[-1:] == "S")
            stated = properties_of(owner)
            nodes = [node for name in names for node in stated.get(name, ())]
            if not relative:  # 3ds Max keeps its own copy
                nodes += [same[0] for name, same in stated.items() if name.lower().endswith("|filename")]
            yield from (node for node in nodes if node.types[-1:] == "S")

    def file_on_disk(self, fbx: Path | None) -> Path | None:
        return found_file(self.document, (self.relative_path, self.path), fbx)


def found_file(document: Document, paths: Sequence[str], fbx: Path | None) -> Path | None:
    """Where importers look: by each path, and by name beside the FBX and in its `.fbm` folder."""
    name = next(filter(None, map(file_name, paths)), "")
    by_name = [name, f"{fbx.stem}.fbm/{name}"] if fbx and name else []
    return file_at(document, [*paths, *by_name], fbx)


def file_at(document: Document, paths: Sequence[str], fbx: Path | None) -> Path | None:
    """The first that one of the paths leads to."""
    known = known_places(document)
    named = [*known.named, document.path.parent] if document.path else known.named
    places = (local_path(stored, fbx and fbx.parent, named) for stored in dict.fromkeys(paths))
    return next((place for place in places if place and known.has_file(place)), None)


def media_of(network: Network) -> list[Medium]:
    """Textures that are made by a formula have no path, and are left out."""
    shown: dict[Node, list[Node]] = {node: [] for node in network.graph.of_kind("Video", "Audio")}
    lone: list[Node] = []
    for texture in network.graph.of_kind("Texture"):
        video = next(
            (other for other, _ in network.children(texture) if isinstance(other, Node) and other in shown), None
        )
        (shown[video] if video else lone).append(texture)
    media = [Medium(video, textures) for video, textures in shown.items()] + [
        Medium(None, [texture]) for texture in lone
    ]
    return [medium for medium in media if medium.file_name or medium.content]


def embedded_by_key(media: list[Medium]) -> dict[object, Node]:
    return {medium.key: content for medium in reversed(media) if (content := medium.content)}


def textures_lost_at(document: Document, destination: Path) -> list[str]:
    """The names of the files that are found from the document's own file, and would not be from `destination`."""
    home, destination = document.path, Path(os.path.abspath(destination))
    if home is None or Path(os.path.abspath(home)).parent == destination.parent:
        return []

    def is_lost(medium: Medium) -> bool:
        return bool(medium.file_on_disk(home)) and not medium.file_on_disk(destination)

    # The connections of a large file take long to read, and are needed only once a path is in doubt.
    owners = (node for section in document.find_all("Objects") for node in section.children if node.name in _KINDS)
    if not any(is_lost(Medium(None, [owner])) for owner in owners):
        return []
    media = media_of(Network(document))
    embedded = embedded_by_key(media)
    return list(dict.fromkeys(medium.file_name for medium in media if medium.key not in embedded and is_lost(medium)))


def lost_texture_notes(document: Document, destination: Path) -> list[str]:
    if not (names := textures_lost_at(document, destination)):
        return []
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
    return [f"textures not found from the new folder: {listed}; copy them along, or use `textures --search`"]


def slots_of(network: Network, texture: Node) -> list[str]:
    """`Material Paint: DiffuseColor`, also through a layered texture."""
    ties = network.parents(texture)
    ties += [
        tie
        for other, _ in ties
        if isinstance(other, Node) and other.name == "LayeredTexture"
        for tie in network.parents(other)
    ]
    users = [(other, slot) for other, (_, slot) in ties if isinstance(other, Node) and other.name != "LayeredTexture"]
    return [": ".join(filter(None, [network.title(other), slot])) for other, slot in users]
