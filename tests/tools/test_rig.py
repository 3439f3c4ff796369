"""End bones, the root, the number of weights and the bind pose."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step, object_names
from puppet import MESH_PLACE, bind_matrix, matrix, puppet
from walker import FRAMES, WEIGHTS, animate, drift, places, reloaded, walker

from fbx_raw import FbxError, dumps, loads, rig

EXACT = 1e-6
CROWDED = {
    "Hips": [0.5, 0.2, 0.25, 0.4],
    "Arm": [0.3, 0.7, 0.25, 0],
    "Hand": [0.2, 0.1, 0.25, 0],
    "Tail": [0, 0, 0.25, 0],
}


def add_bone(document, name, parent, place=(1, 1, 0)):
    bone = document.scene.create("Model", name, "LimbNode", parent=document.scene.find(parent, "Model"))
    bone.props["Lcl Translation"] = place
    return bone


def posed(pose):
    assert pose.node.find("NbPoseNodes").values == [len(pose.entries)]
    return {model.name: entry.find("Matrix").values[0].reshape(4, 4).T for entry, model in pose.entries.items()}


def refusal(document, **options):
    before = dumps(document)
    with pytest.raises(FbxError) as raised:
        rig(document, **options)
    assert dumps(document) == before
    return raised.value.cause


def test_end_bones_go_with_their_clusters_tracks_and_pose_entries(write):
    document = loads(write(puppet({"Body": WEIGHTS["Body"] | {"Thumb": [0] * 4}})))
    scene = document.scene
    scene.find("Thumb", "Model").name = "LeftHandThumb4"
    animate(scene.takes.add("Wave", 0, 1), "LeftHandThumb4", "Lcl Rotation", FRAMES, FRAMES, FRAMES)
    for name, parent in ("Tail_end", "Tail"), ("Tail_end_end", "Tail_end"), ("ik_hand", "Hips"), ("Bend", "Arm"):
        add_bone(document, name, parent)
    notes = rig(document, drop_leaves=True).notes
    assert object_names(document, "Model") == ["Rig", "Hips", "Arm", "Hand", "Tail", "Body", "ik_hand", "Bend"]
    assert notes[0].startswith("dropped 3") and "`ik_hand`" in notes[1] and "`Bend`" in notes[1]
    assert len(scene.skins[0].clusters) == 3 and not scene.objects("AnimationCurve")
    assert_in_step(document)
    assert not rig(document, drop_leaves=True)


@pytest.mark.parametrize("name", ["ik_hand_gun", "Socket", "weapon_r", "Muzzle", "joint5", "Legend"])
def test_a_weightless_tip_that_is_not_named_as_an_end_stays_and_loses_its_own_end(name):
    document = walker()
    bone, end = add_bone(document, name, "Hand"), add_bone(document, f"{name}_end", name)
    assert f"`{name}`" in rig(document, drop_leaves=True).notes[1]
    assert bone.exists and not end.exists


def test_an_end_bone_that_is_in_use_stays():
    document = walker()
    scene = document.scene
    scene.find("Hand", "Model").name = "Weighted_end"
    scene.find("Thumb", "Model").name = "Holding_end"
    scene.create("Model", "Sword", parent=scene.find("Holding_end"))
    scene.connect(add_bone(document, "Aim_end", "Arm"), scene.create("Constraint", "Aim"), "Source")
    scene.create("NodeAttribute", "", "Camera", parent=add_bone(document, "Eye_end", "Arm"))
    assert not rig(document, drop_leaves=True)


def test_a_clip_without_a_skin_loses_only_still_end_bones():
    document = walker()
    document.scene.delete(document.scene.skins)
    add_bone(document, "Thumb_End", "Thumb"), add_bone(document, "Tail_End", "Tail")
    animate(document.scene.takes["Walk"], "Tail_End", "Lcl Rotation", FRAMES, FRAMES, FRAMES)
    notes = rig(document, drop_leaves=True, max_weights=4, bind_pose=True).notes
    assert notes[1] == "dropped 1 tip bone: `Thumb_End`" and "no skin" in notes[0] and "no skin" in notes[3]


def test_one_root_goes_above_all_bones_and_nothing_moves():
    document = walker(scale=(1, 1, 1))
    before = places(document)
    assert rig(document, root="root").notes == ["put `Hips`, `Tail` under `root`"]
    root = document.scene.find("root")
    assert root.is_bone and root.parent is None and "root" in posed(document.scene.poses[0])
    assert drift(before, document) < EXACT and not rig(document, root="root") and not rig(document, root="ROOT")
    assert_in_step(document)


@pytest.mark.parametrize("has_pose", [False, True])
def test_hips_are_not_left_on_the_roots_axis_where_blender_would_connect_them(has_pose):
    document = loads(builder.to_binary(builder.scene()))
    scene = document.scene
    hips = scene.create("Model", "Hips", "LimbNode")
    hips.props["Lcl Translation"] = 0, 90, 0
    animate(scene.takes.add("Hop", 0, 1), "Hips", "Lcl Translation", [0, 0], [90, 99], [0, 0])
    if has_pose:
        pose = scene.create("Pose", "Bind", "BindPose")
        pose.node.add("NbPoseNodes", [0])
        pose.put(hips, hips.world_matrix())
    rig(document, root="root")
    aside = posed(pose)["root"][0, 3] if has_pose else scene.find("root").world_matrix()[0, 3]
    assert 0 < aside < 1e-4 and np.allclose(hips.world_matrix("Hop", 1)[:3, 3], [0, 99, 0])


def test_a_bone_of_the_class_root_becomes_a_limb_below_the_new_root():
    document = walker()
    old = document.scene.create("Model", "Old", "Root")
    rig(document, root="root")
    assert [one.subclass for one in (old, *old.inputs())] == ["LimbNode"] * 2


def test_a_top_bone_of_that_name_becomes_the_root_and_another_namesake_is_refused():
    document = walker()
    before = places(document)
    assert "no top bone" in refusal(document, root="hand") and "no top bone" in refusal(document, root="Body")
    assert "the empty `Rig`" in rig(document, root="Tail").notes[-1]
    assert document.scene.find("Hips").parent.name == "Tail" and drift(before, document) < EXACT


def test_the_largest_weights_stay_and_the_shift_is_told(write):
    document = loads(write(puppet({"Body": CROWDED})))
    scene, body = document.scene, document.scene.find("Body")
    animate(scene.takes.add("Wave", 0, 1), "Hand", "Lcl Rotation", 0 * FRAMES, 0 * FRAMES, 90 * FRAMES)
    before = body.world_points("Wave", 1)
    (note,) = rig(document, max_weights=2).notes
    weights = np.zeros((4, 4))
    for row, cluster in zip(weights, reloaded(document).scene.skins[0].clusters, strict=True):
        row[cluster.weights[0]] = cluster.weights[1]
    assert np.allclose(weights.T, [[5 / 8, 3 / 8, 0, 0], [2 / 9, 7 / 9, 0, 0], [0.5, 0.5, 0, 0], [0.4, 0, 0, 0]])
    shift = scene.settings.describe_distance(np.linalg.norm(body.world_points("Wave", 1) - before, axis=1).max())
    assert "3 vertices" in note and "50.0%" in note and f"and {shift} over" in note and note.endswith("of `Wave`")
    assert not rig(document, max_weights=2)


def test_a_valid_bind_pose_is_left_alone(write):
    assert not rig(loads(write(puppet(WEIGHTS, turns={"Arm": 40}))), bind_pose=True)


@pytest.mark.parametrize("damage", ["none", "no entry", "wrong", "twice"])
def test_the_bind_pose_comes_from_the_clusters_and_not_from_the_rest_pose(write, damage):
    document = loads(write(puppet(WEIGHTS, turns={"Arm": 40})))
    (pose,) = document.scene.poses
    entries = {model.name: entry for entry, model in pose.entries.items()}
    if damage == "none":
        document.scene.delete([pose])
    elif damage == "twice":
        pose.put(document.scene.find("Arm"), np.eye(4))
    for name in "Hand", "Thumb", "Body":
        if damage == "no entry":
            entries[name].remove()
        elif damage == "wrong":
            entries[name].find("Matrix").values[0] = np.eye(4).ravel()
    assert rig(document, bind_pose=True) and not rig(document, bind_pose=True)
    (matrices,) = map(posed, reloaded(document).scene.poses)
    assert np.allclose(matrices.pop("Body"), matrix(MESH_PLACE)) and {"Rig", "Thumb"} <= matrices.keys()
    assert all(np.allclose(found, bind_matrix(name)) for name, found in matrices.items())
    assert_in_step(document)


def test_skins_that_were_bound_apart_get_a_pose_each_but_one_skin_must_agree():
    document = loads(builder.to_binary(puppet({"Body": WEIGHTS["Body"], "Coat": {"Arm": [1] * 4}})))
    shifted = (matrix((0, 7, 0)) @ bind_matrix("Arm")).T.ravel()
    document.scene.find("Coat Arm").node.find("TransformLink").values[0] = shifted
    assert "2 bind poses" in rig(document, bind_pose=True).notes[0] and not rig(document, bind_pose=True)
    first, second = map(posed, document.scene.poses)
    assert "Coat" not in first and np.allclose(second["Coat"][:3, 3], np.add(MESH_PLACE, (0, 7, 0)))
    document.scene.find("Body Arm").node.find("TransformLink").values[0] = shifted
    assert "`Hips` and `Arm` disagree" in refusal(document, bind_pose=True)


def test_bad_requests_are_refused():
    assert "say what to do" in refusal(walker()) and "from 1 up" in refusal(walker(), max_weights=0)
    assert "needs a name" in refusal(walker(), root="") and "missing" in refusal(walker(), root="a.fbx")
    assert "7000" in refusal(loads(builder.to_binary(puppet(version=6100), 6100)), bind_pose=True)
