"""The two ways to arrange a file: every node as it is stored, or its objects as the scene that they make."""

from collections import deque
from typing import NamedTuple

from ...errors import FbxError
from ...escapes import printable
from ...progress import checkpoint, tracked
from ...scene.objects import TOP_IDS, SceneObject, without_class
from ...tree.document import Document
from ...tree.node import Node

_TAKE_CURVES = "Takes/Take/Model"  # where older files have a model's curves, which are no objects there
_MAIN_KINDS = ("Model", "Geometry", "Material", "Texture", "LayeredTexture", "AnimationStack", "Constraint", "Audio")
_MAIN_SUBCLASSES = ("Camera", "Light", "BlendShape", "BlendShapeChannel")
_VIEWS = ("Camera", "CameraSwitcher")  # unconnected, they are the exporter's own viewports: eight in most older files


class NodeTree:
    """Every node, as it stands in the file."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def children(self, item: Node | None) -> list[Node]:
        return (item or self._document).children

    def has_children(self, item: Node) -> bool:
        try:
            return item.has_slow_children or item.has_children
        except FbxError:
            return True  # unfolding it reports the damage

    def lineage_of(self, node: Node, near: Node | None = None) -> list[Node]:
        lineage = [node]
        while parent := lineage[-1].parent:
            lineage.append(parent)
        return lineage[::-1]


class Branch(NamedTuple):
    """An object in one of the places where it is used."""

    node: Node
    parent: Node | None
    note: str = ""  # the parent's property that it feeds, for one
    user: Node | None = None  # the model or the take that it is listed under, which tells a shared object's rows apart


class SceneTree:
    """Models by parent, each with what is connected to it. Helpers are left out until asked for, or gone to."""

    def __init__(self, document: Document) -> None:
        self._scene = scene = document.scene.read()
        self._revision, self._structure_revision = document.revision, scene.structure_revision
        self.shows_helpers = False
        self.revealed: set[Node] = set()  # the helpers that have been gone to
        self._helpers: set[Node] = set()
        self._children: dict[Node | None, list[Branch]] = {None: []}
        self._main_branches: dict[Node, Branch] = {}  # where each object is shown when it is gone to
        self._curves: dict[object, list[tuple[Node, str]]] = {}  # by the model's id, each with its note
        for curves in document.find_all(_TAKE_CURVES):
            if curves.types == "S" and (take := curves.parent):
                name = without_class(take.values[0]) if take.types[:1] == "S" else ""
                self._curves.setdefault(curves.values[0], []).append((curves, f"curves in {name}"))

        objects = sorted(scene.objects(), key=lambda one: one.kind != "Model")
        self._count = len(objects)
        self._helpers.update(curves for found in self._curves.values() for curves, _ in found)
        for one in tracked(objects):
            if is_helper(one):
                self._helpers.add(one.node)
            outgoing = one.outgoing
            if not any(found.parent and _holds(found.parent.node, one.node) for found in outgoing):
                # In the oldest files a model is a top-level node, and needs no connection to the top.
                is_placed = one.node.parent is None or any(found.parent_id in TOP_IDS for found in outgoing)
                is_loose = one.kind == "Model" and not is_placed
                if is_loose and one.subclass in _VIEWS:
                    self._helpers.add(one.node)
                self._add_top(one, "not connected" if is_loose else "")
        for one in objects:
            if one.node not in self._main_branches:
                self._add_top(one, "in a loop of connections")
        self._old_takes = self._takes_with_no_object()
        for node in self._old_takes:
            self._main_branches[node] = Branch(node, None)
            self._children[None].append(self._main_branches[node])

    def _takes_with_no_object(self) -> list[Node]:
        return [take.node for take in self._scene.takes if not self._scene.object_of(take.node)]

    @property
    def is_current(self) -> bool:
        """The scene does not count changes to older files' takes, so any edit may have touched them."""
        document = self._scene.document
        if self._revision != document.revision and (
            self._curves or self._old_takes or document.find(_TAKE_CURVES) or self._takes_with_no_object()
        ):
            return False
        return self._structure_revision == self._scene.structure_revision

    def children(self, item: Branch | None) -> list[Branch]:
        listed = self._children.get(item.node if item else None, [])
        return [_placed(branch, item) for branch in listed if self.shows(branch.node)]

    def has_children(self, item: Branch) -> bool:
        is_held = item.parent is None or _holds(item.parent, item.node)
        return is_held and any(self.shows(branch.node) for branch in self._children.get(item.node, ()))

    def shows(self, node: Node) -> bool:
        return self.shows_helpers or node not in self._helpers or node in self.revealed

    def note_on(self, item: Branch) -> str:
        """What to add to the node's own label here."""
        shown = self._scene.object_of(item.node)
        if shown and shown.subclass == "Cluster" and not shown.name:
            bones = (self._scene.object_of(branch.node) for branch in self._children.get(item.node, ()))
            return printable(", ".join(bone.name for bone in bones if bone))
        return printable(item.note)

    def lineage_of(self, node: Node, near: Branch | None = None) -> list[Branch]:
        """The branches from the top down to the node's own, which are shown from now on.

        A part of an object leads to the object. One that has several users is looked for first under that of `near`.
        """
        above: Node | None = node
        while above and above not in self._main_branches:
            above = above.parent
        below = self._way_down(near.user or near.node, above) if near and above else []
        above = below[0].parent if below else above
        lineage = below[::-1]
        while above:
            lineage.append(self._main_branches[above])
            above = lineage[-1].parent
        self.revealed.update(branch.node for branch in lineage)
        placed: list[Branch] = []
        for branch in reversed(lineage):
            placed.append(_placed(branch, placed[-1] if placed else None))
        return placed

    def _way_down(self, user: Node, node: Node) -> list[Branch]:
        """Empty unless the node is among what the user is made of."""
        waiting: deque[list[Branch]] = deque([[]])
        seen = {user}
        while waiting and node.name != "Model" and user in self._main_branches:
            way = waiting.popleft()
            for branch in self._children.get(way[-1].node if way else user, ()):
                if branch.node is node:
                    return [*way, branch]
                if branch.node.name != "Model" and branch.node not in seen:
                    seen.add(branch.node)
                    waiting.append([*way, branch])
        return []

    def _add_top(self, top: SceneObject, note: str) -> None:
        self._main_branches[top.node] = Branch(top.node, None, note)
        self._children[None].append(self._main_branches[top.node])
        waiting = deque([top])
        while waiting:
            parent = waiting.popleft()
            checkpoint(len(self._main_branches), self._count)
            branches = self._branches_of(parent)
            if branches:
                self._children[parent.node] = [branch for branch, _ in branches]
            for branch, child in branches:
                if branch.node not in self._main_branches and _holds(parent.node, branch.node):
                    self._main_branches[branch.node] = branch
                    if child:
                        waiting.append(child)

    def _branches_of(self, parent: SceneObject) -> list[tuple[Branch, SceneObject | None]]:
        branches: dict[Branch, SceneObject | None] = {
            Branch(child.node, parent.node, connection.parent_property): child
            for connection in tracked(parent.incoming)
            if (child := connection.child)
        }
        for curves, note in self._curves.get(parent.id, ()):
            branches[Branch(curves, parent.node, note)] = None
        # What a model is made of comes before the models below it.
        return sorted(branches.items(), key=lambda pair: pair[0].node.name == "Model" and not pair[0].note)


def is_helper(one: SceneObject) -> bool:
    """Whether it only makes another object work, as skins, curves, poses and a bone's attribute do."""
    return one.subclass == "Shape" or not (one.kind in _MAIN_KINDS or one.subclass in _MAIN_SUBCLASSES)


def _placed(branch: Branch, parent: Branch | None) -> Branch:
    if parent is None or branch.node.name == parent.node.name == "Model":
        return branch
    return branch._replace(user=parent.user or parent.node)


def _holds(parent: Node, child: Node) -> bool:
    """A model belongs under a model, and a take at the top. All else that they are connected to only refers to them."""
    return parent.name == "Model" if child.name == "Model" else child.name != "AnimationStack"
