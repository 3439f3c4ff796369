"""Replacing text in the names of objects."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated

from ..errors import FbxError
from ..options import Name, Switch
from ..progress import tracked
from ..tool import Changes, Tool

if TYPE_CHECKING:
    from ..tree.document import Document
    from ..tree.node import Node


def _pattern(old: str, new: str, regex: bool) -> re.Pattern[str]:
    if not old:
        raise FbxError("give the text to replace")
    try:
        pattern = re.compile(old if regex else re.escape(old))
        pattern.sub(new if regex else "", "")
    except (re.error, IndexError, OverflowError, RecursionError) as error:
        raise FbxError(f"the regular expression or its replacement is not valid: {error}") from None
    return pattern


@Tool(example="rename mixamorig: --empty hero.fbx", label="Rename", check=_pattern)
def rename(
    document: Document,
    old: Annotated[str, Name("the text to replace, such as mixamorig:", label="Replace")],
    new: Annotated[str, Name("the new text; empty text takes OLD out", label="With")],
    *,
    regex: Annotated[
        bool, Switch(r"OLD is a regular expression, and NEW may hold \1", label="Regular Expression")
    ] = False,
    kind: Annotated[
        str | None, Name("only objects of this node name or subclass, such as Model or LimbNode", label="Only In")
    ] = None,
) -> Changes:
    """Replace text in the names of objects, and wherever they are cited."""
    from ..scene.objects import full_names, subclass_of, with_name, without_class
    from ..scene.shapes import CHANNEL, SHAPE
    from .renaming import rename_inner_shapes, rename_objects

    pattern = _pattern(old, new, regex)

    def replaced(name: str) -> str:
        pieces: list[str] = []
        end = 0
        for match in pattern.finditer(name):
            # After the whole name, `.*` also matches the nothing that is left.
            if not pieces or match.end() > end:
                pieces += name[end : match.start()], match.expand(new) if regex else new
                end = match.end()
        return "".join(pieces) + name[end:]

    wanted = None if kind is None else kind.strip().lower()
    names: dict[Node, str] = {}
    for node, full_name in tracked(list(full_names(document).items())):
        name = without_class(full_name)
        if not (name and pattern.search(name)) or node.name == "SceneInfo":
            continue
        if wanted in (None, node.name.lower(), subclass_of(node).lower()):
            changed = replaced(name)
            if not changed and node.name == "Model":
                raise node.error("it would be left with no name")
            names[node] = with_name(full_name, changed)
    rename_objects(document, names)
    if wanted in (None, CHANNEL.lower(), SHAPE.lower()):
        rename_inner_shapes(document, replaced)
    return Changes()
