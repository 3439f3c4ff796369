"""Recipes: a TOML file of steps, each a command with its options. It is data, and nothing in it is run as code."""

import io
import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import FbxError, NoMatchError, require
from ...scene.objects import FIRST_VERSION_WITH_IDS
from ...tree.document import Document, PathLike
from ...tree.journal import Changes
from ...tree.lookup.paths import parse_path
from ...tree.saving import files
from ...tree.saving.conversion import read_encoding
from ..bake import bake, read_target
from ..calls import Call, recorded_edit
from ..convert import check_request, convert
from ..edit import TOP_LEVEL, add, remove, set_value, value_text
from ..fix import fix, read_request
from ..renaming import rename, rename_pattern
from ..repair import repair
from ..scrub import scrub
from ..takes import check_takes, takes
from ..textures import check_textures, textures

FORMAT = 1

_TEXT, _SWITCH, _NUMBER, _LIST = (str,), (bool,), (int, float), (list,)
_KIND_NAMES = {str: "text in quotes", bool: "true or false", int: "a number", float: "a number", list: "a list"}
_FOLDERS = ("search", "extract", "split")
_STEP_LINE = re.compile(r"^[ \t]*\[\[\s*step\s*\]\]", re.MULTILINE)
_AXES: dict[str, tuple[type, ...]] = {"up": _TEXT, "front": _TEXT, "unit": _TEXT + _NUMBER}


class _Tool(NamedTuple):
    run: Callable[..., Any]
    options: dict[str, tuple[type, ...]]
    check: Callable[[dict[str, Any]], object]  # given every option, with None for those left out
    required: tuple[str, ...] = ()


def _check_convert(options: dict[str, Any]) -> None:
    check_request(**options)
    if options["to"] and read_encoding(options["to"]) == "json":
        raise FbxError("a recipe edits a file in place, so it cannot make JSON of it")


def _check_add(options: dict[str, Any]) -> None:
    from ...codec.fragments import read_fragment

    if options["path"] != TOP_LEVEL:
        parse_path(options["path"])
    read_fragment(options["text"], "", FIRST_VERSION_WITH_IDS)


def _check_any(check: Callable[..., object], options: dict[str, Any]) -> None:
    if not any(options.values()):
        raise FbxError("it has no option that does anything")
    check(**options)


_TOOLS = {
    "set": _Tool(
        set_value,
        {"path": _TEXT, "value": _TEXT + _NUMBER + _LIST, "at": (int,), "all": _SWITCH},
        lambda options: (parse_path(options["path"]), value_text(options["value"])),
        ("path", "value"),
    ),
    "add": _Tool(
        add,
        {"path": _TEXT, "text": _TEXT, "all": _SWITCH},
        _check_add,
        ("path", "text"),
    ),
    "remove": _Tool(
        remove, {"path": _TEXT, "all": _SWITCH, "raw": _SWITCH}, lambda options: parse_path(options["path"]), ("path",)
    ),
    "fix": _Tool(fix, _AXES | {"fps": _TEXT + _NUMBER, "made_in": _TEXT}, lambda options: read_request(**options)),
    "bake": _Tool(bake, _AXES | {"push_down": _SWITCH, "preset": _TEXT}, lambda options: read_target(**options)),
    "convert": _Tool(convert, {"to": _TEXT, "version": (int,)}, _check_convert),
    "rename": _Tool(
        rename,
        {"old": _TEXT, "new": _TEXT, "regex": _SWITCH, "kind": _TEXT},
        lambda options: rename_pattern(options["old"], options["new"], options["regex"]),
        ("old", "new"),
    ),
    "takes": _Tool(
        takes,
        {"rename": _LIST, "keep": _TEXT + _LIST, "drop": _TEXT + _LIST, "split": _TEXT},
        lambda options: _check_any(check_takes, options),
    ),
    "textures": _Tool(
        textures,
        {
            "replace": _LIST,
            "search": _TEXT,
            "extract": _TEXT,
            "unembed": _SWITCH,
            "embed": _SWITCH,
            "relative": _SWITCH,
        },
        lambda options: _check_any(check_textures, options),
    ),
    "repair": _Tool(repair, {}, lambda options: None),
    "scrub": _Tool(scrub, {}, lambda options: None),
}


class Recipe(NamedTuple):
    steps: list[Call]


def apply(
    document: Document,
    recipe: Recipe | PathLike,
    *,
    destination: PathLike | None = None,
    dry_run: bool = False,
    backup: bool = True,
) -> Changes:
    """Run every step, or if one fails none. The keywords are as for `textures` and `takes`."""
    require(document, Document, "the document")
    steps, notes = (recipe if isinstance(recipe, Recipe) else load_recipe(recipe)).steps, list[str]()
    clips: list[Path] = []
    extras: dict[str, dict[str, Any]] = {
        "takes": {"dry_run": dry_run, "backup": backup},
        "textures": {"dry_run": dry_run, "destination": destination},
        "scrub": {"destination": destination},
    }
    exports = not dry_run and any("split" in options or "extract" in options for _, options in steps)
    with recorded_edit(document, "Apply Recipe", ("apply", {"steps": steps}), exports) as changes:
        for number, (command, options) in enumerate(steps, 1):
            given, is_optional = options | extras.get(command, {}), options.get("optional", False)
            if command != "takes":  # which has several names, and passes over each by itself
                given.pop("optional", None)
            try:
                made = _TOOLS[command].run(document, **given)
            except FbxError as error:
                if is_optional and isinstance(error, NoMatchError):
                    continue
                raise FbxError(
                    f"step {number} ({command}): {error.cause}", file=error.file, place=error.place
                ) from None
            if isinstance(made, Changes):
                notes += made.notes
                clips += made.clips
    return Changes(changes, notes, clips)


def load_recipe(path: PathLike) -> Recipe:
    """Every step is checked. Folders in it start from the recipe's own."""
    data, name = files.read(path), os.fspath(path)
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
    lines = [text.count("\n", 0, match.start()) + 1 for match in _STEP_LINE.finditer(text)]
    calls = []
    for number, step in enumerate(steps, 1):
        try:
            calls.append(_checked(step, Path(path).absolute().parent))
        except FbxError as error:
            line = f", line {lines[number - 1]}" if len(lines) == len(steps) else ""
            raise FbxError(error.cause, file=name, place=f"step {number}{line}") from None
    return Recipe(calls)


def _checked(step: dict[str, Any], folder: Path) -> Call:
    options = {name.replace("-", "_"): value for name, value in step.items()}
    command = options.pop("command", None)
    if not isinstance(command, str) or command not in _TOOLS:
        raise FbxError(f"its `command` is {'missing' if command is None else f'`{command}`'}; use {', '.join(_TOOLS)}")
    tool = _TOOLS[command]
    kinds = tool.options | {"optional": _SWITCH}
    for name, value in options.items():
        if name not in kinds:
            raise FbxError(f"{command} has no option `{name}`; it has {', '.join(kinds)}")
        if type(value) not in kinds[name]:
            raise FbxError(f"`{name}` takes {' or '.join(dict.fromkeys(_KIND_NAMES[kind] for kind in kinds[name]))}")
    if missing := [name for name in tool.required if name not in options]:
        raise FbxError(f"{command} needs `{missing[0]}`")
    tool.check({name: options.get(name) for name in tool.options})
    if "search" in options and not (folder / options["search"]).is_dir():
        raise FbxError(f"there is no folder `{options['search']}` to search")
    return command, options | {name: folder / options[name] for name in _FOLDERS if name in options}
