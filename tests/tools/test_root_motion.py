"""Taking travel out of takes, and moving it to a root bone."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from puppet import puppet
from walker import FRAMES, TIMES, animate, drift, places, reloaded, walker

from fbx_raw import FbxError, dumps, loads, root_motion, takes
from fbx_raw.errors import NoMatchError
from fbx_raw.scene.animation.keys import CUBIC
from fbx_raw.scene.skeletons import find_hips
from fbx_raw.tools.takes import take_line


def path_of(document, name, take="Walk", seconds=TIMES):
    return document.scene.find(name, "Model").world_matrix(take, seconds)


@pytest.mark.parametrize("turn", [(-90, 0, 0), (0, 0, 0), (-70, 30, 10)])
def test_in_place_holds_the_hips_over_their_start_and_keeps_height_and_rotation(turn):
    document = walker(turn)
    before = path_of(document, "Hips")
    assert root_motion(document, in_place=True).notes == []
    before[:, [0, 2], 3] = before[0, [0, 2], 3]
    assert np.allclose(path_of(reloaded(document), "Hips"), before, atol=1e-3)
    assert root_motion(document, in_place=True) == []


def test_keep_sway_takes_out_only_the_even_travel():
    document = walker()
    wanted = path_of(document, "Hips")
    wanted[:, :3, 3] -= TIMES[:, None] * [300, 0, -400]
    root_motion(document, in_place=True, keep_sway=True)
    assert np.allclose(path_of(reloaded(document), "Hips"), wanted, atol=1e-3)
    assert root_motion(document, in_place=True, keep_sway=True) == []


def test_in_place_goes_by_the_headers_up_axis_and_leaves_the_curve_of_the_height():
    document = walker((0, 0, 0))
    document.find("GlobalSettings/Properties70/P[UpAxis]").values[-1] = 2
    scene = document.scene
    x, y, z = (scene.takes[0].curve(scene.find("Hips", "Model"), "Lcl Translation", axis) for axis in "XYZ")
    changes = root_motion(document, in_place=True)
    assert (x.values.tolist(), y.values.tolist()) == ([0, 0], [10, 10])
    assert not [change for change in changes if change.node.parent is z.node]


def test_in_place_holds_hips_that_their_parent_carries():
    document = walker()
    animate(document.scene.takes[0], "Rig", "Lcl Rotation", [-90, -90], [0, 90], [0, 0])
    assert "to within" in root_motion(document, in_place=True).notes[0]
    assert np.ptp(path_of(document, "Hips")[:, [0, 2], 3], axis=0).max() < 0.1
    assert root_motion(document, in_place=True) == []


def test_extract_adds_a_root_that_has_travel_and_heading():
    document = walker(scale=(1, 1, 1))
    before, hips = places(document), path_of(document, "Hips", seconds=FRAMES)
    assert root_motion(document, extract=True).notes[0] == "added the bone `root` above `Hips`"
    root, path = document.scene.find("root"), path_of(document, "root", seconds=FRAMES)
    assert drift(before, document) < 1e-4 and root.is_bone and root.parent is None
    assert np.allclose(path[:, :3, 3], hips[:, :3, 3] * [1, 0, 1], atol=1e-3)
    assert np.allclose(document.scene.takes[0].value(root, "Lcl Rotation", FRAMES), FRAMES[:, None] * [0, 120, 0])
    assert root in document.scene.poses[0].entries.values()
    assert_in_step(document)
    assert root_motion(reloaded(document), extract=True) == []


@pytest.mark.parametrize("is_cubic", [False, True])
def test_a_baked_clip_keeps_its_keys_on_its_frames(is_cubic):
    document, frames = walker(), np.linspace(0, 1, 31)
    take, hips, sway = document.scene.takes[0], document.scene.find("Hips", "Model"), np.sin(frames * 4 * np.pi)
    animate(take, "Hips", "Lcl Translation", 3 * frames, 10 + 4 * frames**2, 5 + sway / 4)
    animate(take, "Hips", "Lcl Rotation", 20 * sway, 15 * sway**2, 20 + 120 * frames)
    for axis in "XYZ" if is_cubic else ():
        curve = take.curve(hips, "Lcl Translation", axis)
        slopes = np.gradient(curve.values, frames)
        slopes = np.stack([slopes, np.roll(slopes, -1)], 1)
        curve.keys = curve.keys._replace(interpolations=np.full(31, CUBIC, np.int32), slopes=slopes)
    before = places(document)
    assert "to within" in root_motion(document, extract=True, bone="hips").notes[-1]
    assert np.allclose(take.curve(hips, "Lcl Rotation", "X").times, frames) and drift(before, document) < 1e-4
    assert root_motion(reloaded(document), extract=True) == []


def test_the_root_stays_under_blenders_armature():
    document = walker(scale=(1, 1, 1))
    document.scene.find("Rig", "Model").name = "Armature"
    document.find("FBXHeaderExtension/Creator").values[0] = "Blender (stable FBX IO)"
    before = places(document)
    root_motion(document, extract=True)
    assert document.scene.find("root").parent.name == "Armature" and drift(before, document) < 1e-4


def test_the_root_leaves_an_empty_that_is_scaled_and_gains_no_scale():
    document = walker()
    before = places(document)
    assert "Unreal" not in str(root_motion(document, extract=True).notes)
    assert np.allclose(np.linalg.det(path_of(document, "Hips")), 1)
    assert document.scene.find("root").parent is None and drift(before, document) < 1e-4


def test_a_root_that_is_there_is_used_and_its_other_bones_stay():
    document = walker()
    scene = document.scene
    root = scene.create("Model", "Root", "LimbNode", parent=scene.find("Rig", "Model"))
    scene.find("Hips", "Model").parent = scene.find("Tail", "Model").parent = root
    before, count = places(document), len(scene.models)
    del before["Root"]
    assert "`dissolve`" in root_motion(document, extract=True).notes[0]
    assert len(scene.models) == count and drift(before, document) < 1e-4
    assert np.allclose(path_of(document, "Root")[-1, :3, 3], [305, 0, -1400])
    root_motion(document, in_place=True)
    assert np.ptp(path_of(document, "Root")[:, :3, 3], axis=0).max() < 0.1


def test_a_somersault_does_not_spin_the_root():
    document = walker((0, 0, 0))
    animate(document.scene.takes[0], "Hips", "Lcl Rotation", 360 * FRAMES, 0 * FRAMES, 3 * np.sin(np.pi * FRAMES))
    before = places(document)
    root_motion(document, extract=True)
    assert np.abs(document.scene.takes[0].value(document.scene.find("root"), "Lcl Rotation", TIMES)).max() < 10
    assert drift(before, document) < 1e-4


def test_only_the_named_take_changes():
    document = walker()
    animate(document.scene.takes.add("Run", 0, 1), "Hips", "Lcl Translation", [0, 9], [0, 0], [5, 5])
    walk = path_of(document, "Hips")
    root_motion(document, in_place=True, take="Run")
    assert (path_of(document, "Hips") == walk).all() and not np.ptp(path_of(document, "Hips", "Run"), axis=0).any()


@pytest.mark.parametrize(("bones", "hips"), [
    ("a:Root>a:Hips a:Hips>a:Spine a:Root>ik", "a:Hips"),
    ("Bip01>Bip01_Pelvis Bip01_Pelvis>Bip01_Spine Bip01_Spine>Bip01_Head", "Bip01_Pelvis"),
    ("root>cog cog>pelvis cog>chest chest>head pelvis>thigh_l pelvis>thigh_r", "cog"),
    ("j0>j1 j1>j2 j2>j3 j1>j4 j4>j5 j0>prop", "j1"),
])  # fmt: skip
def test_the_hips_are_found_by_name_or_by_structure(bones, hips):
    scene = loads(builder.to_binary(builder.scene())).scene
    for pair in bones.split():
        parent, child = pair.split(">")
        scene.create("Model", child, "LimbNode", parent=scene.find(parent) or scene.create("Model", parent, "LimbNode"))
    assert [bone.name for bone in find_hips(scene)] == [hips]


def two_characters():
    document = walker()
    document.scene.create("Model", "other:Hips", "LimbNode")
    return document


@pytest.mark.parametrize(("make", "options", "error", "cause"), [
    (walker, {"extract": True, "keep_sway": True}, FbxError, "goes with"),
    (walker, {}, FbxError, "either"),
    (walker, {"extract": True, "in_place": True}, FbxError, "either"),
    (walker, {"extract": True, "bone": "Nose"}, NoMatchError, "no bone is called `Nose`"),
    (walker, {"extract": True, "take": "Nap"}, NoMatchError, "no take matches"),
    (two_characters, {"extract": True}, FbxError, "several bones"),
    (lambda: loads(builder.to_binary(puppet(version=6100), 6100)), {"extract": True}, FbxError, "version 7000"),
])  # fmt: skip
def test_bad_input_is_refused(make, options, error, cause):
    document = make()
    before = dumps(document)
    with pytest.raises(error, match=cause):
        root_motion(document, **options)
    assert dumps(document) == before


def test_takes_show_their_keys_and_the_travel_of_the_hips():
    document = walker()
    document.scene.takes.add("Empty", 0, 1)
    assert [(take.keys, take.travel) for take in takes(document)] == [(99, 5), (0, 0)]
    assert take_line(takes(document)[0]).endswith("99 keys, travels 5 m")
    root_motion(document, in_place=True)
    assert take_line(takes(document)[0]).endswith("ends where it starts")
