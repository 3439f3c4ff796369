"""Another encoding or version."""

from ..errors import FbxError, require
from ..tree.document import Document
from ..tree.journal import Changes
from ..tree.old_settings import adopt_settings
from .calls import recorded_edit


def convert(document: Document, *, to: str | None = None, version: int | None = None) -> Changes:
    """Choose the encoding or version that the document is saved in from now on."""
    require(document, Document, "the document")
    check_request(to, version)
    with recorded_edit(document, "Convert", ("convert", {"to": to, "version": version})) as changes:
        document.set_format(to, version)
        notes = [] if document.encoding == "json" else adopt_settings(document)
    return Changes(changes, notes)


def check_request(to: str | None, version: int | None) -> None:
    if to is None and version is None:
        raise FbxError("say what to convert to: binary, ascii or json, or a version")
