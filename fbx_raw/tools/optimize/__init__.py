"""Making a file smaller."""

import re
from collections.abc import Sequence
from typing import Annotated

from ...errors import FbxError
from ...options import Length, Name
from ...tool import Changes, Document, Tool

_KINDS = ("tangents", "colors", "cameras", "lights", "nulls", "animation")
_SPELLINGS = {kind.removesuffix("s"): kind for kind in _KINDS} | {
    **dict.fromkeys(["colour", "vertexcolor", "vertexcolour"], "colors"),
    **dict.fromkeys(["emptynull", "empty", "emptie"], "nulls"),
    "take": "animation",
}


def parse_kinds(text: str) -> list[str]:
    """One of `_KINDS` or `uv:SET` for each part of a list with commas, which is how a dialog gives several."""
    kinds = []
    for part in map(str.strip, text.split(",")):
        if uv_set := re.fullmatch(r"uv(?:[-_ ]?set)?(?:[:=]\s*(.+)|[-_ ]?([1-9]\d*))", part, re.IGNORECASE):
            kinds.append(f"uv:{uv_set[1] or uv_set[2]}")
        elif kind := _SPELLINGS.get(re.sub("[-_ ]|s$", "", part.lower())):
            kinds.append(kind)
        else:
            raise FbxError(f"`{part}` is not a kind of data to drop; use {', '.join(_KINDS)}, uv:NAME or uv:2")
    return kinds


class _Kinds(Name):
    what, hint = "a kind of data", f"{', '.join(_KINDS)}, uv:NAME or uv:2"
    check = staticmethod(parse_kinds)


@Tool(example="optimize --tolerance 0.5mm --drop tangents hero.fbx", label="Optimize", pauses_collector=True)
def optimize(
    document: Document,
    *,
    tolerance: Annotated[str | None, Length("also thin keys, moving no bone or vertex further than this")] = None,
    drop: Annotated[str | Sequence[str], _Kinds("also take out this kind of data", "KIND", repeats=True)] = (),
) -> Changes:
    """Make the file smaller, with no change to its look or motion.

    It takes out keys that add nothing, objects that nothing uses, and meshes and images that are stored twice, and
    compresses arrays.
    """
    from .steps import optimize_scene

    document.scene.require_ids("optimizing")
    kinds = [kind for text in ([drop] if isinstance(drop, str) else drop) for kind in parse_kinds(text)]
    return Changes(notes=optimize_scene(document.scene, kinds, tolerance))
