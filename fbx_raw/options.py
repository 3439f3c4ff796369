"""The kinds of option that a tool can have. A kind says what an option takes, and how a person types it.

Enabling the add-on imports this module, so whatever needs a heavier one imports it when it runs.
"""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from .errors import FbxError, NoMatchError
from .escapes import escape, unescape
from .scene.space.axes import parse_direction
from .scene.space.units import UNITS, parse_frame_rate, parse_length, parse_unit
from .scene.targets import TARGETS

if TYPE_CHECKING:
    from pathlib import Path

    from .tree.document import Document
    from .tree.node import Node

TOP_LEVEL = "/"


class Option:
    """`what` says in a refusal what the option takes, and `check` raises for a value that it cannot take.

    An option that `repeats` takes one value or a list. A tool's parameter gives it its `name` and `default`.
    An option with `unless` is needed unless the option of that name is given, and cannot be given with it.
    """

    what = "text"
    metavar = ""  # what stands for its value in a command's help; by default its name
    hint = ""  # the values that it takes, for the end of its help
    check: Callable[[Any], object] | None = None
    name = ""
    default: Any = None
    is_required = is_positional = False

    def __init__(
        self,
        help: str,
        metavar: str = "",
        *,
        label: str = "",
        what: str = "",
        check: Callable[[Any], object] | None = None,
        repeats: bool = False,
        in_recipes: bool = True,
        unless: str = "",
    ) -> None:
        self.help, self.metavar, self._label = help, metavar or self.metavar, label
        self.what, self.check = what or self.what, check or self.check
        self.repeats, self.in_recipes, self.unless = repeats, in_recipes, unless

    @property
    def key(self) -> str:
        """Its name outside Python, where `from` and `for` are not reserved."""
        return self.name.removesuffix("_")

    @property
    def label(self) -> str:
        return self._label or self.key.replace("_", " ").title()

    def bound(self, name: str, default: object, is_positional: bool = False) -> Option:
        """A copy for one parameter. `...` is the default of a parameter that has none."""
        option = copy.copy(self)
        option.name, option.is_required, option.is_positional = name, default is ..., is_positional
        option.default = None if option.is_required else default
        return option

    def is_needed(self, given: Iterable[str]) -> bool:
        """Whether it may not be left out, when the options of these names are given."""
        return self.unless not in given if self.unless else self.is_required

    def accepts(self, value: Any) -> bool:
        """Whether one value is of the right type."""
        return isinstance(value, str)

    def normalized(self, value: Any) -> Any:
        """One value as the tool gets it. Applying this twice changes nothing."""
        return value

    def from_text(self, text: str) -> Any:
        """One value from what was typed on a command line or into a dialog."""
        return text

    def from_recipe(self, value: Any, folder: Path) -> Any:
        """One value from what a recipe in this folder has."""
        return value

    def recorded(self, value: Any) -> Any:
        """One value as a recipe has it, so that `from_recipe` gives it back."""
        return value

    def side_files(self, value: Any) -> set[str]:
        """What this value makes the tool write besides the document: `"clips"` or `"media"`."""
        return set()

    def sources(self, value: Any) -> list[str | os.PathLike[str]]:
        """The other FBX files, or folders of them, that this value makes the tool read."""
        return []

    def checked(self, value: Any) -> Any:
        """The whole value as the tool gets it. None stands for the default."""
        return self.default if value is None and not self.is_required else self.mapped(value, self._checked_one)

    def typed(self, text: Any) -> Any:
        """The whole value from typed text, or from a list of texts where it repeats or has parts."""
        return self.mapped(text, lambda option, one: option.from_text(one) if isinstance(one, str) else one)

    def mapped(self, value: Any, convert: Callable[[Option, Any], Any]) -> Any:
        """The value with `convert` applied to each single value in it."""
        if self.repeats and self._is_several(value):
            return [self._mapped_once(item, convert) for item in value]
        return self._mapped_once(value, convert)

    def _is_several(self, value: Any) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str)

    def _mapped_once(self, value: Any, convert: Callable[[Option, Any], Any]) -> Any:
        return convert(self, value)

    def _checked_one(self, option: Option, value: Any) -> Any:
        if not option.accepts(value):
            raise self._refusal()
        if option.check:
            option.check(value)
        return option.normalized(value)

    def _refusal(self) -> FbxError:
        return FbxError(f"`{self.key}` takes {self.what}" + (", or a list of them" if self.repeats else ""))


