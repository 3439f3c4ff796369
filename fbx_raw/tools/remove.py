"""Deleting the nodes at a path."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from ..options import All, NodePath, Switch, one_or_all
from ..tool import Changes, Tool

if TYPE_CHECKING:
    from ..tree.document import Document


@Tool(example='remove "Objects/Model[Cube]/Properties70/P[Lcl Translation]" hero.fbx', label="Remove")
def remove(
    document: Document,
    path: Annotated[str, NodePath("the node to delete")],
    *,
    all: All = False,
    raw: Annotated[bool, Switch("remove an object alone, leaving what refers to it")] = False,
) -> Changes:
    """Delete the node at a path; an object takes along what only it used."""
    nodes = one_or_all(document, path, document.find_all(path), all)
    if raw:
        for node in nodes:
            if node.exists:  # it may have gone with an earlier one
                node.remove()
        return Changes()
    from ..scene.skeletons import skeletons_in

    scene, chosen = document.scene, set(nodes)
    skeletons = skeletons_in(scene) if any(node.name == "Model" for node in nodes) else {}
    unchosen = [top for top, bones in skeletons.items() if not chosen.issuperset(bone.node for bone in bones)]
    scene.delete(nodes)
    if any(not top.exists for top in unchosen):
        return Changes(notes=["a whole skeleton went along; `dissolve` removes a model and keeps what is below it"])
    return Changes()
