"""Properties, which version 7 keeps as `Properties70/P` and version 6 as `Properties60/Property`."""

from ..codec.records import Value
from ..codec.schema import PROPERTY_HEADS, property_signature
from ..tree.node import Node
from .objects import is_object

PROPERTY_LISTS = ("Properties70", "Properties60")

_HEAD_TYPES = {name: "S" * count for name, count in PROPERTY_HEADS.items()}


def property_lists(owner: Node) -> list[Node]:
    return [child for child in owner.children if child.name in PROPERTY_LISTS]


def property_owner(node: Node) -> Node | None:
    """The nearest node from this one up that is an object or has a list of properties."""
    above: Node | None = node
    while above and not is_object(above) and (above.has_slow_children or not property_lists(above)):
        above = above.parent
    return above


def properties_of(owner: Node) -> dict[str, list[Node]]:
    """The owner's own properties by name. Of several with one name, the last is the one that the SDK and ufbx take."""
    found: dict[str, list[Node]] = {}
    holders = property_lists(owner)
    if len(holders) > 1:  # they read the first list of the newer kind
        holders.reverse()
        holders.sort(key=lambda holder: holder.name)
    for holder in holders:
        for node in holder.children:
            if head := _HEAD_TYPES.get(node.name):
                values, types, _ = node.content()
                if types.startswith(head):
                    found.setdefault(values[0], []).append(node)
    return found


def properties_in_effect(owner: Node) -> dict[str, Node]:
    return {name: nodes[-1] for name, nodes in properties_of(owner).items()}


def value_start(node: Node) -> int:
    """Where a property's values start, after its name, type, label and flags; 0 for any other node."""
    head = _HEAD_TYPES.get(node.name)
    return len(head) if head and node.types.startswith(head) else 0


def own_values(node: Node) -> list[Value]:
    return node.values[value_start(node) :]


def value_count(node: Node) -> int:
    """How many of the node's own values are the value proper, before a minimum, maximum or list of choices."""
    count = len(own_values(node))
    signature = property_signature(node.values[1]) if value_start(node) else None
    return min(count, len(signature)) if signature else count


def element_count(node: Node) -> int:
    """The length of the node's array, or else how many values it has."""
    shape = node.array_shape
    return shape[1] if shape else len(node.types)
