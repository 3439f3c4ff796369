"""A document with all that the sidebar shows of it. Whatever may take long is deferred, so drawing never waits."""

import os
from contextlib import suppress
from pathlib import Path

from ..errors import FbxError
from ..escapes import printable
from ..scene.media import textures_in
from ..scene.scene import Scene
from ..scene.settings import Clock
from ..tools.info import info
from ..tools.info.sizes import size_tables, sizes
from ..tools.measure import measure
from ..tools.takes import takes_in
from ..tree.document import Document, load
from ..tree.node import Node
from .browsing.navigation import NodeNumbers, NodeSearch, SelectionHistory
from .browsing.outline import Outline, node_of
from .browsing.trees import NodeTree, SceneTree
from .change_rows import ChangeList
from .checkup import Checkup
from .jobs import Deferred, Jobs
from .labels import Label, label_of, scene_label
from .pager import Pager
from .recovery import Recovery
from .selection import Selection

_MOST_CARRIED_OVER = 200  # selected nodes, from one view to the other


class OpenFile:
    def __init__(
        self, document: Document, jobs: Jobs, recovery_folder: Path | None = None, stamp: object = None
    ) -> None:
        self.document = document
        self.recovery = Recovery(document, recovery_folder)
        self.disk = DiskWatch(document, jobs, stamp)
        self.history = SelectionHistory()
        self.node_numbers = NodeNumbers()
        self.selection: Selection | None = None
        self.search: NodeSearch | None = None
        self.shows_scene = True
        self.problem = ""  # why the last entry was refused
        self.summary = Deferred(jobs, "Reading the file", lambda: info(document))
        self.sizes = Deferred(jobs, "Measuring the file", lambda: size_tables(sizes(document)), is_slow=True)
        self.measured = Deferred(jobs, "Measuring the scene", lambda: measure(document), is_slow=True)
        self.change_list = ChangeList(document)
        self.changes = Deferred(jobs, "Listing the changes", self.change_list.page)
        self.textures = Deferred(jobs, "Looking for the textures", lambda: textures_in(document), is_slow=True)
        self.checkup = Checkup(document, jobs)
        self.findings = self.checkup.findings
        self.takes = Deferred(jobs, "Reading the takes", lambda: takes_in(document), is_slow=True)
        self.pagers = {"textures": Pager(5), "takes": Pager(8), "findings": Pager(4)}
        self.pagers["changes"] = self.change_list.pager
        self.take_count = Deferred(jobs, "Counting the takes", lambda: len(document.scene.takes))
        self.counts: dict[str, int] = {}  # as last shown on the tabs
        self.scene_tree = Deferred(jobs, "Arranging the scene", lambda: SceneTree(document))
        self._scene = Deferred(jobs, "Reading the connections", document.scene.read)
        self._jobs = jobs
        self._tree_outline = Outline(NodeTree(document))
        self._scene_outline: Outline | None = None
        self._clock: Clock | None = None
        self._revision = document.revision

    @classmethod
    def read(cls, path: str, jobs: Jobs, recovery_folder: Path | None) -> "OpenFile":
        """A damaged file opens too, if anything of it survives."""
        stamp = _stamp_of(path)
        document = load(path, damaged=True)
        if document.damage and not document.children:
            raise FbxError(document.damage[0].text, file=path, place=document.damage[0].place)
        return cls(document, jobs, recovery_folder, stamp)

    @property
    def name(self) -> str:
        return printable(self.document.path.name) if self.document.path else ""

    @property
    def node(self) -> Node | None:
        return self.selection.node if self.selection else None

    @property
    def selected(self) -> list[Node]:
        """All selected nodes, with the active one last."""
        outline = self._scene_outline if self.shows_scene else self._tree_outline
        others = map(node_of, list(outline.selected)[:-1] if outline else ())
        return [node for node in dict.fromkeys([*others, self.node]) if node and node.exists]

    @property
    def selected_models(self) -> list[Node]:
        owners = map(self.document.scene.object_of, self.selected)
        return list(dict.fromkeys(one.node for one in owners if one and one.kind == "Model"))

    @property
    def clock(self) -> Clock:
        if self._clock is None:
            self._clock = Clock()
            with suppress(FbxError):  # the summary says what is wrong with the header
                self._clock = self.document.scene.settings.clock
        return self._clock

    @property
    def scene(self) -> Deferred[Scene]:
        """The document's scene, once asking for objects and connections takes no time. An edit can undo that."""
        if self._scene.peek() and not self.document.scene.is_read:
            self._scene.reset()
        return self._scene

    @property
    def outline(self) -> Outline | None:
        """The rows on show: None until the scene is first arranged, and the old ones while it is arranged anew."""
        if not self.shows_scene:
            return self._tree_outline
        tree = self.scene_tree.get() if self.scene.get() else None
        outline = self._scene_outline
        if tree and outline is None:
            outline = self._scene_outline = Outline(tree)
            outline.unfold_below(None, outline.height)
            outline.reveal(self.node)
        elif tree and outline and isinstance(earlier := outline.tree, SceneTree) and earlier is not tree:
            tree.shows_helpers, tree.revealed, outline.tree = earlier.shows_helpers, earlier.revealed, tree
            outline.forget_removed()
            if outline.selected_index < 0:
                outline.reveal(self.node)
        return outline

    def follow_edits(self) -> None:
        """Call once the document may have changed."""
        if self._revision == self.document.revision or self._jobs.foreground:
            return
        self._revision, self._clock, self.problem = self.document.revision, None, ""
        self._reset_overviews()
        self.pagers["changes"].go_to(0)
        if not self._scene.peek():
            self._scene.reset()
        if not ((tree := self.scene_tree.peek()) and tree.is_current):
            self.scene_tree.reset()
        if self.search:
            self.search.after_edit()
        self._tree_outline.forget_removed()
        if self.selection:
            self.selection.reset()
            if not self.selection.node.exists:
                self.go_to(None)  # with another node selected, a second click on Delete would take that too

    def resume_from(self, earlier: "OpenFile") -> None:
        """Take over from an opening of the same file, whose edits the user has discarded."""
        self.shows_scene = earlier.shows_scene
        self.recovery.look_for_offers()

    def after_save(self) -> None:
        self.disk.settle()
        self._reset_overviews()  # textures are looked for from its folder, which may be another now
        self.recovery.forget()
        self.recovery.look_for_offers()

    def stop(self) -> None:
        """End all work on this file."""
        self._select(None)
        self.forget_search()
        self.disk.settle()
        self._reset_overviews()
        self._scene.reset()
        self.scene_tree.reset()

    def label(self, outline: Outline, index: int) -> Label:
        item, _, size = outline.rows[index]
        if (node := outline.node_at(index)) is None:
            return Label(f"{item.start:,} to {item.start + size - 1:,}", "THREE_DOTS")
        if isinstance(outline.tree, SceneTree):
            return scene_label(node, outline.tree.note_on(item))
        if node.name in ("C", "Connect"):
            self.scene.get()  # for the names of its ends
        return label_of(node, self.clock)

    def show_scene(self, shown: bool) -> None:
        """What has no row in the scene cannot stay selected there."""
        if shown == self.shows_scene:
            return
        nodes, self.shows_scene = self.selected, shown
        self.go_to(None)
        for node in nodes[-_MOST_CARRIED_OVER:]:
            if not shown or self.document.scene.object_of(node):
                self.go_to(node, extend=True)

    def show_helpers(self, shown: bool) -> None:
        if (outline := self.outline) and isinstance(outline.tree, SceneTree):
            outline.tree.shows_helpers = shown
            outline.tree.revealed.clear()
            outline.refresh()
            outline.scroll_to(outline.top)
            outline.reveal(self.node)

    def select_row(self, index: int, extend: bool = False, as_range: bool = False) -> None:
        if (outline := self.outline) and 0 <= index < len(outline.rows):
            outline.select(index, extend, as_range)
            outline.show_active()
            self._select(node_of(outline.active))

    def go_to(self, node: Node | None, extend: bool = False) -> None:
        """Select the node and reveal it: in the raw tree if it is no part of the scene.

        With `extend` it joins the selection, or leaves it if it was in it.
        """
        if node and self.document.scene.object_of(node) is None:
            self.show_scene(False)
        is_leaving = extend and node in self.selected
        if outline := self.outline:
            outline.reveal(node, extend)
        self._select(node_of(outline.active) if outline and is_leaving else node)

    def start_search(self, text: str) -> NodeSearch:
        """The slow part of a search; `adopt_search` shows the result."""
        return NodeSearch(self.document, text, self._jobs, self.shows_scene)

    def adopt_search(self, search: NodeSearch) -> None:
        self.forget_search()
        self.search = search
        if search.hits:
            self.go_to(search.hits[0])

    def forget_search(self) -> None:
        if self.search:
            self.search.count.reset()
        self.search = None

    def pager(self, name: str) -> Pager:
        return self.pagers.get(name) or (self.selection.pagers[name] if self.selection else Pager(1))

    def _reset_overviews(self) -> None:
        for deferred in self.summary, self.sizes, self.measured, self.changes, self.textures, self.takes, self.findings:
            deferred.reset()
        self.take_count.reset()

    def _select(self, node: Node | None) -> None:
        if node is self.node:
            return
        if self.selection:
            self.selection.reset()
        self.selection, self.problem = Selection(node, self._jobs) if node else None, ""
        if node:
            self.history.visit(node)


class DiskWatch:
    """Notices another program's change to the file. Bytes are compared only if its size, times or identity moved."""

    def __init__(self, document: Document, jobs: Jobs, stamp: object) -> None:
        """`stamp` is from before the file was read."""
        self._document = document
        self._stamp = stamp
        self._comparison = Deferred(jobs, "Checking the file on disk", document.changed_on_disk)
        self._is_due = False

    @property
    def has_changed(self) -> bool:
        """A comparison that was cancelled counts as a change."""
        return self._is_due and bool(self._comparison.get() or self._comparison.is_stopped)

    def look(self) -> bool:
        """Whether the file's size, times or identity have moved since the last look."""
        stamp = _stamp_of(self._document.path)
        if stamp == self._stamp:
            return False
        self._stamp, self._is_due = stamp, True
        self._comparison.reset()
        return True

    def settle(self) -> None:
        """Take the file as unchanged: the document has just written it, or is being closed."""
        self._stamp, self._is_due = _stamp_of(self._document.path), False
        self._comparison.reset()


def _stamp_of(path: str | os.PathLike[str] | None) -> object:
    with suppress(OSError, ValueError):
        if path is not None:
            status = os.stat(path)
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return None
