"""Reading two columns of names, as a spreadsheet saves them."""

import codecs
import csv
import io
import os
import re
import sys

from ...errors import FbxError
from ...escapes import unescape
from ...tree.display import some_names
from ...tree.saving import files
from . import NameMap

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}
_CODE_PAGE = "mbcs" if sys.platform == "win32" else "cp1252"  # of Excel's plain CSV
_HEADING = re.compile(
    r"(old|new|from|to|source|target|original|current|before|after|mixamo|unreal|bone|joint|name|s\b|[ _-])+",
    re.IGNORECASE,
)
_NEW_HEADING = re.compile("new|to|target|after", re.IGNORECASE)

_Rows = dict[int, list[str]]  # by line


def read_map(path: str) -> NameMap:
    if path.lower().endswith(".fbx"):
        raise FbxError("this is no map of names; the map seems to be missing before it", file=path)
    names = NameMap()
    names.path = os.path.abspath(path)
    try:
        text, is_unicode = _decoded(files.read(path))
        rows = _two_columns(text)
        _add_rows(names, rows)
    except FbxError as error:
        raise FbxError(error.cause, file=path, place=error.place) from None
    if not is_unicode:
        odd = some_names([name for pair in names.items() for name in pair if not name.isascii()], 2)
        if odd:
            names.notes += (f"the map is not UTF-8, so it was read in Windows' code page: {odd}",)
    if lone := [old for old, new in rows.values() if old and not new]:
        names.notes += (f"passed over what has no new name in the map: {some_names(lone)}",)
    return names


def _decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether it was Unicode."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text, is_unicode = data.decode("utf-16" if is_utf16 else "utf-8-sig"), True
    except UnicodeDecodeError:
        text, is_unicode = data.decode(_CODE_PAGE, "replace"), False
    if "\0" in text or "\ufffd" in text:
        raise FbxError("a map is text, and this cannot be read as text; save it as CSV in UTF-8")
    return text, is_unicode


def _two_columns(text: str) -> _Rows:
    """By the separator that splits the most rows. A header says which columns, and in which order."""
    tables, failures = {}, []
    for separator in _SEPARATORS:
        try:
            tables[separator] = _rows(text, separator)
        except FbxError as error:
            failures.append(error)
    splits = {separator: sum(len(row) > 1 for row in rows.values()) for separator, rows in tables.items()}
    if not (most := max(splits.values(), default=0)):
        raise failures[-1] if failures else FbxError("a map has two columns, parted by commas, semicolons or tabs")
    separator, *rivals = (separator for separator, count in splits.items() if count == most)
    if rivals and separator != "\t":  # no name holds a tab
        raise FbxError(f"both {_SEPARATORS[separator]} and {_SEPARATORS[rivals[0]]} could part its columns; use tabs")
    rows = tables[separator]
    start = next(line for line, row in rows.items() if len(row) > 1)  # a title above it may hold anything
    for line, row in rows.items():
        if line > start and len(row) == 1 and any(other in row[0] for other in _SEPARATORS):
            raise FbxError(f"the other rows are parted by {_SEPARATORS[separator]}", place=f"line {line}")
    columns = sorted({at for row in rows.values() if len(row) > 1 for at, cell in enumerate(row) if cell})
    if len(headed := [at for at, cell in enumerate(rows[start]) if _HEADING.fullmatch(cell)]) == 2:
        columns = sorted(headed, key=lambda at: bool(_NEW_HEADING.match(rows[start][at])))
    if len(columns) != 2:
        advice = "; head those two `old` and `new`" if len(columns) > 2 else ""
        raise FbxError(f"a map has two columns, the old names and the new ones, but this has {len(columns)}{advice}")
    return {line: [row[at] if at < len(row) else "" for at in columns] for line, row in rows.items()}


def _rows(text: str, separator: str) -> _Rows:
    reader, rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True), {}
    try:
        for row in reader:
            if any(cells := [unescape(cell.strip()) for cell in row]):
                rows[reader.line_num] = cells
    except csv.Error as error:
        raise FbxError(f"this is not CSV: {error}", place=f"line {reader.line_num}") from None
    return rows


def _add_rows(names: NameMap, rows: _Rows) -> None:
    full = [(line, row) for line, row in rows.items() if all(row)]
    if full and all(map(_HEADING.fullmatch, full[0][1])):
        _, (names.heading, _) = full.pop(0)
    for line, (old, new) in full:
        if re.search("[\r\n]", old + new):
            raise FbxError("a name runs over several lines; a quote may be left open", place=f"line {line}")
        if names.setdefault(old, new) != new:
            raise FbxError(f"`{old}` is given two new names, `{names[old]}` and `{new}`", place=f"line {line}")
    if not names:
        raise FbxError("it has no row with an old name and a new one, other than a header")
