"""Removing a model from between its parent and its children."""

from typing import Annotated

from ...options import All, NodePath, models_or_nodes
from ...tool import Changes, Document, Tool


@Tool(example="dissolve Armature hero.fbx", label="Dissolve", pauses_collector=True)
def dissolve(
    document: Document,
    path: Annotated[str, NodePath("the name or the path of the model to remove", metavar="MODEL")],
    *,
    all: All = False,
) -> Changes:
    """Take out a model such as an extra root; its children stay where they are, and move as before."""
    from .dissolving import dissolve_models

    document.scene.require_ids("dissolving a model")
    return Changes(notes=dissolve_models(document.scene, models_or_nodes(document, path, all)))
