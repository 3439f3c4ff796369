"""Retiming takes and cutting new ones, against curves whose values are known."""

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from puppet import puppet
from robot import SECOND

from fbx_raw import FbxError, apply, dumps, load, loads, retime, takes
from fbx_raw.errors import NoMatchError
from fbx_raw.scene.animation.groups import CurveGroup, grouped
from fbx_raw.scene.animation.keys import CONSTANT, CONSTANT_NEXT, CUBIC, LINEAR, Extrapolation, Keys
from fbx_raw.scene.space.rotations import rotation_matrices

FRAME = SECOND // 30
MOVE, TURN = "Lcl Translation", "Lcl Rotation"
AUTO, TCB = 0x108, 0x208


def animated(frames=(10, 20, 40, 70), values=(0, 10, -5, 30), flags=None, property=MOVE, channel="X"):
    """At 30 fps, with one curve on the hips in the active take `All`."""
    document = loads(builder.to_binary(puppet()))
    scene, seconds = document.scene, np.divide(frames, 30)
    scene.settings.set_frame_rate(30)
    take = scene.takes.add("All", seconds[0], seconds[-1])
    document.find("Takes/Current").values[0] = "All"
    curve = take.set_curve(scene.find("Hips"), property, channel, seconds, values)
    if flags:
        curve.node.find("KeyAttrFlags").values[0] = np.array([flags], np.int32)
    return loads(dumps(document))


def curve_in(document, take="All", property=MOVE, channel="X"):
    return document.scene.takes[take].curve(document.scene.find("Hips"), property, channel)


def frames_of(curve):
    return (curve.ticks / FRAME).tolist()


def spans(document):
    return {take.name: (take.start_frame, take.start_frame + take.frames) for take in takes(document)}


def random_keys(random):
    count = random.integers(1, 6)
    ticks = np.cumsum(random.integers(1, 9, count)) * FRAME
    weights = np.where(random.random((count, 1)) < 0.5, 1 / 3, random.integers(300, 9999, (count, 2)) / 9999)
    ends = [Extrapolation(str(random.choice(list("CKRMA"))), int(random.choice([-1, 0, 1, 2]))) for _ in range(2)]
    kinds = random.choice([CONSTANT, CONSTANT_NEXT, LINEAR, CUBIC, CUBIC, CUBIC], count)
    return Keys(SECOND, ticks, random.normal(size=count), kinds, random.normal(0, 9, (count, 2)), weights, *ends)


