"""A document: the bytes of a file, and the edits made to them."""

import mmap
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, cast

from ..codec.detect import is_binary, mended_source, open_source
from ..codec.records import Content, Damage, Draft, Output, Value
from ..codec.schema import FIRST_VERSION_WITH_IDS
from ..codec.source import Source
from ..errors import DamageError, FbxError, require
from ..progress import listener, spans
from .display import counted
from .journal import Change, Journal, OpenStep, State, Step
from .loading.collector import note_source
from .loading.node_table import NodeTable, lone_node, nodes_of
from .lookup import query
from .lookup.children import ChildList, Watcher
from .node import Node
from .rollback import AllOrNothing, on_failure, settle
from .saving import backups, files
from .saving.drafts import rendered

if TYPE_CHECKING:
    from ..scene.scene import Scene
    from .loading.indexed_table import IndexedTable

PathLike: TypeAlias = str | os.PathLike[str]

SALVAGED = "salvaged"
REWRITTEN = "rewritten"
_HASHED_BYTES = 1 << 22
SMALLEST_MAPPED_BYTES = 1 << 27


class Document:
    """An open FBX file with its edits, which `load` or `loads` returns.

    A document holds the file's bytes, so the file on disk may change or go. Nothing is written until `save`.
    """

    def __init__(self, data: bytes | Source, path: PathLike | None = None) -> None:
        source = data if isinstance(data, Source) else open_source(data, None if path is None else os.fspath(path))
        note_source(source)
        self.notes: list[str] = []  # what the last save could not carry over exactly, or did besides
        self._revision = 0
        self._has_had_removals = False
        self._path = self._first_path = None if path is None else Path(path).absolute()
        self._saved_output: Output = [source.original]
        self._saved_digest = ""
        self._backup: Path | None = None
        self._keeps_backups_apart = False
        self._journal = Journal()
        self._scene: Scene | None = None
        self._tables: list[NodeTable] = []
        self._start_from(source)

    def _start_from(self, source: Source) -> None:
        self._source = source
        self._saved_change: Change | None = None
        self._saved_states: dict[Node, State] = {}  # of each node that was touched since its file was read or written
        self._indexed: dict[Node, IndexedTable] = {}
        self._touched: dict[Node, None] = {}  # every node that has ever been edited
        self.cache: dict[type, object] = {}  # what higher layers have worked out; they see to it that it is current
        self._root = lone_node(self, None)
        self._root._child_list = ChildList(nodes_of(self._root, source.top_level))
        self._second_list = self._root.children[source.main_count :]
        # These are outside the tree, but nodes so that the journal records their changes like any other.
        self._format = lone_node(self, None, "Format", Content((source.encoding, source.version), "SI"))
        self._comments = lone_node(self, None, "Comments", Content(("kept",), "S"))
        self._container = lone_node(self, None, "Container", Content(("faulty",), "S"))
        self._arrays = lone_node(self, None, "Arrays", Content(("as stored",), "S"))
        self._measured: tuple[int, Output] | None = None  # a revision's output, which a save is likely to need next

    def __repr__(self) -> str:
        return f"<Document {self._source.file or 'from bytes'}: FBX {self.version}, {self.encoding}>"

    @property
    def version(self) -> int:
        return int(self._format.values[1])

    @property
    def encoding(self) -> str:
        """`"binary"`, `"ascii"` or `"json"`."""
        return str(self._format.values[0])

    @property
    def is_converted(self) -> bool:
        """Whether it is saved in another encoding or version than it was read in."""
        return (self.encoding, self.version) != (self._source.encoding, self._source.version)

    @property
    def is_upgraded(self) -> bool:
        """Whether the nodes of a version 6 file have given way to those of version 7."""
        return self._source.version < FIRST_VERSION_WITH_IDS <= self.version

    @property
    def path(self) -> Path | None:
        """The file that `save()` writes."""
        return self._path

    @property
    def backup(self) -> Path | None:
        """Where saving has kept the previous file."""
        return self._backup

    @property
    def stored_size(self) -> int:
        """The bytes of the file as it was opened."""
        return len(self._source.original)

    @property
    def damage(self) -> list[Damage]:
        """Unless this is empty, the nodes are only what survives of the file, and it cannot be saved."""
        return [] if self._container._edited else list(self._source.damage)

    @property
    def is_salvaged(self) -> bool:
        """Whether damaged parts of its file were given up, so that it has to be saved under another name."""
        return SALVAGED in self._container.values

    @property
    def children(self) -> list[Node]:
        return self._root.children

    @property
    def scene(self) -> "Scene":
        """The nodes as objects: models, meshes, materials, takes and their connections."""
        if self._scene is None:
            from ..scene.scene import Scene  # the one import from a higher layer

            self._scene = Scene(self)
        return self._scene

    @property
    def changes(self) -> list[Change]:
        """The edits in effect since the document was opened, oldest first."""
        return self._journal.changes

    @property
    def modified(self) -> bool:
        """Whether there are edits, or undone edits, that its file does not have yet."""
        return self._journal.latest is not self._saved_change

    @property
    def revision(self) -> int:
        """Goes up with every edit, undo and redo."""
        return self._revision

    @property
    def steps(self) -> list[Step]:
        """The changes in effect, grouped by what one undo takes back."""
        return self._journal.done

    @property
    def can_undo(self) -> bool:
        return bool(self._journal.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._journal.undone)

    def walk(self) -> Iterator[Node]:
        """Every node, in file order. Decodes no values."""
        return self._root.walk()

    def preload(self) -> None:
        """Decode every value now, on all cores."""
        from .loading.preload import preload

        preload([self._root])

    def find(self, path: str) -> Node | None:
        return self._root.find(path)

    def find_all(self, path: str) -> list[Node]:
        return self._root.find_all(path)

    def select(self, path: str, without_last: int = 0) -> Iterator[Node]:
        """As `find_all`, one node at a time."""
        return query.select(self._root, path, without_last)

    def search(self, text: str, *, match_case: bool = False) -> Iterator[Node]:
        """The nodes whose name or strings hold the text."""
        return query.containing(self._root, text, match_case)

    def marked_nodes(self, names: Sequence[str], marks: Sequence[bytes]) -> list[Node]:
        """At least the nodes of these names, those with a mark in their stored strings or raw data, and the edited."""
        return list(query.possibly_holding(self._root, names, marks))

    def watch(self, watcher: Watcher) -> None:
        """For the top-level nodes, as `Node.watch` does."""
        self._root.watch(watcher)

    def add(
        self, name: str, values: Sequence[Value] = (), types: str | None = None, *, index: int | None = None
    ) -> Node:
        """Insert a top-level node, as `Node.add` does."""
        return self._root.add(name, values, types, index=self._top_index(index))

    def add_text(self, text: str, *, index: int | None = None) -> list[Node]:
        """Insert top-level nodes, as `Node.add_text` does."""
        return self._root.add_text(text, index=self._top_index(index))

    def read_text(self, text: str) -> list[Draft]:
        return self._root.read_text(text)

    def add_drafts(self, drafts: Sequence[Draft], *, index: int | None = None) -> list[Node]:
        return self._root.add_drafts(drafts, index=self._top_index(index))

    def edit(self, label: str) -> AbstractContextManager[list[Change]]:
        """Make the edits in a `with` block one undo step, all or nothing. The list is filled when it ends."""
        return OpenStep(self._journal, label)

    def undo(self) -> bool:
        """Take back the last step; False if there is none."""
        return self._journal.undo()

    def retract(self) -> None:
        """Take back the last step for good, to replace it with another."""
        if self._journal.undo():
            self._journal.undone.pop()

    def redo(self) -> bool:
        return self._journal.redo()

    def drop_comments(self) -> None:
        """Save a text file without its comments, apart from the SDK's headings."""
        if self._source.has_comments() or self._source.is_mistaken_for_binary(self._render_as_read):
            self._comments.set(["dropped"])

    def compress_arrays(self) -> None:
        """From now on, save each array of a binary file in the fewest bytes. No change, if none would shrink."""
        from ..codec.compressing import with_compressed_arrays

        plain = self._render()
        if not self._arrays._edited and (output := with_compressed_arrays(plain, self._source)) is not plain:
            self._arrays.set(["compressed"])
            self._keep(output)

    def written_size(self) -> int:
        """Of the file that saving would write."""
        return sum(map(len, self._keep(self._render())))

    @property
    def keeps_backups_apart(self) -> bool:
        return self._keeps_backups_apart

    def keep_backups_apart(self) -> None:
        """From now on, saving leaves no backup in the file's folder, since those hold what was made private."""
        on_failure(partial(setattr, self, "_keeps_backups_apart", self._keeps_backups_apart))
        self._keeps_backups_apart = True

    def copy(self) -> "Document":
        """With the edits made, and no file of its own."""
        self._refuse_damage()
        copy = self._reopened()
        copy.set_format(self.encoding, self.version)
        return copy

    def as_written(self) -> tuple["Document", int]:
        """A document whose nodes have the sizes that this one's edits give them, and its whole size."""
        written = self._reopened() if self._has_edits() else self
        return written, len(written._source.data)

    def set_format(self, encoding: str | None, version: int | None) -> list[str]:
        """Changes the nodes too, where the new version has other objects. Returns what that could not carry over."""
        from .saving.conversion import set_format

        return set_format(self, encoding, version)

    def save(
        self,
        path: PathLike | None = None,
        *,
        encoding: str | None = None,
        version: int | None = None,
        backup: bool = True,
        force: bool = False,
    ) -> None:
        """Write the document's own file, or a copy at `path`.

        `force` overwrites the own file even though another program changed it since it was opened.
        """
        if path is not None and not self._is_own_file(path := files.with_home(path)):
            self._save_elsewhere(path, encoding, version)
        elif self._path is None:
            raise FbxError("this document was made from bytes, so it needs a path to be saved to")
        elif encoding is None and version is None:
            self._save_in_place(self._path, backup, force)
        else:
            with self.edit("Convert"):
                notes = self.set_format(encoding, version)
                self._save_in_place(self._path, backup, force)
            self.notes[:0] = notes

    def rehearse_save(self, path: PathLike | None = None, *, makes_folder: bool = False) -> None:
        """Raise what `save` would, as far as that is known without writing, and leave its `notes`."""
        is_own = path is None or self._is_own_file(path)
        target = self._path if is_own else path
        assert target is not None
        if is_own:
            self._render_in_place(Path(target))
        else:
            self._check_ending(target, None)
            self._render()
        if self.modified or not is_own:
            files.check_writable(target, makes_folder)
        file = files.real_path(target)
        if self._keeps_backups_apart and (earlier := backups.backups_beside(file)):
            self.notes.append(f"would move {counted(len(earlier), 'earlier backup')} to {backups.private_folder(file)}")

    def _render_in_place(self, path: Path) -> Output:
        if (self.encoding == "json") != (self._source.encoding == "json") and (self.encoding == "json") != is_json_path(
            path
        ):
            raise self.error(f"as {self.encoding} it would no longer be what its name says; save it under another")
        output = self._render()
        if path == self._first_path and self.is_salvaged:
            raise self.error("what was salvaged lacks parts of this file, so save it under another name")
        return output

    def _save_in_place(self, path: Path, backup: bool, force: bool) -> None:
        output = self._render_in_place(path)
        with self._saving(path) as backup_folder:
            saved = files.update(
                path,
                output if self.modified else None,
                expected=self._saved_output,
                force=force,
                backups_in=backup_folder if backup else None,
                has_backup=self._backup is not None and self._backup.parent == backup_folder,
            )
        self._backup = saved or (self._backup if self._backup and self._backup.exists() else None)
        self._mark_saved(output)

    def _save_elsewhere(self, path: PathLike, encoding: str | None, version: int | None) -> Output:
        self._check_ending(path, encoding)
        output = self._render(encoding, version)
        with self._saving(path):
            files.replace(path, output, source=self._path)
        return output

    @contextmanager
    def _saving(self, path: PathLike) -> Iterator[Path]:
        """Around the writing of a file. Gives the folder for its backup."""
        file = files.real_path(path)
        is_private, before = self._keeps_backups_apart, files.stamp(file)
        folder = backups.private_folder(file) if is_private else file.parent
        with AllOrNothing():
            moved = files.move_backups(file) if is_private else {}
            try:
                yield folder
            except BaseException:
                if files.stamp(file) != before:  # the new file is in place, and may need the images written for it
                    settle()
                raise
            settle()
        if gone := [old for old in moved if not old.exists()]:
            self.notes.append(f"moved {counted(len(gone), 'earlier backup')} to {folder}")
        self.notes += [f"{old.name} could not be removed, and holds the old data" for old in moved if old not in gone]

    def save_as(self, path: PathLike, *, force: bool = False) -> None:
        """Write the document to `path`, which becomes its own file."""
        path = files.with_home(path)
        if self._is_own_file(path):
            self.save(force=force)
            return
        output = self._save_elsewhere(path, None, None)
        self._path, self._source.file, self._backup = Path(path).absolute(), path, None
        self._mark_saved(output)

    def save_over(self, path: PathLike) -> Path | None:
        """Write a copy, and return the backup of any other file that was there."""
        return files.overwrite(Path(path), self._render(), backup=True, source=self._path)

    def changed_on_disk(self) -> bool:
        """Whether its file has gone, or holds other bytes than when it was last read or written."""
        return self._path is not None and not files.holds(self._path, self._saved_output)

    def saved_digest(self) -> str:
        """The SHA-256 of its file as it was last read or written."""
        import hashlib

        if not self._saved_digest:
            digest = hashlib.sha256()
            for chunk in self._saved_output:
                for span in spans(len(chunk), _HASHED_BYTES):
                    digest.update(memoryview(chunk)[span])
            self._saved_digest = digest.hexdigest()
        return self._saved_digest

    def release(self) -> None:
        """Undo the cycles among its parts, which frees them sooner than the collector would. Nothing works after it."""
        for table in self._tables:
            table.release()
        for owner in filter(None, (self._scene, self)):
            vars(owner).clear()

    def error(self, cause: str, kind: type[FbxError] = FbxError) -> FbxError:
        """An error that names this document's file."""
        return kind(cause, file=self._source.file)

    def _render(self, encoding: str | None = None, version: int | None = None) -> Output:
        self._refuse_damage()
        self.notes = []
        if self.is_converted or encoding is not None or version is not None:
            from .saving.conversion import checked_format, converted

            wanted = checked_format(self, encoding, version)
            if wanted != (self._source.encoding, self._source.version):
                output, self.notes = converted(self, wanted)
                return self._compressed(output)
        return self._render_as_read()

    def _render_as_read(self) -> Output:
        if self._measured and self._measured[0] == self._revision:
            return self._measured[1]
        self._measured = None
        return self._compressed(self._render_edits())

    def _keep(self, output: Output) -> Output:
        self._measured = None if self.is_converted else (self._revision, output)
        return output

    def _compressed(self, output: Output) -> Output:
        if not self._arrays._edited:
            return output
        from ..codec.compressing import with_compressed_arrays

        return with_compressed_arrays(output, self._source)

    def _render_edits(self) -> Output:
        if self.is_upgraded:
            from .saving.conversion import rendered_upgrade

            return rendered_upgrade(self)
        if not self._has_edits():
            return [self._source.original]
        if REWRITTEN in self._container.values:
            from .saving.conversion import rendered_anew

            return rendered_anew(self, self._source.version)
        output = rendered(self)
        if self._container._edited:
            output = [self._source.with_sound_footer(b"".join(output))]
        return [self._source.without_comments(b"".join(output))] if self._comments._edited else output

    def _refuse_damage(self) -> None:
        for entry in self.damage[:1]:
            cause = f"{entry.text}, so it cannot be saved as it is; see `check` and `repair`"
            raise DamageError(cause, file=self._source.file, place=entry.place)

    def _has_edits(self) -> bool:
        return (
            any(node._dirty for node in (self._root, self._comments, self._container, self._arrays))
            and self._journal.latest is not None
        )

    def _reopened(self) -> "Document":
        """A separate document of what saving would write, but in the format that it was read in or upgraded to."""
        if not self._has_edits():
            return Document(self._source)
        return Document(open_source(b"".join(self._render_as_read()), self._source.file))

    def _check_ending(self, path: PathLike, encoding: str | None) -> None:
        is_json = str(encoding or self.encoding).strip().lower() == "json"
        if is_json and isinstance(path, str | os.PathLike) and os.fspath(path).lower().endswith(".fbx"):
            raise FbxError(
                "no importer could read JSON under this name; convert to binary or ascii", file=os.fspath(path)
            )

    def _mark_saved(self, output: Output) -> None:
        self._saved_change, self._saved_output = self._journal.latest, output
        self._saved_states, self._saved_digest = {}, ""

    def _is_own_file(self, path: PathLike) -> bool:
        return self._path is not None and files.identity(path) == files.identity(self._path)

    def _top_index(self, index: int | None) -> int | None:
        """Importers read only the first of an old binary file's two lists, so a new node goes at its end."""
        following = next((node for node in self._second_list if node.exists), None)
        return self.children.index(following) if following and index is None else index


