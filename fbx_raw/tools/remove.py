"""Deleting the nodes at a path."""

from typing import TYPE_CHECKING, Annotated

from ..options import All, NodePath, Switch, one_or_all
from ..tool import Changes, Document, Tool

if TYPE_CHECKING:
    from ..tree.node import Node


@Tool(
    example='remove "Objects/Model[Cube]/Properties70/P[Lcl Translation]" hero.fbx',
    label="Remove",
    pauses_collector=True,
)
def remove(
    document: Document,
    path: Annotated[str, NodePath("the node to delete")],
    *,
    all: All = False,
    raw: Annotated[bool, Switch("delete only the object's own node, and leave its connections and parts")] = False,
) -> Changes:
    """Delete the node at a path; if it is an object, also delete what nothing else uses."""
    nodes = one_or_all(document, path, document.find_all(path), all)
    if raw:
        for node in nodes:
            if node.exists:  # it may have gone with an earlier one
                node.remove()
        return Changes()
    takes_skeleton = _has_skeleton_below(document, nodes)
    document.scene.delete(nodes)
    advice = "a whole skeleton went along; `dissolve` removes a model and keeps what is below it"
    return Changes(notes=[advice] if takes_skeleton else [])


def _has_skeleton_below(document: Document, nodes: "list[Node]") -> bool:
    """Whether a bone that was not asked for hangs from one of these models, and no bone above would stay."""
    from ..scene.models import Model

    chosen = {one for node in nodes if isinstance(one := document.scene.object_of(node), Model) and one.node is node}
    waiting = [model for model in chosen if model.incoming and not ((parent := model.parent) and parent.acts_as_bone)]
    seen = set(waiting)
    for model in waiting:
        if model not in chosen and model.acts_as_bone:
            return True
        waiting += [child for child in model.children if child not in seen]
        seen.update(model.children)
    return False
