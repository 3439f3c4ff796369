"""Some nodes as ASCII FBX, to and from drafts for a document of either encoding."""

from ..errors import FbxError
from ..escapes import to_bytes, to_text
from .ascii.encode import node_text
from .ascii.source import AsciiSource, with_letter_flags
from .ascii.spelling import Style
from .inference import new_content
from .records import MAX_DEPTH, TOO_DEEP, Draft, Record
from .types import Flag, fit

_UNQUOTED = (
    "a property's name, type and flags need quotes; on a command line write 'single' ones, as PowerShell drops others"
)


def read_fragment(text: str, parent_name: str, version: int) -> list[Draft]:
    source = AsciiSource(to_bytes(fit(text, "S")), None, fragment_version=version)
    if not source.top_level:
        raise FbxError("it holds no node; write one as `Name: values`")
    return [_draft(source, record, parent_name, 1) for record in source.top_level]


def write_fragment(draft: Draft, parent_name: str, version: int) -> str:
    return to_text(node_text(_spelled(draft), parent_name, version, Style(b"", b"\t", b"\n"))) + "\n"


def _spelled(draft: Draft) -> Draft:
    children = draft.children and [_spelled(child) for child in draft.children if isinstance(child, Draft)]
    return Draft(None, draft.name, draft.content and with_letter_flags(draft.content), children and list(children))


def _draft(source: AsciiSource, record: Record, parent_name: str, depth: int) -> Draft:
    name, start, body, end = record
    if depth > MAX_DEPTH:
        raise source.error(start, TOO_DEEP)
    content = source.content(record, parent_name)
    if name in ("P", "Property") and content.values and b'"' not in source.data[start:body]:
        raise source.error(start, _UNQUOTED)
    if content.guessed:
        # A file may hold a value that does not fit its known type, but new text may not.
        values = [
            Flag(value) if code == "C" else value for value, code in zip(content.values, content.types, strict=True)
        ]
        content = new_content(parent_name, name, values, source.version)
    if body == end:
        return Draft(None, name, content, None)
    return Draft(None, name, content, [_draft(source, child, name, depth + 1) for child in source.children(record)])