class Switch(Option):
    what = "true or false"

    def accepts(self, value: Any) -> bool:
        return _is_number(value) and value in (False, True)

    def normalized(self, value: Any) -> bool:
        return bool(value)


class Text(Option):
    """Text that is taken as it is typed."""


class Name(Text):
    r"""Text that is in a file. A person types it as it was listed, with `\x{83}` for a byte; a script has it raw."""

    def from_text(self, text: str) -> str:
        return unescape(text)

    def from_recipe(self, value: Any, folder: Path) -> Any:
        return unescape(value) if isinstance(value, str) else value

    def recorded(self, value: str) -> str:
        return escape(value)


class StoredPath(Name):
    """A path to be written into a file."""

    def normalized(self, value: str) -> str:
        from .tree.saving.files import with_home

        return with_home(value)


class Values(Text):
    """A node's values: text such as `1,2,3`, a number, or a list of numbers. The tool gets text."""

    what = "text, a number or a list of numbers"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) or all(map(_is_number, self._numbers(value)))

    def normalized(self, value: Any) -> str:
        return ",".join(map(str, self._numbers(value)))

    def _numbers(self, value: Any) -> Iterable[Any]:
        return value if isinstance(value, list | tuple) and value else [value]


class NodeText(Option):
    """Nodes, as ASCII FBX."""


class NodePath(Option):
    metavar = "PATH"

    def __init__(self, help: str, *, may_be_top_level: bool = False, **others: Any) -> None:
        super().__init__(help, **others)
        self._may_be_top_level = may_be_top_level

    def normalized(self, value: str) -> str:
        from .tree.lookup.paths import parse_path

        if not (self._may_be_top_level and value == TOP_LEVEL):
            parse_path(value)
        return value


class Choice(Option):
    """One of `choices`, which maps each to its title. Either may be given, in any letter case and spacing."""

    what = "a choice"

    def __init__(self, help: str, metavar: str, choices: dict[str, str], **others: Any) -> None:
        super().__init__(help, metavar, **others)
        self.choices = choices

    def normalized(self, value: str) -> str:
        for choice, title in self.choices.items():
            if _letters(value) in (_letters(choice), _letters(title)):
                return choice
        raise FbxError(f"`{value}` is not {self.what}; use {', '.join(self.choices)}")


class Target(Choice):
    what, hint = "a program", ", ".join(TARGETS)

    def __init__(self, help: str) -> None:
        super().__init__(help, "PROGRAM", TARGETS, label="Program")


class Axis(Option):
    what, metavar, hint = "an axis", "AXIS", "X, Y, Z, -X, -Y or -Z"
    check = staticmethod(parse_direction)


class Unit(Option):
    what, hint = "a unit's name or a number", f"{', '.join(UNITS)} or a number of centimeters"
    check = staticmethod(parse_unit)

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) or _is_number(value)


class Length(Option):
    """A distance with its unit. A bare number is refused, since nobody could tell which unit was meant."""

    what, metavar, hint = "a length with its unit", "LENGTH", "such as 0.5mm"
    check = staticmethod(parse_length)


class Whole(Option):
    metavar = "N"

    def __init__(self, help: str, metavar: str = "", *, lowest: int | None = None, **others: Any) -> None:
        self.what = "a whole number" if lowest is None else f"a whole number from {lowest} up"
        super().__init__(help, metavar, **others)
        self.lowest = lowest

    def accepts(self, value: Any) -> bool:
        is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
        return is_whole and (self.lowest is None or value >= self.lowest)

    def normalized(self, value: Any) -> int:
        return int(value)

    def from_text(self, text: str) -> int:
        if not (re.fullmatch("-?[0-9]{1,18}", text) and self.accepts(int(text))):
            raise FbxError(f"`{text}` is not {self.what}")
        return int(text)


