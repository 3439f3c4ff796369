"""Writes the two pages of the manual that are made from the source: `python docs/make_reference.py`."""

import inspect
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

import fbx_raw
from fbx_raw.cli.arguments import flag_of, metavar_of
from fbx_raw.options import Group, Option, Switch
from fbx_raw.scene.faults.effects import ANY, SDK, Rule
from fbx_raw.scene.faults.rules import RULES, code_of
from fbx_raw.scene.targets import TARGETS
from fbx_raw.tool import Tool
from fbx_raw.tools import NAMES, tool_named

_MADE = "<!-- Made by make_reference.py. Change the source, and run that. -->"
_TOOLS = """This page lists every command with its own options. The [guides](../README.md#manual) say when to use
which, and [Using commands](commands.md) has the options and rules that all of them share. **Name** is what the option
is called in [Python](python.md) and in an [operator](blender.md). A [recipe](recipes.md) uses the same names, but has
`for` and `from` without the underscore."""
_RULES = """This page lists all that [`check`](findings.md) can find. **Severity** is that of plain `check`. With
`--for`, a finding is an error if that program *refuses* the file or *loses* a whole mesh, skeleton or take. It is a
warning if the program does anything else that the table names, and otherwise a note. "SDK" stands for the programs that
import through the Autodesk SDK. The rules for Maya, 3ds Max, Unity, Unreal and Roblox [were not run
there](findings.md#where-the-rules-come-from). Where the table names no cure, `repair` mends the fault, or `check`
prints a command for the object at hand."""
_PROGRAMS = TARGETS | {SDK: "SDK", ANY: "Any program"}


def pages() -> dict[str, str]:
    tools = list(map(tool_named, NAMES))
    index = _table(["Command", "Does"], ([f"[`{tool.name}`](#{tool.name})", tool.summary] for tool in tools))
    rules = _table(["Code", "Finding", "Severity", "What programs do", "Cure"], map(_rule_row, RULES, RULES.values()))
    return {
        "reference.md": _page("Command reference", _TOOLS, index, *(part for tool in tools for part in _section(tool))),
        "rules.md": _page("Findings reference", _RULES, rules),
    }


def _page(title: str, introduction: str, *parts: str) -> str:
    return "\n\n".join([f"# {title}", _MADE, _wrapped(introduction), *parts]) + "\n"


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(head), *lines[1:]])


def _section(tool: Tool) -> Iterator[str]:
    yield f"## {tool.name}"
    function = tool.function.__name__
    in_python = f" In Python it is `fbx_raw.{function}`." if function in fbx_raw.__all__ else ""
    yield _wrapped(" ".join(inspect.cleandoc(tool.function.__doc__ or "").split()) + in_python)
    yield f"```sh\nfbx-raw {tool.example}\n```"
    if tool.all_options:
        rows = (
            [_typed(one), f"`{name}`" * (name in tool.options), _help(one)] for name, one in tool.all_options.items()
        )
        yield _table(["Option", "Name", "Meaning"], rows)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 120, break_on_hyphens=False)


def _typed(option: Option) -> str:
    parts = option.parts.values() if isinstance(option, Group) else [option]
    values = [] if option.is_positional or isinstance(option, Switch) else map(metavar_of, parts)
    return f"`{' '.join([flag_of(option), *values])}`"


def _help(option: Option) -> str:
    text = option.help + (f": {option.hint}" if option.hint else "")
    return _sentence(text) + " It can be repeated." * option.repeats


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:].replace("*", r"\*") + "."


def _rule_row(key: str, rule: Rule) -> list[str]:
    by_outcome: dict[str, list[str]] = {}
    for program, effect in rule.effects.items():
        name = "Others" if program == ANY and len(rule.effects) > 1 else _PROGRAMS[program]
        by_outcome.setdefault(effect.outcome, []).append(name + (f" (over {effect.limit:,})" if effect.limit else ""))
    effects = "; ".join(f"{', '.join(names)}: *{outcome}*" for outcome, names in by_outcome.items())
    cure = rule.cure and (f"`{rule.cure.command}`" if rule.cure.tool else _sentence(rule.cure.label))
    return [f"`{code_of(key)}`", rule.title, rule.severity, effects or "Nothing", cure or ""]


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8", newline="\n")
