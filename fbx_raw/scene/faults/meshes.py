"""Indices and sizes in meshes, their layers, blend shapes and skins."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...codec.arrays import Array
from ...progress import tracked
from ...tree.node import Node
from ..arrays import WIDTHS, arrays_in, children_by_name
from ..objects import SceneObject
from ..scene import Scene
from . import Fault
from .layers import layer_form_faults, text_in

# A layer's data, and the indices into it.
_LAYERS = {
    "Normals": "NormalsIndex",
    "Tangents": "TangentsIndex",
    "Binormals": "BinormalsIndex",
    "UV": "UVIndex",
    "Colors": "ColorIndex",
} | dict.fromkeys(["Materials", "Smoothing", "EdgeCrease", "VertexCrease", "PolygonGroup", "Hole", "Visibility"], "")


def mesh_faults(scene: Scene) -> Iterator[Fault]:
    for geometry in tracked(scene.geometries):
        holder = geometry.node
        arrays = arrays_in(holder)
        if scene.has_ids and geometry.subclass == "Mesh":
            yield from layer_form_faults(holder)
        if "Points" in arrays:
            yield from _nurbs_faults(holder, arrays)
        if "Indexes" in arrays or not ("Vertices" in arrays or "PolygonVertexIndex" in arrays):
            continue
        if "Vertices" not in arrays and scene.document.damage:
            continue  # they were lost, which is a fault of its own, and not one of each skin and shape
        count = arrays["Vertices"].values[0].size // 3 if "Vertices" in arrays else 0
        if "PolygonVertexIndex" in arrays:
            yield from _polygon_faults(holder, arrays, count)
            yield from _material_faults(geometry)
        for user in holder.find_all("Shape") + _deformers_of(geometry):
            yield from _deformer_faults(arrays_in(user), count)


def _polygon_faults(holder: Node, arrays: dict[str, Node], vertices: int) -> Iterator[Fault]:
    corners = arrays["PolygonVertexIndex"].values[0]
    # The last corner of each polygon is stored as -1 minus its index.
    yield from _range_faults(arrays["PolygonVertexIndex"], -vertices, vertices, f"{vertices:,} vertices", "/corners")
    is_last = corners < 0
    if corners.size and not is_last.any():
        yield Fault("layer-size/blender", arrays["PolygonVertexIndex"], "none of its polygons ends")
    polygons = int(np.count_nonzero(is_last))
    # Blender writes a loose edge as a polygon of two corners, and leaves it out of the layers.
    loose = int(np.count_nonzero(is_last[:-2] & is_last[2:]) + np.count_nonzero(is_last[1:2]))
    sizes = {"ByPolygonVertex": (corners.size - 2 * loose, corners.size), "ByPolygon": (polygons - loose, polygons)}
    sizes |= dict.fromkeys(["ByVertice", "ByVertex", "ByControlPoint"], (vertices, vertices))
    if "Edges" in arrays:
        edges = arrays["Edges"].values[0].size
        sizes["ByEdge"] = edges - loose, edges
        yield from _range_faults(arrays["Edges"], 0, corners.size, f"{corners.size:,} polygon corners", "/blender")
    for layer in holder.find_all("LayerElement*"):
        yield from _layer_faults(layer, sizes, is_last)


def _layer_faults(layer: Node, sizes: dict[str, tuple[int, int]], is_last: Array) -> Iterator[Fault]:
    """`sizes` has the least and the most entries for each mapping, and `is_last` the corners that end a polygon."""
    arrays = arrays_in(layer)
    mapping, reference = (
        text_in(children_by_name(layer), f"{kind}InformationType") for kind in ("Mapping", "Reference")
    )
    name = next((name for name in _LAYERS if name in arrays), None)
    if name is None:
        return
    listed = arrays[name]
    size = listed.values[0].size // WIDTHS.get(name, 1)
    if reference != "Direct" and _LAYERS[name] in arrays:
        listed = arrays[_LAYERS[name]]
        if _has_end_marks(indices := listed.values[0], is_last, size):
            mend = partial(_drop_end_marks, listed)
            yield Fault("index-range/marks", listed, "its indices are negated where a polygon ends", mend)
        else:
            yield from _range_faults(listed, -1, size, f"{size:,} {name}")  # -1 stands for none
        size = indices.size
    least, most = sizes.get(mapping, (size, size))
    if mapping not in (*sizes, "ByEdge", "AllSame", "NoMappingInformation"):
        yield Fault("unused-layer", layer, f"its mapping is `{mapping}`" if mapping else "it has no mapping")
    elif name == "Materials" and 0 < size < least and _names_one_material(listed.values[0], mapping):
        text = f"it names one material, but too few times for its mapping {mapping}"
        yield Fault("material-mapping", listed, text, partial(_map_to_all, layer))
    elif not least <= size <= most:
        code = "layer-size" if 0 < size < least else "unused-layer"
        yield Fault(code, listed, f"it has {size:,} entries, and its mapping {mapping} needs {most:,}")


def _has_end_marks(indices: Array, is_last: Array, limit: int) -> bool:
    """Whether they were written as the polygons' own are, and make sense so. -1 alone stands for none."""
    if indices.size != is_last.size or not indices.size or indices.dtype.kind != "i" or indices.min() >= -1:
        return False
    return np.array_equal(indices < 0, is_last) and bool(-limit <= indices.min() and indices.max() < limit)


