"""What differs between two files: in what they mean, or node by node."""

import math
import os
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Annotated, Any, Literal, NamedTuple

from ...errors import FbxError
from ...escapes import printable
from ...options import OtherDocument, Real, Switch
from ...progress import tracked
from ...scene.matching import Matching
from ...scene.meaning import sections_of
from ...scene.network import Network, Tie
from ...scene.objects import Identity
from ...tool import Report, Tool
from ...tree.document import Document, PathLike, load
from ...tree.header import ticks_per_second
from ...tree.node import Node
from .nodes import NodeComparer, NodeDifference

Kind = Literal["changed", "added", "removed", "renamed", "reparented", "connected", "disconnected", "reordered"]

_MOST_OWNERS = 5
_TIE_CHANGES: tuple[tuple[Kind, str], ...] = (("disconnected", "disconnected from"), ("connected", "connected to"))


class Difference(NamedTuple):
    """It prints as `subject: text`."""

    kind: Kind
    subject: str  # an object, a section, or with `exact` a path
    text: str
    first: Node | None  # the node concerned in each file, or the nearest above it; None if there is none
    second: Node | None

    def __str__(self) -> str:
        return f"{self.subject}: {self.text}"


def _check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance < math.inf:
        raise FbxError("the tolerance is a number from 0 up, such as 0.0001")


def _check_files(files: list[str]) -> None:
    if len(files) > 1 or os.path.isdir(files[0]):
        raise FbxError("diff compares two files")


def _report(found: list[Difference], first: str, as_json: bool) -> Report:
    if not as_json:
        return Report(list(map(str, found)), note="" if found else "no differences", has_fault=bool(found))
    entries = [
        entry._asdict() | {"first": entry.first and entry.first.path, "second": entry.second and entry.second.path}
        for entry in found
    ]
    return Report(fields={"first": first, "differences": entries}, has_fault=bool(found))


@Tool(
    example="diff old.fbx hero.fbx",
    label="Compare",
    check=_check_tolerance,
    check_batch=_check_files,
    report=_report,
    pauses_collector=True,
)
def diff(
    first: Annotated[Document | PathLike, OtherDocument("the file to compare FILE with", "FIRST")],
    second: Document,
    *,
    exact: Annotated[bool, Switch("compare node by node, with ids, types, order and times")] = False,
    tolerance: Annotated[float, Real("let reals differ by up to X", what="a number such as 0.0001")] = 0.0,
) -> list[Difference]:
    """Show what differs between two files, whatever their encoding, ids and object order."""
    first = first if isinstance(first, Document) else load(first)
    found = _exact(first, second, tolerance) if exact else _Comparison(first, second, tolerance).differences()
    return [entry._replace(subject=printable(entry.subject), text=printable(entry.text)) for entry in found]


def _exact(first: Document, second: Document, tolerance: float) -> Iterator[Difference]:
    for kind, _, text, old, new in NodeComparer(tolerance, exact=True).lists(
        first.children, second.children, (None, None)
    ):
        node = new if kind == "added" else old
        yield Difference(kind, node.path if node else "/", text, old, new)


