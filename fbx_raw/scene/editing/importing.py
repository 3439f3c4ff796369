"""Bringing objects from another document, with all that they need."""

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from operator import attrgetter
from typing import Any

from ...codec.records import Content, Draft, StoredBlock, content_from, draft_from
from ...codec.schema import FIRST_VERSION_WITH_SHAPE_OBJECTS
from ...errors import FbxError, require
from ...progress import tracked
from ...tree.document import Document
from ...tree.loading.collector import collector_paused
from ...tree.node import Node
from ...tree.saving.drafts import snapshot, stored_blocks
from ..animation.takes import Take, take_file
from ..media import Medium, embedded_by_key
from ..models import Model, Pose, cited_id
from ..objects import TOP_IDS, ObjectId, SceneObject, Slot, with_name
from ..properties import Template, own_values, value_start
from ..scene import Scene
from ..settings import is_time
from ..standard_properties import STANDARD
from .copying import unused_name
from .creating import add_connections, section_of, unused_ids
from .definitions import count_objects, define_all

_CURVE, _TRACK, _LAYER, _STACK = "AnimationCurve", "AnimationCurveNode", "AnimationLayer", "AnimationStack"
# What comes with a chosen object, and does not with one that is merely needed.
_MEMBERS = {"Model": "Model", _STACK: _LAYER, _LAYER: _TRACK, "Implementation": "Material"}
_HOLDERS = {member: holder for holder, member in _MEMBERS.items()}
_LATEST_TIME = 2**63 - 1


def copy_from(
    scene: Scene,
    other: Document | Scene,
    objects: Iterable[SceneObject | Take] | None,
    parent: Model | None,
    onto: Mapping[Any, SceneObject | Take],
    animation: bool,
) -> dict[SceneObject, SceneObject]:
    source = other.scene if isinstance(other, Document) else other
    if not isinstance(source, Scene):
        raise FbxError(f"objects are copied from a Document or a Scene, not from a {type(other).__name__}")
    for one_scene in source, scene:
        one_scene.require_ids("copying objects")
    if parent is not None:
        require(_object_in(scene, parent), Model, "`parent`")
    require(onto, Mapping, "`onto`")
    existing = {_object_in(source, original): _object_in(scene, here) for original, here in onto.items()}
    everything = [one for one in source.objects() if isinstance(one.id, int)]
    if objects is None:  # the rest is what these need
        tops = (one for one in everything if one.kind in _MEMBERS or not one.users())
        chosen = [one for one in tops if animation or not one.kind.startswith("Animation")]
    else:
        given = objects if isinstance(objects, Iterable) else [objects]
        chosen = [_object_in(source, one) for one in given]
    coming = with_needs(chosen, existing, animation)
    coming |= {pose for pose in source.poses if pose not in existing and not coming.isdisjoint(pose.entries.values())}
    originals = [one for one in everything if one in coming]
    _check_blend_shapes(originals, source, scene)
    with collector_paused(), scene.document.edit("Copy Objects"):
        if not originals:
            return {}
        copier = _Copier(scene, source, existing)
        copies = copier.copy(originals, copier.take_names([one for one in originals if one.kind == _STACK]), parent)
        copier.embed_images()
        return copies


def copy_take(scene: Scene, take: Take, name: str, slots: Mapping[Slot, Slot]) -> Take:
    """With only the tracks of these slots, each of which is given the slot here that it is to animate."""
    stack = _object_in(take.scene, take)
    layers = dict.fromkeys(stack.inputs(_LAYER))
    tracks: dict[SceneObject, list[Slot]] = {}
    for track in {track: None for layer in layers for track in layer.inputs(_TRACK)}:
        cited = [(one.parent, one.parent_property) for one in track.outgoing if one.parent and one.parent_property]
        targets = [slots[slot] for slot in cited if slot in slots]
        if targets or any(owner in layers for owner, _ in cited):  # a layer's weight can be animated
            tracks[track] = targets
    curves = {curve: None for track in tracks for curve in track.inputs(_CURVE)}
    with collector_paused(), scene.document.edit("Copy Take"):
        copier = _Copier(scene, take.scene, {})
        copies = copier.copy([stack, *layers, *tracks, *curves], {stack: name}, None)
        added = [(copies[track].id, *slot) for track, targets in tracks.items() for slot in targets]
        add_connections(scene, [(track, owner.id, "", name) for track, owner, name in added])
        return scene.takes.completed(copies[stack].node, copier.take_entries)


