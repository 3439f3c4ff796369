"""Faults as a person reads them: one entry for each kind, judged for a program, with its cure."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from ...codec.schema import UPGRADED_VERSION
from ...escapes import printable
from ...tree.display import counted, first_few
from ...tree.document import Document
from ...tree.node import Node
from ..meshes import Mesh
from ..scene import Scene
from ..targets import TARGETS
from ..titles import Titles
from . import Fault, Spot
from .effects import Cure, Rule, Severity
from .fit.rules import FIT
from .importer_rules import EXPORT_AGAIN
from .rules import RULES, code_of

Remedy: TypeAlias = Literal["repair", "salvage"] | None

_SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
_MOST_NAMED = 5
_WHOLE_FILE = "the whole file"
_PROGRAMS = TARGETS | {"blender": "Blender (Python importer)"}  # its native one reads more
_SALVAGE = Cure("Salvage the Rest", "repair", {"salvage": True}, needs_output=True)
_UPGRADE = Cure(f"Upgrade to Version {UPGRADED_VERSION} First", "convert", {"version": UPGRADED_VERSION})
_TOOLS_FOR_VERSION_7 = ("dissolve", "optimize", "retime", "rig")
_REPEATABLE = (("materials", "name"), ("takes", "drop"))
_MOST_CURED_AT_ONCE = 20


class Occurrence(NamedTuple):
    fault: Fault
    node: Node | None  # None for one in what survives of a damaged file

    @property
    def place(self) -> str:
        """A node's path, a byte offset, or a line and column. Of thousands of occurrences, most are never asked."""
        return self.fault.place or (self.fault.node.path if self.fault.node else _WHOLE_FILE)

    @property
    def text(self) -> str:
        return self.fault.text


class Finding(NamedTuple):
    """What `check` found of one kind of fault. `place`, `text` and `node` describe the first of its `occurrences`."""

    code: str
    severity: Severity
    place: str
    text: str
    effect: str
    mended_by: Remedy
    node: Node | None
    title: str
    count: int  # type: ignore[assignment]
    names: list[str]  # of the objects
    cure: Cure | None
    occurrences: list[Occurrence]
    spots: list[Spot]

    @property
    def heading(self) -> str:
        return self.title if self.count == 1 else f"{self.title} ({self.count:,})"

    @property
    def detail(self) -> str:
        """The first fault, and which other objects have one."""
        first, *others = self.names or [self.place]
        also = f"; also {first_few(others, _MOST_NAMED - 1)}" if others else ""
        return printable(f"{first}: {self.text}{also}" if self.names or self.place != _WHOLE_FILE else self.text)

    def __str__(self) -> str:
        cure = self.cure and f"Cure: {self.cure}" + ("" if self.cure.tool else ".")
        return " ".join(
            filter(None, [f"{self.severity} {self.code}: {self.heading}: {self.detail}.", self.effect, cure])
        )


class Findings(list[Finding]):
    """The result of `check`, with the errors first. `loads` says for each program whether it will load the file."""

    def __init__(self, findings: Iterable[Finding], loads: dict[str, bool], losing: list[str]) -> None:
        super().__init__(findings)
        self.loads, self._losing = loads, losing
        self.passes = not any(finding.severity == "error" for finding in self)

    @property
    def summary(self) -> str:
        counts = {severity: sum(one.severity == severity for one in self) for severity in _SEVERITIES}
        return ", ".join(counted(count, severity) for severity, count in counts.items() if count) or "no faults found"

    @property
    def verdict(self) -> str:
        """One sentence on which programs will load the file."""
        whole = [target for target, loads in self.loads.items() if loads and target not in self._losing]
        groups = {
            "will load in {}": whole,
            "will lose a mesh, skeleton or take in {}": [one for one in self._losing if self.loads[one]],
            "will not load in {}": [target for target, loads in self.loads.items() if not loads],
        }
        return "it " + "; it ".join(
            text.format(", ".join(map(_PROGRAMS.__getitem__, targets))) for text, targets in groups.items() if targets
        )


