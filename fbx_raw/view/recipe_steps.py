"""A recipe's steps, to read, remove and mark optional. The rest of its text stays as it was typed."""

import itertools
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FbxError
from ..escapes import printable
from ..options import Choice, Option
from ..tools import NAMES, tool_named
from ..tools.apply import STEP_LINE, load_recipe
from ..tree.saving import files
from .jobs import without_file
from .labels import capitalized
from .pager import Pager

# The comments that stand right above a step belong to it.
_STEP_START = re.compile(r"(?m)(?:^[ \t]*#.*\n)*" + STEP_LINE.removeprefix("(?m)") + r".*\n")
_OPTIONAL_LINE = re.compile(r"""(?m)^[ \t]*["']?optional["']?[ \t]*=.*\n""")


class StepRow(NamedTuple):
    title: str
    options: str
    is_optional: bool


class RecipeSteps:
    """Each edit is written to the file at once, and `put_back` takes it back."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.pager = Pager(4)
        self.data = b""
        self.rows: list[StepRow] = []
        self.problem = ""  # why it cannot be applied. A wrong step is still listed, so that it can be removed.
        self._stamp: object = ()
        self._earlier: list[bytes] = []

    @property
    def can_put_back(self) -> bool:
        return bool(self._earlier)

    def look(self) -> None:
        """Follow another program's changes to the file."""
        stamp = files.stamp(Path(self.path))
        # A problem can also end outside the recipe, as when a folder that it names is made.
        if stamp != self._stamp or (self.problem and self.rows):
            self._stamp = stamp
            self._read()

    def remove(self, index: int) -> None:
        head, *blocks = self._blocks(index)
        steps = _steps_in(self.data)
        del blocks[index], steps[index]
        self._rewrite([head, *blocks], steps)

    def set_optional(self, index: int, is_optional: bool) -> None:
        head, *blocks = self._blocks(index)
        steps = _steps_in(self.data)
        steps[index].pop("optional", None)
        block = _OPTIONAL_LINE.sub("", blocks[index])
        if is_optional and (start := _STEP_START.match(block)):
            steps[index]["optional"] = True
            block = f"{start[0]}optional = true{self._line_end}{block[start.end() :]}"
        blocks[index] = block
        self._rewrite([head, *blocks], steps)

    def put_back(self) -> None:
        self._require_unchanged()
        if self._earlier:
            self._write(self._earlier[-1])
            self._earlier.pop()

    @property
    def _line_end(self) -> str:
        return "\r\n" if b"\r\n" in self.data else "\n"

    def _read(self) -> None:
        earlier, self.data, self.problem = self.data, b"", ""
        try:
            self.data = files.read(self.path)
            load_recipe(self.path)
        except FbxError as error:
            self.problem = capitalized(without_file(error))
        self.rows = list(map(_row, _steps_in(self.data)))
        if self.data != earlier:  # putting back would lose that program's changes
            self._earlier.clear()

    def _require_unchanged(self) -> None:
        shown = self.data
        self._read()
        if self.data != shown:
            raise FbxError("another program has just changed the recipe; look at its steps again")

    def _blocks(self, index: int) -> list[str]:
        """The text before the steps, and that of each."""
        self._require_unchanged()
        text = self.data.decode() if self.rows else ""
        text += "" if text.endswith("\n") else self._line_end
        starts = [match.start() for match in _STEP_START.finditer(text)]
        if not index < len(starts) == len(self.rows):
            raise _only_by_hand()
        return [text[start:stop] for start, stop in itertools.pairwise([0, *starts, len(text)])]

    def _rewrite(self, blocks: list[str], steps: list[dict[str, Any]]) -> None:
        before, data = self.data, "".join(blocks).encode()
        if _steps_in(data) != steps:
            raise _only_by_hand()
        self._write(data)
        self._earlier.append(before)

    def _write(self, data: bytes) -> None:
        files.replace(self.path, [data])
        self.data = data
        self._read()


def _only_by_hand() -> FbxError:
    return FbxError("the way this recipe is written, its steps can be changed only in a text editor")


def _steps_in(data: bytes) -> list[dict[str, Any]]:
    """Empty if the text is no recipe."""
    try:
        steps = tomllib.loads(data.decode("utf-8-sig")).get("step")
    except (ValueError, RecursionError):
        return []
    return steps if isinstance(steps, list) and all(isinstance(step, dict) for step in steps) else []


def _row(step: dict[str, Any]) -> StepRow:
    """In the words of the tool's dialog."""
    command = step.get("command", "No command")
    tool = tool_named(command) if command in NAMES else None
    known = {option.key: option for option in tool.all_options.values()} if tool else {}
    options = [
        _option_text(known.get(key.replace("-", "_")), key, value)
        for key, value in step.items()
        if key not in ("command", "optional") and value is not False
    ]
    title = tool.label if tool else str(command)
    return StepRow(printable(title), printable("; ".join(options)), bool(step.get("optional")))


def _option_text(option: Option | None, key: str, value: object) -> str:
    text = _value_text(value)
    text = option.choices.get(text, text) if isinstance(option, Choice) else text
    return (option.label if option else key) + ("" if value is True else f": {text}")


def _value_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{old} → {new}" for old, new in value.items())
    return ", ".join(map(_value_text, value)) if isinstance(value, list) else str(value) or "(nothing)"
