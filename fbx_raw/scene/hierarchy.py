"""The models of a scene, and which stands below which."""

from collections.abc import Sequence

from ..progress import tracked
from ..tree.loading.preload import preload
from ..tree.node import Node
from .effective import NO_DEFAULTS, Defaults, Effective
from .network import Network
from .objects import FIRST_VERSION_WITH_IDS, stated_subclass
from .properties import own_values

BONE_CLASSES = frozenset(("LimbNode", "Limb", "Root"))
_AIMED_CLASSES = frozenset(("Camera", "CameraStereo", "Light"))


class Model(Effective):
    __slots__ = ("is_aimed", "is_bone", "is_in_scene", "parent", "subclass")

    def __init__(self, node: Node, defaults: Defaults, network: Network) -> None:
        super().__init__(node, defaults)
        parent = network.parent_model(node)
        self.parent = parent if isinstance(parent, Node) else None
        self.is_in_scene = parent is not None
        self.subclass = stated_subclass(node)
        classes = [self.subclass]
        for part, properties in network.children(node):
            if isinstance(part, Node) and part.name == "NodeAttribute" and not any(properties):
                classes.append(stated_subclass(part))
        self.is_bone = not BONE_CLASSES.isdisjoint(classes)
        self.is_aimed = not _AIMED_CLASSES.isdisjoint(classes)  # it looks or shines along one of its axes


class Hierarchy:
    def __init__(self, network: Network) -> None:
        self.network = network
        nodes = network.graph.of_kind("Model")
        if network.document.version >= FIRST_VERSION_WITH_IDS:  # before that, a model holds its whole mesh
            preload(nodes)
        defaults = network.defaults(nodes[0]) if nodes else NO_DEFAULTS
        self.models = {node: Model(node, defaults, network) for node in tracked(nodes)}

    def roots(self) -> list[Model]:
        return [model for model in self.models.values() if model.is_in_scene and model.parent is None]

    def hidden(self, nodes: Sequence[Node]) -> set[Node]:
        """Those of these models and their ancestors that are switched off at rest."""
        hidden: set[Node] = set()
        for model in tracked(self.down_to(nodes)):
            is_inherited = model.parent in hidden and not _is_off(model, "Visibility Inheritance")
            if is_inherited or _is_off(model, "Visibility") or _is_off(model, "Show"):
                hidden.add(model.owner)
        return hidden

    def down_to(self, nodes: Sequence[Node]) -> list[Model]:
        """These models and their ancestors, each after its parent. No recursion, as a chain can be long."""
        ordered: dict[Node, Model] = {}
        for node in tracked(nodes):
            model = self.models[node]
            if model.parent is None or model.parent in ordered:
                ordered[node] = model
                continue
            chain: dict[Node, Model] = {}
            above: Node | None = node
            while above and above not in ordered:
                if above in chain:
                    raise above.error("it is its own ancestor")
                chain[above] = self.models[above]
                above = chain[above].parent
            ordered.update(reversed(chain.items()))
        return list(ordered.values())


def _is_off(model: Model, name: str) -> bool:
    node = model.node(name)
    return node is not None and own_values(node)[:1] == [0]
