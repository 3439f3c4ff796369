"""Which object of one file is which of another, going by class, name and place rather than by id or order."""

import itertools
from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeAlias

from ...progress import checkpoint
from ...scene.meaning import Fingerprints, child_end, constituents, parent_end
from ...scene.objects import Connection, SceneObject
from ...scene.titles import Titles

# Objects of the first file, and of the second, each with what it must share with its partner.
_Candidates: TypeAlias = list[dict[SceneObject, Hashable]]
_Key: TypeAlias = Callable[[int, SceneObject], Hashable]  # given the side, 0 or 1

_MOST_TRIED_PAIRS = 2500
_MOST_PAIRED_PATIENTLY = 50


class Matching:
    """Unique names are paired first, and each pair then pairs what is connected to it."""

    def __init__(
        self, first: Titles, second: Titles, agree: Callable[[SceneObject, SceneObject], bool] | None = None
    ) -> None:
        """`agree` says whether two objects are the same but for rounding."""
        self._agree = agree
        self.partners: tuple[dict[SceneObject, SceneObject], dict[SceneObject, SceneObject]] = ({}, {})
        self.titles = first, second
        self._prints = Fingerprints(first), Fingerprints(second)
        self._fresh_pairs: deque[tuple[SceneObject, SceneObject]] = deque()
        self._undecided: deque[_Candidates] = deque()

        self._pair(self._left(lambda one, name: name), _alike, only_unique=True)
        self._undecided.append(self._left(lambda one, name: not any(out.parent for out in one.outgoing)))
        self._spread()
        if any(len(paired) == len(titles.names) for paired, titles in zip(self.partners, self.titles, strict=True)):
            return
        self._pair(self._left(), self._whole, only_unique=False)  # moved
        self._spread()
        self._pair_renamed()
        # Curve nodes are all called T, R or S, so the name alone says nothing.
        self._pair(self._left(lambda one, name: name and one.kind != "AnimationCurveNode"), _alike, only_unique=False)
        self._spread()

    def pair_key(self, side: int, end: SceneObject | str) -> Hashable:
        """The same for both of a pair; None for an object that has no partner."""
        if isinstance(end, str):
            return end
        return self.partners[1].get(end) if side else end if end in self.partners[0] else None

    def _left(self, wanted: Callable[[SceneObject, str], object] | None = None, by_name: bool = True) -> _Candidates:
        return [
            {
                one: name if by_name else one.kind
                for one, name in titles.names.items()
                if one not in paired and (not wanted or wanted(one, name[1]))
            }
            for titles, paired in zip(self.titles, self.partners, strict=True)
        ]

    def _spread(self) -> None:
        """Nothing is decided on weaker grounds while a pair remains whose constituents have not been looked at."""
        while self._fresh_pairs or self._undecided:
            checkpoint(len(self.partners[0]), len(self.titles[0].names))
            if self._fresh_pairs:
                self._pair_constituents(*self._fresh_pairs.popleft())
            else:
                self._decide(self._undecided.popleft())

    def _pair_constituents(self, one: SceneObject, other: SceneObject) -> None:
        if not ((first := self._constituents(0, one)) and (second := self._constituents(1, other))):
            return
        keys = list(first.values())
        if keys == list(second.values()) and len(set(keys)) == len(keys):  # as is usual, and leaves nothing to decide
            for pair in zip(first, second, strict=True):
                self._join(*pair)
        else:
            self._pair([first, second], _alike, only_unique=True)
            self._undecided.append([first, second])

    def _constituents(self, side: int, one: SceneObject) -> dict[SceneObject, Hashable]:
        names, paired = self.titles[side].names, self.partners[side]
        return {part: (names[part], properties) for part, properties in constituents(one) if part not in paired}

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
                below = (self._constituents(side, one) for side, one in enumerate(pair))
                waiting.append([{part: part.kind for part in parts} for parts in below])

    def _nameless(self, side: int, one: SceneObject) -> Hashable:
        parts = (part for part in one.inputs() if part.kind != "Model")
        data = frozenset(self.pair_key(side, part) or self._own(side, part) for part in parts)
        return self._parents(side, one), self._own(side, one), data

    def _unpaired(self, candidates: _Candidates) -> _Candidates:
        return [
            {one: shared for one, shared in side.items() if one not in paired}
            for side, paired in zip(candidates, self.partners, strict=True)
        ]

    def _join(self, first: SceneObject, second: SceneObject) -> None:
        self.partners[0][first], self.partners[1][second] = second, first
        self._fresh_pairs.append((first, second))

    def _pair(self, candidates: _Candidates, key: _Key, only_unique: bool, patient: bool = False) -> bool:
        """If `patient`, it stops at the first of a few equals and returns True: that pair may tell the rest apart."""
        left = self._unpaired(candidates)
        # A key may be dear, so it is not worked out for an object that has no possible partner.
        in_both = set(left[0].values()) & set(left[1].values())
        groups: dict[Hashable, tuple[list[SceneObject], list[SceneObject]]] = {}
        for side in 0, 1:
            for one, shared in left[side].items():
                if shared in in_both:
                    groups.setdefault((shared, key(side, one)), ([], []))[side].append(one)
        for firsts, seconds in groups.values():
            if not only_unique or len(firsts) == len(seconds) == 1:
                for first, second in zip(firsts, seconds, strict=False):
                    self._join(first, second)
                    if patient and len(firsts) > 1 and len(left[0]) <= _MOST_PAIRED_PATIENTLY:
                        return True
        return False

    def _whole(self, side: int, one: SceneObject) -> Hashable:
        return self._own(side, one), self._below(side, one)

    def _own(self, side: int, one: SceneObject) -> Hashable:
        return self._prints[side].own(one)

    def _below(self, side: int, one: SceneObject) -> Hashable:
        return self._prints[side].below(one)

    def _placed(self, content: _Key, side: int, one: SceneObject) -> Hashable:
        return self._parents(side, one), content(side, one)

    def _whole_in_place(self, side: int, one: SceneObject) -> Hashable:
        return self._around(side, one), self._whole(side, one)

    def _parents(self, side: int, one: SceneObject) -> Hashable:
        return self._paired_among(side, one.outgoing, parent_end)

    def _around(self, side: int, one: SceneObject) -> Hashable:
        return self._parents(side, one), self._paired_among(side, one.incoming, child_end)

    def _paired_among(
        self, side: int, connections: list[Connection], end_of: Callable[[Connection], SceneObject | str]
    ) -> Hashable:
        return frozenset((key, one.properties) for one in connections if (key := self.pair_key(side, end_of(one))))


def _alike(side: int, one: SceneObject) -> None:
    """The key that tells no candidates apart."""
