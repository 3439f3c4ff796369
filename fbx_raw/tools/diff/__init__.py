"""What differs between two files: in what they mean, or node by node."""

import math
import os
from typing import Annotated, Literal, NamedTuple

from ...errors import FbxError
from ...escapes import printable
from ...options import OtherDocument, Real, Switch
from ...tool import Report, Tool
from ...tree.document import Document, PathLike
from ...tree.loading.pipes import load_file_or_pipe
from ...tree.node import Node

Kind = Literal["changed", "added", "removed", "renamed", "reparented", "connected", "disconnected", "reordered"]


class Difference(NamedTuple):
    """One thing that differs, which prints as `subject: text`."""

    kind: Kind
    subject: str  # an object, a section, or with `exact` a path
    text: str
    first: Node | None  # the node concerned in each file, or the nearest above it; None if there is none
    second: Node | None

    def __str__(self) -> str:
        return f"{self.subject}: {self.text}"


def _check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance < math.inf:
        raise FbxError("the tolerance is a number from 0 up, such as 0.0001")


def _check_files(files: list[str]) -> None:
    if len(files) > 1 or os.path.isdir(files[0]):
        raise FbxError("diff compares two files")


def _report(found: list[Difference], first: str, as_json: bool) -> Report:
    if not as_json:
        return Report(list(map(str, found)), note="" if found else "no differences", has_fault=bool(found))
    entries = [
        entry._asdict() | {"first": entry.first and entry.first.path, "second": entry.second and entry.second.path}
        for entry in found
    ]
    return Report(fields={"first": first, "differences": entries}, has_fault=bool(found))


@Tool(
    example="diff old.fbx hero.fbx",
    label="Compare",
    check=_check_tolerance,
    check_batch=_check_files,
    report=_report,
    pauses_collector=True,
)
def diff(
    first: Annotated[Document | PathLike, OtherDocument("the file to compare FILE with; - is standard input", "FIRST")],
    second: Document,
    *,
    exact: Annotated[bool, Switch("compare node by node, with ids, types, order and times")] = False,
    tolerance: Annotated[float, Real("let reals differ by up to X", what="a number such as 0.0001")] = 0.0,
) -> list[Difference]:
    """Show what differs between two files, whatever their encoding, ids and object order."""
    from .nodes import exact_differences
    from .objects import Comparison

    first = first if isinstance(first, Document) else load_file_or_pipe(first)
    found = exact_differences(first, second, tolerance) if exact else Comparison(first, second, tolerance).differences()
    return [entry._replace(subject=printable(entry.subject), text=printable(entry.text)) for entry in found]
