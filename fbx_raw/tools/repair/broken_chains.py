"""Dropping the skins, blend shapes and animation of a damaged file that have lost a link. Importers fail on those."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.models import cited_id
from ...scene.network import MISSING, Network, Tie
from ...scene.objects import stated_subclass
from ...scene.parts import parts_of
from ...tree.display import counted
from ...tree.document import Document
from ...tree.node import Node
from ..check.meshes import arrays_in
from ..deleting import delete

_MESHES = ("Geometry", "Model")
# For each kind: what to call it, what one of its parents must be, and what one of its children must be.
_CHAINS: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "Skin": ("skin", _MESHES, ("Cluster",)),
    "Cluster": ("skin cluster", ("Skin",), ("Model",)),
    "BlendShape": ("blend shape deformer", _MESHES, ("BlendShapeChannel",)),
    "BlendShapeChannel": ("blend shape channel", ("BlendShape",), ("Shape",)),
    "Shape": ("shape", ("BlendShapeChannel",), ()),
    "VertexCacheDeformer": ("cache deformer", _MESHES, ()),
    "AnimationStack": ("take", (), ("AnimationLayer",)),
    "AnimationLayer": ("animation layer", ("AnimationStack",), ()),
    "AnimationCurveNode": ("animated value", (), ()),
    "AnimationCurve": ("animation curve", ("AnimationCurveNode",), ()),
    "Pose": ("pose", (), ()),
    "Texture": ("texture", (), ()),
}


def drop_broken_chains(document: Document) -> list[str]:
    """Returns a note on what went."""
    network = Network(document)
    parts = {node: kind for node in network.objects if (kind := _kind(node)) in _CHAINS}
    broken = list(_skins_with_holes(network))
    while broken := broken + [node for node in tracked(list(parts)) if node.exists and _is_broken(network, node)]:
        delete(document, broken)
        network, broken = Network(document), []
    counts = Counter(_CHAINS[kind][0] for node, kind in parts.items() if not node.exists)
    lost = ", ".join(counted(count, noun) for noun, count in counts.items())
    return [f"dropped what had lost a connection or a part: {lost}"] if lost else []


def _kind(node: Node) -> str:
    subclass = stated_subclass(node) if node.name in ("Deformer", "Geometry") else ""
    return subclass if subclass in _CHAINS else node.name


def _kinds(ties: list[Tie]) -> set[str]:
    return {_kind(other) for other, _ in ties if isinstance(other, Node)}


def _is_broken(network: Network, node: Node) -> bool:
    kind, above, below = _kind(node), _kinds(network.parents(node)), _kinds(network.children(node))
    if kind == "Pose":
        return not any(cited_id(entry) in network.graph.objects for entry in node.find_all("PoseNode"))
    if kind == "Texture":
        return not (above or below)  # three.js fails on that
    if kind == "AnimationCurveNode" and "AnimationCurveNode" not in above:
        animated = [tie for tie in network.parents(node) if tie.properties[1]]
        return not (_kinds(animated) and "AnimationLayer" in above)
    _, parents, children = _CHAINS[kind]
    return any(needed and found.isdisjoint(needed) for needed, found in ((parents, above), (children, below)))


def _skins_with_holes(network: Network) -> Iterator[Node]:
    """Those that may have lost a cluster, and leave a vertex with no bone. It would stay behind, or collapse."""
    deformers = network.graph.of_kind("Deformer")
    has_strays = any(_kind(node) == "Cluster" and network.is_at_top(node) for node in deformers)
    for skin in (node for node in deformers if _kind(node) == "Skin"):
        clusters = parts_of(network, skin, "Deformer", "Cluster")
        whole = [cluster for cluster in clusters if not _is_broken(network, cluster)]
        if has_strays or whole != clusters or any(other == MISSING for other, _ in network.children(skin)):
            bound = np.unique(np.concatenate([np.empty(0), *(_numbers(cluster, "Indexes") for cluster in whole)]))
            meshes = [mesh for mesh, _ in network.parents(skin) if isinstance(mesh, Node)]
            if any(3 * len(bound) < len(_numbers(mesh, "Vertices")) for mesh in meshes):
                yield skin


def _numbers(holder: Node, name: str) -> Array:
    node = arrays_in(holder).get(name)
    return node.values[0] if node else np.empty(0)
