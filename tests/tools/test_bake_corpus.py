"""Real files, baked and measured, and judged by ufbx's evaluation of them."""

import numpy as np
import pytest
from worlds import error_between, worlds

from fbx_raw import FbxError, bake, fix, info, load, measure

BATCH = 40
# Keys are 32-bit, and in a file whose large pivots cancel out, their rounding is this share of what is left.
TOLERANCE = 3e-6


def bakes_for(document):
    summary = info(document)
    return {
        "axes": {"up": "Y" if summary.up == "+Z" else "Z"},
        "unit": {"unit": "cm" if summary.unit == 100 else "m"},
        "everything": {"up": "X", "front": "-Z", "unit": "in", "push_down": True},
    }


def without_dormant_rotations(document):
    """This ufbx obeys them even where they are switched off, and Blender does not. Only a still model can suit both."""
    animated = {link.values[2] for link in document.find_all("Connections/C") if link.values[-1] == "Lcl Rotation"}
    for node in document.find_all("Objects/Model"):
        model = node.document.scene.properties_of(node)
        if node.values[0] in animated and not model.number("RotationActive"):
            for name in {"RotationOrder", "PreRotation", "PostRotation"} & set(model.own):
                model.node(name).remove()
    return document


def test_baking_keeps_every_scene_and_measuring_agrees(corpus, tmp_path):
    rows = [row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 6100]
    wrong, refused, mismeasured, with_geometry = [], {"axes": 0, "unit": 0, "everything": 0}, [], 0
    for start in range(0, len(rows), BATCH):
        files = []
        for number, row in enumerate(rows[start : start + BATCH]):
            document = without_dormant_rotations(load(row["path"]))
            has_geometry = bool(document.find("Objects/Geometry") or document.find("Objects/Model/Vertices"))
            with_geometry += has_geometry
            has_layers = len(document.find_all("Objects/AnimationLayer")) > len(
                document.find_all("Objects/AnimationStack")
            )
            document.save(tmp_path / f"{number}.fbx")
            files.append((row["file"], None, tmp_path / f"{number}.fbx", measure(document).size))
            for name, options in bakes_for(document).items():
                try:
                    bake(document, **options)
                except FbxError:
                    refused[name] += has_geometry and not has_layers
                    continue
                assert "up" not in options or info(document).up == "+" + options["up"]
                document.save(path := tmp_path / f"{number}{name}.fbx")
                files.append((row["file"], name, path, None))
                document.undo()
        for (file, name, _, size), world in zip(files, worlds([entry[2] for entry in files], tmp_path), strict=True):
            if name is None:
                original, vertices = world, world[0]["vertices"]
                if len(vertices) and size != pytest.approx(np.ptp(vertices, axis=0), abs=1e-6 * max(size)):
                    mismeasured.append(file)
            elif (error := error_between(original, world)) > 1e-6:
                wrong.append((file, name, error))
    print(f"{with_geometry=}, {refused=}, {wrong=}, {mismeasured=}")
    assert len(wrong) <= 3 and all(error < TOLERANCE for _, _, error in wrong), wrong
    assert max(refused["axes"], refused["unit"]) <= 0.035 * with_geometry, refused
    assert len(mismeasured) <= 0.01 * with_geometry, mismeasured


def test_every_suggestion_can_be_taken_and_is_then_gone(corpus):
    taken = 0
    for row in corpus:
        if row["status"] == "ok" and int(row["version"]) >= 6100:
            document = load(row["path"])
            for suggestion in measure(document).suggestions:
                assert {"bake": bake, "fix": fix}[suggestion.tool](document, **suggestion.options), row["file"]
                assert suggestion not in measure(document).suggestions, row["file"]
                taken += 1
    assert taken > 100
