"""Where a file's bytes go."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import require
from ..progress import tracked
from ..scene.objects import objects_in
from ..tree.document import Document, dumps, loads
from ..tree.extent import size_of
from ..tree.node import Node

_MOST_OBJECTS = 10


class Share(NamedTuple):
    name: str  # the node name
    bytes: int
    nodes: list[Node]  # the largest first


class Sizes(NamedTuple):
    """Each list has the largest first."""

    total: int
    sections: list[Share]  # the top-level nodes
    classes: list[Share]  # the objects, by node name
    objects: list[Share]  # the ten largest


def sizes(document: Document) -> Sizes:
    """The sizes in the file that saving would write."""
    require(document, Document, "the document")
    data = dumps(document)
    measured = loads(data) if document.steps else document
    sections, objects = (dict(_sized(*map(listing, (document, measured)))) for listing in (_sections, _objects))
    largest = heapq.nlargest(_MOST_OBJECTS, objects, objects.__getitem__)
    return Sizes(
        len(data), _by_name(sections), _by_name(objects), [Share(node.name, objects[node], [node]) for node in largest]
    )


def _sections(document: Document) -> list[Node]:
    return document.children


def _objects(document: Document) -> list[Node]:
    """Before version 7000 the keys lie in the takes, so those count too."""
    return objects_in(document) + (document.find_all("Takes/Take") if document.version < 7000 else [])


def _sized(nodes: list[Node], twins: list[Node]) -> Iterator[tuple[Node, int]]:
    return zip(tracked(nodes), map(size_of, twins), strict=True)


def _by_name(sized: dict[Node, int]) -> list[Share]:
    totals: Counter[str] = Counter()
    members: dict[str, list[Node]] = {}
    for node in tracked(sorted(sized, key=sized.__getitem__, reverse=True)):
        totals[node.name] += sized[node]
        members.setdefault(node.name, []).append(node)
    return [Share(name, total, members[name]) for name, total in totals.most_common()]
