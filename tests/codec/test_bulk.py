"""Reading and converting through an index gives exactly what reading node by node does."""

import random
from functools import partial

import numpy as np
import pytest
from builder import N, block, header, leaf, prop, settings, to_ascii, to_binary
from bulk import READINGS, assert_same_either_way, bulk_everywhere, kernels_counted, nothing_in_bulk, reading
from studio import studio

import fbx_raw
from fbx_raw.codec.bulk import repeats
from fbx_raw.scene.titles import Titles
from fbx_raw.view.jobs import Job


def crowd(count=60):
    rng = np.random.default_rng(1)

    def model(number):
        place = prop("Lcl Translation", "Lcl Translation", "DDD", *rng.normal(size=2).tolist(), float(number))
        parts = [leaf("Version", "I", 200 + number), block("Properties70", place, prop("100%", "int", "I", -number))]
        return N(
            "Model",
            "LOS",
            (1000 + number * 7**number % 10**18, f"Model::Thing é%s&{number}"[: 20 + number % 9], "Null"),
            parts,
        )

    def curve(number):
        size = 3 + number % 2 * 300
        arrays = [
            leaf("KeyTime", "l", np.arange(size) * 10**12),
            leaf("KeyValueFloat", "f", rng.normal(size=size).astype("f4")),
            leaf("KeyAttrDataFloat", "f", [number, 0, 0.5, 0]),
            leaf("KeyAttrRefCount", "i", [1_234_567] * (number == 70) + [number]),
            leaf("Mystery", "ID", number, 0.5),
        ]
        return N("AnimationCurve", "LOS", (number, "AnimCurve::", ""), arrays)

    video = N(
        "Video",
        "LOS",
        (10**6, "Video::a", "Clip"),
        [leaf("Content", "R", bytes(range(200))), leaf("Note", "S", "a\nb")],
    )
    objects = [*map(model, range(1, count)), *map(curve, range(count, 2 * count)), video]
    links = [leaf("C", "SLLS", "OP", number, number // 2, "d|" + "XYZ"[number % 3]) for number in range(2 * count)]
    return [*header(), settings(), block("Objects", *objects), block("Connections", *links)]


FILES = {
    "binary": to_binary(crowd()),
    "64-bit": to_binary(crowd(), 7500),
    "big-endian": to_binary(crowd(), order=">"),
    "ascii": to_ascii(crowd()),
    "crlf": to_ascii(crowd()).replace(b"\n", b"\r\n"),
    "spaces": to_ascii(crowd()).replace(b"\t", b"  ").replace(b"\n", b" ; a { comment\n\n").replace(b",", b" , "),
    "broken lines": to_ascii(crowd()).replace(b'"OP", ', b'"OP",\n').replace(b"&lf;", b"\nKey: {\n"),
    "studio": to_binary(studio()),
    "studio ascii": to_ascii(studio()),
}


@pytest.mark.parametrize("name", FILES)
def test_an_index_reads_and_converts_as_the_plain_reader_does(name):
    assert_same_either_way(FILES[name])


@pytest.mark.parametrize("name", [name for name in FILES if "studio" not in name])
@pytest.mark.parametrize("job", [reading, fbx_raw.check, partial(fbx_raw.dumps, encoding="json")])
def test_each_kernel_has_its_part_in_the_one_way_and_none_in_the_other(name, job):
    with bulk_everywhere(), kernels_counted() as in_bulk:
        job(fbx_raw.loads(FILES[name]))
    with nothing_in_bulk(), kernels_counted() as one_by_one:
        job(fbx_raw.loads(FILES[name]))
    assert in_bulk["indexed"] > 700 and in_bulk["repeats"] > 40 and in_bulk["alike values"] > 100, in_bulk
    # Text with comments among its numbers is left to the plain reader.
    assert in_bulk["alike arrays"] > 50 or name == "spaces", in_bulk
    assert not +one_by_one


def test_a_large_file_is_read_in_bulk_without_being_told_to(write):
    with kernels_counted() as counts:
        fbx_raw.loads(write(crowd(600))).preload()
    assert min(counts[kernel] for kernel in ("indexed", "repeats", "alike values", "alike arrays")) > 400, counts


@pytest.mark.parametrize("name", ["binary", "ascii"])
def test_damage_is_met_either_way(name):
    rng, data = random.Random(3), to_binary(crowd(8)) if name == "binary" else to_ascii(crowd(8))
    refusals = 0
    for _ in range(80):
        at = rng.randrange(data.index(b"Objects"), len(data))
        filler = rng.choice(
            [b"\0", b"\1", b"\xff"] if name == "binary" else [b"", *(bytes([c]) for c in b'\n,;:"{}*e-. 7')]
        )
        damaged = data[:at] + filler + data[at + 1 :]
        refusals += "reading" in assert_same_either_way(damaged, converts=False, may_refuse=READINGS)
    assert 0 < refusals < 70


@pytest.mark.parametrize("name", ["binary", "ascii"])
def test_nodes_and_edits_from_before_the_index_stay(name):
    def edited(document):
        held = document.find("Objects/Model[#3]/Properties70/P")
        held.values[4] = 9.5
        held.parent.add("Extra", [1])
        document.find("Objects/Model[#4]").remove()
        document.find("Objects/Model[#5]/Version").name = "Edition"
        assert held in list(document.walk())
        return reading(document), fbx_raw.dumps(document)

    with bulk_everywhere():
        in_bulk = edited(fbx_raw.loads(FILES[name]))
    with nothing_in_bulk():
        assert in_bulk == edited(fbx_raw.loads(FILES[name]))


def test_a_walk_follows_the_edits_made_on_the_way():
    def names_met():
        met = []
        for node in fbx_raw.loads(FILES["binary"]).walk():
            met.append(node.name)
            if node.name == "Model":
                node.find("Properties70/P").remove()
                node.add("Tag")
            elif node.name == "KeyTime":
                node.parent.find("Mystery").name = "Solved"
        return met

    with bulk_everywhere():
        in_bulk = names_met()
    with nothing_in_bulk():
        assert in_bulk == names_met()
    assert {"Tag", "Solved"} <= set(in_bulk)


def test_only_equal_stretches_are_taken_for_equal():
    rng = np.random.default_rng(2)
    data = bytes(rng.integers(0, 2, 5000, np.uint8))
    starts, lengths, kinds = rng.integers(0, 4900, 20_000), rng.integers(1, 20, 20_000), rng.integers(0, 2, 20_000)
    firsts = repeats.first_equals(data, starts, lengths, kinds)
    texts = [(data[start : start + length], kind) for start, length, kind in zip(starts, lengths, kinds, strict=True)]
    assert [texts[first] for first in firsts] == texts
    assert (firsts[firsts] == firsts).all()
    assert len(set(firsts)) < 1.1 * len(set(texts))


@pytest.mark.parametrize("name", ["binary", "ascii"])
@pytest.mark.parametrize(
    ("path", "value", "code"),
    [
        ("Objects/Model[#7]/*/P[Lcl Translation]", "0,inf,0", "not-finite"),
        ("Objects/AnimationCurve[#4]/KeyValueFloat", "0,nan,0", "not-finite"),
        ("Objects/AnimationCurve[#4]/KeyTime", "3,2,1", "key-order"),
    ],
)
def test_one_fault_among_many_alike_is_found(name, path, value, code):
    document = fbx_raw.loads(FILES[name])
    fbx_raw.set_value(document, path, value)
    with bulk_everywhere():
        findings = fbx_raw.check(fbx_raw.loads(fbx_raw.dumps(document)), notes=True)
        found = [one.place for entry in findings if entry.code == code for one in entry.occurrences]
    assert found == [document.find(path).path]


@pytest.mark.parametrize("name", FILES)
def test_overwriting_numbers_gives_what_drafts_give(name, monkeypatch):
    rng, document = random.Random(4), fbx_raw.loads(FILES[name])
    for node in list(document.walk()):
        if node.exists and node.types[-1:] in ("I", "L", "D") and rng.random() < 0.3:
            node.values[-1] = rng.choice([0.1, -0.0, 3, 1e300] if node.types[-1] == "D" else [0, -5, 123456])
        if node.exists and node.parent and rng.random() < 0.05:
            rng.choice([node.remove, lambda node=node: node.parent.add("Tag", ["x"], index=0)])()
    overwritten = fbx_raw.dumps(document)
    monkeypatch.setattr(type(document._source), "overwrite", lambda *_: None)
    assert overwritten == fbx_raw.dumps(document)


@pytest.mark.parametrize("name", ["binary", "ascii"])
@pytest.mark.parametrize("seed", range(8))
def test_edits_to_walked_nodes_are_all_saved(name, seed):
    def saved():
        rng, document = random.Random(seed), fbx_raw.loads(FILES[name])
        nodes = list(document.walk())
        start = rng.randrange(40, len(nodes) - 30)
        for node in rng.sample(nodes[start : start + 30], 12):
            if node.exists and node.types[-1:] == "S":
                node.values[-1] = "edited"
            elif node.exists:
                node.name = rng.choice(["Edited", node.name]) if node.name == "P" else node.name
                rng.choice([node.remove, document.undo, str])()
        return fbx_raw.dumps(document), fbx_raw.dumps(document, encoding="json")

    with bulk_everywhere():
        in_bulk = saved()
    with nothing_in_bulk():
        assert in_bulk == saved()


@pytest.mark.parametrize("name", ["binary", "ascii"])
def test_an_edit_below_an_edited_node_is_saved(name):
    with bulk_everywhere():
        document = fbx_raw.loads(FILES[name])
        entry = next(node for node in list(document.walk()) if node.name == "P" and node.values[0] == "100%")
        entry.parent.parent.values[1] = "Model::Renamed"
        entry.values[0] = "Edited"
        assert fbx_raw.loads(fbx_raw.dumps(document)).find("Objects/Model[Renamed]/*/P[Edited]")


def test_a_record_has_one_node_though_its_section_is_indexed_during_a_pause(write):
    holder = N("Pose", "LOS", (1, "Pose::Rest", ""), [leaf("Version", "I", number) for number in range(600)])
    with bulk_everywhere():
        document = fbx_raw.loads(write([*header(), block("Objects", holder)]))
        pose = document.find("Objects/Pose")
        job = Job("", lambda: pose.children)
        job.advance(0)
        assert not job.is_over
        walked = list(document.walk())
        while not job.is_over:
            job.advance(1)
    assert job.result == walked[-600:] == pose.children


def test_a_real_in_one_array_rounds_no_integer_in_another():
    times = [f"KeyTime: *2 {{\na: {number},{2**53 + 1 if number else 0.0}\n}}\n" for number in range(30)]
    with bulk_everywhere():
        document = fbx_raw.loads(f"; FBX 7.4.0\nCurves: {{\n{''.join(times)}}}\n".encode())
        document.preload()
    assert document.find("Curves/KeyTime[#9]").values[0].tolist() == [9, 2**53 + 1]


def test_damage_is_met_in_a_repeat_of_a_removed_record():
    with bulk_everywhere():
        document = fbx_raw.loads(b"; FBX 7.4.0\nMeshes: {\n" + b"    Edges: *3 {\na: 1,2\n}\n" * 4 + b"}\n")
        document.find("Meshes/Edges").remove()
        with pytest.raises(fbx_raw.FbxError, match="declares 3"):
            document.preload()


def test_text_of_mostly_empty_lines_gets_no_index():
    source = fbx_raw.loads(b"; FBX 7.4.0\nObjects: {\nA: 1" + b"\n" * 200_000 + b"}\n")._source
    assert source.index(source.top_level[0]) is None


def test_a_job_that_pauses_in_a_cached_property_holds_up_no_other():
    many = [N("Model", "LOS", (number, "Model::A", ""), []) for number in range(1, 600)]
    titles = Titles(fbx_raw.loads(to_binary([block("Objects", *many)])).scene)
    paused = Job("", lambda: titles.names)
    paused.advance(0)
    assert not paused.is_over
    assert len(titles.names) == len(many)
    paused.advance(1)
