"""`merge`: the character moves in the new take as the clip does, whatever else differs between the two files."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from puppet import puppet
from scene_writer import Scene
from walker import FRAMES, TIMES, WEIGHTS, animate, reloaded, walker

import fbx_raw
from fbx_raw import FbxError, dumps, load, loads, merge
from fbx_raw.tree.replay import Replay
from fbx_raw.tree.saving.unsaved import apply_edits, unsaved_edits

BONES = ("Hips", "Arm", "Hand", "Thumb")


def character(*arguments):
    document = walker(*arguments)
    fbx_raw.takes(document, drop="Walk")
    return reloaded(document)


def bone(document, name):
    return next(model for model in document.scene.models if model.name.endswith(name))


def positions(document, take="Walk", names=BONES):
    return document.scene.world_matrices([bone(document, name) for name in names], take, TIMES)[:, :, :3, 3]


def skin(document, take="Walk"):
    return bone(document, "Body").world_points(take, TIMES)


def assert_near(found, wanted):
    assert np.abs(found - wanted).max() <= 1e-4 * np.ptp(wanted.reshape(-1, 3), axis=0).max()


def merged(hero, clip):
    """The notes. The clip stays as it is, and the result is sound."""
    before = dumps(clip)
    notes = merge(hero, from_=clip).notes
    assert dumps(clip) == before
    assert_in_step(reloaded(hero))
    return "; ".join(notes)


def keyed(document, take="Walk"):
    return {
        (model.name.rpartition(":")[2], name[4], axis): (curve.times.round(6).tolist(), curve.values.tolist())
        for model in document.scene.models
        for name in ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")
        for axis in "XYZ"
        if (curve := document.scene.takes[take].curve(model, name, axis))
    }


def prefixed(document, prefix):
    document.scene.rename({model: prefix + model.name for model in document.scene.models if model.is_bone})
    return document


@pytest.mark.parametrize("form", [{}, {"encoding": "ascii"}, {"version": 7700}, {"version": 7100}])
def test_curves_come_as_they_are_whatever_the_namespace_and_format(form):
    hero, clip = prefixed(character(), "mixamorig:"), loads(dumps(prefixed(walker(), "mixamorig1:"), **form))
    old = [(node, node.content()) for node in hero.find("Objects").walk()]
    assert merged(hero, clip) == ""
    assert keyed(reloaded(hero)) == keyed(walker()) and hero.scene.takes["Walk"].span == (0, 1)
    assert all(node.content() is content for node, content in old)


def test_another_tick_rate_is_converted():
    clip = loads(dumps(character(), version=7700))
    clip.find("FBXHeaderExtension/OtherFlags/TCDefinition").values = [0]
    animate(clip.scene.takes.add("Walk", 0, 1), "Arm", "Lcl Rotation", FRAMES, FRAMES, 90 * FRAMES)
    merged(hero := character(), clip)
    assert clip.scene.settings.ticks_per_second != hero.scene.settings.ticks_per_second
    assert keyed(hero) == keyed(clip) and hero.scene.takes["Walk"].span == (0, 1)


def without_rig(document):
    fbx_raw.dissolve(document, "Objects/Model[Rig]")
    return document


def baked(document, **options):
    fbx_raw.bake(document, **options)
    return document


def turned_at_the_root(document):
    fbx_raw.fix(document, up="Z", unit="m")
    rig = bone(document, "Rig")
    rig.props["Lcl Translation"], rig.props["Lcl Rotation"], rig.props["Lcl Scaling"] = (0.05, 0, 0), (0,) * 3, (1,) * 3
    return document


CONVERSIONS = {
    "unit": lambda document: baked(document, unit="m"),
    "axes": lambda document: baked(document, up="Z"),
    "unit and axes": lambda document: baked(document, up="Z", unit="in"),
    "at the root": turned_at_the_root,
    "no armature": without_rig,
    "no armature, other axes": lambda document: baked(without_rig(document), up="Z", unit="m"),
}


@pytest.mark.parametrize("convert", CONVERSIONS.values(), ids=CONVERSIONS)
def test_a_clip_in_another_space_moves_the_skin_as_before(convert):
    merged(hero := character(), convert(walker()))
    assert_near(skin(reloaded(hero)), skin(walker()))


@pytest.mark.parametrize("name", ["no armature", "unit and axes", "no armature, other axes"])
def test_a_character_in_another_space_moves_as_if_the_take_had_been_converted_with_it(name):
    merged(hero := CONVERSIONS[name](character()), walker())
    assert_near(positions(reloaded(hero)), positions(CONVERSIONS[name](walker())))


def test_another_unit_scales_the_travel_and_leaves_the_rotations():
    hero = character()
    assert merged(hero, baked(walker(), unit="m")) == ""
    for key, (times, values) in keyed(walker()).items():
        assert keyed(hero)[key] == (times, pytest.approx(values, rel=1e-6) if key[1] == "T" else values)


def test_an_animated_parent_that_only_the_clip_has_moves_the_hips():
    clip = walker()
    animate(clip.scene.takes["Walk"], "Rig", "Lcl Rotation", -90 + 0 * FRAMES, 70 * FRAMES, 0 * FRAMES)
    hero = without_rig(character())
    assert "wrote new keys" in merged(hero, clip)
    assert_near(positions(reloaded(hero)), positions(clip))


@pytest.mark.parametrize(
    "differences",
    [{"PreRotation": (10, 20, 30)}, {"PostRotation": (0, 45, 5)}, {"RotationOrder": 4}, {"Lcl Rotation": (9, 8, 7)}],
    ids=str,
)
def test_each_bone_turns_as_in_the_clip(differences):
    hero, clip = character(), walker()
    for name in BONES:
        bone(hero, name).props.update({"RotationActive": 1} | differences)
    merged(hero, clip)
    assert_near(skin(reloaded(hero)), skin(clip))
    assert_near(positions(hero), positions(clip))
    assert set(FRAMES.round(6)) <= set(keyed(hero)["Arm", "R", "Y"][0])
    assert keyed(hero)["Hips", "T", "Y"] == keyed(clip)["Hips", "T", "Y"]


def test_a_take_that_only_holds_the_rest_pose_still_has_keys():
    hero, clip = character(), character()
    animate(clip.scene.takes.add("Walk", 0, 1), "Arm", "Lcl Rotation", [0, 0], [0, 0], [35, 35])
    bone(hero, "Arm").props.update({"RotationActive": 1, "PreRotation": (0, 0, 35), "Lcl Rotation": (0, 0, 0)})
    merged(hero, clip)
    assert hero.scene.takes["Walk"].key_count == 6
    assert_near(positions(hero), positions(clip))


def test_a_channel_without_keys_has_the_value_that_the_clip_stores():
    hero, clip = character(), walker()
    clip.scene.takes["Walk"].set_curve(bone(clip, "Hand"), "Lcl Rotation", "X", [0, 1], [0, 40])
    del bone(clip, "Hand").tracks["Lcl Rotation"][0].props["d|Z"]
    bone(hero, "Hand").props["Lcl Rotation"] = 0, 0, 0
    merged(hero, clip)
    assert_near(positions(hero), positions(clip))


def test_a_bone_keeps_its_length_unless_its_position_is_animated():
    hero, clip = character(), walker()
    for name in BONES:
        bone(hero, name).props["Lcl Translation"] = np.multiply(bone(hero, name).props["Lcl Translation"], 1.1)
    animate(clip.scene.takes["Walk"], "Hand", "Lcl Translation", [6, 6], [0, 0], [1, 1])
    animate(clip.scene.takes["Walk"], "Thumb", "Lcl Translation", [1, 2], [1, 1], [0, 0])
    merged(hero, clip)
    found = [bone(hero, name).local_matrix("Walk", 1)[:3, 3] for name in BONES]
    assert np.allclose(found, [(3, 14, 5), (3.3, 4.4, 0), (6.6, 0, 1.1), (2, 1, 0)])


def test_layers_stay_layers_and_are_flattened_only_where_keys_are_written():
    hero, clip = character(), walker()
    upper = clip.scene.takes["Walk"].add_layer("Wave")
    for name in "Arm", "Hand":
        upper.add_track(bone(clip, name), "Lcl Rotation").set_curve("X", [0, 1], [0, 50])
    bone(hero, "Hand").props["Lcl Rotation"] = 0, 0, 0
    merged(hero, clip)
    assert [len(layer.tracks) for layer in hero.scene.takes["Walk"].layers] == [4, 1]
    assert_near(positions(hero), positions(clip))


def test_bones_that_only_one_file_has():
    hero, clip = character(), walker()
    hero.scene.create("Model", "Tail_end", "LimbNode", parent=bone(hero, "Tail"))
    clip.scene.create("Model", "Finger", "LimbNode", parent=bone(clip, "Hand"))
    animate(clip.scene.takes["Walk"], "Finger", "Lcl Rotation", FRAMES, FRAMES, FRAMES)
    assert merged(hero, clip) == "`a clip`: the character lacks 1 bone: `Finger`"
    assert keyed(hero) == keyed(walker()) and len(hero.scene.objects("AnimationCurve")) == 9


def test_a_bone_in_between_that_only_the_clip_has_turns_those_below_it():
    hero, clip = character(), walker()
    bone(clip, "Hand").parent = clip.scene.create("Model", "Twist", "LimbNode", parent=bone(clip, "Arm"))
    animate(clip.scene.takes["Walk"], "Twist", "Lcl Rotation", 60 * FRAMES, 0 * FRAMES, 0 * FRAMES)
    assert "`Twist`" in merged(hero, clip)
    assert_near(positions(hero), positions(clip))


def test_namesakes_are_told_apart_by_their_parents():
    hero, clip = character(), walker()
    for document, parents in (hero, ("Hand", "Arm")), (clip, ("Arm", "Hand")):
        added = {
            name: document.scene.create("Model", "Tip", "LimbNode", parent=bone(document, name)) for name in parents
        }
    bone(hero, "Body").name = "Arm"
    clip.scene.takes["Walk"].set_curve(added["Hand"], "Lcl Rotation", "X", [0, 1], [0, 40])
    merged(hero, clip)
    assert [model.parent.name for model in hero.scene.models if model.tracks] == ["Rig", "Hips", "Hand"]


def second_skeleton(document):
    prefixed(document, "a:").scene.create("Model", "b:Hips", "LimbNode", parent=bone(document, "Rig"))


def along_other_axes(document):
    for name in BONES:
        bone(document, name).props["Lcl Translation"] = 0, 0, -5


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda hero: prefixed(hero, "my"), "only the clip has `Hips`, `Arm`.*; only the character has `myHips`"),
        (lambda hero: setattr(bone(hero, "Thumb"), "parent", bone(hero, "Arm")), "`Thumb` is under `Hand` in the clip"),
        (lambda hero: setattr(bone(hero, "Arm"), "name", "Wing"), "under `Arm` in the clip and under `Wing` in the"),
        (lambda hero: setattr(bone(hero, "Hips"), "name", "Base"), "under `Hips` in the clip and under `Base` in the"),
        (along_other_axes, "its bones lie along other axes"),
        (second_skeleton, "the character has several skeletons, with `a:Hips`, `b:Hips`"),
    ],
)
def test_a_different_skeleton_is_refused_with_the_differences(spoil, message):
    spoil(hero := character())
    before = dumps(hero)
    with pytest.raises(FbxError, match=message):
        merge(hero, from_=walker())
    assert dumps(hero) == before


def test_bad_input_is_refused(tmp_path):
    hero, old = character(), loads(builder.to_binary(puppet(WEIGHTS, 6100), 6100))
    refusals = [
        (old, hero, "7000 or later"),
        (hero, hero, "itself"),
        (hero, [], "takes a"),
    ]
    refusals += [(hero, tmp_path, "no clip in this folder"), (hero, tmp_path / "no.fbx", "no.fbx"), (hero, 5, "a path")]
    for document, clip, message in refusals:
        with pytest.raises(FbxError, match=message):
            merge(document, from_=clip)


@pytest.mark.parametrize("clip_has_channel_track", [False, True])
def test_blend_shapes_are_matched_by_name(clip_has_channel_track):
    hero, clip = (loads(builder.to_binary(puppet(WEIGHTS, shapes=True))) for _ in range(2))
    fbx_raw.takes(hero, drop="Talk")
    if clip_has_channel_track:
        for channel in clip.scene.objects("Deformer", "BlendShapeChannel"):
            channel.props["DeformPercent"] = 0.0
            clip.scene.takes["Talk"].set_curve(channel, "DeformPercent", None, [0, 1], [0, 70])
        clip.scene.rename({clip.scene.find("Face"): "Other", clip.scene.find("Face.Frown"): "Other.Frown"})
    assert merged(hero, clip) == ""
    channels = hero.scene.objects("Deformer", "BlendShapeChannel")
    found = [curve and curve.at(1) for one in channels for curve in [hero.scene.takes[0].curve(one, "DeformPercent")]]
    assert found == ([70, 70] if clip_has_channel_track else [100, None])
    assert "lacks: `Smile`" in merged(character(), with_walk(clip))


def with_walk(document):
    animate(document.scene.takes[0], "Arm", "Lcl Rotation", FRAMES, FRAMES, FRAMES)
    return document


def save_clip(path, *names, angle=0):
    clip = character()
    for name in names:
        take = clip.scene.takes.add(name, 0, 1)
        if name != "Empty":
            animate(take, "Arm", "Lcl Rotation", FRAMES + angle, FRAMES, FRAMES)
    path.parent.mkdir(exist_ok=True)
    clip.save(path)


def test_takes_are_named_after_their_files_and_do_not_pile_up(tmp_path, run):
    clips = {"a": ["mixamo.com", "Empty"], "b": ["Armature|Take 001|BaseLayer"], "c": ["Run"], "d": ["Run"], "e": []}
    for stem, names in (clips | {"f": ["Run", "Unreal Take", "Jump"]}).items():
        save_clip(tmp_path / f"{stem}.fbx", *names)
    walker().save(hero := tmp_path / "hero.fbx")
    run("merge", "--from", tmp_path, hero)
    names = ["Walk", "a", "b", "Run", "d", "f Run", "f", "Jump"]
    assert load(hero).scene.takes.names == names == [entry.values[0] for entry in load(hero).find_all("Takes/Take")]
    again = merge(document := load(hero), from_=tmp_path)
    assert not again and "`a.fbx`: passed over `Empty`, which has no keys" in again.notes
    save_clip(tmp_path / "a.fbx", "mixamo.com", angle=5)
    assert "so this one is `a.001`" in merge(document, from_=tmp_path / "a.fbx").notes[0]
    assert not merge(document, from_=[tmp_path / "a.fbx"]) and document.scene.takes.names == [*names, "a.001"]


def test_a_recipe_finds_clips_from_its_own_folder_and_passes_over_the_output(tmp_path, run):
    save_clip(tmp_path / "clips" / "Jump.fbx", "Take 001")
    character().save(hero := tmp_path / "hero.fbx")
    (recipe := tmp_path / "job.toml").write_text('version = 1\n[[step]]\ncommand = "merge"\nfrom = ["clips"]')
    for _ in range(2):
        run("apply", recipe, hero, "-o", output := tmp_path / "clips" / "all.fbx")
        assert load(output).scene.takes.names == ["Jump"]


def large_clip():
    """So large that its curves are copied as bytes."""
    scene = Scene()
    for number in range(40):
        scene.animate(scene.add("Model", f"Bone{number}", "LimbNode", 0), "Lcl Rotation", np.sin(np.arange(300.0)))
    document = scene.document()
    document.scene.takes.completed(document.scene.takes[0].node, [])
    document.find("Takes/Current").values = [""]
    return reloaded(document)


@pytest.fixture
def pair():
    clip = large_clip()
    fbx_raw.takes(hero := reloaded(clip), drop="Take")
    return reloaded(hero), clip


def test_curves_that_are_copied_as_bytes_are_nodes_like_any_other(pair):
    hero, clip = pair
    original = dumps(hero)
    assert len(merge(hero, from_=clip)) < len(clip.find_all("Objects/AnimationCurve/*"))
    unread = dumps(hero)
    assert keyed(hero, "Take") == keyed(loads(unread), "Take") == keyed(clip, "Take") and dumps(hero) == unread
    assert not fbx_raw.diff(loads(unread), clip) and not fbx_raw.diff(loads(dumps(hero, encoding="ascii")), clip)
    for document in hero, clip:
        document.find("Objects/AnimationCurve").find("KeyValueFloat").values[0] = np.zeros(300)
        document.find("Objects/AnimationCurveNode/Properties70/P").remove()
    replay, recovered = Replay(hero), loads(original)
    for _ in hero.changes:
        replay.make_next()
    apply_edits(recovered, unsaved_edits(hero), "Recover")
    assert not any(fbx_raw.diff(one, clip) for one in (reloaded(hero), replay.document, reloaded(recovered)))
    while hero.undo():
        pass
    assert dumps(hero) == original


def test_a_damaged_curve_does_not_get_into_the_character(pair):
    hero, clip = pair
    data = bytearray(dumps(clip))
    data[data.rindex(b"KeyValueFloat") + 60] ^= 0xFF
    with pytest.raises(FbxError, match="KeyValueFloat has an array"):
        merge(hero, from_=loads(data))
    assert not hero.modified
