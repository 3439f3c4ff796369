"""Inserting nodes that are given as text."""

from typing import Annotated

from ..options import TOP_LEVEL, All, NodePath, NodeText, one_or_all
from ..tool import Changes, Document, Tool


def _check_text(text: str) -> None:
    from ..codec.fragments import read_fragment
    from ..codec.schema import FIRST_VERSION_WITH_IDS

    read_fragment(text, "", FIRST_VERSION_WITH_IDS)


@Tool(
    example="""add "Objects/Model[Cube]/Properties70" "P: 'Health', 'int', 'Integer', 'U',100" hero.fbx""",
    label="Add",
    check_step=_check_text,
    records_edits=True,
)
def add(
    document: Document,
    path: Annotated[str, NodePath("the node to insert under", may_be_top_level=True)],
    text: Annotated[str, NodeText("the new nodes, as ASCII FBX")],
    *,
    all: All = False,
) -> Changes:
    """Insert nodes, given as ASCII FBX, under a path (/ for the top level).

    A property replaces the one of its name.
    """
    from ..scene.editing.copying import insert_drafts
    from ..scene.editing.definitions import count_objects
    from ..scene.objects import name_position

    if path == TOP_LEVEL:
        added = document.add_text(text)
    else:
        holders = one_or_all(document, path, document.find_all(path), all)
        added = [node for holder in holders for node in insert_drafts(holder, holder.read_text(text))]
    count_objects(document, [node for node in added if name_position(node) is not None], 1)
    return Changes()
