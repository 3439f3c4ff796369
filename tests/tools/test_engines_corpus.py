"""What each editing tool makes of real files, judged by the Autodesk SDK, three.js and Godot.

The SDK takes half a second a file, so one file in FBX_RAW_SPREAD is used. Set it to 1 for all of them.
"""

import hashlib
import os
import re
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from engines import imported_by
from test_editing_corpus import embed

import fbx_raw
from fbx_raw import FbxError, dumps, load

SPREAD = int(os.environ.get("FBX_RAW_SPREAD", 12))


def first_properties(document):
    return document.find("Objects/Model/Properties*")


def add_property(document):
    text = 'P: "Tag", "KString", "", "U", "x"' if document.version >= 7000 else 'Property: "Tag", "KString", "U", "x"'
    return first_properties(document) and fbx_raw.add(document, first_properties(document).path, text)


def remove_what_shows_nothing(document):
    """The last material, and the last model that has no mesh and nothing below it, unless it is the only one."""
    shown = {node.values[0] for kind in ("Model", "Geometry") for node in document.find_all(f"Objects/{kind}")}
    holders = {link.values[2] for link in document.find_all("Connections/*") if link.values[1] in shown}
    leaves = [
        model
        for model in document.find_all("Objects/Model")[1:]
        if model.values[-1] in ("LimbNode", "Limb", "Null", "Light", "Camera") and model.values[0] not in holders
    ]
    for node in document.find_all("Objects/Material")[-1:] + leaves[-1:]:
        fbx_raw.remove(document, node.path)


def split(document):
    fbx_raw.takes(document, split=document.path.parent / "clips")
    return min((document.path.parent / "clips").iterdir()).read_bytes()


def apply(document):
    recipe = document.path.with_name("steps.toml")
    recipe.write_text(
        """version = 1
step = [
    {command = "repair"},
    {command = "rename", old = "^", new = "New_", regex = true, kind = "Model"},
    {command = "takes", drop = "*", optional = true},
    {command = "textures", relative = true},
    {command = "scrub"},
]"""
    )
    fbx_raw.apply(document, recipe)


def merge_a_faster_copy(document):
    fbx_raw.retime(clip := load(document.path), speed=2)
    fbx_raw.merge(document, from_=clip)


def dissolve_an_empty(document):
    for model in [model for model in document.scene.models if model.subclass == "Null" and model.children][:1]:
        fbx_raw.dissolve(document, model.node.path)


def extract_all_meshes(document):
    fbx_raw.extract(document, [model.node.path for model in document.scene.models if model.geometries])


TOOLS = {
    "set": lambda document: fbx_raw.set_value(document, "FBXHeaderExtension/Creator", "Another, longer " * 5),
    "add": add_property,
    "remove": remove_what_shows_nothing,
    "fix": lambda document: fbx_raw.fix(document, up="X", unit="in", fps=12.5),
    "bake": lambda document: fbx_raw.bake(document, preset="unreal"),
    "encoding": lambda document: fbx_raw.convert(document, to="ascii" if document.encoding == "binary" else "binary"),
    "version": lambda document: fbx_raw.convert(document, version=7400 if document.version > 7400 else 7700),
    "rename": lambda document: fbx_raw.rename(document, "$", "_new", regex=True),
    "takes": lambda document: fbx_raw.takes(document, rename=(fbx_raw.info(document).takes[:1] or ["*"]) + ["New"]),
    "split": split,
    "embed": embed,
    "unembed": lambda document: fbx_raw.textures(document, unembed=True, relative=True),
    "materials": lambda document: fbx_raw.materials(document, set=("opacity", 0.5), merge=document.scene.has_ids),
    "extract": extract_all_meshes,
    "scrub": fbx_raw.scrub,
    "repair": fbx_raw.repair,
    "apply": apply,
    "merge": merge_a_faster_copy,
    "retime": lambda document: fbx_raw.retime(document, trim=(2, 12.5), start=0, speed=0.8, resample=25),
    "cut": lambda document: fbx_raw.takes(document, cut=("Part", 2, 12)),
    "root-motion": lambda document: fbx_raw.root_motion(document, extract=True),
    "dissolve": dissolve_an_empty,
    "optimize": fbx_raw.optimize,
    "slim": lambda document: fbx_raw.optimize(
        document, tolerance="0.1mm", drop="tangents,colors,uv:2,cameras,lights,nulls"
    ),
    "rig": lambda document: fbx_raw.rig(document, drop_leaves=True, root="New Root", max_weights=4, bind_pose=True),
}
# These may move a mesh: by design, or since a bone or the animation that posed it goes.
MOVING = ("fix", "remove", "apply", "split", "retime")


