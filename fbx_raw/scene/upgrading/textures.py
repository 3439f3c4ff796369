"""In version 6 a mesh's layer elements choose among its model's textures. In version 7 a texture feeds a material."""

from typing import NamedTuple, TypeAlias

import numpy as np

from ...codec.arrays import Array
from ...codec.records import Draft
from ...progress import tracked
from ..media.old_layers import property_fed_by
from .graph import Graph, Link, NewObject
from .nodes import are_equal, block, first_value, leaf, named, parts_of, values_of

_BLEND_MODES = {name: at for at, name in enumerate(["Translucent", "Add", "Modulate", "Modulate2", "Over", "Normal"])}
_UV = "LayerElementUV"


class _Use(NamedTuple):
    property: str
    texture: NewObject
    blend_mode: int
    alpha: float


_Look: TypeAlias = tuple[_Use, ...]  # all textures on one polygon


def move_textures(graph: Graph) -> None:
    mover = _Mover(graph)
    for one in tracked(graph.objects.copy()):
        if one.kind == "Model":
            mover.move(one)
        elif one.kind == "LayeredTexture" and not named(one.parts, "Alphas"):
            layers = len(graph.links_into(one, "Texture"))
            others = [part for part in one.parts if part.name != "LayeredTexture"]
            one.parts = [leaf("LayeredTexture", "I", 101), *others, leaf("Alphas", "D" * layers, *[1.0] * layers)]
    mover.spare_untextured_models()
    for one in graph.objects:
        if one.kind in ("Model", "Geometry"):
            one.parts = [part for part in one.parts if property_fed_by(part.name) is None]
            _merge_uv_elements(one.parts)


class _Mover:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._variants: dict[NewObject | None, dict[_Look, NewObject]] = {}
        self._untextured: list[NewObject] = []

    def move(self, model: NewObject) -> None:
        graph = self._graph
        links = [
            link for link in graph.inputs[model] if link.child.kind.endswith("Texture") and not link.parent_property
        ]
        if not links:
            self._untextured.append(model)
            return
        holder = next((link.child for link in graph.links_into(model, "Geometry")), model)
        textures, slots = [link.child for link in links], graph.links_into(model, "Material")
        elements = [part for part in holder.parts if property_fed_by(part.name) and _choices(part, "TextureId").size]
        columns = [_choices(named(holder.parts, "LayerElementMaterial"), "Materials")]
        columns += [_choices(element, "TextureId") for element in elements]
        table = np.zeros((max(column.size for column in columns), len(columns)), np.int64)
        for at, column in enumerate(columns):
            table[: column.size if column.size != 1 else None, at] = column
        rows, firsts, inverse = np.unique(table, return_index=True, return_inverse=True, axis=0)

        materials = [link.child for link in slots]
        new_slots, looks, used = rows[:, 0].copy(), dict[int, NewObject](), set[NewObject]()
        for row in np.argsort(firsts).tolist():
            slot, *choices = rows[row].tolist()
            look = tuple(
                _use(element, textures[choice])
                for element, choice in zip(elements, choices, strict=True)
                if 0 <= choice < len(textures)
            )
            own = materials[slot] if 0 <= slot < len(materials) else None
            if not (look or own):
                continue
            used.update(use.texture for use in look)
            material = self._variant(own, look)
            if own and looks.setdefault(slot, material) is material:
                slots[slot].child = material
                continue
            if not any(link.child is material for link in slots):
                slots.append(graph.connect(material, model))
            new_slots[row] = [link.child for link in slots].index(material)
        if len(slots) > len(materials) or (new_slots != rows[:, 0]).any():
            _set_slots(holder.parts, new_slots[inverse.ravel()])
        for link in links:
            link.exists = False
            if link.child not in used and not any(one.parent.kind == "Material" for one in graph.outputs[link.child]):
                graph.remark("no polygon shows these textures, so no material got them", link.child.name)

    def spare_untextured_models(self) -> None:
        """After the others, with which they may share a material."""
        for link in (link for model in self._untextured for link in self._graph.links_into(model, "Material")):
            if link.child in self._variants:
                link.child = self._variant(link.child, ())

    def _variant(self, material: NewObject | None, look: _Look) -> NewObject:
        """The material with these textures. The first look takes the material itself, and others a copy."""
        graph, variants = self._graph, self._variants.setdefault(material, {})
        if look in variants:
            return variants[look]
        if material is None:
            parts = [leaf("Version", "I", 102), leaf("ShadingModel", "S", "lambert"), block("Properties70", [])]
            variant = graph.add("Material", f"Material::{look[0].texture.name}", "", parts)
            graph.remark("added materials for textures that had none", variant.name)
        elif variants:
            suffix = look[0].texture.name if look else "untextured"
            variant = graph.add("Material", f"{material.full_name}_{suffix}", "", material.parts)
            graph.remark("copied these materials, since they have other textures on other polygons", material.name)
            graph.copies.setdefault(material, []).append(variant)
            for link in graph.inputs[material]:
                graph.connect(link.child, variant, link.parent_property, link.child_property)
            for link in graph.outputs[material]:
                if link.parent.kind != "Model":
                    graph.connect(variant, link.parent, link.parent_property, link.child_property)
        else:
            variant = material
        for property in dict.fromkeys(use.property for use in look):
            graph.connect(self._stacked([use for use in look if use.property == property]), variant, property)
        variants[look] = variant
        return variant

    def _stacked(self, uses: list[_Use]) -> NewObject:
        """The SDK writes a layered texture's layers as elements, and the object too, but does not connect it."""
        graph, textures = self._graph, [use.texture for use in uses]
        for link in graph.outputs[textures[0]]:
            if link.parent.kind == "LayeredTexture" and _children(graph.links_into(link.parent, "Texture")) == textures:
                return link.parent
        if len(uses) == 1:
            return textures[0]
        parts = [
            leaf("LayeredTexture", "I", 101),
            leaf("BlendModes", "I" * len(uses), *(use.blend_mode for use in uses)),
            leaf("Alphas", "D" * len(uses), *(use.alpha for use in uses)),
        ]
        stack = graph.add("LayeredTexture", f"LayeredTexture::{textures[0].name}", "", parts)
        for texture in textures:
            graph.connect(texture, stack)
        return stack


