"""Version 6 as version 7, and the blend shapes of 7100 as objects."""

import os
from collections import Counter
from contextlib import suppress

import builder
import numpy as np
import pytest
from builder import N, block, leaf
from engines import imported_by
from programs import read_with_ufbx
from puppet import SHAPES, puppet, whole_file
from robot import SECOND
from studio import studio

from fbx_raw import FbxError, check, convert, dumps, load, loads, merge, rename, rig
from fbx_raw.summary import summarized

SKIN = {"Body": {"Hips": [1, 1, 0, 0], "Arm": [0, 0, 1, 1]}}
QUADS = [
    leaf("Vertices", "d", [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]),
    leaf("PolygonVertexIndex", "i", [0, 1, -3, 0, 2, -4]),
]


def old(kind, name, subclass, *children):
    return N(kind, "OS", (f"{kind}::{name}", subclass), list(children))


def link(child, parent="Model::Scene"):
    return leaf("Connect", "SOO", "OO", child, parent)


def number(name, value, kind="Number", flags="A+"):
    return builder.prop(name, kind, "D", float(value), version=6100, flags=flags)


def channel(name, *keys):
    types = "".join({str: "C", int: "L", float: "D"}[type(value)] for value in keys)
    return N("Channel", "S", (name,), [leaf("Default", "D", 0.0), leaf("Key", types, *keys)])


def take(model, *channels):
    return N("Take", "S", ("Act",), [leaf("LocalTime", "LL", 0, SECOND), N("Model", "O", (model,), list(channels))])


def moving(model, *keys):
    return take(model, N("Channel", "S", ("Transform",), [N("Channel", "S", ("T",), [channel("X", *keys)])]))


def old_file(objects, links, *takes):
    return loads(builder.to_binary(whole_file(objects, links, 6100, takes), 6100))


def upgraded(document):
    return loads(dumps(document, version=7400)).scene


def kinds(scene):
    return Counter((one.kind, one.subclass) for one in scene.objects() if not one.kind.startswith("Animation"))


@pytest.mark.parametrize("to", ["binary", "ascii", "json"])
def test_a_skinned_mesh_with_shapes_gets_the_objects_of_version_7(write, to):
    source, twin = (loads(write(puppet(SKIN, one, {"Arm": 30}, shapes=True), one)) for one in (6100, 7400))
    new = loads(dumps(source, encoding=to, version=7500))
    assert (new.encoding, new.version, source.version, source.modified) == (to, 7500, 6100, False)
    assert kinds(new.scene) == kinds(twin.scene)
    assert np.allclose(new.scene.find("Body").world_points(), twin.scene.find("Body").world_points())
    assert {one.code for one in check(new)} <= {one.code for one in check(twin)} | {"ascii"}


def test_an_upgrade_is_one_step_and_other_tools_follow_it(write, tmp_path):
    (path := tmp_path / "a.fbx").write_bytes(original := write(puppet(SKIN, 6100), 6100))
    document = load(path)
    with pytest.raises(FbxError, match="convert --version 7400"):
        rig(document, root="Base")
    assert [change.path for change in summarized(convert(document, version=7400))] == ["Format"]
    assert dumps(document) == dumps(loads(original), version=7400)
    rig(document, root="Base")
    rename(document, "Body", "Torso")
    document.save()
    saved = load(path)
    assert (saved.version, saved.encoding) == (7400, document.encoding)
    assert saved.scene.find("Base") and saved.scene.find("Torso").mesh.skins
    with pytest.raises(FbxError, match="different object models"):
        convert(document, version=6100)
    assert [document.undo() for _ in range(4)] == [True, True, True, False]
    assert dumps(document) == original and document.scene.find("Body").id == "Model::Body"
    document.redo()
    assert dumps(document) == dumps(loads(original), version=7400)


def test_media_takes_and_poses_are_kept(write):
    source = loads(write(studio(6100), 6100))
    scene = upgraded(source)
    assert [(one.name, one.span) for one in scene.takes] == [("Walk", (0, 1)), ("mixamo.com", (0, 2))]
    assert scene.takes.active.name == "Walk"
    assert set(scene.find("Paint").textures) == {"DiffuseColor", "NormalMap"}
    assert scene.document.find("**/Content").values == source.find("**/Content").values
    assert scene.with_id(scene.document.find("**/PoseNode/Node").values[0]).name == "Body"


