"""Listing textures, mending their paths, and moving their files into and out of the FBX."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from ...errors import FbxError
from ...escapes import printable
from ...options import Folder, Group, Name, StoredPath, Switch
from ...tool import Changes, Document, PathLike, Report, Tool, or_lists

if TYPE_CHECKING:
    from ...scene.media import Texture

_REPLACE = Group(
    "where a path starts with the old folder, put the new one there",
    {
        "replace": Name("the start of the paths to change", "OLD"),
        "replace_with": StoredPath("their new start", "NEW", label="With"),
    },
    what="the old start of a path and the new one",
)


def texture_lines(texture: "Texture") -> list[str]:
    details = [("path", texture.path), ("relative", texture.relative_path), ("found at", str(texture.file or ""))]
    details += [("feeds", slot) for slot in texture.slots]
    lines = [
        f"{texture.name or '(unnamed)'}: {texture.status}",
        *(f"  {label}: {text}" for label, text in details if text),
    ]
    return list(map(printable, lines))


def _report(found: list["Texture"]) -> Report:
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


def _listed(document: Document, *, destination: PathLike | None = None, dry_run: bool = False) -> list["Texture"]:
    from ...scene.media import textures_in
    from ...scene.media.paths import known_places, saved_at

    if not dry_run:
        known_places(document).planned.clear()
    return textures_in(document, saved_at(document, destination))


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
    search: Annotated[
        PathLike | None, Folder("find missing files under this folder, even with another image ending")
    ] = None,
    extract: Annotated[
        PathLike | None, Folder("write copies of the embedded files to this folder", receives="media")
    ] = None,
    unembed: Annotated[
        bool, Switch("move embedded files out to the folder NAME.fbm, and point the paths there")
    ] = False,
    embed: Annotated[bool, Switch("put the images and videos into the file")] = False,
    relative: Annotated[bool, Switch("make every path relative to the file")] = False,
    destination: PathLike | None = None,
    dry_run: bool = False,
) -> Changes:
    """List textures, mend their paths, or extract or embed their files.

    With no option, it lists the textures. Several options are applied in the order in which they are listed here.
    """
    from .editing import TextureEditor

    editor = TextureEditor(document, destination, dry_run, [search, extract])
    if replace:
        editor.replace(*replace)
    if search:
        editor.search(search)
    if extract or unembed:
        editor.extract(extract, unembed)
    if embed:
        editor.embed()
    if relative:
        editor.make_relative()
    return Changes(notes=editor.notes)
