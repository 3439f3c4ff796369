"""Reading a file, and replacing one whole or not at all."""

import errno
import io
import mmap
import os
import stat
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, takewhile
from pathlib import Path
from typing import BinaryIO, TypeVar

from ...codec.records import Output
from ...errors import FbxError
from ...progress import checkpoint, spans
from ..rollback import on_failure, unwanted_folders
from . import backups

T = TypeVar("T")

_LOCK_ATTEMPTS = 2000
_PAUSE_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)  # between tries at a file that another program holds
_READ_BYTES = 1 << 23
_COMPARED_BYTES = 1 << 18
_WRITE_BEHIND_BYTES = 1 << 21


class Mapping(mmap.mmap):
    """Stands in for a file's bytes. It follows changes to the file, so only the `stamp` can reveal those."""

    stamp: tuple[int, ...]

    @staticmethod
    def stamp_of(status: os.stat_result) -> tuple[int, ...]:
        return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def startswith(self, prefix: bytes, start: int = 0) -> bool:
        return self[start : start + len(prefix)] == prefix


def read(path: str | os.PathLike[str]) -> bytes:
    with _reporting(path, "read"):
        status = os.stat(path)
        _check_is_file(path, status)
        # Of the ways to fill a `bytes` in steps, this one alone makes no second copy.
        buffer = io.BytesIO(bytes(status.st_size))
        with _opened(path) as file:
            with buffer.getbuffer() as view:
                length = sum(file.readinto(view[span]) for span in spans(len(view), _READ_BYTES))
            buffer.truncate(length)
            return buffer.getvalue() + file.read()


def holds(path: Path, expected: Output) -> bool:
    with _reporting(path, "read"):
        return _holds(path, expected)


def with_home(path: str | os.PathLike[str]) -> str:
    """The path with `~` at its start made the home folder. `~old.fbx` is a file, and no user."""
    with _reporting(path, "found"):
        text = os.fspath(path)
    return os.path.expanduser("~") + text[1:] if text[:2] in ("~", "~/", "~" + os.sep) else text


def real_path(path: str | os.PathLike[str]) -> Path:
    with _reporting(path, "found"):
        return Path(os.path.realpath(path))


def fbx_files(folder: str, output_folder: str | None, errors: list[OSError]) -> Iterator[str]:
    """In the folder and below it, sorted. `output_folder` is an `identity`; `errors` gets unreadable folders."""
    for parent, subfolders, names in os.walk(folder, onerror=errors.append):
        # What an earlier run wrote to an output folder inside this one is no input.
        subfolders[:] = sorted(name for name in subfolders if identity(os.path.join(parent, name)) != output_folder)
        for name in sorted(names):
            # macOS keeps a file's attributes in `._NAME` on drives that have no room for them.
            if name.lower().endswith(".fbx") and not name.startswith("._"):
                yield os.path.join(parent, name)


def identity(path: str | os.PathLike[str]) -> str:
    """Equal for paths that lead to the same directory entry just now, whether or not it exists yet."""
    real = os.fspath(real_path(path))
    folded = unicodedata.normalize("NFC", real).casefold()
    with suppress(OSError):
        # Only the drive knows whether it takes two spellings as one, but on some drives the inode numbers repeat,
        # so they can tell only spellings apart. Hard links are separate entries.
        status = os.stat(real)
        if status.st_ino and (status.st_nlink == 1 or stat.S_ISDIR(status.st_mode)):
            return f"{status.st_ino}:{folded}"
        return os.path.normcase(real)
    return folded if sys.platform in ("darwin", "win32") else real


def replace(path: str | os.PathLike[str], output: Output, *, source: Path | None = None) -> None:
    """Write the file, whatever it held. It is no more widely readable than `source`."""
    with _reporting(path, "saved"):
        status, target = check_writable(path), real_path(path)
        with _written_beside(target, output, status, source) as temporary:
            _rename(temporary, target)


def check_writable(path: str | os.PathLike[str], makes_folder: bool = False) -> os.stat_result | None:
    """Returns the status of the file that is there."""
    with _reporting(path, "saved"):
        if not os.path.basename(path):
            raise FbxError("this is a folder, not a file", file=os.fspath(path))
        if not (makes_folder or real_path(path).parent.exists()):
            raise FbxError("the file cannot be saved: its folder does not exist", file=os.fspath(path))
        return _writable_status(Path(path))


def make_folder(path: Path, mode: int = 0o777) -> None:
    """It goes again if the work around this fails."""
    with _reporting(path, "made"):
        missing = list(takewhile(lambda folder: not os.path.lexists(folder), chain([path], path.parents)))
        unwanted = unwanted_folders.get()
        for folder in reversed(missing):
            on_failure(partial(Path.rmdir if unwanted is None else unwanted.append, folder.absolute()))
        path.mkdir(mode, parents=True, exist_ok=True)