def _children(links: list[Link]) -> list[NewObject]:
    return [link.child for link in links]


def _use(element: Draft, texture: NewObject) -> _Use:
    mode, alpha = (first_value(parts_of(element), name) for name in ("BlendMode", "TextureAlpha"))
    alpha = float(alpha) if isinstance(alpha, int | float) else 1.0
    return _Use(property_fed_by(element.name) or "", texture, _BLEND_MODES.get(str(mode), 0), alpha)


def _choices(element: Draft | None, name: str) -> Array:
    """One for each polygon, or one for all, or none."""
    mapping, stated = first_value(parts_of(element), "MappingInformationType"), named(parts_of(element), name)
    indices: Array = (
        values_of(stated)[0] if stated and stated.content and stated.content.is_array else np.empty(0, np.int32)
    )
    if mapping == "AllSame":
        return indices[:1] if indices.size else np.zeros(1, np.int32)
    return indices[:0] if mapping == "NoMappingInformation" else indices


def _set_slots(parts: list[Draft], slots: Array) -> None:
    if old := named(parts, "LayerElementMaterial"):
        parts[:] = [part for part in parts if part is not old]
    mapping = "AllSame" if slots.size == 1 else "ByPolygon"
    stated = [
        leaf("Version", "I", 101),
        leaf("Name", "S", ""),
        leaf("MappingInformationType", "S", mapping),
        leaf("ReferenceInformationType", "S", "IndexToDirect"),
        leaf("Materials", "i", slots.astype(np.int32)),
    ]
    _add_element(parts, block("LayerElementMaterial", stated, "I", 0), 0)


def _merge_uv_elements(parts: list[Draft]) -> None:
    """Version 6 has UV sets for each kind of texture, which as a rule repeat the plain ones."""
    for element in [part for part in parts if part.name.startswith("LayerElement") and part.name.endswith("UV")]:
        if element.name != _UV:
            parts[:] = [part for part in parts if part is not element]
            plain = [part for part in parts if part.name == _UV]
            if not any(are_equal(parts_of(element), parts_of(one)) for one in plain):
                _add_element(parts, block(_UV, parts_of(element), "I", len(plain)), len(plain))


def _add_element(parts: list[Draft], element: Draft, index: int) -> None:
    parts.insert(next((at for at, part in enumerate(parts) if part.name == "Layer"), len(parts)), element)
    layer = next((part for part in parts if part.name == "Layer" and values_of(part) == (index,)), None)
    if layer is None:
        parts.append(layer := block("Layer", [leaf("Version", "I", 100)], "I", index))
    if not any(first_value(parts_of(entry), "Type") == element.name for entry in parts_of(layer)):
        parts_of(layer).append(block("LayerElement", [leaf("Type", "S", element.name), leaf("TypedIndex", "I", index)]))
