"""Which object of one file is which of another, going by class, name and place rather than by id or order."""

import itertools
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TypeAlias

from ..progress import checkpoint
from ..tree.node import Node
from .fingerprints import Fingerprints
from .network import Network, Tie

# Objects of the first file, and of the second, each with what it must share with its partner.
_Candidates: TypeAlias = tuple[dict[Node, Hashable], dict[Node, Hashable]]
_Key: TypeAlias = Callable[[int, Node], Hashable]  # given the side, 0 or 1

_MOST_TRIED_PAIRS = 2500
_MOST_PAIRED_PATIENTLY = 50


class Matching:
    """Unique names are paired first, and each pair then pairs what is connected to it."""

    def __init__(self, first: Network, second: Network, agree: Callable[[Node, Node], bool] | None = None) -> None:
        """`agree` says whether two objects are the same but for rounding."""
        self._agree = agree
        self.partners: tuple[dict[Node, Node], dict[Node, Node]] = ({}, {})
        self._networks = first, second
        self._prints = Fingerprints(first), Fingerprints(second)
        self._fresh_pairs: deque[tuple[Node, Node]] = deque()
        self._undecided: deque[_Candidates] = deque()

        self._pair(self._left(lambda network, node: network.names[node][1]), _alike, only_unique=True)
        self._undecided.append(self._left(Network.is_at_top))
        self._spread()
        if any(
            len(paired) == len(network.objects) for paired, network in zip(self.partners, self._networks, strict=True)
        ):
            return
        self._pair(self._left(), self._whole, only_unique=False)  # moved
        self._spread()
        self._pair_renamed()
        # Curve nodes are all called T, R or S, so the name alone says nothing.
        self._pair(
            self._left(lambda network, node: network.names[node][1] and node.name != "AnimationCurveNode"),
            _alike,
            only_unique=False,
        )
        self._spread()

    def number(self, side: int, end: Node | str) -> Hashable:
        """The same for both of a pair; None for an object that has no partner."""
        if isinstance(end, str):
            return end
        return self.partners[1].get(end) if side else end if end in self.partners[0] else None

    def _left(
        self, wanted: Callable[[Network, Node], object] = lambda network, node: True, by_name: bool = True
    ) -> _Candidates:
        first, second = (
            {
                node: network.names[node] if by_name else node.name
                for node in network.objects
                if node not in paired and wanted(network, node)
            }
            for network, paired in zip(self._networks, self.partners, strict=True)
        )
        return dict(first), dict(second)

    def _spread(self) -> None:
        """Nothing is decided on weaker grounds while a pair remains whose parts have not been looked at."""
        while self._fresh_pairs or self._undecided:
            checkpoint(len(self.partners[0]), len(self._networks[0].objects))
            if self._fresh_pairs:
                self._pair_parts(*self._fresh_pairs.popleft())
            else:
                self._decide(self._undecided.popleft())

    def _pair_parts(self, one: Node, other: Node) -> None:
        if not ((first := self._parts(0, one)) and (second := self._parts(1, other))):
            return
        keys = list(first.values())
        if keys == list(second.values()) and len(set(keys)) == len(keys):  # as is usual, and leaves nothing to decide
            for pair in zip(first, second, strict=True):
                self._join(*pair)
        else:
            self._pair((first, second), _alike, only_unique=True)
            self._undecided.append((first, second))

    def _parts(self, side: int, node: Node) -> dict[Node, Hashable]:
        network, paired = self._networks[side], self.partners[side]
        return {
            other: (network.names[other], properties)
            for other, properties in network.children(node)
            if isinstance(other, Node) and other not in paired and (other.name != "Model" or node.name == "Model")
        }

    def _decide(self, candidates: _Candidates) -> None:
        """Among namesakes in one place: by their other connections, then their content, and at last their order."""
        if not all(candidates := self._unpaired(candidates)):
            return
        self._pair(candidates, self._around, only_unique=True)
        for content in self._whole_in_place, self._whole, self._below, self._own:
            if content == self._below:
                self._pair_near_equals(candidates)
            if self._pair(candidates, partial(self._placed, content), only_unique=False, patient=True):
                self._undecided.appendleft(candidates)
                return
        for content in self._around, _alike:
            self._pair(candidates, partial(self._placed, content), only_unique=False)

    def _pair_near_equals(self, candidates: _Candidates) -> None:
        firsts, seconds = self._unpaired(candidates)
        if self._agree and len(firsts) * len(seconds) <= _MOST_TRIED_PAIRS:
            for first, second in itertools.product(firsts, seconds):
                is_free = first not in self.partners[0] and second not in self.partners[1]
                if is_free and firsts[first] == seconds[second] and self._agree(first, second):
                    self._join(first, second)

    def _pair_renamed(self) -> None:
        """What has the same content and place under another name. Each pair gives those below it their place."""
        waiting = deque([self._left(by_name=False)])
        while waiting:
            known = len(self.partners[0])
            self._pair(waiting.popleft(), self._nameless, only_unique=True)
            self._spread()
            for pair in list(itertools.islice(reversed(self.partners[0].items()), len(self.partners[0]) - known)):
                first, second = (
                    {part: part.name for part in self._parts(side, node)} for side, node in enumerate(pair)
                )
                waiting.append((dict(first), dict(second)))

    def _nameless(self, side: int, node: Node) -> Hashable:
        ties = self._networks[side].children(node)
        data = sorted(
            self._prints[side].own(part) for part, _ in ties if isinstance(part, Node) and part.name != "Model"
        )
        return self._parents(side, node), self._own(side, node), *data

    def _unpaired(self, candidates: _Candidates) -> _Candidates:
        first, second = (
            {node: shared for node, shared in side.items() if node not in paired}
            for side, paired in zip(candidates, self.partners, strict=True)
        )
        return first, second

    def _join(self, first: Node, second: Node) -> None:
        self.partners[0][first], self.partners[1][second] = second, first
        self._fresh_pairs.append((first, second))

    def _pair(self, candidates: _Candidates, key: _Key, only_unique: bool, patient: bool = False) -> bool:
        """If `patient`, it stops at the first of a few equals and returns True: that pair may tell the rest apart."""
        left = self._unpaired(candidates)
        # A key may be dear, so it is not worked out for an object that has no possible partner.
        in_both = set(left[0].values()) & set(left[1].values())
        groups: dict[Hashable, tuple[list[Node], list[Node]]] = {}
        for side in 0, 1:
            for node, shared in left[side].items():
                if shared in in_both:
                    groups.setdefault((shared, key(side, node)), ([], []))[side].append(node)
        for firsts, seconds in groups.values():
            if not only_unique or len(firsts) == len(seconds) == 1:
                for first, second in zip(firsts, seconds, strict=False):
                    self._join(first, second)
                    if patient and len(firsts) > 1 and len(left[0]) <= _MOST_PAIRED_PATIENTLY:
                        return True
        return False

    def _whole(self, side: int, node: Node) -> Hashable:
        return self._own(side, node), self._below(side, node)

    def _own(self, side: int, node: Node) -> Hashable:
        return self._prints[side].own(node)

    def _below(self, side: int, node: Node) -> Hashable:
        return self._prints[side].below(node)

    def _placed(self, content: _Key, side: int, node: Node) -> Hashable:
        return self._parents(side, node), content(side, node)

    def _whole_in_place(self, side: int, node: Node) -> Hashable:
        return self._around(side, node), self._whole(side, node)

    def _parents(self, side: int, node: Node) -> Hashable:
        return self._paired_among(side, self._networks[side].parents(node))

    def _around(self, side: int, node: Node) -> Hashable:
        return self._parents(side, node), self._paired_among(side, self._networks[side].children(node))

    def _paired_among(self, side: int, ties: Iterable[Tie]) -> Hashable:
        return frozenset((number, tie.properties) for tie in ties if (number := self.number(side, tie.other)))


def _alike(side: int, node: Node) -> None:
    """The key that tells no candidates apart."""
