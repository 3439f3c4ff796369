"""Giving the weights of bones that go to the nearest bone above them that stays."""

from collections.abc import Collection

import numpy as np

from ..caching import cached_property
from ..codec.arrays import Array
from ..progress import tracked
from ..scene.hierarchy import Hierarchy
from ..scene.models import cited_id
from ..scene.network import Network
from ..scene.objects import full_names, name_of, stated_subclass, with_name
from ..scene.skins import clusters_of, is_bone, skins_of
from ..tree.node import Node
from .renaming import rename_objects

Weights = tuple[Array, Array]  # the vertices, and the weight of each


def pass_on_weights(network: Network, chosen: Collection[Node], doomed: Collection[Node]) -> list[Node]:
    """Returns the clusters that have given their weights to another. `doomed` is all that would go with `chosen`."""
    bones_by_skin: dict[Node, dict[Node, Node]] = {}
    for bone in (node for node in doomed if node.name == "Model"):
        for cluster in (cluster for cluster in clusters_of(network, bone) if cluster not in chosen):
            for skin in skins_of(network, cluster)[:1]:
                bones_by_skin.setdefault(skin, {})[cluster] = bone
    staying = [
        skin
        for skin in bones_by_skin
        if skin not in chosen
        and any(isinstance(mesh, Node) and mesh not in doomed for mesh, _ in network.parents(skin))
    ]
    return _Succession(network, doomed).carry_out({skin: bones_by_skin[skin] for skin in staying}) if staying else []


