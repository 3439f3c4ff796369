"""Rebuilding damaged text: one pass that copies what can be read, and mends or leaves out the rest."""

import re
from functools import cache, partial
from typing import NamedTuple

from ...errors import FbxError
from ...escapes import to_text
from ...progress import checkpoint
from ..records import MAX_DEPTH, TOO_DEEP, Damage, Mended, Record
from . import commas, syntax
from .braces import Braces, UnbalancedError
from .decode import BadValueError, CommaError, CountError, decode_values
from .source import BLANKED, guessed_version, line_place, text_span
from .syntax import Lines

_ARRAY_BODY = re.compile(rb'(?>(?:[^{}:";]++|;[^\r\n]*+)*)')
_LINE = re.compile(rb"[^\r\n]*+")
_INDENTED = re.compile(rb"\{[ \t]*[\r\n]+[ \t]+\w")
_VERSION = re.compile(rb"FBXVersion\s*:\s*([0-9]{4})")


class _Open(NamedTuple):
    name: str
    indent: int
    start: int  # in the output


def mend(data: bytes) -> Mended:
    return _Mender(data).run()


class _Mender:
    def __init__(self, data: bytes) -> None:
        self.data, self.lines = data, Lines(data)
        self.start, self.end = text_span(data)
        self.out, self.copied = bytearray(), 0
        self.open: list[_Open] = []
        self.damage: list[Damage] = []
        stated = _VERSION.search(data)
        self.version = int(stated[1]) if stated else guessed_version(data)
        self.has_commas = cache(partial(commas.is_written_with_commas, data))
        self.ends_whole = data[: self.end].rstrip()[-2:] in (b"\n}", b"\r}")
        try:
            Braces(data)
            is_askew = data.find(BLANKED, 0, self.end) >= 0
        except UnbalancedError:
            is_askew = True
        self.trusts_indents = is_askew and self.ends_whole and _INDENTED.search(data) is not None

    def run(self) -> Mended:
        position = self.skip(self.start)
        while position < self.end:
            checkpoint(position, self.end)
            step = self.closing_brace if self.data[position] == ord("}") else self.node
            position = self.skip(step(position))
        if self.open and not any(entry.code == "cut-off" for entry in self.damage):
            self.note_end(self.end)
        self.splice(self.end, len(self.data), b"\n}" * len(self.open) + (b"\n" if self.open else b""))
        return Mended(bytes(self.out), self.damage)

    def closing_brace(self, position: int) -> int:
        indent = self.indent(position)
        self.close_deeper(position, indent + 1)
        if self.open and not 0 <= self.open[-1].indent < indent:
            self.open.pop()
        else:
            self.note("braces", position, "this closing brace has no opening one")
            self.splice(position, position + 1, b"")
        return position + 1

    def node(self, start: int) -> int:
        data, indent = self.data, self.indent(start)
        match = syntax.NODE.match(data, start, self.end)
        if match:
            self.close_deeper(start, indent)
        line = syntax.matched(_LINE, data, start)[0] if indent >= 0 else b""
        if not match or line.count(b'"') % 2 or BLANKED in line:
            return self.drop_line(start, start)
        name, body = to_text(match["name"]), match.end("values")
        if match.lastgroup == "count":
            opening = syntax.matched(syntax.ARRAY_OPENING, data, syntax.matched(syntax.NAME, data, start).end())
            body = syntax.matched(_ARRAY_BODY, data, opening.end()).end()
            if data[body : body + 1] != b"}":
                return self.drop_line(start, body if body >= self.end else max(start, data.rfind(b"\n", start, body)))
            body += 1
        end, following = max(body, match.end()), self.skip(max(body, match.end()))
        has_block = match.lastgroup == "block"
        if not has_block:
            is_last = following >= self.end and (self.open or data[body - 1] == ord(":"))
            is_followed = following >= self.end or data[following] == ord("}") or syntax.NAME.match(data, following)
            if is_last or not (is_followed or syntax.LINE_END.search(data, body, following)):
                return self.drop_line(start, body)
        opened = _Open(name, indent, len(self.out) + start - self.copied)
        self.check_values((name, start, body, end), has_block)
        if match.lastgroup == "values" and 0 <= indent < self.indent(following) and data[following] != ord("}"):
            self.note("braces", body, f"the block of {name} has no opening brace")
            self.splice(body, body, b" {")
            has_block = True
        if has_block:
            self.open.append(opened)
        if len(self.open) > MAX_DEPTH:
            raise FbxError(TOO_DEEP, place=line_place(self.lines, start))
        return end

    def check_values(self, record: Record, has_block: bool) -> None:
        name, start, body, _ = record
        try:
            decode_values(self.data, record, self.open[-1].name if self.open else "", self.version, self.has_commas)
        except BadValueError as error:
            code, span, text = "bad-value", (start, body), None
            if isinstance(error, CommaError):
                code, span = "decimal-commas", error.span
                text = commas.with_points(self.data[slice(*span)], error.count) if error.count else None
            elif isinstance(error, CountError):
                code, span, text = "array-count", error.span, b"%d" % error.count
            self.note(code, error.offset, f"{name} {error.cause}", text is None, self.open[-1:])
            if text is None:
                self.splice(start, body, name.encode(errors="replace") + b":" if has_block else b"")
            else:
                self.splice(*span, text)

    def drop_line(self, start: int, last: int) -> int:
        """From `start` through the line that holds `last`, and the lines indented below it."""
        indent, end = self.indent(start), syntax.matched(_LINE, self.data, last).end()
        if self.skip(end) >= self.end and not self.ends_whole:
            self.note_end(start)
        else:
            found = to_text(syntax.matched(_LINE, self.data, start)[0][:30].strip())
            self.note("damaged", start, f"the text `{found}` cannot be read as a node", True, self.open[1:2])
        opens_block = self.data[last:end].rstrip().endswith(b"{")
        while 0 <= indent < self.indent(self.skip(end)):
            end = syntax.matched(_LINE, self.data, self.skip(end)).end()
        if opens_block and indent >= 0 and self.data[self.skip(end) : self.skip(end) + 1] == b"}":
            end, opens_block = self.skip(end) + 1, False
        if opens_block:
            self.open.append(_Open("Lost", indent, len(self.out) + start - self.copied))
        self.splice(start, end, b"Lost: {" if opens_block else b"")
        return max(end, start + 1)

    def close_deeper(self, position: int, indent: int) -> None:
        """Close the blocks that start at this indentation or further in."""
        while self.indent(position) >= 0 and self.open and self.open[-1].indent >= indent:
            self.note("braces", position, f"the block of {self.open.pop().name} should have closed before this")
            self.splice(position, position, b"} ")

    def note_end(self, position: int) -> None:
        inside = f" inside {'/'.join(block.name for block in self.open)}" if self.open else ""
        if self.ends_whole:
            self.note("braces", position, f"a closing brace is missing: the text ends{inside}")
        else:
            self.note("cut-off", position, f"the file is cut short{inside}", True, self.open[1:2])

    def note(self, code: str, offset: int, text: str, is_lost: bool = True, holders: list[_Open] | None = None) -> None:
        holder = holders[0].start if holders else -1
        self.damage.append(Damage(code, line_place(self.lines, offset), text, is_lost, holder))

    def indent(self, position: int) -> int:
        """-1 where it says nothing."""
        if not self.trusts_indents or position >= self.end:
            return -1
        before = self.data[max(0, position - 4 * MAX_DEPTH) : position]
        text = before.rstrip(b" \t")
        return len(before) - len(text) if text[-1:] in b"\r\n" else -1

    def skip(self, position: int) -> int:
        return syntax.matched(syntax.GAP, self.data, position).end()

    def splice(self, start: int, end: int, text: bytes) -> None:
        self.out += memoryview(self.data)[self.copied : start]
        self.out += text
        self.copied = max(end, self.copied)
