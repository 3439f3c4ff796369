"""Giving an object's property a value. A template is never changed, since it may stand for other objects too."""

from collections.abc import Sequence

from ...codec.schema import PROPERTY_HEADS
from ...scene.effective import Effective

# A type's name, label and flags.
Head = tuple[str, str, str]
VECTOR: Head = ("Vector3D", "Vector", "")
NUMBER: Head = ("double", "Number", "")
SWITCH: Head = ("bool", "", "")
CHOICE: Head = ("enum", "", "")


def state(properties: Effective, name: str, numbers: Sequence[float], head: Head = NUMBER) -> None:
    """`head` is for a property that neither the object nor its template has."""
    if nodes := properties.own.get(name):
        nodes[-1].set_numbers(PROPERTY_HEADS[nodes[-1].name], numbers)
        state_once(properties, name)
    else:
        default = properties.defaults.nodes.get(name)
        described = default.values[1:4] if default and default.name == "P" else head
        properties.own[name] = [
            properties.owner.document.scene.properties_of(properties.owner).append(name, tuple(described), numbers)
        ]


def state_once(properties: Effective, name: str) -> None:
    """Importers differ in which of two statements they take, and only the last is converted."""
    nodes = properties.own[name]
    for overruled in nodes[:-1]:
        overruled.remove()
    del nodes[:-1]
