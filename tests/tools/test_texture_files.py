"""Which image a texture means, where it is looked for, and what the Autodesk SDK makes of an embedded one."""

import itertools
import os
import stat
from pathlib import Path

import builder
import pytest
from builder import N, block, leaf
from engines import imported_by
from robot import checker_png
from studio import USER
from test_textures import give_path, put

from fbx_raw import FbxError, apply, check, dumps, load, loads, scrub, textures
from fbx_raw.scene.media import paths, textures_lost_at
from fbx_raw.tools.apply import Recipe
from fbx_raw.view.selection.payloads import export_array, save_bytes, suggested_name

WOOD, METAL = checker_png(8), checker_png(16)
SHORTENERS = {"scrub": scrub, "relative": lambda document, **where: textures(document, relative=True, **where)}


def painted(paths, version=7400, video="whole", contents=()):
    """A triangle for each path, with a texture. Its video is `whole`, `pathless`, `undefined` or `absent`."""
    is_old, objects, links = version < 7000, [], []
    holder = "Properties60" if is_old else "Properties70"

    def add(kind, name, subclass, parent, *children, slot=()):
        identity = name if is_old else len(objects) + 1
        head = ("OS", (name, subclass)) if is_old else ("LOS", (identity, name, subclass))
        objects.append(N(kind, *head, list(children)))
        ends = ("OP" if slot else "OO", identity, parent, *slot)
        links.append(leaf("Connect" if is_old else "C", ("SOO" if is_old else "SLL") + "S" * len(slot), *ends))
        return identity

    def element(kind, mapping, reference, data):
        how = leaf("MappingInformationType", "S", mapping), leaf("ReferenceInformationType", "S", reference)
        return N(f"LayerElement{kind}", "I", (0,), [leaf("Version", "I", 101), leaf("Name", "S", ""), *how, data])

    elements = [
        element("UV", "ByPolygonVertex", "Direct", leaf("UV", "d", [0, 0, 1, 0, 0, 1])),
        element("Material", "AllSame", "IndexToDirect", leaf("Materials", "i", [0])),
        *[element("Texture", "AllSame", "IndexToDirect", leaf("TextureId", "i", [0]))] * is_old,
    ]
    layer = [block("LayerElement", leaf("Type", "S", one.name), leaf("TypedIndex", "I", 0)) for one in elements]
    mesh = [leaf("Vertices", "d", [0, 0, 0, 1, 0, 0, 0, 1, 0]), leaf("PolygonVertexIndex", "i", [0, 1, -3])]
    mesh += [leaf("GeometryVersion", "I", 124), *elements, N("Layer", "I", (0,), [leaf("Version", "I", 100), *layer])]
    for number, (path, content) in enumerate(itertools.zip_longest(paths, contents)):
        root = "Model::Scene" if is_old else 0
        shown = block(holder, builder.prop("DefaultAttributeIndex", "int", "I", 0, version=version))
        model = add("Model", f"Model::m{number}", "Mesh", root, leaf("Version", "I", 232), shown, *mesh * is_old)
        if not is_old:
            add("Geometry", f"Geometry::g{number}", "Mesh", model, *mesh)
        shading = leaf("Version", "I", 102), leaf("ShadingModel", "S", "lambert")
        material = add("Material", f"Material::c{number}", "", model, *shading)
        relative = leaf("RelativeFilename", "S", path)
        texture = add(
            *("Texture", f"Texture::t{number}", "TextureVideoClip" if is_old else "", model if is_old else material),
            *(leaf("Type", "S", "TextureVideoClip"), leaf("Version", "I", 202), leaf("FileName", "S", path), relative),
            slot=() if is_old else ("DiffuseColor",),
        )
        if video != "absent":
            stated = [block(holder, builder.prop("Path", "KString", "S", path, version=version))]
            inside = [leaf("Type", "S", "Clip"), *stated * (video != "pathless"), leaf("Filename", "S", path), relative]
            held = [leaf("Content", "R", content)] if content else []
            add("Video", f"Video::v{number}", "Clip", texture, *inside, *held)
    defined = [node for node in objects if (node.name, video) != ("Video", "undefined")]
    return [
        *builder.header(version),
        *[builder.settings(version)] * (not is_old),
        builder.definitions(defined),
        block("Objects", *objects),
        block("Connections", *links),
    ]


