"""Listing materials, changing a property on many, and joining those that are the same."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from ...escapes import escape, printable
from ...options import Group, Name, Switch, Values
from ...tool import Changes, Document, Report, Tool, or_lists

if TYPE_CHECKING:
    from ...tree.node import Node

Names = str | Sequence[str] | None

_SET = Group(
    "give a property a value, such as `color 1,0,0`, `opacity 0.5` or `SpecularFactor 0`",
    {
        "set": Name("color, opacity, or the name of a property", "PROPERTY"),
        "set_to": Values("its new value, such as 0.5 or 1,0,0", "VALUE", label="To"),
    },
    what="a property and its value",
    repeats=True,
)
_MOST_USERS_NAMED = 8


class MaterialInfo(NamedTuple):
    """One material, as `materials` lists it."""

    name: str
    color: tuple[float, ...]  # red, green and blue, from 0 to 1
    opacity: float
    textures: dict[str, list[str]]  # the names of the image files, by the property that they feed
    users: list[str]  # the models that have it
    node: "Node"


def _lines(material: MaterialInfo) -> list[str]:
    from ...tree.display import first_few

    color = ",".join(f"{round(part, 3):g}" for part in material.color)
    users = first_few([name or "(unnamed)" for name in material.users], _MOST_USERS_NAMED) or "nothing"
    lines = [f"{escape(material.name)}: color {color}, opacity {round(material.opacity, 3):g}, used by {users}"]
    lines += [f"  {slot}: {', '.join(files)}" for slot, files in material.textures.items()]
    return list(map(printable, lines))


def _report(found: list[MaterialInfo]) -> Report:
    entries = [entry._asdict() | {"node": entry.node.path} for entry in found]
    lines = [line for entry in found for line in _lines(entry)]
    return Report(lines, {"materials": entries}, note="" if found else "it has no materials")


def _listed(document: Document, *, name: Names = None) -> list[MaterialInfo]:
    from .listing import listed

    return listed(document.scene, name)


@or_lists(_listed)
@Tool(example="materials --set opacity 0.5 hero.fbx", label="Edit Materials", report=_report, pauses_collector=True)
def materials(
    document: Document,
    *,
    name: Annotated[Names, Name("only the materials of this name; * is a wildcard", "NAME", repeats=True)] = None,
    set: Annotated[Sequence[Any] | None, _SET] = None,
    merge: Annotated[bool, Switch("join the materials that are the same apart from their names")] = False,
    optional: bool = False,
) -> Changes:
    """List materials, change a property on them, or join those that are the same.

    Without `set` or `merge`, it lists the materials. With both, the properties are set first.
    """
    from .listing import named
    from .merging import merge_alike
    from .setting import set_on_all

    chosen, notes = named(document.scene, name, optional), []
    if not chosen:
        return Changes(notes=[] if name else ["it has no materials"])
    for property, text in [set] if set and isinstance(set[0], str) else set or ():
        notes += set_on_all(chosen, property, text)
    return Changes(notes=notes + (merge_alike(document.scene, chosen) if merge else []))
