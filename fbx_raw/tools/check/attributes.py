"""Models that have a mesh, but do not name it as the attribute to show."""

from collections.abc import Iterator
from functools import partial

from ...codec.records import Value
from ...progress import tracked
from ...scene.effective import Effective
from ...scene.network import Network
from ...scene.properties import property_lists
from ...tree.display import counted
from ...tree.node import Node
from ..bake.stating import state
from .faults import Fault

_INDEX = "DefaultAttributeIndex"


def attribute_faults(network: Network) -> Iterator[Fault]:
    graph = network.graph
    users = (graph.objects.get(link.parent) for mesh in graph.of_kind("Geometry") for link in graph.outgoing(mesh))
    models = [user for user in dict.fromkeys(users) if user and user.name == "Model"]
    if blank := [model for model in tracked(models) if _index_of(model, network) == -1]:
        text = f"the {_INDEX} of {counted(len(blank), 'model')} is missing or -1"
        yield Fault("no-default-attribute", blank[0], text, partial(_show_first, blank))


def _index_of(model: Node, network: Network) -> Value:
    """Without making a node for each property."""
    for holder in property_lists(model):
        for _, (values, types, _) in holder.child_contents():
            if types[:1] == "S" and values[0] == _INDEX:
                return values[-1]
    default = network.defaults(model).nodes.get(_INDEX)
    return default.values[-1] if default else -1


def _show_first(models: list[Node]) -> None:
    for model in tracked(models):
        state(Effective(model), _INDEX, [0], ("int", "Integer", ""))
