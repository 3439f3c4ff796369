"""Listing textures, mending their paths, and moving their files into and out of the FBX."""

import itertools
import os
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from ..caching import cached_property
from ..errors import FbxError
from ..escapes import printable
from ..options import Folder, Group, Name, StoredPath, Switch
from ..scene.editing.definitions import count_objects, define_all, undefined_objects
from ..scene.known_places import known_places
from ..scene.media import Medium, embedded_by_key, media_of, slots_of
from ..scene.network import Network
from ..scene.objects import FIRST_VERSION_WITH_IDS, Identity, identity_of, name_of
from ..scene.properties import properties_of
from ..scene.stored_paths import is_absolute, local_path, relative_path, with_slashes
from ..tool import Changes, Report, Tool, or_lists
from ..tree.document import Document, PathLike
from ..tree.node import Node
from .deleting import set_content
from .properties import append_property
from .texture_files import Extraction, Image, Search, images_of, read_medium
from .texture_paths import distinct_paths, leads_to, renaming_notes, set_image_path, set_paths

_REPLACE = Group(
    "replace the start of paths",
    {
        "replace": Name("the start of the paths to change", "OLD"),
        "replace_with": StoredPath("their new start", "NEW", label="With"),
    },
    what="the old start of a path and the new one",
)


class Texture(NamedTuple):
    name: str
    path: str
    relative_path: str
    slots: list[str]  # what it feeds, such as `Material Paint: DiffuseColor`
    status: Literal["embedded", "found", "missing"]
    file: Path | None  # where it was found
    node: Node


def texture_lines(texture: Texture) -> list[str]:
    details = [("path", texture.path), ("relative", texture.relative_path), ("found at", str(texture.file or ""))]
    details += [("feeds", slot) for slot in texture.slots]
    lines = [f"{texture.name}: {texture.status}", *(f"  {label}: {text}" for label, text in details if text)]
    return list(map(printable, lines))


def _report(found: list[Texture]) -> Report:
    entries = [entry._asdict() | {"file": entry.file and str(entry.file), "node": entry.node.path} for entry in found]
    return Report([line for entry in found for line in texture_lines(entry)], {"textures": entries})


def _check(replace: Sequence[str] | None, embed: bool, unembed: bool) -> None:
    if replace and not replace[0]:
        raise FbxError(f"`replace` takes {_REPLACE.what}")
    if embed and unembed:
        raise FbxError("embed and unembed undo each other; give one")


def _check_search(search: str | None) -> None:
    if search and not os.path.isdir(search):
        raise FbxError(f"there is no folder `{search}` to search")


def _listed(document: Document, *, destination: PathLike | None = None, dry_run: bool = False) -> list[Texture]:
    if not dry_run:
        known_places(document).planned.clear()
    return textures_in(Network(document), saved_at(document, destination))


@or_lists(_listed)
@Tool(
    example="textures --relative hero.fbx",
    label="Edit Textures",
    check=_check,
    check_step=_check_search,
    report=_report,
)
def textures(
    document: Document,
    *,
    replace: Annotated[Sequence[str] | None, _REPLACE] = None,
    search: Annotated[PathLike | None, Folder("find missing files by name under this folder")] = None,
    extract: Annotated[PathLike | None, Folder("write embedded files to this folder", receives="media")] = None,
    unembed: Annotated[bool, Switch("extract, by default to NAME.fbm, and point there")] = False,
    embed: Annotated[bool, Switch("put the images and videos into the file")] = False,
    relative: Annotated[bool, Switch("make every path relative to the file")] = False,
    destination: PathLike | None = None,
    dry_run: bool = False,
) -> Changes:
    """List textures, mend their paths, or extract or embed their files.

    With no option, the textures. Otherwise each option is applied, in this order.
    """
    if not dry_run:
        known_places(document).planned.clear()
    work = _Work(document, saved_at(document, destination))
    search, extract = (folder and work.chosen(folder) for folder in (search, extract))
    if replace:
        work.replace(*replace)
    if search:
        work.search(Path(search))
    if extract or unembed:
        work.extract(Path(extract) if extract else work.fbx.with_suffix(".fbm"), unembed, dry_run)
    if embed:
        work.embed()
    if relative:
        work.make_relative()
    return Changes(notes=work.notes)


def saved_at(document: Document, destination: PathLike | None) -> Path | None:
    """The file from which the document's paths will start."""
    if not destination:
        return document.path
    fbx = Path(os.path.abspath(destination))
    known_places(document).named.add(fbx.parent)
    return fbx