def opened(folder, paths, version=7400, writer=builder.to_binary, **how):
    return load(put(folder / "hero.fbx", writer(painted(paths, version, **how), version)))


def shown(document, destination=None):
    """The bytes that each texture leads to."""
    return [entry.file and entry.file.read_bytes() for entry in textures(document, destination=destination)]


def stored(document):
    return [entry.relative_path for entry in textures(document)]


def test_the_sdk_extracts_what_was_embedded(tmp_path):
    writers, copies = (builder.to_binary, builder.to_ascii), {}
    for case in itertools.product((7400, 6100), writers, ("absent", "pathless", "undefined")):
        folder = tmp_path / str(len(copies))
        put(folder / "wood/color.png", WOOD), put(folder / "metal/color.png", METAL)
        document = opened(folder, ["wood/color.png", "metal/color.png"], *case[:2], video=case[2])
        textures(document, embed=True)
        assert not [
            finding for finding in check(document, notes=True) if "count" in finding.code or finding.severity == "error"
        ]
        copies[case] = put(folder / "alone/hero.fbx", dumps(document))
    found = [scene and sorted(scene.images) for scene in imported_by("sdk", copies.values(), tmp_path)]
    assert [case for case, images in zip(copies, found, strict=True) if images != sorted([WOOD, METAL])] == []


@pytest.mark.parametrize("video", ["absent", "pathless", "undefined"])
@pytest.mark.parametrize("version", [7400, 6100])
def test_an_embedded_video_has_a_path_and_a_definition(tmp_path, version, video):
    put(tmp_path / "a.png", WOOD)
    document = opened(tmp_path, ["a.png", "a.png"], version, video=video)
    textures(document, embed=True)
    assert [node.values[-1] for node in document.find_all("Objects/Video/*/*[Path]")] == ["a.png"] * 2
    assert document.find("Definitions/ObjectType[Video]/Count").values == [2]
    assert len(document.find_all("**/Content")) == 1 and textures(document, embed=True) == []


@pytest.mark.parametrize("shorten", SHORTENERS)
@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["wood/color.png", "metal/color.png", "wood/only.png"], ["wood/color.png", "metal/color.png", "only.png"]),
        (["wood/maps/color.png", "metal/maps/color.png"], ["wood/maps/color.png", "metal/maps/color.png"]),
        (["wood/color.png", "WOOD/Color.png"], ["color.png", "color.png"]),
    ],
)
def test_images_of_one_name_stay_distinct(tmp_path, shorten, paths, expected):
    document = opened(tmp_path, [f"Q:\\art\\{path}".replace("/", "\\") for path in paths], video="absent")
    SHORTENERS[shorten](document)
    assert stored(document) == expected
    assert SHORTENERS[shorten](document) == []


@pytest.mark.parametrize("folder", ["C:/Users", "/root", "/run/media", "//nas"])
def test_a_number_tells_images_apart_where_only_a_users_name_would(tmp_path, folder):
    document = opened(tmp_path, [f"{folder}/{user}/color.png" for user in ("jdoe", "asmith")])
    assert "color.1.png" in scrub(document).notes[0]
    assert stored(document) == ["color.png", "color.1.png"]


def test_the_authors_folder_does_not_tell_images_apart(hero):
    textures(hero, unembed=True)
    give_path(hero, "skin", f"Q:/{USER}/maps/a.png"), give_path(hero, "bumps", "Q:/wood/maps/a.png")
    scrub(hero)
    assert stored(hero) == ["a.png", "wood/maps/a.png"]


def test_a_scrubbed_path_does_not_come_to_mean_the_file_beside(tmp_path):
    put(tmp_path / "project/color.png", METAL)
    document = opened(tmp_path / "project", [str(put(tmp_path / "jdoe/art/color.png", WOOD))])
    notes = scrub(document).notes
    assert shown(document) == [None] and "beside the FBX, as color.1.png" in notes[1]


