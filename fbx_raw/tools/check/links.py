"""Ids, connections and counts."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from ...codec.types import same_content
from ...progress import tracked
from ...scene.editing.definitions import ESSENTIAL_KINDS, define_all, true_counts, undefined_objects
from ...scene.graph import ROOTS, Graph
from ...scene.objects import (
    FIRST_VERSION_WITH_IDS,
    FIRST_VERSION_WITH_OBJECTS,
    Identity,
    identity_of,
    name_of,
    subclass_of,
)
from ...tree.display import counted
from ...tree.document import Document
from ...tree.node import Node
from .faults import Fault

_MOST_NAMED = 5


def link_faults(document: Document, graph: Graph) -> Iterator[Fault]:
    has_twins = False
    for node, identity in graph.identities.items() if graph.has_twins else ():
        first = graph.objects[identity]
        if first is not node and _have_same_content(first, node):
            yield Fault("repeated-object", node, "it is stored more than once")
        elif first is not node and (
            isinstance(identity, int) or len({link[1:] for link in graph.citing(identity)}) > 1
        ):
            has_twins = True
            yield Fault("duplicate-id", node, f"it shares {identity} with {first.path}")
    # Connections may also lead to these, though they are no objects.
    others = document.find_all("Documents/Document")
    others += document.find_all("Objects/Model/NodeAttributeName") if document.version < FIRST_VERSION_WITH_IDS else []
    cited = graph.cited.difference(graph.objects, ROOTS, map(identity_of, others))
    dangling = {link.node: identity for identity in sorted(cited, key=str) for link in graph.citing(identity)}
    for node, identity in dangling.items():
        if node.name != "Children":
            # With twins about, it may be the only clue to the id that one of them should have.
            yield Fault(
                "dangling-connection", node, f"no object is known as {identity}", None if has_twins else node.remove
            )
    yield from _cycles(graph)
    yield from _unclear_ties(graph)
    yield from list(_missing_sections(document)) or list(_undefined_kinds(document)) or _wrong_counts(document)


def _cycles(graph: Graph) -> Iterator[Fault]:
    """Among objects of one kind. Through a skin, a bone may well be connected to its own child."""
    parents: dict[Identity, list[Identity]] = {}
    kinds = {identity: node.name for identity, node in graph.objects.items()}
    for _, child, above, child_property, parent_property in tracked(list(graph.links)):
        if not (child_property or parent_property) and kinds.get(child, "") == kinds.get(above):
            parents.setdefault(child, []).append(above)
    done: set[Identity] = set()
    for start in parents:
        trail = {} if start in done else {start: iter(parents[start])}
        while trail:
            last = next(reversed(trail))
            parent = next(trail[last], None)
            if parent is None:
                done.add(last)
                trail.popitem()
            elif parent in trail:
                through = "" if parent == last else f", by way of {name_of(graph.objects[last])}"
                yield Fault("parent-cycle", graph.objects[parent], f"it is its own parent{through}")
            elif parent in parents and parent not in done:
                trail[parent] = iter(parents[parent])


def _unclear_ties(graph: Graph) -> Iterator[Fault]:
    def is_model(identity: Identity) -> bool:
        return identity in ROOTS or (identity in graph.objects and graph.objects[identity].name == "Model")

    for node in tracked(list(graph.objects.values())):
        if node.name == "Model" and len(links := graph.outgoing(node)) > 1:
            parents = {link.parent for link in links if not any(link[3:]) and is_model(link.parent)}
            if len(parents) > 1:
                yield Fault("several-parents", node, f"it has {len(parents)} parents")
        is_cluster = node.name == "Deformer" and subclass_of(node) == "Cluster"
        if is_cluster and not any(is_model(link.child) for link in graph.incoming(node)):
            yield Fault("loose-cluster", node, "no bone is connected to it")


def _have_same_content(first: Node, second: Node) -> bool:
    return all(
        one and other and one.name == other.name and same_content(one.content(), other.content())
        for one, other in zip_longest([first, *first.walk()], [second, *second.walk()])
    )


def _missing_sections(document: Document) -> Iterator[Fault]:
    if document.version >= FIRST_VERSION_WITH_OBJECTS and not document.damage:
        for section, sign in ("Objects", "Definitions/ObjectType[Model]"), ("Connections", "Objects/Model"):
            if not document.find(section) and document.find(sign):
                text = f"it has no {section}, as if it were cut short"
                yield Fault("missing-section", None, text, place="its end", is_lost=section == "Connections")


def _undefined_kinds(document: Document) -> Iterator[Fault]:
    by_code: dict[str, list[str]] = {}
    for kind, nodes in undefined_objects(document).items():
        # Only before version 7000 are the settings an object, and dropped like one.
        code = "undefined-kind" if kind.startswith((*ESSENTIAL_KINDS, "GlobalSettings")) else "undefined-extra"
        by_code.setdefault(code, []).append(f"{len(nodes):,} {kind}")
    for code, kinds in by_code.items():
        text = f"there is no ObjectType in Definitions for {', '.join(kinds[:_MOST_NAMED])}"
        yield Fault(code, document.find("Definitions"), text, partial(define_all, document))


def _wrong_counts(document: Document) -> Iterator[Fault]:
    wrong = {node: count for node, count in true_counts(document).items() if node.values != [count]}
    if wrong:
        texts = [
            f"{node.parent.values[0] if node.parent and node.parent.values else 'all'} {node.values[0]} for {count}"
            for node, count in wrong.items()
        ]
        text = f"{counted(len(wrong), 'count')} wrong: {', '.join(texts[:_MOST_NAMED])}"
        yield Fault("definition-count", next(iter(wrong)), text, partial(define_all, document))
