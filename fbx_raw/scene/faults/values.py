"""Single values that are not finite, are stated twice, or have a type that Blender's Python importer stops at."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from ...codec.records import Alike, Content
from ...codec.schema import MATRICES, PROPERTY_HEADS, property_head, property_signature
from ...codec.types import fit_all
from ...errors import FbxError
from ...progress import tracked
from ...tree.display import summary
from ...tree.document import Document
from ...tree.loading.preload import samples_of, with_repeats_below
from ...tree.node import Node
from ..arrays import WIDTHS
from ..objects import is_object
from ..properties import own_values
from ..scene import Scene
from ..space.transforms import PIVOTS
from . import Fault
from .file import OLDEST_VERSION_FOR_PYTHON_IMPORTER

_SPATIAL_ARRAYS = frozenset(
    """Vertices Points Normals Tangents Binormals UV Weights FullWeights Transform TransformLink Matrix
    KnotVector KnotVectorU KnotVectorV KeyValueFloat""".split()  # noqa: SIM905
)
_TRANSFORM_PARTS = ("Lcl ", "PreRotation", "PostRotation", "Geometric", *PIVOTS, "d|")
_STRICT_TYPES = ("D", "DD", "DDD", "DDDD", "I", "F")
_OTHER_OWNERS = ("GlobalSettings", "Definitions/ObjectType/PropertyTemplate", "Documents/Document")


def repeat_faults(scene: Scene) -> Iterator[Fault]:
    """Properties that are stated more than once, with different values."""
    document = scene.document
    owners = [node for path in _OTHER_OWNERS for node in document.find_all(path)]
    owners += [node for section in document.find_all("Objects") for node in with_repeats_below(section, PROPERTY_HEADS)]
    for props in map(scene.properties_of, tracked(owners)):
        for name, (*others, last) in props.own.items():
            if differing := [node for node in others if repr(own_values(node)) != repr(own_values(last))]:
                text = f"it is stated as {summary(differing[0], own=True)} and as {summary(last, own=True)}"
                yield Fault("repeated-property", last, text, partial(props.drop_repeats, name, last))


def value_faults(document: Document) -> Iterator[Fault]:
    checks_types = document.version >= OLDEST_VERSION_FOR_PYTHON_IMPORTER
    suspects: set[str] = set()
    for alike, node in tracked(list(samples_of(document))):
        is_odd_object = checks_types and not alike.content.types.startswith("LSS") and is_object(node)
        if is_odd_object or any(_fault_in(node, content, checks_types) for content in _stand_ins(alike)):
            suspects.add(alike.name)
    for node in tracked([node for node in document.walk() if node.name in suspects] if suspects else []):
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
        return Fault("not-finite" if _shapes_the_scene(node, content) else "odd-number", node, text)
    if text := _misshapen(name, content):
        return Fault("layer-size", node, text)
    if checks_types and (wanted := _wanted_types(node, content)):
        mend = partial(node.set, content.values, wanted) if _fits(content, wanted) else None
        return Fault("value-type", node, f"its types are {content.types}, where {wanted} is expected", mend)
    return None


def _not_finite(name: str, content: Content) -> str:
    values, types, _ = content
    if types in ("d", "f"):
        if name not in _SPATIAL_ARRAYS or (finite := np.isfinite(values[0])).all():
            return ""
        wrong = np.flatnonzero(~finite)
        others = f", and {wrong.size - 1:,} more are not finite" if wrong.size > 1 else ""
        return f"element {wrong[0]} is {values[0][wrong[0]]}{others}"
    for value in values if "D" in types or "F" in types else ():
        if isinstance(value, float) and not math.isfinite(value):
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
    values, types, _ = content
    if types[:3] != "LSS" and is_object(node) and node.has_children:
        return "LSS" + types[3:]
    if node.name == "PolygonVertexIndex":
        return "i" if types in ("d", "f") else ""
    if node.name == "C" and types[:1] == "S":
        return types.replace("I", "L") if "I" in types else ""
    head = node.name == "P" and property_head("P", values)
    own = property_signature(values[1]) if head else None
    if own not in _STRICT_TYPES or types.startswith(own, head) or (own == "F" and "U" not in values[3]):
        return ""
    found = types[head : head + len(own)]
    if not found or (values[1], found) == ("int", "L"):
        return ""
    return types[:head] + own + types[head + len(own) :]


def _fits(content: Content, types: str) -> bool:
    """Whether the values can have these types without changing."""
    try:
        return all(np.array_equal(*pair) for pair in zip(fit_all(content.values, types), content.values, strict=True))
    except FbxError:
        return False
