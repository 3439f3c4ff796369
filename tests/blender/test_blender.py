"""The installed extension in a headless Blender, and what Blender's importers make of our output."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import builder
import numpy as np
import pytest
from headless import check_importing, check_operators
from programs import CHAIR, CHECKOUT
from studio import USER

import fbx_raw
from fbx_raw.scene.editing.copying import duplicate_node
from fbx_raw.scene.editing.typed_values import CUSTOM_KINDS, add_custom_property


def test_the_zip_is_valid_and_holds_only_the_addon(blender):
    blender.run("--command", "extension", "validate", blender.zip)
    with zipfile.ZipFile(blender.zip) as archive:
        names = archive.namelist()
    top = {"__init__.py", "blender_manifest.toml", "LICENSE", "README.md", "CHANGELOG.md"}
    assert {name.split("/")[0] for name in names} == top | {"fbx_raw", "operators", "panels"}
    sources = {path.relative_to(CHECKOUT).as_posix() for path in CHECKOUT.glob("fbx_raw/**/*.py")}
    assert {name for name in names if name.startswith("fbx_raw/") and name[-1] != "/"} == sources | {"fbx_raw/py.typed"}


def test_enabling_and_disabling_leave_the_core_unloaded(blender):
    addon = "bl_ext.user_default.fbx_raw"
    script = f"""import addon_utils, sys
