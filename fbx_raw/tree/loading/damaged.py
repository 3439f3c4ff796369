"""Damage that shows only once every value has been read."""

from ...codec.detect import mended_source
from ...errors import FbxError
from ..document import REWRITTEN, SALVAGED, Document
from ..journal import State
from ..node import Node
from ..rollback import on_failure

ENDING_QUIRKS = ("list-end", "tail")  # which a new footer does away with
_GONE = State("", None, present=False)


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
    """If the document is damaged further in, its nodes give way to those that survive. For inside an `edit` block."""
    survivor = examined(document)
    if survivor is document:
        return
    if document._journal.latest:
        raise document.error("it is damaged and has been edited; repair it before any other edit")
    before, root = dict(vars(document)), document._root

    def take_back() -> None:
        given_up = document._root
        given_up._state, root._state = _GONE, None
        vars(document).update(before, _revision=document._revision + 1, _has_had_removals=True)
        _hand_over_watchers(given_up, root)

    on_failure(take_back)
    root._state, document._has_had_removals = _GONE, True  # so the old nodes count as removed
    document._revision += 1
    document._start_from(survivor._source)
    _hand_over_watchers(root, document._root)


def _hand_over_watchers(old_root: Node, new_root: Node) -> None:
    """So that a scene which someone holds follows the document to its other nodes."""
    for watcher in old_root._children().watchers:
        new_root.watch(watcher)
        for node in old_root.children + new_root.children:
            watcher(node, True)


def footer_fault(document: Document) -> tuple[str, str] | None:
    """The place, and what is wrong."""
    fault = None if document._container._edited or document.is_converted else document._source.footer_fault()
    return fault and (document._source.place(fault[0]), fault[1])


def accept_mended(document: Document, with_losses: bool = False) -> None:
    """From now on, saving writes the rebuilt container, with a sound footer."""
    document._container.set([SALVAGED if with_losses else "rebuilt", *document._container.values[1:]])


def quirks_of(document: Document) -> list[tuple[str, str, str]]:
    """The kind, place and description of each quirk of the file that saving would keep."""
    source = document._source
    if document.is_upgraded or document.encoding != source.encoding or REWRITTEN in document._container.values:
        return []
    cured = ENDING_QUIRKS if document._container._edited and source.footer_fault() else ()
    return [(kind, source.place(offset), text) for kind, offset, text in source.quirks() if kind not in cured]


def drop_quirks(document: Document) -> None:
    """From now on, saving writes plain binary. For version 7000 and later, which have one list of nodes."""
    if document.encoding != "binary":
        document.set_format("binary", None)
    elif quirks_of(document):
        document._container.set([SALVAGED if document.is_salvaged else "rebuilt", REWRITTEN])


def salvage_losses(document: Document) -> list[tuple[str, str]]:
    """The place and the description of what salvaging gives up, also once that is done."""
    return [(entry.place, entry.text) for entry in document._source.damage if entry.is_lost]


def holders_of_damage(document: Document) -> dict[int, Node]:
    wanted = {entry.holder for entry in document.damage} - {-1}
    nodes = document.walk() if wanted else ()
    return {node._record[1]: node for node in nodes if node._record and node._record[1] in wanted}
