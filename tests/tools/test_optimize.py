import builder
import numpy as np
import pytest
from builder import N, leaf
from paint_shop import Scene as PaintedScene
from programs import read_with_ufbx
from puppet import puppet
from robot import SECOND, checker_png
from scene_writer import TRIANGLE, Scene
from studio import studio
from walker import WEIGHTS

from fbx_raw import FbxError, check, dumps, loads, optimize
from fbx_raw.tree.saving.unsaved import apply_edits, unsaved_edits

FRAME = SECOND // 30
LINEAR, AUTO, STEP = 0x104, 0x108, 0x2
MOMENTS = np.linspace(-0.1, 3.1, 1777)
T, R = "Lcl Translation", "Lcl Rotation"


def keyed(scene, owner, name, *channels, flags=LINEAR):
    """Each channel is a value for each frame, or a dictionary by frame."""
    if not scene.layer:
        scene.add_layer()
    track = scene.add("AnimationCurveNode", name[4], "", owner, feeds=name, **{f"d|{axis}": 0.0 for axis in "XYZ"})
    scene.connect(track, scene.layer)
    for axis, values in zip("XYZ", channels, strict=False):
        keys = values if isinstance(values, dict) else dict(enumerate(values))
        arrays = [leaf("KeyTime", "l", [frame * FRAME for frame in keys]), leaf("KeyValueFloat", "f", [*keys.values()])]
        arrays += leaf("KeyAttrFlags", "i", [flags]), leaf("KeyAttrDataFloat", "f", [0] * 4)
        scene.add(
            "AnimationCurve", "", "", track, *arrays, leaf("KeyAttrRefCount", "i", [len(keys)]), feeds=f"d|{axis}"
        )


def curves_of(document, name, model="Thing"):
    (track,) = document.scene.find(model).tracks[name]
    return [channel.curve for channel in track.channels]


