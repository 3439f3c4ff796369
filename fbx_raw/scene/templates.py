"""Property templates: the defaults for what an object does not state itself."""

import re

from ..tree.node import Node
from .objects import subclass_of
from .properties import properties_in_effect, properties_of

# A file has one template for each node name, made for the first such object. Under these names it
# holds only for objects of the same subclass.
_KINDS_BY_SUBCLASS = ("NodeAttribute", "Geometry", "Deformer", "Constraint")
_TEMPLATES_BY_SUBCLASS = {
    "LimbNode": "skeleton",
    "Limb": "skeleton",
    "Root": "skeleton",
    "Aim": "constraintaim",
    "Parent-Child": "constraintparent",
    "Position From Positions": "constraintposition",
    "Rotation From Rotations": "constraintrotation",
    "Scale From Scales": "constraintscale",
    "Single Chain IK": "constraintsinglechainik",
}


def definition_of(node: Node) -> Node | None:
    """The `ObjectType` for objects of this one's node name."""
    definitions = node.document.find_all("Definitions/ObjectType")
    return next((entry for entry in definitions if entry.types == "S" and entry.values == [node.name]), None)


def template_of(node: Node) -> Node | None:
    definition = definition_of(node)
    templates = definition.find_all("PropertyTemplate") if definition else []
    if node.name in _KINDS_BY_SUBCLASS:
        subclass = subclass_of(node)
        wanted = _TEMPLATES_BY_SUBCLASS.get(subclass, subclass.lower())
        templates = [entry for entry in templates if entry.values and _plain_name(entry) == wanted]
    return templates[0] if templates else None


def defaults_of(node: Node) -> dict[str, Node]:
    template = template_of(node)
    return properties_in_effect(template) if template else {}


def inherited_properties(node: Node) -> dict[str, Node]:
    """The defaults that the object does not override."""
    own = properties_of(node)
    return {name: default for name, default in defaults_of(node).items() if name not in own}


def _plain_name(template: Node) -> str:
    return re.sub("^k?fbx", "", str(template.values[0]).lower())
