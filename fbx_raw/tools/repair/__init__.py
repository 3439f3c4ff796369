"""Mending what has one right answer, and salvaging what survives of a damaged file."""

from typing import Annotated

from ...errors import FbxError
from ...escapes import printable
from ...options import Switch
from ...tool import Changes, Document, Tool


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
    from ...scene.faults import faults_in
    from ...scene.faults.rules import RULES, code_of
    from ...tree.display import counted
    from ...tree.loading.damaged import uncover_damage
    from .salvage import salvage_document

    uncover_damage(document)
    if document.damage and not document.children:
        raise _refusal(document, document.damage[0].text, document.damage[0].place, "nothing survives")
    faults = faults_in(document)
    losses = [fault for fault in faults if fault.is_lost]
    if losses and not salvage:
        raise _refusal(document, losses[0].text, losses[0].place, "`repair --salvage -o NEW` writes what survives")
    notes = salvage_document(document, losses) if losses else []
    faults = faults_in(document) if losses else faults
    mended: dict[str, list[str]] = {}
    for fault in faults:
        if fault.mend:
            fault.mend()
            mended.setdefault(code_of(fault.code), []).append(fault.text)
    for code, (first, *others) in mended.items():
        notes.append(f"mended {code} ({first}, and {len(others):,} more)" if others else f"mended {code} ({first})")
    if left := [code_of(one.code) for one in faults if not one.mend and RULES[one.code].severity == "error"]:
        notes.append(f"left {counted(len(left), 'error')} with no one right answer: {', '.join(dict.fromkeys(left))}")
    return Changes(notes=map(printable, notes))


def _refusal(document: Document, text: str, place: str, advice: str) -> FbxError:
    return FbxError(f"{text}; {advice}", file=document.error("").file, place=place)
