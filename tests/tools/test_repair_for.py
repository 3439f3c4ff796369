"""`check --for` foretells whether a file loads and `repair --for` makes it load, as judged by the programs."""

import os

import builder
import numpy as np
import pytest
from engines import imported_by
from misfits import faults_only
from programs import read_with_ufbx
from puppet import puppet
from stumbles import CURABLE, INCURABLE, STAGE, TEXT, VERSION_5, edited, in_betweens, setting, stating

from fbx_raw import FbxError, apply, check, dumps, load, loads, repair, set_value
from fbx_raw.scene.faults.importer_rules import IMPORTER_RULES
from fbx_raw.scene.faults.rules import code_of

ENGINES = {"three.js": "three", "godot": "godot", "maya": "sdk"}
TARGETS = ("blender", *ENGINES)
CRASH_THE_CONVERTER = {"sound-in-take", "trimmed-surface"}  # FBX2glTF, through which the SDK is run
MOMENTS = np.linspace(-0.1, 1.1, 49)
STRIDE = 1 if os.environ.get("FBX_RAW_SPREAD") else 23


def errors(document, target):
    return {finding.code for finding in check(document, for_=target) if finding.severity == "error"}


def crashes_the_converter(document):
    return any(one.code in CRASH_THE_CONVERTER and one.severity == "warning" for one in check(document, for_="unity"))


def repaired(data, target):
    repair(document := loads(data), for_=target)
    return dumps(document)


