"""Walking the nodes, and finding them by path and by text. Subtrees whose bytes cannot match are never decoded."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ...codec.source import Needle, needle_for
from ...errors import require
from ...progress import spans, tracked
from .children import may_hold
from .paths import PathStep, parse_path

if TYPE_CHECKING:
    from ..loading.indexed_table import IndexedTable
    from ..node import Node

_NEIGHBOURS_AT_ONCE = 32
_LONGEST_SEARCHED_RUN_BYTES = 1 << 17


def select(start: Node, path: str, without_last: int = 0) -> Iterator[Node]:
    """The nodes below `start` that the path matches, in file order and each once.

    With `without_last`, that many steps at the path's end are left out.
    """
    require(path, str, "a path")
    steps = parse_path(path)[: -without_last or None]
    nodes: Iterator[Node] = iter((start,))
    for at, step in enumerate(steps):
        if step.anywhere:
            needles = [_needle(one) if one.anywhere else () for one in steps]
            return (node for parent in nodes for node in _select(parent, steps, needles, {at}))
        nodes = _children_matching(nodes, step)
    return nodes


def _children_matching(parents: Iterator[Node], step: PathStep) -> Iterator[Node]:
    for parent in parents:
        if children := parent._child_list or (parent._has_block() and parent._children()):
            yield from children.matching(step)


def containing(start: Node, text: str, match_case: bool) -> Iterator[Node]:
    """The nodes below `start` whose name or strings hold the text, in file order."""
    require(text, str, "the text to search for")
    fold: Callable[[str], str] = str if match_case else str.lower
    return _containing(start, fold(text), fold, needle_for(text, any_case=True))


def possibly_holding(start: Node, names: Sequence[str], marks: Sequence[bytes]) -> Iterator[Node]:
    """At least the nodes of these names, those with a mark in their stored strings or raw data, and the edited."""
    return _at_offsets(start, start.document._source.offsets_of([name.encode() for name in names], marks))


def _at_offsets(parent: Node, offsets: list[int]) -> Iterator[Node]:
    def next_offset(start: int) -> float:
        return offsets[index] if (index := bisect_left(offsets, start)) < len(offsets) else math.inf

    for child in _in_likely_runs(parent.children, lambda start, end: next_offset(start) < end):
        _, start, body, end = child._record or ("", 0, 0, 0)
        following = next_offset(start)
        if following < body or child._state:
            yield child
        if following < end or child._dirty:
            yield from _at_offsets(child, offsets)


def _needle(step: PathStep) -> Needle:
    key_pieces = step.key.pieces if step.key and step.number is None else ()
    return needle_for("\0".join(step.name.pieces + key_pieces))


def _select(parent: Node, steps: tuple[PathStep, ...], needles: list[Needle], pending: set[int]) -> Iterator[Node]:
    """`pending` holds the steps that a child of `parent` may match, which are several after a `**`."""
    if not parent._may_have_children():
        return
    children = parent._children()
    deep = [index for index in pending if steps[index].anywhere]
    matches = {index: set(children.matching(steps[index])) for index in pending}
    for child in tracked(children.present()):
        reached = {index + 1 for index, nodes in matches.items() if child in nodes}
        if len(steps) in reached:
            reached.remove(len(steps))
            yield child
        if child._may_have_children():
            reached.update(index for index in deep if may_hold(child, needles[index], below=True))
            if reached:
                yield from _select(child, steps, needles, reached)


def _containing(parent: Node, text: str, fold: Callable[[str], str], needle: Needle) -> Iterator[Node]:
    def is_likely(start: int, end: int) -> bool:
        return end - start > _LONGEST_SEARCHED_RUN_BYTES or parent.document._source.may_hold(start, end, needle, True)

    for child in _in_likely_runs(parent.children, is_likely):
        if not may_hold(child, needle, below=True, any_case=True):
            continue
        if text in fold(child.name) or (
            may_hold(child, needle, any_case=True)
            and any(isinstance(value, str) and text in fold(value) for value in child._small_values())
        ):
            yield child
        yield from _containing(child, text, fold, needle)


def _in_likely_runs(siblings: list[Node], is_likely: Callable[[int, int], bool]) -> Iterator[Node]:
    """Of a run of neighbours whose span in the source is not likely, only those that have been edited."""
    for span in spans(len(siblings), _NEIGHBOURS_AT_ONCE):
        run = siblings[span]
        first, last = run[0]._record, run[-1]._record
        if len(run) == len(siblings) or not (first and last) or is_likely(first[1], last[3]):
            yield from run
        else:
            yield from (node for node in run if node._dirty)


def walk(top: Node) -> Iterator[Node]:
    """Every node below `top`, in file order, while the caller may be editing them."""
    open_runs = [_run_below(top)]
    while open_runs:
        nodes, table = open_runs[-1]
        for node in nodes:
            yield node
            if node._dirty or (table is None and node._has_block()):
                if table:
                    skipped = len(table.rows_under(node))
                    next(islice(nodes, skipped, skipped), None)
                open_runs.append(_run_below(node))
                break
        else:
            open_runs.pop()


def _run_below(node: Node) -> tuple[Iterator[Node], IndexedTable | None]:
    """The node's children; or with the table that they are in, the nodes of all depths, if none has been edited."""
    table = (node._table.section or node)._indexed_table()
    return (table.all_below(node), table) if table and not node._dirty else (iter(node.children), None)
