"""Ways of laying out sound text that the line-by-line readers of three.js and the SDK stumble over."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from ...progress import checkpoint, spans, tracked
from ..records import Quirk
from .comments import is_taken_for_binary

_CHUNK_BYTES = 1 << 22
_SDK_LINE_BYTES = 6143
_OPENING = re.compile(rb"(\t*)(\w+):")
_CLOSING = re.compile(rb"(\t*)\}")
_ARRAY_START = re.compile(rb"\*\d+ *\{[ \t]*[\r\n]")
_PLAIN_ARRAY_START = re.compile(rb"\s*(?:a:[ \t][^\s]|\})")
_VERSION = re.compile(rb"FBXVersion: \d")
_FIRST_LINE = re.compile(rb"; FBX \d\.\d\.\d")
_WHOLE_BLOCK = re.compile(rb'(?:[^"{;]|"[^"]*")*+\{[^}]*\}')
_BRACE = re.compile(rb"[{}]")
_NEEDED = (b"Objects", b"Connections")


def quirks_in(text: bytes, top_leaves: list[int]) -> Iterator[Quirk]:
    """`top_leaves` are the offsets of the top-level nodes that have no block."""
    lines = _lines_with_braces(text)
    if is_taken_for_binary(text):
        yield Quirk("layout", 0, "it has letters where a binary file has them")
    elif not _VERSION.search(text):
        yield Quirk("layout", 0, "its header does not state `FBXVersion: ` in just that way")
    elif top_leaves:
        yield Quirk("layout", top_leaves[0], "a value stands outside all blocks")
    elif lost := _misread_block(text, lines):
        yield lost
    if text.startswith(BOM_UTF8):
        yield Quirk("mark", 0, "it begins with a byte order mark, as some text editors add")
    elif not _FIRST_LINE.match(text):
        yield Quirk("first-line", 0, "it does not begin right away with a line such as `; FBX 7.4.0 project file`")
    yield from islice(_lines_that_empty_the_scene(text, lines), 1)


def _lines_that_empty_the_scene(text: bytes, lines: list[tuple[int, int]]) -> Iterator[Quirk]:
    """The SDK finds the end of a block line by line. It reads a long line in pieces, and so loses track of quotes."""
    for (start, end), (following, _) in tracked(list(pairwise(lines))):
        if (closing := text.find(b'"', start + _SDK_LINE_BYTES, end)) >= 0 and _BRACE.search(
            text, text.rfind(b'"', start, closing) + 1, closing
        ):
            yield Quirk("line", start, f"a text on this line of {end - start:,} characters holds a brace")
        elif text.find(b"}", start, end) < 0:
            if text.find(b";", end, following) >= 0 and _ARRAY_START.search(text, start, end):
                yield Quirk("line", start, "a comment stands among the numbers of this list")
        elif _WHOLE_BLOCK.match(text, start, end):
            yield Quirk("line", start, "a block begins and ends on this line")


def _lines_with_braces(text: bytes) -> list[tuple[int, int]]:
    """Where each starts and ends."""
    lines, end, characters = [], 0, np.frombuffer(text, np.uint8)
    line_break = b"\n" if b"\n" in text else b"\r"
    for span in spans(len(text), _CHUNK_BYTES):
        checkpoint()
        chunk = characters[span]
        for brace in (np.flatnonzero((chunk == ord("{")) | (chunk == ord("}"))) + span.start).tolist():
            if brace >= end:
                start, end = text.rfind(line_break, 0, brace) + 1, text.find(line_break, brace) + 1 or len(text)
                lines.append((start, end))
    return lines


def _misread_block(text: bytes, lines: list[tuple[int, int]]) -> Quirk | None:
    """three.js knows a block by its tabs, and takes a brace in a string for one. It may find its way back."""
    depth, found = 0, set()
    slip: Quirk | None = None  # the last line from which it went wrong
    for start, end in tracked(lines):
        if (opening := _OPENING.match(text, start)) and (brace := text.rfind(b"{", start, end)) >= 0:
            tabs, name = len(opening[1]), opening[2]
            if tabs != depth:
                slip = slip or Quirk("layout", start, "a block is not indented by one tab for each level")
                if name in _NEEDED or (tabs == 1 and name in (b"Model", b"Geometry", b"Texture", b"Video")):
                    return slip
                continue
            depth += 1
            if text[brace + 1 : end].strip()[:1] not in (b"", b";"):
                slip = Quirk("layout", start, "a brace does not end its line")
            elif not tabs:
                found.add(name)
                slip = None
            elif _ARRAY_START.search(text, start, end) and not _PLAIN_ARRAY_START.match(text, end):
                return Quirk("layout", start, "the numbers of a list do not begin right after its `a: `")
        elif closing := _CLOSING.match(text, start):
            depth -= len(closing[1]) == depth - 1
        elif not text[start:end].lstrip().startswith(b";"):
            slip = slip or Quirk("layout", start, "a line is not indented with tabs")
            if text[start : start + 1] == b" ":
                return slip
    return slip if _NEEDED[0] not in found else None
