"""Removing what says who made a file, where and when."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tool import Changes, Tool

if TYPE_CHECKING:
    from ...tree.document import Document, PathLike


@Tool(example="scrub hero.fbx", label="Scrub")
def scrub(document: Document, *, destination: PathLike | None = None) -> Changes:
    """Remove user names, machine paths, authors and timestamps.

    Textures keep a relative path if it is harmless, and otherwise their file's name.
    """
    from .scrubbing import scrub_document

    return Changes(notes=scrub_document(document, destination))
