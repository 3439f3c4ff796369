"""A document's edits as a recipe, addressed by name so that it fits other files."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from ...codec.fragments import write_fragment
from ...codec.records import Content, Patch
from ...codec.types import same_value
from ...errors import FbxError
from ...options import TOP_LEVEL, NodePath
from ...progress import tracked
from ...scene.editing.renaming import renaming_call
from ...scene.materials import COLOR_PRODUCTS
from ...scene.objects import is_object, name_position
from ...scene.properties import statements_of, value_start
from ...tree import display
from ...tree.calls import NO_COMMAND, Call, calls_of, is_by_name, named_path
from ...tree.document import Document, PathLike
from ...tree.journal import Change, Step
from ...tree.lookup.paths import literal_text
from ...tree.node import Node
from ...tree.replay import Replay
from ...tree.saving import files
from ...tree.saving.drafts import snapshot
from .. import tool_named
from . import FORMAT

T = TypeVar("T")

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
    files.replace(files.with_home(path), [text.encode()])
    return left_out


def record(document: Document) -> Recording:
    """The edits are made again on a separate document, since each needs the path that its node had then."""
    steps, recorder, left_out = list(document.steps), _Recorder(document), []
    calls = list(recorder.exports.get(None, []))
    for step in tracked(steps):
        try:
            calls += list(recorder.calls_for(step))
        except (_NotPortableError, FbxError):
            left_out.append(f"{step.label}: {step.changes[0].path}")
            calls += [call for change in step.changes for call in recorder.exports.get(change, ())]
    if not calls:
        raise document.error("none of its edits can be said by name" if steps else "it has no edits")
    lines = [f"version = {FORMAT}"]
    for command, options in (step for call in calls for step in _steps_of(call)):
        lines += ["", "[[step]]", f'command = "{command}"', *(f"{key} = {_toml(options[key])}" for key in options)]
    return Recording("\n".join(lines) + "\n", left_out)


def _steps_of(call: Call) -> list[Call]:
    """A recipe that was applied is written out."""
    if call[0] == "apply":
        return [(name, tool_named(name).step_options(options)) for name, options in call[1]["recipe"].steps]
    return [call]


def _one_by_one(call: Call) -> list[Call]:
    """A step removes one thing. The later ones may already have gone with an earlier one."""
    if call[0] != "remove" or "paths" not in call[1]:
        return [call]
    first, *others = call[1]["paths"]
    return [("remove", {"path": first}), *(("remove", {"path": path, "optional": True}) for path in others)]


class _Recorder:
    def __init__(self, document: Document) -> None:
        self._replay, self._calls = Replay(document), calls_of(document)
        self.exports: dict[Change | None, list[Call]] = {}
        in_effect = set(document.changes)
        for earlier, call in self._calls.exports:  # their files stay when the changes before them are undone
            latest = next((change for change in reversed(earlier) if change in in_effect), None)
            self.exports.setdefault(latest, []).append(call)

    def calls_for(self, step: Step) -> Iterator[Call]:
        """The calls that repeat an undo step. Steps have to be given in their order."""
        changes, loose, position = step.changes, list[Change](), 0
        while position < len(changes):
            first = changes[position]
            call, count = self._calls.by_first_change.get(first, (None, 1))
            position += count
            exports = self.exports.get(changes[position - 1], [])
            if not call:
                loose.append(first)
            if loose and (call or exports or position == len(changes)):
                yield from self._single_edits(loose)
                loose = []
            if call:
                yield from [self._by_name(one, first) for one in _one_by_one(call)]
            yield from exports

    def _by_name(self, call: Call, first: Change) -> Call:
        """The call with its path saying a name, where it said an id or a position."""
        if call is NO_COMMAND:
            raise _NotPortableError
        command, options = call
        for option in tool_named(command).options.values():
            if isinstance(option, NodePath) and option.key in options and not is_by_name(options[option.key]):
                self._replay.make_all_before(first)
                nodes = self._replay.document.find_all(options[option.key])
                if len(nodes) != 1:
                    raise _NotPortableError
                options = options | {option.key: _known(named_path(nodes[0]))}
        return command, options

    def _single_edits(self, changes: list[Change]) -> list[Call]:
        """The calls that stand for changes that no command made."""
        self._replay.make_all_before(changes[0])
        stated = {self._replay.twin_of(change.node) for change in changes if change.kind != "remove"}
        parts: list[Call | tuple[str, Node]] = []
        added: set[Node] = set()
        addressed = 0
        for change in tracked(changes):
            node = _known(self._replay.twin_of(change.node))
            if node in added or node.holder in added:
                added.add(node)
            elif change.kind == "add":
                added.add(node)
                parts.append((_path_to_add_at(change.node, node.holder), node))
            elif (addressed := addressed + 1) > _MOST_ELEMENTS or change.kind == "rename":
                raise _NotPortableError
            elif change.kind == "remove":
                parts += _removal(node, stated)
            elif is_object(node):
                parts.append(_renaming(node, change))
            else:
                path = _path_to_set(node)
                made = _known(self._replay.make_next())
                parts += [("set", {"path": path} | options) for options in _assignments(made)]
                continue
            self._replay.make_next()
        # What was added is written as it stands in the end.
        return [
            ("add", {"path": first, "text": _text_of(second)}) if isinstance(second, Node) else (first, second)
            for first, second in parts
            if not isinstance(second, Node) or second.exists
        ]


def _path_to_add_at(new: Node, holder: Node | None) -> str:
    if is_object(new) or new.name in ("C", "Connect"):
        raise _NotPortableError
    return _known(named_path(holder)) if holder else TOP_LEVEL


def _text_of(node: Node) -> str:
    return write_fragment(snapshot(node), node.parent.name if node.parent else "", node.document.version).rstrip()


def _path_to_set(node: Node) -> str:
    """`set` takes all statements of a property for one."""
    if node.parent and len(statements_of(node)) > 1:
        return f"{_known(named_path(node.parent))}/{node.name}[{literal_text(node.values[0])}]"
    return _known(named_path(node))


def _removal(node: Node, stated: set[Node | None]) -> list[Call]:
    """Setting or adding a property removes its other statements anyway."""
    others = [other for other in statements_of(node) if other is not node]
    if not others:
        return [("remove", {"path": _known(named_path(node)), "raw": True})]
    if not stated.isdisjoint(others):
        return []
    kept, path = others[-1], _path_to_set(node)
    start = value_start(kept)
    values = [display.plain(value, code) for value, code in zip(kept.values[start:], kept.types[start:], strict=True)]
    if not values or "R" in kept.types:
        raise _NotPortableError
    return [("set", {"path": path, "value": value, "at": at}) for at, value in enumerate(values)]


def _renaming(node: Node, change: Change) -> Call:
    position, renamed = _known(name_position(node)), _known(node.document.scene.object_of(node))
    old, new = change.old, change.new
    if old[:position] != new[:position] or old[position + 1 :] != new[position + 1 :] or len(old) != len(new):
        raise _NotPortableError
    return _known(renaming_call(renamed, str(new[position])))


def _assignments(change: Change) -> Iterator[dict[str, Any]]:
    """Only what changed, so that another file keeps its own other values. A color is one value."""
    old, new, types, start = change.old, change.new, change.node.types, value_start(change.node)
    if "R" in types or len(old) != len(new) or old[:start] != new[:start]:
        raise _NotPortableError
    if not types.islower():
        is_color = start > 0 and (str(new[1]).startswith("Color") or new[0] in COLOR_PRODUCTS)
        for at in range(start, len(new)):
            if is_color or type(old[at]) is not type(new[at]) or not same_value(old[at], new[at]):
                yield {"value": display.plain(new[at], types[at]), "at": at - start}
    elif new[0].size <= _MOST_ELEMENTS:
        yield {"value": display.in_full(new, types)}
    else:
        patch = Patch.between(Content(tuple(old), types), Content(tuple(new), types))
        if patch is None or patch.indices.size > _MOST_ELEMENTS:
            raise _NotPortableError
        for at, element in zip(patch.indices.tolist(), patch.elements.tolist(), strict=True):
            yield {"value": display.plain(element, types), "at": at}


def _known(found: T | None) -> T:
    if found is None:
        raise _NotPortableError
    return found


def _toml(value: object) -> str:
    """For text, numbers, switches and lists of them, JSON's spelling is TOML's too."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    text = json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
    if re.search("[\ud800-\udfff]", text):
        raise FbxError("a name that is not UTF-8 cannot be written in a recipe")
    return text
