"""The commands for broken files: check and repair."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from ..errors import FbxError
from ..tools.check import check
from ..tools.repair import repair
from ..tree.document import Document
from ..view.listings import findings_summary
from .command import DONE, NEGATIVE, Command, Report
from .writing import change_report

_MOST_OF_A_KIND = 5


def _check(document: Document, options: Namespace) -> Report:
    findings = check(document)
    status = NEGATIVE if any(finding.severity == "error" for finding in findings) else DONE
    if options.json:
        entries = [finding._asdict() | {"node": finding.node and finding.node.path} for finding in findings]
        return Report([], {"findings": entries}, status)
    lines, seen = [], Counter[str]()
    for finding in findings:
        seen[finding.code] += 1
        lines += [str(finding)] * (seen[finding.code] <= _MOST_OF_A_KIND)
    lines += [
        f"({count - _MOST_OF_A_KIND:,} more of {code}; --json lists all)"
        for code, count in seen.items()
        if count > _MOST_OF_A_KIND
    ]
    return Report(lines, {}, status, findings_summary(findings))


def _repair_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--salvage", action="store_true", help="give up what is damaged, and write the rest to -o")


def _check_repair(options: Namespace) -> None:
    if options.salvage and not (options.output or options.dry_run):
        raise FbxError("--salvage leaves the damaged file as it is, so give -o and a new name")


COMMANDS = [
    Command(
        "check",
        "find faults, and say what each does to an importer",
        "check hero.fbx",
        _check,
        takes_damage=True,
        overall=max,
    ),
    Command(
        "repair",
        "mend the faults that have one right answer",
        "repair hero.fbx",
        lambda document, options: change_report(repair(document, salvage=options.salvage), options),
        _repair_arguments,
        check=_check_repair,
        writes=True,
        takes_damage=True,
    ),
]
