"""What the viewport shows of the active file, kept up with its edits."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ...errors import FbxError
from ...scene.animation.takes import Take
from ...tree.document import Document
from ...tree.node import Node
from ..jobs import Deferred, Jobs, without_file
from .picture import Frames, Marks, MeshParts, Picture


class Viewer:
    """After an edit the old picture stays until the new one is made, so that nothing flickers."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.document = document
        self.picture: Picture | None = None
        self.take: Take | None = None
        self.frames: Frames | None = None
        self.problem = ""
        self.selected: Marks | None = None
        self.lit: Marks | None = None
        self._jobs = jobs
        self._revision = document.revision
        self.take_name = ""
        self._spots: Sequence[MeshParts] = ()
        self._selected_nodes: list[Node] = []
        self._next = self._deferred()

    @property
    def is_current(self) -> bool:
        """Whether the picture shows the document as it is, and nothing is editing that."""
        is_newest = self.picture is not None and self.picture is self._next.peek()
        return is_newest and self._revision == self.document.revision and not self._jobs.foreground

    @property
    def status(self) -> list[str]:
        """What the user should know about the picture."""
        picture = self.picture
        if self.problem:
            return [f"It cannot be shown: {self.problem}"]
        if self._next.is_stopped:
            return ["Drawing was cancelled. Switch the file off and on to try again."]
        if picture is None:
            return [f"{self._next.label}..."]
        lines = {
            f"{self.take_name}, frame {picture.frame}": self.take and picture.take == self.take,
            "It has no mesh and no bone.": picture.box is None,
            "Dense meshes are drawn with fewer triangles.": picture.meshes.is_simplified,
        }
        return [line for line, holds in lines.items() if holds]

    def show_take(self, take: Take | None) -> None:
        """None is the rest pose."""
        self.take, self.take_name, self.frames = take, take.name if take else "", None
        with suppress(FbxError):  # making the picture fails in the same way, and that is reported
            self.frames = Frames.of(take) if take else None
        self.stop()
        self._next = self._deferred()

    def light_up(self, spots: Sequence[MeshParts]) -> None:
        self._follow_edits()
        self._spots, self.lit = spots, None

    def update(self, frame: int, selected: Sequence[Node]) -> None:
        """Call before drawing. What takes long goes on as a job."""
        if self._jobs.foreground:
            return
        self._follow_edits()
        picture, self.problem = self._next.get(), self._next.problem
        if self.problem or (picture and picture is not self.picture):
            self.picture, self.selected, self.lit = picture, None, None
        if not picture:
            return
        try:
            picture.go_to(frame)
            if self.selected is None or list(selected) != self._selected_nodes:
                self.selected, self._selected_nodes = picture.selection(selected), list(selected)
            self.lit = self.lit or picture.spots(self._spots)
        except FbxError as error:
            self.problem = without_file(error)

    def stop(self) -> None:
        self._next.reset()

    def _follow_edits(self) -> None:
        if self._revision != self.document.revision:
            self._revision, self._spots = self.document.revision, ()
            self.show_take(self.take and self._successor_of(self.take))

    def _successor_of(self, take: Take) -> Take | None:
        """The same take, if it was renamed, or else one that has taken its place."""
        takes = list(self.document.scene.takes)
        same = [one for one in takes if one.node is take.node] or [one for one in takes if one.name == self.take_name]
        return same[0] if same else None

    def _deferred(self) -> Deferred[Picture]:
        cuts = self.picture.meshes.cuts if self.picture else None
        return Deferred(self._jobs, "Drawing the file", partial(Picture, self.document, self.take, cuts))