@pytest.mark.parametrize("between", ["", "textures/"])
def test_a_search_gives_no_texture_anothers_image(tmp_path, between):
    paths = [f"Q:/art/{kind}/{between}color.png" for kind in ("wood", "metal")]
    document = opened(tmp_path / "project", paths)
    put(tmp_path / f"art/wood/{between}color.png", WOOD)
    assert "still missing" in textures(document, search=tmp_path / "art").notes[0]
    assert shown(document) == [WOOD, None]
    assert textures(document, search=tmp_path / "art") == []
    put(tmp_path / f"art/metal/{between}color.png", METAL)
    textures(document, search=tmp_path / "art")
    assert shown(document) == [WOOD, METAL]


def test_a_file_that_fits_two_images_by_its_name_is_given_to_neither(tmp_path):
    put(tmp_path / "color.png", WOOD)
    document = opened(tmp_path, ["Q:/wood/color.png", "Q:/metal/color.png"])
    assert textures(document, search=tmp_path, embed=True) == []
    textures(document, relative=True)
    assert stored(document) == ["wood/color.png", "metal/color.png"]


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("hull", WOOD, "hull.png"),
        ("hull.001", b"\xff\xd8\xff\xd9", "hull.001.jpg"),
        ("hull", b"\0\0\2" + bytes(13) + b"\x18\0", "hull.tga"),
        ("hull.jpg", WOOD, "hull.jpg"),
    ],
    ids=range(4),
)
def test_an_extracted_file_gets_the_ending_of_its_bytes(tmp_path, name, data, expected):
    document = opened(tmp_path, [name], contents=[data])
    assert suggested_name(document.find("**/Content")) == expected
    textures(document, unembed=True)
    assert stored(document) == [f"hero.fbm/{expected}"]
    textures(document, embed=True)
    assert document.find("**/Content").values == [data]


@pytest.mark.parametrize("destination", [None, "far/away/hero.fbx"])
@pytest.mark.parametrize(
    "options",
    [
        {"unembed": True},
        {"embed": True, "relative": True},
        {"search": True, "embed": True},
        {"replace": ("maps", "art")},
    ],
    ids="+".join,
)
def test_no_option_writes_this_machines_folders(tmp_path, options, destination):
    folder = tmp_path / "jdoe/project"
    put(folder / "maps/a.png", WOOD), put(folder / "moved/b.png", METAL)
    document = opened(folder, ["maps/c.png", "maps/a.png", "maps/b.png"], contents=[checker_png()])
    options = options | ({"search": folder} if "search" in options else {})
    assert textures(document, **options, destination=destination and tmp_path / destination)
    assert b"jdoe" not in dumps(document)


def test_a_search_writes_a_full_path_only_in_place_of_one(tmp_path):
    files = [put(tmp_path / "art" / name) for name in ("a.png", "b.png")]
    document = opened(tmp_path, ["old/a.png", "Q:/old/b.png"])
    textures(document, search=tmp_path)
    assert [entry.path for entry in textures(document)] == ["art/a.png", files[1].as_posix()]


@pytest.fixture
def share(tmp_path, monkeypatch):
    """A local folder that passes for a share. Windows tells those by their drive, and would trust all of this one."""
    folder, is_remote = tmp_path / "share", paths._is_remote
    monkeypatch.setattr(paths, "_is_remote", lambda path: Path(path).is_relative_to(folder) or is_remote(path))
    if folder.drive:
        monkeypatch.setattr(paths, "_opens_share", lambda one, path: path.is_relative_to(one))
    put(folder / "art/a.png", WOOD)
    return folder


def test_a_share_is_opened_only_once_the_user_names_it(tmp_path, share):
    path = [str(share / "art/a.png")]
    assert shown(opened(tmp_path / "project", path)) == [None]
    assert shown(opened(share, path)) == shown(opened(tmp_path / "project", path), share / "hero.fbx") == [WOOD]
    for options in {"search": share}, {"replace": ("Q:/old", str(share / "art"))}:
        document = opened(tmp_path / "project", ["Q:/old/a.png"])
        textures(document, **options)
        assert shown(document) == [WOOD]
        textures(document, embed=True)
        assert document.find("**/Content").values == [WOOD]
    document = opened(tmp_path / "project", ["a.png"], contents=[METAL])
    textures(document, extract=share / "out", unembed=True, relative=True)
    assert shown(document) == [METAL]


