"""Comma-separated values that a spreadsheet opens as they are meant."""

import csv
import io
import re
from collections.abc import Iterable
from typing import TextIO

from ..codec.numbers import format_real
from ..escapes import printable

# Where the decimal mark is a comma, Excel starts a new cell at each semicolon, even within our quotes.
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])""")


def heading(stream: TextIO, columns: Iterable[str]) -> str:
    """The first row. Excel reads UTF-8 only after a byte order mark, so the stream is made UTF-8 and gets one."""
    if stream.isatty():
        return row(columns)
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8")
    return "\ufeff" + row(columns)


def row(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return format_real(round(value, 6))
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else _BEFORE_FORMULA.sub("'", printable(str(value)))
