"""The nodes that say who made a file, where and when, and what they hold once it is scrubbed."""

from pathlib import Path

from ...codec.schema import holds_object_name
from ...codec.stamps import USUAL_CREATION_TIME, file_id
from ...progress import tracked
from ...scene.editing.creating import unused_names
from ...scene.media.formats import without_metadata
from ...scene.media.images import Image, distinct_paths, images_of, leads_to, renaming_notes
from ...scene.media.paths import relative_path, saved_at, with_slashes
from ...scene.objects import name_position, with_name
from ...scene.properties import value_start
from ...scene.scene import Scene
from ...tree.document import Document, PathLike
from ...tree.node import Node
from .private_text import blob_without_paths, has_slash, holds_paths, is_impersonal, user_names, without_paths

_STAMP = {"Year": 1970, "Month": 1, "Day": 1, "Hour": 10, "Minute": 0, "Second": 0, "Millisecond": 0}
_DATE = "01/01/1970 00:00:00.000"
_HOLDERS = ("CreationTimeStamp", "MetaData", "SceneInfo")
_BLOBS = ("BinaryData", "Content")
_MARKS = (b"/", b"\\", b"%", b"DateTime")
_SOURCES = ("Original|ApplicationActiveProject", "Original|ApplicationNativeFile")
_OWN_PATHS = ("DocumentUrl", "SrcDocumentUrl", "Original|FileName", *_SOURCES)


def scrub_document(document: Document, destination: PathLike | None) -> list[str]:
    """Returns notes on what the user has to see to."""
    scene, fbx = document.scene, saved_at(document, destination)
    media, models = scene.media, {model.name for model in scene.models}
    paths = _harmless_paths(document, images_of(media, fbx), fbx)
    for image, path in paths.items():
        image.set_path(path)
    _scrub_names(scene, models)
    done = {node for medium in media for relative in (False, True) for node in medium.path_nodes(relative)}
    for node in tracked(_suspects(document)):
        if node not in done and not node.holds_array():
            _scrub_node(node, models)
    document.drop_comments()
    document.keep_backups_apart()
    notes = renaming_notes(paths) + [
        f"{image.name} lay in a folder whose name had to go; put it beside the FBX"
        + ("" if path == image.name else f", as {path}")
        for image, path in paths.items()
        if image.file and not (leads_to(path, fbx, image) or leads_to(path, document.path, image))
    ]
    notes += [
        f"the file embedded in {medium.objects[0].name} has paths inside it, which stay"
        for medium in media
        if medium.content and medium.content.types == "R" and holds_paths(medium.content.values[0])
    ]
    return notes


def _suspects(document: Document) -> list[Node]:
    """Every path has a slash, though in text a blob's may be hidden in base64."""
    nodes = [node for node in document.children if node.name in ("CreationTime", "FileId")]
    for node in document.marked_nodes(_BLOBS + _HOLDERS, _MARKS):
        nodes += [node, *node.walk()] if node.name in _HOLDERS else [node]
    return list(dict.fromkeys(nodes))


def _harmless_paths(document: Document, images: list[Image], fbx: Path | None) -> dict[Image, str]:
    holders: list[Node | Document] = [*(node for node in document.children if node.name != "Connections"), document]
    about = [node for holder in holders for node in holder.find_all("SceneInfo/*/*")]
    own_paths = [
        (node.values[0], with_slashes(node.values[-1]))
        for node in about
        if value_start(node) and node.values[0] in _OWN_PATHS and node.types[-1] == "S"
    ]
    full_paths = [path for _, path in own_paths] + [medium.path for image in images for medium in image.media]
    users = {user for path in full_paths for user in user_names(path)}
    authors = {node.values[0].lower() for node in about if (node.name, node.types) == ("Author", "S")}
    project = {folder for name, path in own_paths if name in _SOURCES for folder in path.lower().split("/")[:-1]}

    def is_harmless(path: str) -> bool:
        return is_impersonal(path, users, project)

    def wanted(image: Image) -> str | None:
        stored = [medium.search_paths[0] or medium.path for medium in image.media]
        ways = [relative_path(image.file, start.parent) for start in (fbx, document.path) if start and image.file]
        harmless = list(filter(is_harmless, stored + ways))
        return min(harmless, key=lambda path: not leads_to(path, fbx, image), default=None)

    def is_harmless_tail(path: str) -> bool:
        return is_harmless(path) and (project | authors).isdisjoint(path.lower().split("/")[:-1])

    return distinct_paths({image: wanted(image) for image in images}, fbx, is_harmless_tail)


def _scrub_names(scene: Scene, models: set[str]) -> None:
    """Marvelous Designer names a texture by its path."""
    names = {
        one: clean or one.kind
        for one in tracked(scene.objects())
        if has_slash(one.full_name) and (clean := without_paths(one.name, models)) != one.name
    }
    scene.rename(unused_names(scene, names))


def _scrub_node(node: Node, models: set[str]) -> None:
    name, types, parent_name = node.name, node.types, node.parent.name if node.parent else ""
    if parent_name == "CreationTimeStamp" and name in _STAMP:
        node.set([_STAMP[name]])
    elif (parent_name, name) == ("", "CreationTime"):
        node.set([USUAL_CREATION_TIME], "S")
    elif (parent_name, name) == ("", "FileId"):
        node.set([file_id(USUAL_CREATION_TIME)], "R")
    elif types == "R":
        _scrub_bytes(node, models)
    elif parent_name == "MetaData" and types == "S":
        node.values[0] = ""
    elif "S" in types:
        _scrub_strings(node, parent_name, models)


def _scrub_bytes(node: Node, models: set[str]) -> None:
    old, holder = node.values[0], node.parent
    node.values[0] = new = without_metadata(old) if node.name == "Content" else blob_without_paths(old, models)
    if holder and value_start(holder) and holder.values[-1] == len(old):  # a blob's property holds its length
        holder.values[-1] = len(new)


def _scrub_strings(node: Node, parent_name: str, models: set[str]) -> None:
    values, start = node.values, value_start(node)
    for at, text in enumerate(values[start:], start):
        if not isinstance(text, str) or not text or at == name_position(node):
            continue
        if start and values[0] in _OWN_PATHS:
            clean = ""
        elif start and values[1] == "DateTime":
            clean = _DATE
        elif "::" in text and holds_object_name(parent_name, node.name, values, at):
            clean = with_name(text, without_paths(text.partition("::")[2], models))
        else:
            clean = without_paths(text, models)
        if clean != text:
            node.values[at] = clean
