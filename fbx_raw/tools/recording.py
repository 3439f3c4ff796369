"""A document's edits as a recipe, addressed by name so that it fits other files."""

import json
import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..codec.fragments import write_fragment
from ..codec.records import Content, Patch
from ..codec.types import same_value
from ..errors import FbxError
from ..progress import uninterrupted
from ..scene.objects import is_object, name_of, name_position, without_class
from ..scene.properties import value_start
from ..tree import display, files
from ..tree.document import Document, PathLike
from ..tree.drafts import snapshot
from ..tree.extent import holder_of
from ..tree.journal import Call, Change, Step
from ..tree.node import Node
from ..tree.paths import parse_path
from .edit import TOP_LEVEL
from .recipes import FORMAT

_MOST_ELEMENTS = 100


class Recording(NamedTuple):
    text: str
    left_out: list[str]  # the edits that cannot be said by name


class _NotPortableError(Exception):
    pass


def save_recipe(document: Document, path: PathLike) -> list[str]:
    """Returns the edits that were left out."""
    if not os.fspath(path).lower().endswith(".toml"):
        raise FbxError("a recipe's name ends in .toml", file=os.fspath(path))
    text, left_out = record(document)
    files.replace(path, [text.encode()])
    return left_out


def record(document: Document) -> Recording:
    """Each edit is taken back and made again, since its path is the one that its node had then."""
    steps, calls, left_out = list(document.steps), list[Call](), []
    with uninterrupted():
        for _ in steps:
            document.undo()
        for step in steps:
            objects = (change for change in step.changes if is_object(change.node))
            addressed = [*step.changes[:_MOST_ELEMENTS], *islice(objects, 1)]
            try:
                before = {change.node: _named_path(change.node) for change in addressed if change.node.exists}
            except FbxError:
                before = {}
            document.redo()
            try:
                calls += list(_calls_for(step, before))
            except (_NotPortableError, FbxError):
                left_out.append(f"{step.label}: {step.changes[0].path}")
    if not calls:
        raise document.error("none of its edits can be said by name" if steps else "it has no edits")
    lines = [f"version = {FORMAT}"]
    for command, options in calls:
        lines += ["", "[[step]]", f'command = "{command}"']
        lines += [
            f"{name} = {_toml(value)}" for name, value in options.items() if value is not None and value is not False
        ]
    return Recording("\n".join(lines) + "\n", left_out)


def _calls_for(step: Step, before: dict[Node, str | None]) -> Iterator[Call]:
    command, options = step.call or ("", {})
    if command == "apply":
        yield from options["steps"]
        return
    if command and (command != "remove" or _is_by_name(options["path"])):
        yield command, options
        return
    if options.get("all"):
        raise _NotPortableError
    changes = step.changes
    renamed = next((change for change in changes if change.kind == "set" and _renames_object(change)), None)
    if renamed and (step.label == "Rename" or len(changes) == 1):
        _known(before.get(renamed.node))  # or it would rename its namesakes too
        old, new = (without_class(values[name_position(renamed.node)]) for values in (renamed.old, renamed.new))
        yield (
            "rename",
            {"old": f"^{re.escape(old)}$", "new": new.replace("\\", "\\\\"), "regex": True, "kind": renamed.node.name},
        )
        return
    added = {change.node for change in changes if change.kind == "add"}
    if step.label == "Remove" and (
        first := next((change.node for change in changes if change.kind == "remove" and is_object(change.node)), None)
    ):
        yield "remove", {"path": _known(before.get(first)), "raw": len(changes) == 1}
        return
    # Removals go first, so that a pasted property does not share its path with the one that it replaces.
    for change in sorted(changes, key=lambda change: change.kind != "remove"):
        node, holder = change.node, holder_of(change.node)
        if holder in added or (node in added and change.kind != "add"):
            continue
        if change.kind == "rename" or (change.kind == "add" and (is_object(node) or node.name in ("C", "Connect"))):
            raise _NotPortableError
        if change.kind == "add":
            text = write_fragment(snapshot(node), holder.name if holder else "", node.document.version)
            yield "add", {"path": _known(_named_path(holder)) if holder else TOP_LEVEL, "text": text.rstrip()}
        elif change.kind == "remove":
            yield "remove", {"path": _known(before.get(node))}
        else:
            yield from (("set", {"path": _known(before.get(node))} | options) for options in _assignments(change))


def _renames_object(change: Change) -> bool:
    position = name_position(change.node)
    return (
        position is not None
        and change.old[position : position + 1] != change.new[position : position + 1]
        and bool(name_of(change.node))
    )


def _assignments(change: Change) -> Iterator[dict[str, Any]]:
    """Only what changed, so that another file keeps its own other values."""
    old, new, types, start = change.old, change.new, change.node.types, value_start(change.node)
    if "R" in types or len(old) != len(new) or is_object(change.node) or old[:start] != new[:start]:
        raise _NotPortableError
    if not types.islower():
        for at in range(start, len(new)):
            if type(old[at]) is not type(new[at]) or not same_value(old[at], new[at]):
                yield {"value": display.plain(new[at], types[at]), "at": at - start}
    elif new[0].size <= _MOST_ELEMENTS:
        yield {"value": display.in_full(new, types)}
    else:
        patch = Patch.between(Content(tuple(old), types), Content(tuple(new), types))
        if patch is None or patch.indices.size > _MOST_ELEMENTS:
            raise _NotPortableError
        for at, element in zip(patch.indices.tolist(), patch.elements.tolist(), strict=True):
            yield {"value": display.plain(element, types), "at": at}


def _named_path(node: Node) -> str | None:
    """None if it takes an id or a position to single the node out."""
    path = node.path
    return path if path and _is_by_name(path) else None


def _is_by_name(path: str) -> bool:
    return all(step.number is None and step.position is None for step in parse_path(path))


def _known(path: str | None) -> str:
    if path is None:
        raise _NotPortableError
    return path


def _toml(value: object) -> str:
    """For text, numbers, switches and lists of them, JSON's spelling is TOML's too."""
    text = json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
    if re.search("[\ud800-\udfff]", text):
        raise FbxError("a name that is not UTF-8 cannot be written in a recipe")
    return text
