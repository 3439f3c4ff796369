"""Properties that are stated more than once, with different values."""

from collections.abc import Iterator
from functools import partial

from ...codec.schema import PROPERTY_HEADS
from ...progress import tracked
from ...scene.properties import own_values, properties_of
from ...tree.display import summary
from ...tree.document import Document
from ...tree.loading.preload import with_repeats_below
from ..namesakes import drop_namesakes
from .faults import Fault

_OTHER_OWNERS = ("GlobalSettings", "Definitions/ObjectType/PropertyTemplate", "Documents/Document")


def repeat_faults(document: Document) -> Iterator[Fault]:
    owners = [node for path in _OTHER_OWNERS for node in document.find_all(path)]
    owners += [node for section in document.find_all("Objects") for node in with_repeats_below(section, PROPERTY_HEADS)]
    for owner in tracked(owners):
        for *others, last in properties_of(owner).values():
            if differing := [node for node in others if repr(own_values(node)) != repr(own_values(last))]:
                text = f"it is stated as {summary(differing[0], own=True)} and as {summary(last, own=True)}"
                yield Fault("repeated-property", last, text, partial(drop_namesakes, last))