def test_keys_keep_their_tangents():
    keys = [0, 0.0, "U", "s", 5.0, -3.0, "a", 0.25, 0.5, SECOND // 4, 2.0, "U", "b", 1.0, 9.0, "n"]
    keys += [SECOND // 2, 1.0, "U", "a", "n", SECOND * 3 // 4, 4.0, "C", "n", SECOND, 0.0, "L"]
    source = old_file([old("Model", "A", "Null")], [link("Model::A")], moving("Model::A", *keys))
    times = np.linspace(0, 1, 41)
    before, after = (one.find("A").world_matrix("Act", times)[:, 0, 3] for one in (source.scene, upgraded(source)))
    assert np.allclose(before, after, atol=1e-6) and after[[10, 20, 30]].round(5).tolist() == [2, 1, 4]


@pytest.mark.parametrize("tail", [["L"], ["C", "n"], ["U", "a", "n"], ["U", "s", 3.0, -2.0, "n"]])
def test_keys_that_are_all_alike_are_read_in_one_step_with_the_same_result(tail):
    keys = [value for at in range(5) for value in (SECOND * at // 4, float(at * at % 5), *tail)]
    source = old_file([old("Model", "A", "Null")], [link("Model::A")], moving("Model::A", *keys))
    assert source.find("**/Key").values == keys
    times = np.linspace(0, 1, 41)
    assert np.allclose(
        *(one.find("A").world_matrix("Act", times) for one in (source.scene, upgraded(source))), atol=1e-6
    )


def test_curves_that_are_worked_out_together_stay_apart():
    tails = {"X": ["U", "s", 3.0, -2.0, "r", 0.25], "Y": ["L"], "Z": ["U", "s", 3.0, -2.0, "r", 0.25]}
    curves = [
        channel(axis, *(value for at in range(count) for value in (SECOND * at // count, float(at % 2), *tail)))
        for count, (axis, tail) in enumerate(tails.items(), 2)
    ]
    track = N("Channel", "S", ("Transform",), [N("Channel", "S", ("T",), curves)])
    source = old_file([old("Model", "A", "Null")], [link("Model::A")], take("Model::A", track))
    scene, times = upgraded(source), np.linspace(0, 1, 41)
    assert np.allclose(*(one.find("A").world_matrix("Act", times) for one in (source.scene, scene)), atol=1e-6)
    assert [node.values[0].tolist() for node in scene.document.find_all("**/KeyAttrRefCount")] == [[2], [3], [4]]


@pytest.mark.parametrize(
    ("keys", "cause"), [([5, 0.0, "L", 4, 0.0, "L"], "not in the order"), ([0, 1e300, "L"], "value is too large")]
)
def test_keys_that_version_7_cannot_hold_are_refused(keys, cause):
    with pytest.raises(FbxError, match=cause):
        upgraded(old_file([old("Model", "A", "Null")], [link("Model::A")], moving("Model::A", *keys)))


def test_a_curve_follows_its_property_to_the_light():
    lamp = old(
        "Model",
        "Lamp",
        "Light",
        block("Properties60", number("Intensity", 50, "Intensity"), number("Mine", 1, flags="U")),
    )
    scene = upgraded(old_file([lamp], [link("Model::Lamp")], take("Model::Lamp", channel("Intensity", 0, 7.0, "L"))))
    (light,) = scene.find("Lamp").inputs("NodeAttribute")
    assert list(scene.find("Lamp").props.own) == ["Mine", "DefaultAttributeIndex"]
    assert light.node.find("Properties70/P").values == ["Intensity", "Number", "", "A+", 50]
    assert scene.takes[0].value(light, "Intensity", 0) == 7


def test_a_light_keeps_only_the_last_statement_of_a_property():
    stated = block("Properties60", number("Intensity", 80), number("Intensity", 100))
    scene = upgraded(old_file([old("Model", "Lamp", "Light", stated)], [link("Model::Lamp")]))
    assert [node.values[-1] for node in scene.document.find_all("Objects/*/Properties70/P[Intensity]")] == [100]


def test_instances_share_a_mesh_only_if_it_is_the_same():
    name, other = leaf("NodeAttributeName", "O", "Geometry::Box_ncl1_1"), leaf("Vertices", "d", [2] * 12)
    parts = {"A": QUADS, "B": QUADS, "C": [other, QUADS[1]]}
    models = [old("Model", model, "Mesh", *mesh, name) for model, mesh in parts.items()]
    scene = upgraded(old_file(models, [link(f"Model::{model}") for model in parts]))
    assert [[model.name for model in mesh.models] for mesh in scene.meshes] == [["A", "B"], ["C"]]


@pytest.mark.parametrize(("materials", "note"), [(["Paint"], "copied these materials"), ([], "added materials")])
def test_each_polygon_keeps_its_texture(materials, note):
    chosen = [leaf("MappingInformationType", "S", "ByPolygon"), leaf("TextureId", "i", [1, 0])]
    objects = [old("Material", name, "") for name in materials] + [old("Texture", name, "") for name in ("Oak", "Tin")]
    links = [link("Model::A"), *(link(one.values[0], "Model::A") for one in objects)]
    document = old_file(
        [old("Model", "A", "Mesh", *QUADS, N("LayerElementTexture", "I", (0,), chosen)), *objects], links
    )
    assert note in convert(document, version=7400).notes[0]
    model = loads(dumps(document)).scene.find("A")
    slots = model.mesh.node.find("LayerElementMaterial/Materials").values[0]
    assert [model.materials[slot].textures["DiffuseColor"].name for slot in slots] == ["Tin", "Oak"]


def test_what_has_no_texture_gets_none_from_a_material_that_it_shares():
    chosen = [leaf("MappingInformationType", "S", "ByPolygon"), leaf("TextureId", "i", [0, -1])]
    models = [
        old("Model", "B", "Mesh", *QUADS),
        old("Model", "A", "Mesh", *QUADS, N("LayerElementTexture", "I", (0,), chosen)),
    ]
    links = [link(f"Model::{name}") for name in "AB"] + [link("Material::Paint", f"Model::{name}") for name in "AB"]
    objects = [*models, old("Material", "Paint", ""), old("Texture", "Oak", "")]
    scene = upgraded(old_file(objects, [*links, link("Texture::Oak", "Model::A")]))
    textured, plain = (
        scene.find("A", "Model").materials[slot] for slot in scene.document.find("**/Materials").values[0]
    )
    assert textured.textures and not plain.textures and scene.find("B", "Model").materials == [plain]


def test_a_model_loses_the_suffix_that_the_sdk_hides():
    models = [old("Model", "Head", "Null"), old("Model", "Head_ncl1_1", "LimbNode")]
    keys = moving("Model::Head_ncl1_1", 0, 0.0, "L", SECOND, 8.0, "L")
    scene = upgraded(old_file(models, [link(one.values[0]) for one in models], keys))
    assert [(one.name, one.is_animated()) for one in scene.models] == [("Head", False), ("Head", True)]


def test_two_bones_keep_different_names():
    bones = [old("Model", name, "LimbNode") for name in ("Tip", "Tip_ncl1_1")]
    scene = upgraded(old_file(bones, [link(one.values[0]) for one in bones]))
    assert [one.name for one in scene.bones] == ["Tip", "Tip_ncl1_1"]


def test_a_material_loses_the_suffix_that_the_sdk_hides_unless_its_name_would_clash():
    materials = [old("Material", name, "") for name in ("A_ncl1_2", "Tin", "Tin_ncl1_1")]
    links = [link("Model::A"), *(link(one.values[0], "Model::A") for one in materials)]
    scene = upgraded(old_file([old("Model", "A", "Mesh", *QUADS), *materials], links))
    assert [one.name for one in scene.find("A").materials] == ["A", "Tin", "Tin_ncl1_1"]


@pytest.mark.parametrize(("last_value", "count"), [(0.0, 0), (2.0, 1)])
def test_automatic_tangents_are_named_where_they_move_something(last_value, count):
    keys = [0, 0.0, "U", "a", "n", SECOND, last_value, "U", "a", "n"]
    document = old_file([old("Model", "A", "Null")], [link("Model::A")], moving("Model::A", *keys))
    notes = convert(document, version=7400).notes
    assert [note.startswith("automatic tangents") and note.endswith(": A") for note in notes] == [True] * count


def test_what_is_left_out_is_named(tmp_path):
    document = old_file([old("Model", "Producer Top", "Camera")], [link("Model::Gone")])
    document.save(tmp_path / "a.fbx", version=7400)
    assert [note.split(": ")[-1] for note in document.notes] == ["Model::Gone", "Producer Top"]


def test_a_name_that_two_objects_have_is_refused():
    document = old_file([old("Model", "A", "Null")] * 2, [link("Model::A")])
    with pytest.raises(FbxError, match="several objects are called `Model::A`"):
        convert(document, version=7400)
    assert not document.modified


def test_merge_takes_a_clip_of_version_6():
    bone = [old("Model", "Hips", "LimbNode")], [link("Model::Hips")]
    character = upgraded(old_file(*bone)).document
    clip = old_file(*bone, moving("Model::Hips", 0, 0.0, "L", SECOND, 8.0, "L"))
    merge(character, from_=clip)
    assert character.scene.find("Hips").world_matrix("Act", 0.5)[0, 3] == pytest.approx(4)
    assert not clip.modified


def test_the_shapes_of_7100_become_objects(write):
    document = upgraded(loads(write(puppet(SKIN, 6100), 6100))).document
    mesh = document.scene.meshes[0]
    for name in SHAPES:
        mesh.node.add_text(f'Shape: "{name}" {{\nIndexes: *1 {{\na: 1\n}}\nVertices: *3 {{\na: 0,0,2\n}}\n}}')
        mesh.props[name] = 50.0
    document.find("**/FBXVersion").set([7100])
    data = dumps(document, encoding="binary")
    document = loads(data[:23] + (7100).to_bytes(4, "little") + data[27:])
    with pytest.raises(FbxError, match="blend shapes"):
        dumps(loads(write(puppet(SKIN, 6100, shapes=True), 6100)), version=7100)
    saved = dumps(document, version=7400)
    convert(document, version=7400)
    for one in loads(saved), loads(dumps(document)):
        channels = one.scene.objects("Deformer", "BlendShapeChannel")
        assert [(channel.name, channel.props["DeformPercent"]) for channel in channels] == [
            (name, 50) for name in SHAPES
        ]
        assert not one.find("**/Shape")
    with pytest.raises(FbxError, match="blend shapes"):
        convert(document, version=7100)


def assert_close(one, other, place):
    if isinstance(one, np.ndarray):
        assert one.shape == other.shape, place
        assert np.allclose(one, other, rtol=0, atol=1e-4 * max(1, np.abs(one).max()), equal_nan=True), place
    elif isinstance(one, dict):
        assert one.keys() == other.keys(), place
        for key in one:
            assert_close(one[key], other[key], f"{place}/{key}")
    elif isinstance(one, list | tuple):
        for at, pair in enumerate(zip(one, other, strict=True)):
            assert_close(*pair, f"{place}/{at}")
    else:
        assert one == other, place


def test_real_files_are_the_same_scenes_in_ufbx(corpus, tmp_path):
    rows = [row for row in corpus if row["status"] == "ok" and 6000 <= int(row["version"]) <= 7100]
    pairs = {}
    for at, row in enumerate(rows):
        try:
            load(row["path"]).save(path := tmp_path / f"{at}.fbx", version=7400)
            pairs[row["path"]] = path
        except FbxError as error:
            assert "several objects are called" in error.cause
    assert len(pairs) >= 0.98 * len(rows) > 0
    before, after = (read_with_ufbx(paths, tmp_path, script="ufbx_scenes.py") for paths in (pairs, pairs.values()))
    for source, *scenes in zip(pairs, before, after, strict=True):
        assert_close(*scenes, source)


@pytest.mark.parametrize("program", ["sdk", "three", "godot"])
def test_real_files_keep_their_meshes_materials_and_takes_in_the_engines(corpus, tmp_path, program):
    def contents(scene):
        names = [sorted(one.get("name", "") for one in scene.gltf.get(key, [])) for key in ("materials", "animations")]
        return scene.meshes, names

    rows = [row for row in corpus if row["status"] == "ok" and row["version"] in ("6000", "6100")]
    pairs = {}
    for at, row in enumerate(rows[:: 1 if os.environ.get("FBX_RAW_SPREAD") else 22]):
        document = load(row["path"])
        # The SDK's launcher samples every frame, also of keys that lie days apart.
        if all(np.abs(key.values[:1]).sum() < 3600 * SECOND for key in document.find_all("Takes/**/Key")):
            with suppress(FbxError):  # the test above counts these
                document.save(path := tmp_path / f"{at}.fbx", encoding="binary", version=7400)
                pairs[row["path"]] = path
    after = imported_by(program, pairs.values(), tmp_path)
    if program != "sdk":
        assert after and all(after)
        return
    for source, old_scene, new_scene in zip(pairs, imported_by(program, pairs, tmp_path), after, strict=True):
        assert not old_scene or contents(old_scene) == contents(new_scene), source
