"""The images behind a material or a texture, and choosing another."""

import os
import re
from collections.abc import Container
from pathlib import Path
from typing import Literal, NamedTuple

from ...errors import FbxError
from ...escapes import printable
from ...scene.materials import COLOR_SLOTS, Material
from ...scene.media import Medium, embedded_by_key
from ...scene.media.formats import is_media
from ...scene.media.paths import first_tile, is_absolute, known_places, relative_path
from ...scene.objects import SceneObject
from ...tree.journal import Change
from ...tree.node import Node
from ...tree.saving import files

_TITLES = {"DiffuseColor": "Color", "TransparentColor": "Opacity", "TransparencyFactor": "Opacity", "": "Texture"}


class TextureRow(NamedTuple):
    node: Node
    slot: str  # what it feeds in the material
    file_name: str
    path: str
    status: Literal["Embedded", "Found", "Missing", "No image"]
    image: bytes | Path | None
    sharers: int  # the textures that show this image through the same video, and so change with it


def texture_rows(owner: SceneObject) -> list[TextureRow]:
    """A row for each texture of a material or a layered texture, or the one row of a texture or a video."""
    media = owner.scene.media
    embedded, by_object = embedded_by_key(media), {one: medium for medium in media for one in medium.objects}
    rows = []
    for slot, texture in _textures_of(owner, by_object):
        medium = by_object.get(texture) or Medium(None, [texture])
        row = TextureRow(
            texture.node,
            _slot_title(slot),
            printable(medium.file_name),
            printable(medium.relative_path or medium.path),
            "Missing" if medium.file_name else "No image",
            None,
            len(medium.textures),
        )
        if (content := medium.content or embedded.get(medium.key)) and content.types == "R":
            row = row._replace(status="Embedded", image=content.values[0])
        elif file := medium.file_on_disk(owner.scene.document.path):
            row = row._replace(status="Found", image=Path(first_tile(file)))
        rows.append(row)
    return rows


def choose_image(node: Node, path: str) -> list[Change]:
    """Point a texture or a video at this file. An embedded image is replaced with it, and so stays embedded."""
    document, file = node.document, Path(os.path.abspath(path))
    owner, data = document.scene.object_of(node), files.read(file)
    if owner is None:
        raise node.error("it is no texture")
    if not is_media(data):
        raise FbxError("this is no image or video", file=path)
    media = document.scene.media
    medium = next((one for one in media if owner in one.objects), None) or _medium_without_path(owner)
    others = [one for one in media if one is not medium]
    content, old_key = medium.content or embedded_by_key(media).get(medium.key), medium.key
    relative = relative_path(file, document.path.parent) if document.path else file.as_posix()
    with document.edit("Choose Image") as changes:
        _make_room_for_paths(medium)
        # A file that names no folder of this machine does not start to.
        medium.set_paths(file.as_posix() if is_absolute(medium.path) else relative, relative)
        if (namesake := embedded_by_key(others).get(medium.key)) and namesake.values != [data]:
            raise FbxError("another texture embeds a different image under this path", file=path)
        if content:
            # Exporters embed an image once for all videos with its path.
            heirs = [one for one in others if one.key == old_key]
            if heirs and not embedded_by_key(heirs):
                heirs[0].set_content(content.values[0])
            medium.set_content(data)
            medium.state_path()
    known_places(document).named.add(file.parent)
    return changes


def _medium_without_path(owner: SceneObject) -> Medium:
    video = owner if owner.kind == "Video" else next(iter(owner.inputs("Video")), None)
    return Medium(video, video.users("Texture") if video else [owner])


def _make_room_for_paths(medium: Medium) -> None:
    """`set_paths` fills only the places that are there."""
    if medium.file_name:
        return
    for one in medium.objects:
        for name in "Filename" if one.kind == "Video" else "FileName", "RelativeFilename":
            (one.node.find(name) or one.node.add(name, [""])).set([""], "S")


def _textures_of(owner: SceneObject, with_image: Container[SceneObject]) -> list[tuple[str, SceneObject]]:
    if isinstance(owner, Material):
        fed = sorted(owner.textures.items(), key=lambda item: (item[0] not in COLOR_SLOTS, item[0]))
    elif owner.kind == "LayeredTexture":
        fed = [("", owner)]
    else:
        return [("", owner)]
    return [(slot, source) for slot, texture in fed for source in _sources_of(texture, with_image)]


def _sources_of(texture: SceneObject, with_image: Container[SceneObject]) -> list[SceneObject]:
    """Past those that only pass others on, such as a layered texture or the normal bump map of 3ds Max."""
    sources, waiting, seen = [], [texture], set[SceneObject]()
    while waiting:
        if (one := waiting.pop()) in seen:
            continue
        seen.add(one)
        inputs = [] if one in with_image else [fed for fed in one.inputs() if fed.kind in ("Texture", "LayeredTexture")]
        waiting += reversed(inputs)
        if one.kind == "Texture" and not inputs:
            sources.append(one)
    return sources


def _slot_title(slot: str) -> str:
    """`3dsMax|Parameters|base_color_map` is `Base Color Map`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", slot.rpartition("|")[2].removeprefix("TEX_"))
    return _TITLES.get(slot) or printable(words.title())
