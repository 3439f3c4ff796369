"""Putting the objects of a damaged file back into the scene. Importers show only what is connected to it."""

from collections import defaultdict
from collections.abc import Iterator

from ...progress import tracked
from ...scene.graph import ROOTS, Graph, graph_of
from ...scene.objects import FIRST_VERSION_WITH_IDS, Identity, name_of, stated_subclass
from ...tree.display import counted
from ...tree.document import Document
from ...tree.node import Node
from ..check.meshes import arrays_in
from .broken_chains import drop_broken_chains

_MODEL_PARTS = """
    Version: 232
    Properties70: { P: "DefaultAttributeIndex", "int", "Integer", "", 0 }
    Shading: T
    Culling: "CullingOff"
"""
_USELESS_ALONE = {"Material": "material", "Texture": "texture"}


def reconnect(document: Document, has_lost_links: bool) -> list[str]:
    """Returns notes on what was inferred, and on what stays lost."""
    graph, has_ids = graph_of(document), document.version >= FIRST_VERSION_WITH_IDS
    loose = [node for node in graph.of_kind("Geometry", "NodeAttribute") if has_ids and not _is_held(graph, node)]
    pairs = _pairs(graph, loose) if has_lost_links else {}
    homeless = [node for node in loose if node not in pairs and stated_subclass(node) == "Mesh"]
    orphans = [node for node in graph.of_kind("Model") if _is_orphan(graph, node, has_lost_links)]
    ids = graph.identities
    links = [(ids[node], ROOTS[0] if has_ids else ROOTS[1]) for node in orphans]
    links += [(ids[part], ids[model]) for part, model in pairs.items()]
    taken = graph.cited | graph.objects.keys()
    free_ids = (number for number in range(1, 2**63) if number not in taken)
    for mesh, number in zip(tracked(homeless), free_ids, strict=False):
        document.find_all("Objects")[0].add(
            "Model", [number, f"Model::{name_of(mesh) or 'Salvaged'}", "Mesh"]
        ).add_text(_MODEL_PARTS)
        links += [(number, ROOTS[0]), (ids[mesh], number)]
    _connect(document, links)
    painted = list(_only_material_links(graph_of(document))) if has_lost_links else []
    _connect(document, painted)
    done = [
        (len(orphans), "model", "put at the top of the scene, where one that had a parent may be out of place"),
        (len(pairs), "model", "given the mesh or attribute that fits by name, or else by order"),
        (len(homeless), "model", "made for a mesh that had none, so that its place and materials are lost"),
        (len(painted), "model", "given the only material that is left"),
    ]
    notes = [f"{counted(count, noun)} {text}" for count, noun, text in done if count]
    notes += drop_broken_chains(document)
    return notes + (_unconnected(graph_of(document)) if has_lost_links else [])


def _is_held(graph: Graph, node: Node) -> bool:
    return any(link.parent in graph.objects for link in graph.outgoing(node))


def _is_orphan(graph: Graph, model: Node, has_lost_links: bool) -> bool:
    links = [link for link in graph.outgoing(model) if not (link.child_property or link.parent_property)]
    parents = [graph.objects.get(link.parent) for link in links if link.parent not in ROOTS]
    if len(parents) < len(links) or any(parent and parent.name == "Model" for parent in parents):
        return False
    # The cameras of the authoring program's views never had a parent.
    is_view = stated_subclass(model) == "CameraSwitcher" or name_of(model).startswith("Producer ")
    return None in parents or (has_lost_links and not is_view)


def _pairs(graph: Graph, loose: list[Node]) -> dict[Node, Node]:
    """Exporters write meshes and attributes in the order of their models, so where they are as many, they pair off."""
    bare = [node for node in graph.of_kind("Model") if not _children(graph, node, "Geometry", "NodeAttribute")]
    pairs: dict[Node, Node] = {}
    for key in (lambda node: (stated_subclass(node), name_of(node))), stated_subclass:
        groups = defaultdict[object, tuple[list[Node], list[Node]]](lambda: ([], []))
        for side, nodes in enumerate((loose, bare)):
            for node in nodes:
                groups[key(node)][side].append(node)
        for parts, models in groups.values():
            pairs |= zip(parts, models, strict=True) if len(parts) == len(models) else ()
        paired = {*pairs, *pairs.values()}
        loose, bare = ([node for node in nodes if node not in paired] for nodes in (loose, bare))
    return pairs


def _only_material_links(graph: Graph) -> Iterator[tuple[Identity, Identity]]:
    materials = graph.of_kind("Material")
    for model in graph.of_kind("Model") if len(materials) == 1 else ():
        layers = [
            layer
            for mesh in [model, *_children(graph, model, "Geometry")]
            for layer in mesh.find_all("LayerElementMaterial")
        ]
        slots = [arrays["Materials"].values[0] for arrays in map(arrays_in, layers) if "Materials" in arrays]
        if slots and not slots[0].any() and not _children(graph, model, "Material"):
            yield graph.identities[materials[0]], graph.identities[model]


def _children(graph: Graph, node: Node, *kinds: str) -> list[Node]:
    children = (graph.objects.get(link.child) for link in graph.incoming(node))
    return [child for child in children if child and child.name in kinds]


def _connect(document: Document, links: list[tuple[Identity, Identity]]) -> None:
    section = document.find_all("Connections")[0]
    name = "C" if document.version >= FIRST_VERSION_WITH_IDS else "Connect"
    for ends in tracked(links):
        section.add(name, ["OO", *ends], "S" + "".join("S" if isinstance(end, str) else "L" for end in ends))


def _unconnected(graph: Graph) -> list[str]:
    counts = {
        noun: sum(not _is_held(graph, node) for node in graph.of_kind(kind)) for kind, noun in _USELESS_ALONE.items()
    }
    lost = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    return [f"lost the connections of {lost}; importers leave these out"] if lost else []
