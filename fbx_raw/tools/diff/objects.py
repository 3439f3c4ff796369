"""How the objects, connections and sections of two files differ."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain

from ...progress import tracked
from ...scene.meaning import ordered_inputs, parent_end, sections_of
from ...scene.models import Model
from ...scene.objects import Connection, SceneObject, plain_text
from ...scene.titles import Titles
from ...tree.document import Document
from ...tree.header import ticks_per_second
from . import Difference, Kind
from .matching import Matching
from .nodes import NodeComparer, NodeDifference

_MOST_OWNERS = 5
_CONNECTION_CHANGES: list[tuple[Kind, str]] = [("disconnected", "disconnected from"), ("connected", "connected to")]


class Comparison:
    """Two files, compared by what they mean. `side` is 0 for the first file and 1 for the second."""

    def __init__(self, first: Document, second: Document, tolerance: float) -> None:
        self._documents = first, second
        self._titles = Titles(first.scene), Titles(second.scene)
        self._matching = Matching(*self._titles, agree=partial(_agree, tolerance) if tolerance else None)
        self._nodes = NodeComparer(tolerance, exact=False, matching=self._matching)
        self._numbered: dict[SceneObject, str] = {}

    def differences(self) -> Iterator[Difference]:
        yield from self._lone(0)
        yield from self._lone(1)
        yield from self._sections()
        for first in tracked(list(self._titles[0].names)):
            if second := self._matching.partners[0].get(first):
                yield from self._pair(first, second)

    def _sections(self) -> Iterator[Difference]:
        documents = self._documents
        old_rate, new_rate = map(ticks_per_second, documents)
        if old_rate != new_rate:
            text = f"ticks in a second {old_rate:,} -> {new_rate:,}"
            yield Difference("changed", "FBXHeaderExtension", text, None, None)
        for found in self._nodes.lists(sections_of(documents[0]), sections_of(documents[1]), (None, None)):
            # A template comes and goes with the objects of its class, which are reported themselves.
            is_template = found.trail[0] == "Definitions" and len(found.trail) <= 3 and found.kind != "changed"
            if not is_template or self._is_in_use(found):
                yield _worded(found.trail[0], found._replace(trail=found.trail[1:]))

    def _is_in_use(self, template: NodeDifference) -> bool:
        """Whether it gives defaults to an object that the other file has too, and has no template for."""
        side = int(template.kind == "added")
        for one, partner in self._matching.partners[side].items():
            if f"ObjectType {one.kind}" in template.trail and one.props.defaults and not partner.props.defaults:
                return one.kind not in ("NodeAttribute", "Geometry")  # theirs goes to whichever subclass comes first
        return False

    def _pair(self, first: SceneObject, second: SceneObject) -> Iterator[Difference]:
        def difference(kind: Kind, text: str) -> Difference:
            return Difference(kind, self._title(0, first), text, first.node, second.node)

        if (name := self._titles[1].names[second]) != self._titles[0].names[first]:
            yield difference("renamed", f"renamed to {name[1]}")
        if not self._have_same_parents(first, second):
            yield from (difference(kind, text) for kind, text in self._parent_changes(first, second))
        if text := self._reordering(first, second):
            yield difference("reordered", text)
        for found in self._nodes.nodes(first.node, second.node):
            yield _worded(self._title(0, first), found)

    def _have_same_parents(self, first: SceneObject, second: SceneObject) -> bool:
        """Whether both have the same parents in the same order, as most objects do."""
        partners, olds, news = self._matching.partners[0], first.outgoing, second.outgoing
        for old, new in zip(olds, news, strict=False):
            expected = partners.get(old.parent) if old.parent else parent_end(old)
            if expected != parent_end(new) or old.properties != new.properties:
                return False
        return len(olds) == len(news)

    def _parent_changes(self, *pair: SceneObject) -> Iterator[tuple[Kind, str]]:
        placing = [one.parent_connection if isinstance(one, Model) else None for one in pair]
        places = [parent_end(connection) if connection else None for connection in placing]
        old_key, new_key = (place and self._matching.pair_key(side, place) for side, place in enumerate(places))
        if any(places) and not (old_key and old_key == new_key):
            old, new = (
                self._title(side, place or "nothing").removeprefix("Model ") for side, place in enumerate(places)
            )
            yield "reparented", f"parent {old} -> {new}"
        keyed = [self._keyed_connections(side, one, places[side]) for side, one in enumerate(pair)]
        for side, (kind, words) in enumerate(_CONNECTION_CHANGES):
            for key, connection in keyed[side].items():
                if key not in keyed[1 - side]:
                    properties = " -> ".join(filter(None, connection.properties))
                    yield kind, f"{words} {self._title(side, parent_end(connection))} {properties}".rstrip()

    def _keyed_connections(
        self, side: int, one: SceneObject, place: SceneObject | str | None
    ) -> dict[Hashable, Connection]:
        """Its outgoing connections, but for those to an added or removed object and a model's to its parent."""
        seen: Counter[Hashable] = Counter()
        keyed: dict[Hashable, Connection] = {}
        for connection in one.outgoing:
            end = parent_end(connection)
            if (end != place or not connection.is_plain) and (pair := self._matching.pair_key(side, end)):
                key = pair, connection.properties
                seen[key] += 1  # a material may fill two slots
                keyed[key, seen[key]] = connection
        return keyed

    def _reordering(self, first: SceneObject, second: SceneObject) -> str | None:
        if not ((before := ordered_inputs(first)) and (after := ordered_inputs(second))):
            return None
        orders = before, after
        # What both have must stand in the same places, since polygons know their material by its number.
        old, new = (
            {self._matching.pair_key(side, one): at for at, one in reversed(list(enumerate(order)))}
            for side, order in enumerate(orders)
        )
        if all(old[key] == new[key] for key in old.keys() & new.keys() if key):
            return None
        old_text, new_text = (", ".join(plain_text(one.name) for one in order) for order in orders)
        return f"{before[0].kind} order {old_text} -> {new_text}"

    def _lone(self, side: int) -> Iterator[Difference]:
        """Objects that only this side has. What merely came or went with another is counted with it."""
        paired = self._matching.partners[side]
        lone = [one for one in self._titles[side].names if one not in paired]
        waiting = set(lone)
        leaders = [one for one in lone if one.kind == "Model" or waiting.isdisjoint(one.users())]
        waiting -= set(leaders)
        kind: Kind = "added" if side else "removed"
        for one in chain(leaders, (one for one in lone if one in waiting)):
            waiting.discard(one)
            family = [one]
            for member in family:
                below = dict.fromkeys(child for child in member.inputs() if child in waiting)
                waiting.difference_update(below)
                family += below
            counts = ", ".join(f"{count:,} {name}" for name, count in Counter(part.kind for part in family[1:]).items())
            text = kind + self._place(side, one) + (f", with {counts}" if counts else "")
            yield Difference(kind, self._title(side, one), text, *((None, one.node) if side else (one.node, None)))

    def _place(self, side: int, one: SceneObject) -> str:
        """What the object was added to or removed from, unless its title says so."""
        titles, owners = self._titles[side], one.users()[:1] if one.kind == "Model" else one.users()
        is_named_after_it = len(owners) == 1 and titles.of(one) != " ".join(titles.names[one])
        if not owners or is_named_after_it or one.kind.startswith("AnimationCurve"):
            return ""
        names = ", ".join(self._title(side, owner) for owner in owners[:_MOST_OWNERS])
        return f" {'to' if side else 'from'} {names}{', ...' if len(owners) > _MOST_OWNERS else ''}"

    def _title(self, side: int, end: SceneObject | str) -> str:
        """Objects of one title are numbered in the order of their file."""
        if isinstance(end, str):
            return end
        if end not in self._numbered:
            titles = self._titles[side]
            for title, group in titles.grouped(titles.namesakes[titles.names[end]]).items():
                for number, one in enumerate(group, 1):
                    self._numbered[one] = f"{title} #{number}" if len(group) > 1 else title
        return self._numbered[end]


def _agree(tolerance: float, first: SceneObject, second: SceneObject) -> bool:
    return not any(NodeComparer(tolerance, exact=False).nodes(first.node, second.node))


def _worded(subject: str, found: NodeDifference) -> Difference:
    # These say what they are about themselves.
    trail = found.trail[:-1] if found.trail[-1:] == ("Vertices",) and "vertices" in found.text else found.trail
    starts_with_count = " of " in found.text[:16] and not found.text.startswith('"')
    where = "/".join(trail) + (":" if starts_with_count and trail else "")
    return Difference(found.kind, subject, f"{where} {found.text}".lstrip(), found.first, found.second)
