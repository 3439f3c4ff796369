"""Putting all bones under one."""

from ...errors import NoMatchError
from ...scene.animation.moving import Mover
from ...scene.editing.reparenting import add_root_bone, reparent
from ...scene.scene import Scene
from ...scene.skeletons import is_blender_armature, skeletons_in
from ...tree.display import some_names


def give_one_root(scene: Scene, name: str) -> list[str]:
    """Returns the notes. A model of that name serves as the root if no bone is above it."""
    tops = [top for top in skeletons_in(scene) if top.parent_connection]
    if not tops:
        raise scene.document.error("it has no bones to put under a root", NoMatchError)
    lineage = scene.top_down(tops)
    namesakes = [model for model in scene.models if model.name.lower() == name.lower()]  # Unreal ignores case
    root = next((model for model in namesakes if model in lineage and not model.mesh), None)
    if namesakes and not root:
        cause = f"`{namesakes[0].name}` is there already, and is no top bone; rename it, or choose another name"
        raise scene.document.error(cause)
    notes = []
    if outside := [top for top in tops if root not in scene.top_down([top])]:
        mover = Mover(scene)
        if root:
            reparent(outside, root, mover)
        else:
            root = add_root_bone(name, outside, mover)
        notes += [f"put {some_names([top.name for top in outside])} under `{root.name}`", *mover.notes]
    assert root
    if root.name != name:
        notes.append(f"the root is spelled `{root.name}`, which is the same name to Unreal")
    if (above := root.parent) and above.subclass == "Null" and not is_blender_armature(above):
        notes.append(f"Unreal makes a bone of the empty `{above.name}` above the root; `dissolve` takes it out")
    return notes
