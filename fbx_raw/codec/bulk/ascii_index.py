"""Finding all the nodes of an ASCII block at once, where each starts a line of its own.

Lines that differ only in their digits have their parts in the same places, so only one of them is parsed.
"""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...progress import spans, tracked
from ..arrays import Array
from ..ascii import syntax
from ..ascii.source import AsciiSource
from ..records import MAX_DEPTH, Record
from .index import Index, rows_after
from .repeats import first_equals

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_CLOSING_BRACE = re.compile(rb"[ \t]*\}")
_MOST_COUNT_DIGITS = 18
_SHORTEST_MEAN_LINE_BYTES = 12
_ARRAYS_AT_ONCE = 4096
_SCANNED_BYTES = 1 << 20


class _Kind(IntEnum):
    BLANK = 0
    CLOSING = 1
    STRAY = 2  # unless it goes on with the values of the node before it
    LEAF = 3
    UNFINISHED = 4  # a leaf with a string that runs past the line
    BLOCK = 5


class _Lines(NamedTuple):
    kinds: Array
    starts: Array  # of the name, or of whatever else stands there
    name_ends: Array
    bodies: Array  # or the end of a closing brace


def index_of(source: AsciiSource, holder: Record) -> Index | None:
    lines = _lines_of(source, source.block_start(holder), holder[3] - 1)
    if lines is None or not _join_continued(source.data, lines):
        return None
    is_block, is_closing = lines.kinds == _Kind.BLOCK, lines.kinds == _Kind.CLOSING
    steps = is_block.astype(np.int64) - is_closing
    depths, rows = steps.cumsum(dtype=np.int64) - steps, np.flatnonzero(lines.kinds >= _Kind.LEAF)
    if not rows.size or depths.max() > MAX_DEPTH:
        return None
    ends, blocks = lines.bodies.copy(), np.flatnonzero(is_block)
    # A closing brace counts as the last child of its block.
    ends[blocks] = lines.bodies[rows_after(depths)[blocks] - 1]
    starts = lines.starts[rows]
    places = starts, lines.bodies[rows], ends[rows]
    return Index(source.data, holder[0], places, depths[rows], (starts, lines.name_ends[rows] - starts))


def _lines_of(source: AsciiSource, start: int, end: int) -> _Lines | None:
    """None for lines so short that their columns would take many times the memory of their text."""
    openings, closings = _array_braces(source, start, end)
    kept = np.stack([np.append(start, closings), np.append(openings + 1, end)], 1)
    runs = (
        b"".join([source.data[first:last] for first, last in kept[span].tolist()])
        for span in spans(len(kept), _ARRAYS_AT_ONCE)
    )
    text = b"".join([run[span].translate(_DIGITS_AS_ZEROS) for run in runs for span in spans(len(run), _SCANNED_BYTES)])
    octets = np.frombuffer(text, np.uint8)
    feeds, room = [], len(text) // _SHORTEST_MEAN_LINE_BYTES
    for span in spans(len(text), _SCANNED_BYTES):
        feeds.append(np.flatnonzero(octets[span] == ord("\n")) + span.start)
        if (room := room - feeds[-1].size) < 0:
            return None
    edges = np.concatenate([[-1], *feeds, [len(text)]])
    starts, lengths = edges[:-1] + 1, np.diff(edges) - 1
    firsts = first_equals(text, starts, lengths)
    parsed, table = (
        np.flatnonzero(firsts == np.arange(firsts.size, dtype=np.int64)),
        np.empty((4, firsts.size), np.int64),
    )
    distinct = [text[at : at + length] for at, length in np.stack([starts, lengths], 1)[parsed].tolist()]
    parts = {line: _parts_of(line) for line in tracked(list(set(distinct)))}
    table[:, parsed] = np.array([parts[line] for line in distinct], np.int64).T
    kinds, *offsets = table.take(firsts, 1)
    # An array's numbers were left out, so what follows them lies that much further on in the file.
    shifts = start + np.append(0, np.cumsum(closings - openings - 1, dtype=np.int64))
    arrays = np.bincount(np.searchsorted(starts, closings - shifts[1:], "right") - 1, minlength=starts.size)
    through = arrays.cumsum(dtype=np.int64)
    before = starts + shifts[through - arrays]
    return _Lines(kinds, before + offsets[0], before + offsets[1], starts + shifts[through] + offsets[2])


def _array_braces(source: AsciiSource, start: int, end: int) -> tuple[Array, Array]:
    """The pairs of braces that follow `*12 ` and have no others between them."""
    openings, closings = source.braces.pairs_between(start, end)
    octets = np.frombuffer(source.data, np.uint8)
    left = np.flatnonzero((octets[openings - 1] == ord(" ")) & (np.append(openings[1:], end) > closings))
    is_array = np.zeros(openings.size, bool)
    for distance in range(2, _MOST_COUNT_DIGITS + 2):
        left = left[octets.take(openings[left] - distance, mode="clip") - np.uint8(ord("0")) <= 9]
        is_array[left] = octets.take(openings[left] - distance - 1, mode="clip") == ord("*")
    return openings[is_array], closings[is_array]


def _parts_of(line: bytes) -> tuple[int, int, int, int]:
    def ends_at(offset: int) -> bool:
        return offset == len(line) or syntax.GAP.fullmatch(line, offset) is not None

    node = syntax.NODE.match(line)
    if node is None or node["name"].startswith(b'"'):
        brace = _CLOSING_BRACE.match(line)
        if brace and ends_at(brace.end()):
            return _Kind.CLOSING, 0, 0, brace.end()
        return _Kind.BLANK if ends_at(0) else _Kind.STRAY, 0, 0, len(line.rstrip())
    end = node.end() + (node.lastgroup == "count" and line.startswith(b"}", node.end()))
    if not ends_at(end) or (node.lastgroup == "count" and end == node.end()):
        return _Kind.UNFINISHED, *node.span("name"), len(line.rstrip())
    if node.lastgroup == "block":
        return _Kind.BLOCK, *node.span("name"), node.end("values")
    return _Kind.LEAF, *node.span("name"), end


def _join_continued(data: bytes, lines: _Lines) -> bool:
    """Leaves that run over several lines are parsed one by one. False if that leaves a line unexplained."""
    kinds, starts, _, bodies = lines
    odd = np.flatnonzero((kinds == _Kind.STRAY) | (kinds == _Kind.UNFINISHED))
    begun, done = np.flatnonzero(kinds >= _Kind.LEAF), -1
    if odd.size and not (begun.size and begun[0] <= odd[0]):
        return False
    owners = begun[np.searchsorted(begun, odd, "right") - 1]
    for line, owner in tracked(np.stack([odd, owners], 1).tolist()):
        if line <= done:
            continue
        node = syntax.NODE.match(data, starts[owner])
        if owner <= done or not node or node.lastgroup != "values" or node.end() <= starts[line]:
            return False
        done = int(np.searchsorted(starts, node.end())) - 1
        if syntax.matched(syntax.GAP, data, node.end()).end() < bodies[done]:
            return False
        kinds[owner], bodies[owner], kinds[owner + 1 : done + 1] = _Kind.LEAF, node.end(), _Kind.BLANK
    return True