class _Comparison:
    def __init__(self, first: Document, second: Document, tolerance: float) -> None:
        self._networks = Network(first), Network(second)
        self._matching = Matching(*self._networks, agree=partial(_agree, tolerance) if tolerance else None)
        self._nodes = NodeComparer(tolerance, exact=False, cited=self._cited)
        self._twins: dict[tuple[int, tuple[str, str]], dict[Node, str]] = {}

    def differences(self) -> Iterator[Difference]:
        yield from self._lone(0)
        yield from self._lone(1)
        yield from self._sections()
        for first in tracked(self._networks[0].objects):
            if second := self._matching.partners[0].get(first):
                yield from self._pair(first, second)

    def _sections(self) -> Iterator[Difference]:
        documents = [network.document for network in self._networks]
        old_rate, new_rate = map(ticks_per_second, documents)
        if old_rate != new_rate:
            yield Difference(
                "changed", "FBXHeaderExtension", f"ticks in a second {old_rate:,} -> {new_rate:,}", None, None
            )
        for found in self._nodes.lists(sections_of(documents[0]), sections_of(documents[1]), (None, None)):
            # A template comes and goes with the objects of its class, which are reported themselves.
            is_template = found.trail[0] == "Definitions" and len(found.trail) <= 3 and found.kind != "changed"
            if not is_template or self._is_in_use(found):
                yield _worded(found.trail[0], found._replace(trail=found.trail[1:]))

    def _is_in_use(self, template: NodeDifference) -> bool:
        """Whether it gives defaults to an object that the other file has too, and has no template for."""
        side = int(template.kind == "added")
        networks = self._networks
        for node, partner in self._matching.partners[side].items():
            if (
                f"ObjectType {node.name}" in template.trail
                and networks[side].defaults(node).nodes
                and not networks[1 - side].defaults(partner).nodes
            ):
                return node.name not in ("NodeAttribute", "Geometry")  # theirs goes to whichever subclass comes first
        return False

    def _pair(self, first: Node, second: Node) -> Iterator[Difference]:
        def difference(kind: Kind, text: str) -> Difference:
            return Difference(kind, self._title(0, first), text, first, second)

        networks = self._networks
        if (name := networks[1].names[second]) != networks[0].names[first]:
            yield difference("renamed", f"renamed to {name[1]}")
        if not self._have_same_parents(first, second):
            yield from (difference(kind, text) for kind, text in self._parent_changes(first, second))
        if text := self._reordering(first, second):
            yield difference("reordered", text)
        for found in self._nodes.nodes(
            first, second, defaults=lambda side: networks[side].defaults((first, second)[side]).nodes
        ):
            yield _worded(self._title(0, first), found)

    def _have_same_parents(self, first: Node, second: Node) -> bool:
        """In the same order too, as most objects have."""
        partners: Mapping[Any, Node] = self._matching.partners[0]
        ties = [(partners.get(other, other), properties) for other, properties in self._networks[0].parents(first)]
        return ties == self._networks[1].parents(second)

    def _parent_changes(self, first: Node, second: Node) -> Iterator[tuple[Kind, str]]:
        places = [
            network.parent_model(node) if node.name == "Model" else None
            for network, node in zip(self._networks, (first, second), strict=True)
        ]
        if any(places) and not self._are_partners(*places):
            old, new = (
                self._title(side, place or "nothing").removeprefix("Model ") for side, place in enumerate(places)
            )
            yield "reparented", f"parent {old} -> {new}"
        ties = [self._ties(side, node, places[side]) for side, node in enumerate((first, second))]
        for side, (kind, words) in enumerate(_TIE_CHANGES):
            for key, tie in ties[side].items():
                if key not in ties[1 - side]:
                    properties = " -> ".join(filter(None, tie.properties))
                    yield kind, f"{words} {self._title(side, tie.other)} {properties}".rstrip()

    def _are_partners(self, first: Node | str | None, second: Node | str | None) -> bool:
        return bool(second == (self._matching.partners[0].get(first, "") if isinstance(first, Node) else first))

    def _ties(self, side: int, node: Node, place: Node | str | None) -> dict[Hashable, Tie]:
        """Without those to an object that was added or removed, and without a model's place in the hierarchy."""
        ties = [tie for tie in self._networks[side].parents(node) if tie.other != place or any(tie.properties)]
        numbered = [(self._matching.number(side, tie.other), tie) for tie in ties]
        seen: Counter[Hashable] = Counter()
        keyed: dict[Hashable, Tie] = {}
        for number, tie in numbered:
            if number:
                seen[number, tie.properties] += 1  # a material may fill two slots
                keyed[number, tie.properties, seen[number, tie.properties]] = tie
        return keyed

    def _reordering(self, first: Node, second: Node) -> str | None:
        if not (
            (before := self._networks[0].ordered_children(first))
            and (after := self._networks[1].ordered_children(second))
        ):
            return None
        orders = before, after
        old, new = ([self._matching.number(side, node) for node in order] for side, order in enumerate(orders))
        # What both have must stand in the same places, since polygons know their material by its number.
        shared = (set(old) & set(new)) - {None}
        old_places, new_places = (
            {number: at for at, number in reversed(list(enumerate(order)))} for order in (old, new)
        )
        if all(old_places[number] == new_places[number] for number in shared):
            return None
        old_text, new_text = (
            ", ".join(network.names[node][1] for node in order)
            for network, order in zip(self._networks, orders, strict=True)
        )
        return f"{orders[0][0].name} order {old_text} -> {new_text}"

    def _lone(self, side: int) -> Iterator[Difference]:
        """Objects that only this side has. What merely came or went with another is counted with it."""
        network, paired = self._networks[side], self._matching.partners[side]
        lone = [node for node in network.objects if node not in paired]
        waiting = set(lone)
        leaders = [
            node
            for node in lone
            if node.name == "Model" or not any(tie.other in waiting for tie in network.parents(node))
        ]
        waiting -= set(leaders)
        for node in chain(leaders, (node for node in lone if node in waiting)):
            waiting.discard(node)
            family = [node]
            for member in family:
                parts = [
                    tie.other
                    for tie in network.children(member)
                    if isinstance(tie.other, Node) and tie.other in waiting
                ]
                waiting -= set(parts)
                family += dict.fromkeys(parts)
            counts = ", ".join(f"{count:,} {kind}" for kind, count in Counter(part.name for part in family[1:]).items())
            owners = [tie.other for tie in network.parents(node) if isinstance(tie.other, Node)]
            owners = owners[:1] if node.name == "Model" else owners
            names = ", ".join(self._title(side, owner) for owner in owners[:_MOST_OWNERS]) + ", ..." * (
                len(owners) > _MOST_OWNERS
            )
            is_named_after_it = len(owners) == 1 and network.title(node) != " ".join(network.names[node])
            place = (
                f" {'to' if side else 'from'} {names}"
                if owners and not is_named_after_it and not node.name.startswith("AnimationCurve")
                else ""
            )
            kind: Kind = "added" if side else "removed"
            ends = (None, node) if side else (node, None)
            yield Difference(
                kind, self._title(side, node), kind + place + (f", with {counts}" if counts else ""), *ends
            )

    def _title(self, side: int, end: Node | str) -> str:
        """Twins are numbered in the order of their file."""
        network = self._networks[side]
        if isinstance(end, str):
            return end
        key = side, network.names[end]
        if key not in self._twins:
            by_title: dict[str, list[Node]] = {}
            for node in network.namesakes[key[1]]:
                by_title.setdefault(network.title(node), []).append(node)
            self._twins[key] = {
                node: f"{title} #{number}" if len(twins) > 1 else title
                for title, twins in by_title.items()
                for number, node in enumerate(twins, 1)
            }
        return self._twins[key][end]

    def _cited(self, side: int, identity: Identity) -> tuple[Hashable, str]:
        network = self._networks[side]
        node = network.graph.objects.get(identity)
        return (
            (self._matching.number(side, node) or node, network.names[node][1])
            if node and node in network.names
            else (None, "")
        )


def _agree(tolerance: float, first: Node, second: Node) -> bool:
    return not any(NodeComparer(tolerance, exact=False).nodes(first, second))


def _worded(subject: str, found: NodeDifference) -> Difference:
    # These say what they are about themselves.
    trail = found.trail[:-1] if found.trail[-1:] == ("Vertices",) and "vertices" in found.text else found.trail
    starts_with_count = " of " in found.text[:16] and not found.text.startswith('"')
    where = "/".join(trail) + (":" if starts_with_count and trail else "")
    return Difference(found.kind, subject, f"{where} {found.text}".lstrip(), found.first, found.second)
