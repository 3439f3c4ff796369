"""Where a file's bytes go."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import require
from ..progress import tracked
from ..scene.objects import FIRST_VERSION_WITH_IDS, objects_in
from ..tree.document import Document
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
    """The sizes with all edits, in the encoding that the file was read in; for JSON, in binary."""
    require(document, Document, "the document")
    measured, total = document.as_written()
    sections = dict(_sized(document.children, measured.children))
    has_ids = document.version >= FIRST_VERSION_WITH_IDS
    objects = dict(_sized(_objects(document, has_ids), _objects(measured, has_ids)))
    largest = heapq.nlargest(_MOST_OBJECTS, objects, objects.__getitem__)
    return Sizes(
        total, _by_name(sections), _by_name(objects), [Share(node.name, objects[node], [node]) for node in largest]
    )


def _objects(document: Document, has_ids: bool) -> list[Node]:
    """Before there were ids, the keys lay in the takes, so those count too."""
    return objects_in(document) + ([] if has_ids else document.find_all("Takes/Take"))


def _sized(nodes: list[Node], twins: list[Node]) -> Iterator[tuple[Node, int]]:
    return zip(tracked(nodes), (twin.stored_size for twin in twins), strict=True)


def _by_name(sized: dict[Node, int]) -> list[Share]:
    totals: Counter[str] = Counter()
    members: dict[str, list[Node]] = {}
    for node in tracked(sorted(sized, key=sized.__getitem__, reverse=True)):
        totals[node.name] += sized[node]
        members.setdefault(node.name, []).append(node)
    return [Share(name, total, members[name]) for name, total in totals.most_common()]