def _object_in(scene: Scene, given: SceneObject | Take) -> SceneObject:
    one = given.scene_object if isinstance(given, Take) else given
    if not isinstance(one, SceneObject):
        raise FbxError(f"{given!r} is neither an object of a scene nor a take that has a stack")
    if one.scene is not scene or not one.exists:
        raise one.node.error(f"it is not in {scene!r}")
    return one


def with_needs(
    chosen: list[SceneObject], existing: Mapping[SceneObject, object], animation: bool, also: Iterable[SceneObject] = ()
) -> set[SceneObject]:
    """The chosen objects with their members, those in `also` without, and what all these need.

    Without recursion, as a chain can be long.
    """
    whole, waiting = set(chosen), list(dict.fromkeys(chosen))
    for one in waiting:
        members = one.children if isinstance(one, Model) else one.inputs(_MEMBERS.get(one.kind, ""))
        waiting += [member for member in members if member not in whole]
        whole.update(members)
    coming: set[SceneObject] = set()
    waiting += also
    while waiting:
        if (one := waiting.pop()) in coming or one in existing:
            continue
        coming.add(one)
        for connection in one.incoming:
            if child := connection.child:
                # A take needs all of its layers, since the first replaces a value where the others add to it.
                is_member = connection.is_plain and child.kind == _MEMBERS.get(one.kind) and one.kind != _STACK
                is_animation = child.kind == _TRACK and one.kind != _TRACK
                if not is_member and (animation or not is_animation):
                    waiting.append(child)
        if not isinstance(one, Model):
            waiting += one.users(_HOLDERS[one.kind]) if one.kind in _HOLDERS else []
        elif one not in whole and one.parent:  # a bone is in its place only under its ancestors
            waiting.append(one.parent)
    # A take's track is of no use without what it animates.
    for track in [one for one in coming if one.kind == _TRACK]:
        targets = [user for user in track.users() if user.kind != _LAYER]
        if targets and not any(target in coming or target in existing for target in targets):
            coming.remove(track)
            coming -= {curve for curve in track.inputs() if coming.isdisjoint(curve.users())}
    return coming


def _check_blend_shapes(originals: list[SceneObject], source: Scene, scene: Scene) -> None:
    versions = source.document.version, scene.document.version
    for one in originals if min(versions) < FIRST_VERSION_WITH_SHAPE_OBJECTS <= max(versions) else ():
        if one.subclass == "BlendShape" or (one.kind == "Geometry" and one.node.find("Shape")):
            raise one.node.error("blend shapes are parts of the mesh in version 7100 but objects from 7200 on")


