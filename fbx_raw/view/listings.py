"""Textures, takes and findings as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..escapes import printable
from ..tree.display import counted

if TYPE_CHECKING:
    from ..scene.takes import Take
    from ..tools.check import Finding
    from ..tools.textures import Texture


def take_line(take: Take) -> str:
    return f"{printable(take.name)}: {', '.join(take_facts(take))}"


def take_facts(take: Take) -> list[str]:
    seconds, start = _seconds(take.seconds), _seconds(take.start_seconds)
    facts = [seconds if take.frames is None else f"{take.frames:g} frames ({seconds})"]
    if take.is_from_keys:
        facts = [f"keys span {facts[0]}", "but the file states no length"]
    if take.start_seconds:
        facts.append(
            f"starts at {start}" if take.start_frame is None else f"starts at frame {take.start_frame:g} ({start})"
        )
    if take.is_active:
        facts.append("active")
    return facts


def _seconds(seconds: float) -> str:
    return f"{seconds:.3g} s" if abs(seconds) < 100 else f"{seconds:.0f} s"


def texture_lines(texture: Texture) -> list[str]:
    details = [("path", texture.path), ("relative", texture.relative_path), ("found at", str(texture.file or ""))]
    details += [("feeds", slot) for slot in texture.slots]
    lines = [f"{texture.name}: {texture.status}", *(f"  {label}: {text}" for label, text in details if text)]
    return list(map(printable, lines))


def findings_summary(findings: list[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    return (
        f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}" if findings else "no faults found"
    )
