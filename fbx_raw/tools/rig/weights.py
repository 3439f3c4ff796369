"""Limiting how many bones move a vertex, and measuring what that costs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...codec.arrays import Array
from ...progress import checkpoint, tracked
from ...scene.animation.playback import Playback
from ...scene.animation.takes import Take
from ...scene.meshes import Cluster, Mesh, Skin
from ...scene.scene import Scene
from ...scene.space.skinning import moved
from ...scene.space.transforms import geometry_matrices

_USUAL_FRAME_RATE = 30
_MOST_FRAMES = 2000  # that are measured in one take
_FRAMES_AT_ONCE, _VERTICES_AT_ONCE = 250, 1000


class _Trim(NamedTuple):
    """What the change of weights does to one mesh."""

    clusters: list[Cluster]
    points: Array  # of the vertices that change, n by 4, as the clusters get them
    # These three have an element for each of those vertices' weights, in the order of `points`.
    rows: Array
    owners: Array  # positions in `clusters`
    gains: Array


def limit_weights(scene: Scene, most: int) -> list[str]:
    """Returns the notes."""
    skins = [(mesh, skin) for mesh in scene.meshes for skin in mesh.skins]
    trims = [trim for mesh, skin in tracked(skins) if (trim := _trim(mesh, skin, most))]
    if not trims:
        return [f"no vertex has more weights than {most}" if skins else "it has no skin, so no weights to limit"]
    count = sum(len(trim.points) for trim in trims)
    at_rest, *in_takes = (_farthest(scene, trims, take) for take in tracked([None, *scene.takes]))
    describe = scene.settings.describe_distance
    note = f"cut the weights of {count:,} {'vertex' if count == 1 else 'vertices'} to {most}, "
    lost = max(np.bincount(trim.rows, trim.gains.clip(0)).max() for trim in trims)
    note += f"taking up to {lost:.1%} of a vertex's weight; a vertex moves by at most {describe(at_rest[0])} at rest"
    if (worst := max(in_takes, default=at_rest))[0] > at_rest[0]:
        return [f"{note}, and {describe(worst[0])} over the frames of its takes, at {worst[1]}"]
    return [f"{note}, and no take moves one further, but other animation may"]


def _trim(mesh: Mesh, skin: Skin, most: int) -> _Trim | None:
    """A vertex with few enough weights keeps them as they are. Of equal weights, the earlier cluster's stays."""
    clusters = [cluster for cluster in skin.clusters if cluster.bone]
    if len(clusters) <= most:
        return None
    stored = [cluster.weights for cluster in tracked(clusters)]
    sizes = [indices.size for indices, _ in stored]
    vertices, weights = (np.concatenate(column) for column in zip(*stored, strict=True))
    owners = np.arange(len(clusters), dtype=np.int64).repeat(sizes)
    is_valid = (vertices >= 0) & (vertices < len(mesh.vertices))
    counts = np.bincount(vertices[is_valid], minlength=1)
    (chosen,) = (is_valid & (counts.take(vertices, mode="clip") > most)).nonzero()
    if not chosen.size:
        return None
    if not np.isfinite(weights[chosen]).all():
        raise skin.node.error("some of its weights are not numbers")
    if any(mode.values == ["Additive"] for cluster in clusters for mode in cluster.node.find_all("Mode")):
        raise skin.node.error("its clusters are additive, so their weights cannot be normalized")
    chosen = chosen[np.lexsort((-weights[chosen], vertices[chosen]))]
    changed, starts, rows = np.unique(vertices[chosen], return_index=True, return_inverse=True)
    old = weights[chosen]
    is_among_largest = np.arange(chosen.size, dtype=np.int64) - starts[rows] < most
    new = _normalized(np.where(is_among_largest, old.clip(0), 0), rows)
    weights[chosen] = new
    is_kept = np.ones(vertices.size, bool)
    is_kept[chosen] = new > 0
    ends = np.cumsum(sizes, dtype=np.int64)
    for at in tracked(np.unique(owners[chosen]).tolist()):
        span = slice(ends[at] - sizes[at], ends[at])
        _store(clusters[at], vertices[span][is_kept[span]], weights[span][is_kept[span]])
    offsets = geometry_matrices(Playback().table(mesh.models[:1])) if mesh.models else np.eye(4)[None]
    points = np.column_stack([moved(mesh.vertices[changed], offsets[0]), np.ones(changed.size)])
    return _Trim(clusters, points, rows, owners[chosen], new - _normalized(old, rows))


def _normalized(weights: Array, rows: Array) -> Array:
    totals = np.bincount(rows, weights)
    return np.asarray(weights / np.where(totals > 0, totals, 1)[rows])


def _store(cluster: Cluster, indices: Array, weights: Array) -> None:
    if indices.size:
        cluster.store_weights(indices, weights)
    else:  # as exporters write a cluster without weights
        for node in cluster.node.find_all("Indexes") + cluster.node.find_all("Weights"):
            node.remove()


def _farthest(scene: Scene, trims: list[_Trim], take: Take | None) -> tuple[float, str]:
    """The greatest distance between a vertex's old place and its new one, and when that is."""
    rate = scene.settings.frame_rate or _USUAL_FRAME_RATE
    start, stop = take.span if take else (0, 0)
    seconds = np.linspace(start, stop, int(np.clip(round((stop - start) * rate), 0, _MOST_FRAMES)) + 1)
    bones = list({bone: None for trim in trims for cluster in trim.clusters if (bone := cluster.bone)})
    distances = np.zeros(seconds.size)
    for first in range(0, seconds.size, _FRAMES_AT_ONCE):
        span = slice(first, first + _FRAMES_AT_ONCE)
        worlds = dict(zip(bones, scene.world_matrices(bones, take, seconds[span]), strict=True))
        for trim in trims:
            matrices = np.array([worlds[one.bone] @ one.mesh_to_bone for one in trim.clusters if one.bone], float)
            for shifts in _shifts(trim, matrices):
                distances[span] = np.fmax(distances[span], np.sqrt(np.einsum("nta,nta->nt", shifts, shifts).max(0)))
    when = f"frame {seconds[distances.argmax()] * rate:.0f} of `{take.name}`" if take else ""
    return float(distances.max()), when


def _shifts(trim: _Trim, matrices: Array) -> Iterator[Array]:
    """Vertices by times by 3, some vertices at a time. Skinning is linear in the weights, so this is one product."""
    columns = matrices[:, :, :3].transpose(0, 3, 1, 2).reshape(len(matrices), 4, -1)
    for first in range(0, len(trim.points), _VERTICES_AT_ONCE):
        points = trim.points[first : first + _VERTICES_AT_ONCE]
        span = slice(*np.searchsorted(trim.rows, [first, first + len(points)]))
        used, owners = np.unique(trim.owners[span], return_inverse=True)
        gains = np.zeros((len(points), used.size))
        np.add.at(gains, (trim.rows[span] - first, owners), trim.gains[span])
        factors = (gains[:, :, None] * points[:, None]).reshape(len(points), -1)
        yield (factors @ columns[used].reshape(4 * used.size, -1)).reshape(len(points), -1, 3)
        checkpoint()
