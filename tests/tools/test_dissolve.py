"""Removing a model while its children stay in place and in motion."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from puppet import puppet
from walker import animate, drift, places, reloaded, walker

from fbx_raw import FbxError, dissolve, dumps, loads, remove
from fbx_raw.errors import NoMatchError
from fbx_raw.scene.animation.keys import CUBIC, Extrapolation

RIG = "Objects/Model[Rig]"
EXACT = 1e-6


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
    assert changes.notes == [] and drift(before, document) < EXACT
    assert [model.name for model in document.scene.roots] == ["Hips", "Tail", "Body"]
    assert hips.props["PreRotation"] == turn and hips.props.vector("Lcl Scaling", (1, 1, 1)) == (1, 1, 1)
    assert not [change for change in changes if change.node.parent is rotation]
    assert curve(document, "Hips", "Lcl Translation", "Y").times.size == 11
    assert_in_step(document)


def test_an_animated_parent_is_resampled_and_the_error_is_told():
    document = walker()
    take = document.scene.takes[0]
    animate(take, "Rig", "Lcl Rotation", [-90, -60], [0, 200], [0, 10])
    animate(take, "Rig", "Lcl Scaling", *[[100, 150, 90]] * 3)
    before = places(document)
    (note,) = dissolve(document, RIG).notes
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


def skeleton_with_extras():
    """With a second layer, pivots, a size, an empty between two bones, and a prop in the hand."""
    document = walker()
    scene, take = document.scene, document.scene.takes[0]
    arm, hand = scene.find("Arm", "Model"), scene.find("Hand", "Model")
    arm.props.update(RotationPivot=(1, 2, 3), ScalingOffset=(0, 1, 0))
    scene.create("NodeAttribute", "", "LimbNode", parent=arm).props["Size"] = 3.0
    scene.create("Model", "Finger", "LimbNode", parent=scene.create("Model", "Between", parent=hand))
    sword = scene.create("Model", "Sword", parent=hand)
    sword.props.update({"Lcl Translation": (1, 0, 2), "RotationPivot": (0, 1, 0), "ScalingPivot": (1, 1, 0)})
    scene.create("Model", "Spark", parent=sword).props.update({"Lcl Translation": (1, 0, 0), "InheritType": 2})
    animate(take, "Sword", "Lcl Scaling", *[[1, 2]] * 3)
    animate(take, "Sword", "Lcl Rotation", [0, 50], [0, 20], [0, 0])
    take.add_layer("Shrug").add_track(arm, "Lcl Translation").set_curve("Y", [0, 1], [0, 2])
    return reloaded(document)


def test_a_scale_goes_into_the_lengths_of_the_skeleton():
    document = skeleton_with_extras()
    scene, before = document.scene, places(document)
    before["Between"] = before["Between"][:, :1]  # it loses its scale as a bone does
    assert dissolve(document, RIG).notes == []
    assert np.allclose(places(document)["Between"][:, :1], before.pop("Between")) and drift(before, document) < EXACT
    for name in "Hips", "Arm", "Hand", "Between", "Finger":
        assert np.allclose(np.linalg.det(scene.find(name, "Model").world_matrix("Walk", [0, 1])), 1)
    assert scene.find("Arm", "Model").inputs("NodeAttribute")[-1].props["Size"] == 300
    assert_in_step(document)


def test_clusters_and_poses_follow_a_scale_into_the_skeleton():
    document = walker()
    scene, shrink = document.scene, np.diag([0.01, 0.01, 0.01, 1])
    (cluster,) = scene.find("Arm", "Model").clusters
    entry = next(entry for entry, posed in scene.poses[0].entries.items() if posed.name == "Arm")
    link, inward, listed = cluster.bind_matrix, cluster.mesh_to_bone, entry.find("Matrix").values[0].reshape(4, 4).T
    dissolve(document, RIG)
    assert np.allclose(cluster.bind_matrix, link @ shrink) and np.allclose(shrink @ cluster.mesh_to_bone, inward)
    assert np.allclose(entry.find("Matrix").values[0].reshape(4, 4).T, listed @ shrink)


def test_a_scale_that_a_constraint_counts_on_stays_and_is_told():
    document = walker()
    scene, before = document.scene, places(document)
    scene.connect(scene.find("Hand", "Model"), scene.create("Constraint", "Hold", "Parent-Child"), "Source")
    assert "a scale stays on `Hips`" in dissolve(document, RIG).notes[0] and drift(before, document) < EXACT


def test_it_is_told_when_a_repeating_curve_comes_to_an_end():
    document = walker()
    animate(document.scene.takes[0], "Rig", "Lcl Rotation", [-90, -90], [0, 40], [0, 0])
    turning = curve(document, "Rig", "Lcl Rotation", "Y")
    turning.keys = turning.keys._replace(after=Extrapolation("R"))
    assert "only for the length of their take" in dissolve(document, RIG).notes[-1]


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
    assert dissolve(document, RIG).notes == ["`Rig` took these properties along: `Team`"]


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