def test_a_trimmed_curve_is_the_same_curve_with_any_tangents_and_extrapolation():
    random, curve = np.random.default_rng(1), curve_in(animated())
    for _ in range(400):
        curve.keys = random_keys(random)
        if random.random() < 0.4:
            flags = curve.node.find("KeyAttrFlags")
            flags.values[0] = random.choice([AUTO, TCB, 0x6108, 0x1108, 0x408, 0x104], flags.values[0].size)
        first, last = sorted(int(frame) * FRAME // 2 for frame in random.integers(-60, 120, 2) // random.choice([1, 3]))
        seconds = np.append(random.uniform(first, last, 200), np.arange(first, last + 1, FRAME // 2)) / SECOND
        before = curve.at(seconds)
        CurveGroup([curve]).trim(first, last)
        # A weight is rounded, which moves a steep part of a curve sideways by a hair.
        slack = np.abs(curve.at(seconds + 5e-5) - curve.at(seconds - 5e-5)) * (curve.keys.weights != 1 / 3).any()
        assert (np.abs(curve.at(seconds) - before) <= 2e-5 * (1 + np.abs(before).max()) + slack).all()
        assert first <= curve.ticks[0] and curve.ticks[-1] <= last and (np.diff(curve.ticks) > 0).all()


@pytest.mark.parametrize("options", [{"trim": (12.5, 50)}, {"start": 3, "speed": 2}, {"resample": 24}])
@pytest.mark.parametrize("flags", [None, CONSTANT, AUTO, TCB, 0x6108, 0x3000408])
def test_curves_that_share_their_times_change_as_each_does_alone(options, flags):
    rows = {"X": (0, 10, -5, 30), "Y": (1, 1, 1, 1), "Z": (7, 0, 2, 7)}
    document = animated()
    for channel, values in rows.items():
        seconds = curve_in(document).times
        curve = document.scene.takes["All"].set_curve(document.scene.find("Hips"), MOVE, channel, seconds, values)
        if flags:
            curve.node.find("KeyAttrFlags").values[0] = np.array([flags], np.int32)
    document = loads(before := dumps(document))
    assert len(grouped(curve_in(document, channel=channel) for channel in rows)) == 1
    retime(document, **options)
    saved = loads(dumps(document))
    for channel, values in rows.items():
        retime(alone := animated(values=values, flags=flags), **options)
        for found, expected in zip(curve_in(saved, channel=channel).keys, curve_in(alone).keys, strict=True):
            assert np.array_equal(found, expected)
    assert document.undo() and dumps(document) == before


def test_a_trimmed_linear_curve_keeps_its_one_attribute():
    document = animated(flags=0x6104)
    changes = retime(document, trim=(15, 55))
    curve = curve_in(document)
    assert (frames_of(curve), curve.values.tolist()) == ([15, 20, 40, 55], [5, 10, -5, 12.5])
    assert curve.node.find("KeyAttrFlags").values[0].tolist() == [0x6104]
    assert changes.notes == ["`All` now has frames 15 to 55"] and not retime(document, trim=(15, 55))


def test_a_curve_of_zeros_can_be_trimmed_to_one_key():
    document = animated((0, 10), (0, 0))
    retime(document, trim=(5, 5))
    assert (frames_of(curve_in(document)), curve_in(document).values.tolist()) == ([5], [0])


def test_only_the_automatic_tangents_next_to_a_cut_are_written_out():
    document = animated(range(0, 80, 10), [0, 3, 1, 8, 2, 9, 4, 4.5], AUTO)
    retime(document, trim=(5, 62))
    stored = [curve_in(document).node.find(name).values[0] for name in ("KeyAttrFlags", "KeyAttrRefCount")]
    assert (np.repeat(*stored) == AUTO).tolist() == [False] * 2 + [True] * 4 + [False] * 2


def test_moving_changes_only_times_and_the_header_follows_if_it_mirrors_the_take():
    for stop, expected in (70, [-5, 55]), (71, [10, 71]):
        document = animated(flags=AUTO)
        header = document.scene.properties_of(document.scene.settings.node)
        for name, frame in ("TimeSpanStart", 10), ("TimeSpanStop", stop):
            header.set(name, [frame * FRAME], ("KTime", "Time", ""))
        changes = retime(document, start=-5)
        assert {change.node.name for change in changes} == {"KeyTime", "P", "LocalTime", "ReferenceTime"}
        stack, entry = document.scene.takes["All"].nodes
        times = [value for name in ("LocalTime", "ReferenceTime") for value in entry.find(name).values]
        assert [node.values[-1] for node in stack.find_all("*/P")] == times == [-5 * FRAME, 55 * FRAME] * 2
        assert [header[name] / FRAME for name in ("TimeSpanStart", "TimeSpanStop")] == expected
        assert frames_of(curve_in(document)) == [-5, 5, 25, 55] and not retime(document, start=-5)


@pytest.mark.parametrize("flags", [AUTO, TCB, 0x408, 0x104])
def test_the_steps_happen_in_order(flags):
    document, shares = animated(flags=flags), np.linspace(0, 1, 77)
    curve_in(document).node.find("KeyAttrDataFloat").values[0] = np.array([0.5, 0.25, 0, 0], np.float32)
    before = curve_in(document).at((15 + 40 * shares) / 30)
    retime(document, speed=2, start=100, trim=(15, 55))
    assert spans(document) == {"All": (100, 120)}
    assert curve_in(document).at((100 + 20 * shares) / 30) == pytest.approx(before, abs=1e-5)


def test_keys_reach_both_ends_of_a_range_and_one_outside_the_take_is_refused():
    document = animated()
    assert "reach beyond `All`, which has frames 10 to 70" in retime(document, trim=(0, 80)).notes[0]
    assert frames_of(curve_in(document)) == [0, 10, 20, 40, 70, 80]
    with pytest.raises(FbxError, match="frames 90 to 99 lie outside `All`"):
        retime(document, trim=(90, 99))


@pytest.mark.parametrize("shared", ["layer", "track", "curve"])
def test_what_takes_share_is_changed_once_or_copied(shared):
    document = animated()
    scene, source = document.scene, document.scene.takes["All"]
    other = scene.takes.add("Other", *source.span, source.layers if shared == "layer" else ())
    if shared == "track":
        scene.connect(source.layers[0].tracks[0].scene_object, other.layers[0].scene_object)
    elif shared == "curve":
        track = other.layers[0].add_track(scene.find("Hips"), MOVE)
        scene.connect(scene.object_of(curve_in(document).node), track.scene_object, "d|X")
    retime(document, speed=2)
    assert curve_in(document) == curve_in(document, "Other") and frames_of(curve_in(document)) == [10, 15, 25, 40]
    retime(document, take="Oth*", start=0)
    assert [frames_of(curve_in(document, name))[0] for name in ("All", "Other")] == [10, 0]
    assert_in_step(document)


def test_a_cut_has_all_layers_and_their_weights_and_leaves_its_source():
    document = animated(flags=AUTO)
    scene, source, hips = document.scene, document.scene.takes["All"], document.scene.find("Hips")
    layer = source.add_layer("Upper")
    layer.add_track(hips, MOVE).set_curve("Y", [0, 2], [0, 8])
    layer.props["Weight"] = 100.0
    layer.add_track(layer.scene_object, "Weight").set_curve(None, [0, 2], [0, 100])
    seconds = np.linspace(0, 1, 41)
    before = source.value(hips, MOVE, seconds + 0.5)
    takes(document, cut=[("Walk", 15, 45), ("Run", 45, 70)])
    assert spans(document) == {"All": (10, 70), "Walk": (0, 30), "Run": (0, 25)}
    assert (source.value(hips, MOVE, seconds + 0.5) == before).all() and source.is_active
    takes(document, drop="All")
    assert scene.takes["Walk"].value(hips, MOVE, seconds) == pytest.approx(before, abs=1e-5)
    assert_in_step(document)


@pytest.mark.parametrize(("options", "names"), [
    ({"drop": "*"}, ["Walk"]),
    ({"keep": "Walk"}, ["Walk"]),
    ({"keep": "All"}, ["All", "Walk"]),
    ({"drop": "All", "rename": ("*", "Run")}, ["Run"]),
])  # fmt: skip
def test_a_cut_comes_first_and_is_not_dropped(options, names, tmp_path):
    document = animated()
    changes = takes(document, cut=("Walk", 20, 40), split=tmp_path, **options)
    assert document.scene.takes.names == names and len(changes.clips) == len(names)
    assert frames_of(curve_in(load(changes.clips[-1]), names[-1])) == [0, 20]


def test_the_command_line_and_a_recipe_give_the_same_file(run, tmp_path):
    document, file, recipe = animated(), tmp_path / "hero.fbx", tmp_path / "steps.toml"
    file.write_bytes(dumps(document))
    run("takes", "--cut", "A", 10, 20, "--cut", "B", 20.5, 40, file)
    run("retime", "--take", "B", "--trim", 1, 9, "--start", -2, "--speed", 0.5, "--resample", 24, file)
    recipe.write_text("""version = 1
step = [
    {command = "takes", cut = [["A", 10, 20], ["B", 20.5, 40]]},
    {command = "retime", take = "B", trim = [1, 9], start = -2, speed = 0.5, resample = 24},
]""")
    apply(document, recipe)
    assert dumps(document) == file.read_bytes() and spans(document)["B"] == (-2, 12)


@pytest.mark.parametrize(("rate", "exact"), [(24, 24), (29.97, 30000 / 1001), ("23.976", 24000 / 1001), (12.5, 12.5)])
def test_resampling_gives_linear_keys_on_the_frames_of_the_new_rate(rate, exact):
    document = animated((0, 20, 40, 60), flags=AUTO)
    seconds = np.arange(np.ceil(2 * exact) + 1) / exact
    before = curve_in(document).at(seconds)
    retime(document, resample=rate)
    curve = curve_in(document)
    assert curve.times == pytest.approx(seconds, abs=1e-10) and curve.values == pytest.approx(before, abs=1e-5)
    assert (curve.keys.interpolations == LINEAR).all() and document.scene.settings.frame_rate == float(rate)
    assert spans(document) == {"All": (0, seconds.size - 1)} and not retime(document, resample=rate)


def test_resampling_states_its_error_and_leaves_other_takes():
    document = animated((0, 1, 2), (0, 3, 0))
    takes(document, cut=("Copy", 0, 2))
    notes = retime(document, take="All", resample=15).notes
    assert "the largest error found is 30 mm" in notes[0] and notes[0].endswith("at frame 0.5 of `All`")
    assert "1 other take kept" in notes[1] and frames_of(curve_in(document, "Copy")) == [0, 1, 2]


def test_resampling_keeps_the_poses_on_frames_of_layers_that_add_angles():
    document = animated((0, 1, 2), (170, -170, -150), property=TURN)
    take, hips = document.scene.takes["All"], document.scene.find("Hips")
    layer = take.add_layer("Upper")
    layer.props["RotationAccumulationMode"], layer.props["Weight"] = 1, 50.0
    layer.add_track(hips, TURN).set_curve("Y", [0, 1 / 30], [0, 350])
    expected = take.value(hips, TURN, np.arange(5) / 60)
    expected[:, 0] = 170, 180, 190, 200, 210  # a whole turn does not matter in the base, but half of one does above it
    notes = retime(document, resample=60).notes
    assert take.value(hips, TURN, np.arange(5) / 60) == pytest.approx(expected)
    assert "short way (1)" in notes[1] and "`Hips` may flip as before" in notes[2]


@pytest.mark.parametrize("flags", [None, AUTO])
@pytest.mark.parametrize("other", [TURN, MOVE])
def test_a_shared_curve_is_unwrapped_only_if_it_serves_nothing_but_rotations(other, flags):
    stored = (160, 170, -180, -170)
    document = animated(range(4), stored, flags, TURN)
    scene, curve = document.scene, curve_in(document, property=TURN)
    model = next(one for one in scene.models if one.name != "Hips")
    track = scene.takes["All"].layers[0].add_track(model, other)
    scene.connect(scene.object_of(curve.node), track.scene_object, "d|X")
    notes = " ".join(retime(document, resample=60).notes)
    if other == TURN:
        assert curve.values == pytest.approx(range(160, 191, 5)) and "short way (1)" in notes and "may" not in notes
    else:
        assert curve.values[::2] == pytest.approx(stored) and "`Hips` may flip" in notes and "short way" not in notes


def test_resampling_does_not_pass_over_a_change_that_displaces_nothing():
    document = animated((0, 3, 6), (1, 0, 1), None, "Visibility", None)
    assert "values change between frames" in retime(document, resample=5).notes[0]


def test_the_notes_and_refusals_of_a_trim_and_a_cut_say_what_to_do():
    document = animated()
    assert "whole number of frames" in takes(document, cut=("Part", 10, 12.5)).notes[-1]
    with pytest.raises(FbxError, match=r"lie outside `Part`.*`take` chooses one"):
        retime(document, trim=(30, 40))
    with pytest.raises(FbxError, match="finite"):
        takes(document, cut=("Other", 10, float("nan")))
    assert retime(document, trim=(1, 15)).notes[-1] == "`All`, `Part` now have frames 1 to 15"


@pytest.mark.parametrize("flags", [0x104, AUTO])
@pytest.mark.parametrize("angles", [
    [(0, 0, 150), (0, 0, 160), (0, 0, 170), (0, 0, -180), (0, 0, -170), (0, 0, -160)],
    [(20, 65, 0), (20, 75, 0), (20, 85, 0), (-160, 85, 180), (-160, 75, 180), (-160, 65, 180)],
], ids=["wrap", "gimbal"])  # fmt: skip
def test_a_jump_between_two_keys_gives_no_wild_pose(angles, flags):
    document = animated(range(6), np.zeros(6), property=TURN)
    take, hips = document.scene.takes["All"], document.scene.find("Hips")
    for channel, values in zip("XYZ", np.transpose(angles), strict=True):
        curve = take.set_curve(hips, TURN, channel, np.arange(6) / 30, values)
        curve.node.find("KeyAttrFlags").values[0] = np.array([flags], np.int32)
    notes = retime(document, resample=120).notes
    seconds = np.linspace(0, 5 / 30, 101)
    steady = angles[0] + np.subtract(angles[1], angles[0]) * seconds[:, None] * 30
    assert rotation_matrices(take.value(hips, TURN, seconds)) == pytest.approx(rotation_matrices(steady), abs=1e-4)
    assert "no model or vertex is displaced" in notes[0] and "short way" in notes[1]


@pytest.mark.parametrize(("frames", "degrees"), [((0, 30), (0, 720)), (range(4), (0, 200, 400, 600))])
def test_a_spin_is_no_jump(frames, degrees):
    document = animated(frames, degrees, property=TURN)
    retime(document, resample=60)
    assert curve_in(document, property=TURN).values == pytest.approx(np.linspace(0, degrees[-1], 2 * frames[-1] + 1))


def test_a_switch_stays_stepped():
    document = animated((0, 3, 6), (1, 0, 1), CONSTANT, "Visibility", None)
    retime(document, resample=10)
    assert curve_in(document, "All", "Visibility", None).at([0.09, 0.19, 0.2]).tolist() == [1, 0, 1]


@pytest.mark.parametrize(("options", "words"), [
    ({}, "say what to do"),
    ({"trim": (40, 20)}, "comes before the first"),
    ({"speed": 0}, "above 0"),
    ({"speed": float("nan")}, "above 0"),
    ({"start": float("inf")}, "finite"),
    ({"start": 1e300}, "beyond the times"),
    ({"resample": 1e9}, "takes a rate"),
    ({"speed": 1e-6, "resample": 30}, "too many to resample"),
])  # fmt: skip
def test_bad_options_change_nothing(options, words):
    document = animated()
    with pytest.raises(FbxError, match=words):
        retime(document, **options)
    assert not document.changes


def test_a_missing_take_a_taken_name_and_version_6_are_refused():
    with pytest.raises(NoMatchError, match="no take matches `Walk`"):
        retime(animated(), take="Walk", start=0)
    assert not retime(animated(), take="Walk", start=0, optional=True)
    with pytest.raises(FbxError, match="two takes would be called `All`"):
        takes(animated(), cut=("All", 10, 20))
    old = loads(builder.to_binary(puppet(version=6100), 6100))
    old.find("Takes").add("Take", ["Old"])
    for call in lambda: retime(old, start=1), lambda: takes(old, cut=("New", 0, 1)):
        with pytest.raises(FbxError, match="version 7000"):
            call()
