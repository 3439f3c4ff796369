"""Listing, renaming, dropping and splitting takes, and takes in recipes."""

import gc

import builder
import pytest
from builder import N, block, leaf
from consistency import assert_in_step, object_names
from puppet import keys, whole_file
from robot import SECOND

from fbx_raw import FbxError, apply, dumps, load, loads, takes
from fbx_raw.cli import main
from fbx_raw.tools.apply import Recipe
from fbx_raw.tools.takes import splitting, take_line
from fbx_raw.tree.document import Document


def clips(count=1, span=(0, 1), keyed=(0, 1), version=7400, curves=1):
    """One model, with takes that state `span` and have keys over `keyed`, in seconds."""
    ticks = [seconds * SECOND for seconds in span]
    entries = [N("Take", "S", (f"T{number}",), [leaf("LocalTime", "LL", *ticks)]) for number in range(count)]
    if version < 7000:
        key = leaf("Key", "LDCLDC", keyed[0] * SECOND, 0.0, "L", keyed[1] * SECOND, 100.0, "L")
        for entry in entries:
            entry.children.append(
                N("Model", "O", ("Model::Sail",), [N("Channel", "S", ("Visibility",), [leaf("KeyCount", "I", 2), key])])
            )
        return whole_file([N("Model", "OS", ("Model::Sail", "Null"), [])], [], version, entries)
    objects, links = [], []

    def add(kind, name, parent, *children):
        objects.append(N(kind, "LOS", (len(objects) + 1, name, ""), list(children)))
        if parent is not None:
            links.append(leaf("C", "SLL", "OO", len(objects), parent))
        return len(objects)

    sail = add("Model", "Model::Sail", 0)
    stated = [builder.prop(name, "KTime", "L", at) for name, at in zip(("LocalStart", "LocalStop"), ticks, strict=True)]
    for number in range(count):
        stack = add("AnimationStack", f"AnimStack::T{number}", None, block("Properties70", *stated))
        layer = add("AnimationLayer", "AnimLayer::Base", stack)
        for _ in range(curves):
            node = add("AnimationCurveNode", "AnimCurveNode::T", layer)
            links.append(leaf("C", "SLLS", "OP", node, sail, "Lcl Translation"))
            links.append(
                leaf("C", "SLLS", "OP", add("AnimationCurve", "AnimCurve::", None, *keys(*keyed)), node, "d|X")
            )
    return whole_file(objects, links, version, entries)


def names(document):
    return [take.name for take in takes(document)]


@pytest.mark.parametrize("version", [7400, 6100])
@pytest.mark.parametrize(
    ("span", "keyed", "line"),
    [
        ((0, 1), (0, 1), "24 frames (1 s)"),
        ((5, 6), (5, 6), "24 frames (1 s), starts at frame 120 (5 s)"),
        ((0, 0), (0, 2), "keys span 48 frames (2 s), but the file states no length"),
        ((0, 0), (1, 3), "keys span 48 frames (2 s), but the file states no length, starts at frame 24 (1 s)"),
        ((0, 0), (0, 0), "0 frames (0 s)"),
    ],
)
def test_a_late_start_and_the_span_of_the_keys_are_shown(write, version, span, keyed, line):
    (take,) = takes(loads(write(clips(1, span, keyed, version), version)))
    assert take_line(take) == f"T0: {line}, 2 keys"
    assert (take.start_seconds, take.seconds) == (keyed[0], keyed[1] - keyed[0])


@pytest.mark.parametrize("version", [7400, 6100])
def test_each_clip_is_the_file_with_its_other_takes_dropped(write, version, tmp_path):
    document = loads(write(clips(7, version=version), version))
    assert takes(document, split=tmp_path) == [] and len(list(tmp_path.iterdir())) == 7
    for name in names(document):
        alone = document.copy()
        takes(alone, keep=name)
        alone.find("Takes/Current").values[0] = name
        assert (tmp_path / f"take@{name}.fbx").read_bytes() == dumps(alone)


def test_splitting_neither_reads_the_whole_file_for_each_clip_nor_keeps_its_copies(tmp_path, monkeypatch):
    data, sizes, alive = builder.to_binary(clips(64, curves=4)), [], []

    def watched(document):
        part = dumps(document)
        sizes.append(len(part))
        if len(sizes) % 40 == 0:
            alive.append(sum(isinstance(thing, Document) for thing in gc.get_objects()))
        return part

    monkeypatch.setattr(splitting, "dumps", watched)
    gc.disable()  # as on the command line
    try:
        takes(loads(data), split=tmp_path)
    finally:
        gc.enable()
    assert len(data) < sum(sizes) < 10 * len(data) and len(alive) > 1 and alive[-1] <= alive[0]


