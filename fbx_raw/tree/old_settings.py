"""Settings that a version 7 file keeps in the list of version 6, as Blockbench writes them. Importers skip it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..codec.schema import FIRST_VERSION_WITH_ARRAYS
from .saving.drafts import snapshot

if TYPE_CHECKING:
    from .document import Document
    from .node import Node

ADOPTED = "the settings were in a Properties60, which importers ignore; as Properties70 they now take effect"


def ignored_settings(document: Document) -> list[Node]:
    return document.find_all("GlobalSettings/Properties60") if document.version >= FIRST_VERSION_WITH_ARRAYS else []


def adopt_settings(document: Document) -> list[str]:
    """Put them where importers look, and return a note if there were any. What is stated there already stands."""
    ignored = ignored_settings(document)
    for old in ignored:
        for node in old.children:
            if node.name == "Property" and node.types.startswith("SSS"):
                node.set([*node.values[:2], "", *node.values[2:]], "S" + node.types)  # version 7 has a label
                node.name = "P"
        if current := old.parent and old.parent.find("Properties70"):
            stated = {str(node.values[:1]) for node in current.children}
            current.add_drafts([snapshot(node) for node in old.children if str(node.values[:1]) not in stated])
            old.remove()
        else:
            old.name = "Properties70"
    return [ADOPTED] if ignored else []
