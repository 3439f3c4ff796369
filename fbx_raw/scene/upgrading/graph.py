"""The objects and connections of a version 6 file, which cite names, on their way to having ids."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count

from ...codec.records import Draft
from ...codec.rewriter import GUESSED
from ...escapes import printable
from ...progress import tracked
from ...tree.display import first_few
from ...tree.document import Document
from ...tree.node import Node
from ..models import BONE_CLASSES
from .nodes import Translator, block, first_value, leaf, named, parts_of, values_of

_FIRST_ID = 1_000_000
_MOST_NAMED = 5
_ROOT = "Model::Scene"
_NOT_OBJECTS = ("GlobalSettings", "SceneInfo")
_DROPPED_PARTS = {"Video": ("Version", "OriginalFormat", "OriginalFilename")}
_MADE_UNIQUE = re.compile(r"_ncl1_\d+$")
_CONNECTION_SIZES = {"OO": 3, "OP": 4, "PO": 4, "PP": 5}


@dataclass(eq=False)
class NewObject:
    id: int
    kind: str
    full_name: str  # with its class, as in `Model::Hips`
    subclass: str
    parts: list[Draft]
    # For a model's properties that have gone to another object: that object, and the property's name there.
    moved: dict[str, tuple["NewObject", str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.full_name.split("::", 1)[-1]

    @property
    def properties(self) -> list[Draft]:
        return parts_of(named(self.parts, "Properties70"))

    def holder_of(self, property: str) -> tuple["NewObject", str]:
        return self.moved.get(property) or (self, property)

    def draft(self) -> Draft:
        return block(self.kind, self.parts, "LSS", self.id, self.full_name, self.subclass)


@dataclass(eq=False)
class Link:
    child: NewObject
    parent: NewObject
    parent_property: str = ""
    child_property: str = ""
    exists: bool = True


class Graph:
    def __init__(self, document: Document) -> None:
        self.document, self.translator = document, Translator()
        self.root = NewObject(0, "", _ROOT, "", [])
        self.objects: list[NewObject] = []
        self.links: list[Link] = []
        self.inputs: defaultdict[NewObject, list[Link]] = defaultdict(list)  # as the old file has them
        self.outputs: defaultdict[NewObject, list[Link]] = defaultdict(list)
        self.attribute_names: dict[NewObject, NewObject] = {}  # stand-ins for attributes that connections cite
        self.copies: dict[NewObject, list[NewObject]] = {}  # these follow their original's animation
        self._ids = count(_FIRST_ID)
        self._by_name: dict[str, NewObject | None] = {_ROOT: self.root}  # None where several have the name
        self._remarks: dict[str, dict[str, None]] = {}
        self._read_objects()
        for node in tracked(document.find_all("Connections/Connect")):
            self._read_connection(node)
        self._drop_viewport_cameras()
        self._restore_names()

    @property
    def notes(self) -> list[str]:
        remarks = self._remarks | ({GUESSED: guessed} if (guessed := self.translator.guessed) else {})
        return [printable(f"{text}: {first_few(list(names), _MOST_NAMED)}") for text, names in remarks.items()]

    def remark(self, text: str, name: str) -> None:
        self._remarks.setdefault(text, {})[name] = None

    def new_id(self) -> int:
        return next(self._ids)

    def add(self, kind: str, full_name: str, subclass: str, parts: list[Draft]) -> NewObject:
        self.objects.append(NewObject(self.new_id(), kind, full_name, subclass, parts))
        return self.objects[-1]

    def connect(self, child: NewObject, parent: NewObject, property: str = "", child_property: str = "") -> Link:
        self.links.append(Link(child, parent, property, child_property))
        return self.links[-1]

    def cited(self, name: object) -> NewObject | None:
        """None if there is no object of this full name."""
        if (found := self._by_name.get(str(name))) is None and str(name) in self._by_name:
            raise self.document.error(
                printable(f"several objects are called `{name}`, so it is unclear which is meant")
            )
        return found

    def links_into(self, parent: NewObject, kind: str) -> list[Link]:
        return [link for link in self.inputs[parent] if link.child.kind == kind and not link.parent_property]

    def object_drafts(self) -> list[Draft]:
        for one in self.objects:
            if one.kind == "Pose":
                self._cite_ids(one)
        return [one.draft() for one in self.objects]

    def connection_drafts(self) -> list[Draft]:
        stated: dict[tuple[int | str, ...], None] = {}
        drafts = []
        for link in tracked(self.links):
            if not link.exists:
                continue
            child, child_property = self.attribute_names.get(link.child, link.child).holder_of(link.child_property)
            parent, parent_property = self.attribute_names.get(link.parent, link.parent).holder_of(link.parent_property)
            values = (
                ("P" if child_property else "O") + ("P" if parent_property else "O"),
                *((child.id, child_property) if child_property else (child.id,)),
                *((parent.id, parent_property) if parent_property else (parent.id,)),
            )
            # Instances repeat what concerns their shared mesh. A material may fill several slots.
            if values not in stated or child.kind == "Material":
                stated[values] = None
                drafts.append(leaf("C", "S" + "".join("L" if one == "O" else "LS" for one in str(values[0])), *values))
        return drafts

    def _read_objects(self) -> None:
        for node in tracked(self.document.find_all("Objects/*")):
            if node.name in _NOT_OBJECTS:
                continue
            if node.types not in ("S", "SS"):
                self.remark("left out, as objects without a name", node.name)
                continue
            dropped = _DROPPED_PARTS.get(node.name, ())
            parts = [self.translator.draft(child) for child in node.children if child.name not in dropped]
            full_name, subclass = [*node.values, ""][:2]
            one = self.add(node.name, full_name, subclass, parts)
            self._by_name[full_name] = None if full_name in self._by_name else one
            if subclass == "Parent-Child":
                one.parts = [part for part in parts if part.name not in ("Offset", "Version")]
        for one in self.objects:
            if not isinstance(name := first_value(one.parts, "NodeAttributeName"), str):
                continue
            if one.kind != "Model":
                one.parts = [part for part in one.parts if part.name != "NodeAttributeName"]
                self._by_name.setdefault(name, one)
        for one in self.objects:
            if isinstance(name := first_value(one.parts, "NodeAttributeName"), str) and name not in self._by_name:
                stand_in = self._by_name[name] = NewObject(0, "", name, "", [])
                self.attribute_names[stand_in] = one

    def _read_connection(self, node: Node) -> None:
        values = node.values
        if node.types.strip("S") or not values or _CONNECTION_SIZES.get(values[0]) != len(values):
            raise node.error("this is no connection that version 6 knows")
        kind, child_name, *rest = values
        child_property = rest.pop(0) if kind[0] == "P" else ""
        parent_name, parent_property = [*rest, ""][:2]
        child, parent = self.cited(child_name), self.cited(parent_name)
        if not (child and parent):
            self.remark("left out connections to objects that do not exist", parent_name if child else child_name)
            return
        if kind == "PO" and child.kind == "Constraint":  # version 7 connects what is constrained as it does a source
            child, parent, child_property, parent_property = parent, child, "", child_property
        link = self.connect(child, parent, parent_property, child_property)
        self.inputs[parent].append(link)
        self.outputs[child].append(link)

    def _drop_viewport_cameras(self) -> None:
        """The SDK reads these as settings in version 6, but would show them as models in version 7."""
        kept = []
        for one in self.objects:
            is_view = one.subclass == "CameraSwitcher" or (
                one.subclass == "Camera" and one.name.startswith("Producer ")
            )
            if one.kind == "Model" and is_view and not (self.inputs[one] or self.outputs[one]):
                self.remark("left out the viewport's cameras, which are not in the scene", one.name)
                self._by_name.pop(one.full_name, None)
            else:
                kept.append(one)
        self.objects = kept

    def _restore_names(self) -> None:
        """Engines find a bone or a material by its name, which the SDK shows without the suffix in version 6 only."""
        told_apart = []
        for one in self.objects:
            if one.kind == "Material" or (one.kind == "Model" and one.subclass in BONE_CLASSES):
                told_apart.append(one)
            elif one.kind == "Model":
                one.full_name = plain_name(one.full_name)
        counts = Counter(plain_name(one.full_name) for one in told_apart)
        for one in told_apart:
            if counts[name := plain_name(one.full_name)] == 1:
                one.full_name = name

    def _cite_ids(self, pose: NewObject) -> None:
        entries = []
        for entry in (part for part in pose.parts if part.name == "PoseNode"):
            name = first_value(parts_of(entry), "Node")
            if model := self.cited(name):
                others = [part for part in parts_of(entry) if part.name != "Node"]
                entries.append(block("PoseNode", [leaf("Node", "L", model.id), *others]))
            else:
                self.remark("left out a pose's entries for models that do not exist", str(name))
        parts = [part for part in pose.parts if part.name not in ("PoseNode", "NbPoseNodes")]
        pose.parts = [*parts, leaf("NbPoseNodes", "I", len(entries)), *entries]


def plain_name(name: str) -> str:
    """Without the suffix that the SDK gives a name which another object of a version 6 file has too."""
    return _MADE_UNIQUE.sub("", name)


def property_name(draft: Draft) -> str:
    return str(values_of(draft)[0])
