"""Dropping the comments of an ASCII file, apart from those that the SDK writes in every file."""

import re
from collections.abc import Iterator
from itertools import chain

from . import syntax
from .spelling import HEADINGS

_HARMLESS = re.compile(rb";[-\s]*|;\s*FBX [0-9.]+ project file\s*")


def telling_comments(text: bytes) -> Iterator[tuple[int, int]]:
    """Where each starts and ends."""
    headings, position = set(HEADINGS.values()), 0
    while (semicolon := text.find(b";", position)) >= 0:
        # `find` steps over an array far faster than `count`.
        quote = text.find(b'"', position, semicolon)
        if quote >= 0 and text.count(b'"', quote, text.rfind(b'"', quote, semicolon) + 1) % 2:
            position = text.find(b'"', semicolon) + 1 or len(text)
            continue
        comment = syntax.matched(syntax.COMMENT, text, semicolon)
        if comment[0].rstrip() not in headings and not _HARMLESS.fullmatch(comment[0]):
            yield comment.span()
        position = comment.end()


def without_comments(text: bytes) -> bytes:
    edges = [0, *chain.from_iterable(telling_comments(text)), len(text)]
    view = memoryview(text)
    return (
        b"".join([view[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]) if edges[2:] else text
    )