def textures_in(network: Network, destination: Path | None = None) -> list[Texture]:
    document, media = network.document, media_of(network)
    embedded, listed = embedded_by_key(media), []
    for medium in media:
        file = None if medium.key in embedded else medium.file_on_disk(destination or document.path)
        file = None if file in known_places(document).planned else file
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
        self._known = known_places(document)
        self._searched: set[Node] = set()

    @property
    def fbx(self) -> Path:
        if self._destination is None:
            raise FbxError("this document was made from bytes, so there is no folder for paths to start from")
        return self._destination

    def chosen(self, folder: PathLike) -> Path:
        path = Path(os.path.abspath(folder))
        self._known.named.add(path)
        return path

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

        if os.path.isabs(new):
            self._known.named.add(Path(with_slashes(new)))
        for medium in self._media:
            full, relative = replaced(medium.path), replaced(medium.relative_path)
            if full is not None or relative is not None:
                place = local_path(full or relative or "", folder, self._known.named)
                if relative is None:
                    relative = relative_path(place, folder) if place and folder else medium.relative_path
                set_paths(medium, full or relative, relative)

    def search(self, folder: Path) -> None:
        images = self._images()
        search = Search(self._document, folder, images)
        for image in images:
            if image.is_embedded or all(self._shows(medium, image) for medium in image.media):
                continue
            if found := search.file_for(image):
                relative = self._path_to(found)
                for medium in image.media:
                    set_paths(medium, found.as_posix() if is_absolute(medium.path) else relative, relative)
                    self._searched.update(medium.objects)
            else:
                self.notes.append(f"{image.name} is still missing: {search.why_not(image)}")

    def extract(self, folder: Path, unembed: bool, dry_run: bool) -> None:
        embedded, extraction = embedded_by_key(self._media), Extraction(self._document, folder, dry_run)
        contents = [(medium, medium.content or embedded.get(medium.key)) for medium in self._media]
        held = [(medium, content.values[0]) for medium, content in contents if content and content.types == "R"]
        paths = [extraction.write(medium.file_name, data) for medium, data in held]
        self.notes += [f"{'would extract' if dry_run else 'extracted'} {path}" for path in dict.fromkeys(paths)]
        for (medium, _), path in zip(held, paths, strict=True) if unembed else ():
            relative = self._path_to(path)
            set_paths(medium, relative, relative)
            self._known.repointed.update(medium.objects)
            for content in medium.holder.find_all("Content") if medium.holder else ():
                content.remove()

    def embed(self) -> None:
        for image in self._images():
            if image.file and (data := read_medium(self._document, image.file)):
                for medium in {medium.key: medium for medium in reversed(image.media)}.values():
                    set_content(medium.holder or self._add_video(medium), data)
                self.notes.append(f"embedded {image.file}")
            elif not image.is_embedded:
                self.notes.append(f"{image.file or image.name} was not embedded: {self._why_not_embedded(image)}")
        self._media = media_of(Network(self._document))
        if self._searched:  # the way to where they were found is of no more use, and names this machine's folders
            for image, path in self._relative_paths().items():
                if image.is_embedded and image.media[0].objects[-1] in self._searched:
                    set_image_path(image, path)
        self._show_to_the_sdk([medium for image in self._images() if image.is_embedded for medium in image.media])

    def make_relative(self) -> None:
        paths = self._relative_paths()
        for image, path in paths.items():
            set_image_path(image, path)
        self.notes += renaming_notes(paths)

    def _images(self) -> list[Image]:
        return images_of(self._media, self._destination)

    def _shows(self, medium: Medium, image: Image) -> bool:
        return any(leads_to(path, self._destination, image) for path in (medium.relative_path, medium.path))

    def _why_not_embedded(self, image: Image) -> str:
        if image.file:
            return "it is no image or video"
        is_ambiguous = any(image.media[0].file_on_disk(fbx) for fbx in (self._document.path, self._destination))
        return "the file of that name may be another texture's" if is_ambiguous else "it is missing"

    def _relative_paths(self) -> dict[Image, str]:
        return distinct_paths({image: self._wanted_relative(image) for image in self._images()}, self.fbx)

    def _wanted_relative(self, image: Image) -> str | None:
        """It names no folder of this machine that the file did not name, unless that is the way to a file in use."""
        medium, folder = image.media[0], self.fbx.parent
        stored = next((path for path in (medium.relative_path, medium.path) if path and not is_absolute(path)), None)
        stored = stored and posixpath.normpath(with_slashes(stored))
        if image.file:
            path = relative_path(image.file, folder)
            if not is_absolute(path):
                return path
            self.notes.append(f"no relative path leads to {image.file}, which is on another drive")
            return path if is_absolute(image.origin) else stored
        if not stored and (place := local_path(image.origin, folder, self._known.named)):
            stored = relative_path(place, folder)
        is_detour = image.is_embedded and medium.objects[-1] in self._searched and str(stored).startswith("../")
        return None if not stored or is_absolute(stored) or is_detour else stored

    def _path_to(self, file: Path) -> str:
        path = relative_path(file, self.fbx.parent)
        if is_absolute(path):
            self.notes.append(f"{file} is on another drive, so only its full path leads to it")
        return path

    def _show_to_the_sdk(self, media: list[Medium]) -> None:
        """It extracts a file only from a video that has a `Path`, and reads only the kinds that are defined."""
        for medium in media:
            holder = medium.holder or (self._add_video(medium) if medium.file_name else None)
            if holder and medium.file_name:
                self._state_path(holder, medium.path or medium.relative_path)
        if media and undefined_objects(self._document).keys() & {"Video", "Texture"}:
            define_all(self._document)

    def _state_path(self, video: Node, path: str) -> None:
        stated = properties_of(video).get("Path", [])
        for node in stated:
            if node.types[-1] == "S" and not node.values[-1]:
                node.values[-1] = path
        if not stated:
            append_property(video, ["Path", "KString", "XRefUrl", ""], [path])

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
        full, relative = medium.path or medium.relative_path, medium.relative_path or medium.path
        video.add("Type", ["Clip"])
        self._state_path(video, full)
        video.add("Filename", [full])
        video.add("RelativeFilename", [relative])
        connections = document.find("Connections") or document.add("Connections")
        connections.add("C" if has_ids else "Connect", ["OO", identity, identity_of(texture)])
        if document.find("Definitions/ObjectType[Video]"):
            count_objects(document, [video], 1)
        return video
