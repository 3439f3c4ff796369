"""Mending what has one right answer, and salvaging what survives of a damaged file."""

from collections import Counter

from ..errors import FbxError, require
from ..escapes import printable
from ..scene.objects import FIRST_VERSION_WITH_OBJECTS, is_object, name_of
from ..scene.properties import PROPERTY_LISTS
from ..tree.collector import collector_paused
from ..tree.damaged import accept_mended, uncover_damage
from ..tree.display import counted
from ..tree.document import Document
from ..tree.journal import Changes
from ..tree.node import Node
from .check import faults_in
from .checking.container import container_faults
from .checking.faults import KINDS, Fault

_WHOLE_WITHOUT_A_PART = (*PROPERTY_LISTS, "Video", "GlobalSettings")
_MOST_NAMED = 20


def repair(document: Document, *, salvage: bool = False) -> Changes:
    """With `salvage`, also give up what is damaged beyond that; the result has to be saved under another name."""
    require(document, Document, "the document")
    with collector_paused():
        uncover_damage(document)
        losses = [fault for fault in container_faults(document) if fault.is_lost]
        if losses and not (salvage and document.children):
            advice = "`repair --salvage -o NEW` writes what survives" if document.children else "nothing survives"
            raise FbxError(f"{losses[0].text}; {advice}", file=document.error("").file, place=losses[0].place)
        with document.edit("Repair", ("repair", {})) as changes:
            notes = _salvage(document, losses) if losses else []
            faults = list(faults_in(document))
            for fault in faults:
                if fault.mend:
                    fault.mend()
    mended = Counter(fault.code for fault in faults if fault.mend)
    notes += [f"mended {code}" + f" in {count:,} places" * (count > 1) for code, count in mended.items()]
    if left := [fault.code for fault in faults if not fault.mend and KINDS[fault.code].severity == "error"]:
        notes.append(f"left {counted(len(left), 'error')} with no one right answer: {', '.join(dict.fromkeys(left))}")
    return Changes(changes, map(printable, notes))


def _salvage(document: Document, losses: list[Fault]) -> list[str]:
    """Importers fail on half a mesh or half a curve, so what lost a part goes whole."""
    accept_mended(document)
    notes = []
    for loss in losses:
        node = loss.node
        is_doomed = node and node.exists and node.parent and node.name not in _WHOLE_WITHOUT_A_PART
        notes.append(f"lost at {loss.place}: {loss.text}" + (f", and so {_title(node)}" if node and is_doomed else ""))
        if node and is_doomed:
            node.remove()
    notes[_MOST_NAMED:] = [f"{len(notes) - _MOST_NAMED:,} more losses, which `check` lists"] * (
        len(notes) > _MOST_NAMED
    )
    for section in ("Objects", "Connections") if document.version >= FIRST_VERSION_WITH_OBJECTS else ():
        if not document.find(section):
            document.add(section)
            notes.append(f"lost all {section.lower()}, so importers will show an empty scene")
    return notes


def _title(node: Node) -> str:
    return f"{node.name} {name_of(node)}" if is_object(node) else node.path
