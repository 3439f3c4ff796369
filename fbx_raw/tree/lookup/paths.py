"""The syntax of paths: `Objects/Model[Cube]/Properties70/P[#2]`."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

from ...errors import FbxError
from ...escapes import is_safe

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_STEP = re.compile(rf'(?P<name>{_QUOTED}|[^/\[\]"]+)(?:\[(?P<key>\s*{_QUOTED}\s*|[^\]"][^\]]*)\])?(?:/|\Z)', re.DOTALL)
_INTEGER = re.compile(r"-?[0-9]{1,19}")
_NEEDS_QUOTES = re.compile(r'[/\[\]*"]|\A[#\s]|\s\Z')


class Pattern(NamedTuple):
    """Literal pieces of text, with anything between them."""

    pieces: tuple[str, ...]

    @property
    def literal(self) -> str | None:
        return self.pieces[0] if len(self.pieces) == 1 else None

    def matches(self, text: str) -> bool:
        if len(self.pieces) == 1:
            return text == self.pieces[0]
        first, *middle, last = self.pieces
        position, limit = len(first), len(text) - len(last)
        if position > limit or not text.startswith(first) or not text.endswith(last):
            return False
        for piece in middle:
            position = text.find(piece, position, limit)
            if position < 0:
                return False
            position += len(piece)
        return True


class PathStep(NamedTuple):
    anywhere: bool  # `**` stands before it
    name: Pattern
    key: Pattern | None = None
    number: int | None = None  # the key, if it may be an id
    position: int | None = None


@lru_cache(maxsize=256)
def parse_path(path: str) -> tuple[PathStep, ...]:
    text = path.strip().removeprefix("/")
    steps: list[PathStep] = []
    anywhere, offset = False, 0
    while offset < len(text):
        match = _STEP.match(text, offset)
        if match is None:
            raise _bad_path(path, f"at `{text[offset:]}`; a step is Name, Name[key], Name[#3], * or **")
        offset = match.end()
        if match["name"] == "**" and match["key"] is None:
            anywhere = True
        else:
            name, key = match["name"], match["key"]
            is_plain = key is None and '"' not in name  # so that it cannot be wrong, and is the same in any path
            steps.append(_plain_step(anywhere, name) if is_plain else _step(path, anywhere or name == "**", name, key))
            anywhere = False
    if anywhere:
        steps.append(_step(path, True, "*", None))
    if not steps:
        raise _bad_path(path, "because it is empty")
    return tuple(steps)


@lru_cache(maxsize=256)
def literal_text(text: str) -> str:
    """A name or key as a path spells it: quoted if it could be read as anything else."""
    if text and text.isprintable() and not _NEEDS_QUOTES.search(text) and not _INTEGER.fullmatch(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(character if is_safe(character) else json.dumps(character)[1:-1] for character in quoted)


@lru_cache(maxsize=256)
def _plain_step(anywhere: bool, name: str) -> PathStep:
    return _step("", anywhere, name, None)


def _step(path: str, anywhere: bool, name: str, key: str | None) -> PathStep:
    step = PathStep(anywhere, _pattern(path, name.strip()))
    if key is None:
        return step
    key = key.strip()
    if key.startswith("#"):
        if not _INTEGER.fullmatch(key[1:]) or key[1] == "-":
            raise _bad_path(path, f"at `[{key}]`; a position counts from #0, and a name with # needs quotes")
        return step._replace(position=int(key[1:]))
    return PathStep(anywhere, step.name, _pattern(path, key), int(key) if _INTEGER.fullmatch(key) else None)


def _pattern(path: str, text: str) -> Pattern:
    if not text.startswith('"'):
        return Pattern(tuple(text.split("*")))
    try:
        return Pattern((json.loads(text, strict=False),))
    except ValueError:
        raise _bad_path(path, f"at {text}; quoted text is a JSON string, so a backslash is doubled") from None


def _bad_path(path: str, detail: str) -> FbxError:
    return FbxError(f"the path `{path}` cannot be read {detail}")


def names_matching(pattern: str, names: list[str]) -> list[str]:
    """`*` is a wildcard, unless one of the names is the very pattern."""
    return [pattern] if pattern in names else list(filter(Pattern(tuple(pattern.split("*"))).matches, names))
