"""In version 6 a model holds its mesh, light, camera or bone. Version 7 has an object for each."""

from ...codec.records import Draft
from ...progress import tracked
from ..standard_properties import INTEGER, STANDARD
from .graph import Graph, NewObject, plain_name, property_name
from .nodes import are_equal, block, first_value, leaf, named, parts_of, values_of
from .shapes import DEFORM_PERCENT, channel_parts, deformer_parts, percent_in, shape_parts

_MODEL_PARTS = ("Version", "Properties70", "Shading", "Culling", "Hidden")
_DROPPED_PARTS = ("MultiLayer", "MultiTake", "NodeAttributeName")
_OLDER_PARTS = ("Link", "Children", "Material", "Texture", "Properties")
_MODEL_PROPERTIES = {
    *STANDARD["Model"],
    *(
        f"{kind}{end}{axis}"
        for kind in ("Translation", "Rotation", "Scaling")
        for end in ("Min", "Max")
        for axis in ("", *"XYZ")
    ),
    *(
        f"{kind}{axis}"
        for kind in (
            "MinDampRange",
            "MaxDampRange",
            "MinDampStrength",
            "MaxDampStrength",
            "PreferedAngle",
            "RotationStiffness",
        )
        for axis in "XYZ"
    ),
    *("AxisLen", "DefaultAttributeIndex", "Freeze", "LODBox", "LookAtProperty", "NegativePercentShapeSupport", "notes"),
    *("QuaternionInterpolate", "RotationSpaceForLimitOnly", "ScalingActive", "TranslationActive", "UpVectorProperty"),
    "Visibility Inheritance",
}
_LIGHT_NAMES = {"HotSpot": "InnerAngle", "Cone angle": "OuterAngle"}


def split_models(graph: Graph) -> None:
    by_attribute_name: dict[str, list[tuple[NewObject, set[NewObject]]]] = {}
    attributes: dict[NewObject, NewObject] = {}
    for model in tracked([one for one in graph.objects if one.kind == "Model"]):
        if older := next((part.name for part in model.parts if part.name in _OLDER_PARTS), None):
            raise graph.document.error(f"a model holds a `{older}` as in version 5, which cannot be upgraded")
        if model.subclass == "Limb":  # which three.js does not know
            model.subclass = "LimbNode"
        if attribute := _split(graph, model, by_attribute_name):
            attributes[model] = attribute
        if not any(link.parent.kind in ("Model", "") and not link.parent_property for link in graph.outputs[model]):
            graph.remark("nothing connects these models, so most importers leave them out", model.name)
    for stand_in, model in graph.attribute_names.items():
        graph.attribute_names[stand_in] = attributes.get(model, model)


