"""Mending what has one right answer, and salvaging what survives of a damaged file."""

from typing import Annotated

from ...errors import FbxError
from ...escapes import printable
from ...options import Switch
from ...scene.graph import graph_of, link_of
from ...scene.objects import FIRST_VERSION_WITH_IDS, FIRST_VERSION_WITH_OBJECTS, is_object
from ...scene.properties import PROPERTY_LISTS
from ...tool import Changes, Tool
from ...tree.display import counted
from ...tree.document import Document
from ...tree.loading.damaged import accept_mended, uncover_damage
from ..check import faults_in
from ..check.faults import KINDS, Fault

_WHOLE_WITHOUT_A_PART = (*PROPERTY_LISTS, "Video", "GlobalSettings")
_MOST_NAMED = 20


def _check_output(salvage: bool, output: str | None, dry_run: bool) -> None:
    if salvage and not (output or dry_run):
        raise FbxError("--salvage leaves the damaged file as it is, so give -o and a new name")


@Tool(example="repair hero.fbx", label="Repair", check_batch=_check_output, reads="damaged", pauses_collector=True)
def repair(
    document: Document,
    *,
    salvage: Annotated[
        bool, Switch("give up what is damaged, and keep the rest to be saved under another name", in_recipes=False)
    ] = False,
) -> Changes:
    """Mend the faults that have one right answer."""
    uncover_damage(document)
    if document.damage and not document.children:
        raise _refusal(document, document.damage[0].text, document.damage[0].place, "nothing survives")
    faults = faults_in(document)
    losses = [fault for fault in faults if fault.is_lost]
    if losses and not salvage:
        raise _refusal(document, losses[0].text, losses[0].place, "`repair --salvage -o NEW` writes what survives")
    notes = _salvage(document, losses) if losses else []
    faults = faults_in(document) if losses else faults
    for fault in faults:
        if fault.mend:
            fault.mend()
    mended: dict[str, list[str]] = {}
    for fault in filter(lambda fault: fault.mend, faults):
        mended.setdefault(fault.code, []).append(fault.text)
    for code, (first, *others) in mended.items():
        notes.append(f"mended {code} ({first}, and {len(others):,} more)" if others else f"mended {code} ({first})")
    if left := [fault.code for fault in faults if not fault.mend and KINDS[fault.code].severity == "error"]:
        notes.append(f"left {counted(len(left), 'error')} with no one right answer: {', '.join(dict.fromkeys(left))}")
    return Changes(notes=map(printable, notes))


def _salvage(document: Document, losses: list[Fault]) -> list[str]:
    """Importers fail on half a mesh or half a curve, so what lost a part goes whole."""
    from .reconnecting import reconnect  # which loads numpy

    accept_mended(document, with_losses=True)
    notes = []
    for loss in losses:
        node = loss.node
        notes.append(
            f"{'guessed from the indentation' if loss.code == 'braces' else 'lost'} at {loss.place}: {loss.text}"
        )
        if node and node.exists and node.parent and node.name not in _WHOLE_WITHOUT_A_PART:
            notes[-1] += f", so {node.path} was dropped"
            node.remove()
    if len(notes) > _MOST_NAMED:
        notes[_MOST_NAMED:] = [f"{len(notes) - _MOST_NAMED:,} more, which `check` lists"]
    if document.version >= FIRST_VERSION_WITH_OBJECTS:
        has_lost_links = _has_lost_links(document, losses)
        for section in "Objects", "Connections":
            if not document.find(section):
                document.add(section)
                notes.append(f"lost all {section.lower()}")
        _drop_strays(document)
        notes += reconnect(document, has_lost_links)
    return notes


def _has_lost_links(document: Document, losses: list[Fault]) -> bool:
    """Whether the file ends before its connections do, or has a gap that lies in no object."""
    is_cut = any(loss.code == "cut-off" for loss in losses) and document.children[-1].name == "Connections"
    has_gap = any(loss.code == "damaged" and not (loss.node and is_object(loss.node)) for loss in losses)
    return is_cut or has_gap or not document.find("Connections")


def _drop_strays(document: Document) -> None:
    """Parts whose holder is gone, and the deformers of a mesh that has lost its model, make importers fail."""
    usual = ("LSS", "ISS") if document.version >= FIRST_VERSION_WITH_IDS else ("SS",)
    for node in document.find_all("Objects/*"):
        if node.name != "GlobalSettings" and not node.types.startswith(usual):
            node.remove()
    for node in document.find_all("Connections/*"):
        if not link_of(node):
            node.remove()
    graph = graph_of(document)
    for mesh in document.find_all("Objects/Geometry"):
        if not any(link.parent in graph.objects for link in graph.outgoing(mesh)):
            for link in graph.incoming(mesh):
                if link.node.exists:
                    link.node.remove()


def _refusal(document: Document, text: str, place: str, advice: str) -> FbxError:
    return FbxError(f"{text}; {advice}", file=document.error("").file, place=place)
