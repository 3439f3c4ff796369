import gc
import json
import os
import shlex
import shutil
import subprocess
import sys

import builder
import pytest
from programs import CHAIR, CHECKOUT

from fbx_raw import FbxError, dumps, info, load, loads
from fbx_raw.cli import main
from fbx_raw.tools import NAMES
from fbx_raw.tree.document import briefly_loaded

MODEL = "Objects/Model[Cube]"
UNIT = "GlobalSettings/Properties70/P[UnitScaleFactor]"


@pytest.fixture
def folder(file, tmp_path):
    folder = tmp_path / "in"
    (folder / "sub").mkdir(parents=True)
    for name in "a.fbx", "sub/B.FBX", "sub/a.fbx~", "sub/._B.FBX":
        shutil.copy(file, folder / name)
    return folder


def test_info(run, file):
    lines = run("info", file).splitlines()
    assert lines[:2] + lines[8:9] + lines[10:] == [
        "Triangles:    1",
        "Vertices:     3",
        'Takes:        "Walk" (0 s)',
        "Exporter:     Fixture",
        "Axes:         +Y up, +Z front",
        "Unit:         centimeters",
        "Frame rate:   24 fps",
    ]
    (entry,) = json.loads(run("info", "--json", file))
    assert (entry["file"], entry["version"], entry["up"], entry["unit"], entry["takes"]) == (
        str(file),
        7400,
        "+Y",
        1,
        ["Walk"],
    )


def test_info_with_sizes(run, file):
    document = load(file)
    document.find("**/Content").values[0] = bytes(3_000_000)
    document.save()
    lines = run("info", "--sizes", file).splitlines()
    assert lines[lines.index("Largest objects:") + 1].split()[1:] == ["MB", "100%", "Video", "Skin"]
    sizes = json.loads(run("info", "--sizes", "--json", file))[0]["sizes"]
    assert sizes["total"] == file.stat().st_size and sizes["objects"][0]["path"] == "Objects/Video[Skin]"
    assert sizes["classes"][0] == {"name": "Video", "count": 1, "bytes": sizes["objects"][0]["bytes"]}


def test_convert_in_place_and_to_json(run, file):
    original, beside = file.read_bytes(), file.with_suffix(".json")
    assert "say what" in run("convert", file, status=2)
    run("convert", "--to", load(file).encoding.upper(), "--version", 7400, file)
    run("convert", "--to", "json", "--dry-run", file)
    assert list(file.parent.iterdir()) == [file]
    for _ in range(2):
        run("convert", "--to", "json", file)
    assert set(file.parent.iterdir()) == {file, beside} and file.read_bytes() == original
    run("convert", "--to", "binary", "--version", 7500, beside)
    assert (load(file).encoding, load(file).version) == ("binary", 7500)
    assert file.with_name(file.name + "~").read_bytes() == original
    assert "object models" in run("convert", "--version", 6100, file, status=2)


def test_convert_a_folder(run, folder, tmp_path):
    run("convert", "--to", "json", "-o", tmp_path / "out", folder)
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.*")) == ["B.json", "a.json"]
    run("convert", "-o", tmp_path / "one.JSON", folder / "a.fbx")
    assert load(tmp_path / "one.JSON").encoding == "json"
    assert "name" in run("convert", "--to", "json", "-o", tmp_path / "other.fbx", folder / "a.fbx", status=2)


def test_diff_and_dump(run, file, tmp_path):
    other = tmp_path / "other.fbx"
    run("convert", "--to", "ascii", "--version", 7700, "-o", other, file)
    assert run("diff", file, other) == "" and run("dump", file) == run("dump", other)
    assert "FBXVersion: 7400 -> 7700" in run("diff", "--exact", file, other, status=1)
    run("set", f"{MODEL}/*/P[Lcl Translation]", "0,1.5001,0", other)
    assert run("diff", file, other, status=1) == "Model Cube: Lcl Translation 0,1.5,0 -> 0,1.5001,0\n"
    (found,) = json.loads(run("diff", "--json", file, other, status=1))[0]["differences"]
    assert (found["kind"], found["second"]) == ("changed", f"{MODEL}/Properties70/P[Lcl Translation]")
    run("diff", "--tolerance", "1e-3", file, other)
    assert "two files" in run("diff", file, other, file, status=2)
    assert "missing.fbx" in run("diff", tmp_path / "missing.fbx", other, status=2)


