"""The one exception that bad input or a bad request raises."""

from .escapes import printable


class FbxError(Exception):
    """Reads `file: place: cause`, where the place is a byte offset, a line and column, or a node path."""

    def __init__(self, cause: str, *, file: str | None = None, place: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        return printable(": ".join(part for part in (self.file, self.place, self.cause) if part))


def require(argument: object, kind: type, what: str) -> None:
    if not isinstance(argument, kind):
        raise FbxError(f"{what} must be of type {kind.__name__}, not {type(argument).__name__}")
