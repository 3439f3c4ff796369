"""Indices and sizes in meshes, their layers, blend shapes and skins."""

import math
from collections.abc import Iterator

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...scene.array_widths import WIDTHS
from ...scene.graph import Graph
from ...tree.node import Node
from .faults import Fault

# A layer's data, and the indices into it.
_LAYERS = {
    "Normals": "NormalsIndex",
    "Tangents": "TangentsIndex",
    "Binormals": "BinormalsIndex",
    "UV": "UVIndex",
    "Colors": "ColorIndex",
} | dict.fromkeys(["Materials", "Smoothing", "EdgeCrease", "VertexCrease", "PolygonGroup", "Hole", "Visibility"], "")


def mesh_faults(graph: Graph) -> Iterator[Fault]:
    for holder in tracked([node for node in graph.identities if node.name in ("Geometry", "Model")]):
        arrays = arrays_in(holder)
        if "Points" in arrays:
            yield from _nurbs_faults(holder, arrays)
        if "Vertices" not in arrays or "Indexes" in arrays:
            continue
        count, rest = divmod(arrays["Vertices"].values[0].size, 3)
        if rest:
            yield Fault("layer-size", arrays["Vertices"], "its numbers do not come in threes")
        if "PolygonVertexIndex" in arrays:
            yield from _polygon_faults(holder, arrays, count)
        for user in holder.find_all("Shape") + _deformers_of(holder, graph):
            yield from _deformer_faults(arrays_in(user), count)


def arrays_in(holder: Node) -> dict[str, Node]:
    return {node.name: node for node in holder.children if node.types.islower() and len(node.types) == 1}


def _polygon_faults(holder: Node, arrays: dict[str, Node], vertices: int) -> Iterator[Fault]:
    corners = arrays["PolygonVertexIndex"].values[0]
    # The last corner of each polygon is stored as -1 minus its index.
    yield from _range_faults(arrays["PolygonVertexIndex"], -vertices, vertices, f"{vertices:,} vertices")
    counts = {"ByPolygonVertex": corners.size, "ByPolygon": int(np.count_nonzero(corners < 0))}
    counts |= dict.fromkeys(["ByVertice", "ByVertex", "ByControlPoint"], vertices)
    if "Edges" in arrays:
        counts["ByEdge"] = arrays["Edges"].values[0].size
        yield from _range_faults(arrays["Edges"], 0, corners.size, f"{corners.size:,} polygon corners")
    for layer in holder.find_all("LayerElement*"):
        yield from _layer_faults(layer, counts)


def _layer_faults(layer: Node, counts: dict[str, int]) -> Iterator[Fault]:
    arrays, (mapping, reference) = (
        arrays_in(layer),
        (_text(layer, f"{kind}InformationType") for kind in ("Mapping", "Reference")),
    )
    name = next((name for name in _LAYERS if name in arrays), None)
    if name is None:
        return
    listed = arrays[name]
    size = listed.values[0].size // WIDTHS.get(name, 1)
    if reference != "Direct" and _LAYERS[name] in arrays:
        listed = arrays[_LAYERS[name]]
        yield from _range_faults(listed, -1, size, f"{size:,} {name}")  # -1 stands for none
        size = listed.values[0].size
    if mapping not in (*counts, "ByEdge", "AllSame", "NoMappingInformation"):
        yield Fault("unused-layer", layer, f"its mapping is `{mapping}`" if mapping else "it has no mapping")
    elif size != counts.get(mapping, size):
        code = "layer-size" if 0 < size < counts[mapping] else "unused-layer"
        yield Fault(code, listed, f"it has {size:,} entries, and its mapping {mapping} needs {counts[mapping]:,}")


def _nurbs_faults(holder: Node, arrays: dict[str, Node]) -> Iterator[Fault]:
    stated = {node.name: node.values for node in holder.children if node.types in ("I", "II", "S", "SS")}
    points = arrays["Points"].values[0].size // WIDTHS["Points"]
    orders, counts = stated.get("NurbsSurfaceOrder") or stated.get("Order") or (), stated.get("Dimensions") or [points]
    if not all(isinstance(number, int) for number in (*orders, *counts)):
        return
    if orders and math.prod(counts) != points:
        yield Fault("layer-size", arrays["Points"], f"it has {points:,} points, for {' by '.join(map(str, counts))}")
    knots = [node for name, node in arrays.items() if name.startswith("KnotVector")]
    for node, order, count, form in zip(knots, orders, counts, stated.get("Form") or (), strict=False):
        if form == "Open" and (size := node.values[0].size) != count + order:
            yield Fault("layer-size", node, f"it has {size:,} knots, for {count:,} points of order {order}")


def _deformers_of(holder: Node, graph: Graph) -> list[Node]:
    """The skins and their clusters, and the blend shapes down to their geometry."""
    found: dict[Node, None] = {}
    level = [holder]
    for kinds in ("Deformer",), ("Deformer",), ("Geometry",):
        below = (graph.objects.get(link.child) for node in level for link in graph.incoming(node))
        level = list(dict.fromkeys(node for node in below if node and node.name in kinds))
        found |= dict.fromkeys(level)
    return list(found)


def _deformer_faults(arrays: dict[str, Node], vertices: int) -> Iterator[Fault]:
    if "Indexes" not in arrays:
        return
    yield from _range_faults(arrays["Indexes"], 0, vertices, f"{vertices:,} vertices")
    size = arrays["Indexes"].values[0].size
    for name in "Weights", "Vertices":
        if name in arrays and (found := arrays[name].values[0].size) != size * WIDTHS.get(name, 1):
            yield Fault("layer-size", arrays[name], f"it has {found:,} numbers for {size:,} indices")


def _range_faults(node: Node, lowest: int, limit: int, what: str) -> Iterator[Fault]:
    indices: Array = node.values[0]
    if indices.size and not (lowest <= indices.min() and indices.max() < limit):
        wrong = np.flatnonzero(~((indices >= lowest) & (indices < limit)))
        others = f", and {wrong.size - 1:,} more are out of range" * (wrong.size > 1)
        yield Fault("index-range", node, f"element {wrong[0]} is {indices[wrong[0]]}, but there are {what}{others}")


def _text(layer: Node, name: str) -> str:
    return next((node.values[0] for node in layer.children if node.name == name and node.types == "S"), "")
