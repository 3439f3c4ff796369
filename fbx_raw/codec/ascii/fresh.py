"""The text of nodes that have none in the source."""

from ...progress import tracked
from ..records import NO_VALUES, Draft
from . import syntax
from .encode import writer_for
from .spelling import Style


def node_text(draft: Draft, parent_name: str, version: int, style: Style) -> bytes:
    name = draft.name.encode() if syntax.PLAIN_NAME.fullmatch(draft.name) else syntax.quote(draft.name)
    text = name + b": " + writer_for(draft.name, draft.content or NO_VALUES, parent_name, version, style).text()
    return text if draft.children is None else text + block_text(draft, version, style)


def block_text(draft: Draft, version: int, style: Style) -> bytes:
    """A block in which every node is new."""
    inner = style.deeper()
    lines = [
        inner.indent + node_text(child, draft.name, version, inner)
        for child in tracked(draft.children or ())
        if isinstance(child, Draft)
    ]
    return style.line_end.join([b" {", *lines, style.indent + b"}"])
