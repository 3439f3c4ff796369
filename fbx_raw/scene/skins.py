"""Bones, and the clusters through which they move a skin's vertices."""

from ..tree.node import Node
from .hierarchy import Hierarchy
from .network import Network
from .objects import stated_subclass


def clusters_of(network: Network, model: Node) -> list[Node]:
    return _deformers_above(network, model, "Cluster")


def skins_of(network: Network, cluster: Node) -> list[Node]:
    return _deformers_above(network, cluster, "Skin")


def is_bone(hierarchy: Hierarchy, model: Node) -> bool:
    """Importers make a bone of any model that has a cluster."""
    return hierarchy.models[model].is_bone or bool(clusters_of(hierarchy.network, model))


def _deformers_above(network: Network, node: Node, subclass: str) -> list[Node]:
    ends = dict.fromkeys(other for other, properties in network.parents(node) if not any(properties))
    return [end for end in ends if isinstance(end, Node) and stated_subclass(end) == subclass]