def frames_of(document, name):
    return [(curve.ticks // FRAME).tolist() for curve in curves_of(document, name)]


def optimized(document, **options):
    """The saved file, opened anew. It has no new finding, is no larger, and has nothing left to save."""
    before = dumps(document)
    notes = optimize(document, **options).notes
    result = loads(after := dumps(document))
    assert {finding.code for finding in check(result)} <= {finding.code for finding in check(loads(before))}
    assert len(after) <= len(before) and not optimize(loads(after)) and not optimize(document)
    savings = [int(note.split(" byte")[0].split()[-1].replace(",", "")) for note in notes if " byte" in note]
    assert after == before or savings[0] == sum(savings[1:]) == len(before) - len(after)
    return result


RAMP, HOLD = [0, 0.1, 0.2, 0.3, 0.4, 0.5], [3] * 6


@pytest.mark.parametrize(("name", "channels", "flags", "kept"), [
    (T, [HOLD], AUTO, [[0, 5]]),
    (T, [HOLD], STEP, [[0, 5]]),
    (T, [RAMP, HOLD], LINEAR, [[0, 5], [0, 5]]),
    (T, [RAMP, [0, 1, 2, 2, 2, 2]], LINEAR, [[0, 2, 5], [0, 2, 5]]),  # three.js holds a channel that lacks a key
    (T, [[1, 1, 1, 2, 2, 2]], STEP, [[0, 2, 3, 5]]),  # and draws a line across a step
    (T, [RAMP], STEP, [[*range(6)]]),
    (T, [[0, 9, 9, 9, 9, 9, 9, 9, 0]], AUTO, [[0, 1, 2, 6, 7, 8]]),  # the overshoot depends on the next key
    (R, [HOLD, HOLD, HOLD], LINEAR, [[0, 5]] * 3),
    (R, [np.arange(6) * 72, HOLD, HOLD], LINEAR, [[*range(6)]] * 3),  # as quaternions, its ends are the same
])  # fmt: skip
def test_only_keys_go_that_no_importer_needs(write, name, channels, flags, kept):
    scene = Scene()
    keyed(scene, scene.mesh("Thing"), name, *channels, flags=flags)
    old, new = scene.document(write), optimized(scene.document(write))
    assert frames_of(new, name) == kept
    for one, other in zip(curves_of(old, name), curves_of(new, name), strict=True):
        assert np.allclose(one.at(MOMENTS), other.at(MOMENTS), 0, 1e-7)


def test_a_bend_stays_whose_keys_are_each_in_line_within_rounding():
    scene, values = Scene(), 1000 + 2e-5 * np.arange(90) ** 2
    keyed(scene, scene.mesh("Thing"), T, values)
    (curve,) = curves_of(optimized(scene.document()), T)
    assert np.allclose(curve.at(np.arange(90) / 30), values, 3e-7, 0)


@pytest.mark.parametrize("options", [{}, {"tolerance": "1mm"}])
def test_keys_stay_through_which_blender_sees_a_whole_turn(options):
    scene = Scene()
    keyed(scene, thing := scene.mesh("Thing"), R, {0: 0, 5: 360})
    keyed(scene, thing, T, [3] * 9)
    assert frames_of(optimized(scene.document(), **options), T) == [[0, 1, 2, 3, 4, 8]]


def test_many_curves_are_read_in_bulk_and_a_faulty_one_is_left(write):
    scene = Scene()
    for number in range(150):
        keyed(scene, scene.add("Model", f"M{number}", "Null", 0), T, [number] * 200, [1] * 200)
    document = loads(dumps(scene.document(write)))
    curves_of(document, T, "M3")[0].node.find("KeyAttrRefCount").values[0] = [7]
    assert document.scene.takes[0].key_count == 60_000
    result = optimized(document)
    assert result.scene.takes[0].key_count == 149 * 4 + 400
    assert [curve.values.tolist() for curve in curves_of(result, T, "M77")] == [[77, 77], [1, 1]]


def test_what_nothing_uses_goes(write):
    scene = Scene()
    scene.add("Material", "Used", "", thing := scene.mesh("Thing"))
    scene.add("Video", "Image", "Clip", scene.add("Texture", "Map", "", scene.add("Material", "Spare", "")))
    scene.add("Geometry", "Lost", "Mesh", None, *TRIANGLE)
    scene.add("Model", "Unconnected", "Null")
    scene.add("Constraint", "Follow", "Aim")
    keyed(scene, thing, T, [1, 2])
    keyed(scene, None, R, [1, 2])
    objects = optimized(scene.document(write)).scene.objects()
    names = [one.name for one in objects if one.kind != "AnimationLayer"]
    assert names == ["Thing", "Thing", "Used", "Unconnected", "Follow", "Take", "T", ""]


def test_a_library_of_materials_stays():
    scene = Scene()
    scene.add("Material", "Oak", "")
    assert optimize(scene.document()).notes == ["found nothing to save"]


def test_equal_meshes_become_instances_where_importers_cannot_tell(write):
    scene = Scene()
    plain = [scene.mesh(name, Lcl_Translation=(at, 0, 0)) for at, name in enumerate("AB")]
    scene.add("Material", "Red", "", scene.mesh("Painted"))
    scene.mesh("Offset", GeometricTranslation=(1, 0, 0))
    scene.mesh("Hinged", RotationPivot=(1, 0, 0))
    scene.mesh("UCX_A")
    scene.add("Deformer", "Face", "BlendShape", scene.mesh("Shaped") + 1)
    scene.add("Geometry", "", "Mesh", scene.add("Model", "Smooth", "Mesh", 0), *TRIANGLE, leaf("Smoothness", "I", 2))
    meshes = optimized(scene.document(write)).scene.meshes
    assert [model.id for model in meshes[0].models] == plain and [len(one.models) for one in meshes[1:]] == [1] * 6


def test_an_image_for_color_is_not_joined_with_one_for_data():
    scene = PaintedScene()
    material = scene.material("Paint", *scene.faces([0], "Thing"))
    for slot in "DiffuseColor", "ReflectionFactor", "EmissiveColor":
        scene.texture(slot, material, f"{slot}.png", checker_png(), feeds=slot)
    assert [len(medium.textures) for medium in optimized(scene.document()).scene.media] == [2, 1]


def test_an_image_is_embedded_once(write):
    scene, images = Scene(), {"a/wood.png": 0, "b/oak.png": 0, "a/tile.png": 1, "b/tile.png": 2, "floor.png": 1}
    material = scene.add("Material", "Paint", "", scene.mesh("Thing"))
    for slot, (path, variant) in enumerate(images.items()):
        paths = leaf("FileName", "S", f"C:/{path}"), leaf("RelativeFilename", "S", path)
        texture = scene.add("Texture", path, "", material, *paths, feeds=f"Slot{slot}")
        scene.add("Video", path, "Clip", texture, *paths, leaf("Content", "R", checker_png() + bytes(variant)))
    media = optimized(scene.document(write)).scene.media
    assert [[texture.name for texture in medium.textures] for medium in media] == [
        ["a/wood.png", "b/oak.png"],
        *([path] for path in list(images)[2:]),  # the SDK would extract one `tile.png` over the other
    ]
    assert media[0].textures[1].node.find("RelativeFilename").values == ["a/wood.png"]


@pytest.mark.parametrize("version", [7400, 7500])
def test_plain_arrays_are_compressed_as_an_edit(version):
    nodes = [*builder.scene(), N("Extra", "", (), [leaf("Numbers", "d", np.arange(100.0))])]
    document = loads(original := builder.to_binary(nodes, version))
    optimize(document)
    result = loads(data := dumps(document))
    assert len(data) < len(original) - 400 and document.as_written()[1] == len(data)
    assert result.find("Extra/Numbers").values[0].tolist() == [*range(100)]
    apply_edits(recovered := loads(original), unsaved_edits(document), "Recover")
    assert dumps(recovered) == data
    assert document.undo() and dumps(document) == original


def test_a_big_endian_file_stays_plain_for_the_sdk():
    nodes = [*builder.header(), N("Extra", "", (), [leaf("Numbers", "d", np.arange(100.0))])]
    assert not optimize(loads(builder.to_binary(nodes, order=">")))


@pytest.mark.parametrize(("drop", "gone", "sets"), [
    ("tangents", "Tangent", ["first", "second", "third"]),
    ("Vertex colours", "Color", ["first", "second", "third"]),
    ("uv:second", "", ["first", "third"]),
    (["uv:2", "uv3"], "", ["first"]),  # both as the file numbers them beforehand
    ("uv:1, colors", "Color", ["second", "third"]),
])  # fmt: skip
def test_dropping_a_meshs_data(write, drop, gone, sets):
    (mesh,) = optimized(loads(write(puppet())), drop=drop).scene.meshes
    assert mesh.uv_sets == sets and not mesh.node.find(f"LayerElement{gone}")
    assert [f"LayerElement{gone}"] not in [node.values for node in mesh.node.find_all("Layer/LayerElement/Type")]


def test_a_uv_set_takes_along_the_textures_that_it_maps():
    scene = (document := loads(builder.to_binary(puppet()))).scene
    material = scene.create("Material", "Skin", parent=scene.find("Body"))
    for name, slot in ("first", "DiffuseColor"), ("second", "AmbientColor"):
        scene.connect(texture := scene.create("Texture", name), material, slot)
        texture.props["UVSet"] = name
    optimize(document, drop="uv:second")
    assert [texture.name for texture in scene.objects("Texture")] == ["first"]


def test_a_texture_stays_while_a_uv_set_of_its_name_does():
    scene = (document := loads(builder.to_binary(puppet()))).scene
    material = scene.create("Material", "Skin", parent=scene.find("Body"))
    scene.connect(texture := scene.create("Texture", "Paint"), material, "DiffuseColor")
    texture.props["UVSet"] = "first"
    list(scene.meshes[0].uv_layers)[1].find("Name").values[0] = "first"
    optimize(document, drop="uv:2")
    assert texture.exists and scene.meshes[0].uv_sets.count("first") == 1


def test_a_null_that_moves_is_not_dropped():
    scene = (document := loads(builder.to_binary(puppet()))).scene
    take = scene.takes.add("Swing", 0, 1)
    for name, values in ("Pivot", [0, 90]), ("Nub", [5, 5]):
        take.set_curve(scene.create("Model", name, parent=scene.find("Hand")), "Lcl Rotation", "X", [0, 1], values)
    optimize(document, drop="nulls")
    assert scene.find("Pivot").is_animated() and not scene.find("Nub")


def test_a_clip_without_its_skin_leaves_room_for_a_sword():
    scene = (document := loads(builder.to_binary(puppet()))).scene
    scene.delete(scene.models)
    scene.create("Model", "Head", "LimbNode", parent=scene.create("Model", "Hips", "LimbNode")).props.update(
        {"Lcl Translation": (0, 200, 0)}
    )
    grip, seconds = scene.create("Model", "Grip"), np.arange(61) / 30
    take, angles = scene.takes.add("Swing", 0, 2), 10 * np.sin(seconds * 3)
    take.set_curve(grip, "Lcl Rotation", "X", seconds, angles)
    optimize(document, tolerance=f"{0.05 * scene.settings.unit}cm")
    curve = take.curve(grip, "Lcl Rotation", "X")
    assert curve.times.size < seconds.size and 10 * np.radians(np.abs(curve.at(seconds) - angles)).max() <= 0.05


def test_dropping_cameras_lights_and_nulls_keeps_what_hangs_on_them(write):
    scene = (document := loads(write(puppet(WEIGHTS)))).scene
    before = {model.name: model.world_points() for model in scene.models}
    crane, lamp = scene.create("Model", "Crane"), scene.create("Model", "Lamp", "Light")
    camera = scene.create("Model", "Shot", "Camera", parent=crane)
    scene.find("Body").parent = lamp
    scene.create("Model", "Spawn").props["Team"] = "red"
    scene.create("Model", "SOCKET_Muzzle"), scene.create("Model", "Spare")
    scene.connect(scene.create("Model", "Target"), scene.find("Hand"), "LookAtProperty")
    scene.connect(camera, scene.create("Constraint", "Aim", "Aim"), "Constrained Object")
    notes = optimize(document, drop=["empty nulls", "cameras", "lights", "uv:9"]).notes
    assert {model.name for model in scene.models} == {*before, "Lamp", "Spawn", "SOCKET_Muzzle", "Target"}
    assert [one.subclass for one in (lamp, *lamp.inputs("NodeAttribute"))] == ["Null", "Null"]
    assert not scene.objects("Constraint") and "found no uv:9 to drop" in notes and "`Spawn`" in notes[-1]
    assert all(np.array_equal(scene.find(name).world_points(), points) for name, points in before.items())


def test_dropping_the_last_model_is_told(write):
    scene = (document := loads(write(studio()))).scene
    scene.delete(scene.models)
    scene.create("Model", "Shot", "Camera")
    assert optimize(document, drop="cameras").notes[-1].startswith("no model is left") and not scene.models


def test_dropping_animation(write):
    scene = optimized(loads(write(studio())), drop="animation").scene
    assert not scene.takes and not any(one.kind.startswith("Anim") for one in scene.objects())


@pytest.mark.parametrize(("options", "text"), [
    ({"tolerance": "0.5"}, "`0.5` is not a length"),
    ({"tolerance": "0mm"}, "above 0"),
    ({"tolerance": "0,5mm"}, "not a comma"),
    ({"tolerance": 0.5}, "takes a length with its unit"),
    ({"drop": "bones"}, "`bones` is not a kind"),
    ({}, "convert --version 7400"),
])  # fmt: skip
def test_refusals(options, text):
    with pytest.raises(FbxError, match=text):
        optimize(loads(builder.to_binary(studio(6100), 6100)), **options)


def arm(flags):
    """Eight joints that sway slowly, under a parent that doubles their size, with a long sword at the end."""
    scene, frames = Scene(), np.arange(90)
    parent = scene.add("Model", "Root", "Null", 0, Lcl_Scaling=(2, 2, 2))
    keyed(scene, parent, T, frames * 0.5 + np.sin(frames / 20), 1e-6 * np.cos(frames), flags=flags)
    for joint in range(8):
        parent = scene.add("Model", f"Joint{joint}", "LimbNode", parent, Lcl_Translation=(10, 0, 0))
        keyed(scene, parent, R, *(np.sin(frames / (40 + 3 * joint) + axis) * 3 for axis in range(3)), flags=flags)
    scene.box("Sword", (0, 0, 0), (1, 1, 150), parent)
    return scene


@pytest.mark.parametrize("flags", [LINEAR, AUTO])
@pytest.mark.parametrize("length", ["0.5mm", "0.002 m"])
def test_thinned_keys_are_linear_and_hold_the_distance(write, flags, length, tmp_path):
    old, new = arm(flags).document(write), optimized(arm(flags).document(write), tolerance=length)
    assert new.scene.takes[0].key_count < 0.5 * old.scene.takes[0].key_count
    for joint in range(8):
        curves = curves_of(new, R, f"Joint{joint}")
        assert all(curve.keys.is_linear_on(curves[0].ticks) for curve in curves)
        assert curves[0].ticks[[0, -1]].tolist() == [0, 89 * FRAME]
    one, other = (document.scene.find("Sword").world_points("Take", MOMENTS) for document in (old, new))
    millimeters = {"0.5mm": 0.5, "0.002 m": 2}[length]
    assert 0.5 * millimeters < 10 * np.linalg.norm(one - other, axis=2).max() <= millimeters
    for name, document in ("old", old), ("new", new):
        document.save(tmp_path / name)
    assert read_with_ufbx([tmp_path / "old", tmp_path / "new"], tmp_path, script="ufbx_distances.py")[0] <= millimeters


def test_a_far_skinned_vertex_and_the_files_unit_count():
    document = loads(builder.to_binary(puppet(WEIGHTS)))
    scene, seconds = document.scene, np.arange(90) / 30
    scene.settings.set_unit(100)
    scene.meshes[0].vertices = scene.meshes[0].vertices * 20
    for bone in "Hips", "Arm", "Hand":
        take = next(iter(scene.takes), None) or scene.takes.add("Take", 0, 3)
        take.set_curve(scene.find(bone), R, "Z", seconds, np.sin(seconds))
    before = scene.meshes[0].models[0].world_points(take, MOMENTS)
    optimize(document, tolerance="5cm")
    assert take.key_count < 60
    assert np.linalg.norm(scene.meshes[0].models[0].world_points(take, MOMENTS) - before, axis=2).max() <= 0.05


def test_a_steady_spin_keeps_steps_that_quaternions_follow():
    scene = Scene()
    keyed(scene, scene.mesh("Thing"), R, np.arange(90) * 8)
    (curve,) = curves_of(optimized(scene.document(), tolerance="1mm"), R)
    assert curve.ticks.size < 20 and np.diff(curve.values).max() < 180


def test_steps_and_muted_layers_are_not_thinned():
    scene = Scene()
    keyed(scene, scene.mesh("Thing"), T, np.arange(30) / 100, flags=STEP)
    assert frames_of(optimized(scene.document(), tolerance="1cm"), T) == [[*range(30)]]
    (scene := arm(LINEAR)).add_layer(Mute=1)
    assert "did not thin `Take`" in optimize(scene.document(), tolerance="1cm").notes[-1]
