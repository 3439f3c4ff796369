"""Listing textures, mending their paths, and moving their files into and out of the FBX."""

import itertools
import os
import posixpath
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..caching import cached_property
from ..errors import FbxError, require
from ..scene.media import Medium, embedded_by_key, media_of, slots_of
from ..scene.network import Network
from ..scene.objects import FIRST_VERSION_WITH_IDS, Identity, identity_of, name_of
from ..scene.stored_paths import is_absolute, local_path, relative_path, with_slashes
from ..tree.document import Document, PathLike
from ..tree.journal import Changes
from ..tree.node import Node
from .definitions import count_objects
from .deleting import set_content
from .texture_files import Extraction, best_match, files_by_name, name_key, read_medium


class Texture(NamedTuple):
    name: str
    path: str
    relative_path: str
    slots: list[str]  # what it feeds, such as `Material Paint: DiffuseColor`
    status: Literal["embedded", "found", "missing"]
    file: Path | None  # where it was found
    node: Node


def textures(
    document: Document,
    *,
    replace: Sequence[str] | None = None,
    search: PathLike | None = None,
    extract: PathLike | None = None,
    unembed: bool = False,
    embed: bool = False,
    relative: bool = False,
    destination: PathLike | None = None,
    dry_run: bool = False,
) -> list[Texture] | Changes:
    """With no option, the textures. Otherwise each option is applied, in this order.

    `destination` is where the FBX will be saved, if that is elsewhere. `dry_run` writes no file.
    """
    require(document, Document, "the document")
    if not (replace or search or extract or unembed or embed or relative):
        return textures_in(Network(document))
    check_textures(replace=replace, embed=embed, unembed=unembed)
    work = _Work(document, Path(destination).absolute() if destination else document.path)
    options = {
        "replace": replace,
        "search": search and os.path.abspath(search),
        "extract": extract and os.path.abspath(extract),
        "unembed": unembed,
        "embed": embed,
        "relative": relative,
    }
    with document.edit("Edit Textures", ("textures", options)) as changes:
        if replace:
            work.replace(*replace)
        if search:
            work.search(Path(search))
        if extract or unembed:
            work.extract(Path(extract).absolute() if extract else work.fbx.with_suffix(".fbm"), unembed, dry_run)
        if embed:
            work.embed()
        if relative:
            work.make_relative()
    return Changes(changes, work.notes)


def check_textures(
    *, replace: object = None, embed: object = False, unembed: object = False, **_others: object
) -> None:
    if replace is not None and not (
        isinstance(replace, list | tuple) and list(map(type, replace)) == [str, str] and replace[0]
    ):
        raise FbxError("`replace` takes the old start of a path and the new one")
    if embed and unembed:
        raise FbxError("embed and unembed undo each other; give one")


def set_paths(medium: Medium, full: str, relative: str) -> None:
    """In every place that has one. An empty one stays so in a property, and in a texture that is a shader."""
    places = [(node, path) for kind, path in enumerate((full, relative)) for node in medium.path_nodes(bool(kind))]
    is_file = medium.holder or any(node.types == "S" and node.values[0] for node, _ in places)
    for node, path in places:
        if node.values[-1] or (node.types == "S" and is_file):
            node.values[-1] = path


def set_distinct_paths(media: list[Medium], paths: list[str]) -> None:
    """Importers know an embedded file by its path, so one that would get another's is numbered."""
    embedded, keys = embedded_by_key(media), [medium.key for medium in media]
    taken = {with_slashes(path).lower() for path, key in zip(paths, keys, strict=True) if key not in embedded}
    numbers, given = Counter[str](), dict[object, str]()
    for medium, key, path in zip(media, keys, paths, strict=True):
        if key in embedded and key not in given:
            stem, ending = posixpath.splitext(path)
            while with_slashes(path).lower() in taken:
                numbers[stem] += 1
                path = f"{stem}.{numbers[stem]}{ending}"
            given[key] = path
            taken.add(with_slashes(path).lower())
        set_paths(medium, given.get(key, path), given.get(key, path))


def textures_in(network: Network) -> list[Texture]:
    document, media = network.document, media_of(network)
    embedded, listed = embedded_by_key(media), []
    for medium in media:
        file = None if medium.key in embedded else medium.file_on_disk(document.path)
        for node in medium.textures or medium.objects:
            status: Literal["embedded", "found", "missing"] = (
                "embedded" if medium.key in embedded else "found" if file else "missing"
            )
            listed.append(
                Texture(name_of(node), medium.path, medium.relative_path, slots_of(network, node), status, file, node)
            )
    return listed


