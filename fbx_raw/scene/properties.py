"""Properties, which version 7 keeps as `Properties70/P` and version 6 as `Properties60/Property`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

from ..codec.inference import new_content
from ..codec.records import NO_VALUES, Content, Draft, Value
from ..codec.schema import PROPERTY_HEADS, property_signature
from ..codec.types import NUMBER_CODES
from ..errors import FbxError, require
from ..tree.display import counted
from ..tree.loading.preload import preloaded_children
from ..tree.saving.drafts import snapshot
from .objects import SceneObject, is_object
from .standard_properties import NUMBER, STANDARD, Head, users_head

if TYPE_CHECKING:
    from ..tree.document import Document
    from ..tree.journal import Change
    from ..tree.node import Node

ZERO, ONE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
PROPERTY_LISTS = ("Properties70", "Properties60")
_HEAD_TYPES = {name: "S" * count for name, count in PROPERTY_HEADS.items()}
# A file has one template for each kind, made for the first such object. Under these names it holds only for objects
# of the same subclass.
_KINDS_BY_SUBCLASS = ("NodeAttribute", "Geometry", "Deformer", "Constraint")
_TEMPLATES_BY_SUBCLASS = {
    "LimbNode": "skeleton",
    "Limb": "skeleton",
    "Root": "skeleton",
    "Aim": "constraintaim",
    "Parent-Child": "constraintparent",
    "Position From Positions": "constraintposition",
    "Rotation From Rotations": "constraintrotation",
    "Scale From Scales": "constraintscale",
    "Single Chain IK": "constraintsinglechainik",
}


class Properties(MutableMapping[str, Any]):
    """An object's properties as importers read them: its own, else its template's, else the SDK's default.

    A value is a number, a string or a tuple of numbers. Assigning gives the object its own, and never changes the
    template, which stands for other objects too. `del` gives the default back.
    """

    __slots__ = ("_own", "owner", "template")

    def __init__(self, owner: Node, template: Template | None = None) -> None:
        self.owner, self.template = owner, template
        self._own: dict[str, list[Node]] | None = None

    def __repr__(self) -> str:
        return f"<Properties of {self.owner.path}>"

    def __getitem__(self, name: str) -> Any:
        if node := self.node(name):
            values = own_values(node)[: value_count(node)]
            return tuple(values) if len(values) > 1 else next(iter(values), None)
        return STANDARD.get(self.owner.name, {})[name][1]

    def __setitem__(self, name: str, value: Any) -> None:
        require(name, str, "a property's name")
        value = value.tolist() if hasattr(value, "tolist") else value
        given = value if isinstance(value, list | tuple) else [] if value is None else [value]
        node, standard = self.node(name), STANDARD.get(self.owner.name, {}).get(name)
        if not name:
            raise self.owner.error("a property needs a name")
        if any(isinstance(one, Real) and not isinstance(one, int) and not math.isfinite(one) for one in given):
            raise self.owner.error(f"its `{name}` takes only finite numbers")
        if node or standard:
            old = own_values(node)[: value_count(node)] if node else self[name]
            old = old if isinstance(old, list | tuple) else [old]
            if [isinstance(one, str) for one in given] != [isinstance(one, str) for one in old]:
                wanted = "a string" if old and isinstance(old[0], str) else counted(len(old), "number")
                raise self.owner.error(f"its `{name}` takes {wanted}")
        try:
            head = standard[0] if standard else NUMBER if node else users_head(given)
        except FbxError as error:
            raise self.owner.error(error.cause) from None
        with self.owner.document.edit("Set Property"):
            self.set(name, [int(one) if isinstance(one, bool) else one for one in given], head)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        with self.owner.document.edit("Remove Property"):
            for node in self.own.get(name, ()):
                node.remove()

    def __iter__(self) -> Iterator[str]:
        return iter({**self.own, **self.defaults, **STANDARD.get(self.owner.name, {})})

    def __len__(self) -> int:
        return len([*iter(self)])

    def update(self, other: Any = (), /, **values: Any) -> None:
        with self.owner.document.edit("Set Properties"):
            super().update(other, **values)

    def clear(self) -> None:
        with self.owner.document.edit("Remove Properties"):
            for name in list(self.own):
                del self[name]

    @property
    def own(self) -> dict[str, list[Node]]:
        """The object's own nodes by name. Of several with one name, the SDK and ufbx take the last."""
        return self._read() if self._own is None else self._own

    @property
    def defaults(self) -> Mapping[str, Node]:
        """The template's nodes."""
        return self.template.nodes if self.template else {}

    @property
    def inherited(self) -> dict[str, Node]:
        """The template's nodes that the object does not override."""
        own = self.own
        return {name: node for name, node in self.defaults.items() if name not in own}

    def node(self, name: str) -> Node | None:
        """The node that has the value in effect, which may be the template's."""
        nodes = self.own.get(name)
        return nodes[-1] if nodes else self.defaults.get(name)

    def number(self, name: str, usual: float = 0) -> float:
        return self.vector(name, (usual,))[0]

    def vector(self, name: str, usual: tuple[float, ...] = ZERO) -> tuple[float, ...]:
        """As many numbers as `usual` has, which stands where the file is silent. Other values are an error."""
        if nodes := (self._read() if self._own is None else self._own).get(name):
            node = nodes[-1]
        elif default := self.template and self.template.nodes.get(name):
            node = default
        else:
            return usual
        values, types, _ = node.content()
        span = _span_of_numbers(node.name, types, len(usual))
        if span is None:
            raise node.error(f"it should be {'one number' if len(usual) == 1 else 'three numbers'}")
        return values[span]

    def set(self, name: str, values: Sequence[Value], head: Head = NUMBER) -> None:
        """Assignment with no checks, for loops. `head` is for a property that not even the template has."""
        if nodes := (own := self.own).get(name):
            self._own = None  # the name stays, so the watcher has nothing to check
            nodes[-1].set_numbers(PROPERTY_HEADS[nodes[-1].name], values)
            self._own = own
            if len(nodes) > 1:
                self.drop_repeats(name)
        elif default := self.defaults.get(name):
            _, type_name, *label, flags = default.values[: PROPERTY_HEADS[default.name]]
            self.append(name, (type_name, "".join(label), flags), [*values, *own_values(default)[len(values) :]])
        else:
            self.append(name, head, values)

    def append(self, name: str, head: Head, values: Sequence[Value]) -> Node:
        """Add a property that the object does not have yet."""
        own, holder = self.own, self.holder()
        content = new_content(holder.name, "P", [name, *head, *values], self.owner.document.version)
        (node,) = holder.add_drafts([_fitted_to(holder, Draft(None, "P", content, None))])
        if own:  # sooner than reading them all again
            own[name], self._own = [node], own
        return node

    def put(self, drafts: Sequence[Draft], holder: Node | None = None, index: int | None = None) -> list[Node]:
        """Insert properties of either version. Each replaces the one of its name."""
        holder = holder or self.holder()
        added = holder.add_drafts([_fitted_to(holder, draft) for draft in drafts], index=index)
        for name, node in {node.values[0]: node for node in added}.items():
            self.drop_repeats(name, node)
        return [node for node in added if node.exists]

    def override(self, name: str) -> list[Change]:
        """Copy a default into the object, where an edit affects that object alone."""
        if name in self.own or name not in self:
            raise self.owner.error(f"it inherits no property called `{name}`")
        with self.owner.document.edit("Override Default") as changes:
            if name in self.defaults:
                self.put([snapshot(self.defaults[name])])
            else:
                self[name] = self[name]
        return changes

    def drop_repeats(self, name: str, kept: Node | None = None) -> None:
        """Leave one node for the property, by default the one in effect, since importers differ on which counts."""
        nodes = self.own.get(name, [])
        for node in nodes:
            if node is not (kept or nodes[-1]):
                node.remove()

    def holder(self) -> Node:
        """The owner's list of properties, which is made if it has none."""
        scene = self.owner.document.scene
        if not scene.has_sections:
            raise self.owner.error(f"version {scene.document.version} has no lists of properties")
        holders = property_lists(self.owner)
        return holders[0] if holders else self.owner.add("Properties70" if scene.has_ids else "Properties60")

    def _read(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        holders = property_lists(self.owner)
        if len(holders) > 1:  # importers read the first list of the newer kind
            holders.reverse()
            holders.sort(key=lambda holder: holder.name)
        for holder in holders:
            for node in preloaded_children(holder):
                if head := _HEAD_TYPES.get(node.name):
                    values, types, _ = node.content()
                    if types.startswith(head):
                        found.setdefault(values[0], []).append(node)
            holder.watch(self._property_changed)
        if holders:  # without any there is little to read, and watching would give a leaf a list of children
            self.owner.watch(self._child_changed)
            self._own = found
        return found

    def _child_changed(self, node: Node, moves: bool) -> None:
        if moves:
            self._own = None

    def _property_changed(self, node: Node, moves: bool) -> None:
        if moves or not (self._own and value_start(node) and node in self._own.get(node.content().values[0], ())):
            self._own = None


class Template:
    """The defaults that `Definitions` has for one kind of object."""

    def __init__(self, document: Document, kind: str, wanted_name: str | None) -> None:
        self._document, self._kind, self._wanted_name = document, kind, wanted_name
        self._nodes: dict[str, Node] | None = None

    @staticmethod
    def key_of(owner: SceneObject) -> tuple[str, str | None]:
        if owner.kind not in _KINDS_BY_SUBCLASS:
            return owner.kind, None
        return owner.kind, _TEMPLATES_BY_SUBCLASS.get(owner.subclass, owner.subclass.lower())

    @property
    def node(self) -> Node | None:
        """The `PropertyTemplate`."""
        definition = self.definition
        for template in definition.find_all("PropertyTemplate") if definition else ():
            name = str(template.values[0]).lower().removeprefix("kfbx").removeprefix("fbx") if template.values else None
            if self._wanted_name in (None, name):
                return template
        return None

    @property
    def nodes(self) -> dict[str, Node]:
        if self._nodes is None:
            template = self.node
            own = self._document.scene.properties_of(template).own if template else {}
            holders = [*self._document.find_all("Definitions"), self.definition, template]
            self._document.watch(self._forget)
            for holder in [*filter(None, holders), *(property_lists(template) if template else ())]:
                holder.watch(self._forget)
            self._nodes = {name: nodes[-1] for name, nodes in own.items()}
        return self._nodes

    @property
    def definition(self) -> Node | None:
        """The `ObjectType`."""
        entries = self._document.find_all("Definitions/ObjectType")
        return next((entry for entry in entries if entry.types == "S" and entry.values == [self._kind]), None)

    def _forget(self, node: Node, moves: bool) -> None:
        if moves or node.name != "Count":
            self._nodes = None


def property_lists(owner: Node) -> list[Node]:
    return [child for child in owner.children if child.name in PROPERTY_LISTS]


def property_owner(node: Node) -> Node | None:
    """The nearest node from this one up that is an object or has a list of properties."""
    above: Node | None = node
    while above and not is_object(above) and (above.has_slow_children or not property_lists(above)):
        above = above.parent
    return above


def value_start(node: Node) -> int:
    """Where a property's values start, after its name, type, label and flags; 0 for any other node."""
    head = _HEAD_TYPES.get(node.name)
    return len(head) if head and node.content().types.startswith(head) else 0


def own_values(node: Node) -> list[Value]:
    return node.values[value_start(node) :]


def value_count(node: Node) -> int:
    """How many of the node's own values are the value proper, before a minimum, maximum or list of choices."""
    count = len(own_values(node))
    signature = property_signature(node.values[1]) if value_start(node) else None
    return min(count, len(signature)) if signature else count


def element_count(node: Node) -> int:
    """The length of the node's array, or else how many values it has."""
    shape = node.array_shape
    return shape[1] if shape else len(node.types)


def statements_of(node: Node) -> list[Node]:
    """All nodes in which its owner states this property, with the one in effect last. Any other node is alone."""
    holder = node.parent
    if not (holder and holder.name in PROPERTY_LISTS and holder.parent and value_start(node)):
        return [node]
    return node.document.scene.properties_of(holder.parent).own[node.values[0]]


def drop_other_statements(node: Node) -> None:
    """Leave this as the only node for its property."""
    for other in statements_of(node):
        if other is not node:
            other.remove()


def _fitted_to(holder: Node, draft: Draft) -> Draft:
    """A property in the form that this list has. Before version 7000 there is no label."""
    values, types, guessed = draft.content or NO_VALUES
    name = "P" if holder.name == "Properties70" else "Property"
    if name == draft.name:
        return draft
    if name == "P":
        return draft._replace(name=name, content=Content((*values[:2], "", *values[2:]), "S" + types, guessed))
    return draft._replace(name=name, content=Content(values[:2] + values[3:], types[1:], guessed))


@lru_cache(256)
def _span_of_numbers(name: str, types: str, count: int) -> slice | None:
    """One number may be followed by its limits or a string. Any other surplus is what decimal commas look like."""
    start = PROPERTY_HEADS[name]
    numbers = types[start:].rstrip("S")
    return None if numbers.strip(NUMBER_CODES) or len(numbers) not in (count, 3) else slice(start, start + count)
