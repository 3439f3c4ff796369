"""Finding what is wrong with a file, and what that does to an importer."""

from collections import Counter
from typing import Literal, NamedTuple

from ..escapes import printable
from ..scene.faults import ERRORS, WARNINGS, Fault, faults_in
from ..scene.faults.file import salvage_faults
from ..tool import Report, Tool
from ..tree.display import counted
from ..tree.document import Document
from ..tree.loading.damaged import examined
from ..tree.node import Node

_MOST_OF_A_KIND = 5
_REMEDIES = {
    "repair": "`repair` mends it.",
    "salvage": "`repair --salvage` keeps the rest.",
    None: "`repair` cannot mend it.",
}


class Finding(NamedTuple):
    code: str
    severity: Literal["error", "warning"]
    place: str  # a node's path, a byte offset, or a line and column
    text: str
    effect: str
    mended_by: Literal["repair", "salvage"] | None
    node: Node | None

    def __str__(self) -> str:
        remedy = _REMEDIES[self.mended_by]
        return printable(f"{self.severity} {self.code}: {self.place}: {self.text}. {self.effect} {remedy}")


def findings_summary(findings: list[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    warnings = len(findings) - errors
    return f"{counted(errors, 'error')}, {counted(warnings, 'warning')}" if findings else "no faults found"


def _report(found: list[Finding], as_json: bool) -> Report:
    has_error = any(finding.severity == "error" for finding in found)
    if as_json:
        entries = [finding._asdict() | {"node": finding.node and finding.node.path} for finding in found]
        return Report(fields={"findings": entries}, has_fault=has_error)
    lines, seen = [], Counter[str]()
    for finding in found:
        seen[finding.code] += 1
        if seen[finding.code] <= _MOST_OF_A_KIND:
            lines.append(str(finding))
    lines += [
        f"({count - _MOST_OF_A_KIND:,} more of {code}; --json lists all)"
        for code, count in seen.items()
        if count > _MOST_OF_A_KIND
    ]
    return Report(lines, note=findings_summary(found), has_fault=has_error)


@Tool(example="check hero.fbx", label="Check", report=_report, reads="damaged", pauses_collector=True)
def check(document: Document) -> list[Finding]:
    """Find faults, and say what each does to an importer.

    The errors come first. Open the file with `damaged=True` to have a broken one explained.
    """
    faults = [*salvage_faults(document), *faults_in(examined(document))]
    return sorted((_finding(fault, document) for fault in faults), key=lambda finding: finding.severity)


def _finding(fault: Fault, document: Document) -> Finding:
    severity: Literal["error", "warning"] = "error" if fault.code in ERRORS else "warning"
    effect = ERRORS.get(fault.code) or WARNINGS[fault.code]
    place = fault.place or (fault.node.path if fault.node else "the whole file")
    node = fault.node if fault.node and fault.node.document is document else None
    mended_by: Literal["repair", "salvage"] | None = "repair" if fault.mend else "salvage" if fault.is_lost else None
    return Finding(fault.code, severity, place, fault.text, effect, mended_by, node)
