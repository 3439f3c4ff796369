"""What can be wrong with a file: `check` lists these faults, and `repair` mends them."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from ...tree.document import Document
from ...tree.node import Node

# The effect of each kind of fault. Scripts rely on the codes, so those never change.
ERRORS = {
    "cut-off": "Importers refuse the file, or lose what came after.",
    "damaged": "Importers refuse the file, or stop reading there.",
    "offsets": "Importers refuse the file, or skip nodes.",
    "braces": "Importers refuse the file, or put nodes in the wrong place.",
    "text-transfer": "No importer can read the file.",
    "decimal-commas": "Importers refuse the file, or read one number as two.",
    "array-count": "Importers refuse the file, or read too few or too many numbers.",
    "bad-value": "Importers refuse the file, or lose these values.",
    "salvaged": "The rest was salvaged and importers read it, but what stood here is lost.",
    "file-id": "The SDK loads an empty scene, and reports no error.",
    "undefined-kind": "The SDK drops every such object, and reports no error.",
    "missing-section": "Importers refuse the file, or show an empty scene.",
    "duplicate-id": "Importers cannot tell which object a connection means.",
    "parent-cycle": "Importers refuse the file, drop these objects or never finish.",
    "index-range": "Importers fail, or drop or misplace what the index points at.",
    "layer-size": "Importers fail, or leave part of the mesh without this data.",
    "not-finite": "The object, or part of it, vanishes or is put at zero.",
    "key-order": "Importers differ in how they play the curve.",
    "key-count": "Importers refuse the file, or lose keys.",
    "axes": "Importers fail, or each picks its own way up.",
    "unit": "The scene shrinks to a point, or importers fail.",
}
WARNINGS = {
    "footer": "The SDK and Blender do not mind.",
    "no-settings": "Importers assume axes and a unit, and Blender's Python importer may refuse it.",
    "ignored-settings": (
        "The SDK takes centimeters and +Y up instead. Blender takes meters and +Z up, and its Python importer stops."
    ),
    "repeated-property": "The SDK and ufbx take the latter, and Blender's Python importer the former.",
    "dangling-connection": "Importers skip the connection.",
    "no-default-attribute": "A program that asks the SDK for the model's attribute gets no mesh.",
    "undefined-extra": "The SDK drops them, but meshes, materials and animation load without.",
    "definition-count": "Importers that we know of ignore the counts.",
    "repeated-object": "Importers keep one of them.",
    "several-parents": "Importers differ in which parent they take.",
    "loose-cluster": "Its vertices lose these weights.",
    "material-mapping": "Importers load the mesh all the same.",
    "unused-layer": "Importers ignore the layer, or what it has too much.",
    "odd-number": "The scene's shape does not depend on it.",
    "missing-texture": "The material shows no image; `textures --search` looks for it.",
    "ascii": "Blender's Python importer refuses it; Save As binary, or run `fbx-raw convert --to binary`.",
    "old-version": "Blender's Python importer refuses it; from 6000 on, `convert --to binary --version 7400` helps.",
    "value-type": "Blender's Python importer may stop at it.",
}
_MISFITS = ("index-range", "layer-size", "key-count")


class Fault(NamedTuple):
    code: str
    node: Node | None
    text: str
    mend: Callable[[], object] | None = None  # where there is one right answer
    place: str = ""  # where the node's path would not do
    is_lost: bool = False  # only salvaging gets past it


def faults_in(document: Document) -> list[Fault]:
    """All that is wrong with a document whose values can all be read."""
    from . import curves, file, meshes, objects, values  # these load numpy

    scene, owner_of = document.scene, document.scene.object_of
    # In the order in which they are listed and mended.
    searches = chain(
        values.repeat_faults(scene),
        file.header_faults(document),
        objects.connection_faults(scene),
        objects.definition_faults(document),
        meshes.mesh_faults(scene),
        objects.attribute_faults(scene),
        curves.curve_faults(scene),
        values.value_faults(document),
        objects.texture_faults(document),
        file.format_faults(document),
    )
    in_scene = list(searches) if document.children else []
    unsound = {owner_of(fault.node) for fault in in_scene if fault.code in _MISFITS} - {None}
    # An array's own length is the right count only if it fits the rest of its object.
    in_container = [
        fault._replace(mend=None, is_lost=True)
        if fault.code == "array-count" and owner_of(fault.node) in unsound
        else fault
        for fault in file.container_faults(document)
    ]
    # In what has lost a part, the rest does not fit; that is no second fault.
    maimed = {fault.node for fault in in_container if fault.is_lost and fault.node}
    return in_container + [fault for fault in in_scene if not (fault.code in _MISFITS and _lies_in(fault.node, maimed))]


def _lies_in(node: Node | None, holders: set[Node]) -> bool:
    return node is not None and (node in holders or _lies_in(node.parent, holders))
