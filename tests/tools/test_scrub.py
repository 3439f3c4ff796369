"""What scrubbing takes out of texts and images, and that the rest stays readable."""

import json
import random
import struct
import zlib

import builder
import pytest
import robot
from engines import imported_by
from robot import checker_png
from scene_writer import Scene
from studio import USER, studio
from test_texture_files import painted

from fbx_raw import dumps, loads, scrub, textures
from fbx_raw.codec.ascii.comments import is_taken_for_binary
from fbx_raw.codec.stamps import USUAL_CREATION_TIME
from fbx_raw.scene.media.formats import without_metadata
from fbx_raw.tools.scrub.private_text import holds_paths, without_paths

FOLDERS = [
    "C:\\art\\jdoe\\hero",
    "C:\\Users\\jdoe",
    "C:\\Users\\jdoe, J (work)\\My Things",
    "\\\\nas\\jdoe\\hero",
    "\\\\?\\UNC\\nas\\jdoe\\hero",
    "\\\\?\\C:\\jdoe\\hero",
    "/run/media/jdoe/USB/proj",
    "/root/jdoe/proj",
    "/home/jdoe.smith",
    "file:///C:/jdoe/proj",
]
FRAMES = [
    "{}",
    "src={}, collider=box, mass=20",
    "src={} collider=box/sphere",
    "src={},mass=20",
    "src={}&cr;&lf;mass=20",
    "src: {}, ratio: 1/2",
    "{}\tbox",
    "({}) is old",
    "['{}', 'box']",
    "made in {} by hand",
    "It is in {}. Ask first",
    "{0}, {0}",
    "{}, ratio 1/2, more",
    "{} 1/2 and 3/4",
]


@pytest.mark.parametrize("frame", FRAMES)
def test_a_path_goes_and_the_text_around_it_stays(frame):
    for folder in FOLDERS:
        assert without_paths(frame.format(folder)) == frame.format("")
        assert without_paths(frame.format(f"{folder}/a b (2).png")) == frame.format("a b (2).png")


@pytest.mark.parametrize("escapes_slashes", [False, True])
@pytest.mark.parametrize("levels", [1, 2])
def test_json_stays_json(levels, escapes_slashes):
    def written(file, folder):
        value = {"file": file, "folder": folder, "note": f"é\n{file}\nnext", "mass": 20}
        for _ in range(levels):
            value = json.dumps(value).replace("/", "\\/" if escapes_slashes else "/")
        return value

    def read(text):
        return read(json.loads(text)) if isinstance(text, str) else text

    for folder in FOLDERS:
        assert read(without_paths(written(f"{folder}/a.png", folder + "\\"))) == read(written("a.png", ""))


@pytest.mark.parametrize("text", ["\\/home\\/jdoe\\/a.png", "\\\\\\\\nas\\\\jdoe\\\\a.png", "C:\\\\jdoe\\\\a.png"])
def test_an_escaped_path_is_found_without_its_quotes(text):
    assert without_paths(text) == "a.png"


@pytest.mark.parametrize("text", ["/root/world/geo/Body", "/root/_materials/Paint", '{"a": "b\\nc\\/d"}'])
def test_what_is_no_path_stays(text):
    assert without_paths(text) == text


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("D:\\work\\john.doe", ""),
        ("out=/mnt/art/Zoë.Müller, lod=2", "out=, lod=2"),
        ("D:\\work\\hero.spp", "hero.spp"),
        ("D:\\work\\hero_v2.xyz", "hero_v2.xyz"),
        ("src=C%3A%5CUsers%5Cjdoe%5Cmy%20hero.png&lod=2", "src=my%20hero.png&lod=2"),
        ("file%3a%2f%2f%2fhome%2fjdoe%2fa.png", "a.png"),
        ("50%2F50 and https://example.org/a%2Fb", "50%2F50 and https://example.org/a%2Fb"),
    ],
)
def test_a_dotted_folder_and_an_encoded_path_give_nobody_away(text, clean):
    document = loads(builder.to_binary(builder.scene()))
    document.scene.models[0].props["Source"] = text
    scrub(document := loads(dumps(document)))
    assert document.scene.models[0].props["Source"] == clean


