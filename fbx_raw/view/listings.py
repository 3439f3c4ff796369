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
    return f"{printable(take.name)}: {take_length(take)}"


def take_length(take: Take) -> str:
    length = f"{take.seconds:.3g} s" if take.frames is None else f"{take.frames:g} frames ({take.seconds:.3g} s)"
    return length + ", active" * take.is_active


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
