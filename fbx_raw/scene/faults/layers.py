"""The form of a mesh's layers of normals, UVs, colors and materials, as far as an importer stops at it."""

from collections.abc import Iterator
from functools import partial

from ...tree.node import Node
from ..arrays import arrays_in, children_by_name
from . import Fault

# The layers that are read: each one's data, and the indices into it.
_READ = {
    "LayerElementNormal": ("Normals", "NormalsIndex"),
    "LayerElementUV": ("UV", "UVIndex"),
    "LayerElementColor": ("Colors", "ColorIndex"),
    "LayerElementMaterial": ("Materials", ""),
    "LayerElementSmoothing": ("Smoothing", ""),
    "LayerElementEdgeCrease": ("EdgeCrease", ""),
}
_READ_IN_FULL = ("LayerElementUV", "LayerElementColor")  # of the other kinds, Blender reads the first
_NUMBERED_FROM_ZERO = ("LayerElementNormal", "LayerElementColor", "LayerElementMaterial")  # for three.js
_MAPPING, _REFERENCE = "MappingInformationType", "ReferenceInformationType"


def layer_form_faults(mesh: Node) -> Iterator[Fault]:
    by_kind: dict[str, list[Node]] = {}
    for node in mesh.children:
        if node.name in _READ:
            by_kind.setdefault(node.name, []).append(node)
    for kind, layers in by_kind.items():
        for layer in layers if kind in _READ_IN_FULL else layers[:1]:
            yield from _faults_of(layer, is_first=layer is layers[0])
        if kind in _NUMBERED_FROM_ZERO and all(layer.values[:1] != [0] for layer in layers):
            text = f"the numbers of its {kind} do not start at 0"
            yield Fault("incomplete-layer/three.js", layers[0], text, partial(_number_as_first, layers[0]))


def _faults_of(layer: Node, is_first: bool) -> Iterator[Fault]:
    nodes, arrays, (data, indices) = children_by_name(layer), arrays_in(layer), _READ[layer.name]
    mapping, reference = (text_in(nodes, name) for name in (_MAPPING, _REFERENCE))
    if data not in arrays:
        is_needed_by_three = data == "Normals" or (data == "Materials" and mapping != "NoMappingInformation")
        is_needed_by_blender = (data, mapping) in (("Materials", "AllSame"), ("Materials", "ByPolygon")) or (
            (data, mapping) == ("EdgeCrease", "ByEdge") and bool(layer.parent and layer.parent.find("Edges"))
        )
        if is_needed_by_blender or is_needed_by_three:
            case = "/three.js" if not is_needed_by_blender else "" if is_needed_by_three else "/blender"
            # What stands there in another form may be worth keeping.
            mend = None if data in nodes and nodes[data].types else partial(_drop, layer)
            yield Fault("incomplete-layer" + case, layer, f"its {layer.name} has no {data}", mend)
            return
    elif (data, mapping) == ("Materials", "AllSame") and not arrays[data].values[0].size:
        mend = partial(arrays[data].set, [[0]], "i")
        yield Fault("incomplete-layer/godot", layer, "it does not name its one material", mend)
    if not (name := nodes.get("Name")) or name.types != "S":
        yield Fault("incomplete-layer/blender", layer, f"its {layer.name} has no Name", partial(_name, layer))
    for node in filter(None, map(nodes.get, (_MAPPING, _REFERENCE))):
        if node.types not in ("", "S"):
            yield Fault("incomplete-layer/blender", node, "it is not one text")
    if not indices or data not in arrays:
        return
    if reference == "IndexToDirect" and indices not in arrays and data != "Normals" and (is_first or data == "UV"):
        mend = partial(nodes[_REFERENCE].set, ["Direct"], "S")
        yield Fault("incomplete-layer/three.js", layer, f"it refers to a {indices} that it does not have", mend)
    elif indices in arrays and (mapping, reference) == ("ByVertice", "Direct"):
        text = f"it has a {indices} that it does not use"
        yield Fault("incomplete-layer/blender", layer, text, arrays[indices].remove)
    elif indices in arrays and (mapping, reference) == ("AllSame", "IndexToDirect"):
        remove = arrays[indices].remove if not arrays[indices].values[0][:1].any() else None
        yield Fault("incomplete-layer/blender", layer, f"it has a {indices} for its one value", remove)


def text_in(nodes: dict[str, Node], name: str) -> str:
    return node.values[0] if (node := nodes.get(name)) and node.types == "S" else ""


def _name(layer: Node) -> None:
    if name := layer.find("Name"):
        name.set([" ".join(map(str, name.values))], "S")
    else:
        layer.add("Name", [""], "S", index=1 if layer.find("Version") else 0)


def _drop(layer: Node) -> None:
    layer.document.scene.delete([layer])


def _number_as_first(layer: Node) -> None:
    if mesh := layer.parent:
        for entry in mesh.find_all("Layer/LayerElement"):
            nodes = children_by_name(entry)
            if text_in(nodes, "Type") == layer.name and (index := nodes.get("TypedIndex")):
                index.set([0] if index.values == layer.values else index.values, index.types)
        layer.set([0], "I")