@pytest.mark.parametrize("words", [" lod 0/1 speed 5", " lod 0/1/2", ", 1/2 size", " (1/2)"])
def test_a_ratio_after_a_file_of_any_kind_stays(words):
    for folder in FOLDERS:
        assert without_paths(f"src={folder}\\hero.ztl{words}") == f"src=hero.ztl{words}"


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("C:\\jdoe\\hero.ztl as box/sphere here", "hero.ztl as box/sphere here"),
        ("C:\\jdoe\\hero, left and/or right", ", left and/or right"),
        ("C:\\art\\shot 1/2 final\\jdoe\\a.png", "a.png"),
        ("/mnt/shot 1/2/jdoe", ""),
        ("C:\\art\\v1.old by jdoe/a.png", "a.png"),
        ("C:\\Users\\doe, john/art", ""),
        ("C:\\Users\\john.doe lod 0/1", " 0/1"),
    ],
)
def test_a_slash_belongs_to_the_words_only_where_the_path_has_ended(text, clean):
    assert without_paths(text) == clean


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("/root/pelvis/spine_01", None),
        ("aim=/root/pelvis, up=/root/Bip01 Spine/hand.left", None),
        ('{"bone": "\\/root\\/pelvis\\/spine_01"}', None),
        ("/root/pelvis is in C:\\Users\\jdoe\\a.png", "/root/pelvis is in a.png"),
        ("/root/pelvis /root/jdoe/art", "/root/pelvis "),
        ("/root/pelvis/jdoe/a.png", "a.png"),
    ],
)
def test_a_bones_path_is_no_home_folder(text, clean):
    scene = Scene()
    for name in "pelvis", "Bip01 Spine":
        scene.add("Model", name, "LimbNode", 0, builder.leaf("Note", "S", text))
    scrub(document := scene.document())
    assert document.find("**/Note").values == [clean or text]


def test_paths_inside_other_files_are_noticed():
    assert all(map(holds_paths, [b"/root/jdoe/a", b"C:\\\\Users\\\\jdoe", b"\\/home\\/jdoe"]))


def segment(kind, data):
    return struct.pack(">BBH", 0xFF, kind, len(data) + 2) + data


def jpeg(*extras):
    scan = segment(0xDA, b"head") + b"\1\xff\0\xff\xd0\2"
    colors = segment(0xE0, b"JFIF\0") + segment(0xE2, b"ICC_PROFILE\0") + segment(0xEE, b"Adobe")
    return b"".join([b"\xff\xd8", colors, *extras, segment(0xDB, b"\xff\xd9"), scan, *extras, scan, b"\xff\xd9"])


def test_an_image_keeps_its_first_picture_alone():
    thumbnail = segment(0xE1, b"Exif\0\0jdoe" + jpeg())
    tagged = jpeg(thumbnail, segment(0xE2, b"MPF\0"), segment(0xEB, b"jdoe"), segment(0xFE, b"jdoe"))
    assert without_metadata(tagged + jpeg(thumbnail) + b"jdoe") == jpeg()
    assert without_metadata(checker_png() + b"jdoe" * 9) == checker_png()
    assert without_metadata(jpeg()[:-3]) == jpeg()[:-3]
    assert all(b"jdoe" not in without_metadata(tagged[:length]) for length in range(len(tagged)))


def commented_texts(count):
    """Their first characters lie at many different places once the comments have gone."""
    blocks = [node for node in painted(["a.png"]) if node.children]  # three.js reads no other at the top
    first, rest = builder.to_ascii(blocks).split(b"\n", 1)
    chance = random.Random(1)
    for length in range(count):
        start = chance.choice([b"", b"\xef\xbb\xbf"]) + chance.choice([b"", b"\n\n", b"; by jdoe\n"])
        text = start + first + b"\n; by jdoe\n;" + b"-" * length + b"\n" + rest
        yield text.replace(b"\n", chance.choice([b"\n", b"\r\n"]))


def test_three_js_reads_a_text_wherever_its_comments_were(tmp_path):
    paths = []
    for text in commented_texts(120):
        scrub(document := loads(text))
        data = dumps(document)
        assert b"jdoe" not in data and not is_taken_for_binary(data) and scrub(loads(data)) == []
        paths.append(tmp_path / f"{len(paths)}.fbx")
        paths[-1].write_bytes(data)
    assert [scene and scene.meshes for scene in imported_by("three", paths, tmp_path)] == [[3]] * len(paths)


def test_a_comment_takes_its_line_along():
    plain = builder.to_ascii(builder.scene())
    text = b"; by jdoe\r\n" + plain.replace(b"\n\tFBXVersion: 7400", b"\n\t; jdoe\n\tFBXVersion: 7400; jdoe")
    scrub(document := loads(text))
    assert dumps(document) == plain


