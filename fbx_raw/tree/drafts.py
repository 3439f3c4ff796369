"""Parts of a tree, in the form the codec writes."""

from itertools import groupby
from operator import attrgetter

from ..codec.records import Draft, Entry, Removed
from ..progress import tracked
from .node import Node

_IS_DIRTY, _RECORD = attrgetter("_dirty"), attrgetter("_record")


def entries_of(parent: Node, whole: bool = True) -> list[Entry]:
    """Unless `whole`, a run of untouched neighbours below the top level is given by its first and its last."""
    entries: list[Entry] = []
    for is_dirty, group in groupby(parent._children().nodes, _IS_DIRTY):
        nodes = list(group)
        if not is_dirty:
            nodes[1:-1] = nodes[1:-1] if whole or parent._shelf.holder is None else ()
            entries += filter(None, map(_RECORD, nodes))
            continue
        for node in nodes:
            if node._state is None or node._state.present:
                entries.append(_draft(node, whole))
            elif record := node._record:
                entries.append(Removed(record))
    return entries


def snapshot(node: Node) -> Draft:
    """The node and all below it, with no tie to its document."""
    children: list[Entry] = [snapshot(child) for child in tracked(node.children)]
    return Draft(None, node.name, node._content(), children if children or node._has_block() else None)


def _draft(node: Node, whole: bool) -> Draft:
    record, children = node._record, entries_of(node, whole) if node._child_list else []
    has_block = children or (record is None and node._has_block())
    return tuple.__new__(Draft, (record, node.name, node._edited, children if has_block else None))
