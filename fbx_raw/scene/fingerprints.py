"""Digests of what nodes mean, equal for equal objects whatever their ids, encoding or order."""

import hashlib
from collections.abc import Iterable

from ..codec.numbers import format_real
from ..codec.records import Value
from ..tree.node import Node
from .meaning import cited_object, meant_children, meant_content
from .network import Network


def digest_of(value: Value) -> str:
    """Of an array or raw bytes. Arrays of equal numbers have one digest, whatever their type."""
    if not isinstance(value, bytes):
        import numpy as np

        with np.errstate(invalid="ignore"):
            reals = value.astype("<f8") + 0.0  # which makes -0 into 0
            reals[np.isnan(reals)] = np.nan
            is_exact = value.dtype.kind == "f" or np.array_equal(reals.astype(value.dtype), value)
        value = (reals if is_exact else value.astype("<i8")).view("u1").data
    return hashlib.sha256(value).hexdigest()[:16]


def stable_text(value: Value) -> str:
    """The same for equal values of different types."""
    if isinstance(value, float):
        return format_real(value + 0.0)
    return str(value) if isinstance(value, int | str) else digest_of(value)


class Fingerprints:
    """Each is worked out on first use, since that decodes the object's arrays."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._own: dict[Node, str] = {}
        self._below: dict[Node, str] = {}

    def own(self, node: Node) -> str:
        """Of the object's nodes, without its name."""
        if node not in self._own:
            self._own[node] = self._of_nodes(node)
        return self._own[node]

    def below(self, top: Node) -> str:
        """Of all that is connected to the object, at any depth. Without recursion, as a chain can be long."""
        known, entered, waiting = self._below, set(), [top]
        while top not in known:
            node = waiting[-1]
            if node not in entered:
                entered.add(node)
                waiting += [part for part, _ in self._parts(node) if part not in known and part not in entered]
                continue
            waiting.pop()
            names = [self._network.names[other] for other, _ in self._network.children(node) if isinstance(other, Node)]
            parts = [
                (self.own(part), known.get(part), properties, len(self._network.graph.outgoing(part)))
                for part, properties in self._parts(node)
            ]
            known.setdefault(node, _unordered([*names, *parts]))
        return known[top]

    def _parts(self, node: Node) -> list[tuple[Node, tuple[str, str]]]:
        """A bone is no part of the skin that refers to it; that would close a loop."""
        ties = self._network.children(node)
        return [
            (other, names)
            for other, names in ties
            if isinstance(other, Node) and (other.name != "Model" or node.name == "Model")
        ]

    def _of_nodes(self, node: Node) -> str:
        if node.name == "Node" and (cited := cited_object(node)) is not None:
            graph_node = self._network.graph.objects.get(cited)
            return _digest(graph_node and self._network.names.get(graph_node))
        values = tuple(map(stable_text, meant_content(node).values))
        return _digest((node.name, values, _unordered(map(self._of_nodes, meant_children(node)))))


def _unordered(items: Iterable[object]) -> str:
    return _digest(sorted(map(ascii, items)))


def _digest(item: object) -> str:
    """Unlike `hash`, the same in every run."""
    return hashlib.blake2b(ascii(item).encode(), digest_size=8).hexdigest()
