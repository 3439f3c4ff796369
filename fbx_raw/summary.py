"""Many changes in a few sentences, by what they mean: "renamed 67 bones".

It goes by the changes alone, so it serves every tool and a script's own edits.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .escapes import printable
from .progress import tracked
from .scene.models import BONE_CLASSES
from .scene.objects import Connection, is_object, without_class
from .scene.properties import PROPERTY_LISTS
from .tree.display import counted, quoted
from .tree.journal import Change
from .tree.loading.collector import collector_paused
from .tree.node import Node

FEW = 6  # up to this many changes are listed one by one
_MOST_SETTINGS, _MOST_GROUPS, _MOST_NOUNS, _MOST_NAMED, _LONGEST_NAME = 16, 8, 5, 3, 100
_VERBS = {"set": ("changed", "of"), "add": ("added", "to"), "remove": ("removed", "from")}

_SETTINGS, _METADATA = "the settings", "the file's metadata"
_ANIMATION, _EMBEDDED, _PATHS, _REFERENCES = "the animation", "the embedded file", "the paths", "the references"
_SECTIONS = {
    **dict.fromkeys(("GlobalSettings", "Version5", "Settings"), _SETTINGS),
    **dict.fromkeys(("FBXHeaderExtension", "SceneInfo", "CreationTime", "FileId", "Creator"), _METADATA),
}
_CITING_SECTIONS = ("Definitions", "Connections", "Relations", "Documents", "Takes")
# What the nodes and properties of an object stand for, by a pattern of their names.
_ASPECTS = {
    "the transforms": "Lcl .*|(Pre|Post)Rotation|Geometric.*|(Translation|Rotation|Scaling)(Pivot|Offset|Order|Active)",
    "the limits": "(Translation|Rotation|Scaling)(Min|Max)[XYZ]?",
    "the vertices": "Vertices|Points|BBoxM(in|ax)",
    "the normals": "Normals|LayerElement(Normal|Binormal|Tangent)",
    "the bind matrices": "Transform(Link|AssociateModel)?|Matrix",
    "the weights": "Indexes|Weights",
    _EMBEDDED: "Content",
    _ANIMATION: r"Key.*|Default|d\|.*",
    _PATHS: "(Relative)?File[nN]ame|(Rel)?Path",
    _REFERENCES: "Node|PoseNode|NbPoseNodes|TextureName|Media|MoBuObjectFullName",
}


class ChangeGroup(NamedTuple):
    """Many changes in one sentence, which is how it prints."""

    text: str
    kind: str  # as that of a `Change`
    node: Node  # the first that it is about
    subject: Node | None = None  # the object that came or went, if all others did so with it

    def __str__(self) -> str:
        return self.text


@collector_paused()
def summarized(changes: Sequence[Change]) -> list[Change | ChangeGroup]:
    """A few changes as they are, and many as groups. Changes to the settings say the most, so they stay, at the end."""
    if changes and changes[0].node.document.is_upgraded:  # the change of format stands for the new sections before it
        at = next((at for at, change in enumerate(changes) if not change.node.holder and change.path == "Format"), 0)
        changes = [*(change for change in changes[:at] if change.node.holder), *changes[at:]]
    if len(changes) <= FEW:
        return list(changes)
    whole: dict[str, dict[Node, Change]] = {"remove": {}, "add": {}, "rename": {}}  # objects and takes
    connections: dict[str, list[Node]] = {"remove": [], "add": []}
    in_sections: dict[str, list[Change]] = {}
    in_objects: defaultdict[str, dict[Node, Change]] = defaultdict(dict)  # by aspect and owner
    last_holder, place = None, None
    for change in tracked(changes):
        node = change.node
        name, holder = node.name, node.holder
        if holder is not last_holder:  # changes come in runs
            last_holder, place = holder, holder and _place_below(holder)
        owner, part = place or (_place_of(node), "")
        if isinstance(owner, str):
            if name in ("C", "Connect") and change.kind in connections:
                connections[change.kind].append(node)
            else:
                in_sections.setdefault(owner, []).append(change)
        elif owner is node and (change.kind in connections or _names_in(change)):
            whole[change.kind if change.kind in connections else "rename"].setdefault(node, change)
        # A list of properties is made for the property that follows.
        elif not (name in PROPERTY_LISTS and change.kind == "add" and node.children):
            part = part or ("the values" if owner is node else _own_name(node))
            in_objects[_aspect_of(name, part, owner.name)].setdefault(owner, change)
    if any(whole.values()):  # what cites these objects follows as a matter of course
        in_objects.pop(_REFERENCES, None)
        in_sections = {name: inside for name, inside in in_sections.items() if name not in _CITING_SECTIONS}
    settings = in_sections.pop(_SETTINGS) if 0 < len(in_sections.get(_SETTINGS, ())) <= _MOST_SETTINGS else []
    edits = [
        *_object_edits(in_objects, whole["remove"] | whole["add"]),
        *map(_section_edits, in_sections, in_sections.values()),
    ]
    if len(edits) > _MOST_GROUPS + 1:
        rest = edits[_MOST_GROUPS:]
        edits[_MOST_GROUPS:] = [ChangeGroup(f"made {len(rest):,} other kinds of change", "set", rest[0].node)]
    return [
        *(group for kind in connections for group in _came_or_went(kind, whole[kind], connections[kind])),
        *_renamings(whole["rename"]),
        *edits,
        *settings,
    ]


def in_one_line(changes: Sequence[Change]) -> str:
    """As `summarized`, with the last name of each path."""
    return "; ".join(
        "{} {} -> {}".format(printable(_own_name(entry.node)), *entry.texts())
        if isinstance(entry, Change)
        else entry.text
        for entry in summarized(changes)
    )


def _place_of(node: Node) -> Node | str:
    """For a node that lies in no object, take or known section: itself if it is an object or a take, or its section."""
    if node.name in _SECTIONS:  # two of which are among the objects before version 7000
        return _SECTIONS[node.name]
    if is_object(node) or (node.name == "Take" and node.types == "S"):
        return node
    if node.holder:
        return _place_of(node.holder)
    return printable(node.name) if node.path else _SETTINGS  # the format stands outside the tree


def _place_below(holder: Node) -> tuple[Node | str, str] | None:
    """The object, take or section that its children lie in, and the part of that. None if that depends on the child."""
    name, above = holder.name, holder.holder
    if above is None and name in ("Objects", "Takes"):
        return None
    if above and name in PROPERTY_LISTS and above.name not in _SECTIONS and is_object(above):  # as most are
        return above, ""
    if outer := above and _place_below(above):
        return outer[0], outer[1] or ("" if name in PROPERTY_LISTS else _own_name(holder))
    return _place_of(holder), ""


def _own_name(node: Node) -> str:
    name = node.name
    values = node.content().values if name in ("P", "Property") else ()
    return values[0] if values and isinstance(values[0], str) else name


@lru_cache(maxsize=1024)
def _aspect_of(name: str, part: str, owner_kind: str) -> str:
    if owner_kind == "Take":  # which holds its keys itself before version 7000
        return _REFERENCES if name in ("Model", "FileName") else _ANIMATION
    known = (aspect for text in (name, part) for aspect, names in _ASPECTS.items() if re.fullmatch(names, text))
    return next(known, printable(part[:_LONGEST_NAME]))


def _came_or_went(kind: str, objects: Collection[Node], connections: list[Node]) -> Iterator[ChangeGroup]:
    verb = _VERBS[kind][0]
    ends = [counted(len(connections), "connection")] if connections else []
    if not objects:
        yield from (ChangeGroup(f"{verb} {end}", kind, connections[0]) for end in ends)
        return
    leaders = _leaders(objects, connections)
    distinct = _distinct(leaders)
    subject = _joined([_subject([node]) for node in distinct] if len(distinct) <= _MOST_NAMED else _counts(distinct))
    followers = [node for node in objects if node not in leaders]
    parts = _counts(followers, "1" if distinct[1:] else "its") + ends
    if len(distinct) > _MOST_NAMED:  # or it would be "5 models, with 3 models"
        parts = [re.sub("^([0-9,]+) (?=(model|bone)s?$)", r"\1 child ", part) for part in parts]
    text = f"{verb} {subject}" + (f", with {_joined(parts)}" if parts else "")
    yield ChangeGroup(text, kind, next(iter(leaders)), None if distinct[1:] else distinct[0])


def _leaders(objects: Collection[Node], connections: list[Node]) -> dict[Node, None]:
    """The objects that the others came or went with: takes and the topmost models, or else the topmost of any kind."""
    takes = [node for node in objects if node.name in ("AnimationStack", "Take")]
    others = [node for node in objects if node.name == "Model"] or ([] if takes else list(objects))
    ids = {node: next(iter(node.content().values), None) for node in others}
    among = set(ids.values())
    stated = filter(None, map(Connection.stated_by, tracked(connections) if len(ids) > 1 else ()))
    below = {connection.child_id for connection in stated if connection.parent_id in among}
    return dict.fromkeys([node for node in others if ids[node] not in below] + takes or others)


def _renamings(changes: dict[Node, Change]) -> Iterator[ChangeGroup]:
    nodes = _distinct(changes)
    example = next((node for node in nodes if node.name == "Model"), nodes[0] if nodes else None)
    if example and (names := _names_in(changes[example])):
        what = f"{_joined(_counts(nodes))}, such as" if nodes[1:] else _noun_of(example)
        yield ChangeGroup(f"renamed {what} {quoted(names[0])} to {quoted(names[1])}", "rename", example)


def _object_edits(by_aspect: dict[str, dict[Node, Change]], told: Collection[Node]) -> Iterator[ChangeGroup]:
    """Aspects of the same objects share a sentence. Of an object that came or went, all is `told`."""
    sentences: dict[tuple[str, str], dict[str, Change]] = {}
    for aspect, changes in sorted(by_aspect.items(), key=lambda item: item[0] not in _ASPECTS):
        if owners := [owner for owner in changes if owner not in told]:
            kind = "set" if aspect in _ASPECTS and aspect != _EMBEDDED else _kind_of(map(changes.__getitem__, owners))
            sentences.setdefault((kind, _subject(owners)), {})[aspect] = changes[owners[0]]
    for (kind, subject), examples in sentences.items():
        aspects, first = list(examples), next(iter(examples.values()))
        if len(aspects) > _MOST_NOUNS:
            aspects[_MOST_NOUNS - 1 :] = [f"{len(aspects) - _MOST_NOUNS + 1:,} more"]
        verb, preposition = _VERBS[kind]
        example = f", such as to {first.texts()[1]}" if aspects == [_PATHS] and first.kind == "set" else ""
        yield ChangeGroup(f"{verb} {_joined(aspects)} {preposition} {subject}{example}", kind, first.node)


def _section_edits(name: str, changes: list[Change]) -> ChangeGroup:
    kind, count = _kind_of(changes), len(changes)
    what = counted(count, "connection") if name == "Connections" else f"{counted(count, 'node')} in {name}"
    return ChangeGroup(f"{_VERBS[kind][0]} {what}", kind, changes[0].node)


def _kind_of(changes: Iterable[Change]) -> str:
    kinds = {change.kind for change in changes}
    return kinds.pop() if kinds in ({"add"}, {"remove"}) else "set"


def _names_in(change: Change) -> tuple[str, str] | None:
    """An object's old name and its new one, if the change gave it another."""
    if change.kind != "set":
        return None
    old, new = (without_class(_first_text(values)) for values in (change.old, change.new))
    return None if old == new else (old[:_LONGEST_NAME], new[:_LONGEST_NAME])