def test_measure_suggests_and_bake_converts(run, tmp_path):
    chair = shutil.copy(CHAIR, tmp_path)
    (found,) = json.loads(run("measure", "--json", chair))
    assert found["size"] == [40, 44, 90] and "40 m wide, 44 m tall, 90 m deep" in run("measure", chair)
    for suggestion in found["suggestions"]:
        run(*suggestion["command"].split()[1:], chair)
    assert "Vertices" in run("bake", "--preset", "Three.js", chair)
    (found,) = json.loads(run("measure", "--json", chair))
    assert (found["box"][1], found["suggestions"]) == (pytest.approx([0.2, 0.9, 0.22]), [])
    assert run("bake", "--preset", "unity", chair) == ""
    assert "say what" in run("bake", chair, status=2) and "not a preset" in run(
        "bake", "--preset", "x", chair, status=2
    )


def test_tree(run, file):
    run("set", "**/Vertices", ",".join(["1"] * 30), file)
    assert run("tree", "--path", "Objects/Geometry", file).splitlines() == [
        'Geometry: 10, "Geometry::Cube", "Mesh"',
        "  Vertices: 30 doubles",
        "  PolygonVertexIndex: 0, 1, -3",
    ]
    assert run("tree", "--depth", 1, file).splitlines()[-1] == "Connections:  (2 nodes below)"
    (geometry,) = json.loads(run("tree", "--json", "--path", "Objects/Geometry", file))[0]["nodes"]
    assert geometry["children"][0] == {"name": "Vertices", "values": [{"count": 30}], "types": "d", "children": []}
    run("tree", "--path", "Nothing", file, status=1)


def test_get_and_find(run, file):
    assert run("get", "**/P[Lcl Translation]", file) == "0,1.5,0\n"
    assert run("get", "**/P[Note]", file) == 'say "hi", twice\n'
    assert run("get", "**/Vertices", "--at", 3, file) == "1.5\n"
    assert run("get", "Connections/C", file).splitlines()[1] == 'Connections/C[#1]: "OO",10,2035615390896'
    assert run("find", "ANGRY", file) == f"{MODEL}/Properties70/P[Mood]\n"
    assert run("get", "Nothing", file, status=1) == run("find", "--match-case", "ANGRY", file, status=1) == ""


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        (["**/P[Lcl Translation]", "-1, 2,3e2"], [-1, 2, 300]),
        (["**/P[Lcl Translation]", "-.5", "--at", 1], [0, -0.5, 0]),
        (["**/P[Health]", "-1"], [-1, 0, 10]),
        (["**/P[Health]", "1,2,3"], [1, 2, 3]),
        (["**/P[Mood]", "0"], [0, "calm~angry"]),
        (["**/P[Mood]", "a,b", "--at", 1], [1, "a,b"]),
        (["**/P[Note]", r' C:\new\xface, "b"'], [r' C:\new\xface, "b"']),
        (["**/P[Note]", "12"], ["12"]),
        (["**/P[Note]", ""], [""]),
        (["**/P[Note]", r"\x{1b}\x{e9}"], ["\x1b\udce9"]),
        (["Connections/C[#0]", 'OP,9007199254740993,0,"a,b"'], ["OP", 9007199254740993, 0, "a,b"]),
        (["Objects/Model", "Box", "--at", 1], [2035615390896, "Model::Box", "Mesh"]),
        (["**/Vertices", "1,-2"], [[1, -2]]),
        (["**/PolygonVertexIndex", "7,8", "--at", 1], [[0, 7, 8]]),
        (["**/Shading", "Y"], ["Y"]),
        (["**/P[Gloss]", "-inf"], ["-inf"]),
    ],
)
def test_set(run, file, arguments, values):
    assert " -> " in run("set", *arguments, file)
    assert json.loads(run("get", "--json", arguments[0], file))[0]["matches"][0]["values"] == values


def test_what_get_prints_can_be_set_again(run, file):
    for node in load(file).walk():
        if node.types not in ("", "R"):
            assert run("set", node.path, run("get", node.path, file)[:-1], file) == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["set", UNIT, "2,54"], "takes 1 value, not 2; decimals take a point"),
        (["set", "**/P[Lcl Translation]", "1,2"], "takes 3 values, not 2"),
        (["set", f"{MODEL}/Version", "1,5"], "takes 1 value"),
        (["set", MODEL, "5"], "takes 3 values, not 1; to change only the name, give its position (--at 1)"),
        (["set", "**/P[Mood]", "1,5"], "takes 1 value, not 2"),
        (["set", "Connections/C[#0]", "OO"], "takes 3 values"),
        (["add", "Objects", "hello"], "expected a node's name and a colon"),
        (["fix", "--up", "Z", "-o", "-"], "standard input and output"),
        (["set", "**/P[UpAxis]", "1.5"], "not a whole number"),
        (["set", "**/P[UpAxis]", "up"], "not a number"),
        (["set", "**/P[UpAxis]", ""], "takes 1 value, not 0"),
        (["set", "**/P[UpAxis]", "1", "--at", "1"], "no position 1"),
        (["set", "**/PolygonVertexIndex", "0.5", "--at", "0"], "does not fit"),
        (["set", "**/Content", "x"], "raw bytes"),
        (["set", "**/Version", "1"], "2 nodes match"),
        (["set", "GlobalSettings/Properties70/*", "3000000000", "--all"], "range"),
        (["set", "Nothing", "1"], "no node matches"),
        (["remove", "Connections/C"], "--all"),
        (["add", "Objects", "A: {"], "the new text, line 1"),
        (["get", "A["], "cannot be read"),
        (["fix"], "say what to fix"),
        (["fix", "--upp", "Z"], "--help"),
        (["info", "--jobs", "0"], "whole number"),
        (["frobnicate"], "not a command"),
    ],
)
def test_errors_are_one_line_and_change_nothing(run, file, arguments, cause):
    original = file.read_bytes()
    message = run(*arguments, file, status=2)
    assert cause in message and message.count("\n") == 1
    assert file.read_bytes() == original and list(file.parent.iterdir()) == [file]


