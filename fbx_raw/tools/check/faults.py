"""The kinds of fault. Scripts rely on their codes, so those never change."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from ...tree.node import Node


class Kind(NamedTuple):
    severity: Literal["error", "warning"]
    effect: str


KINDS = {
    "cut-off": Kind("error", "Importers refuse the file, or lose what came after."),
    "damaged": Kind("error", "Importers refuse the file, or stop reading there."),
    "offsets": Kind("error", "Importers refuse the file, or skip nodes."),
    "braces": Kind("error", "Importers refuse the file, or put nodes in the wrong place."),
    "text-transfer": Kind("error", "No importer can read the file."),
    "decimal-commas": Kind("error", "Importers refuse the file, or read one number as two."),
    "array-count": Kind("error", "Importers refuse the file, or read too few or too many numbers."),
    "bad-value": Kind("error", "Importers refuse the file, or lose these values."),
    "salvaged": Kind("error", "The rest was salvaged and importers read it, but what stood here is lost."),
    "file-id": Kind("error", "The SDK loads an empty scene, and reports no error."),
    "undefined-kind": Kind("error", "The SDK drops every such object, and reports no error."),
    "missing-section": Kind("error", "Importers refuse the file, or show an empty scene."),
    "duplicate-id": Kind("error", "Importers cannot tell which object a connection means."),
    "parent-cycle": Kind("error", "Importers refuse the file, drop these objects or never finish."),
    "index-range": Kind("error", "Importers fail, or drop or misplace what the index points at."),
    "layer-size": Kind("error", "Importers fail, or leave part of the mesh without this data."),
    "not-finite": Kind("error", "The object, or part of it, vanishes or is put at zero."),
    "key-order": Kind("error", "Importers differ in how they play the curve."),
    "key-count": Kind("error", "Importers refuse the file, or lose keys."),
    "axes": Kind("error", "Importers fail, or each picks its own way up."),
    "unit": Kind("error", "The scene shrinks to a point, or importers fail."),
    "footer": Kind("warning", "The SDK and Blender do not mind."),
    "no-settings": Kind("warning", "Importers assume axes and a unit, and Blender's Python importer may refuse it."),
    "ignored-settings": Kind(
        "warning",
        "The SDK takes centimeters and +Y up instead. Blender takes meters and +Z up, and its Python importer stops.",
    ),
    "repeated-property": Kind("warning", "The SDK and ufbx take the latter, and Blender's Python importer the former."),
    "dangling-connection": Kind("warning", "Importers skip the connection."),
    "no-default-attribute": Kind("warning", "A program that asks the SDK for the model's attribute gets no mesh."),
    "undefined-extra": Kind("warning", "The SDK drops them, but meshes, materials and animation load without."),
    "definition-count": Kind("warning", "Importers that we know of ignore the counts."),
    "repeated-object": Kind("warning", "Importers keep one of them."),
    "several-parents": Kind("warning", "Importers differ in which parent they take."),
    "loose-cluster": Kind("warning", "Its vertices lose these weights."),
    "material-mapping": Kind("warning", "Importers load the mesh all the same."),
    "unused-layer": Kind("warning", "Importers ignore the layer, or what it has too much."),
    "odd-number": Kind("warning", "The scene's shape does not depend on it."),
    "missing-texture": Kind("warning", "The material shows no image; `textures --search` looks for it."),
    "ascii": Kind(
        "warning", "Blender's Python importer refuses it; Save As binary, or run `fbx-raw convert --to binary`."
    ),
    "old-version": Kind("warning", "Blender's Python importer refuses it; use the native one of Blender 5."),
    "value-type": Kind("warning", "Blender's Python importer may stop at it."),
}


class Fault(NamedTuple):
    code: str
    node: Node | None
    text: str
    mend: Callable[[], object] | None = None  # where there is one right answer
    place: str = ""  # where the node's path would not do
    is_lost: bool = False  # only salvaging gets past it