class Real(Option):
    what, metavar = "a number", "X"

    def accepts(self, value: Any) -> bool:
        return _is_number(value) and not isinstance(value, bool)

    def from_text(self, text: str) -> Any:
        from .codec.numbers import parse_number

        if (number := parse_number(text)) is None:
            raise FbxError(f"`{text}` is not {self.what}")
        return number


class FrameRate(Real):
    """A number, which a script or a recipe may also give as text."""

    metavar = "FPS"
    check = staticmethod(parse_frame_rate)

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) or _is_number(value)

    def from_text(self, text: str) -> str:
        return text


class File(Option):
    """A path on disk, in which `~` is the home folder. In a recipe it starts from the recipe's folder."""

    what, metavar = "a path", "FILE"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str | os.PathLike)

    def normalized(self, value: Any) -> Any:
        from .tree.saving.files import with_home

        return with_home(value) if isinstance(value, str | os.PathLike) else value  # a subclass may take it loaded

    def from_recipe(self, value: Any, folder: Path) -> Any:
        return folder / File.normalized(self, value) if value and isinstance(value, str) else value

    def recorded(self, value: Any) -> Any:
        return os.path.abspath(value) if value and isinstance(value, str) else value


class OtherDocument(File):
    """An FBX file besides the one in work. A script may give it loaded."""

    what = "a document or a path"

    def accepts(self, value: Any) -> bool:
        from .tree.document import Document

        return isinstance(value, Document) or super().accepts(value)

    def sources(self, value: Any) -> list[str | os.PathLike[str]]:
        return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str | os.PathLike)]


class Folder(File):
    """`receives` is what the tool writes there, if anything. Clips are named after the file in work."""

    metavar = "DIR"

    def __init__(self, help: str, *, receives: Literal["clips", "media"] | None = None, **others: Any) -> None:
        super().__init__(help, **others)
        self.receives = receives

    def side_files(self, value: Any) -> set[str]:
        return {self.receives} if value and self.receives else set()


class Group(Option):
    """Values that are given together, such as an old name and a new one. A dialog has a field for each part."""

    def __init__(self, help: str, parts: dict[str, Option], *, what: str, **others: Any) -> None:
        super().__init__(help, what=what, **others)
        self.parts = {name: part.bound(name, ...) for name, part in parts.items()}

    def checked(self, value: Any) -> Any:
        return super().checked(None if isinstance(value, list | tuple) and not value else value)

    def _is_several(self, value: Any) -> bool:
        return isinstance(value, list | tuple) and all(isinstance(item, list | tuple) for item in value)

    def _mapped_once(self, value: Any, convert: Callable[[Option, Any], Any]) -> list[Any]:
        if not (isinstance(value, list | tuple) and len(value) == len(self.parts)):
            raise self._refusal()
        return [convert(part, item) for part, item in zip(self.parts.values(), value, strict=True)]


All = Annotated[bool, Switch("if several match, work on all of them")]


def one_or_all(document: Document, path: str, matches: list[Node], all: bool) -> list[Node]:
    """The matches of a `NodePath`, of which there may be several only with the `All` option."""
    if not matches:
        # An artist types an object's name first.
        named = next((one for one in document.scene.objects() if one.name == path), None) if "/" not in path else None
        advice = f"; the path of the object of that name is `{named.node.path}`" if named else ""
        raise document.error(f"no node matches `{path}`{advice}", NoMatchError)
    if len(matches) > 1 and not all:
        raise document.error(
            f"{len(matches):,} nodes match `{path}`, starting with {matches[0].path}; narrow it, or give `all` (--all)"
        )
    return matches


def models_or_nodes(document: Document, path: str, all: bool) -> list[Node]:
    """As `one_or_all`, for a `NodePath` that may also be the name of a model."""
    from .tree.display import some_names
    from .tree.lookup.paths import names_matching

    models = document.scene.models
    names = set(names_matching(path, [model.name for model in models]))
    if not (nodes := [model.node for model in models if model.name in names] or document.find_all(path)):
        tops = some_names([model.name for model in models if not model.parent])
        known = f"its top models are {tops}, and `tree --scene` lists all" if tops else "it has no models"
        raise document.error(f"no model matches `{path}`; {known}", NoMatchError)
    return one_or_all(document, path, nodes, all)


def _is_number(value: Any) -> bool:
    from .codec.types import is_number

    return is_number(value)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