def _subject(nodes: Collection[Node]) -> str:
    """One object by its name, and several by their counts."""
    first, *others = nodes = _distinct(nodes)
    if others or not (name := printable(_name_of(first)[:_LONGEST_NAME])):
        return _joined(_counts(nodes))
    return name if first.name == "Model" else f"{_noun_of(first)} {name}"


def _distinct(nodes: Collection[Node]) -> list[Node]:
    """From version 7000 on, a take is both a stack and an entry."""
    stacks = {_name_of(node) for node in nodes if node.name == "AnimationStack"}
    return [node for node in nodes if not stacks or node.name != "Take" or _name_of(node) not in stacks]


def _counts(nodes: Collection[Node], word_for_one: str = "1") -> list[str]:
    counts = Counter(map(_noun_of, nodes)).most_common()
    if len(counts) > _MOST_NOUNS + 1:
        counts[_MOST_NOUNS:] = [("other object", sum(count for _, count in counts[_MOST_NOUNS:]))]
    return [f"{word_for_one} {noun}" if count == 1 else f"{count:,} {_plural(noun)}" for noun, count in counts]


def _noun_of(node: Node) -> str:
    name = node.name
    values = node.content().values if name in ("Model", "Geometry", "Deformer", "NodeAttribute") else ()
    return _noun(name, values[-1] if values and isinstance(values[-1], str) else "")


@lru_cache(maxsize=256)
def _noun(kind: str, subclass: str) -> str:
    if kind == "Model":
        return "bone" if subclass in BONE_CLASSES else "model"
    is_telling = subclass.isalpha() and (kind != "NodeAttribute" or subclass in ("Camera", "Light"))
    name = subclass if is_telling else kind.replace("AnimationStack", "Take").replace("AnimationCurve", "Curve")
    return printable(re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name[:_LONGEST_NAME]).lower())


def _plural(noun: str) -> str:
    return noun[:-1] + "ies" if noun.endswith("ry") else noun + ("es" if noun.endswith(("s", "sh")) else "s")


def _name_of(node: Node) -> str:
    return without_class(_first_text(node.content().values))


def _first_text(values: Sequence[object]) -> str:
    return next((value for value in values[:2] if isinstance(value, str)), "")


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