def written(folder, contents):
    paths = [folder / f"{number}.fbx" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    return paths


def mesh_counts(target, paths, folder, blender=None):
    """None for a file that the program refuses."""
    if blender:
        imports = blender.script("try_importing.py", paths)
        return [None if made is None else sum(kind == "MESH" for kind, _ in made) for made in imports]
    return [made and len(made.meshes) for made in imported_by(ENGINES[target], paths, folder)]


def shown_meshes(document):
    return [model for model in document.scene.models if model.mesh]


def motion(data):
    scene = loads(data).scene
    take = next(iter(scene.takes), None)
    points = [model.world_points(take, MOMENTS) for model in shown_meshes(scene.document)]
    return np.concatenate(sorted(points, key=np.size), axis=1)


@pytest.mark.parametrize(
    ("code", "stopped", "data"), CURABLE + INCURABLE, ids=lambda one: one[:24] * (type(one) is str)
)
def test_a_feature_is_an_error_for_the_programs_that_it_stops(code, stopped, data):
    found = {target: errors(loads(data), target) for target in TARGETS}
    assert [target for target in TARGETS if found[target]] == sorted(stopped, key=TARGETS.index)
    assert code in found[stopped[-1]] and code in {finding.code for finding in check(loads(data))}


@pytest.mark.parametrize(("code", "stopped", "data"), CURABLE, ids=lambda one: one[:24] * (type(one) is str))
def test_repairing_leaves_no_error_and_the_same_motion(code, stopped, data):
    for target in stopped:
        notes = repair(document := loads(data), for_=target).notes
        result = dumps(document)
        assert not errors(loads(result), target) and notes[-1].startswith("it will load in")
        assert np.allclose(motion(result), motion(data), atol=1e-4)
        assert document.scene.settings.exporter == "Fixture" and repair(loads(result), for_=target) == []
        document.undo()
        assert dumps(document) == data


def assert_foretold_and_cured(target, folder, blender=None):
    # The SDK takes a second a file, so it gets only those that concern it.
    cases = [case for case in CURABLE + INCURABLE if target != "maya" or target in case[1]]
    cured = [repaired(data, target) for _, stopped, data in CURABLE if target in stopped]
    contents = [data for _, _, data in cases] + [STAGE, *cured]
    counts = mesh_counts(target, written(folder, contents), folder, blender)
    whole = [count == len(shown_meshes(loads(data))) for count, data in zip(counts, contents, strict=True)]
    assert [(code, ok) for (code, _, _), ok in zip(cases, whole, strict=False)] == [
        (code, target not in stopped) for code, stopped, _ in cases
    ]
    assert whole[len(cases) :] == [True] * (1 + len(cured))


def test_blender_agrees(blender, tmp_path):
    assert_foretold_and_cured("blender", tmp_path, blender)


@pytest.mark.parametrize("target", ENGINES)
def test_an_engine_agrees(target, tmp_path):
    assert_foretold_and_cured(target, tmp_path)


def test_every_kind_has_a_case():
    tested_below = {"unplaced-mesh", *CRASH_THE_CONVERTER}
    assert {code for code, _, _ in CURABLE + INCURABLE} | tested_below >= set(map(code_of, IMPORTER_RULES))


def test_ufbx_moves_separated_in_betweens_as_before(tmp_path):
    data = edited(in_betweens)
    before, after = read_with_ufbx(
        written(tmp_path, [data, repaired(data, "blender")]), tmp_path, script="ufbx_scenes.py"
    )
    old, new = (
        [model["points"] for moment in read["takes"][0][2] for model in moment if "points" in model]
        for read in (before, after)
    )
    assert len(old) == 3 and np.allclose(old, new, atol=1e-4)
    assert repaired(data, "godot") == repaired(data, None)  # it loads there, so that is the user's decision


def test_meshes_skins_and_takes_come_up_from_version_5(tmp_path):
    result = repaired(VERSION_5, "three.js")
    scene = loads(result).scene
    assert scene.find("Sail").world_points("Rise", 0.5).tolist() == [[0, 5, 0], [1, 5, 0], [0, 7, 0]]
    assert (scene.materials[0].color, scene.materials[0].opacity) == ((0.5, 0.25, 1), 0.75)
    before, after = imported_by("sdk", paths := written(tmp_path, [VERSION_5, result]), tmp_path)
    assert np.allclose(before.box, after.box) and mesh_counts("three.js", paths, tmp_path) == [None, 1]
    lit = loads(VERSION_5.replace(b'"LimbNode"', b'"Light"'))
    assert "a Light cannot be upgraded" in repair(lit, for_="blender").notes[0] and not lit.modified


def test_what_needs_a_decision_is_left_and_named():
    notes = repair(
        loads(edited(setting("**/P[UnitScaleFactor]", ["UnitScaleFactor", "double", "Number", "", 0]))), for_="unity"
    ).notes
    assert any("left the error unit" in note and "`fix --unit UNIT`" in note for note in notes)


def test_an_error_that_is_left_gives_status_1_and_the_rest_is_saved(run, tmp_path):
    document = loads(TEXT)
    set_value(document, "**/P[UnitScaleFactor]", 0)
    hopeless, curable = written(tmp_path, [dumps(document), TEXT])
    assert [repair(load(path), for_="blender").passes for path in (hopeless, curable)] == [False, True]
    run("repair", "--for", "blender", "--dry-run", "--json", hopeless, status=1)
    run("repair", hopeless)
    run("repair", "--for", "blender", curable)
    run("repair", "--for", "blender", tmp_path, status=1)
    assert load(hopeless).encoding == "binary"


def test_only_a_program_that_needs_it_gets_another_format():
    assert [loads(repaired(TEXT, target)).encoding for target in (None, "unity", "godot", "three.js", "blender")] == [
        *["ascii"] * 4,
        "binary",
    ]


def test_in_place_and_as_a_recipe_step(run, tmp_path):
    first, second = written(tmp_path, [CURABLE[-1][2]] * 2)
    run("repair", "--for", "Blender", first)
    (recipe := tmp_path / "steps.toml").write_text('version = 1\nstep = [{command = "repair", for = "blender"}]')
    apply(document := load(second), recipe)
    document.save()
    assert first.read_bytes() == second.read_bytes() and load(first).version == 7400
    run("check", "--for", "blender", first)


def test_a_file_whose_only_mesh_has_no_model_gets_one():
    document = loads(edited(lambda scene: scene.disconnect(scene.meshes[0], scene.find("Body"))))
    assert errors(document, "unity") == {"unplaced-mesh"}
    repair(document, for_="unity")
    assert len(shown_meshes(document)) == 1 and not errors(document, "unity")


def test_sound_leaves_a_take_only_for_an_engine():
    data = edited(lambda scene: scene.create("AudioLayer", "Music", parent=scene.objects("AnimationStack")[0]))
    layers = [loads(repaired(data, target)).scene.find("Music") for target in ("maya", "unreal")]
    assert [len(layer.users()) for layer in layers] == [1, 0]


def test_a_trimmed_surface_is_a_warning_for_an_engine():
    document = loads(edited(lambda scene: scene.find("Body").node.values.__setitem__(2, "TrimNurbsSurface")))
    assert [crashes_the_converter(one) for one in (loads(STAGE), document)] == [False, True]


def test_the_sdk_stumbles_over_a_brace_only_in_a_line_that_it_reads_in_pieces(tmp_path):
    def with_text(length, brace):
        line = b'\t\t\tP: "Code", "KString", "", "U", "%s' % brace
        return TEXT.replace(
            b'\t\t\tP: "RotationActive"', line.ljust(length - 1, b"x") + b'"\n\t\t\tP: "RotationActive"'
        )

    texts = [with_text(6143, b"}"), with_text(6144, b"}"), with_text(9000, b"{}"), with_text(9000, b"")]
    assert mesh_counts("maya", written(tmp_path, texts), tmp_path) == [1, 0, 0, 1]
    assert [errors(loads(text), "maya") for text in texts] == [set(), {"odd-storage"}, {"odd-storage"}, set()]


def test_the_sdk_keeps_one_of_two_old_meshes_of_one_name(tmp_path):
    document = loads(builder.to_binary(puppet({"Body": {}, "Cape": {}}, version=6100), 6100))
    repair(document)
    document.scene.find("Cape").props["Lcl Translation"] = 5, 0, 0
    apart = dumps(document)
    files = [apart, apart.replace(b"Cape", b"Body")]
    assert mesh_counts("maya", written(tmp_path, files), tmp_path) == [2, 1]
    assert [errors(loads(data), "maya") for data in files] == [set(), {"duplicate-id"}]


@pytest.mark.parametrize(("kind", "text", "value"), [("KString", "a, b", "a, b"), ("Color", "1,0.5,0", (1, 0.5, 0))])
def test_set_gives_a_value_to_a_property_that_has_none(kind, text, value):
    document = loads(edited(stating("Body", f'P: "Note", "{kind}", "", "U"')))
    set_value(document, "**/P[Note]", text)
    assert document.scene.find("Body").props["Note"] == value and not errors(document, "blender")


def test_end_marks_leave_the_indices_of_normals():
    layer = (document := loads(STAGE)).find("**/LayerElementNormal")
    layer.find("ReferenceInformationType").values[0] = "IndexToDirect"
    layer.add("NormalsIndex", document.find("**/PolygonVertexIndex").values, "i")
    repair(document)
    assert layer.find("NormalsIndex").values[0].tolist() == [0, 1, 2, 3] and not errors(document, None)


def test_keys_are_sorted_and_those_that_are_no_numbers_go_only_in_salvaging():
    document = loads(STAGE)
    curve = document.scene.takes["Walk"].curve(document.scene.find("Arm"), "Lcl Translation", "X")
    curve.node.find("KeyTime").values[0] = curve.ticks[[0, 2, 1]]
    curve.node.find("KeyValueFloat").values[0] = [np.nan, 10, 5]
    repair(document)
    assert curve.times.tolist() == [0, 0.5, 1] and curve.values[1:].tolist() == [5, 10]
    assert [one.mended_by for one in faults_only(document) if one.severity == "error"] == ["salvage"]
    repair(document, salvage=True)
    assert (curve.times.tolist(), curve.at(0.75)) == ([0.5, 1], 7.5) and not errors(document, None)


def assert_corpus_is_foretold_and_cured(target, corpus, folder, blender=None):
    """The SDK's converter leaves hidden meshes out. That it crashes on a file counts as foretold by the warning."""
    stride = STRIDE * (3 if target == "maya" and STRIDE > 1 else 1)
    paths = [row["path"] for row in corpus if row["status"] == "ok" and "long_keyframes" not in row["file"]][::stride]
    wanted, foretold, contents, left_warned = [], [], [], []
    for document in map(load, paths):
        is_counted = (lambda model: not model.is_off("Visibility")) if target == "maya" else bool
        meshes = [model for model in shown_meshes(document) if model.mesh.polygon_indices.size and is_counted(model)]
        wanted.append(len(meshes))
        foretold.append(not (errors(document, target) or (target == "maya" and crashes_the_converter(document))))
        try:
            repair(document, for_="unity" if target == "maya" else target)
        except FbxError:
            assert document.version < 7000
        contents.append(dumps(document))
        left_warned.append(target == "maya" and crashes_the_converter(document))
    counts = mesh_counts(target, [*paths, *written(folder, contents)], folder, blender)
    loaded = [count is not None and count >= least for count, least in zip(counts, wanted * 2, strict=True)]
    before, after = loaded[: len(paths)], loaded[len(paths) :]
    unforeseen = [path.name for path, said, ok in zip(paths, foretold, before, strict=True) if said and not ok]
    false_alarms = [path.name for path, said, ok in zip(paths, foretold, before, strict=True) if ok and not said]
    with_mesh = [number for number, least in enumerate(wanted) if least]
    uncured = [paths[number].name for number in with_mesh if not after[number]]
    print(f"\n{target}: {len(paths)} files; {unforeseen=}; {false_alarms=}")
    print(f"{len(with_mesh)} with a mesh, of which {sum(before[number] for number in with_mesh)} loaded; {uncured=}")
    assert len(unforeseen + false_alarms) <= len(paths) * 0.02
    assert sum(not (after[number] or left_warned[number]) for number in with_mesh) <= len(with_mesh) * 0.01


def test_the_corpus_in_blender(corpus, blender, tmp_path):
    assert_corpus_is_foretold_and_cured("blender", corpus, tmp_path, blender)


@pytest.mark.parametrize("target", ENGINES)
def test_the_corpus_in_an_engine(target, corpus, tmp_path):
    assert_corpus_is_foretold_and_cured(target, corpus, tmp_path)