def test_add_and_remove(run, file):
    original = file.read_bytes()
    added = f"{MODEL}/Properties70/P[Speed]"
    assert (
        run("add", f"{MODEL}/Properties70", 'P: "Speed", "double", "Number", "U",3', file)
        == f"{added}: (absent) -> 3\n"
    )
    assert load(file).find(added).types == "SSSSD"
    assert run("remove", added, file) == f"{added}: 3 -> (removed)\n"
    run("add", "/", 'A: { B: 1 } A: "x"', file)
    assert len(run("remove", "A", "--all", file).splitlines()) == 2
    assert file.read_bytes() == original


def test_writing_options(run, file, tmp_path):
    original, before = file.read_bytes(), file.stat().st_mtime_ns
    assert run("fix", "--unit", "m", "--dry-run", "-o", tmp_path / "dry.fbx", file) == f"{UNIT}: 1 -> 100\n"
    assert run("fix", "--up", "Y", "--front", "Z", file) == ""
    assert list(tmp_path.iterdir()) == [file]
    run("fix", "--unit", "cm", "-o", tmp_path / "same.fbx", file)
    assert (tmp_path / "same.fbx").read_bytes() == file.read_bytes() == original and file.stat().st_mtime_ns == before
    (entry,) = json.loads(run("fix", file, "--front", "-X", "--no-backup", "--json"))
    assert (entry["written"], entry["backup"], info(load(file)).front) == (str(file), None, "-X")
    assert entry["changes"][0] == {
        "kind": "set",
        "path": "GlobalSettings/Properties70/P[FrontAxis]",
        "old": [2],
        "new": [0],
    }


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_does_not_stop_the_rest(folder, jobs):
    (folder / "b.fbx").write_bytes(b"")
    command = [
        sys.executable,
        "-m",
        "fbx_raw",
        "fix",
        "--unit",
        "m",
        "--json",
        "--jobs",
        str(jobs),
        folder,
        folder / "a.fbx",
    ]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (2, f"fbx-raw: {folder / 'b.fbx'}: byte 0: the file is empty\n")
    assert ["error" in entry for entry in json.loads(result.stdout)] == [False, True, False]
    assert [info(load(folder / name)).unit for name in ("a.fbx", "sub/B.FBX", "sub/._B.FBX")] == [100, 100, 1]


def test_an_output_folder_mirrors_the_input(run, folder):
    for _ in range(2):
        run("fix", "--unit", "m", "-o", folder / "out", folder)
    written = [path for path in (folder / "out").rglob("*") if path.is_file()]
    assert sorted(path.relative_to(folder).as_posix() for path in written) == ["out/a.fbx", "out/sub/B.FBX"]
    assert [info(load(path)).unit for path in (*written, folder / "a.fbx")] == [100, 100, 1]


def test_collisions_are_refused_before_any_write(run, folder, tmp_path):
    shutil.copy(folder / "a.fbx", folder / "sub")
    both = folder / "a.fbx", folder / "sub/a.fbx"
    assert "both be written" in run("fix", "--unit", "m", "-o", tmp_path / "out", *both, status=2)
    assert "another of the input files" in run("fix", "--unit", "m", "-o", folder / "sub", *both, status=2)
    assert "overwrite" in run("info", "--print-to", both[1], both[0], status=2)
    assert "overwrite" in run("info", "--print-to", folder / "sub/a.fbx~", both[0], status=2)
    assert "value seems to be missing" in run("set", "Creator", *both, status=2)
    assert not (tmp_path / "out").exists() and both[0].read_bytes() == both[1].read_bytes()


