"""All of an object's properties, as a list that can be searched."""

from collections.abc import Callable
from typing import NamedTuple

from ...escapes import printable
from ...scene.properties import own_values, property_owner, value_count
from ...scene.settings import Clock
from ...tree.node import Node
from ..labels import rounded, values_text
from ..wrapping import cut
from .objects import Override, override_of

# What the editors and Blender call them, so that searching for that finds them too.
_OTHER_NAMES = {"Lcl Translation": "location position", "Lcl Scaling": "scale", "TransparencyFactor": "opacity alpha"}


class PropertyRow(NamedTuple):
    name: str
    node: Node
    is_inherited: bool
    override: Override | None

    def value_text(self, clock: Clock, fits: Callable[[str], bool]) -> str:
        """Numbers lose digits until they fit, and are left out rather than cut."""
        text, values = values_text(self.node, clock), own_values(self.node)[: value_count(self.node)]
        if any(isinstance(value, str | bytes) for value in values):
            return cut(text, "", fits, keeps_end=False)
        shorter = [", ".join(rounded(value, digits) for value in values) for digits in (5, 4, 3, 2)]
        if len(values) == 1 and isinstance(values[0], int):  # a time or a choice, with more words after it
            shorter = [text.partition(" (")[0]]
        return next(filter(fits, [text, *shorter]), "…")


class PropertyList:
    """Those of the node's object: its own first, and then its template's."""

    def __init__(self, node: Node) -> None:
        self.owner = property_owner(node)
        self.rows: list[PropertyRow] = []
        if self.owner:
            scene = node.document.scene
            props, found = scene.properties_of(self.owner), scene.object_of(self.owner)
            owner = found if found and found.node is self.owner else None
            linked = {link.parent_property for link in owner.incoming} | set(owner.tracks) if owner else set()
            own = {name: nodes[-1] for name, nodes in props.own.items()}
            self.rows = [
                PropertyRow(
                    name, stated, name not in own, override_of(owner, name) if owner and name in linked else None
                )
                for name, stated in (own | props.inherited).items()
            ]

    def matching(self, search: str) -> list[PropertyRow]:
        """The rows whose name or text has all of the words, in any letter case."""
        words = search.casefold().split()
        return [row for row in self.rows if all(word in _searched_text(row) for word in words)]

    def named(self, name: str) -> PropertyRow | None:
        return next((row for row in self.rows if row.name == name), None)


def _searched_text(row: PropertyRow) -> str:
    texts = [value for value in own_values(row.node) if isinstance(value, str)]
    return printable(" ".join([row.name, _OTHER_NAMES.get(row.name, ""), *texts])).casefold()
