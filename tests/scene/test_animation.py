"""Takes, layers and evaluation, against values that were worked out by hand."""

import subprocess
import sys

import builder
import numpy as np
import pytest
from consistency import assert_in_step
from engines import imported_by
from programs import CHECKOUT, read_with_ufbx
from puppet import MESH_PLACE, POINTS, bind_matrix, matrix, puppet
from robot import SECOND, robot
from studio import studio

from fbx_raw import FbxError, check, dumps, loads

WEIGHTS = {"Body": {"Hips": [1, 0.5, 0, 0], "Arm": [0, 0.5, 1, 0]}}
OLD_TAKE = f"""Take: "Wave" {{
Model: "Model::Rig" {{
Channel: "Transform" {{
Channel: "T" {{
Channel: "X" {{
Default: 0
Key: 0,0,L,{2 * SECOND},10,L
}}
Channel: "Y" {{
Default: 3
}}
}}
}}
}}
Model: "Model::Body" {{
Channel: "Smile" {{
Key: 0,0,L,{SECOND},100,L
}}
}}
}}"""


def puppet_scene(version=7400, **options):
    return loads(builder.to_binary(puppet(version=version, **options), version)).scene


def placed(transform, points):
    return points @ transform[:3, :3].T + transform[:3, 3]


@pytest.fixture
def scene():
    scene = puppet_scene(skins=WEIGHTS)
    scene.takes.add("Wave", 0, 2)
    return scene


def test_takes_are_listed_by_name_and_position_in_either_version(hero):
    takes = hero.scene.takes
    first, last = takes[0], takes[-1]
    assert len(takes) == len(takes.names) > 1 and [take.name for take in takes] == takes.names
    assert takes[last.name] == last != first and last.name in takes and last in takes and "Nap" not in takes
    assert [take for take in takes if take.is_active] == [takes.active]
    assert first.span == (0, 1) and [layer.is_base for layer in first.layers] == [True]
    with pytest.raises(FbxError, match=f"no take matches `Nap`; it has `{first.name}`"):
        takes["Nap"]


