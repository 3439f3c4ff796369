"""The terms in which a rule is stated: what a program does with a fault, and what cures it."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from ...escapes import escape
from ..targets import ON_THE_SDK

Severity: TypeAlias = Literal["error", "warning", "note"]
Outcome: TypeAlias = Literal["refuses", "loses", "drops", "shows wrong", "warns"]

ANY, SDK = "any", "sdk"  # stand for the programs that a rule does not name, and for those of them on the SDK
_BARE = re.compile(r"[\w.@+-]+")
_SAFE_IN_QUOTES = re.compile(r"([\w.@+ :,|/\[\]#()-]|\\x\{\w+\})+")  # in any shell


class Effect(NamedTuple):
    outcome: Outcome
    text: str
    limit: int | None = None  # for a rule on too many of something

    @property
    def is_error(self) -> bool:
        return self.outcome in ("refuses", "loses")


refuses = partial(Effect, "refuses")  # the file, or it loads an empty scene
loses = partial(Effect, "loses")  # a whole mesh, skeleton or take
drops = partial(Effect, "drops")  # something less
shows_wrong = partial(Effect, "shows wrong")
warns = partial(Effect, "warns")


class Ask(str):
    """Stands for a value that the user has to choose, such as `DIR`."""


class Cure(NamedTuple):
    """A call of a tool, under the `label` of its button. Without a `tool`, the label is advice for another program."""

    label: str
    tool: str = ""
    options: Mapping[str, Any] = {}  # by their names in Python
    positional: int = 0  # how many of the first options a command line has without a flag
    also: tuple[str, ...] = ()  # more values of the first option, for a command line that repeats it
    needs_output: bool = False  # the command does not edit in place
    then: "Cure | None" = None  # what this one only prepares the file for

    @property
    def asked(self) -> list[str]:
        """The options that the user has to choose."""
        return [name for name, value in self.options.items() if isinstance(value, Ask)]

    @property
    def command(self) -> str:
        """As typed between `fbx-raw` and the file. A name that a shell would act on is left for the user to type."""
        words = [self.tool]
        for at, (name, value) in enumerate(self.options.items()):
            words += ["--" + name.removesuffix("_").replace("_", "-")] if at >= self.positional else []
            words += [] if value is True else map(_as_argument, value if isinstance(value, tuple) else [value])
            words += [word for other in self.also if at == 0 for word in (words[1], _as_argument(other))]
        return " ".join(words + ["-o", "NEW.fbx"] * self.needs_output)

    def __str__(self) -> str:
        text = f"`{self.command}`" if self.tool else self.label
        return f"{text}, and then {self.then}" if self.then else text


class Rule(NamedTuple):
    """`severity` holds where no program is named. For a program, its effect decides, and without one it is a note."""

    severity: Severity
    title: str
    effects: Mapping[str, Effect] = {}  # by target, `SDK` or `ANY`
    cure: Cure | None = None  # for what `repair` does not mend
    is_budget: bool = False  # the user's own rule, which holds for every program

    def effect_in(self, target: str) -> Effect | None:
        shared = self.effects.get(SDK) if target in ON_THE_SDK else None
        return self.effects.get(target) or shared or self.effects.get(ANY)

    def severity_in(self, target: str | None) -> Severity:
        if target is None or self.is_budget:
            return self.severity
        return "note" if not (effect := self.effect_in(target)) else "error" if effect.is_error else "warning"

    def limit_in(self, target: str | None) -> int:
        """The lowest of all, for a program that has none."""
        effect = self.effect_in(target) if target else None
        return (effect and effect.limit) or min(one.limit for one in self.effects.values() if one.limit)


def _as_argument(value: object) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else escape(str(value))
    return text if _BARE.fullmatch(text) else f'"{text}"' if _SAFE_IN_QUOTES.fullmatch(text) else "NAME"
