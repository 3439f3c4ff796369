"""What can be wrong with a file: `check` lists these faults, and `repair` mends them."""

from collections.abc import Callable, Collection
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from ...tree.document import Document
from ...tree.loading.preload import samples_of
from ...tree.node import Node
from .effects import Cure
from .rules import code_of

if TYPE_CHECKING:
    from ...codec.arrays import Array
    from ..meshes import Mesh

_MISFITS = ("index-range", "layer-size", "key-count")


class Spot(NamedTuple):
    """The faces and vertices that a fault is about, by index."""

    mesh: "Mesh"
    faces: "Array"
    vertices: "Array"


class Fault(NamedTuple):
    code: str  # a key of `RULES`
    node: Node | None
    text: str
    mend: Callable[[], object] | None = None  # where there is one right answer
    place: str = ""  # where the node's path would not do
    is_lost: bool = False  # only salvaging gets past it
    name: str = ""  # where that of the node's object would not do
    cure: Cure | None = None  # where the rule's own would not do
    spot: Spot | None = None
    # A change that only a program which minds the fault calls for, or salvaging if it `is_lost`. It says what it did.
    adapt: Callable[[], str] | None = None


def faults_in(document: Document) -> list[Fault]:
    """All that is wrong with a document whose values can all be read."""
    import numpy as np

    from . import curves, file, hierarchy, links, meshes, objects, parts, properties, values

    scene, owner_of = document.scene, document.scene.object_of
    samples = list(samples_of(document))
    # For Blender's Python importer and three.js, which read nothing before version 7000.
    strict_searches = chain(
        properties.property_faults(scene, samples),
        parts.part_faults(scene),
        links.chain_faults(scene),
        hierarchy.hierarchy_faults(scene),
    )
    # In the order in which they are listed and mended.
    searches = chain(
        values.repeat_faults(scene),
        file.header_faults(document),
        objects.connection_faults(scene),
        objects.definition_faults(document),
        meshes.mesh_faults(scene),
        objects.attribute_faults(scene),
        curves.curve_faults(scene),
        values.value_faults(document, samples),
        links.unconnected_faults(scene) if scene.has_sections else (),
        strict_searches if scene.has_ids else (),
        objects.texture_faults(document),
        file.format_faults(document),
    )
    with np.errstate(all="ignore"):  # numbers that are not finite are a fault of their own
        in_scene = list(searches) if document.children else []
    unsound = {owner_of(fault.node) for fault in in_scene if code_of(fault.code) in _MISFITS} - {None}
    # An array's own length is the right count only if it fits the rest of its object.
    in_container = [
        fault._replace(mend=None, is_lost=True)
        if fault.code == "array-count" and owner_of(fault.node) in unsound
        else fault
        for fault in file.container_faults(document)
    ]
    # In what has lost a part, the rest does not fit; that is no second fault.
    maimed = {fault.node for fault in in_container if fault.is_lost and fault.node}
    return in_container + [
        fault for fault in in_scene if not (code_of(fault.code) in _MISFITS and _lies_in(fault.node, maimed))
    ]


def faults_for(document: Document, target: str | None, wanted: Collection[str]) -> list[Fault]:
    """Also what does not suit the target, or any program, as far as its rule is `wanted`."""
    import numpy as np

    from .fit.search import misfits

    faults = faults_in(document)
    # In what has lost a part, the rest does not suit anyone.
    is_whole = document.children and not any(fault.is_lost for fault in faults)
    with np.errstate(all="ignore"):
        return [*faults, *misfits(document.scene, target, wanted)] if is_whole else faults


def _lies_in(node: Node | None, holders: set[Node]) -> bool:
    return node is not None and (node in holders or _lies_in(node.parent, holders))
