"""Giving an object's property a value. A template is never changed, since it may stand for other objects too."""

from collections.abc import Sequence

from ...scene.effective import Effective
from ...scene.properties import value_start
from ..properties import append_property

# A type's name, label and flags.
Head = tuple[str, str, str]
VECTOR: Head = ("Vector3D", "Vector", "")
NUMBER: Head = ("double", "Number", "")
SWITCH: Head = ("bool", "", "")
CHOICE: Head = ("enum", "", "")


def state(properties: Effective, name: str, numbers: Sequence[float], head: Head = NUMBER) -> None:
    """`head` is for a property that neither the object nor its template has."""
    for node in properties.own.get(name, ()):
        start = value_start(node)
        node.values[start : start + len(numbers)] = numbers
    if name not in properties.own:
        default = properties.defaults.nodes.get(name)
        described = default.values[1:4] if default and default.name == "P" else head
        properties.own[name] = [append_property(properties.owner, [name, *described], list(numbers))]
