"""Damage that shows only once every value has been read."""

from ..codec.detect import mended_source
from ..errors import FbxError
from .document import SALVAGED, Document
from .journal import State
from .node import Node


def examined(document: Document) -> Document:
    """The document, with every value read; or if that fails, a separate one of what survives of its file."""
    source = document._source
    try:
        document.preload()
        if not source.damage:
            source.check_bytes()
    except FbxError as error:
        if source.damage:
            raise
        survivor = Document(mended_source(source.original, source.file, error), document.path)
        survivor._source.file = source.file
        survivor.preload()
        return survivor
    return document


def uncover_damage(document: Document) -> None:
    """If the document is damaged further in, its nodes give way to those that survive."""
    survivor = examined(document)
    if survivor is not document:
        if document._journal.latest:
            raise document.error("it is damaged and has been edited; undo the edits or open it again first")
        root = document._root
        root._enter(State("", None, present=False), root._current_state())  # so the old nodes count as removed
        document._start_from(survivor._source)


def footer_fault(document: Document) -> tuple[str, str] | None:
    """The place, and what is wrong."""
    fault = None if document._container._edited or document.is_converted else document._source.footer_fault()
    return fault and (document._source.place(fault[0]), fault[1])


def accept_mended(document: Document, with_losses: bool = False) -> None:
    """From now on, saving writes the rebuilt container, with a sound footer."""
    document._container.set([SALVAGED if with_losses else "rebuilt"])


def holders_of_damage(document: Document) -> dict[int, Node]:
    wanted = {entry.holder for entry in document.damage} - {-1}
    nodes = document.walk() if wanted else ()
    return {node._record[1]: node for node in nodes if node._record and node._record[1] in wanted}
