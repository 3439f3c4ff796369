"""The exceptions that bad input or a bad request raises, all of one family."""

from .escapes import printable


class FbxError(Exception):
    """A file or a request is wrong.

    The message is `file: place: cause`, where the place is a byte offset, a line and column, or a node path.
    """

    def __init__(self, cause: str, *, file: str | None = None, place: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        return printable(": ".join(part for part in (self.file, self.place, self.cause) if part))


class DamageError(FbxError):
    """The file's bytes cannot be read at this place. Opened with `damaged`, it may still show what survives."""


class NoMatchError(FbxError):
    """The file has nothing of what was to be edited."""


class TooLargeError(FbxError):
    """The file is past a limit, but need not be damaged."""


def require(argument: object, kind: type, what: str) -> None:
    if not isinstance(argument, kind):
        raise FbxError(f"{what} must be of type {kind.__name__}, not {type(argument).__name__}")


def describe_failure(error: Exception, file: str | None = None) -> str:
    if isinstance(error, FbxError):
        return str(FbxError(error.cause, file=error.file or file, place=error.place))
    if isinstance(error, OSError):
        return str(FbxError(error.strerror or str(error), file=error.filename or file))
    if isinstance(error, MemoryError):
        return str(FbxError("there is not enough memory", file=file))
    return str(FbxError(f"internal error, please report it: {error!r}", file=file))
