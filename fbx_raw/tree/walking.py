"""Every node below one, in file order, while the caller may be editing them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from .sections import indexed

if TYPE_CHECKING:
    from .indexed_shelf import IndexedShelf
    from .node import Node


def walk(top: Node) -> Iterator[Node]:
    open_runs = [_run_below(top)]
    while open_runs:
        nodes, shelf = open_runs[-1]
        for node in nodes:
            yield node
            if node._dirty or (shelf is None and node._has_block()):
                if shelf:
                    skipped = len(shelf.rows_under(node))
                    next(islice(nodes, skipped, skipped), None)
                open_runs.append(_run_below(node))
                break
        else:
            open_runs.pop()


def _run_below(node: Node) -> tuple[Iterator[Node], IndexedShelf | None]:
    """Its children; or with the shelf that they are on, the nodes of all depths, if none has been edited."""
    shelf = indexed(node._shelf.section or node)
    return (shelf.all_below(node), shelf) if shelf and not node._dirty else (iter(node.children), None)
