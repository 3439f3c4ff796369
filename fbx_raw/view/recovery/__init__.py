"""Keeping unsaved edits on disk, so that they can be offered again after a quit or a crash."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from ...errors import FbxError, describe_failure
from ...tree.display import counted
from ...tree.document import Document
from ...tree.journal import Change
from ...tree.saving import files
from ...tree.saving.unsaved import apply_edits, unsaved_edits
from . import edits_file
from .edits_file import StoredEdits


class Offer(NamedTuple):
    """Edits that an earlier opening of the file left."""

    path: Path
    stored: StoredEdits | None
    problem: str = ""  # why they cannot be read


class Recovery:
    """The stored edits of one open file, and the earlier ones on offer for it.

    Every opening writes a file of its own, so neither new edits nor a second Blender overwrite an offer.
    """

    def __init__(self, document: Document, folder: Path | None) -> None:
        self.problem = ""  # why the edits could not be kept
        self._document = document
        self._folder = folder
        self._own_file: Path | None = None
        self._kept_state: object = None
        self._offers: list[Offer] = []
        self.look_for_offers()

    @property
    def offer(self) -> Offer | None:
        """The newest offer."""
        return self._offers[-1] if self._offers else None

    @property
    def can_restore(self) -> bool:
        stored = self.offer and self.offer.stored
        return bool(stored and stored.digest == self._document.saved_digest())

    def describe_offer(self) -> str:
        offer = self.offer
        if offer is None:
            return ""
        if offer.stored is None:
            return f"Earlier unsaved edits cannot be restored: {offer.problem}."
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(offer.stored.time))
        found = f"Found unsaved edits to {counted(len(offer.stored.edits), 'node')} from {when}"
        return f"{found}." if self.can_restore else f"{found}, but the file has changed since, so they no longer fit."

    def restore(self) -> list[Change]:
        """Make the offered edits again. Their file is then the one that `keep` writes."""
        if not (self.offer and self.offer.stored and self.can_restore):
            raise FbxError("there are no unsaved edits that fit this file")
        if self._document.modified:
            raise FbxError("the earlier edits could clash with your new ones; undo those or reload first")
        changes = apply_edits(self._document, self.offer.stored.edits, "Restore Edits")
        self.forget()
        self._own_file = self._offers.pop().path
        return changes

    def discard_offer(self) -> None:
        if self._offers:
            self._offers[-1].path.unlink(missing_ok=True)
            self._offers.pop()

    def look_for_offers(self) -> None:
        self._offers = [_read_offer(path) for path in self._files_for_document() if path != self._own_file]
        if self._offers:
            self._document.saved_digest()  # now, rather than in a redraw

    def keep(self) -> None:
        """Bring the stored edits up to date with the document."""
        document = self._document
        state = (document.revision, document.modified, document.path)
        # A second Blender is offered this file too, and may have discarded it.
        is_kept = state == self._kept_state and (self._own_file is None or self._own_file.exists())
        if (is_kept and not self.problem) or self._folder is None or document.path is None:
            return
        self._kept_state, self.problem = state, ""
        try:
            edits = unsaved_edits(document) if document.modified else []
            if not edits:
                self.forget()
                return
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._own_file = self._own_file or self._folder / f"{self._prefix()}-{time.time_ns():020}.edits"
            stored = StoredEdits(str(document.path), document.saved_digest(), time.time(), edits)
            files.replace(self._own_file, edits_file.encode(stored), source=document.path)
        except (FbxError, OSError) as error:
            self.problem = f"Edits would not survive a crash: {describe_failure(error)}"

    def forget(self) -> None:
        """Delete this opening's stored edits."""
        if self._own_file:
            self._own_file.unlink(missing_ok=True)
        self._own_file = None

    def _files_for_document(self) -> list[Path]:
        if self._folder is None or self._document.path is None or not self._folder.is_dir():
            return []
        return sorted(self._folder.glob(f"{self._prefix()}-*.edits"))

    def _prefix(self) -> str:
        import hashlib

        path = os.path.normcase(os.path.realpath(str(self._document.path)))
        return hashlib.sha256(os.fsencode(path)).hexdigest()[:24]


def _read_offer(path: Path) -> Offer:
    try:
        return Offer(path, edits_file.decode(files.read(path)))
    except FbxError as error:
        return Offer(path, None, error.cause)
