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
    from ..scene.editing.renaming import rename_inner_shapes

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

    scene, wanted = document.scene, None if kind is None else kind.strip().lower()
    matching = [one for one in tracked(scene.objects()) if (name := one.name) and pattern.search(name)]
    chosen = [one for one in matching if wanted in (None, one.kind.lower(), one.subclass.lower())]
    scene.rename({one: replaced(one.name) for one in chosen if one.kind != "SceneInfo"})
    if wanted in (None, "blendshapechannel", "shape"):
        rename_inner_shapes(scene, replaced)
    return Changes()
