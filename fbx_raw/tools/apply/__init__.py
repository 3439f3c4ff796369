"""Recipes: a TOML file of steps, each a command with its options. It is data, and nothing in it is run as code."""

import io
import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from ...errors import FbxError, NoMatchError
from ...options import File
from ...tool import SUPPLIED, Changes, Document, PathLike, Tool, call_with
from .. import NAMES, tool_named

FORMAT = 1

STEP_LINE = r"(?m)^[ \t]*\[\[\s*step\s*\]\]"


class Recipe(NamedTuple):
    """The checked steps of a recipe file. Get one from `load_recipe`, and pass it to `apply`."""

    steps: list[tuple[str, dict[str, Any]]]  # each a tool's name, and its options as a script would give them


class _RecipeFile(File):
    """The tool gets it loaded, as a script may give it."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, Recipe) or super().accepts(value)

    def normalized(self, value: Any) -> Recipe:
        return value if isinstance(value, Recipe) else load_recipe(value)

    def side_files(self, value: Recipe) -> set[str]:
        return {kind for name, options in value.steps for kind in tool_named(name).side_files(options)}

    def sources(self, value: Recipe) -> "list[PathLike]":
        return [path for name, options in value.steps for path in tool_named(name).sources(options)]


@Tool(example="apply recipe.toml hero.fbx", label="Apply Recipe")
def apply(
    document: Document,
    recipe: Annotated[Recipe | PathLike, _RecipeFile("the .toml file that lists the steps", "RECIPE")],
    *,
    destination: PathLike | None = None,
    dry_run: bool = False,
    backup: bool = True,
) -> Changes:
    """Run the steps of a recipe on each file; if one step fails, that file stays as it was."""
    assert isinstance(recipe, Recipe)
    changes, supplied = Changes(), {"destination": destination, "dry_run": dry_run, "backup": backup}
    for number, (name, options) in enumerate(recipe.steps, 1):
        tool = tool_named(name)
        try:
            made = tool.run(document, options | supplied)
            if tool.is_gate and (report := tool.report_on(made, document, options)).has_fault:
                raise document.error(report.lines[0])
        except FbxError as error:
            if options.get("optional") and isinstance(error, NoMatchError):
                continue
            raise FbxError(f"step {number} ({name}): {error.cause}", file=error.file, place=error.place) from None
        if isinstance(made, Changes):
            changes.notes += made.notes
            changes.clips += made.clips
    return changes


def load_recipe(path: PathLike) -> Recipe:
    """Read a recipe, and check every step."""
    import tomllib

    from ...tree.saving import files

    name = files.with_home(path)
    data = files.read(name)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
        table = tomllib.loads(text)
    except UnicodeDecodeError:
        raise FbxError("a recipe is UTF-8 text, and this is not", file=name) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "; write a Windows path in 'single quotes'" if re.search("scape|hex value", str(error)) else ""
        raise FbxError(f"this is not valid TOML: {error}{hint}", file=name) from None
    if table.get("version") != FORMAT or isinstance(table["version"], bool):
        raise FbxError(f"a recipe starts with `version = {FORMAT}`; a higher one needs a later FBX Raw", file=name)
    steps = table.get("step")
    if (
        set(table) != {"version", "step"}
        or not isinstance(steps, list)
        or not all(isinstance(step, dict) for step in steps)
    ):
        found = "".join(f", not `{key}`" for key in table if key not in ("version", "step"))
        raise FbxError(f"after its version a recipe has steps, each under `[[step]]`{found}", file=name)
    lines = [text.count("\n", 0, match.start()) + 1 for match in re.finditer(STEP_LINE, text)]
    calls = []
    for number, step in enumerate(steps, 1):
        try:
            calls.append(_checked(step, Path(name).absolute().parent))
        except FbxError as error:
            line = f", line {lines[number - 1]}" if len(lines) == len(steps) else ""
            raise FbxError(error.cause, file=name, place=f"step {number}{line}") from None
    return Recipe(calls)


def _is_step(name: object) -> bool:
    return name in NAMES and name != "apply" and ((tool := tool_named(str(name))).edits or tool.is_gate)


def _checked(step: dict[str, Any], folder: Path) -> tuple[str, dict[str, Any]]:
    given = {key.replace("-", "_"): value for key, value in step.items()}
    name = given.pop("command", None)
    if not _is_step(name):
        steps = ", ".join(filter(_is_step, NAMES))
        raise FbxError(f"its `command` is {'missing' if name is None else f'`{name}`'}; use {steps}")
    tool, options = tool_named(name), {}
    known = {option.key: option for option in (*tool.options.values(), SUPPLIED["optional"]) if option.in_recipes}
    for key, value in given.items():
        if key not in known:
            raise FbxError(f"{name} has no option `{key}`; it has {', '.join(known)}")
        options[known[key].name] = known[key].mapped(value, lambda kind, one: kind.from_recipe(one, folder))
    if missing := [key for key, option in known.items() if option.is_needed(options) and key not in given]:
        raise FbxError(f"{name} needs `{missing[0]}`")
    SUPPLIED["optional"].checked(options.get("optional"))
    checked = tool.checked(options)
    if tool.only_reads(checked) and not tool.is_gate:
        raise FbxError("it has no option that does anything")
    if tool.check_step:
        call_with(tool.check_step, checked)
    return name, options
