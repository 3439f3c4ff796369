"""Removing what says who made a file, where and when."""

import os
import posixpath

from ..codec.schema import holds_object_name
from ..codec.stamps import USUAL_CREATION_TIME, file_id
from ..errors import require
from ..progress import checkpoint
from ..scene.media import Medium, embedded_by_key, media_of
from ..scene.media_files import without_metadata
from ..scene.network import Network
from ..scene.objects import FIRST_VERSION_WITH_IDS, name_of, name_position, with_name
from ..scene.properties import value_start
from ..scene.stored_paths import with_slashes
from ..tree.document import Document
from ..tree.extent import holds_array
from ..tree.journal import Changes
from ..tree.node import Node
from .private_text import blob_without_paths, is_impersonal, user_names, without_paths
from .renaming import rename_objects
from .textures import set_paths

_STAMP = {"Year": 1970, "Month": 1, "Day": 1, "Hour": 10, "Minute": 0, "Second": 0, "Millisecond": 0}
_DATE = "01/01/1970 00:00:00.000"
_SOURCES = ("Original|ApplicationActiveProject", "Original|ApplicationNativeFile")
_OWN_PATHS = ("DocumentUrl", "SrcDocumentUrl", "Original|FileName", *_SOURCES)


def scrub(document: Document) -> Changes:
    """Textures keep a relative path if it is harmless, and otherwise their file's name."""
    require(document, Document, "the document")
    network = Network(document)
    with document.edit("Scrub", ("scrub", {})) as changes:
        _scrub_media(media_of(network), _private_folders(document))
        _scrub_names(network)
        for node in list(document.walk()):
            checkpoint()
            if not holds_array(node):
                _scrub_node(node)
        document.drop_comments()
    contents = (node for node in document.find_all("Objects/*/Content") if node.types == "R")
    holders = [
        node.parent
        for node in contents
        if any(mark in node.values[0] for mark in (b"/Users/", b"\\Users\\", b"/home/"))
    ]
    notes = [f"the file embedded in {name_of(node)} has paths inside it, which stay" for node in holders if node]
    return Changes(changes, notes + ["any backup or earlier copy still holds the old data"] * bool(changes))


def _private_folders(document: Document) -> set[str]:
    """Users' names, and the folders that lead to the project."""
    folders = {"users", "home", os.path.basename(os.path.expanduser("~")).lower()}
    for node in document.find_all("**/SceneInfo/*/*"):
        if value_start(node) and node.values[0] in _OWN_PATHS and isinstance(path := node.values[-1], str):
            folders |= user_names(path) | set(
                with_slashes(path).lower().split("/")[:-1] if node.values[0] in _SOURCES else ()
            )
    return folders


def _scrub_media(media: list[Medium], private: set[str]) -> None:
    private = private.union(*(user_names(medium.path) for medium in media))
    embedded, owners = embedded_by_key(media), dict[str, object]()
    for medium, key in [(medium, medium.key) for medium in media]:
        relative = medium.relative_path or medium.path
        path = relative if is_impersonal(relative, private) else medium.file_name
        stem, ending = posixpath.splitext(path)
        # Importers know an embedded file by its path, so two must not get one.
        while key in embedded and owners.setdefault(with_slashes(path).lower(), key) != key:
            stem += "_"
            path = stem + ending
        set_paths(medium, path, path)


def _scrub_names(network: Network) -> None:
    """Marvelous Designer names a texture by its path."""
    names: dict[Node, str] = {}
    taken = set(network.graph.objects) if network.document.version < FIRST_VERSION_WITH_IDS else set()
    for node in network.objects:
        if (clean := without_paths(name_of(node))) != name_of(node):
            name = with_name(node.values[node.types.index("S")], clean or node.name)
            while name in taken:
                name += "_"
            names[node] = name
            taken |= {name} if taken else set()
    rename_objects(network.document, names)


def _scrub_node(node: Node) -> None:
    name, types, parent_name = node.name, node.types, node.parent.name if node.parent else ""
    if parent_name == "CreationTimeStamp" and name in _STAMP:
        node.set([_STAMP[name]])
    elif (parent_name, name) == ("", "CreationTime"):
        node.set([USUAL_CREATION_TIME], "S")
    elif (parent_name, name) == ("", "FileId"):
        node.set([file_id(USUAL_CREATION_TIME)], "R")
    elif types == "R":
        _scrub_bytes(node)
    elif parent_name == "MetaData" and types == "S":
        node.values[0] = ""
    elif "S" in types:
        _scrub_strings(node, parent_name)


def _scrub_bytes(node: Node) -> None:
    old, holder = node.values[0], node.parent
    node.values[0] = new = (without_metadata if node.name == "Content" else blob_without_paths)(old)
    if holder and value_start(holder) and holder.values[-1] == len(old):  # a blob's property holds its length
        holder.values[-1] = len(new)


def _scrub_strings(node: Node, parent_name: str) -> None:
    values, start = node.values, value_start(node)
    for at, text in enumerate(values[start:], start):
        if not isinstance(text, str) or not text or at == name_position(node):
            continue
        if start and values[0] in _OWN_PATHS:
            clean = ""
        elif start and values[1] == "DateTime":
            clean = _DATE
        elif "::" in text and holds_object_name(parent_name, node.name, values, at):
            clean = with_name(text, without_paths(text.partition("::")[2]))
        else:
            clean = without_paths(text)
        if clean != text:
            node.values[at] = clean
