"""Removing what says who made a file, where and when."""

from ...tool import Changes, Document, PathLike, Tool


@Tool(example="scrub hero.fbx", label="Scrub")
def scrub(document: Document, *, destination: PathLike | None = None) -> Changes:
    """Remove user names, machine paths, authors and timestamps.

    Textures keep a relative path if it is harmless, and otherwise their file's name.
    """
    from .scrubbing import scrub_document

    return Changes(notes=scrub_document(document, destination))
