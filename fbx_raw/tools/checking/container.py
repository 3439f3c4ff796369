"""Damage to the bytes or the text that hold the nodes."""

from collections.abc import Iterator
from functools import partial

from ...tree.damaged import accept_mended, footer_fault, holders_of_damage
from ...tree.document import Document
from .faults import Fault


def container_faults(document: Document) -> Iterator[Fault]:
    holders, mend = holders_of_damage(document), partial(accept_mended, document)
    for code, place, text, is_lost, holder in document.damage:
        yield Fault(
            code, holders.get(holder), text, None if is_lost else mend, place, is_lost and bool(document.children)
        )
    if not document.damage and (fault := footer_fault(document)):
        yield Fault("footer", None, fault[1], mend, fault[0])
