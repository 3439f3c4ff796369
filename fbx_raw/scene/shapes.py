"""Blend shapes. Each has its name in a channel, a shape and a property of its mesh. Importers differ on which."""

from ..tree.node import Node
from .network import Network
from .objects import name_of, stated_subclass

CHANNEL, SHAPE = "BlendShapeChannel", "Shape"


def shape_name(name: str, channel: Node, network: Network) -> str:
    """Maya calls a channel `Deformer.Shape`."""
    prefixes = (f"{name_of(deformer)}." for deformer in _above(network, [channel]))
    return next((name.removeprefix(prefix) for prefix in prefixes if name.startswith(prefix)), name)


def shapes_of(network: Network, channel: Node) -> list[Node]:
    """Those in between come first."""
    return [
        other for other, _ in network.children(channel) if isinstance(other, Node) and stated_subclass(other) == SHAPE
    ]


def channels_of(network: Network, shape: Node) -> list[Node]:
    return [node for node in _above(network, [shape]) if stated_subclass(node) == CHANNEL]


def meshes_of(network: Network, channel: Node) -> list[Node]:
    return _above(network, _above(network, [channel]))


def _above(network: Network, nodes: list[Node]) -> list[Node]:
    return [other for node in nodes for other, _ in network.parents(node) if isinstance(other, Node)]
