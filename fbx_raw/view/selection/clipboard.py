"""Nodes on the clipboard, as ASCII FBX."""

from ...codec.records import Draft
from ...escapes import escape, unescape
from ...scene.editing.copying import paste
from ...tree.display import byte_size
from ...tree.document import Document
from ...tree.journal import Change
from ...tree.node import Node
from ...tree.saving.drafts import snapshot

_LARGEST_BYTES = 50 * 10**6


class Clipboard:
    """Text cannot say which type a number has, so the nodes last copied are also kept as they were."""

    def __init__(self) -> None:
        self._text = ""
        self._drafts: list[Draft] = []

    def copy(self, node: Node) -> str:
        from ...codec.fragments import write_fragment  # it needs numpy

        if node.stored_size > _LARGEST_BYTES:
            raise node.error(f"it is too large for the clipboard, which takes {byte_size(_LARGEST_BYTES)}")
        draft = snapshot(node)
        text = write_fragment(draft, node.parent.name if node.parent else "", node.document.version)
        # A clipboard cuts text at a NUL, and refuses bytes that are not UTF-8.
        self._text = "\n".join("\t".join(map(escape, line.split("\t"))) for line in text.split("\n"))
        self._drafts = [draft]
        return self._text

    def paste(self, text: str, document: Document, node: Node | None, inside: bool) -> list[Change]:
        is_own = bool(self._drafts) and text.replace("\r\n", "\n").strip() == self._text.strip()
        holder = (node if inside or node is None else node.parent) or document
        return paste(document, self._drafts if is_own else holder.read_text(unescape(text)), node, inside)