def test_three_js_reads_a_text_whose_dates_have_become_shorter():
    stamp = b"FBXHeaderExtension:  {\n\tCreationTimeStamp:  {\n\t\tMonth: 12\n\t\tDay: 31\n\t}\n\tFBXVersion: 7400\n}\n"
    for length in range(150):
        scrub(document := loads(b";" + b"-" * length + b"\n" + stamp))
        assert not is_taken_for_binary(dumps(document))


def test_scrubbing(hero):
    hero.find("Objects/Model[Body]").add("Note", [f"see /home/{USER}/notes/todo.txt"])
    assert scrub(hero) and hero.keeps_backups_apart
    data = dumps(hero)
    assert USER.encode() not in data and b"2020" not in data and b"see todo.txt" in data
    assert [texture.path for texture in textures(hero)] == ["maps\\skin.png", "maps\\bumps.png"]
    assert scrub(hero) == [] and scrub(loads(data)) == []


def test_scrubbing_reaches_comments_and_can_be_undone():
    text = f"; made by {USER}\r\n".encode() + builder.to_ascii(builder.scene()).replace(b"hi", b"a;b")
    document = loads(text)
    scrub(document)
    assert USER.encode() not in dumps(document) and dumps(document).endswith(text.split(b"\n", 2)[2])
    document.undo()
    assert dumps(document) == text


def test_scrubbing_reaches_the_second_list_and_both_footers():
    nodes = studio(6100)
    second = [*nodes[1:4], builder.block("Summary", nodes[5].children[-2])]
    data = builder.to_binary(nodes, 6100, second_list=second).replace(builder.FOOTER_ID, bytes(range(16)))
    document = loads(data)
    scrub(document)
    assert USER.encode() not in dumps(document) and dumps(document).count(builder.FOOTER_ID) == 2
    assert [node.values for node in document.find_all("CreationTime")] == [[USUAL_CREATION_TIME]] * 2


def test_scrubbing_reaches_an_embedded_images_text(hero):
    chunk, png = b"tEXtAuthor\0" + USER.encode(), robot.checker_png()
    tagged = png[:33] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]
    hero.find("**/Content").values[0] = tagged
    scrub(hero)
    assert hero.find("**/Content").values == [png]


def test_scrubbing_reaches_a_blob_and_keeps_its_length_true(doc):
    graph = b"texture=D:/work/a.png\n"
    blob = doc.find("Objects/Model/Properties70").add("P", ["Graph", "Blob", "", "", len(graph)])
    blob.add("BinaryData", [graph])
    scrub(doc)
    assert (blob.values[4], blob.children[0].values) == (14, [b"texture=a.png\n"])


@pytest.mark.parametrize(
    "text",
    [
        "/World/geo/Body",
        "props/home/chair",
        "https://example.com/home/a/index.html, by us",
        "a /2 + b/3;",
        "Wood /Oak/Dark",
        "ab/" * 50_000,
    ],
    ids=lambda text: text[:20],
)
def test_scrubbing_leaves_what_is_no_machines_path(text):
    assert without_paths(text) == text


@pytest.mark.parametrize(
    "path",
    [
        "..\\users\\me\\a.png",
        "Users\\me\\a.png",
        "..\\..\\me\\a.png",
        "d://work/me/a.png",
        "/Volumes/me/a.png",
        "smb://nas/me/a.png",
        "//nas/me/a.png",
        "/jobs/me too/a.png",
        "~/me/a.png",
    ],
)
@pytest.mark.parametrize("frame", ["{}", "file='{}'", "b.png;{}", "({})"])
def test_scrubbing_finds_a_path_however_it_is_set_off(path, frame):
    assert without_paths(frame.format(path)) == frame.format("a.png")


@pytest.mark.parametrize("folder", ["../Wood", "tex", "Textures/Home"])
def test_a_texture_that_was_found_is_found_after_scrubbing(hero, folder):
    file = (hero.path.parent / folder / "bumps.png").resolve()
    file.parent.mkdir(parents=True)
    file.write_bytes(b"image")
    for node in list(hero.search("bumps.png")):
        node.values[-1] = str(file)
    scrub(hero)
    assert (textures(hero)[1].path, textures(hero)[1].file) == (f"{folder}/bumps.png", file)


@pytest.mark.parametrize("shorten", [scrub, lambda document: textures(document, relative=True)])
def test_shortening_paths_never_makes_two_images_one(hero, shorten):
    for name in "skin", "bumps":
        for node in list(hero.search(f"{name}.png")):
            node.values[-1] = f"Q:/Users/{name}/a.png"
    shorten(hero)
    assert [(entry.path, entry.status) for entry in textures(hero)] == [("a.1.png", "embedded"), ("a.png", "missing")]
