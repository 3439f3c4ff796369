"""Parts of a tree, in the form the codec writes."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from ...codec.records import Content, Draft, Entry, Output, Removed, Splice, StoredBlock, draft_from
from ...progress import tracked
from ..loading.collector import collector_paused
from ..node import Node

if TYPE_CHECKING:
    from ..document import Document

_EXACT_CODES = "ILD"  # whose bytes come back from their values, even a NaN's


def rendered(document: Document) -> Output:
    """In the encoding that it was read in. Most edits change only numbers, and need no draft of all above them."""
    source = document._source
    if not source.splices_edits:
        return source.render(all_entries(document), [])
    with collector_paused():
        touched = list(document._touched)
        stored = [node for node in touched if node._table.records[node._row]]
        overwrites = {node: splice for node in tracked(stored) if (splice := _overwrite(node))}
        drafted = _with_ancestors([node for node in touched if node not in overwrites])
        splices = [splice for node, splice in overwrites.items() if node not in drafted]
        return source.render(_entries_of(document._root, drafted, whole=False), splices)


def all_entries(document: Document) -> list[Entry]:
    return _entries_of(document._root, _with_ancestors(list(document._touched)), whole=True)


def snapshot(node: Node, content_of: Callable[[Node], Content] = Node.content) -> Draft:
    """The node and all below it, with no tie to its document."""
    children: list[Entry] = [snapshot(child, content_of) for child in tracked(node.children)]
    return Draft(None, node.name, content_of(node), children if children or node._has_block() else None)


def stored_blocks(nodes: list[Node], target: Document) -> dict[Node, StoredBlock]:
    """Of those nodes of one large section whose bytes suit the other document. A damaged array raises."""
    section = nodes[0].holder if nodes else None
    if not (section and section._record and (source := section.document._source).shares_layout(target._source)):
        return {}
    if not (index := source.index(section._record)):
        return {}
    start, end, starts = *section._record[2:], index.starts
    blocks = {
        node: StoredBlock(source, record, starts)
        for node in nodes
        if not node._dirty and (record := node._table.records[node._row]) and start <= record[2] < record[3] <= end
    }
    source.check_arrays(index, [block.record for block in blocks.values()])
    return blocks


def _overwrite(node: Node) -> Splice | None:
    table, row, new, state = node._table, node._row, node._edited, node._state
    record, old = table.records[row], table.decoded[row]
    if not (record and old and new and state and state.present and state.name == record[0]):
        return None
    (before, types, guessed), (after, new_types, _) = old, new
    first = _first_number(types)
    if first is None or guessed or types != new_types or before[:first] != after[:first]:
        return None
    return table.document._source.overwrite(record, before[first:], after[first:], types[first:])


@lru_cache(maxsize=256)
def _first_number(types: str) -> int | None:
    """None unless there are only strings before it, and only numbers after it."""
    numbers = types.lstrip("S")
    return len(types) - len(numbers) if numbers and not numbers.strip(_EXACT_CODES) else None


def _with_ancestors(nodes: list[Node]) -> dict[Node, bool]:
    """For each, whether another of them is below it."""
    found = dict.fromkeys(nodes, False)
    # The nodes of one table have one parent, unless it is that of a whole section.
    for node in {node if node._table.section else node._table: node for node in nodes}.values():
        parent = node._parent
        while parent and not found.get(parent):
            found[parent], parent = True, parent._parent
    return found


def _entries_of(parent: Node, drafted: dict[Node, bool], whole: bool) -> list[Entry]:
    """Unless `whole`, a run of untouched neighbours below the top level is given by its first and its last."""
    entries: list[Entry] = []
    for is_drafted, group in groupby(parent._children().nodes, drafted.__contains__):
        nodes = list(group)
        if not (is_drafted or whole) and parent._record:
            del nodes[1:-1]
        for node in nodes:
            record, state = node._table.records[node._row], node._state
            if record and not (is_drafted and node._is_present()):
                entries.append(Removed(record) if is_drafted else record)
            elif record:
                children = _entries_of(node, drafted, whole) if drafted[node] else None
                entries.append(Draft(record, node.name, node._edited, children or None))
            elif state and state.present:
                name, block = state.name, state.block
                if drafted.get(node) or (whole and isinstance(block, StoredBlock)):
                    children = _entries_of(node, drafted, whole)
                    entries.append(Draft(None, name, node._edited, children if children or block else None))
                elif isinstance(block, StoredBlock):
                    entries.append(draft_from((None, name, node._edited, None, block)))
                else:
                    entries.append(draft_from((None, name, node._edited, [] if block else None, None)))
    return entries
