"""Before version 7000 textures belong to a model, and its layer elements choose among them for each polygon."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..arrays import numbers_in

if TYPE_CHECKING:
    from ...codec.arrays import Array
    from ...tree.node import Node
    from ..models import Model
    from ..objects import SceneObject

_COLORS = ("Emissive", "Ambient", "Specular", "Transparent", "Reflection", "Displacement", "VectorDisplacement")
_PROPERTIES = {"": "DiffuseColor", "Shininess": "ShininessExponent"} | {name: f"{name}Color" for name in _COLORS}


def property_fed_by(element: str) -> str | None:
    """None unless this is the name of a layer element that chooses textures."""
    if element != "LayerElementTexture" and not (element.startswith("LayerElement") and element.endswith("Textures")):
        return None
    channel = element.removeprefix("LayerElement").removesuffix("s").removesuffix("Texture").rstrip("_")
    return _PROPERTIES.get(channel, channel)


def textures_of_slot(model: Model, slot: int) -> dict[str, SceneObject]:
    """By property, those on the first polygon that has the material of this slot."""
    textures = [link.child for link in model.incoming if link.is_plain and link.child]
    textures = [one for one in textures if one.kind.endswith("Texture")]
    if not textures:
        return {}
    materials = _choices(model.node.find("LayerElementMaterial"), "Materials")
    polygons = (materials == slot).nonzero()[0][:1].tolist() if materials.size else [0] * (slot == 0)
    found: dict[str, SceneObject] = {}
    for element in model.node.children if polygons else ():
        if name := property_fed_by(element.name):
            choices = _choices(element, "TextureId")
            for choice in choices[polygons[0] if choices.size > 1 else 0 :][:1].tolist():
                if 0 <= choice < len(textures):
                    found.setdefault(name, textures[int(choice)])
    return found


def _choices(element: Node | None, name: str) -> Array:
    """One for each polygon, or one for all, or none."""
    import numpy as np

    mapping = element and element.find("MappingInformationType")
    if element is None or (mapping and mapping.values == ["NoMappingInformation"]):
        return np.empty(0, np.int32)
    indices = numbers_in(element, name)
    return np.append(indices[:1], np.int32(0))[:1] if mapping and mapping.values == ["AllSame"] else indices
