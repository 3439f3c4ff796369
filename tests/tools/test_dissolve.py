"""Removing a model while its children stay in place and in motion."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from puppet import puppet
from walker import animate, drift, places, reloaded, walker

from fbx_raw import FbxError, dissolve, dumps, loads, remove
from fbx_raw.errors import NoMatchError
from fbx_raw.scene.animation.keys import CUBIC

RIG = "Objects/Model[Rig]"
EXACT = 1e-6
SCALE_NOTE = "`Hips` now has a scale of 100, which Blender's importer drops; `bake --push-down` removes it"


def curve(document, name, property, axis):
    return document.scene.takes["Walk"].curve(document.scene.find(name, "Model"), property, axis)


def make_cubic(one):
    keys = one.keys
    one.keys = keys._replace(interpolations=np.full(keys.ticks.size, CUBIC, np.int32), slopes=keys.slopes + 2)


@pytest.mark.parametrize("turn", [(-90, 0, 0), (20, 30, 40)])
@pytest.mark.parametrize("has_flat_curves", [False, True])
def test_a_still_parent_goes_with_no_new_key_and_no_change_to_rotations(turn, has_flat_curves):
    document = walker(turn)
    for axis in "XYZ":
        make_cubic(curve(document, "Hips", "Lcl Translation", axis))
    if has_flat_curves:
        animate(document.scene.takes[0], "Rig", "Lcl Rotation", *[[angle] * 3 for angle in turn])
    document = reloaded(document)
    before, rotation = places(document), curve(document, "Hips", "Lcl Rotation", "Z").node
    changes = dissolve(document, RIG)
    hips = document.scene.find("Hips", "Model")
    assert changes.notes == [SCALE_NOTE] and drift(before, document) < EXACT
    assert [model.name for model in document.scene.roots] == ["Hips", "Tail", "Body"]
    assert hips.props["PreRotation"] == turn and hips.props["Lcl Scaling"] == pytest.approx([100] * 3)
    assert not [change for change in changes if change.node.parent is rotation]
    assert curve(document, "Hips", "Lcl Translation", "Y").times.size == 11
    assert_in_step(document)


def test_an_animated_parent_is_resampled_and_the_error_is_told():
    document = walker()
    take = document.scene.takes[0]
    animate(take, "Rig", "Lcl Rotation", [-90, -60], [0, 200], [0, 10])
    animate(take, "Rig", "Lcl Scaling", *[[100, 150, 90]] * 3)
    before = places(document)
    _, note = dissolve(document, RIG).notes
    assert note.startswith("new keys follow the motion to within 0.") and note.endswith(" mm")
    assert drift(before, document) < 1e-4
    assert_in_step(document)


@pytest.mark.parametrize("inherits", [(0, 0, 0), (1, 2, 2), (2, 2, 2), (1, 2, 0), (0, 2, 1)])
@pytest.mark.parametrize("is_animated", [False, True])
def test_bones_keep_their_size_however_they_inherit_scale(inherits, is_animated):
    document = walker()
    for name, kind in zip(("Hips", "Arm", "Hand"), inherits, strict=True):
        document.scene.find(name, "Model").props["InheritType"] = kind
    if is_animated:
        animate(document.scene.takes[0], "Rig", "Lcl Scaling", *[[100, 150]] * 3)
    before = places(document)
    dissolve(document, RIG)
    assert drift(before, document) < 1e-4


def test_pivots_and_dormant_rotations_are_minded():
    document = walker(scale=(2, 2, 2))
    hips = document.scene.find("Hips", "Model").props
    hips.update(RotationPivot=(1, 2, 3), ScalingPivot=(0, 1, 0), PostRotation=(9, 9, 9), RotationOrder=3)
    before = places(document)
    dissolve(document, RIG)
    assert drift(before, document) < 1e-4


def test_several_models_go_at_once():
    document = walker()
    document.scene.find("Rig", "Model").parent = above = document.scene.create("Model", "Rig2")
    above.props["Lcl Rotation"] = 0, 45, 0
    before = places(document)
    dissolve(document, "Objects/Model[Rig*]", all=True)
    assert drift(before, document) < EXACT and document.scene.find("Hips", "Model").parent is None


def test_weights_go_to_the_parent_and_a_shift_of_the_skin_is_told():
    document = walker()
    before = places(document)
    assert dissolve(document, "Objects/Model[Hand]").notes == ["skin weights went to the bone above"]
    (cluster,) = document.scene.find("Arm", "Model").clusters
    assert cluster.weights[1].tolist() == [0.5, 1, 1] and drift(before, document) < EXACT
    assert "vertices shift by about" in dissolve(document, "Objects/Model[Arm]").notes[0]
    assert_in_step(document)


def test_blenders_matrix_of_the_armature_follows():
    document = walker()
    (cluster,) = document.scene.find("Hand", "Model").clusters
    stored = cluster.node.add("TransformAssociateModel", [document.scene.find("Rig").world_matrix().T.ravel()], "d")
    dissolve(document, "Objects/Model[Arm]")
    assert stored.values[0][0] == 100
    dissolve(document, RIG)
    assert (stored.values[0] == np.eye(4).ravel()).all()


def test_a_local_pose_follows():
    document = walker()
    (pose,) = document.scene.poses
    entry = next(entry for entry, posed in pose.entries.items() if posed.name == "Tail")
    tail = document.scene.find("Tail", "Model")
    entry.add("Local", [1])
    entry.find("Matrix").values[0] = tail.local_matrix().T.ravel()
    dissolve(document, RIG)
    assert np.allclose(entry.find("Matrix").values[0], tail.local_matrix().T.ravel())


def test_properties_that_go_along_are_named():
    document = walker()
    document.scene.find("Rig", "Model").props["Team"] = "red"
    assert dissolve(document, RIG).notes == ["`Rig` took these properties along: `Team`", SCALE_NOTE]


def constrained():
    document = walker()
    scene = document.scene
    scene.connect(scene.find("Rig", "Model"), scene.create("Constraint", "Follow"), "Source")
    return document


@pytest.mark.parametrize(("make", "path", "cause"), [
    (walker, "Objects/Model[Body]", "its Mesh would be lost"),
    (walker, "Objects/Model[Hips]", "no bone above it"),
    (walker, "Objects/Pose", "only a model"),
    (constrained, RIG, "the Constraint `Follow` depends on it"),
    (lambda: walker(scale=(1, 2, 3)), RIG, "shear"),
    (lambda: loads(builder.to_binary(puppet(version=6100), 6100)), RIG, "version 7000 or later"),
])  # fmt: skip
def test_what_cannot_be_kept_is_refused(make, path, cause):
    document = make()
    before = dumps(document)
    with pytest.raises(FbxError, match=cause):
        dissolve(document, path)
    assert dumps(document) == before


def test_a_path_that_matches_nothing_is_no_match():
    with pytest.raises(NoMatchError):
        dissolve(walker(), "Objects/Model[Nobody]")


def test_remove_mentions_dissolve_when_a_skeleton_goes_along():
    assert "`dissolve`" in remove(walker(), RIG).notes[0]
    assert remove(walker(), "Objects/Model[Hand]").notes == remove(walker(), "Objects/Model[Tail]").notes == []
