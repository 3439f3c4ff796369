"""Parts of a tree, in the form the codec writes."""

from ..codec.records import Draft, Entry, Removed
from ..progress import tracked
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


def snapshot(node: Node) -> Draft:
    """The node and all below it, with no tie to its document."""
    children: list[Entry] = [snapshot(child) for child in tracked(node.children)]
    return Draft(None, node.name, node._content(), children if children or node._has_block() else None)


def _draft(node: Node) -> Draft:
    children = entries_of(node) if node._child_list and node._child_list.nodes else []
    keeps_empty_block = node._record is None and node._has_block()
    return Draft(
        node._record,
        node.name,
        node._edited,
        children if children or keeps_empty_block else None,
    )