def without_endless_takes(path):
    """The launchers sample each take 30 times a second, which for a take of days lasts minutes."""
    document = load(path)
    if endless := [take.name for take in fbx_raw.takes(document) if take.seconds > 3600]:
        fbx_raw.takes(document, drop=endless)
    return dumps(document)


@pytest.fixture(scope="module")
def edited(corpus, tmp_path_factory):
    """For each real file: its name, and by tool a copy that the tool has changed. The tool None changes nothing."""
    rows = sorted(
        (row for row in corpus if row["status"] == "ok"), key=lambda row: hashlib.sha256(row["file"].encode()).digest()
    )
    root, found, refusals = tmp_path_factory.mktemp("edited"), [], Counter()
    for number, row in enumerate(rows[::SPREAD]):
        copies, original = {}, without_endless_takes(row["path"])
        for tool in None, *TOOLS:
            path = root / f"{number}{tool}" / "model.fbx"
            path.parent.mkdir()
            path.write_bytes(original)
            try:
                result = tool and TOOLS[tool](document := load(path))
                data = original if tool is None else result if isinstance(result, bytes) else dumps(document)
            except FbxError:
                refusals[tool] += 1
                data = original
            if data != original or tool is None:
                path.write_bytes(data)
                copies[tool] = path
            else:
                shutil.rmtree(path.parent)
        found.append((row["file"], copies))
    print(f"{len(found)} files; refused or with nothing to work on: {dict(refusals)}")
    yield found
    shutil.rmtree(root)


def summaries(program, paths, folder):
    def of_part(part):
        with np.errstate(all="ignore"):
            return [seen and (seen.meshes, seen.box) for seen in imported_by(program, part, folder)]

    with ThreadPoolExecutor(2) as pool:
        parts = pool.map(of_part, [paths[start : start + 25] for start in range(0, len(paths), 25)])
        return dict(zip(paths, (summary for part in parts for summary in part), strict=True))


def is_same_shape(program, tool, before, after):
    """A file that showed nothing may gain meshes, as by `repair`."""
    if (program, tool) == ("sdk", "bake") and before:  # it splits bent and flat faces differently along other axes
        return len(before) == len(after) and abs(sum(before) - sum(after)) < 0.1 * sum(before)
    return before == after or not before


def is_place_comparable(program, tool, path):
    if program == "three":
        # It leaves the unit to its user. In text it takes a brace in a string for a block, and may then miss the axes.
        return tool != "bake" and not re.search(rb'\n\t+\w+: "[^"\n]*\{', path.read_bytes()[:5000])
    # The SDK's launcher reads faces of two corners as triangles, and so past their end.
    corners = (node.values[0] for node in load(path).find_all("Objects/*/PolygonVertexIndex") if node.values)
    return program != "sdk" or not any((np.diff(np.flatnonzero(ends < 0), prepend=-1) < 3).any() for ends in corners)


def has_moved(before, after):
    if before is None or after is None or not np.isfinite(before).all():
        return False
    return not np.allclose(before, after, rtol=0, atol=1e-3 * np.abs(before).max())


@pytest.mark.parametrize("program", ["three", "godot", "sdk"])
def test_each_result_loads_with_the_same_meshes_wherever_the_original_did(edited, program, tmp_path):
    originals = summaries(program, [copies[None] for _, copies in edited], tmp_path)
    results = [
        (name, tool, originals[copies[None]], path)
        for name, copies in edited
        for tool, path in copies.items()
        if tool and originals[copies[None]]
    ]
    seen = summaries(program, [path for *_, path in results], tmp_path)
    judged, wrong, moved = Counter(tool for _, tool, *_ in results), [], []
    for name, tool, (meshes, box), path in results:
        if seen[path] is None or not is_same_shape(program, tool, meshes, seen[path][0]):
            wrong.append((name, tool, meshes[:5], seen[path] and seen[path][0][:5]))
        elif tool not in MOVING and has_moved(box, seen[path][1]) and is_place_comparable(program, tool, path):
            moved.append((name, tool))
    loaded = sum(map(bool, originals.values()))
    print(f"{program} loads {loaded} of {len(edited)} originals; {len(results)} results: {dict(judged)}")
    print(*wrong, *moved, sep="\n")
    assert wrong == [] and moved == []
    assert loaded > len(edited) / 3 and judged.keys() == TOOLS.keys()