before = set(sys.modules)
assert addon_utils.enable("{addon}")
addon_utils.disable("{addon}")
print(*set(sys.modules) - before)"""
    result = blender.run("--background", "--factory-startup", "--python-exit-code", 1, "--python-expr", script)
    loaded = set(result.stdout.split())
    assert f"{addon}.panels" in loaded and not loaded & {f"{addon}.panels.pages", "json", "textwrap"}
    core = {name.removeprefix(f"{addon}.fbx_raw.") for name in loaded}
    assert not core & {"numpy", "codec", "tree", "tools.info", "tools.measure", "tools.diff"}
    assert {name for name in core if name.startswith("scene.")} == {
        "scene.space",
        "scene.space.axes",
        "scene.space.units",
        "scene.targets",
    }


def test_operators_work_without_a_window(blender, tmp_path):
    check_operators(blender.script, tmp_path)


def test_import_into_scene_takes_any_file_with_its_edits_and_textures(blender, tmp_path):
    check_importing(blender.script, tmp_path)


def test_a_failing_operator_fails_the_script(blender):
    script = "import bpy; bpy.ops.fbx_raw.open(filepath='missing.fbx')"
    result = blender.run("--background", "--python-exit-code", 1, "--python-expr", script, status=1)
    assert "missing.fbx: the file cannot be read" in result.stderr


def test_the_command_line_inside_blender(blender, tmp_path):
    for name in "a.fbx", "b.fbx":
        shutil.copy(CHAIR, tmp_path / name)
    command = ["--log-level", "fatal", "-c", "fbx_raw"]
    blender.run(*command, "fix", "--up", "Z", "--front", "-Y", "--jobs", 2, tmp_path)
    blender.run(*command, "info", "--json", "--print-to", tmp_path / "info.json", tmp_path)
    assert [entry["up"] for entry in json.loads((tmp_path / "info.json").read_text())] == ["+Z", "+Z"]
    assert "2" in blender.run(*command, "get", "**/P[UpAxis]", tmp_path / "a.fbx").stdout.splitlines()
    blender.run(*command, "get", "Nothing", tmp_path, status=1)
    assert "cannot be read" in blender.run(*command, "info", tmp_path / "missing.fbx", status=2).stderr


def test_importers_turn_and_scale_the_model_as_asked(blender, tmp_path):
    # The chair's data spans x -20..20, y -22..22 and z 0..90. Blender is Z-up with its front at -Y.
    cases = [
        ({"unit": "m"}, [-20, -90, -22, 20, 0, 22], 24),
        ({"up": "Z", "unit": "cm"}, [-0.2, -0.22, 0, 0.2, 0.22, 0.9], 24),
        ({"up": "Z", "front": "X", "unit": "mm", "fps": 30}, [-0.022, -0.02, 0, 0.022, 0.02, 0.09], 30),
        ({"up": "-Z", "unit": 10, "fps": 12.5}, [-2, -2.2, -9, 2, 2.2, 0], 12.5),
        ({"made_in": "max", "fps": 29.97}, [-0.508, -0.5588, 0, 0.508, 0.5588, 2.286], 29.97),
        ({"up": "X", "unit": "m"}, [-22, -90, -20, 22, 0, 20], 24),
    ]
    paths = [tmp_path / f"{index}.fbx" for index in range(len(cases))]
    for path, (options, _, _) in zip(paths, cases, strict=True):
        document = fbx_raw.load(CHAIR)
        fbx_raw.fix(document, **options)
        document.save(path)
    # The whole header is put back into a file that has none.
    document = fbx_raw.load(CHAIR)
    document.find("GlobalSettings").remove()
    fbx_raw.fix(document, up="Z", unit="cm", fps=24)
    document.save(tmp_path / "added.fbx")

    for importer, results in blender.script("measure_import.py", [*paths, tmp_path / "added.fbx"]).items():
        for (options, box, fps), result in zip([*cases, cases[1]], results, strict=True):
            assert result["box"] == pytest.approx(box, abs=1e-4), (importer, options)
            assert result["fps"] == pytest.approx(fps, abs=1e-3), (importer, options)


def test_importers_read_a_large_array_that_we_compressed(blender, tmp_path):
    document = fbx_raw.load(CHAIR)
    node = document.find("**/Vertices")
    node.values[0] = np.concatenate([node.values[0], np.random.default_rng(1).random(300_000)])
    fbx_raw.loads(fbx_raw.dumps(document, encoding="ascii")).save(tmp_path / "large.fbx", encoding="binary")
    assert (tmp_path / "large.fbx").stat().st_size < 8 * 300_000
    for same, large in blender.script("measure_import.py", [CHAIR, tmp_path / "large.fbx"]).values():
        assert large["box"] == pytest.approx(same["box"])


def test_importers_see_a_duplicate_and_its_custom_properties(blender, tmp_path):
    document = fbx_raw.load(CHAIR)
    copy = duplicate_node(document.find("Objects/Model"))[0].node
    for kind, text in zip(CUSTOM_KINDS, ["0.5", "-7", "true", "é", "1,2,3", "1,0.5,0"], strict=True):
        add_custom_property(copy, kind, kind, text)
    document.save(tmp_path / "two.fbx")
    for (result,) in blender.script("measure_import.py", [tmp_path / "two.fbx"]).values():
        assert list(result["custom"].values()) == [
            {},
            {"NUMBER": 0.5, "INTEGER": -7, "BOOLEAN": 1, "TEXT": "é", "VECTOR": [1, 2, 3], "COLOR": [1, 0.5, 0]},
        ]


def test_two_exports_differ_only_in_what_was_moved(blender, tmp_path):
    keys_only_what_moves = {
        f"bake_anim_{name}": False for name in ("use_all_actions", "use_nla_strips", "force_startend_keying")
    }
    for name, moved in ("a", None), ("b", None), ("c", "Cube"):
        blender.script(
            "export_scene.py", {"path": tmp_path / f"{name}.fbx", "moved": moved, "options": keys_only_what_moves}
        )
    first, again, moved = (fbx_raw.load(tmp_path / f"{name}.fbx") for name in "abc")
    assert (
        fbx_raw.diff(first, again, exact=True) and first.find("Objects/AnimationCurve") and first.find("Objects/Pose")
    )
    assert fbx_raw.diff(first, again) == [] and fbx_raw.dump(first) == fbx_raw.dump(again)
    assert list(map(str, fbx_raw.diff(first, moved))) == ["Model Cube: Lcl Translation 0,0,0 -> 0,100,0"]


def test_converted_text_imports_wherever_its_binary_twin_does(blender, corpus, tmp_path):
    paths = {row["file"]: row["path"] for row in corpus if row["status"] == "ok" and int(row["version"]) >= 7100}
    twins = {
        paths[name]: paths[twin]
        for name in paths
        if name != (twin := name.replace("_ascii.", "_binary.")) and twin in paths
    }
    for text in twins:
        fbx_raw.load(text).save(tmp_path / text.name, encoding="binary")
    results = blender.script("try_importing.py", [*twins.values(), *(tmp_path / text.name for text in twins)])
    expected, converted = results[: len(twins)], results[len(twins) :]
    print(f"{sum(result is not None for result in expected)} of {len(twins)} twins import")
    assert [
        text.name
        for text, twin, ours in zip(twins, expected, converted, strict=True)
        if twin is not None and ours != twin
    ] == []
    assert sum(result is not None for result in expected) > 0.9 * len(twins)


def test_a_baked_character_imports_clean_and_moves_as_before(blender, tmp_path):
    paths = [tmp_path / f"{name}.fbx" for name in ("default", "pushed", "blender")]
    blender.script("export_scene.py", {"path": paths[0], "moved": None})
    for path, options in zip(paths[1:], [{"push_down": True}, {"preset": "blender"}], strict=True):
        document = fbx_raw.load(paths[0])
        fbx_raw.bake(document, **options)
        document.save(path)
    roots = fbx_raw.measure(fbx_raw.load(paths[1])).roots
    assert {root.scale for root in roots} == {(1, 1, 1)}
    assert {root.name: root.rotation for root in roots if root.name not in ("Camera", "Light")} == dict.fromkeys(
        ["Cube", "Armature", "Cylinder"], (0, 0, 0)
    )
    for importer, (default, pushed, clean) in blender.script("watch_import.py", paths).items():
        assert np.ptp(np.array(default["frames"]), axis=0).max() > 0.1, "it has to move"
        for baked in pushed, clean:
            assert np.allclose(baked["frames"], default["frames"], atol=2e-5), importer
        for name in "Cube", "Armature", "Cylinder":
            assert np.allclose(clean["transforms"][name], [0, 0, 0, 1, 1, 1], atol=1e-5), (importer, name)


def test_a_character_with_bones_renamed_and_a_take_dropped_plays_as_before(blender, tmp_path):
    paths = [tmp_path / "two.fbx", tmp_path / "one.fbx"]
    blender.script("export_scene.py", {"path": paths[0], "moved": None, "has_second_take": True})
    document = fbx_raw.load(paths[0])
    first, *others = (take.name for take in fbx_raw.takes(document))
    assert others and fbx_raw.rename(document, "Bone", "Hips", kind="LimbNode")
    fbx_raw.takes(document, keep=first)
    document.save(paths[1])
    for importer, (before, after) in blender.script("watch_import.py", paths).items():
        assert np.ptp(np.array(before["frames"]), axis=0).max() > 0.1, "it has to move"
        assert after["frames"] == before["frames"], importer


def test_a_scrubbed_export_has_no_trace_of_its_home_folder(blender, tmp_path):
    home = tmp_path / "home" / USER / "secret project"
    home.mkdir(parents=True)
    for number, options in enumerate([{}, {"path_mode": "ABSOLUTE"}, {"path_mode": "COPY", "embed_textures": True}]):
        path = tmp_path / f"{number}.fbx"
        blender.script("export_scene.py", {"path": path, "moved": None, "home": home, "options": options})
        document = fbx_raw.load(path)
        fbx_raw.scrub(document)
        assert USER.encode() in path.read_bytes() and not re.search(f"{USER}|secret".encode(), fbx_raw.dumps(document))
        assert [texture.relative_path for texture in fbx_raw.textures(document)] in (["skin.png"], ["2.fbm/skin.png"])


def test_every_icon_exists(blender):
    listing = "print(*bpy.types.UILayout.bl_rna.functions['label'].parameters['icon'].enum_items.keys())"
    known = blender.run("--background", "--python-expr", f"import bpy; {listing}").stdout.split()
    sources = (CHECKOUT / "fbx_raw/view" / name for name in ("change_rows.py", "selection/__init__.py", "labels.py"))
    used = {icon for source in sources for icon in re.findall('"([A-Z_]{3,})"', source.read_text(encoding="utf-8"))}
    assert len(used) > 30 and used <= set(known)


def test_values_agree_with_blenders_parser_on_the_corpus(blender, corpus):
    paths = [row["path"] for row in corpus if row["encoding"] == "binary"]
    result = blender.script("compare_with_parse_fbx.py", paths)
    print(f"parse_fbx read {result['read']} of {len(paths)} files")
    assert result["differences"] == []
    assert result["read"] > 0.9 * len(paths)


def test_blenders_parser_reads_what_we_encode(blender, tmp_path):
    paths = []
    for version in 6100, 7400, 7500:
        document = fbx_raw.loads(builder.to_binary(builder.scene(version), version))
        holder = document.add("Extra", index=1)
        holder.add("Numbers", [-5, -300, 2**31 - 1, -(2**63), 0.1, 1e300, "é", b"\0", "T"], "ZYILFDSRC")
        holder.add("Vertices", [list(range(600))])
        document.find("Objects/Model").values[-2] = "Model::Longer name"
        paths.append(Path(tmp_path, f"{version}.fbx"))
        document.save(paths[-1])
    assert blender.script("compare_with_parse_fbx.py", paths) == {"read": 3, "differences": []}
