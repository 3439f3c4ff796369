"""Finding what is wrong with a file, and what that does to an importer."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...escapes import printable
from ...scene.media import textures_in
from ...scene.network import Network
from ...scene.objects import owner_of
from ...tool import Report, Tool
from ...tree.display import counted
from ...tree.document import Document
from ...tree.loading.damaged import examined
from ...tree.node import Node
from .container import container_faults, salvage_faults
from .faults import KINDS, Fault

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
    findings = [_finding(fault, document) for fault in faults]
    return sorted(findings, key=lambda finding: finding.severity)


def faults_in(document: Document) -> list[Fault]:
    """Of a document whose values can all be read."""
    in_scene = list(_scene_faults(document)) if document.children else []
    unsound = {owner_of(fault.node) for fault in in_scene if fault.node and fault.code in _MISFITS} - {None}
    # An array's own length is the right count only if it fits the rest of its object.
    in_container = [
        fault._replace(mend=None, is_lost=True)
        if fault.code == "array-count" and fault.node and owner_of(fault.node) in unsound
        else fault
        for fault in container_faults(document)
    ]
    # In what has lost a part, the rest does not fit; that is no second fault.
    maimed = {fault.node for fault in in_container if fault.is_lost and fault.node}
    return in_container + [fault for fault in in_scene if not (fault.code in _MISFITS and _lies_in(fault.node, maimed))]


def _lies_in(node: Node | None, holders: set[Node]) -> bool:
    return node is not None and (node in holders or _lies_in(node.parent, holders))


def _scene_faults(document: Document) -> Iterator[Fault]:
    from . import attributes, curves, header, links, meshes, repeats, values

    network = Network(document)
    graph = network.graph
    yield from repeats.repeat_faults(document)
    yield from header.header_faults(document)
    yield from links.link_faults(document, graph)
    yield from meshes.mesh_faults(graph)
    yield from attributes.attribute_faults(network)
    yield from curves.curve_faults(document)
    yield from values.value_faults(document)
    for texture in textures_in(document) if document.path else ():
        if texture.status == "missing":
            yield Fault("missing-texture", texture.node, f"{texture.relative_path or texture.path} is not found")
    if document.version < values.OLDEST_VERSION_FOR_PYTHON_IMPORTER:
        yield Fault("old-version", None, f"its version is {document.version}")
    elif document.encoding != "binary":
        yield Fault("ascii", None, "it is text")


def _finding(fault: Fault, document: Document) -> Finding:
    severity, effect = KINDS[fault.code]
    place = fault.place or (fault.node.path if fault.node else "the whole file")
    node = fault.node if fault.node and fault.node.document is document else None
    mended_by: Literal["repair", "salvage"] | None = "repair" if fault.mend else "salvage" if fault.is_lost else None
    return Finding(fault.code, severity, place, fault.text, effect, mended_by, node)
