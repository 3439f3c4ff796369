"""The edited part of a tree, in the form the codec writes."""

from ..codec.records import Draft, Entry, Removed
from .node import Node


def entries_of(parent: Node) -> list[Entry]:
    entries: list[Entry] = []
    for node in parent._children().nodes:
        if node._record and not node._dirty:
            entries.append(node._record)
        elif node._is_present():
            entries.append(_draft(node))
        elif node._record:
            entries.append(Removed(node._record))
    return entries


def _draft(node: Node) -> Draft:
    children = entries_of(node) if node._child_list and node._child_list.nodes else []
    keeps_empty_block = node._record is None and node._has_block()
    return Draft(
        node._record,
        node._name,
        node._current_state().content,
        children if children or keeps_empty_block else None,
    )
