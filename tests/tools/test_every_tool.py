"""What holds for every command that edits: it happens whole or not at all, and a dry run tells the truth."""

import itertools
import json
import os
import re
import shlex
import sys
from pathlib import Path

import builder
import pytest
from puppet import puppet
from robot import checker_png
from studio import studio
from walker import WEIGHTS

from fbx_raw import FbxError, dumps, load, repair, textures
from fbx_raw.cli import arguments, main
from fbx_raw.progress import Cancelled
from fbx_raw.tools import NAMES, tool_named
from fbx_raw.tree.journal import Journal

CALLS = [
    'set "Objects/Texture/FileName" other.png --all hero.fbx',
    'add Objects/Model "A: 1 B: 2" --all hero.fbx',
    'remove "Objects/Model[Body]" hero.fbx',
    "fix --up Z --unit m --fps 12.5 hero.fbx",
    "fix --unit m -o out/ hero.fbx",
    "convert --to ascii --version 7700 hero.fbx",
    "convert --to json hero.fbx",
    "bake --preset unreal hero.fbx",
    "textures --replace maps art hero.fbx",
    "textures --extract images hero.fbx",
    "textures --unembed --relative hero.fbx",
    "textures --embed hero.fbx",
    "materials --set opacity 0.5 --merge hero.fbx",
    "extract Hat --origin center -o hat.fbx hero.fbx",
    "rename mixamorig: rig_ hero.fbx",
    "rename --map unreal hero.fbx",
    "rig --drop-leaves --root root --max-weights 1 --bind-pose walker.fbx",
    "takes --drop Walk --rename * Run hero.fbx",
    "takes --split clips hero.fbx",
    "takes --cut Step 5 20 --drop Walk hero.fbx",
    "retime --trim 5 20 --start 0 --speed 2 --resample 60 hero.fbx",
    "takes --split clips --no-backup hero.fbx",
    "dissolve Objects/Model[mixamorig:Hips] hero.fbx",
    "merge --from Jump.fbx hero.fbx",
    "scrub hero.fbx",
    "repair hero.fbx",
    "repair late.fbx",
    "repair --salvage -o salvaged.fbx cut.fbx",
    "apply steps.toml hero.fbx",
    "apply steps.toml late.fbx",
]
# A tool that edits and has no call of its own here is run as in its example.
CALLS += [
    tool_named(name).example
    for name in NAMES
    if tool_named(name).edits and not any(call.startswith(f"{name} ") for call in CALLS)
]
STEPS = """version = 1
step = [
    {command = "repair"},
    {command = "textures", unembed = true},
    {command = "takes", split = "clips/new"},
    {command = "scrub"},
    {command = "fix", unit = "m"},
]"""


@pytest.fixture
def disk(tmp_path, monkeypatch, user_folder):
    """Gives all that is in the project's folder and in the user's own."""
    monkeypatch.chdir(tmp_path)
    scene = studio()
    scene[-2].children.append(builder.leaf("C", "SLL", "OO", 999, 0))  # for `repair`
    binary, text = builder.to_binary(scene), builder.to_ascii(scene)
    files = {
        "hero.fbx": binary,
        "hero.fbx~": b"an earlier backup",
        "late.fbx": text.replace(b"Vertices: *9", b"Vertices: *12", 1),  # it opens, and the damage shows later
        "Jump.fbx": binary,
        "walker.fbx": builder.to_binary(puppet(WEIGHTS)),
        "cut.fbx": binary[:-400],
        "maps/bumps.png": checker_png() + b"\0",
        "clips/hero@Walk.fbx": b"an earlier clip",
        "steps.toml": STEPS.encode(),
    }
    for name, data in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(data)
    folders = tmp_path, user_folder
    return lambda: {path: path.is_file() and path.read_bytes() for folder in folders for path in folder.rglob("*")}


def state_of(document):
    data = None if document.damage else dumps(document)
    nodes = [(node, node.name, node.exists) for node in document.walk()]
    history = document.changes, document.can_undo, document.can_redo, document.modified
    return data, nodes, history, document.damage, document.encoding, document.version, document.keeps_backups_apart


def failing_after(number, function, failure, counts=lambda *arguments: True):
    def failing(*arguments):
        function(*arguments)
        if counts(*arguments) and next(calls) == number:
            raise failure

    calls = itertools.count()
    return failing


def test_every_command_that_edits_is_here():
    assert {call.split()[0] for call in CALLS} == {name for name in NAMES if tool_named(name).edits}


@pytest.mark.parametrize("call", CALLS)
def test_a_dry_run_lists_what_the_real_run_does_and_writes_nothing(call, disk, run):
    def told(entry):
        tenses = r"would (write|extract|move)|wrote|extracted|moved"
        return entry["changed"], entry["changes"], [re.sub(tenses, "", note) for note in entry.get("notes", [])]

    before = disk()
    (dry,) = json.loads(run(*shlex.split(call), "--json", "--dry-run"))
    assert disk() == before
    (real,) = json.loads(run(*shlex.split(call), "--json"))
    assert told(dry) == told(real) and (dry["changes"] or dry["notes"])
    written = [path for path, data in disk().items() if data and data != before.get(path) and path.name[-1] != "~"]
    assert written and all(path.name in f"{real['written']} {dry.get('notes')}" for path in written)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("failure", [FbxError("refused"), Cancelled()], ids=["refused", "cancelled"])
