"""Properties that are stated more than once, with different values."""

from collections.abc import Iterator
from functools import partial

from ...progress import tracked
from ...scene.objects import objects_in
from ...scene.properties import own_values, properties_of, property_lists
from ...tree.display import summary
from ...tree.document import Document
from ...tree.node import Node
from ...tree.quick import child_contents
from ..namesakes import drop_namesakes
from .faults import Fault

_OTHER_OWNERS = ("GlobalSettings", "Definitions/ObjectType/PropertyTemplate", "Documents/Document")


def repeat_faults(document: Document) -> Iterator[Fault]:
    owners = [node for path in _OTHER_OWNERS for node in document.find_all(path)] + objects_in(document)
    for owner in filter(_may_repeat, tracked(owners)):
        for *others, last in properties_of(owner).values():
            if differing := [node for node in others if repr(own_values(node)) != repr(own_values(last))]:
                text = f"it is stated as {summary(differing[0], own=True)} and as {summary(last, own=True)}"
                yield Fault("repeated-property", last, text, partial(drop_namesakes, last))


def _may_repeat(owner: Node) -> bool:
    """Without making a node for each property."""
    contents = [content for holder in property_lists(owner) for _, content in child_contents(holder)]
    return len({values[0] for values, types, _ in contents if types[:1] == "S"}) < len(contents)
