"""The list that `Node.values` returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn, Self, SupportsIndex

from ..codec.records import Value

if TYPE_CHECKING:
    from .node import Node


class Values(list[Value]):
    """A node's values as they were when asked for. Changing the list edits the node, and each value keeps its type."""

    __slots__ = ("_node",)
    _node: Node

    def __setitem__(self, where: Any, value: Any) -> None:
        self._splice(self._as_slice(where), list(value) if isinstance(where, slice) else [value])

    def __delitem__(self, where: Any) -> None:
        self._splice(self._as_slice(where), [])

    def __iadd__(self, values: Iterable[Value]) -> Self:  # type: ignore[misc]
        self.extend(values)
        return self

    def extend(self, values: Iterable[Value]) -> None:
        self._splice(slice(len(self._node.types), None), list(values))

    def append(self, value: Value) -> None:
        self.extend([value])

    def insert(self, index: SupportsIndex, value: Value) -> None:
        self._splice(slice(index, index), [value])

    def pop(self, index: SupportsIndex = -1) -> Value:
        (value,) = self._node.values[self._as_slice(index)]
        del self[index]
        return value

    def clear(self) -> None:
        del self[:]

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise self._node.error("a value's place is its meaning, so change values by index, or all with `set`")

    remove = reverse = sort = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy or a pickle is a plain list, with no tie to the document.
        return list, (list(self),)

    def _as_slice(self, where: Any) -> slice:
        if isinstance(where, slice):
            return where
        count = len(self._node.types)
        try:
            position = range(count)[where]
        except (IndexError, TypeError):
            raise self._node.error(f"there is no value {where!r}; the node has {count}") from None
        return slice(position, position + 1)

    def _splice(self, where: slice, new: list[Value]) -> None:
        self._node._splice(where, new)
        list.__init__(self, self._node.content().values)
