"""Single values that are not finite, are stated twice, or have a type that an importer stops at."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse

import numpy as np

from ...codec.records import Alike, Content, Value
from ...codec.schema import MATRICES, PROPERTY_HEADS, property_head
from ...codec.types import fit_all
from ...errors import FbxError
from ...progress import tracked
from ...tree.display import summary
from ...tree.document import Document
from ...tree.loading.preload import nodes_named, with_repeats_below
from ...tree.node import Node
from ..arrays import WIDTHS
from ..objects import is_object
from ..properties import own_values
from ..scene import Scene
from ..space.transforms import PIVOTS
from . import Fault
from .curves import drop_keys_that_are_no_numbers

_SPATIAL_ARRAYS = frozenset(
    """Vertices Points Normals Tangents Binormals UV Weights FullWeights Transform TransformLink Matrix
    KnotVector KnotVectorU KnotVectorV KeyValueFloat""".split()  # noqa: SIM905
)
_TRANSFORM_PARTS = ("Lcl ", "PreRotation", "PostRotation", "Geometric", *PIVOTS, "d|")
_NEVER_BLANK = ("Vertices", "PolygonVertexIndex", "UV", "Colors", "Indexes", "MappingInformationType", "NbPoseNodes")
_OTHER_OWNERS = ("GlobalSettings", "Definitions/ObjectType/PropertyTemplate", "Documents/Document")


def repeat_faults(scene: Scene) -> Iterator[Fault]:
    """Properties that are stated more than once, with different values."""
    document = scene.document
    owners = [node for path in _OTHER_OWNERS for node in document.find_all(path)]
    owners += [node for section in document.find_all("Objects") for node in with_repeats_below(section, PROPERTY_HEADS)]
    for props in map(scene.properties_of, tracked(owners)):
        for name, (*others, last) in props.own.items():
            if differing := [node for node in others if repr(own_values(node)) != repr(own_values(last))]:
                text = f"`{name}` is stated as {summary(differing[0], own=True)} and as {summary(last, own=True)}"
                yield Fault("repeated-property", last, text, partial(props.drop_repeats, name, last))


def value_faults(document: Document, samples: list[tuple[Alike, Node]]) -> Iterator[Fault]:
    checks_types = document.scene.has_ids
    suspects: set[str] = set()
    for alike, node in tracked(samples):
        for content in _stand_ins(alike):
            if _fault_in(node, content, checks_types):
                suspects.add(alike.name)
    for node in tracked(list(nodes_named(document, suspects)) if suspects else []):
        if fault := _fault_in(node, node.content(), checks_types):
            yield fault


def _stand_ins(alike: Alike) -> Iterable[Content]:
    """A few contents, of which one has a fault if any of the records has."""
    name, content, columns = alike
    if not columns:
        return [content]
    if not content.is_array:
        reals = [columns[at] for at in columns if content.types[at] in "FD"]
        return [content] if math.isfinite(sum(map(sum, reals))) else alike.contents()
    if name in _SPATIAL_ARRAYS and _not_finite(name, Content((np.concatenate(columns[0]),), content.types)):
        return alike.contents()
    return [Content((array,), content.types) for array in {array.size: array for array in columns[0]}.values()]


def _fault_in(node: Node, content: Content, checks_types: bool) -> Fault | None:
    name = node.name
    if text := _not_finite(name, content):
        if name in ("KeyValueFloat", "Key"):
            return Fault("not-finite", node, text, is_lost=True, adapt=partial(drop_keys_that_are_no_numbers, node))
        return Fault("not-finite" if _shapes_the_scene(node, content) else "odd-number", node, text)
    if text := _misshapen(name, content):
        return Fault("layer-size/matrix" if name in MATRICES else "layer-size/rows", node, text)
    values, types, _ = content
    if checks_types and name != "P" and (wanted := _wanted_types(node, content)):
        mend = partial(node.set, values, wanted) if fits(values, wanted) else None
        return Fault("value-type", node, f"its types are {types}, where {wanted} is expected", mend)
    if checks_types and not types and name in _NEVER_BLANK:
        return Fault("node-without-value", node, f"its {name} holds nothing", node.remove)
    if checks_types and ("Z" in types or "B" in types) and node.document.encoding == "binary":
        return Fault("one-byte-value", node, "it holds a number of one byte", adapt=partial(_widen, node))
    return None


def _widen(node: Node) -> str:
    node.set([int(one) if isinstance(one, bool) else one for one in node.values], re.sub("[ZB]", "I", node.types))
    return "stored a number of one byte in four"


def _not_finite(name: str, content: Content) -> str:
    values, types, _ = content
    if types in ("d", "f"):
        if name not in _SPATIAL_ARRAYS or (finite := np.isfinite(values[0])).all():
            return ""
        wrong = np.flatnonzero(~finite)
        others = f", and {wrong.size - 1:,} more are not finite" if wrong.size > 1 else ""
        return f"element {wrong[0]} is {values[0][wrong[0]]}{others}"
    if "D" in types or "F" in types:
        for value in filterfalse(math.isfinite, filter(float.__instancecheck__, values)):
            return f"it holds {value}"
    return ""


def _misshapen(name: str, content: Content) -> str:
    if name not in WIDTHS or name in ("Points", "KeyAttrDataFloat") or not content.is_array:
        return ""
    size = content.values[0].size
    if name in MATRICES:
        return f"it has {size:,} numbers, and a matrix has 16" if size != 16 else ""
    return f"its {size:,} numbers do not make rows of {WIDTHS[name]}" if size % WIDTHS[name] else ""


def _shapes_the_scene(node: Node, content: Content) -> bool:
    if property_head(node.name, content.values):
        return bool(content.values[0].startswith(_TRANSFORM_PARTS))
    return content.is_array or node.name == "Key"


def _wanted_types(node: Node, content: Content) -> str:
    """The types that the importer expects, or nothing if the node's own will do."""
    types = content.types
    if types[:3] != "LSS" and is_object(node):
        return "LSS" + types[3:]
    if node.name == "PolygonVertexIndex":
        return "i" if types in ("d", "f") else ""
    if node.name == "C" and types[:1] == "S":
        return types.replace("I", "L") if "I" in types else ""
    return ""


def fits(values: Sequence[Value], types: str) -> bool:
    """Whether the values can have these types without changing."""
    try:
        return all(np.array_equal(*pair) for pair in zip(fit_all(values, types), values, strict=True))
    except (FbxError, ValueError):
        return False
