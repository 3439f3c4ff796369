"""Version 6000 and 6100 as version 7400. The new file is built beside the old one, which is only read."""

from ...codec.detect import open_source
from ...codec.new_file import new_binary_file
from ...codec.schema import UPGRADED_VERSION
from ...tree.document import Document
from ...tree.loading.collector import collector_paused
from ...tree.loading.preload import preload
from .graph import Graph
from .header import leading_sections
from .models import split_models
from .nodes import block
from .takes import upgrade_takes
from .textures import move_textures


def upgraded(document: Document) -> tuple[Document, list[str]]:
    """A binary document with no file of its own, and what could not be carried over."""
    for damage in document.damage[:1]:
        raise document.error(f"{damage.text}, so it cannot be upgraded as it is; see `check` and `repair`")
    with collector_paused():  # until the drafts are gone, so that it never has to go through them
        data, notes = _upgraded_bytes(document)
    return Document(open_source(data, document.error("").file)), notes


def _upgraded_bytes(document: Document) -> tuple[bytes, list[str]]:
    for path in "Objects/*", "Connections/*":  # a take's keys are read as columns instead
        preload(document.find_all(path))
    graph = Graph(document)
    move_textures(graph)
    split_models(graph)
    takes = upgrade_takes(graph)
    objects = graph.object_drafts()
    sections = [
        *leading_sections(graph, objects),
        block("Objects", objects),
        block("Connections", graph.connection_drafts()),
        takes,
    ]
    # Version 6 compresses nothing either, and zlib would take longer than all the rest on a large mesh.
    return new_binary_file([sections], UPGRADED_VERSION, deflates=False), graph.notes
