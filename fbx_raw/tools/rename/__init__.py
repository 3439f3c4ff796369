"""Replacing text in the names of objects, or whole names by a map."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from ...errors import FbxError
from ...escapes import escape, unescape
from ...options import File, Name, Switch
from ...progress import tracked
from ...tool import Changes, Document, PathLike, Tool

if TYPE_CHECKING:
    from pathlib import Path

UNREAL = "unreal"


class NameMap(dict[str, str]):
    """New names by old ones."""

    path = ""  # of the file that it was read from
    heading = ""  # of its first column
    notes: tuple[str, ...] = ()  # on how that was read


class _MapOption(File):
    """The tool gets `UNREAL` or a `NameMap`, so a bad file is refused before any FBX is read."""

    what = f"a path, `{UNREAL}` or a mapping of old names to new ones"

    def accepts(self, value: Any) -> bool:
        if isinstance(value, Mapping):
            return all(isinstance(name, str) and name for pair in value.items() for name in pair)
        return super().accepts(value)

    def normalized(self, value: Any) -> str | NameMap:
        from .spreadsheet import read_map

        if isinstance(value, Mapping):
            return value if isinstance(value, NameMap) else NameMap(value)
        return UNREAL if _is_unreal(value) else read_map(super().normalized(value))

    def from_recipe(self, value: Any, folder: "Path") -> Any:
        if isinstance(value, Mapping) and self.accepts(value):
            return {unescape(old): unescape(new) for old, new in value.items()}
        return value if _is_unreal(value) else super().from_recipe(value, folder)

    def recorded(self, value: Any) -> Any:
        if isinstance(value, NameMap) and value.path:
            return value.path
        if isinstance(value, Mapping):
            return {escape(old): escape(new) for old, new in value.items()}
        return value if _is_unreal(value) else super().recorded(value)


def _is_unreal(value: object) -> bool:
    return isinstance(value, str) and value.lower() == UNREAL


def _check(old: str | None, new: str | None, regex: bool) -> None:
    if old is not None and new is not None:
        _pattern(old, new, regex)
    elif regex:
        raise FbxError("a map holds whole names, so `regex` does not go with it")


def _pattern(old: str, new: str, regex: bool) -> re.Pattern[str]:
    if not old:
        raise FbxError("give the text to replace")
    try:
        pattern = re.compile(old if regex else re.escape(old))
        pattern.sub(new if regex else "", "")
    except (re.error, IndexError, OverflowError, RecursionError) as error:
        raise FbxError(f"the regular expression or its replacement is not valid: {error}") from None
    return pattern


@Tool(example="rename mixamorig: --empty hero.fbx", label="Rename", pauses_collector=True, check=_check)
def rename(
    document: Document,
    old: Annotated[str | None, Name("the text to replace, such as mixamorig:", label="Replace", unless="map")] = None,
    new: Annotated[
        str | None, Name("the new text; empty text takes the old one out", label="With", unless="map")
    ] = None,
    *,
    whole: Annotated[bool, Switch("match whole names, and not parts of them", label="Whole Name")] = False,
    regex: Annotated[
        bool, Switch(r"match a regular expression; the new text may hold \1", label="Regular Expression")
    ] = False,
    map: Annotated[
        PathLike | Mapping[str, str] | None,
        _MapOption(
            f"instead of the two texts: a CSV file of old and new names, or {UNREAL} for Mixamo's bones",
            f"FILE|{UNREAL}",
            label="Or Map",
        ),
    ] = None,
    kind: Annotated[
        str | None, Name("only objects of this node name or subclass, such as Model or LimbNode", label="Only In")
    ] = None,
) -> Changes:
    """Rename objects, by replacing text in their names or from a table of old and new names."""
    from .selection import Selection

    selection = Selection(document.scene, kind)
    if isinstance(map, NameMap):
        if map.heading and map.heading not in map and map.heading in selection.names():
            cause = f"the map's first row could be a header, or could rename `{map.heading}`"
            raise document.error(f"{cause}; make the header `old` and `new`")
        return Changes(notes=[*map.notes, *selection.rename_by_map(map)])
    if map:
        from .mannequin import rename_bones

        return Changes(notes=rename_bones(selection))
    assert old is not None and new is not None
    pattern = _pattern(old, new, regex)
    if whole:
        matches = filter(None, (pattern.fullmatch(name) for name in tracked(list(selection.names()))))
        names = {match[0]: match.expand(new) if regex else new for match in matches}
        return Changes(notes=selection.rename_by_map(names or {old: new}))

    def replaced(name: str) -> str:
        pieces: list[str] = []
        end = 0
        for match in pattern.finditer(name):
            # After the whole name, `.*` also matches the nothing that is left.
            if not pieces or match.end() > end:
                pieces += name[end : match.start()], match.expand(new) if regex else new
                end = match.end()
        return "".join(pieces) + name[end:]

    selection.replace(pattern.search, replaced)
    return Changes()