def create(path: Path, data: bytes, *, source: Path | None = None) -> bool:
    """Write a new file and its folder, which go again if the work around this fails. False if anything is there."""
    make_folder(path.parent)
    with _reporting(path, "saved"), suppress(FileExistsError):
        _create(path, [data], None, source)
        on_failure(partial(_discard, path.absolute()))
        return True
    return False


def overwrite(
    path: Path, output: Output, *, backup: bool, source: Path | None = None, is_private: bool = False
) -> Path | None:
    """Write a file, and return the backup of any other that was there. That returns if the work around this fails.

    With `is_private`, its backups go to the user's own folder.
    """
    target, kept = real_path(path), None
    if not holds(path, output):
        kept = update(path, output, expected=[], force=True, backups_in=target.parent, has_backup=False, source=source)
        if kept is None:
            on_failure(partial(_discard, target))
        else:
            on_failure(partial(_rename, kept, target), confirm=None if backup else partial(_discard, kept))
    moved = move_backups(target, but=None if backup else kept) if is_private else {}
    return moved.get(kept, kept) if kept and backup else None


def update(
    path: Path,
    output: Output | None,
    *,
    expected: Output,
    force: bool,
    backups_in: Path | None,
    has_backup: bool,
    source: Path | None = None,
) -> Path | None:
    """Replace a file that should still hold `expected`, and return the backup if one was made.

    With no `output`, there is nothing to write unless the file holds something else.
    """
    with _reporting(path, "saved"):
        target = real_path(path)
        if output is None and _holds(target, expected):
            return None
        status, output = _writable_status(target), expected if output is None else output
        with _written_beside(target, output, status, source) as temporary, _turn_at(target):
            _wait_until_free(target)
            # Compared byte for byte and as late as possible: size and time can stay the same through a change.
            is_foreign = not _holds(target, expected)
            if is_foreign and not force:
                what = "changed" if target.exists() else "moved or deleted"
                cause = f"another program has {what} the file since it was opened; save elsewhere, or force it"
                raise FbxError(cause, file=os.fspath(path))
            if status and backups_in and (is_foreign or not has_backup):
                return _rename_keeping(temporary, target, backups_in)
            _rename(temporary, target)
            return None


def move_backups(file: Path, but: Path | None = None) -> dict[Path, Path]:
    """The backups beside a file get names in the user's own folder, and lose these once the work around is done."""
    moved = {}
    with _reporting(file, "saved"):
        for old in filter(lambda backup: backup != but, backups.backups_beside(file)):
            moved[old] = _linked_or_copied(old, partial(backups.free_name, file.name, backups.private_folder(file)))
            on_failure(partial(_discard, moved[old]), confirm=partial(_discard, old))
    return moved


def stamp(path: Path) -> tuple[int, ...] | None:
    """It changes when the file is replaced."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


@contextmanager
def _turn_at(target: Path) -> Iterator[None]:
    """Keeps another save of ours from coming between the comparison and the rename, where folders can be locked."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # never waiting long, since any program may hold such a lock
                folder = os.open(target.parent, os.O_RDONLY)
                held.callback(os.close, folder)
                for _ in range(_LOCK_ATTEMPTS):
                    with suppress(BlockingIOError):
                        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(0.001)
        yield


@contextmanager
def _reporting(path: str | os.PathLike[str], participle: str) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise FbxError(f"a file's path is a str or a Path, not {type(path).__name__}")
    try:
        yield
    except (OSError, ValueError, MemoryError) as error:
        reason = "there is not enough memory" if isinstance(error, MemoryError) else getattr(error, "strerror", error)
        raise FbxError(f"the file cannot be {participle}: {reason}", file=os.fspath(path)) from error


