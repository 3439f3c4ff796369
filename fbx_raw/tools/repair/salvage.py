"""Making a scene that importers load from what survives of a damaged file."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.arrays import arrays_in
from ...scene.editing.creating import add_connection, add_object
from ...scene.faults import Fault
from ...scene.models import Model, Pose
from ...scene.objects import TOP_IDS, SceneObject, is_object, stray_nodes
from ...scene.properties import PROPERTY_LISTS
from ...scene.scene import Scene
from ...tree.display import counted
from ...tree.document import Document
from ...tree.loading.damaged import accept_mended

_WHOLE_WITHOUT_A_PART = (*PROPERTY_LISTS, "Video", "GlobalSettings")
_MOST_NAMED = 20
_USELESS_ALONE = {"Material": "material", "Texture": "texture"}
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


def salvage_document(document: Document, losses: list[Fault]) -> list[str]:
    """Importers fail on half a mesh or half a curve, so what lost a part goes whole."""
    accept_mended(document, with_losses=True)
    notes = []
    for loss in losses:
        node = loss.node
        notes.append(
            f"{'guessed from the indentation' if loss.code == 'braces' else 'lost'} at {loss.place}: {loss.text}"
        )
        if node and node.exists and node.parent and node.name not in _WHOLE_WITHOUT_A_PART:
            notes[-1] += f", so {node.path} was dropped"
            node.remove()
    if len(notes) > _MOST_NAMED:
        notes[_MOST_NAMED:] = [f"{len(notes) - _MOST_NAMED:,} more, which `check` lists"]
    scene = document.scene
    if not scene.has_sections:
        return notes
    has_lost_connections = _has_lost_connections(document, losses)
    for section in "Objects", "Connections":
        if not document.find(section):
            document.add(section)
            notes.append(f"lost all {section.lower()}")
    _drop_strays(scene)
    notes += _reconnect(scene, has_lost_connections)
    notes += _drop_broken_chains(scene)
    return notes + (_unconnected(scene) if has_lost_connections else [])


def _has_lost_connections(document: Document, losses: list[Fault]) -> bool:
    """Whether the file ends before its connections do, or has a gap that lies in no object."""
    is_cut = any(loss.code == "cut-off" for loss in losses) and document.children[-1].name == "Connections"
    has_gap = any(loss.code == "damaged" and not (loss.node and is_object(loss.node)) for loss in losses)
    return is_cut or has_gap or not document.find("Connections")


def _drop_strays(scene: Scene) -> None:
    """Parts whose holder is gone, and the deformers of a mesh that has lost its model, make importers fail."""
    for node in stray_nodes(scene):
        node.remove()
    for geometry in [one for one in scene.objects("Geometry") if not one.users()]:
        for connection in geometry.incoming:
            connection.node.remove()


def _reconnect(scene: Scene, has_lost_connections: bool) -> list[str]:
    """Importers show only what is connected to the scene. Returns notes on what was inferred."""
    pairs = _pair_with_models(scene) if has_lost_connections else {}
    homeless = [mesh for mesh in scene.meshes if not (mesh.models or mesh.users() or mesh in pairs)]
    orphans = [model for model in scene.models if _is_orphan(model, has_lost_connections)]
    ends: list[tuple[SceneObject, SceneObject | None]] = [*((model, None) for model in orphans), *pairs.items()]
    for mesh in tracked(homeless):
        model = add_object(scene, "Model", mesh.name or "Salvaged", "Mesh")
        ends += [(model, None), (mesh, model)]
    # An orphan's dangling connection stays, for `repair` to report.
    for child, parent in tracked(ends):
        add_connection(scene, child.id, parent.id if parent else None)
    materials = scene.materials
    painted = list(filter(_lacks_one_material, scene.models)) if has_lost_connections and len(materials) == 1 else []
    for model in tracked(painted):
        add_connection(scene, materials[0].id, model.id)
    done = [
        (len(orphans), "put at the top of the scene, where one that had a parent may be out of place"),
        (len(pairs), "given the mesh or attribute that fits by name, or else by order"),
        (len(homeless), "made for a mesh that had none, so that its place and materials are lost"),
        (len(painted), "given the only material that is left"),
    ]
    return [f"{counted(count, 'model')} {text}" for count, text in done if count]


def _is_orphan(model: Model, has_lost_connections: bool) -> bool:
    above = [connection for connection in model.outgoing if connection.is_plain]
    if any(one.parent_id in TOP_IDS or isinstance(one.parent, Model) for one in above):
        return False
    # The cameras of the authoring program's views never had a parent.
    is_view = model.subclass == "CameraSwitcher" or model.name.startswith("Producer ")
    return any(one.parent is None for one in above) or (has_lost_connections and not is_view)


def _pair_with_models(scene: Scene) -> dict[SceneObject, SceneObject]:
    """Exporters write meshes and attributes in the order of their models, so where they are as many, they pair off."""
    loose = [one for one in scene.objects("Geometry") + scene.objects("NodeAttribute") if not one.users()]
    bare: list[SceneObject] = [
        model for model in scene.models if not (model.geometries or model.inputs("NodeAttribute"))
    ]
    pairs: dict[SceneObject, SceneObject] = {}
    for key in (lambda one: (one.subclass, one.name)), (lambda one: one.subclass):
        groups = defaultdict[object, tuple[list[SceneObject], list[SceneObject]]](lambda: ([], []))
        for side, objects in enumerate((loose, bare)):
            for one in objects:
                groups[key(one)][side].append(one)
        for attributes, models in groups.values():
            pairs |= zip(attributes, models, strict=True) if len(attributes) == len(models) else ()
        paired = {*pairs, *pairs.values()}
        loose, bare = ([one for one in objects if one not in paired] for objects in (loose, bare))
    return pairs


def _lacks_one_material(model: Model) -> bool:
    """Whether it has none, while all its polygons name the first."""
    layers = [layer for geometry in model.geometries for layer in geometry.node.find_all("LayerElementMaterial")]
    slots = [arrays["Materials"].values[0] for arrays in map(arrays_in, layers) if "Materials" in arrays]
    return bool(slots) and not slots[0].any() and not model.materials


def _unconnected(scene: Scene) -> list[str]:
    counts = {noun: sum(not one.users() for one in scene.objects(kind)) for kind, noun in _USELESS_ALONE.items()}
    lost = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    return [f"lost the connections of {lost}; importers leave these out"] if lost else []


def _drop_broken_chains(scene: Scene) -> list[str]:
    """Importers fail on skins, blend shapes and animation that have lost a link. Returns a note on what went."""
    links = {one: kind for one in scene.objects() if (kind := _kind(one)) in _CHAINS}
    broken = list(_skins_with_holes(scene))
    while broken := broken + [one for one in tracked(list(links)) if one.exists and _is_broken(one)]:
        scene.delete(broken)
        broken = []
    counts = Counter(_CHAINS[kind][0] for one, kind in links.items() if not one.exists)
    lost = ", ".join(counted(count, noun) for noun, count in counts.items())
    return [f"dropped what had lost a connection or a part: {lost}"] if lost else []


def _kind(one: SceneObject) -> str:
    return one.subclass if one.kind in ("Deformer", "Geometry") and one.subclass in _CHAINS else one.kind


def _is_broken(link: SceneObject) -> bool:
    if isinstance(link, Pose):
        return not any(link.entries.values())
    kind, above, below = _kind(link), set(map(_kind, link.users())), set(map(_kind, link.inputs()))
    if kind == "Texture":
        return not (above or below)  # three.js fails on that
    if kind == "AnimationCurveNode" and "AnimationCurveNode" not in above:
        animates = any(connection.parent and connection.parent_property for connection in link.outgoing)
        return not (animates and "AnimationLayer" in above)
    _, parents, children = _CHAINS[kind]
    return any(needed and found.isdisjoint(needed) for needed, found in ((parents, above), (children, below)))


def _skins_with_holes(scene: Scene) -> Iterator[SceneObject]:
    """Skins that may have lost a cluster, and leave a vertex with no bone. It would stay behind, or collapse."""
    has_strays = any(not cluster.users() for cluster in scene.objects("Deformer", "Cluster"))
    for skin in scene.skins:
        whole = [cluster for cluster in skin.clusters if not _is_broken(cluster)]
        if has_strays or whole != skin.clusters or any(connection.child is None for connection in skin.incoming):
            bound = np.unique(np.concatenate([np.empty(0), *(_numbers(cluster, "Indexes") for cluster in whole)]))
            if any(3 * len(bound) < len(_numbers(mesh, "Vertices")) for mesh in skin.users()):
                yield skin


def _numbers(holder: SceneObject, name: str) -> Array:
    """Empty also where damage has left something other than an array."""
    node = arrays_in(holder.node).get(name)
    return node.values[0] if node else np.empty(0)
