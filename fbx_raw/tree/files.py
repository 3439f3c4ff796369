"""Reading a file, and replacing one whole or not at all."""

import io
import itertools
import mmap
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..codec.records import Output
from ..errors import FbxError
from ..progress import checkpoint, spans

_LOCK_ATTEMPTS = 200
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
        with open(path, "rb") as file:
            with buffer.getbuffer() as view:
                length = sum(file.readinto(view[span]) for span in spans(len(view), _READ_BYTES))
            buffer.truncate(length)
            return buffer.getvalue() + file.read()


def holds(path: Path, expected: Output) -> bool:
    with _reporting(path, "read"):
        return _holds(path, expected)


def identity(path: str | os.PathLike[str]) -> str:
    """Equal for paths that lead to the same directory entry just now, whether or not it exists yet."""
    with _reporting(path, "found"):
        real = os.path.realpath(path)
    with suppress(OSError):
        # Only the drive knows which spellings it takes as one. Hard links are separate entries.
        status = os.stat(real)
        if status.st_ino and (status.st_nlink == 1 or stat.S_ISDIR(status.st_mode)):
            return f"{status.st_dev}:{status.st_ino}"
        return os.path.normcase(real)
    return real.casefold() if sys.platform in ("darwin", "win32") else real


def replace(path: str | os.PathLike[str], output: Output) -> None:
    """Write the file, whatever it held."""
    with _reporting(path, "saved"):
        if not os.path.basename(path):
            raise FbxError("this is a folder, not a file", file=os.fspath(path))
        target = Path(os.path.realpath(path))
        if not target.parent.exists():
            raise FbxError("the file cannot be saved: its folder does not exist", file=os.fspath(path))
        with _written_beside(target, output, _writable_status(Path(path))) as temporary:
            _rename(temporary, target)


def make_folder(path: Path) -> None:
    with _reporting(path, "made"):
        path.mkdir(parents=True, exist_ok=True)


def create(path: Path, data: bytes) -> bool:
    """Write a new file, and its folder. False if anything is there already."""
    make_folder(path.parent)
    with _reporting(path, "saved"), suppress(FileExistsError):
        _create(path, [data], None)
        return True
    return False


def update(
    path: Path, output: Output | None, *, expected: Output, force: bool, backup: bool, has_backup: bool
) -> Path | None:
    """Replace a file that should still hold `expected`, and return the backup if one was made.

    With no `output`, there is nothing to write unless the file holds something else.
    """
    with _reporting(path, "saved"):
        target = Path(os.path.realpath(path))
        if output is None and _holds(target, expected):
            return None
        status = _writable_status(target)
        with _written_beside(target, expected if output is None else output, status) as temporary, _turn_at(target):
            # Compared byte for byte and as late as possible: size and time can stay the same through a change.
            is_foreign = not _holds(target, expected)
            if is_foreign and not force:
                what = "changed" if target.exists() else "moved or deleted"
                cause = f"another program has {what} the file since it was opened; save elsewhere, or force it"
                raise FbxError(cause, file=os.fspath(path))
            kept = _keep(target, status) if status and backup and (is_foreign or not has_backup) else None
            try:
                _rename(temporary, target)
            except OSError:
                if kept:
                    kept.unlink()
                raise
        return kept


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
                    time.sleep(0.01)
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
    with target.open("rb") as file:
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


@contextmanager
def _written_beside(target: Path, output: Output, status: os.stat_result | None) -> Iterator[Path]:
    # Unity ignores a name that starts with a dot.
    temporary = target.with_name(f".fbx-raw-{os.urandom(6).hex()}.tmp")
    _create(temporary, output, status)
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def _create(path: Path, output: Output, like: os.stat_result | None) -> None:
    """A new file, on disk when this returns and gone if it fails. It is never more widely readable than `like`."""
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if like else 0o666))  # noqa: SIM115
    try:
        with file:
            if like:
                _copy_permissions(like, path)
            _write(file, output)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    """As far as this user and this file system allow."""
    if hasattr(os, "chown"):
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(path, owner, group)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(status.st_mode))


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
    os.replace(temporary, target)
    # This makes the rename itself durable. Windows and some network drives cannot sync a folder.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _keep(target: Path, status: os.stat_result) -> Path:
    """Keep the file under the first free backup name."""
    for number in itertools.count(1):
        backup = target.with_name(target.name + ("~" if number == 1 else f".{number}~"))
        if not os.path.lexists(backup):
            with suppress(FileExistsError):
                _link_or_copy(target, backup, status)
                break
    return backup


def _link_or_copy(target: Path, backup: Path, status: os.stat_result) -> None:
    # A link costs nothing, but would follow later changes made through another name of the same file.
    if status.st_nlink == 1:
        with suppress(OSError):
            os.link(target, backup)
            return
    with target.open("rb") as file:
        _create(backup, iter(lambda: file.read(_WRITE_BEHIND_BYTES), b""), status)