@pytest.mark.parametrize("path", ["Objects/Model", "Connections/Connect"])
def test_too_few_values_are_refused_in_version_6_too(run, write, file, path):
    file.write_bytes(write(builder.scene(6100), 6100))
    assert "values, not 1" in run("set", path, "Crate", file, status=2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links")
def test_a_link_to_a_file_gets_an_output_of_its_own(run, folder, tmp_path):
    (folder / "link.fbx").symlink_to("a.fbx")
    run("fix", "--unit", "m", "-o", tmp_path / "out", folder)
    assert [info(load(tmp_path / "out" / name)).unit for name in ("a.fbx", "link.fbx", "sub/B.FBX")] == [100] * 3


def test_progress_shows_only_on_a_terminal(folder, capsys, monkeypatch):
    main(["info", str(folder)])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["info", str(folder)])
    assert "1/2 files" in capsys.readouterr().err


def test_text_from_a_file_never_reaches_the_terminal_raw(run, write, tmp_path):
    nodes = builder.scene()
    nasty = "\x1b]0;x\x07\x9b\u202e\udcff"
    nodes[0].children[2] = builder.leaf("Creator", "S", nasty)
    nodes[-2].children.append(builder.N("AnimationStack", "LOS", (5, f"AnimStack::{nasty}", ""), []))
    path = tmp_path / "a.fbx"
    path.write_bytes(write(nodes))
    for arguments in (
        ["info"],
        ["tree"],
        ["tree", "--json"],
        ["get", "**"],
        ["find", "x"],
        ["remove", "Objects/*", "--all"],
    ):
        output = run(*arguments, path)
        assert "1b" in output and output.replace("\n", "").isprintable()


def test_output_survives_a_narrow_encoding(folder):
    shutil.copy(folder / "a.fbx", folder / "\u6a21.fbx")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run(
        [sys.executable, "-m", "fbx_raw", "info", folder], cwd=CHECKOUT, env=environment, capture_output=True
    )
    assert result.returncode == 0 and rb"\u6a21.fbx" in result.stdout


@pytest.mark.parametrize("name", NAMES)
def test_each_help_has_an_example_that_works(run, name, tmp_path, monkeypatch):
    nodes = builder.scene()
    nodes[-2].children[2].children.append(builder.leaf("Filename", "S", "skin.png"))
    scene = loads(builder.to_binary(builder.with_definitions(nodes))).scene
    scene.create("Model", "Hips", "LimbNode", parent=scene.create("Model", "Armature"))
    scene.find("Cube", "Model").props["DefaultAttributeIndex"] = 0
    (tmp_path / "clips").mkdir()
    for file in "hero.fbx", "old.fbx", "clips/walk.fbx":
        (tmp_path / file).write_bytes(dumps(scene.document))
    (tmp_path / "recipe.toml").write_text('version = 1\n[[step]]\ncommand = "scrub"')
    monkeypatch.chdir(tmp_path)
    example = run(name, "--help").split("example:\n")[1].splitlines()[0].strip()
    assert example in run("--help")
    run(*shlex.split(example)[1:])


@pytest.mark.skipif(sys.platform == "win32", reason="files are not mapped there")
def test_a_very_large_file_is_mapped_and_gives_the_same_results(run, file, monkeypatch):
    twin = shutil.copy(file, file.with_name("twin.fbx"))
    commands = [
        ["info"],
        ["get", "**/Vertices"],
        ["find", "cube"],
        ["fix", "--fps", "12.5"],
        ["set", "Creator", "Longer text"],
    ]
    expected = [run(*command, twin) for command in commands]
    monkeypatch.setattr("fbx_raw.tree.document.SMALLEST_MAPPED_BYTES", 1)
    assert [run(*command, file) for command in commands] == expected and file.read_bytes() == twin.read_bytes()
    with briefly_loaded(str(file)) as document, pytest.raises(FbxError, match="another program"):
        document.find("Creator").values[0] = "Ours"
        with file.open("r+b") as same_file:
            same_file.seek(100)
            same_file.write(b"!")
        os.utime(file, (1, 1))
        document.save()


def test_a_mesh_without_a_name_is_listed_by_its_models(run, file):
    run("rename", "Cube", "", "--kind", "Geometry", file)
    assert "Geometry of Cube" in run("info", "--sizes", file)


@pytest.mark.parametrize("command", ["check", "measure", "dump", "scrub", "bake --preset unity"])
def test_a_process_holds_one_document_at_a_time(command, tmp_path):
    for name in "abcd":
        shutil.copy(CHAIR, tmp_path / f"{name}.fbx")
    script = """import gc, sys
from fbx_raw import Document
from fbx_raw.cli import main
sys.exit(main() or gc.isenabled() or sum(isinstance(it, Document) for it in gc.get_objects()) > 1)"""
    assert subprocess.run([sys.executable, "-c", script, *command.split(), tmp_path], cwd=CHECKOUT).returncode == 0


def test_a_host_keeps_its_collector(run, folder):
    run("info", folder)
    assert gc.isenabled()
