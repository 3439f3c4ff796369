"""Real files: their takes, merged into a still copy that differs from them, move it as before in the eyes of ufbx."""

import contextlib
from collections import Counter

import numpy as np
from worlds import drop_dormant_rotations, error_between, worlds

import fbx_raw
from fbx_raw import FbxError, dumps, load, loads

STEP = 6
LARGEST_BYTES = 3_000_000


def reoriented(document):
    """Other pre-rotations, post-rotations, orders and poses. Only bones turn as in the clip without being animated."""
    random = np.random.default_rng(1)
    for model in document.scene.models:
        if model.is_bone:
            angles = random.uniform(-90, 90, (3, 3))
            model.props.update(zip(("PreRotation", "PostRotation", "Lcl Rotation"), angles, strict=True))
            model.props.update(RotationActive=1, RotationOrder=random.integers(6))


VARIANTS = {
    "same": lambda document: None,
    "other axes and unit": lambda document: fbx_raw.bake(document, up="X", front="Y", unit="in"),
    "reoriented": reoriented,
}


def is_keyed(take):
    return any(curve.ticks.size for layer in take.layers for track in layer.tracks for _, curve, _ in track.channels)


def results(rows, folder):
    """The file, the variant, and the error or the refusal."""
    for row in rows:
        clip = load(row["path"])
        if not (names := [take.name for take in clip.scene.takes if is_keyed(take)][:2]):
            continue
        fbx_raw.takes(clip, keep=names)
        drop_dormant_rotations(clip.scene)
        clip.save(folder / "clip.fbx")
        paths = {}
        for variant, change in VARIANTS.items():
            fbx_raw.takes(hero := load(folder / "clip.fbx"), drop="*")
            with contextlib.suppress(FbxError):
                if variant == "reoriented" and not any(model.is_bone for model in hero.scene.models):
                    continue
                change(hero := loads(dumps(hero)))
                try:
                    fbx_raw.merge(hero, from_=clip)
                except FbxError as error:
                    yield row["file"], variant, error.cause
                    continue
                hero.save(paths.setdefault(variant, folder / f"{variant}.fbx"))
        wanted, *found = worlds([folder / "clip.fbx", *paths.values()], folder)
        for variant, moments in zip(paths, found, strict=True):
            yield row["file"], variant, error_between(*(places(one) for one in (wanted, moments)))


def places(moments):
    return [{name: moment[name] for name in ("vertices", "others")} for moment in moments[1:]]


def test_merged_takes_move_a_character_as_their_clip_does(corpus, tmp_path):
    rows = [row for row in corpus if row["status"] == "ok" and int(row["version"]) >= 7000]
    rows = [row for row in rows if row["path"].stat().st_size < LARGEST_BYTES][::STEP]
    found = list(results(rows, tmp_path))
    assert not [entry for entry in found if isinstance(entry[2], str) or not entry[2] <= 1e-4]
    assert min(Counter(variant for _, variant, _ in found).values()) > 3