class _Copier:
    def __init__(self, scene: Scene, source: Scene, existing: dict[SceneObject, SceneObject]) -> None:
        self._scene, self._source, self._existing = scene, source, existing
        self._tick_ratio = Fraction(scene.settings.ticks_per_second, source.settings.ticks_per_second)
        self._copies: dict[SceneObject, SceneObject] = {}
        self.take_entries: list[Node] = []

    def copy(
        self, originals: list[SceneObject], take_names: dict[SceneObject, str], parent: Model | None
    ) -> dict[SceneObject, SceneObject]:
        scene, document = self._scene, self._scene.document
        blocks = self._stored_blocks(originals)
        drafts = [
            self._object_draft(one, new_id, take_names.get(one), blocks.get(one.node))
            for one, new_id in zip(tracked(originals), unused_ids(scene, len(originals)), strict=True)
        ]
        nodes = section_of(scene, "Objects").add_drafts(drafts)
        count_objects(document, nodes, 1)
        if not document.find("Definitions"):
            define_all(document)
        self._copies = {one: copy for one, copy in zip(originals, map(scene.object_of, nodes), strict=True) if copy}
        self._connect(parent)
        self._keep_defaults()
        for copy in self._copies.values():
            if isinstance(copy, Pose):
                self._follow_ids(copy)
        self._add_take_entries(take_names)
        return self._copies

    def _id_here(self, object_id: ObjectId | None) -> ObjectId | None:
        """None for what stays behind."""
        if original := self._source.with_id(object_id):
            here = self._copies.get(original) or self._existing.get(original)
            return here.id if here else None
        return TOP_IDS[0] if object_id in TOP_IDS else None

    def _draft(self, node: Node) -> Draft:
        return snapshot(node, self._content)

    def _content(self, node: Node) -> Content:
        content, ratio = node.content(), self._tick_ratio
        if "Z" in content.types:  # three.js reads no binary file that has an 8-bit value, and the SDK takes a wider one
            return content._replace(types=content.types.replace("Z", "I"))
        if ratio == 1 or "l" not in content.types.lower():
            return content
        values = [_retimed(one, ratio) if is_time(node, at) else one for at, one in enumerate(content.values)]
        return content._replace(values=tuple(values))

    def _stored_blocks(self, originals: list[SceneObject]) -> dict[Node, StoredBlock]:
        """Curves and tracks are many, and as a rule their bytes can come as they are."""
        nodes = [one.node for one in originals if one.kind in (_CURVE, _TRACK)] if self._tick_ratio == 1 else []
        return stored_blocks(nodes, self._scene.document)

    def _object_draft(self, original: SceneObject, new_id: int, name: str | None, block: StoredBlock | None) -> Draft:
        values, types, _ = original.node.content()
        values = (new_id, values[1] if name is None else with_name(values[1], name), *values[2:])
        content = content_from((values, "L" + types[1:], False))
        if block:
            return draft_from((None, original.kind, content, None, block))
        return self._draft(original.node)._replace(content=content)

    def _connect(self, parent: Model | None) -> None:
        """In the source's order, which is that of material slots and of layers."""
        ids = {one: here.id for one, here in (self._existing | self._copies).items()}
        connections = {connection for one in self._copies for connection in one.outgoing}
        connections.update(connection for one in self._copies for connection in one.incoming)
        added = []
        for connection in tracked(sorted(connections, key=attrgetter("_rank"))):
            below, holder = connection.child, connection.parent
            child = ids.get(below) if below else self._id_here(connection.child_id)
            above = ids.get(holder) if holder else self._id_here(connection.parent_id)
            if isinstance(below, Model) and connection is below.parent_connection:
                if below not in self._copies:
                    continue  # what is here already stays in its place
                above = above or (parent.id if parent else TOP_IDS[0])
            if child is not None and above is not None:
                added.append((child, above, connection.child_property, connection.parent_property))
        add_connections(self._scene, added)

    def _keep_defaults(self) -> None:
        """What an original has from its template stays in effect for the copy."""
        counts = Counter(one.kind for one in self._copies)
        groups: dict[tuple[str, str | None], list[SceneObject]] = {}
        for original in self._copies:
            groups.setdefault(Template.key_of(original), []).append(original)
        for (kind, _), originals in groups.items():
            theirs, ours = originals[0].props, self._copies[originals[0]].props
            if not (theirs.defaults or ours.defaults):
                continue
            template, definition = theirs.template and theirs.template.node, ours.template and ours.template.definition
            lacks_template = definition and not definition.find("PropertyTemplate")
            if template and definition and lacks_template and len(self._scene.objects(kind)) == counts[kind]:
                definition.add_drafts([self._draft(template)])
            differing = {
                name: self._draft(node)
                for name, node in theirs.defaults.items()
                if name not in ours.defaults
                or own_values(ours.defaults[name]) != list(self._content(node).values[value_start(node) :])
            }
            # Where the source has no default, it has the SDK's.
            unstated = [
                name for name in STANDARD.get(kind, ()) if name in ours.defaults and name not in theirs.defaults
            ]
            for original in tracked(originals) if differing or unstated else ():
                props, own = self._copies[original].props, original.props.own
                if drafts := [draft for name, draft in differing.items() if name not in own]:
                    props.put(drafts)
                for name in unstated:
                    if name not in own and props[name] != original.props[name]:
                        props[name] = original.props[name]

    def embed_images(self) -> None:
        """Exporters embed a file in only one of the videos that have its path, and that one may have stayed behind."""
        media = self._source.media
        copied = [medium for medium in media if medium.objects[0] in self._copies]
        embedded, arrived = embedded_by_key(media), set(embedded_by_key(copied))
        for medium in copied:
            if medium.key in embedded and medium.key not in arrived:
                copy = self._copies[medium.objects[0]]
                here = Medium(copy, []) if medium.holder else Medium(None, [copy])
                here.set_content(embedded[medium.key].values[0])
                arrived.add(medium.key)
        self._keep_images_apart({key: embedded[key].values[0] for key in arrived})

    def _keep_images_apart(self, arrived: dict[object, bytes]) -> None:
        """Importers know an embedded file by its path, so a newcomer at the path of another file gets a number."""
        media, copies = self._scene.media if arrived else [], set(self._copies.values())
        held = embedded_by_key([medium for medium in media if medium.objects[0] not in copies])
        taken, renamed = {medium.file_name for medium in media}, dict[object, str]()
        for medium in media:
            key = medium.key
            if medium.objects[0] in copies and key in arrived and key in held and held[key].values[0] != arrived[key]:
                if key not in renamed:
                    stem, ending = os.path.splitext(medium.file_name)
                    numbered = (f"{stem}.{number}{ending}" for number in itertools.count(1))
                    renamed[key] = next(name for name in numbered if name not in taken)
                    taken.add(renamed[key])
                medium.set_paths(renamed[key], renamed[key])

    def _follow_ids(self, pose: Pose) -> None:
        entries = pose.node.find_all("PoseNode")
        for entry in tracked(entries):
            if (new_id := self._id_here(cited_id(entry))) is not None and (cited := entry.find("Node")):
                cited.set([new_id], "L")
            else:
                entry.remove()
        for count in pose.node.find_all("NbPoseNodes"):
            count.set([sum(entry.exists for entry in entries)], "I")

    def take_names(self, stacks: list[SceneObject]) -> dict[SceneObject, str]:
        taken, names = set(self._scene.takes.names if stacks else ()), {}
        reserved = taken | {stack.name for stack in stacks}
        for stack in stacks:
            names[stack] = name = unused_name(stack.name, reserved.__contains__) if stack.name in taken else stack.name
            taken.add(name)
            reserved.add(name)
        return names

    def _add_take_entries(self, names: dict[SceneObject, str]) -> None:
        entries = self._source.document.find_all("Takes/Take")
        stated = {entry.values[0]: entry for entry in entries if entry.types == "S"}
        for stack, name in names.items():
            if stack.name in stated:
                draft = self._draft(stated[stack.name])._replace(content=Content((name,), "S"))
                (entry,) = self._scene.takes.section(name).add_drafts([draft])
                self.take_entries.append(entry)
                for derived in entry.find_all("FileName") if name != stack.name else ():
                    derived.set([take_file(name)], "S")


def _retimed(ticks: Any, ratio: Fraction) -> Any:
    """One time or an array of them, to the nearest tick. In two parts, since the plain product overflows."""
    whole, rest = divmod(ticks, ratio.denominator)
    new = whole * ratio.numerator + (rest * ratio.numerator + ratio.denominator // 2) // ratio.denominator
    if isinstance(ticks, int):
        return max(-_LATEST_TIME, min(new, _LATEST_TIME))
    from ..animation.keys import kept_apart  # which loads numpy

    return kept_apart(new, ticks)
