"""The objects with their connections resolved, and what to call each without its id."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..caching import cached_property
from ..progress import tracked
from ..tree.document import Document
from ..tree.node import Node
from .effective import Defaults
from .graph import ROOTS, graph_of
from .objects import Identity, name_of, plain_text, stated_subclass
from .templates import defaults_of

ROOT, MISSING = "Scene", "a missing object"

_MOST_ANCESTORS = 4
# Where the order of connections means something: a model's material slots, for one.
_ORDERED_KINDS = {"Model": "Material", "LayeredTexture": "Texture", "AnimationStack": "AnimationLayer"}


class Tie(NamedTuple):
    """A connection, seen from one of its ends."""

    other: Node | str  # or ROOT, or MISSING
    properties: tuple[str, str]  # the child's and the parent's


_tie_from: Callable[[tuple[Node | str, tuple[str, str]]], Tie] = partial(tuple.__new__, Tie)  # for speed


class Network:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.graph = graph_of(document)
        self._defaults: dict[tuple[str, str], Defaults] = {}
        self._titles: dict[tuple[Node, int], str] = {}

    @cached_property
    def objects(self) -> list[Node]:
        """Those that have a name, in file order."""
        unnamed = self.graph.unnamed
        return [node for node in self.graph.identities if node not in unnamed]

    def parents(self, node: Node) -> list[Tie]:
        return [_tie_from((self._end(link[2]), link[3:])) for link in self.graph.outgoing(node)]

    def children(self, node: Node) -> list[Tie]:
        return [_tie_from((self._end(link[1]), link[3:])) for link in self.graph.incoming(node)]

    def is_at_top(self, node: Node) -> bool:
        return not any(isinstance(self._end(link[2]), Node) for link in self.graph.outgoing(node))

    def parent_model(self, node: Node) -> Node | str | None:
        """Where a model stands in the hierarchy; None if it is connected nowhere."""
        for _, _, parent, child_property, parent_property in self.graph.outgoing(node):
            if not (child_property or parent_property) and (
                isinstance(end := self._end(parent), str) or end.name == "Model"
            ):
                return end
        return None

    def ordered_children(self, node: Node) -> list[Node]:
        kind = _ORDERED_KINDS.get(node.name)
        ends = [tie.other for tie in self.children(node)] if kind else []
        return [end for end in ends if isinstance(end, Node) and end.name == kind]

    def defaults(self, node: Node) -> Defaults:
        key = node.name, stated_subclass(node)
        if key not in self._defaults:
            self._defaults[key] = Defaults(defaults_of(node))
        return self._defaults[key]

    def title(self, end: Node | str) -> str:
        """`Model Cube`, and where that is not enough, what it belongs to. Twins have one title."""
        return end if isinstance(end, str) else self._described(end, _MOST_ANCESTORS)

    @cached_property
    def names(self) -> dict[Node, tuple[str, str]]:
        return {node: (node.name, plain_text(name_of(node))) for node in tracked(self.objects)}

    @cached_property
    def namesakes(self) -> dict[tuple[str, str], list[Node]]:
        found: dict[tuple[str, str], list[Node]] = {}
        for node, name in self.names.items():
            found.setdefault(name, []).append(node)
        return found

    def _end(self, identity: Identity) -> Node | str:
        node = self.graph.objects.get(identity)
        return node if node and node not in self.graph.unnamed else ROOT if identity in ROOTS else MISSING

    def _described(self, node: Node, levels: int) -> str:
        if (node, levels) not in self._titles:
            self._titles[node, levels] = self._describe(node, levels)
        return self._titles[node, levels]

    def _describe(self, node: Node, levels: int) -> str:
        kind, name = self.names[node]
        if kind in ("AnimationCurve", "AnimationCurveNode") and levels and (curve := self._animation(node, levels)):
            return curve
        plain = f"{kind} {name}" if name else kind
        if not levels or (name and len(self.namesakes[kind, name]) == 1):
            return plain
        if kind == "Model":
            parent = self.parent_model(node)
            above = (
                self._described(parent, levels - 1).removeprefix("Model").lstrip() if isinstance(parent, Node) else None
            )
            return plain if above is None else f"Model {above}/{name}"
        owners = [self._described(tie.other, levels - 1) for tie in self.parents(node) if isinstance(tie.other, Node)]
        return f"{plain} of {min(owners)}" if owners else plain

    def _animation(self, node: Node, levels: int) -> str | None:
        """`Curve of Model Cube Lcl Translation X in Walk`."""
        channel = ""
        if node.name == "AnimationCurve":
            holders = [(tie.other, tie.properties[1]) for tie in self.parents(node) if isinstance(tie.other, Node)]
            if len(holders) != 1:
                return None
            node, channel = holders[0]
        targets, takes = [], []
        for other, (_, animated) in self.parents(node):
            if isinstance(other, Node) and other.name == "AnimationLayer":
                stacks = [tie.other for tie in self.parents(other) if isinstance(tie.other, Node)]
                has_layers = any(len(self.ordered_children(stack)) > 1 for stack in stacks)
                takes.append(
                    " in " + "/".join(self.names[part][1] for part in stacks[:1] + [other] * (has_layers or not stacks))
                )
            elif isinstance(other, Node):
                targets.append(f"{self._described(other, levels - 1)} {animated}".rstrip())
        if not targets:
            return None
        axis = channel.removeprefix("d|")
        what = (
            f"Curve of {min(targets)}" + ("" if min(targets).endswith(f" {axis}") else f" {axis}")
            if channel
            else f"Animation of {min(targets)}"
        )
        return what + min(takes, default="")