def test_a_failure_at_any_change_leaves_the_document_and_the_disk(call, failure, disk, monkeypatch):
    name, *words = shlex.split(call)
    tool = tool_named(name)
    options, common = arguments.parse(tool, words)
    document = load(common.files[0], damaged=True)
    before, on_disk = state_of(document), disk()
    for number in itertools.count():
        with monkeypatch.context() as patch, pytest.raises(type(failure)), document.edit("All"):
            patch.setattr(Journal, "apply", failing_after(number, Journal.apply, failure))
            is_whole = False
            tool.run(document, options)
            is_whole = True
            raise failure  # as a later step would
        assert state_of(document) == before and disk() == on_disk
        if is_whole:
            break
        # And with no block of ours around it.
        with monkeypatch.context() as patch, pytest.raises(type(failure)):
            patch.setattr(Journal, "apply", failing_after(number, Journal.apply, failure))
            tool.run(document, options)
        assert state_of(document) == before and disk() == on_disk
    assert number > 0 or re.search("--extract|--split", call)


@pytest.mark.parametrize("call", CALLS)
def test_a_disk_that_fills_at_any_file_is_left_as_it_was(call, disk, monkeypatch, capsys):
    def is_file(descriptor):
        return not os.path.isdir(descriptor)

    before = disk()
    for number in itertools.count():
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", failing_after(number, os.fsync, OSError(28, "No space left"), is_file))
            if main(shlex.split(call)) == 0:
                break
        assert "No space left" in capsys.readouterr().err and disk() == before
    assert number > 0 and disk() != before


@pytest.mark.parametrize("call", [call for call in CALLS if not re.search("-o |json|--extract|--split", call)])
def test_a_read_only_file_is_refused_in_a_dry_run_too(call, disk, run):
    Path(call.split()[-1]).chmod(0o444)
    before = disk()
    assert all("read-only" in run(*shlex.split(call), *option, status=2) for option in ([], ["--dry-run"]))
    assert disk() == before


def test_a_repair_that_is_refused_leaves_the_document(disk):
    Path("late.fbx").write_bytes(Path("late.fbx").read_bytes().replace(b"a: 0,1,-3", b"a: 0,x,-3", 1))
    document = load("late.fbx")
    before = state_of(document)
    with pytest.raises(FbxError, match="--salvage"):
        repair(document)
    assert state_of(document) == before and not document.damage


@pytest.mark.parametrize("call", ["takes --split out", "apply steps.toml"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_two_files_are_not_split_into_one_clip(call, jobs, disk, run):
    Path("maps/Hero.fbx" if sys.platform == "win32" else "maps/hero.fbx").write_bytes(Path("hero.fbx").read_bytes())
    before = disk()
    assert "would both be split into" in run(*call.split(), "--jobs", jobs, "hero.fbx", "maps", status=2)
    assert disk() == before
    run("takes", "--keep", "Walk", "--rename", "Walk", "Run", "maps")
    run(*call.split(), "hero.fbx", "maps")
    assert [path for path in disk() if path.name.lower() == "hero@run.fbx"]


def test_a_copy_in_another_folder_says_which_textures_it_has_lost(disk, run):
    def notes(*options):
        return json.loads(run("fix", "--unit", "m", "--json", *options, "hero.fbx"))[0].get("notes", [])

    assert notes("-o", "beside.fbx") == []
    (note,) = notes("-o", "clips/hero.fbx")
    assert "bumps.png" in note and "not found" in note and "skin.png" not in note


def test_a_clip_does_not_replace_another_input(disk, run):
    Path("hero@Walk.fbx").write_bytes(Path("hero.fbx").read_bytes())
    before = disk()
    assert "another of the files" in run("takes", "--split", ".", "-o", "out", "hero.fbx", "hero@Walk.fbx", status=2)
    assert disk() == before


def test_a_read_only_clip_is_refused_in_a_dry_run_too(disk, run):
    Path("clips/hero@Walk.fbx").chmod(0o444)
    assert all(
        "read-only" in run("takes", "--split", "clips", "hero.fbx", *dry, status=2) for dry in ([], ["--dry-run"])
    )


def test_images_stay_once_the_file_that_needs_them_is_in_place(disk, monkeypatch):
    def is_the_file(source, target):
        return Path(target).name == "hero.fbx"

    monkeypatch.setattr(os, "replace", failing_after(0, os.replace, KeyboardInterrupt(), is_the_file))
    assert main(["textures", "--unembed", "--no-backup", "hero.fbx"]) == 2
    assert [texture.status for texture in textures(load("hero.fbx"))] == ["found", "found"]
