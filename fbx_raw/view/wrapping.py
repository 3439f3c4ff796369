"""Fitting text to a width. Blender cannot wrap it, and would cut it anywhere."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

# A line may end after a space, a slash or a comma, but not inside a number, nor between a number and what it counts.
_UNBROKEN = r"(?<![\w.,:#-])[0-9][0-9.,]*(?<=[0-9]) (?=[A-Za-z])|(?<=[0-9]),(?=[0-9]{3}(?![0-9.]))"
_PIECE = re.compile(rf"(?:{_UNBROKEN}|[^ /\\,])*(?:[/\\,] *| +|$)")


def wrap(text: str, fits: Callable[[str], bool], most: int) -> list[str]:
    """At most that many lines, of which the last ends with an ellipsis if more was to come."""
    lines = [""]
    for piece in _pieces(text, fits):
        if lines[-1] and not fits((lines[-1] + piece).rstrip()):
            lines.append("")
        lines[-1] += piece
        while len(lines) <= most and not fits(lines[-1].rstrip()):
            length = _longest(lines[-1], fits)
            length = lines[-1].rfind(" ", 1, length + 1) + 1 or length
            lines[-1:] = lines[-1][:length], lines[-1][length:]
        if len(lines) > most:
            last = lines[most - 1].rstrip()
            while not fits(last + "…") and len(last) > 1:
                last = last.rpartition(" ")[0] or last[:-1]
            lines[most - 1 :] = [last + "…"]
            break
    return [line.rstrip() for line in lines if line.strip()]


def _pieces(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """The numbers of a vector stay together if one line can hold them."""
    run: list[str] = []
    for piece in _PIECE.findall(text):
        run.append(piece)
        if not re.search("[0-9],$", piece):
            yield from ["".join(run)] if fits("".join(run).rstrip()) else run
            run = []


def cut(text: str, note: str, fits: Callable[[str], bool], keeps_end: bool) -> str:
    """One line, with the note if there is room. Names of bones differ at their ends, so those can be kept."""
    whole = f"{text}  ({note})" if note else text
    if fits(whole):
        return whole
    if fits(text + " …"):
        return text + " …"
    if not keeps_end:
        text = re.sub(r"(?<=  )\w+:(?=\w)", "…", text, count=1)  # an object's namespace
        if fits(text):
            return text
        start = text[: _longest(text, lambda part: fits(part + "…"))]
        is_in_number = re.match("[0-9.,e]*[0-9]", text[len(start) :])
        return (re.sub(r"(?<= )[-0-9.,e]+$", "", start) if is_in_number else start) + "…"
    if ": " not in text and fits(bare := "…" + text.rpartition(":")[2]):
        return bare

    def shortened(length: int) -> str:
        return f"{text[: length // 3]}…{text[len(text) - length + length // 3 :]}"

    return shortened(_longest(text, lambda part: fits(shortened(len(part)))))


def _longest(word: str, fits: Callable[[str], bool]) -> int:
    return max(1, bisect_left(range(1, len(word) + 1), True, key=lambda length: not fits(word[:length])))