def _check_is_file(path: str | os.PathLike[str], status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        what = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
        raise FbxError(f"this is {what}, not a file", file=os.fspath(path))


def _writable_status(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    _check_is_file(target, status)
    # The mode is looked at too, because `access` lets an administrator write anything.
    if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
        raise FbxError("the file is read-only; make it writable, or save elsewhere", file=os.fspath(target))
    return status


def _holds(target: Path, expected: Output) -> bool:
    if not target.is_file():
        return False
    with _opened(target) as file:
        for chunk in expected:
            if isinstance(chunk, Mapping):
                return chunk.stamp == chunk.stamp_of(os.fstat(file.fileno()))
            view = memoryview(chunk)
            checkpoint()
            for span in spans(len(view), _COMPARED_BYTES):
                part = view[span]
                # Unlike `==` with a memoryview, this compares at the speed of memory.
                if not file.read(len(part)).startswith(part):
                    return False
        return not file.read(1)


def _patiently(action: Callable[[], T]) -> T:
    """On Windows and its shares, a virus scanner or an engine often holds a file for a moment."""
    pauses = iter(_PAUSE_SECONDS)
    while True:
        try:
            return action()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EBUSY):
                raise
            if (pause := next(pauses, None)) is None:
                cause = "another program has it open (such as an engine or a virus scanner), or you lack permission"
                raise OSError(error.errno, cause) from error
        time.sleep(pause)


def _opened(path: str | os.PathLike[str]) -> io.BufferedReader:
    return _patiently(lambda: open(path, "rb")) if sys.platform == "win32" else open(path, "rb")


def _wait_until_free(target: Path) -> None:
    """Windows does not let a held file be replaced, nor a link to it be deleted again. This tries without harm."""
    if sys.platform == "win32" and target.exists():
        _patiently(partial(os.rename, target, target))


def _discard(path: Path) -> None:
    with suppress(OSError):
        _patiently(partial(path.unlink, missing_ok=True))


def _hidden_name(folder: Path) -> Path:
    # Unity ignores a name that starts with a dot.
    return folder / f".fbx-raw-{os.urandom(6).hex()}.tmp"


@contextmanager
def _written_beside(target: Path, output: Output, status: os.stat_result | None, source: Path | None) -> Iterator[Path]:
    temporary = _hidden_name(target.parent)
    _create(temporary, output, status, source)
    try:
        yield temporary
    finally:
        _discard(temporary)


def _create(path: Path, output: Output, like: os.stat_result | None, source: Path | None = None) -> None:
    """A new file, on disk when this returns and gone if it fails. It is never more widely readable than the others."""
    limit = os.stat(source) if source and os.path.exists(source) else None
    allowed = 0o7777
    for readable, all_rights in (stat.S_IRGRP, stat.S_IRWXG), (stat.S_IROTH, stat.S_IRWXO):
        if limit and not limit.st_mode & readable:
            allowed &= ~all_rights
    first_mode = 0o600 if like else 0o666 & allowed
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, first_mode))  # noqa: SIM115
    try:
        with file:
            if like:
                _copy_permissions(like, path, allowed)
            if limit and not limit.st_mode & stat.S_IROTH:
                _shut_out_other_group(path, limit.st_gid)
            _write(file, output)
    except BaseException:
        _discard(path)
        raise


def _copy_permissions(status: os.stat_result, path: Path, allowed: int) -> None:
    """As far as this user and this file system allow."""
    if hasattr(os, "chown"):
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(path, owner, group)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(status.st_mode) & allowed)


def _shut_out_other_group(path: Path, group: int) -> None:
    status = path.stat()
    if status.st_gid != group:
        with suppress(OSError):
            path.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


def _write(file: BinaryIO, output: Output) -> None:
    written = handed_over = 0
    for chunk in output:
        view = memoryview(chunk)
        checkpoint()
        for span in spans(len(view), _WRITE_BEHIND_BYTES):
            written += file.write(view[span])
            if written - handed_over >= _WRITE_BEHIND_BYTES and hasattr(os, "posix_fadvise"):
                # This makes the disk start on what is written, rather than wait for the fsync.
                os.posix_fadvise(file.fileno(), handed_over, written - handed_over, os.POSIX_FADV_DONTNEED)
                handed_over = written
    file.flush()
    os.fsync(file.fileno())


def _rename(temporary: Path, target: Path) -> None:
    _patiently(partial(os.replace, temporary, target))
    # This makes the rename itself durable. Windows and some network drives cannot sync a folder.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _rename_keeping(temporary: Path, target: Path, folder: Path) -> Path:
    """Returns the old file's new name, which is the first free one for a backup."""
    free_name = partial(backups.free_name, target.name, folder)
    # On Windows the link may have to stay if the rename fails, and must then not pass for a backup.
    is_staged = sys.platform == "win32" and folder == target.parent
    kept = _linked_or_copied(target, partial(_hidden_name, folder) if is_staged else free_name)
    try:
        _rename(temporary, target)
    except BaseException:
        if temporary.exists():
            _discard(kept)
        raise
    if not is_staged:
        return kept
    backup = free_name()
    try:
        _patiently(partial(os.rename, kept, backup))
    except OSError:
        _rename(kept, target)
        raise
    return backup


def _linked_or_copied(file: Path, free_name: Callable[[], Path]) -> Path:
    status = file.stat()
    while True:
        twin = free_name()
        make_folder(twin.parent, 0o700)
        # A link costs nothing, but would follow later changes made through another name of the same file.
        if status.st_nlink == 1 and not file.is_symlink():
            with suppress(OSError):
                os.link(file, twin)
                return twin
        with suppress(FileExistsError), _opened(file) as stream:
            _create(twin, iter(partial(stream.read, _WRITE_BEHIND_BYTES), b""), status)
            return twin
