"""Nodes typed or pasted as ASCII FBX, read into drafts for a document of either encoding."""

from ..errors import FbxError
from ..escapes import to_bytes
from .ascii.source import AsciiSource
from .inference import new_content
from .records import MAX_DEPTH, TOO_DEEP, Draft, Record
from .types import Flag, fit


def read_fragment(text: str, parent_name: str, version: int) -> list[Draft]:
    source = AsciiSource(to_bytes(fit(text, "S")), None, fragment_version=version)
    if not source.top_level:
        raise FbxError("it holds no node; write one as `Name: values`")
    return [_draft(source, record, parent_name, 1) for record in source.top_level]


def _draft(source: AsciiSource, record: Record, parent_name: str, depth: int) -> Draft:
    name, start, body, end = record
    if depth > MAX_DEPTH:
        raise source.error(start, TOO_DEEP)
    content = source.content(record, parent_name)
    if content.guessed:
        # A file may hold a value that does not fit its known type, but new text may not.
        values = [
            Flag(value) if code == "C" else value for value, code in zip(content.values, content.types, strict=True)
        ]
        content = new_content(parent_name, name, values, source.version)
    if body == end:
        return Draft(None, name, content, None)
    return Draft(None, name, content, [_draft(source, child, name, depth + 1) for child in source.children(record)])
