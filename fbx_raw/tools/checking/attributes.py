"""Models that have a mesh, but do not name it as the attribute to show."""

from collections.abc import Iterator
from functools import partial

from ...progress import tracked
from ...scene.effective import Effective
from ...scene.network import Network
from ...scene.properties import own_values
from ...tree.node import Node
from ..baking.stating import state
from .faults import Fault

_INDEX = "DefaultAttributeIndex"


def attribute_faults(network: Network) -> Iterator[Fault]:
    graph = network.graph
    users = (graph.objects.get(link.parent) for mesh in graph.of_kind("Geometry") for link in graph.outgoing(mesh))
    for model in tracked([user for user in dict.fromkeys(users) if user and user.name == "Model"]):
        stated = Effective(model, network.defaults(model)).node(_INDEX)
        if stated is None or own_values(stated) == [-1]:
            yield Fault("no-default-attribute", model, f"its {_INDEX} is missing or -1", partial(_show_first, model))


def _show_first(model: Node) -> None:
    state(Effective(model), _INDEX, [0], ("int", "Integer", ""))