def findings_of(document: Document, faults: list[Fault], target: str | None, shown: Iterable[str]) -> Findings:
    """Only faults whose rule is `shown` are listed, but all count for which programs will load the file."""
    shown, titles = set(shown), Titles(document.scene)
    groups: dict[tuple[str, Remedy], list[Fault]] = {}
    for fault in (fault for fault in faults if fault.code in shown):
        remedy: Remedy = "repair" if fault.mend else "salvage" if fault.is_lost else None
        groups.setdefault((fault.code, remedy), []).append(fault)
    has_losses = any(fault.is_lost and not fault.adapt for fault in faults)
    findings = [_finding(group, remedy, target, titles, has_losses) for (_, remedy), group in groups.items()]
    rules = [RULES[key] for key in {fault.code for fault in faults}]
    outcomes = {
        one: {effect.outcome for rule in rules if (effect := rule.effect_in(one))}
        for one in ([target] if target else TARGETS)
    }
    return Findings(
        sorted(findings, key=lambda finding: _SEVERITIES.index(finding.severity)),
        {one: "refuses" not in outcomes[one] for one in outcomes},
        [one for one in outcomes if "loses" in outcomes[one]],
    )


def _finding(faults: list[Fault], remedy: Remedy, target: str | None, titles: Titles, has_losses: bool) -> Finding:
    first, document = faults[0], titles.scene.document
    rule = RULES[first.code]
    occurrences = [
        Occurrence(fault, fault.node if fault.node and fault.node.document is document else None) for fault in faults
    ]
    cure = (
        _SALVAGE if remedy == "salvage" else _joined(faults) or (_repair(first.code, target) if remedy else rule.cure)
    )
    return Finding(
        code=code_of(first.code),
        severity=rule.severity_in(target),
        effect=_effect_text(rule, target),
        mended_by=remedy,
        title=rule.title,
        count=len(faults),
        names=list(dict.fromkeys(filter(None, (_name(fault, titles) for fault in faults)))),
        cure=cure and _with_first_step(cure, titles.scene, has_losses),
        occurrences=occurrences,
        spots=[fault.spot for fault in faults if fault.spot],
        place=occurrences[0].place,
        text=first.text,
        node=occurrences[0].node,
    )


def _joined(faults: list[Fault]) -> Cure | None:
    """One command for all whose cures differ only in a name that it can repeat. The others are cured in later runs."""
    if not (first := faults[0].cure):
        return None
    option = next(iter(first.options), "")
    if (first.tool, option) not in _REPEATABLE:
        return first
    cures = (cure for fault in faults if (cure := fault.cure) and cure.tool == first.tool)
    names = [cure.options[option] for cure in cures if {**cure.options, option: first.options[option]} == first.options]
    return first._replace(also=tuple(dict.fromkeys(names))[1:_MOST_CURED_AT_ONCE])


def _with_first_step(cure: Cure, scene: Scene, has_losses: bool) -> Cure:
    """A cure that the file would refuse as it is comes after the step that lets it work."""
    if cure.tool in _TOOLS_FOR_VERSION_7 and not scene.has_ids:
        cure = _UPGRADE._replace(then=cure) if scene.can_be_upgraded else EXPORT_AGAIN
    return _SALVAGE._replace(then=cure) if has_losses and cure.tool and cure is not _SALVAGE else cure


def _repair(key: str, target: str | None) -> Cure:
    """What does not suit one program is mended only for that."""
    if key in FIT and not (target and FIT[key].effect_in(target)):
        target = next(one for one in (*FIT[key].effects, *TARGETS) if one in TARGETS and FIT[key].effect_in(one))
    return Cure("Repair", "repair", {"for_": target} if target else {})


def _effect_text(rule: Rule, target: str | None) -> str:
    own = rule.effect_in(target) if target else None
    effects = [own] if own else rule.effects.values()
    return " ".join(dict.fromkeys(effect.text for effect in effects)) or "Importers do not mind."


def _name(fault: Fault, titles: Titles) -> str:
    """An artist knows a mesh by its model."""
    if fault.name or fault.place or not (fault.node and fault.node.document is titles.scene.document):
        return fault.name
    one = titles.scene.object_of(fault.node)
    if isinstance(one, Mesh):
        one = next(iter(one.models), one)
    return "" if one is None else one.name or titles.of(one)
