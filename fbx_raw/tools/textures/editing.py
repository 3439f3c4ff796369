"""What the options of `textures` do to a scene's media."""

import os
import posixpath
from pathlib import Path

from ...errors import FbxError
from ...scene.editing.definitions import define_all, undefined_objects
from ...scene.media import Medium, embedded_by_key
from ...scene.media.images import Image, distinct_paths, images_of, leads_to, renaming_notes
from ...scene.media.paths import (
    TILES,
    is_absolute,
    known_places,
    local_path,
    path_key,
    relative_path,
    saved_at,
    with_slashes,
)
from ...scene.objects import SceneObject
from ...tree.document import Document, PathLike
from .disk import Extraction, Search, read_medium


class TextureEditor:
    """One call's edits, with `notes` on them. The user has named `folders`, so these may be on a share."""

    def __init__(
        self, document: Document, destination: PathLike | None, dry_run: bool, folders: list[PathLike | None]
    ) -> None:
        self.notes: list[str] = []
        self._document, self._destination, self._dry_run = document, saved_at(document, destination), dry_run
        self._media = document.scene.media
        self._known = known_places(document)
        self._searched: set[SceneObject] = set()
        self._known.named.update(Path(os.path.abspath(folder)) for folder in folders if folder)
        if not dry_run:
            self._known.planned.clear()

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

        if os.path.isabs(new):
            self._known.named.add(Path(with_slashes(new)))
        if all(replaced(path) is None for medium in self._media for path in (medium.path, medium.relative_path)):
            self.notes.append(f"no texture's path starts with `{old}`")
        for medium in self._media:
            full, relative = replaced(medium.path), replaced(medium.relative_path)
            if full is not None or relative is not None:
                place = local_path(full or relative or "", folder, self._known.named)
                if relative is None:
                    relative = relative_path(place, folder) if place and folder else medium.relative_path
                medium.set_paths(full or relative, relative)

    def search(self, folder: PathLike) -> None:
        images = self._images()
        search = Search(self._document, Path(os.path.abspath(folder)), images)
        external = (image for image in images if not image.is_embedded)
        missing = [image for image in external if not all(self._shows(medium, image) for medium in image.media)]
        if not missing:
            self.notes.append("no texture is missing, so there is nothing to search for")
        for image in missing:
            if found := search.file_for(image):
                if path_key(found.name) != path_key(image.name):
                    self.notes.append(f"{image.name} is now {found.name}")
                relative = self._path_to(found)
                for medium in image.media:
                    medium.set_paths(found.as_posix() if is_absolute(medium.path) else relative, relative)
                    self._searched.update(medium.objects)
            else:
                self.notes.append(f"{image.name} is still missing: {search.why_not(image)}")

    def extract(self, chosen: PathLike | None, unembed: bool) -> None:
        folder = Path(os.path.abspath(chosen)) if chosen else self.fbx.with_suffix(".fbm")
        embedded, extraction = embedded_by_key(self._media), Extraction(self._document, folder, self._dry_run)
        contents = [(medium, medium.content or embedded.get(medium.key)) for medium in self._media]
        held = [(medium, content.values[0]) for medium, content in contents if content and content.types == "R"]
        if not held:
            self.notes.append("no file is embedded, so there is nothing to extract")
        paths = [extraction.write(medium.file_name, data) for medium, data in held]
        self.notes += [f"{'would extract' if self._dry_run else 'extracted'} {path}" for path in dict.fromkeys(paths)]
        for (medium, _), path in zip(held, paths, strict=True) if unembed else ():
            relative = self._path_to(path)
            medium.set_paths(relative, relative)
            self._known.repoint(medium.objects)
            for content in medium.holder.node.find_all("Content") if medium.holder else ():
                content.remove()

    def embed(self) -> None:
        images = self._images()
        if all(image.is_embedded for image in images):
            self.notes.append("no texture is outside the file, so there is nothing to embed")
        for image in images:
            if image.file and (data := read_medium(self._document, image.file)):
                for medium in {medium.key: medium for medium in reversed(image.media)}.values():
                    medium.set_content(data)
                self.notes.append(f"embedded {image.file}")
            elif not image.is_embedded:
                self.notes.append(f"{image.file or image.name} was not embedded: {self._why_not_embedded(image)}")
        self._media = self._document.scene.media
        if self._searched:  # the way to where they were found is of no more use, and names this machine's folders
            for image, path in self._relative_paths().items():
                if image.is_embedded and image.media[0].objects[-1] in self._searched:
                    image.set_path(path)
        self._show_to_the_sdk([medium for image in self._images() if image.is_embedded for medium in image.media])

    def make_relative(self) -> None:
        if not (paths := self._relative_paths()):
            self.notes.append("it has no textures, so there is no path to make relative")
        for image, path in paths.items():
            image.set_path(path)
        self.notes += renaming_notes(paths)

    def _images(self) -> list[Image]:
        return images_of(self._media, self._destination)

    def _shows(self, medium: Medium, image: Image) -> bool:
        return any(leads_to(path, self._destination, image) for path in medium.search_paths)

    def _why_not_embedded(self, image: Image) -> str:
        if image.file:
            return "it is a set of tiles" if TILES in image.name else "it is no image or video"
        is_ambiguous = any(image.media[0].file_on_disk(fbx) for fbx in (self._document.path, self._destination))
        return "the file of that name may be another texture's" if is_ambiguous else "it is missing"

    def _relative_paths(self) -> dict[Image, str]:
        return distinct_paths({image: self._wanted_relative(image) for image in self._images()}, self.fbx)

    def _wanted_relative(self, image: Image) -> str | None:
        """The path names no new folder of this machine, unless that is the way to a file in use."""
        medium, folder = image.media[0], self.fbx.parent
        stored = next((path for path in medium.search_paths if path and not is_absolute(path)), None)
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
        for medium in media:
            if medium.file_name:
                medium.state_path()
        if media and undefined_objects(self._document).keys() & {"Video", "Texture"}:
            define_all(self._document)  # it reads only the kinds that are defined
