"""The command line as Windows and its shells hand it over."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import builder
import pytest
from programs import CHECKOUT
from studio import studio

from fbx_raw import FbxError, add, info, load
from fbx_raw.cli import main
from fbx_raw.tools import NAMES, tool_named

PROGRAM = [sys.executable, "-m", "fbx_raw"]


@pytest.fixture
def folder(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a.fbx", "b.fbx", "clips/c.fbx", "[Props]/d.FBX", "P/e.fbx":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(write(studio()))
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "rename mixamorig: a.fbx b.fbx",
        "rename mixamorig: clips b.fbx",
        "rename mixamorig: a.fbx",
        "takes --rename Walk a.fbx b.fbx",
        "textures --replace maps a.fbx b.fbx",
        "textures --replace maps clips P",
        "set Takes/Current a.fbx b.fbx",
        "set Takes/Current clips b.fbx",
    ],
)
def test_a_call_that_lost_its_empty_argument_is_refused(run, folder, command):
    before = contents(folder)
    assert "--empty" in run(*command.split(), status=2)
    assert contents(folder) == before


def test_empty_stands_for_an_empty_argument(run, folder):
    run("rename", "mixamorig:", "--empty", "a.fbx")
    run("rename", "mixamorig:", "", "b.fbx")
    assert (
        load("a.fbx").find("Objects/Model[Hips]") and (folder / "a.fbx").read_bytes() == (folder / "b.fbx").read_bytes()
    )
    run("set", "Takes/Current", "--empty", "a.fbx")
    run("set", "Takes/Current", "--", "--empty", "b.fbx")
    assert [load(name).find("Takes/Current").values for name in ("a.fbx", "b.fbx")] == [[""], ["--empty"]]


@pytest.mark.parametrize("rest", ["clips clips/c.fbx", "clips clips", "clips -- clips/c.fbx", "a.fbx -- clips/c.fbx"])
def test_a_name_that_is_meant_may_be_a_files_or_a_folders(run, folder, rest):
    run("rename", "Hat", *rest.split())
    assert load("clips/c.fbx").find(f"Objects/Model[{rest.split()[0]}]")


def test_a_property_that_lost_its_quotes_is_refused_and_single_ones_do(run, file):
    path, original = "Objects/Model/Properties70", file.read_bytes()
    assert "quotes" in run("add", path, "P: Ammo, int, Integer, U,100", file, status=2)
    with pytest.raises(FbxError, match="quotes"):
        add(load(file), path, "P: Ammo, int, Integer, U,100")
    assert file.read_bytes() == original
    run("add", path, "P: 'Ammo', 'int', 'Integer', '',100", file)
    run("add", path, """P: "Owner", "KString", "", "U", "it's 'ours'" """, file)
    added = load(file).find(path).children[-2:]
    assert [(node.types, node.values[3:]) for node in added] == [("SSSSI", ["", 100]), ("SSSSS", ["U", "it's 'ours'"])]


def test_a_quote_that_a_final_backslash_let_in_is_refused(run, folder):
    assert "backslash" in run("textures", "a.fbx", "--replace", "maps", 'D:\\my maps"', status=2)


def test_no_example_has_what_powershell_drops_or_reads_as_its_own():
    pages = [path.read_text(encoding="utf-8") for path in CHECKOUT.glob("docs/*.md")]
    lines = [line for page in pages for line in re.findall(r"^fbx-raw (.*)", page, re.MULTILINE)]
    assert len(lines) > 20
    for line in lines + [tool_named(name).example for name in NAMES]:
        assert all(word and '"' not in word for word in shlex.split(line)), line
        assert not re.search(r"[,{}()@;&]", re.sub(r'"[^"$`]*"', "", line)), line


def test_a_folder_is_finished_when_the_reader_has_gone(folder):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*PROGRAM, "fix", "--unit", "m", folder], cwd=CHECKOUT, stdout=writer, stderr=writer)
    os.close(writer)
    assert result.returncode == 0
    assert [info(load(path)).unit for path in contents(folder) if path.suffix.lower() == ".fbx"] == [100] * 5


def test_a_path_that_find_prints_into_a_pipe_works_in_get(write, tmp_path):
    file, name = tmp_path / "a.fbx", "Model::Würfel 模型"
    file.write_bytes(write([builder.block("Objects", builder.N("Model", "LOS", (1, name, "Null"), []))]))
    found = subprocess.run([*PROGRAM, "find", "rfel", file], cwd=CHECKOUT, capture_output=True, check=True).stdout
    got = subprocess.run([*PROGRAM, "get", "--json", found.decode().strip(), file], cwd=CHECKOUT, capture_output=True)
    assert json.loads(got.stdout)[0]["matches"][0]["values"][1] == name


def test_on_windows_only_stars_and_question_marks_are_wildcards(run, folder):
    pattern = os.path.join("[Props]", "*.fb?")
    if sys.platform == "win32":
        assert [entry["file"] for entry in json.loads(run("info", "--json", pattern))] == ["[Props]\\d.FBX"]
        assert "--empty" in run("rename", "mixamorig:", pattern, "b.fbx", status=2)
    else:
        assert "cannot be read" in run("info", pattern, status=2)


def test_files_with_one_inode_number_are_told_apart(run, folder, monkeypatch):
    def repeating(path, **options):
        status = stat(path, **options)
        return os.stat_result((status.st_mode, 7, 7, 1, *status[4:]))

    original, stat = (folder / "a.fbx").read_bytes(), os.stat
    shutil.copy2("a.fbx", "clips/a.fbx")
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", repeating)
        for other in "b.fbx", "clips/a.fbx":
            run("fix", "--unit", "m", "-o", other, "a.fbx")
        assert len(json.loads(run("info", "--json", folder))) == 6
    assert (folder / "a.fbx").read_bytes() == original
    assert [info(load(name)).unit for name in ("b.fbx", "clips/a.fbx")] == [100, 100]


def test_printing_does_not_overwrite_the_recipe(run, folder):
    recipe = 'version = 1\n[[step]]\ncommand = "scrub"'
    (folder / "steps.toml").write_text(recipe)
    assert "overwrite" in run("apply", "steps.toml", "--print-to", folder / "steps.toml", "a.fbx", status=2)
    assert (folder / "steps.toml").read_text() == recipe


def test_clips_from_a_shells_wildcard_are_not_edited(run, folder):
    shutil.copy("a.fbx", "clips/d.fbx")
    before = contents(folder)
    assert "`clips/d.fbx` would be edited" in run("merge", "--from", "clips/c.fbx", "clips/d.fbx", "a.fbx", status=2)
    assert contents(folder) == before
    run("merge", "--from", "clips/c.fbx", "a.fbx", "b.fbx")
    run("merge", "--from", "clips/c.fbx", "--", "clips/d.fbx", "a.fbx")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("chek a.fbx", "did you mean `check`?"),
        ("rig a.fbx", "for example, `fbx-raw rig --drop-leaves"),
        ("convert --version 2014 a.fbx", "have the version 7400"),
        ("remove Hat a.fbx", "the path of the object of that name is `Objects/Model[Hat]`"),
        ("dissolve Nothing a.fbx", "no model matches `Nothing`; its top models are `"),
    ],
)
def test_a_first_attempt_is_told_what_to_type(run, folder, command, said):
    assert said in run(*command.split(), status=2)


def test_a_model_is_found_by_its_plain_name(run, folder):
    assert run("tree", "--scene", "--path", "Hat", "a.fbx").startswith("Hat: mesh")
    load("a.fbx").scene.create("Model", "Extra Root").scene.document.save()
    run("dissolve", "Extra Root", "a.fbx")
    assert not load("a.fbx").find("Objects/Model[Extra Root]")


def test_each_note_has_its_own_line(folder, capsys):
    assert main(["optimize", "--drop", "uv:8,uv:9", "--dry-run", "a.fbx", "b.fbx"]) == 0
    lines = capsys.readouterr().err.splitlines()
    assert {"a.fbx: found no uv:8 to drop", "b.fbx: found no uv:9 to drop"} <= set(lines)
