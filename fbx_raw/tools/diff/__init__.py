"""What differs between two files: in what they mean, or node by node."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Annotated, Literal, NamedTuple

from ...errors import FbxError
from ...escapes import printable
from ...options import OtherDocument, Real, Switch
from ...tool import Report, Tool
from ...tree.document import Document, PathLike
from ...tree.loading.pipes import load_file_or_pipe
from ...tree.node import Node

Kind = Literal["changed", "added", "removed", "renamed", "reparented", "connected", "disconnected", "reordered"]

_NUMBER = re.compile(r" #\d+$")
_MOST_ALIKE = 5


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


def _lines(found: list[Difference]) -> Iterator[str]:
    """A long run of objects that only a number tells apart, and that differ alike, is one line."""
    for (title, text), group in groupby(found, lambda entry: (_NUMBER.sub("", entry.subject), entry.text)):
        if len(entries := list(group)) > _MOST_ALIKE:
            yield f"{title} ({len(entries):,} of them): {text}"
        else:
            yield from map(str, entries)


def _report(found: list[Difference], first: str, as_json: bool) -> Report:
    if not as_json:
        return Report(list(_lines(found)), note="" if found else "no differences", has_fault=bool(found))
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
    first: Annotated[
        Document | PathLike, OtherDocument("the old file, which FILE is compared with; - is standard input", "FIRST")
    ],
    second: Document,
    *,
    exact: Annotated[bool, Switch("compare node by node, with ids, types, order and times")] = False,
    tolerance: Annotated[
        float, Real("count numbers as equal if they differ by at most X", what="a number such as 0.0001")
    ] = 0.0,
) -> list[Difference]:
    """Show what differs between two files, whatever their encoding, ids and object order."""
    from .nodes import exact_differences

    first = first if isinstance(first, Document) else load_file_or_pipe(first)
    found = exact_differences(first, second, tolerance) if exact else _differences(first, second, tolerance)
    return [entry._replace(subject=printable(entry.subject), text=printable(entry.text)) for entry in found]


def _differences(first: Document, second: Document, tolerance: float) -> Iterator[Difference]:
    from .objects import Comparison

    old, new = _comparable(first, second), _comparable(second, first)
    for entry in Comparison(old, new, tolerance).differences():
        # The nodes of an upgraded copy are in neither file.
        yield entry._replace(
            first=entry.first if old is first else None, second=entry.second if new is second else None
        )


def _comparable(document: Document, other: Document) -> Document:
    """Version 6 stores the same scene as other objects, so it is upgraded for a comparison with version 7."""
    if document.scene.can_be_upgraded and other.scene.has_ids:
        with suppress(FbxError):
            return document.scene.upgraded()[0]
    return document