class _Work:
    def __init__(self, document: Document, destination: Path | None) -> None:
        self.notes: list[str] = []
        self._document, self._destination = document, destination
        self._network = Network(document)
        self._media = media_of(self._network)

    @property
    def fbx(self) -> Path:
        if self._destination is None:
            raise FbxError("this document was made from bytes, so there is no folder for paths to start from")
        return self._destination

    def replace(self, old: str, new: str) -> None:
        """Either kind of slash and any letter case match, but only whole folder names."""
        start, folder = with_slashes(old).lower(), self._destination and self._destination.parent

        def replaced(path: str) -> str | None:
            rest = path[len(start) :]
            if not with_slashes(path).lower().startswith(start) or not (start.endswith("/") or rest[:1] in "/\\"):
                return None
            slash = "\\" if "\\" in new else "/"
            rest = with_slashes(rest).lstrip("/").replace("/", slash)
            return new.rstrip("/\\") + slash + rest if new and rest else new + rest

        for medium in self._media:
            full, relative = replaced(medium.path), replaced(medium.relative_path)
            if full is not None or relative is not None:
                place = local_path(full or relative or "", folder)
                if relative is None:
                    relative = relative_path(place, folder) if place and folder else medium.relative_path
                set_paths(
                    medium, full or (place.as_posix() if place and is_absolute(medium.path) else relative), relative
                )

    def search(self, folder: Path) -> None:
        on_disk, embedded = files_by_name(folder), embedded_by_key(self._media)
        for medium in self._media:
            if medium.key not in embedded and not medium.file_on_disk(self._document.path):
                candidates = on_disk.get(name_key(medium.file_name), [])
                if found := (best_match(medium, candidates) if candidates else None):
                    self._point_at(medium, found)
                else:
                    why = f"{len(candidates)} different files have that name" if candidates else "not found"
                    self.notes.append(f"{medium.file_name} is still missing: {why}")

    def extract(self, folder: Path, unembed: bool, dry_run: bool) -> None:
        embedded, extraction = embedded_by_key(self._media), Extraction(folder, dry_run)
        contents = [(medium, medium.content or embedded.get(medium.key)) for medium in self._media]
        held = [(medium, content.values[0]) for medium, content in contents if content and content.types == "R"]
        paths = [extraction.write(medium.file_name, data) for medium, data in held]
        self.notes += [f"{'would extract' if dry_run else 'extracted'} {path}" for path in dict.fromkeys(paths)]
        for (medium, _), path in zip(held, paths, strict=True) if unembed else ():
            self._point_at(medium, path)
            for content in medium.holder.find_all("Content") if medium.holder else ():
                content.remove()

    def embed(self) -> None:
        done = set(embedded_by_key(self._media))
        for medium in self._media:
            file = None if medium.key in done else self._on_disk(medium)
            if file and (data := read_medium(file)):
                set_content(medium.holder or self._add_video(medium), data)
                done.add(medium.key)
                self.notes.append(f"embedded {file}")
            elif medium.key not in done:
                self.notes.append(
                    f"{file or medium.file_name} was not embedded: it is {'no image or video' if file else 'missing'}"
                )

    def make_relative(self) -> None:
        folder, home = self.fbx.parent, self._document.path and self._document.path.parent
        paths = []
        for medium in self._media:
            stored = medium.relative_path
            place = (
                self._on_disk(medium)
                or (None if is_absolute(stored) else local_path(stored, home))
                or local_path(medium.path, home)
            )
            paths.append(posixpath.normpath(relative_path(place, folder)) if place else medium.file_name)
        set_distinct_paths(self._media, paths)

    def _on_disk(self, medium: Medium) -> Path | None:
        return medium.file_on_disk(self._document.path) or medium.file_on_disk(self._destination)

    def _point_at(self, medium: Medium, file: Path) -> None:
        set_paths(medium, file.as_posix(), relative_path(file, self.fbx.parent))

    @cached_property
    def _identities_in_use(self) -> set[Identity]:
        graph = self._network.graph
        return graph.cited | graph.objects.keys()

    def _add_video(self, medium: Medium) -> Node:
        """For a texture that has none, since only a video can hold a file."""
        document, texture = self._document, medium.textures[0]
        has_ids = document.version >= FIRST_VERSION_WITH_IDS
        identities = (
            itertools.count(1) if has_ids else (f"Video::{name_of(texture)} {number}" for number in itertools.count(1))
        )
        identity = next(free for free in identities if free not in self._identities_in_use)
        self._identities_in_use.add(identity)
        assert texture.parent
        video = texture.parent.add("Video", [identity, *[f"Video::{name_of(texture)}"] * has_ids, "Clip"])
        for name, value in ("Type", "Clip"), ("Filename", medium.path), ("RelativeFilename", medium.relative_path):
            video.add(name, [value])
        connections = document.find("Connections") or document.add("Connections")
        connections.add("C" if has_ids else "Connect", ["OO", identity, identity_of(texture)])
        count_objects(document, [video], 1)
        return video
