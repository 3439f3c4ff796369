"""Answers go to standard output; errors, notes and progress go to standard error."""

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

    def __enter__(self) -> "Printer":
        if self._as_json:
            self._stream.write("[")
        self._show_progress()
        return self

    def __exit__(self, *exception: object) -> None:
        self._clear_progress()
        if self._as_json:
            self._stream.write("\n]\n")

    def report(self, file: str, report: Report) -> None:
        self._clear_progress()
        fields, note, name = report.fields, report.note, printable(file)
        if self._as_json:
            import json

            self._stream.write(
                ("," if self._done else "") + "\n" + json.dumps({"file": file} | fields, allow_nan=False)
            )
        elif report.lines:
            lines = report.lines
            if self._names_files and self._command.prints_blocks:
                lines = [name, *(f"  {line}" for line in lines)]
            elif self._names_files:
                lines = [f"{name}: {line}" for line in lines]
            write(self._stream, "\n".join(lines))
        self._stream.flush()
        if "error" in fields:
            complain(fields["error"])
        elif note and not self._as_json:
            write(sys.stderr, f"{name}: {note}" if self._names_files else note)
        self._done += 1
        self._show_progress()

    def _show_progress(self) -> None:
        if self._total > 1 and sys.stderr.isatty():
            self._progress = f"{self._done}/{self._total} files"
            print(self._progress, end="", file=sys.stderr, flush=True)

    def _clear_progress(self) -> None:
        if self._progress:
            print("\r" + " " * len(self._progress) + "\r", end="", file=sys.stderr, flush=True)
            self._progress = ""


def complain(message: str) -> None:
    write(sys.stderr, f"{PROGRAM}: {message}")


def write(stream: TextIO, text: str) -> None:
    """Print a line, escaping what the stream's encoding lacks."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