SHARES = ["//nas/art", "Y:"] if os.name == "nt" else ["//nas/art", "/net/nas"]


@pytest.mark.parametrize("root", SHARES)
def test_naming_one_share_opens_no_other(tmp_path, monkeypatch, root):
    """`local_path` only works on the text."""
    monkeypatch.setattr(paths, "_is_network_drive", lambda drive: drive in ("X:", "Y:"))
    folder, path = Path(f"{root}/maps"), f"{root}/maps/a.png"
    assert paths.local_path(path, tmp_path) is None
    assert paths.local_path(path, folder) == paths.local_path(path, tmp_path, [folder]) == Path(path)
    assert paths.local_path("a.png", folder) == Path(path)
    for other in "//other/art/a.png", "X:/a.png", "/net/other/a.png", "//?/UNC/other/a/a.png", "smb://nas/art/a.png":
        assert paths.local_path(other, folder, [Path("/"), Path("//"), Path("/net")]) is None


def test_textures_are_judged_from_the_destination(tmp_path):
    out = tmp_path / "out/hero.fbx"
    put(tmp_path / "project/maps/a.png", WOOD)
    document = opened(tmp_path / "project", ["maps/a.png", "maps/b.png", "maps/c.png"], contents=[None, METAL])
    assert shown(document) == [WOOD, None, None] and shown(document, out) == [None] * 3
    assert textures_lost_at(document, out) == {"a.png": False}
    assert textures_lost_at(document, document.path.with_name("other.fbx")) == {}
    put(tmp_path / "other/a.png", METAL)
    assert textures(document, search=tmp_path / "other", destination=out) == []
    textures(document, search=tmp_path, destination=out)
    assert shown(document, out)[0] == WOOD and textures_lost_at(document, out) == {}


def test_a_relative_path_that_is_lost_is_told_though_the_full_one_holds(run, tmp_path):
    put(tmp_path / "project/maps/a.png", WOOD)
    document, out = opened(tmp_path / "project", ["maps/a.png"]), tmp_path / "hero.fbx"
    document.scene.media[0].set_paths((tmp_path / "project/maps/a.png").as_posix(), "maps/a.png")
    document.save()
    assert "`textures --relative` mends them" in run("fix", "--up", "Z", "--json", "-o", out, document.path)
    textures(moved := load(out), relative=True)
    assert moved.scene.media[0].relative_path == "project/maps/a.png"


def test_a_path_that_was_set_for_the_destination_starts_there(tmp_path):
    out = tmp_path / "out/hero.fbx"
    put(tmp_path / "project/hero.fbm/a.png", METAL)
    document = opened(tmp_path / "project", ["a.png"], contents=[WOOD])
    textures(document, unembed=True, relative=True, destination=out)
    assert shown(document, out) == [WOOD]


@pytest.mark.parametrize("shorten", SHORTENERS)
def test_shortened_paths_start_from_the_destination(tmp_path, shorten):
    out = tmp_path / "project/export/hero.fbx"
    file = put(tmp_path / "project/maps/a.png", WOOD)
    put(tmp_path / "project/maps/b.png", METAL), put(out.parent / "maps/b.png", METAL)
    document = opened(tmp_path / "project", [str(file), "maps/b.png"])
    SHORTENERS[shorten](document, destination=out)
    assert stored(document) == ["../maps/a.png", "maps/b.png"] and shown(document, out) == [WOOD, METAL]


