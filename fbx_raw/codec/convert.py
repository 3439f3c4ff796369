"""A source in another encoding or version."""

from typing import NamedTuple

from ..escapes import printable
from .ascii.rewriter import AsciiRewriter
from .ascii.source import AsciiSource
from .ascii.writer import render
from .binary.rewriter import BinaryRewriter
from .json.rewriter import JsonRewriter
from .records import Entry, Output
from .source import Source


class Conversion(NamedTuple):
    output: Output
    notes: list[str]  # what could not be carried over exactly


def convert(source: Source, lists: list[list[Entry]], encoding: str, version: int) -> Conversion:
    """`lists` are the top-level lists, of which an old binary file has two."""
    if isinstance(source, AsciiSource) and encoding == "ascii":
        return Conversion(render(source, lists[0], [], version), [])
    rewriter: AsciiRewriter | BinaryRewriter | JsonRewriter
    if encoding == "ascii":
        rewriter = AsciiRewriter(source, version)
    else:
        rewriter = (BinaryRewriter if encoding == "binary" else JsonRewriter)(source, version)
    for key in source.own_keys if encoding != "json" else ():
        rewriter.remark("only JSON has a place for these keys, which were left out", printable(key))
    return Conversion(rewriter.write(lists), rewriter.notes)
