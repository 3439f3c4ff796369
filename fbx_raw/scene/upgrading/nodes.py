"""Nodes of version 6 as drafts of version 7: runs become arrays, and properties gain their labels."""

from collections.abc import Iterable
from typing import cast

import numpy as np

from ...codec import schema
from ...codec.arrays import fit_array
from ...codec.records import NO_VALUES, Content, Draft, Value, content_from, draft_from
from ...errors import FbxError
from ...tree.node import Node

_LABELS = {"int": "Integer", "double": "Number", "Vector3D": "Vector", "ColorRGB": "Color", "KTime": "Time"}
_TEXT_LABELS = dict.fromkeys(["Path", "RelPath", "CacheFileName", "CacheAbsoluteFileName"], "XRefUrl")
_TEXT_LABELS |= dict.fromkeys(["DocumentUrl", "SrcDocumentUrl"], "Url")
_NEW_TYPES = {"Real": "Number", "Intensity": "Number", "Fog": "Number", "charptr": "KString", "ColorRGBA": "Color"}
ATTRIBUTE_FLAG = "N"


def leaf(name: str, types: str, *values: Value) -> Draft:
    return draft_from((None, name, content_from((values, types, False)), None, None))


def block(name: str, children: Iterable[Draft], types: str = "", *values: Value) -> Draft:
    return draft_from((None, name, content_from((values, types, False)), [*children], None))


def values_of(draft: Draft) -> tuple[Value, ...]:
    return (draft.content or NO_VALUES).values


def parts_of(draft: Draft | None) -> list[Draft]:
    """The draft's own list, to be changed in place."""
    return cast("list[Draft]", draft.children) if draft and draft.children is not None else []


def named(parts: Iterable[Draft], name: str) -> Draft | None:
    return next((part for part in parts if part.name == name), None)


def first_value(parts: Iterable[Draft], name: str, default: Value = None) -> Value:
    """Of the part of this name, unless that holds an array."""
    part = named(parts, name)
    return next(iter(values_of(part)), default) if part and part.content and not part.content.is_array else default


def are_equal(ones: list[Draft], others: list[Draft]) -> bool:
    return len(ones) == len(others) and all(map(_is_equal, ones, others))


def _is_equal(one: Draft, other: Draft) -> bool:
    mine, theirs = one.content or NO_VALUES, other.content or NO_VALUES
    if one.name != other.name or mine.types != theirs.types:
        return False
    is_same = np.array_equal(mine.values[0], theirs.values[0]) if mine.is_array else mine.values == theirs.values
    return is_same and are_equal(parts_of(one), parts_of(other))


class Translator:
    """Most nodes repeat, and the tree gives those one `Content`. So they become one draft, which is encoded once."""

    def __init__(self) -> None:
        self.guessed: dict[str, None] = {}  # names of the nodes whose types only their spelling tells
        self.of_attributes: set[int] = set()  # the `id` of each property draft that had the attribute's flag
        self._kept: list[Content] = []  # so that no other gets the `id` by which these two have its draft
        self._leaves: dict[tuple[str, int], Draft] = {}
        self._properties: dict[int, Draft] = {}

    def draft(self, node: Node) -> Draft:
        name = node.name
        try:
            if name == "Properties60":
                return block("Properties70", self._property_list(node))
            old = node.content()
            made = self._leaves.get(key := (name, id(old))) or self._leaves.setdefault(key, self._leaf(name, old))
        except FbxError as error:
            raise error if error.place else node.error(error.cause) from None
        if (children := node.children) or made.children is not None:
            return draft_from((None, name, made.content, [*map(self.draft, children)], None))
        return made

    def _leaf(self, name: str, old: Content) -> Draft:
        self._kept.append(old)
        content = self._content(name, old)
        has_block = not content.types and schema.needs_block("", name, ())
        return draft_from((None, name, content, [] if has_block else None, None))

    def _content(self, name: str, content: Content) -> Content:
        values, types, is_guessed = content
        code = schema.array_code(name, schema.UPGRADED_VERSION)
        if content.is_array:
            if code:
                return content if code == types else _array(values[0], code)
            if schema.array_code(name, schema.FIRST_VERSION_WITH_OBJECTS):  # a run in every version
                return Content(tuple(values[0].tolist()), types.upper() * values[0].size)
        elif name == "UserData" and types and not types.strip("IFD"):
            return _array(values, "d" if "D" in types else types[0].lower())
        elif code and not types.strip("BCYILFD"):
            return _array([value in "\1TY" if isinstance(value, str) else value for value in values], code)
        if is_guessed and types.strip("SC"):
            self.guessed[name] = None
        return content

    def _property_list(self, node: Node) -> list[Draft]:
        known, found = self._properties, list[Draft]()
        for name, content in node.child_contents():
            if name != "Property" or not (made := known.get(id(content))):
                made = known[id(content)] = self._property(name, content)
            if content[0][1] == "Blob":  # the one type whose value lies below it
                made = made._replace(children=[*map(self.draft, node.children[len(found)].children)] or None)
            found.append(made)
        return found

    def _property(self, node_name: str, content: Content) -> Draft:
        if node_name != "Property" or not content.types.startswith("SSS") or not content.types.isupper():
            raise FbxError("it holds something other than a property with a name, a type and flags")
        self._kept.append(content)
        (name, kind, flags, *values), types = content.values, content.types[3:].replace("Z", "I")
        if kind == "ColorRGBA":
            values, types = values[:3], types[:3]
        kind = _NEW_TYPES.get(kind, str(kind))
        label = _TEXT_LABELS.get(name, "") if kind == "KString" else _LABELS.get(kind, "")
        draft = leaf("P", "SSSS" + types, name, kind, label, flags.replace(ATTRIBUTE_FLAG, ""), *values)
        if ATTRIBUTE_FLAG in flags:
            self.of_attributes.add(id(draft))
        return draft


def _array(numbers: Value, code: str) -> Content:
    return Content((fit_array(np.asarray(numbers) != 0 if code == "b" else numbers, code),), code)