def _split(
    graph: Graph, model: NewObject, by_attribute_name: dict[str, list[tuple[NewObject, set[NewObject]]]]
) -> NewObject | None:
    stated_name = str(first_value(model.parts, "NodeAttributeName", ""))
    own: dict[str, Draft] = {}
    parts, shapes = [], []
    for part in model.parts:
        if part.name in _MODEL_PARTS and part.name not in own:
            own[part.name] = part
        elif part.name == "Shape":
            shapes.append(part)
        elif part.name not in _DROPPED_PARTS:
            parts.append(part)
    deformers = graph.links_into(model, "Deformer")
    is_geometry = any(part.name in ("Vertices", "Points") for part in parts)
    connected = graph.links_into(model, "Geometry")
    if not is_geometry and (connected or model.subclass in ("", "Model")):
        model.parts = [*own.values(), *parts, *shapes]
        for link in deformers if connected else ():
            link.parent = connected[0].child
        return None

    shape_names = {str(name) for shape in shapes for name in values_of(shape)[:1]}
    properties = model.properties
    others = [one for one in properties if property_name(one) not in shape_names] if shapes else properties
    kept, moved = map(_without_repeats, _divided(graph, others))
    if "DefaultAttributeIndex" not in map(property_name, reversed(kept)):  # without which the SDK ignores the attribute
        kept.append(leaf("P", "SSSSI", "DefaultAttributeIndex", *INTEGER, 0))
    own["Properties70"] = block("Properties70", kept)
    model.parts = list(own.values())
    new_names = {name: name for name in map(property_name, moved)}
    if model.subclass == "Light":
        new_names |= {old: new for old, new in _LIGHT_NAMES.items() if old in new_names and new not in new_names}
        moved = [_renamed(one, new_names[property_name(one)]) for one in moved]
    parts = [block("Properties70", moved), *parts]
    kind = "Geometry" if is_geometry or model.subclass == "Mesh" else "NodeAttribute"
    if kind == "Geometry":
        _drop_missing_elements(parts)

    # Instances each repeat the mesh. Their shapes can be animated apart, so those share nothing.
    candidates = by_attribute_name.setdefault(stated_name, []) if stated_name and not shapes else []
    deformed_by = {link.child for link in deformers}
    attribute = next((one for one, by in candidates if by == deformed_by and are_equal(one.parts, parts)), None)
    if attribute is None:
        name = plain_name(stated_name.split("::", 1)[-1]) or model.name
        attribute = graph.add(kind, f"{kind}::{name}", model.subclass, parts)
        candidates.append((attribute, deformed_by))
    graph.connect(attribute, model)
    model.moved = {name: (attribute, new_name) for name, new_name in new_names.items()}
    for link in deformers:
        link.parent = attribute
    if shapes:
        _add_shapes(graph, model, attribute, shapes, properties)
    return attribute


def _divided(graph: Graph, properties: list[Draft]) -> tuple[list[Draft], list[Draft]]:
    """The model's properties, and its attribute's. The SDK flags the latter; older writers do not."""
    flagged = graph.translator.of_attributes
    if moved := [one for one in properties if id(one) in flagged]:
        return [one for one in properties if id(one) not in flagged], moved
    kept: list[Draft] = []
    for one in properties:
        name, _, _, flags = values_of(one)[:4]
        (kept if name in _MODEL_PROPERTIES or "U" in flags else moved).append(one)
    return kept, moved


def _without_repeats(properties: list[Draft]) -> list[Draft]:
    """Old Blender states a model's `Color` and then its light's. Blender's Python importer would take the first."""
    return list({property_name(one): one for one in properties}.values())


def _renamed(property: Draft, name: str) -> Draft:
    assert property.content
    return leaf("P", property.content.types, name, *property.content.values[1:])


def _drop_missing_elements(parts: list[Draft]) -> None:
    """A `Layer` may list texture elements, which have gone, and old Blender's lists some that never were."""
    present = {part.name for part in parts}
    for layer in [part for part in parts if part.name == "Layer"]:
        entries = parts_of(layer)
        entries[:] = [
            one for one in entries if one.name != "LayerElement" or first_value(parts_of(one), "Type") in present
        ]
        if not named(entries, "LayerElement") and values_of(layer) != (0,):
            parts[:] = [part for part in parts if part is not layer]


def _add_shapes(graph: Graph, model: NewObject, mesh: NewObject, shapes: list[Draft], properties: list[Draft]) -> None:
    deformer = graph.add("Deformer", f"Deformer::{model.name}", "BlendShape", deformer_parts())
    graph.connect(deformer, mesh)
    stated = {property_name(one): values_of(one)[4:] for one in properties}
    for shape in shapes:
        name = str(next(iter(values_of(shape)), ""))
        parts = channel_parts(percent_in(stated.get(name, ())))
        channel = graph.add("Deformer", f"SubDeformer::{name}", "BlendShapeChannel", parts)
        graph.connect(channel, deformer)
        graph.connect(graph.add("Geometry", f"Geometry::{name}", "Shape", shape_parts(shape)), channel)
        if name in model.moved:  # shapes of one name have one weight
            graph.copies.setdefault(model.moved[name][0], []).append(channel)
        else:
            model.moved[name] = model.moved[f"{name} (Shape)"] = channel, DEFORM_PERCENT
