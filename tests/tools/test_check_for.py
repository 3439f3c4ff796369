"""`check --for`: each feature that does not suit a program is found for that program alone, and its cure cures it."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import builder
import numpy as np
import pytest
from engines import imported_by
from misfits import PLANTS, animate, character, planted
from programs import CHECKOUT

from fbx_raw import FbxError, apply, bake, check, load, loads, repair
from fbx_raw.cli import main
from fbx_raw.scene.faults.fit.rules import FIT
from fbx_raw.scene.faults.rules import RULES, code_of
from fbx_raw.scene.targets import TARGETS

ERRORS = {
    "empty-skin": ["unreal"],
    "several-roots": ["unreal"],
    "bone-name-clash": ["unreal"],
    "name-clash/shapes": ["three.js"],
    "collision-name": ["unreal"],
    "take-without-length": ["unreal"],
    "part-frame-take": ["unreal"],
    "large-mesh": ["roblox"],
}
ONLY_ADVICE = {
    *("unweighted-vertices", "geometric-offset", "geometric-offset/instances", "no-normals", "no-uvs"),
    *("no-uvs/textured", "degenerate-faces", "large-mesh", "several-materials", "layered-take"),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misfits")
    return {key: planted(key, folder) for key in ["", *PLANTS]}


def findings(path, key, target=None, notes=True):
    return [one for one in check(load(path), for_=target, notes=notes) if one.title == RULES[key].title]


def test_a_healthy_character_suits_every_program(files):
    for target in [None, *TARGETS]:
        found = check(load(files[""]), for_=target, notes=True, strict=True)
        assert found == [] and found.passes and all(found.loads.values())


def test_every_rule_is_planted():
    assert set(FIT) == {*PLANTS, "max-triangles", "max-bones"}


def test_what_breaks_any_program_shows_without_one():
    for key, rule in RULES.items():
        assert rule.severity != "note" or not any(effect.is_error for effect in rule.effects.values()), key


@pytest.mark.parametrize("key", PLANTS)
def test_a_feature_is_found_and_no_other(files, key):
    assert {finding.code for finding in check(load(files[key]), notes=True)} == {code_of(key)}
    failing = [target for target in TARGETS if not check(load(files[key]), for_=target).passes]
    assert failing == ERRORS.get(key, []) and check(load(files[key])).passes


@pytest.mark.parametrize("key", PLANTS)
def test_the_printed_cure_cures(files, key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = shutil.copy(files[key], tmp_path)
    shutil.copy(files["texture-by-name"].with_name("wood.png"), tmp_path)
    target = next(one for one in TARGETS if RULES[key].effect_in(one))
    (finding,) = findings(path, key, target, notes=False)
    assert bool(finding.cure.tool) == (key not in ONLY_ADVICE)
    if command := re.search("Cure: `(.*)`$", str(finding)):
        assert main([*shlex.split(command[1].replace("\\", "\\\\")), str(path)]) == 0
        result = next(tmp_path.glob("DIR/*.fbx"), path)
        assert findings(result, key, target) == [] and len(load(result).scene.bones) == 6 + (key == "several-roots")


def follow(cure, path):
    """Type each of its commands."""
    for command in re.findall("`(.*?)`", str(cure)):
        assert main([*shlex.split(command), str(path)]) == 0


def test_a_cure_for_version_6_starts_with_the_upgrade(tmp_path):
    document, path = loads(builder.to_binary(builder.scene(6100), 6100)), tmp_path / "old.fbx"
    mesh = document.scene.meshes[0].node
    for number in range(2):
        mesh.add_text(
            f'LayerElementUV: {number} {{ Name: "set{number}" MappingInformationType: "AllSame" UV: 0.0,0.0 }}'
        )
    document.save(path)
    (finding,) = findings(path, "many-uv-sets", "roblox")
    assert str(finding.cure) == '`convert --version 7400`, and then `optimize --drop "uv:2"`'
    follow(finding.cure, path)
    assert load(path).scene.meshes[0].uv_sets == ["set0"]


def test_the_cures_of_a_cut_file_start_with_salvaging(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, path = files[""].read_bytes(), tmp_path / "cut.fbx"
    path.write_bytes(data[: data.index(b"Connections") + 20])
    cures = [finding.cure for finding in check(load(path, damaged=True)) if finding.cure.tool]
    assert len(cures) > 1 and {cure.command for cure in cures} == {"repair --salvage -o NEW.fbx"}
    follow(cures[0], path)
    assert load("NEW.fbx").scene.meshes


def test_one_cure_covers_all_that_need_the_same(tmp_path):
    scene, path = character().scene, tmp_path / "hero.fbx"
    for name in "Glass", "Thin Air":
        scene.create("Material", name, parent=scene.find("Body")).opacity = 0
        scene.takes.add(name, 0, 1)
    scene.document.save(path)
    for key, target in ("invisible-material", "blender"), ("empty-take", "unity"):
        (finding,) = findings(path, key, target)
        follow(finding.cure, path)
        assert finding.count == 2 and findings(path, key, target) == []


def test_no_push_down_is_advised_that_bake_would_refuse(files):
    document = load(files["turned-roots"])
    document.scene.create("Deformer", "Cache", "VertexCacheDeformer", parent=document.scene.meshes[0])
    with pytest.raises(FbxError, match="vertex cache"):
        bake(document, push_down=True)
    (finding,) = (one for one in check(document, for_="unity") if one.code == "turned-roots")
    assert not finding.cure.tool and "bake" not in " ".join(repair(document, for_="unity").notes)


def test_a_push_down_is_advised_for_shared_curves_that_bake_can_convert(files):
    scene = load(files["turned-roots"]).scene
    scene.connect(scene.objects("AnimationCurveNode")[0], scene.find("Tail", "Model"), "Lcl Translation")
    (finding,) = (one for one in check(scene.document, for_="unity") if one.code == "turned-roots")
    assert finding.cure.command == "bake --push-down" and bake(scene.document, push_down=True)


def test_all_spare_uv_sets_go_at_once_and_by_their_position(files):
    (finding,) = findings(files["many-uv-sets"], "many-uv-sets", "roblox")
    assert finding.cure.options == {"drop": ",".join(f"uv:{position}" for position in range(2, 10))}


def test_a_take_that_is_too_long_by_rounding_gains_no_frame():
    scene = character().scene
    animate(scene.takes.add("Loop", 0, 60.004 / scene.settings.frame_rate), "Hips", [0, 1])
    (finding,) = (one for one in check(scene.document) if one.code == "part-frame-take")
    assert finding.cure.command == "retime --take Loop --trim 0 60"


def test_smoothing_groups_follow_the_normals(tmp_path):
    document = character()
    mesh = document.scene.meshes[0].node
    for layer in mesh.find_all("LayerElement*"):
        layer.remove()
    mesh.find("Layer").remove()
    mesh.find("PolygonVertexIndex").values[0] = [0, 1, -3, 0, 2, -4, 0, 3, -2]
    mesh.add_text(
        'LayerElementNormal: 0 { Name: "" MappingInformationType: "ByPolygon" '
        'ReferenceInformationType: "IndexToDirect" Normals: *6 { a: 0,0,1,0,1,0.0 } NormalsIndex: *3 { a: 0,0,1 } }'
    )
    repair(document, for_="unreal")
    corners = document.scene.meshes[0].corner_vertices.reshape(3, 3)
    edges = [sorted([corners[at // 3, at % 3], corners[at // 3, (at + 1) % 3]]) for at in mesh.find("Edges").values[0]]
    soft = mesh.find("LayerElementSmoothing/Smoothing").values[0]
    assert len(edges) == 6 and [edge for edge, flag in zip(edges, soft, strict=True) if not flag] == [[0, 1], [0, 3]]


@pytest.mark.parametrize(("subclass", "name"), [("Null", "SPINE"), ("Mesh", "Spine")])
def test_a_bone_keeps_its_name_against_an_earlier_model(subclass, name):
    scene = character().scene
    other = scene.create("Model", name, subclass)
    bone = scene.create("Model", "Spine", "LimbNode", parent=scene.find("Hips"))
    repair(scene.document, for_="unreal")
    assert (bone.name, other.name) == ("Spine", f"{name}.001")


def test_the_empty_above_a_skeleton_keeps_its_name_against_an_earlier_mesh():
    scene = character().scene
    scene.find("Rig").parent = armature = scene.create("Model", "BODY")
    repair(scene.document, for_="unreal")
    assert (armature.name, scene.meshes[0].models[0].name) == ("BODY", "Body.001")


def test_a_socket_keeps_its_name_against_an_earlier_mesh():
    scene = character().scene
    socket = scene.create("Model", "Body", parent=scene.find("Hand"))
    repair(scene.document, for_="unreal")
    assert (socket.name, scene.meshes[0].models[0].name) == ("Body", "Body.001")


def test_which_of_two_skeletons_keeps_its_names_is_left_to_the_user():
    scene = character().scene
    other = scene.create("Model", "Hips", "LimbNode")
    notes = repair(scene.document, for_="unreal").notes
    assert other.name == "Hips" and any("left the warning name-clash" in note for note in notes)


def test_three_finds_the_shapes_if_it_meets_their_mesh_first(files, tmp_path):
    scene = load(files["name-clash/shapes"]).scene
    scene.meshes[0].models[0].parent = scene.create("Model", "Group")  # which gets the lowest id
    scene.document.save(path := tmp_path / "hero.fbx")
    assert check(load(path), for_="three.js").passes and all(imported_by("three", [path], tmp_path))


def test_no_cure_drops_the_uv_set_of_a_texture(files):
    scene = load(files["many-uv-sets"]).scene
    scene.connect(texture := scene.create("Texture", "Paint"), scene.find("Skin"), "DiffuseColor")
    texture.props["UVSet"] = "extra1"
    cures = [one.cure for to in ("roblox", "unreal") for one in check(scene.document, for_=to) if "uv" in one.code]
    assert [cure.tool for cure in cures] == ["", "optimize"]


@pytest.mark.parametrize(("other", "tool"), [(0, "materials"), (0.5, "")])
def test_no_cure_changes_a_sound_material_of_the_same_name(other, tool):
    scene = character().scene
    for opacity in 0, other:
        scene.create("Material", "Glass", parent=scene.find("Body")).opacity = opacity
    assert [finding.cure.tool for finding in check(scene.document)] == [tool]


@pytest.mark.parametrize(("first_key", "commands"), [(0, []), (4, ["retime --take Late --start 30"])])
def test_a_take_is_as_late_as_its_first_key(first_key, commands):
    scene = character().scene
    animate(scene.takes.add("Late", 5, 6), "Arm", [first_key, 6])
    animate(scene.takes["Late"], "Hand", [0])  # which moves nothing
    assert [one.cure.command for one in check(scene.document, for_="godot") if one.code == "late-take"] == commands


def test_a_push_down_keeps_a_character_from_blender_and_its_clip_alike():
    def bones_after(keeps_mesh):
        scene = character().scene
        scene.document.find("FBXHeaderExtension/Creator").values[0] = "Blender (stable FBX IO) - 4.3.2 - 5.12.4"
        scene.find("Rig").parent = armature = scene.create("Model", "Armature")
        armature.props.update({"Lcl Scaling": (200,) * 3, "Lcl Rotation": (-90, 90, 0)})
        scene.find("Body").props.update({"Lcl Scaling": (100,) * 3, "Lcl Rotation": (-90, 0, 0)})
        others = [scene.create("Model", kind, kind) for kind in ("Camera", "Light")]
        for other in others:
            other.props["Lcl Scaling"] = 100, 100, 100
        scene.delete([] if keeps_mesh else [scene.find("Body"), *others])
        bake(scene.document, push_down=True)
        return scene.local_matrices([armature, *scene.bones])

    assert bones_after(keeps_mesh=True) == pytest.approx(bones_after(keeps_mesh=False))


def test_a_clean_armature_does_not_keep_a_push_down_from_the_props():
    scene = character().scene
    scene.document.find("FBXHeaderExtension/Creator").values[0] = "Blender (stable FBX IO) - 4.3.2 - 5.12.4"
    scene.find("Rig").parent = scene.create("Model", "Armature")
    for name in "Floor", "Wall", "Door":
        scene.create("Model", name).props.update({"Lcl Scaling": (100,) * 3, "Lcl Rotation": (-90, 0, 0)})
    bake(scene.document, push_down=True)
    assert np.allclose(scene.local_matrices(scene.roots)[:, :3, :3], np.eye(3))


def test_a_limit_is_the_programs_own(files):
    minding = [target for target in TARGETS if findings(files["many-weights"], "many-weights", target, notes=False)]
    assert minding == ["unity", "three.js", "roblox"]


def test_the_faces_and_vertices_are_given(files):
    (spot,) = findings(files["unweighted-vertices"], "unweighted-vertices")[0].spots
    assert (spot.mesh.name, spot.vertices.tolist(), spot.faces.size) == ("Body", [3], 0)
    assert findings(files["degenerate-faces"], "degenerate-faces")[0].spots[0].faces.tolist() == [0]


def test_a_kind_is_one_entry_that_names_its_objects():
    scene = character().scene
    for number in range(8):
        scene.create("Material", f"Glass{number}", parent=scene.find("Body")).opacity = 0
    (finding,) = check(scene.document)
    assert (finding.count, len(finding.occurrences), finding.names[:2]) == (8, 8, ["Glass0", "Glass1"])
    assert "(8): Glass0: its opacity is 0; also Glass1, Glass2, Glass3, Glass4 and 3 more." in str(finding)


@pytest.mark.parametrize("name", ["$(reboot)", 'a" & calc "', "%PATH%", "`x`", "a\x1b[2J", "*", "end\\"])
def test_a_name_never_becomes_part_of_a_command(name):
    scene = character().scene
    scene.takes.add(name, 0, 1)
    (finding,) = check(scene.document, for_="unity")
    assert finding.cure.command in ("takes --drop NAME", r'takes --drop "a\x{1b}[2J"') and "\x1b" not in str(finding)


def test_a_gate(files, capsys):
    def status(key, *options):
        return main(["check", *options, str(files[key])])

    assert [status("fine-keys"), status("fine-keys", "--strict")] == [0, 1]
    assert status("fine-keys", "--strict", "--ignore", "ascii, FINE-KEYS") == 0
    assert status("several-roots", "--for", "Unreal", "--ignore", "ascii", "--ignore", "several-roots") == 0
    assert capsys.readouterr().out.endswith("it will lose a mesh, skeleton or take in Unreal\n")
    assert [status("", "--max-triangles", "2", "--max-bones", "6"), status("", "--max-triangles", "1")] == [0, 1]
    assert status("", "--for", "godot", "--max-bones", "5") == 1
    assert capsys.readouterr().out.endswith("1 error; it will load in Godot\n")
    assert status("late-take", "--json", "--for", "threejs") == 0
    (entry,) = json.loads(capsys.readouterr().out)
    assert entry["loads"] == {"three.js": True} and entry["findings"][0]["cure"] == "retime --take Walk --start 0"
    for options in {"for_": "cryengine"}, {"ignore": "acsii"}:
        with pytest.raises(FbxError, match=r"cryengine|acsii"):
            check(character(), **options)


def test_a_gate_in_a_recipe(files, tmp_path):
    recipe, document = tmp_path / "gate.toml", load(files["several-roots"])
    steps = ['command = "fix"\nunit = "m"', 'command = "rig"\nroot = "root"', 'command = "check"\nfor = "unreal"']
    recipe.write_text("\n[[step]]\n".join(["version = 1", steps[0], steps[2]]))
    with pytest.raises(FbxError, match=r"step 2 \(check\): error several-roots"):
        apply(document, recipe)
    assert not document.modified
    recipe.write_text("\n[[step]]\n".join(["version = 1", *steps]))
    assert apply(document, recipe) and document.scene.settings.unit == 100


def test_the_pre_commit_hook(files, tmp_path):
    hook = dict(re.findall(r"^[- ] (\w+): (.*)$", (CHECKOUT / ".pre-commit-hooks.yaml").read_text(), re.MULTILINE))
    assert [name for name in ("a.fbx", "b.FBX", "a.fbx~") if re.search(hook["files"], name)] == ["a.fbx", "b.FBX"]
    program, *words = hook["entry"].split()
    command = [sys.executable, "-m", program.replace("-", "_"), *words, "--for", "unreal", files["several-roots"]]
    assert subprocess.run(command, cwd=CHECKOUT, capture_output=True).returncode == 1


def played(imported):
    """The node, and the number, first and last of the times, of each translation of the first clip."""
    clip = imported.gltf["animations"][0]
    moves = [one for one in clip["channels"] if one["target"]["path"] == "translation"]
    times = [imported.array(clip["samplers"][one["sampler"]]["input"]) for one in moves]
    return [(one["target"]["node"], len(each), each.min(), each.max()) for one, each in zip(moves, times, strict=True)]


@pytest.mark.parametrize(("program", "target"), [("sdk", "maya"), ("three", "three.js"), ("godot", "godot")])
def test_the_importers_do_what_the_rules_say(files, program, target, tmp_path):
    signs = {
        "geometric-offset/instances": lambda made: program != "sdk" and made.box[1, 2] < 2 * made.box[1, 1],
        "bone-name-clash": lambda made: len({node for node, *_ in played(made)}) == 1,
        "name-clash/animated": lambda made: len({node for node, *_ in played(made)}) == 1,
        "name-clash/shapes": lambda made: made is None,
        "invisible-material": lambda made: made.gltf["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"][3] == 0,
        "name-encoding": lambda made: "Voil\ufffd" in made.node_names,
        "empty-take": lambda made: len(made.gltf["animations"]) == 2,
        "late-take": lambda made: played(made)[0][2] == 5,
        "curved-keys": lambda made: played(made)[0][1] == 2,
        "layered-take": lambda made: len(played(made)) == 1,
        "take-without-length": lambda made: played(made)[0][3] != 1,
    }
    for (key, sign), made in zip(signs.items(), imported_by(program, map(files.get, signs), tmp_path), strict=True):
        assert sign(made) == bool(findings(files[key], key, target, notes=False)), key


def test_each_cure_works_as_a_button_in_blender(files, blender):
    pressed = blender.script("press_cures.py", list(files.values()))
    assert {"State 60 fps", "Put a Key on Every Frame", "Resample at 30 fps", "Set Opacity"} <= set(pressed)


def test_blender_does_what_the_rules_say(files, blender):
    expected = {
        "invisible-material": ("alpha", 0),
        "invisible-material/blender": ("alpha", 0),
        "metallic-material": ("metallic", 1),
        "curved-keys": ("interpolations", ["LINEAR"]),
        "layered-take": ("actions", 2),
        "geometric-offset": ("origins", [[1, -53, 2]]),
    }
    for (key, (part, value)), made in zip(
        expected.items(), blender.script("describe_import.py", list(map(files.get, expected))), strict=True
    ):
        assert made[part] == value and findings(files[key], key, "blender", notes=False), key
