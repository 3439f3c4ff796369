"""Dropping the comments of an ASCII file, apart from those that the SDK writes in every file."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain

from . import syntax
from .spelling import HEADINGS

_HARMLESS = re.compile(rb";[-\s]*|;\s*FBX [0-9.]+ project file\s*")
# three.js takes a text for binary if one of these letters stands at its place in it: 0, 1, 3, 6, 10 and so on.
_BINARY_SIGNS = {number * (number + 1) // 2: sign for number, sign in enumerate("Kaydara\\FBX\\Binary\\\\")}
SAMPLED_BYTES = 4 * (max(_BINARY_SIGNS) + 2)
_LINE_END = re.compile(rb"\r?\n?")
_FIRST_COMMENT = re.compile(rb"(?P<mark>\xef\xbb\xbf|)(?:;[^\r\n]*(?:\r\n?|\n))?")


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
    edges = [0, *chain.from_iterable(_with_own_line(text, *span) for span in telling_comments(text)), len(text)]
    view = memoryview(text)
    kept = b"".join([view[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])
    return taken_for_text(kept)


def _with_own_line(text: bytes, start: int, end: int) -> tuple[int, int]:
    """A comment that stands alone takes its line along."""
    first = start
    while first and text[first - 1] in b" \t":
        first -= 1
    if first and text[first - 1] not in b"\r\n" and not (first == len(BOM_UTF8) and text.startswith(BOM_UTF8)):
        return start, end
    return first, syntax.matched(_LINE_END, text, end).end()


def is_taken_for_binary(text: bytes) -> bool:
    # JavaScript counts in UTF-16.
    units = text[:SAMPLED_BYTES].decode("utf-8-sig", "replace").encode("utf-16-le")
    return any(units[2 * at : 2 * at + 2] == sign.encode("utf-16-le") for at, sign in _BINARY_SIGNS.items())


def taken_for_text(text: bytes) -> bytes:
    """If three.js would take it for binary, with a rule at its top that covers every place where it looks."""
    if not is_taken_for_binary(text):
        return text
    rule = b"; " + b"-" * max(_BINARY_SIGNS) + (b"\r\n" if b"\r\n" in text[:SAMPLED_BYTES] else b"\n")
    first = syntax.matched(_FIRST_COMMENT, text, 0)
    # Other readers take the version from the first line.
    at = first.end("mark") if is_taken_for_binary(first[0]) else first.end()
    return text[:at] + rule + text[at:]
