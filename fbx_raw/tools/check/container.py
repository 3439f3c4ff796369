"""Damage to the bytes or the text that hold the nodes."""

from collections.abc import Iterator
from functools import partial

from ...tree.document import SALVAGED, Document
from ...tree.loading.damaged import accept_mended, footer_fault, holders_of_damage
from ...tree.saving.conversion import restamp, stamp_fault
from .faults import Fault


def is_salvaged(document: Document) -> bool:
    return document._container.values == [SALVAGED]


def container_faults(document: Document) -> Iterator[Fault]:
    holders, mend = holders_of_damage(document), partial(accept_mended, document)
    for code, place, text, is_lost, holder in document.damage:
        yield Fault(
            code, holders.get(holder), text, None if is_lost else mend, place, is_lost and bool(document.children)
        )
    if document.children and (cause := stamp_fault(document)):
        yield Fault("file-id", None, cause, partial(_restamp, document))
    elif not document.damage and (fault := footer_fault(document)):
        yield Fault("footer", None, fault[1], mend, fault[0])


def salvage_faults(document: Document) -> Iterator[Fault]:
    """What was given up stays in view for as long as the document is open."""
    if is_salvaged(document):
        losses = [(entry.place, entry.text) for entry in document._source.damage if entry.is_lost]
        for place, text in losses or [("", "it had no connections")]:
            yield Fault("salvaged", None, text, place=place)


def _restamp(document: Document) -> None:
    restamp(document)
    if not is_salvaged(document):
        accept_mended(document)
