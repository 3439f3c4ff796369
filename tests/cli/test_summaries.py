"""What a command that writes tells people."""

import json
import shutil

import builder
import pytest
from programs import CHAIR
from studio import studio

import fbx_raw
from fbx_raw.batch import Batch
from fbx_raw.cli import main
from fbx_raw.summary import in_one_line, summarized


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.fbx").write_bytes(b"")
    shutil.copy(CHAIR, "in/chair.fbx")
    (tmp_path / "in/hero.fbx").write_bytes(builder.to_binary(studio()))


def rig(version=7400, count=10):
    """A chain of bones."""
    document = fbx_raw.loads(builder.to_binary(builder.with_definitions(builder.scene(version)), version))
    parent = None
    for number in range(count):
        parent = document.scene.create("Model", f"rig:Bone{number}", "LimbNode", parent=parent)
    return fbx_raw.loads(fbx_raw.dumps(document))


@pytest.mark.parametrize("version", [7400, 6100])
def test_many_changes_are_told_by_what_they_mean(version):
    document = rig(version)
    assert in_one_line(fbx_raw.rename(document, "rig:", "")) == 'renamed 10 bones, such as "rig:Bone0" to "Bone0"'
    with document.edit("Tag") as changes:
        for model in document.scene.models:
            model.props["Tag"] = 1
    assert in_one_line(changes) == "added Tag to 10 bones and 1 model"
    removed = fbx_raw.remove(document, "Objects/Model[Bone2]")
    parts = {7400: "8 node attributes, 7 bones and 16 connections", 6100: "7 bones and 8 connections"}
    assert in_one_line(removed) == f"removed Bone2, with {parts[version]}"


def test_few_changes_are_listed_as_they_are(doc):
    changes = fbx_raw.fix(doc, up="Z")
    assert summarized(changes) == changes and in_one_line(changes).startswith("UpAxis 1 -> 2; ")


def test_a_summary_has_no_raw_text_from_the_file():
    document = rig()
    with document.edit("All") as changes:
        fbx_raw.rename(document, "rig:", "\x1b")
        document.scene.create("Material", "\x1bName")
        document.scene.models[0].props["\x1bTag"] = 1
    assert len(summarized(changes)) == 3 and in_one_line(changes).isprintable()


def test_a_bake_shows_its_header_and_verbose_everything(folder, run):
    call = "bake", "--preset", "unreal", "--dry-run", "in/hero.fbx"
    count = len(json.loads(run(*call, "--json"))[0]["changes"])
    every, lines = run(*call, "--verbose").splitlines(), run(*call).splitlines()
    header = [line for line in every if line.startswith("GlobalSettings")]
    assert len(every) == count > len(lines) and header
    assert lines[-1 - len(header) :] == [*header, f"({count} changes in all; --verbose lists them)"]


def test_a_folder_ends_with_counts_and_then_its_failures(folder, capsys):
    assert main(["rename", "mixamorig:", "", "--no-backup", "in"]) == 2
    assert capsys.readouterr().err.replace("\\", "/").splitlines() == [
        "in/hero.fbx: wrote in/hero.fbx",
        "3 files: 1 changed, 1 unchanged, 1 failed",
        "fbx-raw: in/a.fbx: byte 0: the file is empty",
    ]


def test_a_batch_needs_no_command_line(folder):
    batch = Batch("fix", {"unit": "MM"}, ["in"], output="out")
    assert [(result.outcome, result.change_count) for result in batch.run()] == [
        ("failed", 0),
        ("changed", 1),
        ("changed", 1),
    ]
    assert batch.summary == "3 files: 2 changed, 0 unchanged, 1 failed"
    assert fbx_raw.info(fbx_raw.load("out/hero.fbx")).unit == 0.1
