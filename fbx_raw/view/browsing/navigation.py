"""Going to a node: by a search, by a link, or back and forward."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ...errors import FbxError
from ...escapes import unescape
from ...progress import tracked
from ...tree.document import Document
from ...tree.lookup.paths import parse_path
from ...tree.node import Node
from ..jobs import Deferred, Jobs
from .trees import is_helper

_SHORTEST_PART_OF_ID = 4
_MOST_REMEMBERED = 200


class NodeSearch:
    """A search by text, id or path. The first hit is found at once, and the rest between redraws.

    In the scene it finds objects: by name first, and then by whatever else they hold.
    """

    def __init__(self, document: Document, text: str, jobs: Jobs, in_scene: bool = False) -> None:
        self.text, self.in_scene = text, in_scene
        self._document = document
        self._unread: Iterator[Node] | None = self._matches()
        first = next(self._unread, None)
        self.hits = [first] if first else []
        self.index = 0
        self.count = Deferred(jobs, "Searching", self._find_the_rest)

    @property
    def status(self) -> str:
        is_complete = self.count.get() is not None
        if not self.hits:
            return "Not a valid path" if self.text.count("[") != self.text.count("]") else "No match"
        return f"{self.index + 1:,} of {len(self.hits):,}{'' if is_complete else '+'}"

    def step(self, direction: int) -> Node | None:
        """The next or previous hit that has not been removed since. It wraps around only once all are known."""
        wraps = self.count.get() is not None
        count = len(self.hits)
        for distance in range(1, count + 1):
            index = self.index + direction * distance
            if (wraps or 0 <= index < count) and self.hits[index % count].exists:
                self.index = index % count
                return self.hits[self.index]
        return None

    def after_edit(self) -> None:
        """Hits stay as they are, so that mending one does not lose the place."""
        # Only the present hit is likely to have been deleted, and looking at all of them would be slow.
        if self.hits and not self.hits[self.index].exists:
            del self.hits[self.index]
            self.index = (self.index - 1) % max(1, len(self.hits))
        if self.count.peek() is None or not self.hits:
            self.count.reset()
            self._unread = None

    def _find_the_rest(self) -> int:
        matches, self._unread = self._unread or self._matches(), None
        known = set(self.hits)
        for node in matches:
            if node not in known:
                known.add(node)
                self.hits.append(node)
        return len(self.hits)

    def _matches(self) -> Iterator[Node]:
        text = self.text.strip()
        if _could_be_path(text):
            at_path = self._document.select(text)
            at_path = filter(self._document.scene.object_of, at_path) if self.in_scene else at_path
            if first := next(at_path, None):
                return chain([first], at_path)
        with_id = self._with_id(text) if re.fullmatch("-?[0-9]{1,19}", text) else iter(())
        found = chain(with_id, self._document.search(unescape(text)))
        return self._objects(unescape(text).casefold(), found) if self.in_scene else found

    def _objects(self, text: str, found: Iterator[Node]) -> Iterator[Node]:
        """A helper is named after what it helps, so helpers are hits only where nothing else is."""
        scene = self._document.scene
        named = [one for one in tracked(scene.objects()) if text in one.name.casefold()]
        named.sort(key=lambda one: (one.kind != "Model", one.name.casefold() != text))
        helpers, has_others = [], False
        for one in chain(named, filter(None, map(scene.object_of, found))):
            if is_helper(one):
                helpers.append(one.node)
            else:
                has_others = True
                yield one.node
        yield from () if has_others else helpers

    def _with_id(self, digits: str) -> Iterator[Node]:
        scene, number = self._document.scene, int(digits)
        if first := scene.with_id(number):
            yield first.node
        yield from (connection.node for connection in scene.connections_of(number))
        citing = self._document.find_all("Objects/Pose/PoseNode/Node") + self._document.find_all("Documents/Document")
        yield from (node for node in citing if node.values[:1] == [number])
        for node in tracked(scene.object_nodes()):  # with those that have no name, and so are no objects
            with suppress(FbxError):
                values, types, _ = node.content()
                stated = str(values[0]) if types[:1] in ("L", "I", "S") else ""
                if stated == digits or (len(digits) >= _SHORTEST_PART_OF_ID and digits in stated):
                    yield node


def _could_be_path(text: str) -> bool:
    try:
        return bool(set(text) & set("/[*") and parse_path(text))
    except FbxError:
        return False


class SelectionHistory:
    """Back and forward through the nodes that were selected."""

    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._position = -1

    def visit(self, node: Node) -> None:
        if not self._nodes or self._nodes[self._position] is not node:
            self._nodes = [*self._nodes[: self._position + 1], node][-_MOST_REMEMBERED:]
            self._position = len(self._nodes) - 1

    def can_step(self, direction: int) -> bool:
        return self._next(direction) is not None

    def step(self, direction: int) -> Node | None:
        position = self._next(direction)
        if position is None:
            return None
        self._position = position
        return self._nodes[position]

    def _next(self, direction: int) -> int | None:
        positions = range(self._position + direction, len(self._nodes) if direction > 0 else -1, direction)
        return next((position for position in positions if self._nodes[position].exists), None)


class NodeNumbers:
    """Numbers for the nodes that links lead to, since one of Blender's buttons can carry a number but no node."""

    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}
        self._nodes: list[Node] = []

    def number(self, node: Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]

    def node(self, number: int) -> Node | None:
        return self._nodes[number] if number < len(self._nodes) and self._nodes[number].exists else None
