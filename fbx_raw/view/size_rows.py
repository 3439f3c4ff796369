"""Where the bytes go, as tables."""

from typing import NamedTuple

from ..escapes import printable
from ..scene.graph import graph_of
from ..scene.objects import name_of
from ..tools.sizes import Share, Sizes
from ..tree.display import byte_size
from ..tree.node import Node
from .labels import title_of

_MOST_ROWS = 8
_SMALLEST_SHARE = 0.02


class SizeRow(NamedTuple):
    title: str
    size: str
    share: float  # of the file
    node: Node  # the largest of those it counts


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
        ("Largest objects", rows(sizes.objects, _titles([share.nodes[0] for share in sizes.objects]))),
        ("Classes", rows(sizes.classes, classes)),
        ("Sections", rows(sizes.sections, [printable(share.name) for share in sizes.sections])),
    ]
    return [table for table in tables if table[1]]


def _titles(nodes: list[Node]) -> list[str]:
    """Many exporters leave a mesh without a name, so it goes by its model's."""
    nameless = [node for node in nodes if node.name == "Geometry" and not name_of(node)]
    graph = graph_of(nameless[0].document) if nameless else None
    users = {node: graph.objects.get(link.parent) for node in nameless if graph for link in graph.outgoing(node)[:1]}
    return [title_of(node) + (printable(f" of {name_of(user)}") if (user := users.get(node)) else "") for node in nodes]
