"""Searching the nodes for a text."""

from typing import Annotated

from ..options import Name, Switch
from ..tool import Report, Tool
from ..tree.document import Document
from ..tree.json_values import json_summary
from ..tree.node import Node


def _report(found: list[Node], as_json: bool) -> Report:
    if as_json:
        matches = [{"path": node.path} | json_summary(node) for node in found]
        return Report(fields={"matches": matches}, has_match=bool(found))
    return Report([node.path for node in found], has_match=bool(found))


@Tool(example="find .png hero.fbx", label="Find", report=_report, reads="little")
def find(
    document: Document,
    text: Annotated[str, Name("what to look for")],
    *,
    match_case: Annotated[bool, Switch("tell capitals from small letters")] = False,
) -> list[Node]:
    """Print the paths of nodes whose name or strings hold a text."""
    return list(document.search(text, match_case=match_case))
