"""Removing what says who made a file, where and when."""

from ...tool import Changes, Document, PathLike, Tool


@Tool(example="scrub hero.fbx", label="Scrub")
def scrub(document: Document, *, destination: PathLike | None = None) -> Changes:
    """Remove user names, machine paths, authors and timestamps.

    A texture keeps its relative path if that gives nothing away, and otherwise only its file's name.
    """
    from .scrubbing import scrub_document

    return Changes(notes=scrub_document(document, destination))