@pytest.mark.parametrize("in_recipe", [False, True])
@pytest.mark.parametrize("backup", [False, True])
def test_a_file_that_a_clip_replaces_is_backed_up_unless_that_is_declined(tmp_path, in_recipe, backup):
    source, folder, recipe = tmp_path / "a.fbx", tmp_path / "clips", tmp_path / "split.toml"
    source.write_bytes(builder.to_binary(clips()))
    folder.mkdir()
    (folder / "a@T0.fbx").write_bytes(b"older")
    recipe.write_bytes(b'version = 1\nstep = [{command = "takes", split = "clips"}]')
    command = ["apply", str(recipe)] if in_recipe else ["takes", "--split", str(folder)]
    assert main([*command, str(source), *["--no-backup"] * (not backup)]) == 0
    assert sorted(path.name for path in folder.iterdir()) == ["a@T0.fbx", *["a@T0.fbx~"] * backup]
    assert names(load(folder / "a@T0.fbx")) == ["T0"]


def test_a_dry_split_says_what_the_real_one_does(hero, tmp_path):
    dry = takes(hero, split=tmp_path / "clips", dry_run=True).notes
    assert not (tmp_path / "clips").exists()
    assert [note.replace("would write", "wrote") for note in dry] == takes(hero, split=tmp_path / "clips").notes
    for dry_run in True, False:
        with pytest.raises(FbxError, match="need a folder"):
            takes(hero, split=hero.path / "clips", dry_run=dry_run)


def test_a_recipe_that_fails_leaves_no_clips(hero, tmp_path):
    with pytest.raises(FbxError, match="step 2"):
        apply(hero, Recipe([("takes", {"split": tmp_path / "clips"}), ("takes", {"drop": "Absent"})]))
    assert not (tmp_path / "clips").exists()


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({"drop": ["T1", "Absent"]}, ["T0", "T2"]),
        ({"keep": ["Absent", "T1"]}, ["T1"]),
        ({"keep": "Absent", "drop": "T0"}, ["T1", "T2"]),
        ({"keep": "Absent", "rename": ["*", "New"]}, ["T0", "T1", "T2"]),
        ({"drop": "T0", "rename": ["Absent", "New"]}, ["T1", "T2"]),
        ({"drop": "Absent", "rename": ["T0", "New"]}, ["New", "T1", "T2"]),
    ],
)
def test_an_optional_step_passes_over_only_the_names_that_match_nothing(options, left):
    document = loads(builder.to_binary(clips(3)))
    with pytest.raises(FbxError, match="no take matches `Absent`"):
        apply(document, Recipe([("takes", options)]))
    apply(document, Recipe([("takes", options | {"optional": True})]))
    assert names(document) == left


def listed(document):
    return [(take.name, take.seconds, take.frames, take.is_active) for take in takes(document)]


def test_takes_are_listed_renamed_and_dropped_in_step(hero):
    assert listed(hero) == [("Walk", 1, 24, True), ("mixamo.com", 2, 48, False)]
    with pytest.raises(FbxError, match="two takes"):
        takes(hero, rename=("*", "{file}"))
    with pytest.raises(FbxError, match="no take matches `Run`; it has `Walk`"):
        takes(hero, keep="Run")
    takes(hero, drop="W*", rename=("mixamo.com", "{file}"))
    assert listed(hero) == [("héro", 2, 48, True)] and b"Walk" not in dumps(hero)
    assert object_names(hero, "Animation*") == (["héro", "2", "2", "2"] if hero.version >= 7000 else [])
    assert_in_step(hero)


def test_splitting(hero, tmp_path):
    takes(hero, rename=("Walk", "../a|b"), split=tmp_path / "clips")
    parts = {path.name: listed(load(path)) for path in (tmp_path / "clips").iterdir()}
    assert parts == {"héro@.._a_b.fbx": [("../a|b", 1, 24, True)], "héro@mixamo.com.fbx": [("mixamo.com", 2, 48, True)]}
    assert len(takes(hero)) == 2
