"""The list that `Node.values` returns."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..codec.records import Value

if TYPE_CHECKING:
    from .node import Node


def _as_edit(method: Callable[..., Any]) -> Any:
    def edit(self: Values, *arguments: Any, **options: Any) -> Any:
        values = list(self._node._content().values)
        count = len(values)
        try:
            result = method(values, *arguments, **options)
        except IndexError:
            raise self._node.error(f"there is no such value; the node has {count}") from None
        if method is list.__setitem__ and len(values) == count:
            self._node._set_same_types(values)
        else:
            self._node.set(values)
        list.__init__(self, self._node._content().values)
        return self if result is values else result

    return edit


class Values(list[Value]):
    """A node's values as they were when asked for. Changing the list edits the node."""

    __slots__ = ("_node",)
    _node: Node

    __setitem__ = _as_edit(list.__setitem__)
    __delitem__ = _as_edit(list.__delitem__)
    __iadd__ = _as_edit(list.__iadd__)
    __imul__ = _as_edit(list.__imul__)
    append = _as_edit(list.append)
    extend = _as_edit(list.extend)
    insert = _as_edit(list.insert)
    pop = _as_edit(list.pop)
    remove = _as_edit(list.remove)
    clear = _as_edit(list.clear)
    reverse = _as_edit(list.reverse)
    sort = _as_edit(list.sort)

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy or a pickle is a plain list, with no tie to the document.
        return list, (list(self),)
