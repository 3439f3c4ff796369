"""The files that are open in Blender, and what is selected in each."""

from ..errors import FbxError
from ..escapes import printable
from ..scene.properties import element_count
from ..tools.info import Info, info
from ..tree.document import Document, load
from ..tree.files import identity
from ..tree.node import Node
from .fields import Field, enter, fields_of
from .rows import Item, Outline

_MOST_UNEDITED_FILES = 8  # a script that opens thousands must not keep them all in memory


def _without_file(error: FbxError) -> str:
    return str(FbxError(error.cause, place=error.place))


class OpenFile:
    """A document with its outline and selection. Damage becomes text to show, so drawing cannot fail."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.outline = Outline(document)
        self.selected: Item | None = None
        self.first_field = 0
        self.selected_index = -1
        self.path = ""
        self.fields: list[Field] = []
        self.field_count = 0
        self.problem = ""  # why the selected node cannot be shown, or the last entry was refused
        self._summary: Info | str | None = None

    @property
    def name(self) -> str:
        return printable(self.document.path.name) if self.document.path else ""

    @property
    def node(self) -> Node | None:
        return self.selected if isinstance(self.selected, Node) and self.selected.exists else None

    @property
    def summary(self) -> Info | str:
        """Or why there is none. Left until it is drawn, which a headless script never does."""
        if self._summary is None:
            try:
                self._summary = info(self.document)
            except FbxError as error:
                self._summary = _without_file(error)
        return self._summary

    def refresh(self) -> None:
        """Call after the document has changed."""
        self._summary = None
        self.outline.refresh()
        self.select(self.selected, self.first_field)

    def select(self, item: Item | None, first_field: int = 0) -> None:
        self.selected, self.selected_index = item, self.outline.index_of(item)
        self.path, self.fields, self.field_count, self.problem = "", [], 0, ""
        if node := self.node:
            try:
                self.path, self.field_count = node.path, element_count(node)
                self.first_field = max(0, min(first_field, self.field_count - 1))
                self.fields = fields_of(node, self.first_field)
            except FbxError as error:
                self.problem = _without_file(error)

    def toggle(self, row_index: int) -> None:
        if 0 <= row_index < len(self.outline.rows):
            item = self.outline.rows[row_index].item
            self.outline.toggle(item)
            # Selecting it also keeps Blender's list from scrolling back to the row selected before.
            self.select(item)

    def go_to(self, path: str) -> None:
        try:
            node = self.document.find(path)
            if node is None:
                raise FbxError(f"no node matches `{path}`")
            self.outline.reveal(node)
            self.select(node)
        except FbxError as error:
            self.problem = printable(error.cause)

    def enter(self, position: int, text: str) -> None:
        if node := self.node:
            try:
                enter(node, position, text)
                self.refresh()
            except FbxError as error:
                self.problem = printable(error.cause)


class Workspace:
    def __init__(self) -> None:
        self.files: list[OpenFile] = []  # in the order they were last active

    @property
    def active(self) -> OpenFile | None:
        return self.files[-1] if self.files else None

    def activate(self, file: OpenFile) -> OpenFile:
        self.files = [other for other in self.files if other is not file] + [file]
        return file

    def open(self, path: str) -> OpenFile:
        """A file that is open with unsaved edits is only made active; otherwise it is read anew."""
        same = self._file_at(path)
        if same and same.document.modified:
            return self.activate(same)
        opened = OpenFile(load(path))
        unedited = [file for file in self.files if not file.document.modified and file is not same]
        dropped = [same, *unedited[: 1 - _MOST_UNEDITED_FILES]]
        self.files = [file for file in self.files if file not in dropped]
        return self.activate(opened)

    def close(self, file: OpenFile) -> None:
        self.files.remove(file)

    def save_as(self, file: OpenFile, path: str, force: bool) -> None:
        replaced = self._file_at(path)
        if replaced and replaced is not file and replaced.document.modified:
            raise FbxError("this file is open with unsaved edits; save or close it first", file=path)
        file.document.save_as(path, force=force)
        if replaced and replaced is not file:
            self.close(replaced)

    def _file_at(self, path: str) -> OpenFile | None:
        wanted = identity(path)
        return next(
            (file for file in self.files if file.document.path and identity(file.document.path) == wanted), None
        )