def is_json_path(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".json")


def load(path: PathLike, *, damaged: bool = False) -> Document:
    """Open a binary, ASCII or JSON FBX file. A broken file is refused, or with `damaged` opens as what survives."""
    path = files.with_home(path)
    return opened(files.read(path), path, damaged)


def loads(data: bytes | bytearray | memoryview, *, damaged: bool = False) -> Document:
    """Open the bytes of a file, as `load` opens a path."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise FbxError(f"loads takes the bytes of a file, not {type(data).__name__}; load takes a path")
    return opened(bytes(data), None, damaged)


def opened(data: bytes, path: PathLike | None, may_be_damaged: bool) -> Document:
    try:
        return Document(data, path)
    except FbxError as error:
        if not may_be_damaged:
            raise
        return Document(mended_source(data, error.file, error), path)


def dumps(document: Document, *, encoding: str | None = None, version: int | None = None) -> bytes:
    """The bytes that saving would write."""
    require(document, Document, "the document")
    return b"".join(document._render(encoding, version))


@contextmanager
def briefly_loaded(path: str) -> Iterator[Document]:
    """For a command that ends at once: a very large binary file is read in place, so that memory stays small.

    Windows cannot replace a mapped file, so there it is read whole.
    """
    if sys.platform == "win32" or not (os.path.isfile(path) and os.path.getsize(path) >= SMALLEST_MAPPED_BYTES):
        yield load(path)
        return
    with open(path, "rb") as file:
        data = files.Mapping(file.fileno(), 0, access=mmap.ACCESS_READ)
        data.stamp = files.Mapping.stamp_of(os.fstat(file.fileno()))
    if not is_binary(data[:100]):
        yield load(path)
        return
    # Pages that were read would otherwise count as ours until the end.
    heard = listener.set(lambda _fraction: data.madvise(mmap.MADV_DONTNEED))
    try:
        yield Document(cast("bytes", data), path)
    finally:
        listener.reset(heard)
