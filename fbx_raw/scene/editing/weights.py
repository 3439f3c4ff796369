"""Giving the weights of bones that go to the nearest bone above them that stays."""

from collections.abc import Collection

import numpy as np

from ...caching import cached_property
from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import Node
from ..arrays import numbers_in, set_array
from ..meshes import Cluster, Skin
from ..models import Model
from ..objects import SceneObject
from ..scene import Scene
from .creating import redirect


def pass_on_weights(scene: Scene, chosen: Collection[SceneObject], doomed: Collection[SceneObject]) -> list[Cluster]:
    """Returns the clusters that have given their weights to another. `doomed` is all that would go with `chosen`."""
    bones_by_skin: dict[Skin, dict[Cluster, Model]] = {}
    for bone in (one for one in doomed if isinstance(one, Model)):
        for cluster in bone.clusters:
            if cluster not in chosen and (skin := cluster.skin) and skin not in chosen:
                bones_by_skin.setdefault(skin, {})[cluster] = bone
    succession, spent = _Succession(scene, doomed), []
    for skin, bones in bones_by_skin.items():
        if any(mesh not in doomed for mesh in skin.users()):
            spent += succession.pass_on(skin, bones)
    succession.reconnect()
    return spent


class _Succession:
    def __init__(self, scene: Scene, doomed: Collection[SceneObject]) -> None:
        self._scene, self._doomed = scene, doomed
        self._heirs: dict[Model, Model | None] = {}
        self._bind_matrices: dict[Model, Array] = {}
        self._rebound: dict[Cluster, tuple[Model, Model]] = {}  # its old bone and its new one

    def pass_on(self, skin: Skin, bones: dict[Cluster, Model]) -> list[Cluster]:
        weights = {cluster: cluster.weights for cluster in bones}
        by_heir: dict[Model | None, list[Cluster]] = {}
        for cluster in (cluster for cluster in bones if weights[cluster][1].any()):
            by_heir.setdefault(self._heir_of(bones[cluster]), []).append(cluster)
        staying = {
            bone: cluster
            for cluster in skin.clusters
            if cluster not in self._doomed
            for bone in cluster.inputs("Model")
            if bone not in self._doomed
        }
        orphans = by_heir.pop(None, [])
        if orphans and (by_heir or any(cluster.weights[1].any() for cluster in staying.values())):
            raise bones[orphans[0]].node.error(
                "no bone above it is left to take its weights, and other bones still move that mesh; "
                "remove those too, or the mesh"
            )
        spent = list(staying.values()) if orphans else []  # a skin without weights collapses its mesh
        for heir, clusters in tracked(list(by_heir.items())):
            assert heir is not None
            shares = [weights[cluster] for cluster in clusters]
            if target := staying.get(heir):
                shares.insert(0, target.weights)
            else:
                target = max(clusters, key=lambda cluster: float(weights[cluster][1].sum()))
                self._rebind(target, bones[target], heir)
            if len(shares) > 1:
                vertices, amounts = (np.concatenate(column) for column in zip(*shares, strict=True))
                distinct, positions = np.unique(vertices, return_inverse=True)
                target.store_weights(distinct, np.bincount(positions, amounts))
            spent += [cluster for cluster in clusters if cluster is not target]
        return spent

    def reconnect(self) -> None:
        """Last, since heirs and their matrices go by the clusters that bones had before."""
        names: dict[SceneObject, str] = {}
        taken = {one.name for one in self._scene.objects("Deformer")} if self._rebound else set()
        for cluster, (bone, heir) in self._rebound.items():
            for connection in cluster.incoming:
                if connection.child is bone and connection.is_plain:
                    redirect(connection, child=heir)
            # Exporters name a cluster after its bone.
            start, found, end = cluster.name.rpartition(bone.name or "\0")
            if found and (name := start + heir.name + end) not in taken:
                names[cluster] = name
                taken.add(name)
        self._scene.rename(names)

    def _heir_of(self, bone: Model) -> Model | None:
        passed: dict[Model, None] = {}
        above: Model | None = bone
        while above and above not in self._heirs and (above in self._doomed or not above.acts_as_bone):
            if above in passed:
                raise above.node.error("it is its own ancestor")
            passed[above], above = None, above.parent
        heir = above and self._heirs.get(above, above)
        self._heirs |= dict.fromkeys(passed, heir)
        return heir

    def _rebind(self, cluster: Cluster, bone: Model, heir: Model) -> None:
        """The mesh's own place at bind time is the product of a cluster's two matrices, and that stays."""
        link = _matrix(cluster.node, "TransformLink")
        with np.errstate(all="ignore"):
            try:
                if heir not in self._bind_matrices:
                    self._bind_matrices[heir] = self._bind_matrix(heir, bone, link)
                transform = np.linalg.solve(self._bind_matrices[heir], link @ _matrix(cluster.node, "Transform"))
            except np.linalg.LinAlgError:
                transform = None
        if transform is None or not np.isfinite(transform).all():
            raise bone.node.error(f"its weights cannot go to `{heir.name}`, since one of them has no size or no place")
        set_array(cluster.node, "Transform", transform.T.ravel(), "d")
        set_array(cluster.node, "TransformLink", self._bind_matrices[heir].T.ravel(), "d")
        self._rebound[cluster] = bone, heir

    def _bind_matrix(self, heir: Model, bone: Model, link: Array) -> Array:
        """Importers want one for each bone. Where no skin has fixed it, it is chosen so that nothing moves at rest."""
        for other in heir.clusters:
            if other not in self._doomed:
                return _matrix(other.node, "TransformLink")
        matrix: Array = link @ np.linalg.solve(self._at_rest[bone], self._at_rest[heir])
        for entry in self._pose_entries.get(heir, ()):
            if not np.allclose(_matrix(entry, "Matrix"), matrix, atol=1e-5):
                set_array(entry, "Matrix", matrix.T.ravel(), "d")
        return matrix

    @cached_property
    def _at_rest(self) -> dict[Model, Array]:
        models = self._scene.models
        return dict(zip(models, self._scene.world_matrices(models), strict=True))

    @cached_property
    def _pose_entries(self) -> dict[SceneObject | None, list[Node]]:
        entries: dict[SceneObject | None, list[Node]] = {}
        for pose in self._scene.poses:
            for entry, posed in pose.entries.items() if pose.subclass == "BindPose" else ():
                entries.setdefault(posed, []).append(entry)
        return entries


def _matrix(holder: Node, name: str) -> Array:
    numbers = numbers_in(holder, name)
    return numbers.astype(np.float64).reshape(4, 4).T if numbers.size == 16 else np.eye(4)
