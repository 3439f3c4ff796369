"""Carrying out the mends that the faults come with, and saying what was done and what is left."""

from collections import Counter

from ...scene.faults import Fault, faults_for, faults_in
from ...scene.faults.findings import Finding, findings_of
from ...scene.faults.rules import RULES, code_of
from ...tree.display import counted
from ...tree.document import Document

_MOST_ROUNDS = 6  # a mend can uncover a fault, as an upgrade does all those of the new version


class Mending:
    """One repair. With a `target`, it goes on until nothing is left that it could do for that program."""

    def __init__(self, document: Document, target: str | None, salvages: bool) -> None:
        self.document, self.target, self.salvages = document, target, salvages
        self._concerns = {key for key, rule in RULES.items() if rule.severity_in(target) != "note"}
        self._mended: dict[str, list[str]] = {}
        self._adapted = Counter[str]()
        self.passes = True  # until an error is left for the target

    def faults(self) -> list[Fault]:
        return faults_for(self.document, self.target, self._concerns) if self.target else faults_in(self.document)

    def run(self, faults: list[Fault]) -> list[str]:
        """Returns the notes."""
        for _ in range(_MOST_ROUNDS):
            if not (self._mend(faults) and self.target):
                break
            faults = self.faults()
        notes = [
            f"mended {code} ({first}, and {len(others):,} more)" if others else f"mended {code} ({first})"
            for code, (first, *others) in self._mended.items()
        ]
        notes += [done if count == 1 else f"{done} ({count:,} times)" for done, count in self._adapted.items()]
        return notes + (self._left_for_target(faults) if self.target else self._left(faults))

    def _mend(self, faults: list[Fault]) -> bool:
        """Whether there was anything to do."""
        revision, adaptations = self.document.revision, list(filter(self._is_to_adapt, faults))
        for fault in faults:
            if fault.mend and _is_there(fault):
                fault.mend()
                self._mended.setdefault(code_of(fault.code), []).append(fault.text)
        # An upgrade replaces all nodes, so the other faults are looked for anew.
        for fault in [fault for fault in adaptations if code_of(fault.code) == "old-version"] or adaptations:
            if fault.adapt and _is_there(fault):
                before, done = self.document.revision, fault.adapt()
                self._adapted.update(done.splitlines() if self.document.revision != before else [])
        return self.document.revision != revision

    def _is_to_adapt(self, fault: Fault) -> bool:
        if fault.is_lost:
            return self.salvages and fault.adapt is not None
        # Where the program only drops a detail, whether that is worth the change is the user's decision.
        effect = RULES[fault.code].effect_in(self.target) if self.target and fault.adapt else None
        return effect is not None and (effect.is_error or effect.outcome == "warns")

    def _left(self, faults: list[Fault]) -> list[str]:
        left = [one for one in faults if not (one.mend or self._is_to_adapt(one))]
        codes = [code_of(one.code) for one in left if RULES[one.code].severity == "error"]
        text = f"left {counted(len(codes), 'error')} with no one right answer: {', '.join(dict.fromkeys(codes))}"
        return [text] if codes else []

    def _left_for_target(self, faults: list[Fault]) -> list[str]:
        findings = findings_of(self.document, faults, self.target, self._concerns)
        self.passes = findings.passes
        return [*map(_decision, findings), findings.verdict]


def _is_there(fault: Fault) -> bool:
    """An earlier mend may have removed its node."""
    return fault.node is None or fault.node.exists


def _decision(finding: Finding) -> str:
    advice = f". Cure: {finding.cure}" if finding.cure else ""
    return f"left the {finding.severity} {finding.code} ({finding.detail}{advice})"
