"""Answers go to standard output; errors, notes and progress go to standard error."""

import errno
import io
import json
import os
import sys
from typing import TextIO

from ..escapes import printable
from .arguments import PROGRAM
from .command import Command, Report


class Printer:
    def __init__(self, stream: TextIO, command: Command, as_json: bool, names_files: bool, total: int) -> None:
        self._stream = stream
        self._command = command
        self._as_json = as_json
        self._names_files = names_files
        self._total = total
        self._done = 0
        self._progress = ""
        self.has_no_reader = False

    def __enter__(self) -> "Printer":
        if self._as_json:
            write(self._stream, "[")
        self._show_progress()
        return self

    def __exit__(self, *exception: object) -> None:
        self._clear_progress()
        if self._as_json:
            write(self._stream, "]")

    def report(self, file: str, report: Report | None) -> None:
        """None is for a file that an interruption left out."""
        self._clear_progress()
        self._done += 1
        if report is None:
            if self._as_json:
                write(self._stream, *self._lines(file, Report([], {"error": "interrupted before this file"})))
            return
        lines = self._lines(file, report)
        if lines and not write(self._stream, "\n".join(lines)):
            self.has_no_reader = True
        if "error" in report.fields:
            complain(report.fields["error"])
        elif report.note and not self._as_json:
            write(sys.stderr, f"{printable(file)}: {report.note}" if self._names_files else report.note)
        self._show_progress()

    def _lines(self, file: str, report: Report) -> list[str]:
        if self._as_json:
            comma = "," if self._done < self._total else ""
            return [json.dumps({"file": file} | report.fields, allow_nan=False) + comma]
        if not self._names_files or not report.lines:
            return report.lines
        name = printable(file)
        if self._command.prints_blocks:
            return [name, *(f"  {line}" for line in report.lines)]
        return [f"{name}: {line}" for line in report.lines]

    def _show_progress(self) -> None:
        if self._total > 1 and sys.stderr.isatty():
            self._progress = f"{self._done}/{self._total} files"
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