def _drop_end_marks(node: Node) -> None:
    indices = node.values[0]
    node.values[0] = np.where(indices < 0, ~indices, indices)


def _names_one_material(slots: Array, mapping: str) -> bool:
    """A list by polygon that stops early may have gone on otherwise, unless it holds the slot that fills a gap."""
    return bool((slots == (0 if mapping == "ByPolygon" else slots[0])).all())


def _map_to_all(layer: Node) -> None:
    for node in layer.find_all("MappingInformationType"):
        node.set(["AllSame"], "S")


def _material_faults(geometry: SceneObject) -> Iterator[Fault]:
    """Material indices are held against the model with the most slots, since instances may differ."""
    users = [geometry] if geometry.kind == "Model" else geometry.users()
    slots = max((len(user.inputs("Material")) for user in users), default=0)
    for layer in geometry.node.find_all("LayerElementMaterial")[:1] if slots else ():
        if node := arrays_in(layer).get("Materials"):
            yield from _range_faults(node, -1, slots, f"{slots:,} materials", "/material")


def _nurbs_faults(holder: Node, arrays: dict[str, Node]) -> Iterator[Fault]:
    stated = {node.name: node.values for node in holder.children if node.types in ("I", "II", "S", "SS")}
    points = arrays["Points"].values[0].size // WIDTHS["Points"]
    orders, counts = stated.get("NurbsSurfaceOrder") or stated.get("Order") or (), stated.get("Dimensions") or [points]
    if not all(isinstance(number, int) for number in (*orders, *counts)):
        return
    if orders and math.prod(counts) != points:
        yield Fault(
            "layer-size/nurbs", arrays["Points"], f"it has {points:,} points, for {' by '.join(map(str, counts))}"
        )
    knots = [node for name, node in arrays.items() if name.startswith("KnotVector")]
    for node, order, count, form in zip(knots, orders, counts, stated.get("Form") or (), strict=False):
        if form == "Open" and (size := node.values[0].size) != count + order:
            yield Fault("layer-size/nurbs", node, f"it has {size:,} knots, for {count:,} points of order {order}")


def _deformers_of(geometry: SceneObject) -> list[Node]:
    """The skins and their clusters, and the blend shapes down to their geometry."""
    found: dict[Node, None] = {}
    level = [geometry]
    for kind in "Deformer", "Deformer", "Geometry":
        level = list(dict.fromkeys(below for above in level for below in above.inputs(kind)))
        found |= dict.fromkeys(one.node for one in level)
    return list(found)


def _deformer_faults(arrays: dict[str, Node], vertices: int) -> Iterator[Fault]:
    if "Indexes" not in arrays:
        for node in filter(None, map(arrays.get, ("Weights", "Vertices"))):
            if node.values[0].size:
                yield Fault("layer-size/blender", node, "it has no indices to go with it")
        return
    case = "/blender" if "Vertices" in arrays else ""  # it does not mind in a skin
    yield from _range_faults(arrays["Indexes"], 0, vertices, f"{vertices:,} vertices", case)
    size = arrays["Indexes"].values[0].size
    if size and not ("Weights" in arrays or "Vertices" in arrays or "BlendWeights" in arrays):
        yield Fault("layer-size/weights", arrays["Indexes"], "it has no weights or offsets to go with it")
    for name in "Weights", "Vertices":
        if name in arrays and (found := arrays[name].values[0].size) != size * WIDTHS.get(name, 1):
            yield Fault("layer-size/pairs", arrays[name], f"it has {found:,} numbers for {size:,} indices")


def _range_faults(node: Node, lowest: int, limit: int, what: str, case: str = "") -> Iterator[Fault]:
    indices: Array = node.values[0]
    if indices.size and not (lowest <= indices.min() and indices.max() < limit):
        wrong = np.flatnonzero(~((indices >= lowest) & (indices < limit)))
        others = f", and {wrong.size - 1:,} more are out of range" if wrong.size > 1 else ""
        text = f"element {wrong[0]} is {indices[wrong[0]]}, but there are {what}{others}"
        yield Fault("index-range" + case, node, text)