def test_listing_takes_reads_no_connection_and_needs_no_numpy(tmp_path):
    (path := tmp_path / "hero.fbx").write_bytes(builder.to_binary(studio()))
    script = (
        "import sys, fbx_raw; scene = fbx_raw.load(sys.argv[1]).scene; spans = [take.span for take in scene.takes];"
        "assert spans and not scene.is_read and 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, path], cwd=CHECKOUT, check=True)


def test_a_curve_is_found_by_object_property_and_channel_and_follows_raw_edits(write):
    document = loads(write(robot()))
    take, arm = document.scene.takes[0], document.scene.find("Arm")
    curve = take.curve(arm, "Lcl Rotation", "x")
    assert (curve.times.tolist(), curve.values.tolist(), curve.at(0.5)) == ([0, 1, 2], [0, 45.5, 0], 22.75)
    assert take.curve(arm, "Lcl Rotation", "Y") is take.curve(arm, "Lcl Scaling", "X") is None
    curve.node.find("KeyValueFloat").values[0] = [0, 90, 0]
    assert take.value(arm, "Lcl Rotation", 0.5)[0] == curve.at(0.5) == 45
    for channel in None, "W":
        with pytest.raises(FbxError, match="X, Y or Z"):
            take.curve(arm, "Lcl Rotation", channel)


def test_a_take_of_version_6_is_evaluated_and_followed():
    scene = puppet_scene(6100, shapes=True)
    rig, body = scene.find("Rig"), scene.find("Body")
    assert not rig.tracks
    (scene.document.find("Takes") or scene.document.add("Takes")).add_text(OLD_TAKE)
    take = scene.takes["Wave"]
    assert take.span == (0, 2) and len(take.layers[0].tracks) == 2
    assert take.curve(rig, "Lcl Translation", "X").at(1) == 5 and take.curve(rig, "Lcl Translation", "Y") is None
    assert rig.world_matrix("Wave", 0.5)[:3, 3].tolist() == [2.5, 3, 0]
    assert take.curve(body, "Smile").at(0.5) == take.value(body, "Smile", 0.5) == 50
    assert (body.world_points(take, 0.5) - body.world_points())[:, 2].tolist() == [0, 0.5, 1, 0]
    for add in lambda: scene.takes.add("New", 0, 1), lambda: take.set_curve(rig, "Lcl Rotation", "X", [0], [0]):
        with pytest.raises(FbxError, match="version 7000"):
            add()
    scene.document.undo()
    assert not rig.tracks


def test_a_new_take_with_curves_is_sound_and_can_be_undone(write):
    document = loads(write(studio()))
    scene, before, findings = document.scene, dumps(document), check(document)
    take, hat = scene.takes.add("Tip hat", 1, 3), scene.find("Hat")
    hat.props["Lcl Translation"] = 1, 2, 3
    take.set_curve(hat, "Lcl Translation", "Y", [1, 2], [9, 9])
    assert take.set_curve(hat, "Lcl Translation", "Y", [1, 3], [0, 8]) == take.curve(hat, "Lcl Translation", "Y")
    take.set_curve(hat, "Visibility", None, [1, 3], [1, 0])
    assert_in_step(document)
    saved = loads(dumps(document))
    take, hat = saved.scene.takes["Tip hat"], saved.scene.find("Hat")
    assert take.span == (1, 3) and [one.code for one in check(saved)] == [one.code for one in findings]
    assert take.value(hat, "Lcl Translation", 2) == (1, 4, 3) and take.value(hat, "Visibility", 2) == 0.5
    assert take.value(hat, "Lcl Translation", [1, 3]).tolist() == [[1, 0, 3], [1, 8, 3]]
    assert take.value(hat, "Lcl Scaling", 2) == (1, 1, 1) and take.value(hat, "Visibility", [2]).shape == (1,)
    while document.undo():
        pass
    assert dumps(document) == before


@pytest.mark.parametrize(
    ("request_of", "cause"),
    [
        (lambda scene, rig: scene.takes.add("Wave", 0, 1), "two takes"),
        (lambda scene, rig: scene.takes.add("Back", 1, 0), "before it starts"),
        (lambda scene, rig: scene.takes[0].set_curve(rig, "Nothing", None, [0], [0]), "no property"),
        (lambda scene, rig: scene.takes[0].set_curve(rig, "Lcl Rotation", None, [0], [0]), "name a channel"),
        (lambda scene, rig: scene.takes[0].set_curve(rig, "Visibility", "Y", [0], [0]), "one number"),
        (lambda scene, rig: scene.takes[0].set_curve(rig, "Visibility", None, [0, 1], [0]), "do not fit"),
        (lambda scene, rig: scene.takes[0].set_curve(rig, "Visibility", None, [0], ["on"]), "numbers"),
        (lambda scene, rig: rig.world_matrix("Nap"), "no take matches"),
        (lambda scene, rig: rig.world_matrix(0.5), "must be of type Take"),
        (lambda scene, rig: scene.world_matrices(rig), "must be of type Sequence"),
        (lambda scene, rig: scene.world_matrices(scene.meshes), "must be of type Model"),
        (lambda scene, rig: scene.world_matrices(puppet_scene().models), "not in this scene"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(scene, request_of, cause):
    before = dumps(scene.document)
    with pytest.raises(FbxError, match=cause):
        request_of(scene, scene.find("Rig"))
    assert dumps(scene.document) == before


def layered(scene, name, below, above, **settings):
    take, model = scene.takes["Wave"], scene.find("Tail")
    layer = take.add_layer("Top")
    layer.props.update(settings)
    for track, values in (take.layers[0].add_track(model, name), below), (layer.add_track(model, name), above):
        for channel, value in zip("XYZ", values, strict=True):
            track.set_curve(channel, [0], [value])
    return take, model


@pytest.mark.parametrize(
    ("name", "below", "above", "settings", "expected"),
    [
        ("Lcl Translation", (1, 2, 3), (4, 4, 8), {"Weight": 50.0}, (3, 4, 7)),
        ("Lcl Translation", (1, 2, 3), (4, 4, 8), {"Weight": 300.0}, (5, 6, 11)),
        ("Lcl Translation", (1, 2, 3), (4, 4, 8), {"BlendMode": 1}, (4, 4, 8)),
        ("Lcl Translation", (1, 2, 3), (5, 6, 7), {"BlendMode": 2, "Weight": 25.0}, (2, 3, 4)),
        ("Lcl Translation", (1, 2, 3), (4, 4, 8), {"Mute": True}, (1, 2, 3)),
        ("Lcl Translation", (1, 2, 3), (4, 4, 8), {"Solo": True}, (4, 6, 5)),  # added to the stored value
        ("Lcl Scaling", (2, 2, 2), (4, 9, -4), {"Weight": 50.0}, (4, 6, -4)),
        ("Lcl Scaling", (4, 1, 1), (9, 4, 1), {"BlendMode": 2, "Weight": 50.0}, (6, 2, 1)),
        ("Lcl Scaling", (2, 2, 2), (4, 9, -4), {"ScaleAccumulationMode": 1}, (6, 11, -2)),
        ("Lcl Rotation", (90, 0, 0), (0, 90, 0), {"Weight": 50.0}, (90, 0, 45)),
        ("Lcl Rotation", (0, 0, 170), (0, 0, -170), {"BlendMode": 2, "Weight": 25.0}, (0, 0, 175)),
        ("Lcl Rotation", (90, 0, 0), (0, 90, 0), {"Weight": 50.0, "RotationAccumulationMode": 1}, (90, 45, 0)),
    ],
)
def test_layers_blend(scene, name, below, above, settings, expected):
    take, model = layered(scene, name, below, above, **settings)
    assert take.value(model, name, 1) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("order", range(6))
def test_layers_compose_rotations_in_the_models_order(scene, order):
    take, model = layered(scene, "Lcl Rotation", (10, 20, 30), (-40, 15, 25))
    model.props.update(RotationActive=1, RotationOrder=order)
    parts = []
    for model.props["Lcl Rotation"] in (10, 20, 30), (-40, 15, 25):
        parts.append(model.local_matrix()[:3, :3])
    assert model.local_matrix(take)[:3, :3] == pytest.approx(parts[0] @ parts[1])


def test_a_layers_weight_can_be_animated_and_a_new_track_changes_nothing(scene):
    take, model = layered(scene, "Lcl Translation", (1, 1, 1), (8, 0, 0))
    top = take.layers[1]
    top.scene_object.props["Weight"] = 100.0
    top.add_track(top.scene_object, "Weight").set_curve(None, [0, 2], [0, 100])
    assert take.value(model, "Lcl Translation", [0, 0.5, 2])[:, 0].tolist() == [1, 3, 9]
    hips = scene.find("Hips")
    for name in "Lcl Translation", "Lcl Rotation", "Lcl Scaling":
        top.add_track(hips, name)
    assert hips.world_matrix(take, 2) == pytest.approx(hips.world_matrix())


def test_matrices_come_for_many_models_and_times(scene):
    hand, hips = models = [scene.find("Hand"), scene.find("Hips")]
    scene.takes[0].set_curve(hips, "Lcl Rotation", "Z", [0, 2], [20, 100])
    assert scene.world_matrices(models) == pytest.approx(np.array([bind_matrix("Hand"), bind_matrix("Hips")]))
    moving = scene.world_matrices(models, "Wave", [0, 0.5, 2])
    below = matrix((3, 4, 0), 35) @ matrix((6, 0, 1), -50)
    assert moving[0] == pytest.approx(np.array([matrix((5, 10, 0), turn) @ below for turn in (20, 40, 100)]))
    assert hand.world_matrix(take="Wave", seconds=0.5) == pytest.approx(moving[0, 1])
    assert hips.local_matrix("Wave", 0.5) == pytest.approx(matrix((0, 10, 0), 40))
    assert hand.world_matrix(seconds=[1, 2]) == pytest.approx(np.array([bind_matrix("Hand")] * 2))
    assert scene.world_matrices([], "Wave", [1, 2]).shape == (0, 2, 4, 4)
    assert scene.world_matrices(models, "Wave", []).shape == (2, 0, 4, 4)
    assert [points.shape for points in scene.world_points([hand, scene.find("Body")], "Wave", [])] == [
        (0, 0, 3),
        (0, 4, 3),
    ]


@pytest.mark.parametrize(
    ("method", "blend", "share"), [("Linear", 0, 0), ("DualQuaternion", 0, 1), ("Blend", 0.25, 0.25)]
)
def test_skinned_points(scene, method, blend, share):
    body, skin = scene.find("Body"), scene.skins[0].node
    skin.add("SkinningType", [method])
    if blend:
        skin.add("Indexes", [[1]], "i")
        skin.add("BlendWeights", [[blend]], "d")
    scene.takes[0].set_curve(scene.find("Arm"), "Lcl Rotation", "Z", [0, 2], [35, 125])
    rest = POINTS + MESH_PLACE
    half, whole = (
        placed(bind_matrix("Arm") @ matrix((0, 0, 0), turn) @ np.linalg.inv(bind_matrix("Arm")), rest)
        for turn in (45, 90)
    )
    # A point halfway between two bones cuts the corner, or with dual quaternions turns half as far.
    between = (1 - share) * (rest[1] + whole[1]) / 2 + share * half[1]
    assert body.world_points("Wave", [0, 2]) == pytest.approx(np.array([rest, [rest[0], between, whole[2], rest[3]]]))
    assert body.world_points() == pytest.approx(rest) and scene.find("Arm").world_points().shape == (0, 3)


def test_blend_shapes_are_animated_and_can_have_a_weight_for_each_point():
    scene = puppet_scene(shapes=True)
    body, channel = scene.find("Body"), scene.find("Face.Frown")
    channel.props["DeformPercent"] = 0.0
    scene.takes["Talk"].set_curve(channel, "DeformPercent", None, [0, 1], [0, 100])
    lifts = body.world_points("Talk", [0, 0.5, 1]) - body.world_points()
    assert lifts[:, :, 2].tolist() == [[0, 0, 0, 0], [0, 0.5, 1, 0], [0, 1, 2, 0]]
    channel.node.find("FullWeights").values[0] = [50, 25]
    assert (body.world_points("Talk", 1) - body.world_points())[:, 2].tolist() == [0, 0.5, 0.5, 0]


@pytest.fixture
def waving(scene, tmp_path):
    scene.takes[0].set_curve(scene.find("Rig"), "Lcl Translation", "Y", [0, 2], [0, 800])
    scene.takes[0].set_curve(scene.find("Arm"), "Lcl Rotation", "X", [0, 2], [0, 80])
    scene.document.save(tmp_path / "wave.fbx")
    return tmp_path / "wave.fbx"


def test_ufbx_plays_an_added_take(scene, waving, tmp_path):
    ((_, (name, seconds, snapshots)),) = read_with_ufbx([waving], tmp_path, script="ufbx_poses.py")
    expected = scene.world_matrices(scene.models, name, seconds)[:, :, :3].swapaxes(0, 1)
    assert np.array([worlds for worlds, _ in snapshots]) == pytest.approx(expected)


@pytest.mark.parametrize("program", ["sdk", "three"])
def test_importers_play_an_added_take(waving, tmp_path, program):
    (imported,) = imported_by(program, [waving], tmp_path)
    (take,) = imported.gltf["animations"]
    moves = {
        (imported.node_names[channel["target"]["node"]], channel["target"]["path"])
        for channel in take["channels"]
        if np.ptp(imported.array(take["samplers"][channel["sampler"]]["output"]), axis=0).max() > 0.01
    }
    assert take["name"] == "Wave" and moves == {("Rig", "translation"), ("Arm", "rotation")}
