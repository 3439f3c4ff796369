"""Removing a model from between its parent and its children."""

from typing import Annotated

from ...options import All, NodePath, one_or_all
from ...tool import Changes, Document, Tool


@Tool(example='dissolve "Objects/Model[Armature]" hero.fbx', label="Dissolve", pauses_collector=True)
def dissolve(document: Document, path: Annotated[str, NodePath("the model to remove")], *, all: All = False) -> Changes:
    """Remove a model; its children stay where they are, and move as before."""
    from .dissolving import dissolve_models

    document.scene.require_ids("dissolving a model")
    return Changes(notes=dissolve_models(document.scene, one_or_all(document, path, document.find_all(path), all)))
