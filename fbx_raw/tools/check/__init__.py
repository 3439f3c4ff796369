"""Finding what is wrong with a file, and what that does to an importer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...escapes import printable
from ...tool import Report, Tool
from .faults import KINDS, Fault

if TYPE_CHECKING:
    from ...tree.document import Document
    from ...tree.node import Node

_MISFITS = ("index-range", "layer-size", "key-count")
_MOST_OF_A_KIND = 5


class Finding(NamedTuple):
    code: str
    severity: Literal["error", "warning"]
    place: str  # a node's path, a byte offset, or a line and column
    text: str
    effect: str
    mended_by: Literal["repair", "salvage"] | None
    node: Node | None

    @property
    def remedy(self) -> str:
        remedies = {"repair": "`repair` mends it.", "salvage": "`repair --salvage` keeps the rest."}
        return remedies.get(self.mended_by or "", "`repair` cannot mend it.")

    def __str__(self) -> str:
        return printable(f"{self.severity} {self.code}: {self.place}: {self.text}. {self.effect} {self.remedy}")


def findings_summary(findings: list[Finding]) -> str:
    from ...tree.display import counted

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
    from ...tree.loading.damaged import examined
    from .file import salvage_faults

    faults = [*salvage_faults(document), *faults_in(examined(document))]
    findings = [_finding(fault, document) for fault in faults]
    return sorted(findings, key=lambda finding: finding.severity)


def faults_in(document: Document) -> list[Fault]:
    """Of a document whose values can all be read."""
    from .file import container_faults

    in_scene = list(_scene_faults(document)) if document.children else []
    owner_of = document.scene.object_of
    unsound = {owner_of(fault.node) for fault in in_scene if fault.code in _MISFITS} - {None}
    # An array's own length is the right count only if it fits the rest of its object.
    in_container = [
        fault._replace(mend=None, is_lost=True)
        if fault.code == "array-count" and owner_of(fault.node) in unsound
        else fault
        for fault in container_faults(document)
    ]
    # In what has lost a part, the rest does not fit; that is no second fault.
    maimed = {fault.node for fault in in_container if fault.is_lost and fault.node}
    return in_container + [fault for fault in in_scene if not (fault.code in _MISFITS and _lies_in(fault.node, maimed))]


def _lies_in(node: Node | None, holders: set[Node]) -> bool:
    return node is not None and (node in holders or _lies_in(node.parent, holders))


def _scene_faults(document: Document) -> Iterator[Fault]:
    """In the order in which they are listed and mended."""
    from . import curves, file, meshes, objects, values

    scene = document.scene
    yield from values.repeat_faults(scene)
    yield from file.header_faults(document)
    yield from objects.connection_faults(scene)
    yield from objects.definition_faults(document)
    yield from meshes.mesh_faults(scene)
    yield from objects.attribute_faults(scene)
    yield from curves.curve_faults(scene)
    yield from values.value_faults(document)
    yield from objects.texture_faults(document)
    yield from file.format_faults(document)


def _finding(fault: Fault, document: Document) -> Finding:
    severity, effect = KINDS[fault.code]
    place = fault.place or (fault.node.path if fault.node else "the whole file")
    node = fault.node if fault.node and fault.node.document is document else None
    mended_by: Literal["repair", "salvage"] | None = "repair" if fault.mend else "salvage" if fault.is_lost else None
    return Finding(fault.code, severity, place, fault.text, effect, mended_by, node)
