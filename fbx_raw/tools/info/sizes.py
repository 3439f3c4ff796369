"""Where a file's bytes go."""

from heapq import nlargest
from typing import Any, NamedTuple

from ...errors import require
from ...escapes import printable
from ...progress import tracked
from ...tree.display import byte_size
from ...tree.document import Document
from ...tree.node import Node

_MOST_OBJECTS = 10
_MOST_ROWS = 8
_SMALLEST_SHARE = 0.02
_LONGEST_TITLE = 200


class Share(NamedTuple):
    """The bytes and nodes that one section, kind of object or object takes up."""

    name: str  # the node name
    bytes: int
    nodes: list[Node]  # the largest first


class Sizes(NamedTuple):
    """Where a file's bytes go. The lists have the largest first."""

    total: int
    sections: list[Share]  # the top-level nodes
    classes: list[Share]  # the objects, by node name
    objects: list[Share]  # the ten largest


class SizeRow(NamedTuple):
    title: str
    size: str
    share: float  # of the file
    node: Node  # the largest of those it counts


def sizes(document: Document) -> Sizes:
    """Say where a file's bytes go, with all edits, in the encoding that it was read in. JSON counts as binary."""
    require(document, Document, "the document")
    measured, total = document.as_written()
    sections = _sized(document.children, measured.children)
    objects = _sized(_objects(document), _objects(measured))
    heaviest = nlargest(_MOST_OBJECTS, objects, objects.__getitem__)
    largest = [Share(node.name, objects[node], [node]) for node in heaviest]
    return Sizes(total, _by_name(sections), _by_name(objects), largest)


def size_tables(sizes: Sizes) -> list[tuple[str, list[SizeRow]]]:
    """Headings with their rows. What is too small to matter is left out."""

    def rows(shares: list[Share], titles: list[str]) -> list[SizeRow]:
        every = [
            SizeRow(title, byte_size(share.bytes), share.bytes / sizes.total, share.nodes[0])
            for share, title in zip(shares[:_MOST_ROWS], titles, strict=False)
        ]
        return every[:3] + [row for row in every[3:] if row.share >= _SMALLEST_SHARE]

    classes = [f"{len(share.nodes):,} {printable(share.name)}" for share in sizes.classes]
    tables = [
        ("Largest objects", rows(sizes.objects, [_title(share.nodes[0]) for share in sizes.objects])),
        ("Classes", rows(sizes.classes, classes)),
        ("Sections", rows(sizes.sections, [printable(share.name) for share in sizes.sections])),
    ]
    return [table for table in tables if table[1]]


def size_report(document: Document) -> tuple[list[str], dict[str, Any]]:
    """What `info --sizes` adds, as lines and as JSON."""

    def totals(shares: list[Share]) -> list[dict[str, Any]]:
        return [{"name": share.name, "count": len(share.nodes), "bytes": share.bytes} for share in shares]

    measured = sizes(document)
    lines = [f"{'Size:':<12}{byte_size(measured.total)}"]
    for heading, rows in size_tables(measured):
        lines += [f"{heading}:", *(f"{row.size:>12}{row.share:>5.0%}  {row.title}" for row in rows)]
    return lines, {
        "total": measured.total,
        "sections": totals(measured.sections),
        "classes": totals(measured.classes),
        "objects": [{"path": share.nodes[0].path, "bytes": share.bytes} for share in measured.objects],
    }


def _title(node: Node) -> str:
    """Many exporters leave a mesh without a name, so it goes by its model's."""
    one = node.document.scene.object_of(node)
    name = one.name if one else str(next(iter(node.values), ""))
    users = one.users() if one and one.kind == "Geometry" and not name else []
    title = f"{node.name} {name}".rstrip() + (f" of {users[0].name}" if users else "")
    return printable(title[:_LONGEST_TITLE]) + ("..." if len(title) > _LONGEST_TITLE else "")


def _objects(document: Document) -> list[Node]:
    return document.scene.object_nodes() + document.scene.takes.nodes_with_keys


def _sized(nodes: list[Node], twins: list[Node]) -> dict[Node, int]:
    return {node: twin.stored_size for node, twin in zip(tracked(nodes), twins, strict=True)}


def _by_name(sized: dict[Node, int]) -> list[Share]:
    members: dict[str, list[Node]] = {}
    for node in tracked(sorted(sized, key=sized.__getitem__, reverse=True)):
        members.setdefault(node.name, []).append(node)
    shares = [Share(name, sum(map(sized.__getitem__, nodes)), nodes) for name, nodes in members.items()]
    return sorted(shares, key=lambda share: -share.bytes)
