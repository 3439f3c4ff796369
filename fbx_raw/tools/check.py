"""Saying whether a file will import, and what is wrong with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from ..errors import FbxError
from ..options import Switch, Target, Text, Whole
from ..tool import Document, Report, Tool

if TYPE_CHECKING:
    from ..scene.faults.findings import Finding, Findings


def _report(found: Findings, as_json: bool) -> Report:
    if as_json:
        return Report(fields={"findings": list(map(_as_json, found)), "loads": found.loads}, has_fault=not found.passes)
    return Report([*map(str, found), f"{found.summary}; {found.verdict}"], has_fault=not found.passes)


def _as_json(finding: Finding) -> dict[str, Any]:
    cure, entry = finding.cure, finding._asdict()
    del entry["spots"]
    return entry | {
        "node": finding.node and finding.node.path,
        "cure": cure and (cure.command or cure.label),
        "occurrences": [{"place": one.place, "text": one.text} for one in finding.occurrences],
    }


def _codes(text: str) -> list[str]:
    from ..scene.faults.rules import RULES, code_of

    codes = text.lower().replace(",", " ").split()
    if unknown := [code for code in codes if code not in map(code_of, RULES)]:
        raise FbxError(f"no finding has the code `{unknown[0]}`; a finding's code is its second word, such as `ascii`")
    return codes


@Tool(
    example="check --for unreal hero.fbx",
    label="Check",
    report=_report,
    reads="damaged",
    pauses_collector=True,
    is_gate=True,
)
def check(
    document: Document,
    *,
    for_: Annotated[str | None, Target("say what this program will do with the file")] = None,
    notes: Annotated[bool, Switch("also list harmless findings")] = False,
    strict: Annotated[bool, Switch("fail on warnings too")] = False,
    ignore: Annotated[
        str | Sequence[str],
        Text("leave out the findings with this code, such as no-smoothing", "CODE", check=_codes, repeats=True),
    ] = (),
    max_triangles: Annotated[int | None, Whole("fail if the file draws more triangles than this", lowest=0)] = None,
    max_bones: Annotated[int | None, Whole("fail if the file has more bones than this", lowest=0)] = None,
) -> Findings:
    """Say which programs will load the file, what is wrong with it, and what cures that.

    To check a damaged file in a script, open it with `load(path, damaged=True)`.
    """
    from ..scene.faults import faults_for
    from ..scene.faults.file import salvage_faults
    from ..scene.faults.findings import findings_of
    from ..scene.faults.fit.search import budget_faults
    from ..scene.faults.rules import RULES, code_of
    from ..tree.loading.damaged import examined

    ignored = _codes(ignore if isinstance(ignore, str) else " ".join(ignore))
    wanted = [key for key, rule in RULES.items() if notes or rule.severity_in(for_) != "note"]
    readable = examined(document)
    faults = [*salvage_faults(document), *faults_for(readable, for_, set(wanted))]
    faults += budget_faults(readable.scene, max_triangles, max_bones)
    found = findings_of(document, faults, for_, (key for key in wanted if code_of(key) not in ignored))
    found.passes &= not (strict and any(finding.severity == "warning" for finding in found))
    return found
