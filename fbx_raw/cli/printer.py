"""Answers go to standard output; errors, notes and progress go to standard error."""

import errno
import io
import json
import os
import sys
from collections.abc import Sequence
from typing import TextIO

from ..batch import Batch, FileResult
from ..escapes import printable
from . import table
from .arguments import PROGRAM


class Printer:
    """Prints a batch's results as they come. One that writes several files ends with counts, and then its failures."""

    def __init__(self, stream: TextIO, batch: Batch, as_json: bool, columns: Sequence[str]) -> None:
        """With `columns`, it prints a table."""
        self._stream, self._batch, self._as_json, self._columns = stream, batch, as_json, columns
        self._sums_up = batch.saves and batch.is_several and not as_json
        self._failures: list[str] = []
        self._progress = ""
        self.has_no_reader = False

    def __enter__(self) -> "Printer":
        if self._as_json:
            write(self._stream, "[")
        if self._columns:
            write(self._stream, table.heading(self._stream, self._columns))
        self._show_progress()
        return self

    def __exit__(self, *exception: object) -> None:
        self._clear_progress()
        if self._as_json:
            write(self._stream, "]")
        if self._sums_up and self._batch.done == len(self._batch.files):
            write(sys.stderr, self._batch.summary)
        for failure in self._failures:
            complain(failure)

    def report(self, result: FileResult) -> None:
        self._clear_progress()
        lines, note = self._lines(result), result.report.note
        if lines and not write(self._stream, "\n".join(lines)):
            self.has_no_reader = True
        if result.outcome == "failed" and self._sums_up:
            self._failures.append(result.error)
        elif result.outcome == "failed":
            complain(result.error)
        elif note and not self._as_json:
            start = f"{printable(result.file)}: " if self._batch.is_several else ""
            write(sys.stderr, "\n".join(start + line for line in note.split("\n")))
        self._show_progress()

    def _lines(self, result: FileResult) -> Sequence[str]:
        report, name = result.report, printable(result.file)
        entry = {"file": result.file, **report.fields} | ({"error": result.error} if result.error else {})
        if self._columns:
            return [table.row(map(entry.get, self._columns))]
        if self._as_json:
            is_last = self._batch.outcomes.total() == len(self._batch.files)
            return [json.dumps(entry, allow_nan=False) + ("" if is_last else ",")]
        if not (self._batch.is_several and report.lines):
            return report.lines
        if report.is_block:
            return [name, *(f"  {line}" for line in report.lines)]
        return [f"{name}: {line}" for line in report.lines]

    def _show_progress(self) -> None:
        if len(self._batch.files) > 1 and sys.stderr.isatty():
            self._progress = f"{self._batch.outcomes.total()}/{len(self._batch.files)} files"
            print(self._progress, end="", file=sys.stderr, flush=True)

    def _clear_progress(self) -> None:
        if self._progress:
            print("\r" + " " * len(self._progress) + "\r", end="", file=sys.stderr, flush=True)
            self._progress = ""


def print_in_utf8() -> None:
    """Windows gives a pipe an old code page, which cannot spell most names."""
    for stream in sys.stdout, sys.stderr:
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper) and "PYTHONIOENCODING" not in os.environ:
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def complain(message: str) -> None:
    write(sys.stderr, f"{PROGRAM}: {message}")


def write(stream: TextIO, text: str) -> bool:
    """Print a line, escaping what the stream's encoding lacks. False if the stream's reader has just gone."""
    encoding = stream.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            raise
        # Otherwise every later write fails too, and Python complains when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True