@pytest.mark.parametrize("then", [{"relative": True}, {"embed": True}, {"search": True}, None], ids=str)
def test_a_dry_run_lists_what_the_real_run_does(tmp_path, then):
    paths = ["Q:/a/skin.png", "Q:/b/Skin.png", "Q:/c/skin.1.png"]
    document = opened(tmp_path / "project", paths, contents=[WOOD, METAL, checker_png()])
    first = "textures", {"extract": tmp_path / "jdoe/images", "unembed": True}
    second = ("textures", {"search": tmp_path} if "search" in then else then) if then else ("scrub", {})
    runs = []
    for dry_run in True, False:
        assert not (tmp_path / "jdoe").exists()
        copy = load(document.path)
        changes = apply(copy, Recipe([first, second]), dry_run=dry_run)
        runs.append((dumps(copy), [note.replace("would extract", "extracted") for note in changes.notes]))
    assert runs[0] == runs[1] and len(list((tmp_path / "jdoe/images").iterdir())) == 3


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_file_in_place_of_the_folder_is_refused(hero, dry_run):
    with pytest.raises(FbxError, match="not a folder"):
        textures(hero, extract=hero.path / "images", dry_run=dry_run)


def test_what_a_dry_run_would_write_is_not_listed_as_found(hero):
    textures(hero, unembed=True, dry_run=True)
    assert [finding.count for finding in check(hero) if finding.code == "missing-texture"] == [2]


def test_nothing_written_is_more_readable_than_its_source(hero, tmp_path):
    hero.path.chmod(0o600)
    textures(hero, extract=tmp_path / "out")
    save_bytes(hero.find("**/Content"), str(tmp_path / "out/raw.png"))
    for name in "a.csv", "a.npy":
        export_array(hero.find("**/Vertices"), str(tmp_path / "out" / name))
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "out").iterdir()]
    assert modes == [stat.S_IMODE(hero.path.stat().st_mode)] * 4


def test_a_document_without_a_file_can_be_scrubbed(hero):
    document = loads(dumps(hero))
    give_path(document, "bumps", "Q:/jdoe/bumps.png")
    scrub(document)
    assert stored(document) == ["maps\\skin.png", "bumps.png"]


def test_a_dry_run_that_is_taken_back_leaves_no_planned_files(tmp_path):
    document = opened(tmp_path, ["Q:/art/wood.png"], contents=[WOOD])
    known = paths.known_places(document)
    with pytest.raises(KeyError), document.edit("Trial"):
        textures(document, unembed=True, dry_run=True)
        assert known.planned and known.repointed
        raise KeyError
    assert not known.planned and not known.repointed


@pytest.mark.parametrize(
    ("paths", "on_disk", "found", "said"),
    [
        (["wood.tga"], ["WOOD.Png"], ["WOOD.Png"], "wood.tga is now WOOD.Png"),
        (["wood.tga"], ["wood.png", "far/wood.tga"], ["far/wood.tga"], ""),
        (["wood.tga"], ["wood.txt", "wood.mp4"], [None], "not found"),
        (["wood.tga"], ["wood.png", "wood.jpg"], [None], "ending in .jpg or .png"),
        (["wood.tga", "wood.png"], ["wood.png"], [None, "wood.png"], "may be another image"),
        (["wood.tga", "wood.psd"], ["wood.png"], [None, None], "may be another image"),
        (["a/wood.tga", "b/wood.tga"], ["a/wood.tga", "b/wood.png"], ["a/wood.tga", "b/wood.png"], "is now"),
    ],
)
def test_a_search_takes_another_image_ending_where_that_is_no_guess(tmp_path, paths, on_disk, found, said):
    for name in on_disk:
        put(tmp_path / "art" / name, WOOD + name.encode())
    document = opened(tmp_path / "model", paths)
    assert said in "; ".join(textures(document, search=tmp_path / "art").notes)
    assert shown(document) == [name and WOOD + name.encode() for name in found]


def test_an_option_that_matches_nothing_says_so(tmp_path):
    options = {"replace": ("maps", "art"), "search": tmp_path, "extract": tmp_path, "unembed": True, "embed": True}
    for name, value in (options | {"relative": True}).items():
        changes = textures(opened(tmp_path, []), **{name: value})
        assert not changes and len(changes.notes) == 1 and "no " in changes.notes[0]
    assert textures(opened(tmp_path, ["mapsets/a.png"]), replace=("maps", "art")).notes == [
        "no texture's path starts with `maps`"
    ]
