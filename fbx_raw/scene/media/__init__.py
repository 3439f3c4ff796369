"""The files that a scene uses. A file has its path in a `Video` and in the textures that show it."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ...tree.display import first_few
from ...tree.document import Document, PathLike
from ...tree.node import Node
from ..objects import SceneObject
from ..scene import Scene
from .paths import (
    file_at,
    file_name,
    found_file,
    is_absolute,
    known_places,
    relative_path,
    relative_to_file,
    with_slashes,
)

_KINDS = ("Texture", "Video", "Audio")
_FULL_PATHS = ("FileName", "Filename", "OriginalFilename", "Path")
_RELATIVE_PATHS = ("RelativeFilename", "RelPath")


class Medium:
    """An image, a video or a sound, with the objects that stood for it when `scene.media` was read."""

    def __init__(self, holder: SceneObject | None, textures: list[SceneObject]) -> None:
        self.holder, self.textures = holder, textures  # the holder is a `Video` or an `Audio`

    def __repr__(self) -> str:
        return f"<Medium {self.file_name}>"

    @property
    def objects(self) -> list[SceneObject]:
        return [self.holder, *self.textures] if self.holder else self.textures

    @property
    def document(self) -> Document:
        return self.objects[0].scene.document

    @property
    def path(self) -> str:
        return next(filter(None, (node.content().values[-1] for node in self.path_nodes(relative=False))), "")

    @property
    def relative_path(self) -> str:
        return next(filter(None, (node.content().values[-1] for node in self.path_nodes(relative=True))), "")

    @property
    def search_paths(self) -> tuple[str, str]:
        """The relative path and the full one. Where a shader lacks the first, ufbx works it out, and so do we."""
        relative, full = self.relative_path, self.path
        if not relative and self._is_shader:
            relative = relative_to_file(full, self.objects[0].scene.settings.exported_path or "")
        return relative, full

    @property
    def _is_shader(self) -> bool:
        """Whether only a property has its full path, as with the OSL bitmaps of 3ds Max."""
        if self.holder:
            return False
        stated = [node for node in self.path_nodes(relative=False) if node.values[-1]]
        return bool(stated) and all(node.types != "S" for node in stated)

    @property
    def file_name(self) -> str:
        return file_name(self.relative_path) or file_name(self.path)

    @property
    def key(self) -> object:
        """Media with one path are one file, which exporters embed only once."""
        return with_slashes(self.path or self.relative_path) or self.objects[0]

    @property
    def content(self) -> Node | None:
        """The node that has the embedded file, unless it is empty."""
        node = self.holder.node.find("Content") if self.holder else None
        return node if node and (node.has_slow_values or (node.types == "R" and node.values[0])) else None

    def path_nodes(self, relative: bool) -> Iterator[Node]:
        """The nodes whose last value is the path."""
        names = _RELATIVE_PATHS if relative else _FULL_PATHS
        for owner in self.objects:
            # Most callers want only the first, so the properties are read after these.
            yield from (node for node in owner.node.children if node.name in names and node.types[-1:] == "S")
            own = owner.props.own
            nodes = [node for name in names for node in own.get(name, ())]
            if not relative:  # 3ds Max keeps its own copy
                nodes += [same[0] for name, same in own.items() if name.lower().endswith("|filename")]
            yield from (node for node in nodes if node.types[-1:] == "S")

    def file_on_disk(self, fbx: Path | None) -> Path | None:
        return found_file(self.document, self.search_paths, fbx)

    def set_paths(self, full: str, relative: str) -> None:
        """In every place that has one. An empty one stays so in a property, and as the full path of a shader."""
        places = [(node, full) for node in self.path_nodes(False)] + [
            (node, relative) for node in self.path_nodes(True)
        ]
        filled = _RELATIVE_PATHS if self._is_shader else _RELATIVE_PATHS + _FULL_PATHS
        if relative != self.relative_path:
            known_places(self.document).repoint(self.objects)
        for node, path in places:
            if node.values[-1] or (node.types == "S" and node.name in filled):
                node.values[-1] = path

    def set_content(self, data: bytes) -> None:
        """Embed a file. A texture that has no video gets one, since only a video can hold a file."""
        with self.document.edit("Embed"):
            holder = (self.holder or self._add_video()).node
            if content := holder.find("Content"):
                content.set([data], "R")
            else:
                holder.add("Content", [data], "R")

    def state_path(self) -> None:
        """The SDK extracts an embedded file only from a video that has the property `Path`."""
        props, path = (self.holder or self._add_video()).props, self.path or self.relative_path
        for node in props.own.get("Path") or [props.append("Path", ("KString", "XRefUrl", ""), [path])]:
            if node.types[-1] == "S" and not node.values[-1]:
                node.values[-1] = path

    def _add_video(self) -> SceneObject:
        from ..editing.creating import is_taken
        from ..editing.definitions import define_all

        texture, full, relative = self.textures[0], self.path, self.relative_path
        scene, name = texture.scene, texture.name
        if not scene.has_ids:
            numbered = (f"{texture.name} {number}" for number in itertools.count(1))
            name = next(free for free in numbered if not is_taken(scene, f"Video::{free}"))
        if not scene.document.find("Definitions/ObjectType[Video]"):  # then the textures may be undefined too
            define_all(scene.document)
        self.holder = video = scene.create("Video", name, parent=texture)
        video.node.add("Type", ["Clip"])
        self.state_path()
        video.node.add("Filename", [full or relative])
        video.node.add("RelativeFilename", [relative or full])
        return video


class Texture(NamedTuple):
    """One texture, as `textures` lists it."""

    name: str
    path: str
    relative_path: str
    slots: list[str]  # what it feeds, such as `Material Paint: DiffuseColor`
    status: Literal["embedded", "found", "missing"]
    file: Path | None  # where it was found
    node: Node


def media_of(scene: Scene) -> list[Medium]:
    """Textures that are made by a formula have no path, and are left out."""
    held = {one: Medium(one, []) for one in scene.objects("Video") + scene.objects("Audio")}
    lone = []
    for texture in scene.objects("Texture"):
        # Without a video there is no need to read the connections.
        if held and (medium := next((held[one] for one in texture.inputs() if one in held), None)):
            medium.textures.append(texture)
        else:
            lone.append(Medium(None, [texture]))
    return [medium for medium in (*held.values(), *lone) if medium.file_name or medium.content]


def embedded_by_key(media: list[Medium]) -> dict[object, Node]:
    return {medium.key: content for medium in reversed(media) if (content := medium.content)}


def textures_in(document: Document, destination: Path | None = None) -> list[Texture]:
    """A row for every texture, and for a video or sound that has none. Paths start from `destination`, if given."""
    from ..titles import Titles

    media, titles = document.scene.media, Titles(document.scene)
    embedded, listed = embedded_by_key(media), []
    for medium in media:
        file = None if medium.key in embedded else medium.file_on_disk(destination or document.path)
        file = None if file in known_places(document).planned else file
        status: Literal["embedded", "found", "missing"]
        status = "embedded" if medium.key in embedded else "found" if file else "missing"
        for one in medium.textures or medium.objects:
            slots = [": ".join(filter(None, [titles.of(user), slot])) for user, slot in slots_of(one)]
            listed.append(Texture(one.name, medium.path, medium.relative_path, slots, status, file, one.node))
    return listed


def slots_of(texture: SceneObject) -> list[tuple[SceneObject, str]]:
    """What the texture feeds and by which property, also through a layered texture."""
    connections = texture.outgoing + [one for layered in texture.users("LayeredTexture") for one in layered.outgoing]
    return [
        (one.parent, one.parent_property) for one in connections if one.parent and one.parent.kind != "LayeredTexture"
    ]


def textures_lost_at(document: Document, destination: Path) -> dict[str, bool]:
    """The names of the files that a path would miss from `destination`, and whether another still finds each."""
    home, destination = document.path, Path(os.path.abspath(destination))
    if home is None or Path(os.path.abspath(home)).parent == destination.parent:
        return {}

    def is_lost(medium: Medium) -> bool:
        if not medium.file_on_disk(home) or file_at(document, [medium.relative_path], destination):
            return False
        return bool(file_at(document, [medium.relative_path], home)) or not medium.file_on_disk(destination)

    # The connections of a large file take long to read, and are needed only once a path is in doubt.
    scene = document.scene
    owners = (scene.object_of(node) for node in scene.object_nodes() if node.name in _KINDS)
    if not any(is_lost(Medium(None, [owner])) for owner in owners if owner):
        return {}
    embedded = embedded_by_key(media := scene.media)
    lost = (medium for medium in media if medium.key not in embedded and is_lost(medium))
    return {medium.file_name: bool(medium.file_on_disk(destination)) for medium in lost}


def keep_files_found(document: Document, destination: PathLike) -> None:
    """Point the paths that lead to a file from the document's own folder, and not from `destination`, at that file."""
    fbx, media = Path(os.path.abspath(destination)), document.scene.media
    embedded = embedded_by_key(media)
    for medium in (medium for medium in media if medium.key not in embedded):
        # Godot goes by the relative path alone, so it is not enough that the full one still holds.
        file = _left_behind(document, medium.relative_path, fbx)
        if not file and (found := medium.file_on_disk(document.path)) and found != medium.file_on_disk(fbx):
            file = found
        if file:
            relative = relative_path(file, fbx.parent)
            medium.set_paths(medium.path if is_absolute(medium.path) else relative, relative)
    for props in (cache.props for cache in document.scene.objects("Cache")):
        if isinstance(stored := props.get("CacheFileName"), str) and (file := _left_behind(document, stored, fbx)):
            props["CacheFileName"] = relative_path(file, fbx.parent)


def _left_behind(document: Document, stored: str, fbx: Path) -> Path | None:
    """Where the path leads from the document's own folder, unless it does so from `fbx` too."""
    file = file_at(document, [stored], document.path)
    return file if file != file_at(document, [stored], fbx) else None


def lost_texture_notes(document: Document, destination: Path) -> list[str]:
    lost = textures_lost_at(document, destination)
    texts = {
        False: "textures not found from the new folder: {}; copy them along, or use `textures --search`",
        True: "relative paths that lead nowhere from the new folder: {}; `textures --relative` mends them",
    }
    groups = ((text, [name for name in lost if lost[name] == is_found]) for is_found, text in texts.items())
    return [text.format(first_few(names, 3)) for text, names in groups if names]
