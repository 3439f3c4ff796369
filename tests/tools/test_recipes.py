import shutil

import pytest
from studio import studio

import fbx_raw
from fbx_raw import FbxError, apply, dumps, load, load_recipe, loads
from fbx_raw.cli import main
from fbx_raw.scene.editing.renaming import rename_node
from fbx_raw.tools.apply.recording import save_recipe

# Users keep these, so this text has to go on working as it stands.
FORMAT_1 = """version = 1
step = [
  {command = "set", path = "Objects/Model[Body]", value = "Null", at = 2},
  {command = "add", path = "Objects/Model", text = "Culling: \\"CullingOff\\"", all = true},
  {command = "remove", path = "Objects/Model[Hat]", raw = false},
  {command = "fix", up = "Z", front = "-Y", unit = 100, fps = 30, made_in = "maya"},
  {command = "bake", preset = "unity", push-down = true},
  {command = "rename", old = "^mixamorig:", new = "", regex = true, kind = "Model"},
  {command = "takes", keep = ["mix*"], rename = ["*", "{file}"]},
  {command = "textures", replace = ["C:/Users", "D:/"], unembed = true, extract = "images", relative = true},
  {command = "scrub"},
  {command = "convert", to = "binary", version = 7500},
]
"""


def recipe(folder, text):
    path = folder / "récipe.toml"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


@pytest.mark.parametrize(
    "as_saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r")]
)
def test_format_1_has_every_command(write, tmp_path, as_saved):
    (tmp_path / "run.fbx").write_bytes(write(studio()))
    assert main(["apply", str(recipe(tmp_path, as_saved(FORMAT_1))), str(tmp_path)]) == 0
    document = load(tmp_path / "run.fbx")
    summary = fbx_raw.info(document)
    assert (summary.version, summary.encoding, summary.up, summary.fps, summary.takes) == (
        7500,
        "binary",
        "+Y",
        30,
        ["run"],
    )
    assert summary.objects["Model"] == len(document.find_all("**/Culling")) == 3 and document.find("**/Model[Hips]")
    assert fbx_raw.textures(document)[0].file == tmp_path / "images/skin.png"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('command = "srcub"', "step 2, line 4: its `command` is `srcub`"),
        ('command = "fix"\nupp = "Z"', "step 2, line 4: fix has no option `upp`"),
        ('command = "fix"\nup = "Q"', "step 2, line 4: `Q` is not an axis"),
        ('command = "set"\npath = "A"', "needs `value`"),
        ('command = "remove"\npath = "A"\nall = "yes"', "`all` takes true or false"),
        ('command = "takes"\nkeep = [1]', "a take's name"),
        ('command = "add"\npath = "/"\ntext = "A: {"', "never closes"),
        ('command = "textures"\nsearch = "nowhere"', "no folder"),
        ('command = "rename"\nold = "a{99999999999999999999}"\nnew = ""\nregex = true', "not valid"),
        ('command = "takes"', "no option that does anything"),
        ('command = "textures"\nsearch = "C:\\Users"', "line 6.*single quotes"),
    ],
)
def test_a_mistake_is_named_before_any_file_is_touched(file, capsys, step, message):
    path = recipe(file.parent, f'version = 1\n[[step]]\ncommand = "scrub"\n[[step]]\n{step}\n')
    with pytest.raises(FbxError, match=message):
        load_recipe(path)
    assert main(["apply", str(path), str(file)]) == 2 and len(list(file.parent.iterdir())) == 2


@pytest.mark.parametrize("text", [b"", b"version = 2", b"version = 1\nsteps = []", "version = 1".encode("utf-16")])
def test_what_is_no_recipe(tmp_path, text):
    with pytest.raises(FbxError, match="a recipe"):
        load_recipe(recipe(tmp_path, text))


def test_each_file_gets_all_steps_or_none_and_a_broken_one_stops_nothing(hero, tmp_path, capsys):
    folder, original = hero.path.parent, hero.path.read_bytes()
    path = recipe(tmp_path, 'version = 1\nstep = [{command = "scrub"}, {command = "takes", drop = "Walk"}]')
    (folder / "a.fbx").write_bytes(original[:900])
    fbx_raw.takes(hero, drop="Walk")
    hero.save(folder / "b.fbx")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert main(["apply", str(path), str(folder), "--dry-run"]) == 2
    assert "3 files: 1 would change, 0 unchanged, 2 failed" in capsys.readouterr().err
    assert main(["apply", str(path), str(folder), "--no-backup"]) == 2
    assert "b.fbx: step 2 (takes): no take matches" in capsys.readouterr().err
    assert [file for file in folder.iterdir() if file.read_bytes() != before[file]] == [hero.path]


def test_edits_saved_as_a_recipe_fit_a_file_with_other_ids_and_order(write, tmp_path):
    nodes = studio()
    edited = loads(write(nodes))
    objects = next(node for node in nodes if node.name == "Objects").children
    objects.reverse()
    other = loads(write(nodes))
    for node in other.find_all("Objects/*") + other.find_all("Connections/C") + other.find_all("**/PoseNode/Node"):
        node.set([value * 7 if isinstance(value, int) else value for value in node.values])
    edited.find("Objects/Geometry[Body]/Vertices").values[0] = range(9)
    edited.find("Objects/Model[Body]").add("Culling", ["CullingOn"])
    rename_node(edited.find("Objects/Model[Body]"), "Torso.1")
    edited.find("Objects/Model[Torso.1]/Culling").values[0] = 'say "é"\n'
    fbx_raw.remove(edited, "Objects/Model[Hat]")
    fbx_raw.fix(edited, up="Z")
    written = dumps(edited)
    assert save_recipe(edited, tmp_path / "steps.toml") == [] and dumps(edited) == written
    apply(other, tmp_path / "steps.toml")
    assert fbx_raw.diff(edited, other) == []
    edited.find("Connections/C[#1]").remove()
    assert len(save_recipe(edited, tmp_path / "steps.toml")) == 1


def test_a_recipe_is_never_written_over_a_model(hero):
    fbx_raw.scrub(hero)
    with pytest.raises(FbxError, match="toml"):
        save_recipe(hero, shutil.copy(hero.path, hero.path.with_name("copy.fbx")))


def test_an_applied_recipe_is_saved_whole_and_a_position_becomes_a_name(hero, tmp_path):
    steps = 'version = 1\nstep = [{command = "rename", old = "mixamorig:", new = ""}, {command = "scrub"}]'
    apply(hero, recipe(tmp_path, steps))
    fbx_raw.remove(hero, "Objects/Model[#1]")
    assert save_recipe(hero, tmp_path / "again.toml") == []
    assert load_recipe(tmp_path / "again.toml").steps == [
        *load_recipe(recipe(tmp_path, steps)).steps,
        ("remove", {"path": "Objects/Model[Hat]"}),
    ]


def test_an_optional_step_is_passed_over_where_it_matches_nothing(hero, tmp_path):
    steps = '{command = "remove", path = "Objects/Camera", optional = true}, '
    steps += '{command = "takes", drop = "Walk", optional = true}'
    path = recipe(tmp_path, f"version = 1\nstep = [{steps}]")
    assert apply(hero, path) and apply(hero, path) == []
