"""Where meshes and bones stand among the models, as far as Blender or three.js then loses them."""

from collections.abc import Iterator
from functools import partial

from ...progress import tracked
from ..arrays import stored_matrix
from ..editing.creating import add_connection, redirect
from ..meshes import Mesh
from ..models import Model
from ..objects import SceneObject
from ..scene import Scene
from . import Fault

_LIMBS = ("LimbNode", "Limb")  # Blender's bones
_EMPTIES = ("Null", "Root")  # which it makes an armature or a bone of, if there are bones below them
_DEEPEST_IN_GODOT, _DEEPEST_IN_BLENDER = 512, 980
_OF_THE_MESH = ("GeometricTranslation", "GeometricRotation", "GeometricScaling")
_VISIBILITY = ("Visibility", "Show")
_INHERITS_ALL = 1


class _Tree:
    """Each model's ancestors, looked at once. A model in a cycle counts as having none beyond the cycle's start."""

    def __init__(self, scene: Scene) -> None:
        self.parents = {model: model.parent for model in tracked(scene.models)}
        self.depths: dict[Model | None, int] = {None: 0}
        self.top_bones: dict[Model | None, Model | None] = {None: None}
        self.has_gap: dict[Model | None, bool] = {None: False}  # something else between it and its top bone
        ordered: list[Model] = []
        for start in self.parents:
            chain: dict[Model, None] = {}
            above: Model | None = start
            while above and above not in self.depths and above not in chain:
                chain[above] = None
                above = self.parents.get(above)
            parent = None if above in chain else above
            for model in reversed(chain):
                is_limb, top = model.subclass in _LIMBS, self.top_bones[parent]
                self.parents[model], self.depths[model] = parent, self.depths[parent] + 1
                self.top_bones[model] = top or (model if is_limb else None)
                self.has_gap[model] = self.has_gap[parent] or bool(top and not is_limb)
                ordered.append(parent := model)
        self.above_bones: set[Model | None] = set()
        for model in reversed(ordered):
            if model in self.above_bones or model.subclass in _LIMBS:
                self.above_bones.add(self.parents[model])

    def ancestors(self, model: Model) -> Iterator[Model]:
        while above := self.parents.get(model):
            yield (model := above)


def hierarchy_faults(scene: Scene) -> Iterator[Fault]:
    tree = _Tree(scene)
    for model in tracked(scene.models):
        parts = [one for one in model.inputs() if one.kind in ("Geometry", "NodeAttribute")]
        if meshes := list(dict.fromkeys(one for one in parts if isinstance(one, Mesh))):
            yield from _mesh_faults(model, meshes, parts, tree)
        elif model.subclass in ("Mesh", "NurbsCurve") and not (model.geometries or model.clusters):
            text = "it is said to be a mesh or curve, and has none"
            yield Fault("missing-mesh", model.node, text, adapt=partial(_make_empty, model))
    deepest = max(tree.parents, key=tree.depths.__getitem__, default=None)
    if deepest and (depth := tree.depths[deepest]) > _DEEPEST_IN_GODOT:
        code = "deep-hierarchy" if depth > _DEEPEST_IN_BLENDER else "deep-hierarchy/godot"
        yield Fault(code, deepest.node, f"it lies {depth:,} levels deep")


