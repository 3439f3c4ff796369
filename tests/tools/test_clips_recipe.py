"""The manual's recipe that makes one file for Unreal from a character and its clips."""

import shlex

import numpy as np
import pytest
from engines import imported_by
from test_docs import examples

from benchmarks import characters
from fbx_raw import check, load
from fbx_raw.cli import main

TAKES = ["Clip000", "Clip001"]


@pytest.fixture
def result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    characters.write_all(tmp_path, len(TAKES), seed=3)[1].rename("clips")
    (tmp_path / "unreal.toml").write_text(examples("docs/animation.md", "toml")[0])
    assert main(shlex.split(examples("docs/animation.md", "sh")[0])[1:]) == 0
    return load(tmp_path / "hero_unreal.fbx")


def test_it_has_named_takes_root_motion_the_mannequins_names_and_no_tips(result):
    scene = result.scene
    names, root = {model.name for model in scene.models}, scene.find("root")
    assert scene.takes.names == TAKES and not [finding for finding in check(result) if finding.severity == "error"]
    assert {"pelvis", "spine_03", "hand_l", "ball_r"} <= names and not [name for name in names if "mixamo" in name]
    assert [child.name for child in root.children] == ["pelvis"] and root.parent is None
    for name in TAKES:
        clip = load(f"clips/{name}.fbx").scene
        seconds = np.linspace(*clip.takes[0].span, 37)
        for old, new in ("Hips", "pelvis"), ("LeftHand", "hand_l"), ("RightToeBase", "ball_r"):
            expected = clip.find(f"mixamorig:{old}").world_matrix(clip.takes[0], seconds)
            assert scene.find(new).world_matrix(name, seconds) == pytest.approx(expected, abs=0.02)
        ground = scene.find("pelvis").world_matrix(name, seconds)[:, :3, 3] * (1, 0, 1)
        assert root.world_matrix(name, seconds)[:, :3, 3] == pytest.approx(ground, abs=0.02) and ground[-1, 2] > 200


@pytest.mark.parametrize("program", ["sdk", "three", "godot"])
def test_engines_find_the_takes_and_their_lengths(result, program, tmp_path):
    (imported,) = imported_by(program, [result.path], tmp_path)
    lengths = {
        clip["name"]: max(imported.array(sampler["input"]).max() for sampler in clip["samplers"])
        for clip in imported.gltf["animations"]
    }
    assert lengths == pytest.approx({take.name: take.span[1] for take in result.scene.takes}, abs=1e-3)
    assert len(imported.meshes) == 1 and {"root", "pelvis"} <= set(imported.node_names)
