"""Finding nodes by path and by text. Subtrees whose bytes cannot match are never decoded."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..codec.source import Needle, needle_for
from ..errors import require
from ..progress import tracked
from .children import among, may_hold
from .paths import PathStep, parse_path

if TYPE_CHECKING:
    from .node import Node


def select(start: Node, path: str) -> Iterator[Node]:
    """The nodes below `start` that the path matches, in file order and each once."""
    require(path, str, "a path")
    steps = parse_path(path)
    return _select(start, steps, [_needle(step) if step.anywhere else () for step in steps], {0})


def containing(start: Node, text: str, match_case: bool) -> Iterator[Node]:
    """The nodes below `start` whose name or strings hold the text, in file order."""
    require(text, str, "the text to search for")
    fold: Callable[[str], str] = str if match_case else str.lower
    return _containing(start, fold(text), fold, needle_for(text, any_case=True))


def possibly_holding(start: Node, marks: Sequence[bytes]) -> Iterator[Node]:
    """At least the nodes whose name, strings or raw data are stored with one of the marks, and all that were edited."""
    return _at_offsets(start, start.document._source.offsets_of(marks))


def _at_offsets(parent: Node, offsets: list[int]) -> Iterator[Node]:
    for child in tracked(parent.children):
        _, start, body, end = child._record or ("", 0, 0, 0)
        index = bisect_left(offsets, start)
        following = offsets[index] if index < len(offsets) else end
        if following < body or child._state:
            yield child
        if following < end or child._dirty:
            yield from _at_offsets(child, offsets)


def _needle(step: PathStep) -> Needle:
    key_pieces = step.key.pieces if step.key and step.number is None else ()
    return needle_for("\0".join(step.name.pieces + key_pieces))


def _select(parent: Node, steps: tuple[PathStep, ...], needles: list[Needle], pending: set[int]) -> Iterator[Node]:
    """`pending` holds the steps that a child of `parent` may match; several only after a `**`."""
    if not parent._may_have_children():
        return
    children = parent._children()
    deep = [index for index in pending if steps[index].anywhere]
    if len(pending) == 1 and not deep:
        (index,) = pending
        for child in children.matching(steps[index]):
            if index + 1 == len(steps):
                yield child
            else:
                yield from _select(child, steps, needles, {index + 1})
        return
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
    for child in among(parent.children, needle, any_case=True):
        if not may_hold(child, needle, below=True, any_case=True):
            continue
        if text in fold(child.name) or (
            may_hold(child, needle, any_case=True)
            and any(isinstance(value, str) and text in fold(value) for value in child._small_values())
        ):
            yield child
        yield from _containing(child, text, fold, needle)