class _Succession:
    def __init__(self, network: Network, doomed: Collection[Node]) -> None:
        self.network, self.doomed, self.hierarchy = network, doomed, Hierarchy(network)
        self._heirs: dict[Node, Node | None] = {}
        self._bind_matrices: dict[Node, Array] = {}
        self._relinked: dict[Node, tuple[Node, Node]] = {}  # by cluster: its old bone and its new one

    def carry_out(self, bones_by_skin: dict[Node, dict[Node, Node]]) -> list[Node]:
        spent = [cluster for skin, bones in bones_by_skin.items() for cluster in self._pass_on(skin, bones)]
        # Last, since the network is of the connections as they were.
        graph = self.network.graph
        for cluster, (bone, heir) in self._relinked.items():
            for link in graph.incoming(cluster):
                if link.child == graph.identities[bone] and not (link.child_property or link.parent_property):
                    link.node.values[1] = graph.identities[heir]
        self._rename_relinked()
        return spent

    def _pass_on(self, skin: Node, bones: dict[Node, Node]) -> list[Node]:
        weights = {cluster: _weights_of(cluster) for cluster in bones}
        by_heir: dict[Node | None, list[Node]] = {}
        for cluster in (cluster for cluster in bones if weights[cluster][1].any()):
            by_heir.setdefault(self._heir_of(bones[cluster]), []).append(cluster)
        staying = {
            bone: cluster
            for cluster, _ in self.network.children(skin)
            if isinstance(cluster, Node) and cluster not in self.doomed
            for bone, properties in self.network.children(cluster)
            if isinstance(bone, Node) and bone not in self.doomed and not any(properties)
        }
        orphans = by_heir.pop(None, [])
        if orphans and (by_heir or any(_weights_of(cluster)[1].any() for cluster in staying.values())):
            raise bones[orphans[0]].error(
                "no bone above it is left to take its weights, and other bones still move that mesh; "
                "remove those too, or the mesh"
            )
        spent = list(staying.values()) if orphans else []  # a skin without weights collapses its mesh
        for heir, clusters in tracked(list(by_heir.items())):
            assert heir is not None
            parts = [weights[cluster] for cluster in clusters]
            if target := staying.get(heir):
                parts.insert(0, _weights_of(target))
            else:
                target = max(clusters, key=lambda cluster: float(weights[cluster][1].sum()))
                self._rebind(target, bones[target], heir)
            if len(parts) > 1:
                _set_weights(target, parts)
            spent += [cluster for cluster in clusters if cluster is not target]
        return spent

    def _heir_of(self, bone: Node) -> Node | None:
        passed: dict[Node, None] = {}
        above: Node | None = bone
        while above and above not in self._heirs and (above in self.doomed or not is_bone(self.hierarchy, above)):
            if above in passed:
                raise above.error("it is its own ancestor")
            passed[above] = None
            above = self.hierarchy.models[above].parent
        heir = above and self._heirs.get(above, above)
        self._heirs |= dict.fromkeys(passed, heir)
        return heir

    def _rebind(self, cluster: Node, bone: Node, heir: Node) -> None:
        """The mesh's own place at bind time is the product of a cluster's two matrices, and that stays."""
        link = _matrix(cluster, "TransformLink")
        with np.errstate(all="ignore"):
            try:
                if heir not in self._bind_matrices:
                    self._bind_matrices[heir] = self._bind_matrix(heir, bone, link)
                transform = np.linalg.solve(self._bind_matrices[heir], link @ _matrix(cluster, "Transform"))
            except np.linalg.LinAlgError:
                transform = None
        if transform is None or not np.isfinite(transform).all():
            raise bone.error(f"its weights cannot go to `{name_of(heir)}`, since one of them has no size or no place")
        _set_array(cluster, "Transform", transform.T.ravel(), "d")
        _set_array(cluster, "TransformLink", self._bind_matrices[heir].T.ravel(), "d")
        self._relinked[cluster] = bone, heir

    def _bind_matrix(self, heir: Node, bone: Node, link: Array) -> Array:
        """Importers want one for each bone. Where no skin has fixed it, it is chosen so that nothing moves at rest."""
        for other in clusters_of(self.network, heir):
            if other not in self.doomed:
                return _matrix(other, "TransformLink")
        matrix: Array = link @ np.linalg.solve(self._at_rest[bone], self._at_rest[heir])
        for entry in self._pose_entries.get(self.network.graph.identities[heir], ()):
            if not np.allclose(_matrix(entry, "Matrix"), matrix, atol=1e-5):
                _set_array(entry, "Matrix", matrix.T.ravel(), "d")
        return matrix

    @cached_property
    def _at_rest(self) -> dict[Node, Array]:
        models = list(self.hierarchy.models)
        scene = self.network.document.scene
        return dict(zip(models, scene.world_matrices(list(map(scene.object_of, models))), strict=True))

    @cached_property
    def _pose_entries(self) -> dict[object, list[Node]]:
        entries: dict[object, list[Node]] = {}
        for pose in self.network.graph.of_kind("Pose"):
            for entry in pose.find_all("PoseNode") if stated_subclass(pose) == "BindPose" else ():
                entries.setdefault(cited_id(entry), []).append(entry)
        return entries

    def _rename_relinked(self) -> None:
        """Exporters name a cluster after its bone."""
        old_names = full_names(self.network.document) if self._relinked else {}
        taken, names = set(old_names.values()), {}
        for cluster, (bone, heir) in self._relinked.items():
            start, found, end = name_of(cluster).rpartition(name_of(bone) or "\0")
            name = with_name(old_names[cluster], start + name_of(heir) + end)
            if found and name not in taken:
                names[cluster] = name
                taken.add(name)
        rename_objects(self.network.document, names)


def _numbers(holder: Node, name: str) -> Array:
    node = holder.find(name)
    if node and node.types and not node.array_shape:
        raise node.error("it should be an array")
    return node.values[0] if node and node.types else np.empty(0, np.float64)


def _weights_of(cluster: Node) -> Weights:
    vertices, weights = _numbers(cluster, "Indexes"), _numbers(cluster, "Weights")
    count = min(vertices.size, weights.size)
    return vertices[:count].astype(np.int64), weights[:count].astype(np.float64)


def _set_weights(cluster: Node, parts: list[Weights]) -> None:
    vertices, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    distinct, positions = np.unique(vertices, return_inverse=True)
    _set_array(cluster, "Indexes", distinct, "i")
    _set_array(cluster, "Weights", np.bincount(positions, weights), "d")


def _matrix(holder: Node, name: str) -> Array:
    numbers = _numbers(holder, name)
    return numbers.astype(np.float64).reshape(4, 4).T if numbers.size == 16 else np.eye(4)


def _set_array(holder: Node, name: str, numbers: Array, code: str) -> None:
    if node := holder.find(name):
        node.set([numbers], code)
    else:
        holder.add(name, [numbers], code)
