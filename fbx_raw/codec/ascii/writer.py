"""Writing an ASCII file: the source, with edits spliced in and new nodes laid out like their neighbours."""

import re

from ..records import Chunk, Draft, Entry, Output, Record, Removed, Splice, record_of
from ..source import Copier
from . import syntax
from .array_edits import ArrayEditor
from .encode import block_text, node_text, writer_for
from .source import AsciiSource
from .spelling import Style, dotted

_REST_OF_LINE = re.compile(rb"[ \t]*+(?P<comment>;[^\r\n]*+)?(?P<end>\r\n?|\n|\Z)")
_FIRST_INDENT = re.compile(rb"\{[ \t]*+[\r\n]++([ \t]*)[^\s}]")
_LONGEST_INDENT = 1024


def render(source: AsciiSource, top_level: list[Entry], overwrites: list[Splice], version: int) -> Output:
    writer = _Writer(source, overwrites, version)
    if version != source.version and (comment := source.version_comment):
        writer.splice(comment.start(1), comment.end(), dotted(version))
    writer.entries(top_level, None, "")
    writer.splice(len(source.data), len(source.data), b"")
    writer.arrays.finish()
    return writer.chunks


class _Writer:
    """Works through the source from start to end."""

    def __init__(self, source: AsciiSource, overwrites: list[Splice], version: int) -> None:
        self.source = source
        self.data = source.data
        self.version = version
        self.copier = Copier(source.data, overwrites)
        self.chunks: list[Chunk] = []
        self.copied = 0
        self.arrays = ArrayEditor(source.data)
        start = self.data[: 1 << 16]
        line_end, step = syntax.LINE_END.search(start), _FIRST_INDENT.search(start)
        self.usual = Style(b"", step[1] if step else b"\t", line_end[0] if line_end else b"\n")

    def splice(self, start: int, end: int, text: bytes) -> None:
        if start > self.copied:
            self.chunks += self.copier.chunks(self.copied, start)
        self.chunks.append(text)
        self.copied = max(end, self.copied)

    def entries(self, entries: list[Entry], parent: Record | None, parent_name: str) -> None:
        previous: Record | None = None
        added: list[Draft] = []
        for entry in entries:
            record = record_of(entry)
            if record is None:
                assert isinstance(entry, Draft)
                added.append(entry)
                continue
            if added:
                self.insert(added, parent, parent_name, previous, record)
                added = []
            if isinstance(entry, Removed):
                self.remove(record)
            elif isinstance(entry, Draft):
                self.edit(entry, record, parent_name)
            previous = record
        if added:
            self.insert(added, parent, parent_name, previous, None)

    def edit(self, draft: Draft, record: Record, parent_name: str) -> None:
        name, start, body, end = record
        if draft.name != name:
            # Only a closing quote may have kept the old name apart from the value before it.
            space = b" " if self.data[start - 1 : start].isalnum() else b""
            self.splice(
                *syntax.matched(syntax.NAME, self.data, start).span("name"),
                space + draft.name.encode(),
            )
        if draft.content:
            values = writer_for(draft.name, draft.content, parent_name, self.version, self.style_of(record))
            for splice in values.splices(self.source, record, parent_name, self.arrays):
                self.splice(*splice)
        if draft.children is None:
            return
        if body < end:
            self.entries(draft.children, record, draft.name)
        else:
            self.splice(body, body, block_text(draft, self.version, self.style_of(record)))

    def remove(self, record: Record) -> None:
        _, start, _, end = record
        indent, rest = self.indent_of(record), _REST_OF_LINE.match(self.data, end)
        if indent is not None and rest and not rest["comment"]:
            self.splice(start - len(indent), rest.end(), b"")
        else:
            self.splice(start, end, b" " if self.data[start - 1 : start].strip() else b"")

    def insert(
        self,
        added: list[Draft],
        parent: Record | None,
        parent_name: str,
        previous: Record | None,
        following: Record | None,
    ) -> None:
        if previous:
            anchor, style = previous[3], self.style_of(previous)
        elif parent:
            anchor = self.source.block_start(parent)
            style = self.style_of(following) if following else self.style_of(parent).deeper()
        else:
            assert following is not None
            style = self.style_of(following)
            text = b"".join(
                node_text(draft, "", self.version, style) + style.line_end + style.indent for draft in added
            )
            self.splice(following[1], following[1], text)
            return

        rest = _REST_OF_LINE.match(self.data, anchor)
        if rest and rest["end"]:
            style = style._replace(line_end=rest["end"])
        lines = style.line_end.join(
            style.indent + node_text(draft, parent_name, self.version, style) for draft in added
        )
        if rest and rest["end"]:
            self.splice(rest.end(), rest.end(), lines + style.line_end)
        elif rest:
            self.splice(rest.end(), rest.end(), self.usual.line_end + lines)
        else:
            # More follows on this line, such as the brace that closes an empty block.
            after = style.line_end + self.style_of(parent).indent if parent and not following else b" "
            self.splice(anchor, anchor, style.line_end + lines + after)

    def indent_of(self, record: Record) -> bytes | None:
        """The white space before the record, or None if it does not begin its line."""
        start = record[1]
        before = self.data[max(0, start - _LONGEST_INDENT) : start]
        text = before.rstrip(b" \t")
        return before[len(text) :] if text[-1:] in b"\r\n" or text == syntax.BOM else None

    def style_of(self, record: Record) -> Style:
        indent = self.indent_of(record)
        if indent is None:
            return Style(b"", b"", b" ")
        rest = _REST_OF_LINE.match(self.data, record[3])
        return Style(indent, self.usual.step, (rest and rest["end"]) or self.usual.line_end)
