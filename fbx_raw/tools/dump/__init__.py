"""What a file means, as text that stays the same from one export to the next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...escapes import printable
from ...tool import Report, Tool

if TYPE_CHECKING:
    from ...tree.document import Document


def _report(found: str) -> Report:
    lines = found.split("\n")[:-1]
    return Report(lines, {"lines": lines}, is_block=True)


@Tool(example="dump hero.fbx", label="Dump", report=_report, pauses_collector=True)
def dump(document: Document) -> str:
    """Print a file as stable text, for git diff.

    It leaves out what `diff` ignores, and has everything in an order that the file's own does not affect.
    """
    from .lines import Dump

    return "".join(f"{printable(line)}\n" for line in Dump(document.scene).lines())
