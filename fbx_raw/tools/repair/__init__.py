"""Mending what has one right answer, making a file load in a program, and salvaging what survives of a damaged file."""

from typing import Annotated

from ...errors import FbxError
from ...escapes import printable
from ...options import Switch, Target
from ...tool import Changes, Document, Tool


def _check_output(salvage: bool, output: str | None, dry_run: bool) -> None:
    if salvage and not (output or dry_run):
        raise FbxError("--salvage leaves the damaged file as it is, so give -o and a new name")


@Tool(
    example="repair --for blender hero.fbx",
    label="Repair",
    check_batch=_check_output,
    reads="damaged",
    pauses_collector=True,
)
def repair(
    document: Document,
    *,
    for_: Annotated[str | None, Target("also convert, upgrade and adapt the file as far as this program needs")] = None,
    salvage: Annotated[
        bool, Switch("drop what is too damaged to mend; the rest is saved under another name", in_recipes=False)
    ] = False,
) -> Changes:
    """Mend the faults that need no decision from you, or make the file load in a program.

    Nothing looks or moves differently afterwards. The encoding and the version change only for a program that needs it.
    """
    from ...tree.loading.damaged import uncover_damage
    from .mending import Mending
    from .salvage import salvage_document

    uncover_damage(document)
    if document.damage and not document.children:
        raise _refusal(document, document.damage[0].text, document.damage[0].place, "nothing survives")
    mending = Mending(document, for_, salvage)
    faults = mending.faults()
    losses = [fault for fault in faults if fault.is_lost and not fault.adapt]
    if losses and not salvage:
        raise _refusal(document, losses[0].text, losses[0].place, "`repair --salvage -o NEW` writes what survives")
    notes = salvage_document(document, losses) if losses else []
    notes += mending.run(mending.faults() if losses else faults)
    return Changes(notes=map(printable, notes), passes=mending.passes)


def _refusal(document: Document, text: str, place: str, advice: str) -> FbxError:
    return FbxError(f"{text}; {advice}", file=document.error("").file, place=place)