def _mesh_faults(model: Model, meshes: list[Mesh], parts: list[SceneObject], tree: _Tree) -> Iterator[Fault]:
    subclass, mesh, node = model.subclass, meshes[-1], model.node
    adapt = partial(_move_meshes_down, model)
    bones = [bone for skin in mesh.skins for one in skin.clusters if (bone := one.bone) and bone.subclass in _LIMBS]
    if len(meshes) > 1:
        yield Fault("misplaced-mesh", node, f"it has {len(meshes)} meshes", adapt=adapt)
    elif subclass in _LIMBS or (subclass in _EMPTIES and model in tree.above_bones):
        yield Fault("misplaced-mesh", node, "it is part of a skeleton, and has a mesh itself", adapt=adapt)
    elif model in tree.above_bones and any(model in tree.ancestors(bone) for bone in bones):
        yield Fault("bones-below-mesh", node, "its own bones are its children", adapt=adapt)
    elif model in tree.above_bones and tree.top_bones[model] and mesh.inputs("Deformer"):
        yield Fault("misplaced-mesh/blender", node, "it is deformed, and stands between bones", adapt=adapt)
    elif parts[-1] is not mesh:
        yield Fault("misplaced-mesh/blender", node, f"it has a mesh and also a {parts[-1].subclass}", adapt=adapt)
    if len(parts) > 1 and (len(meshes) > 1 or _default_part(model, parts) is not mesh):
        yield Fault("misplaced-mesh/sdk", node, "its mesh is not the one attribute that it shows", adapt=adapt)
    if len(meshes) == 1 and subclass not in _LIMBS and (subclass != "Mesh" or model.clusters):
        is_mislabelled = parts == meshes and subclass in ("Null", "") and not model.clusters
        text = "it moves a skin, and has a mesh itself" if model.clusters else f"it has a mesh, but is a `{subclass}`"
        yield Fault("misplaced-mesh/three.js", node, text, adapt=partial(_relabel, model) if is_mislabelled else adapt)
    # Blender binds a mesh to a skeleton through the bones that hang from its top one with nothing in between.
    skeletons = {tree.parents[top] for bone in bones if (top := tree.top_bones.get(bone))}
    skeletons -= {tree.parents[top] for bone in bones if (top := tree.top_bones.get(bone)) and not tree.has_gap[bone]}
    for bone in bones if skeletons else ():
        if (top := tree.top_bones.get(bone)) and tree.parents[top] in skeletons:
            gaps = [one for one in tree.ancestors(bone) if tree.top_bones[one] and one.subclass not in _LIMBS]
            can_mend = not any(one.is_aimed for one in gaps)
            text = f"all its bones hang below something that is no bone, such as {gaps[0].name}"
            yield Fault("gap-in-skeleton", node, text, adapt=partial(_make_bones, gaps) if can_mend else None)
            return


def _default_part(model: Model, parts: list[SceneObject]) -> SceneObject:
    index = model.props.number("DefaultAttributeIndex")
    return parts[int(index)] if 0 <= index < len(parts) else parts[0]


def _relabel(model: Model) -> str:
    if model.mesh:
        model.node.values[2] = "Mesh"
    return "marked a model that has a mesh as one"


def _make_empty(model: Model) -> str:
    model.node.values[2] = "Null"
    return "marked a model that has no mesh as an empty"


def _make_bones(models: list[Model]) -> str:
    for model in models:
        _move_meshes_down(model)
        model.node.values[2] = "LimbNode"
    return "made a bone of what stood between bones"


def _move_meshes_down(model: Model) -> str:
    """Each to a new child that has no transform of its own, and so stays where it was."""
    scene, props = model.scene, model.props
    links = [link for link in model.incoming if isinstance(link.child, Mesh) and link.is_plain]
    for link in links:
        child = scene.create("Model", f"{model.name}_mesh", "Mesh", parent=model)
        child.props["InheritType"] = _INHERITS_ALL
        for name in (*_OF_THE_MESH, *_VISIBILITY):
            if name in props.own:
                child.props[name] = props[name]
        redirect(link, parent=child)
        for other in model.incoming:
            is_slot = other.is_plain and other.child and other.child.kind == "Material"
            if is_slot or other.parent_property in _VISIBILITY:
                add_connection(scene, other.child_id, child.id, *other.properties)
        for pose in scene.poses:
            for entry, posed in pose.entries.items():
                matrix = stored_matrix(entry.find("Matrix")) if posed is model else None
                if matrix is not None and not pose.is_local(entry):
                    pose.put(child, matrix)
    if links:
        for name in _OF_THE_MESH:
            if name in props.own:
                del props[name]
        for link in model.incoming:
            if link.is_plain and link.child and link.child.kind == "Material":
                link.node.remove()
        if model.subclass == "Mesh":
            model.node.values[2] = next((one.subclass for one in model.inputs("NodeAttribute")), "Null")
    return "moved a mesh to a child of its model, named NAME_mesh, where it looks and moves as before"
