"""What a tool gets from its declaration."""

import inspect
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import builder
import numpy as np
import pytest
from programs import CHECKOUT, add_example_tool
from studio import studio

import fbx_raw
from fbx_raw import Changes, FbxError, dumps, load, load_recipe
from fbx_raw.cli import arguments
from fbx_raw.options import File, Group, Name, Real, Switch
from fbx_raw.tool import DECLARED, SUPPLIED, Tool
from fbx_raw.tools import NAMES, tool_named
from fbx_raw.tools.apply.recording import save_recipe

USE_OF_A_NEW_TOOL = """
import fbx_raw
from fbx_raw.tools.apply.recording import save_recipe

document = fbx_raw.load("original.fbx")
before = fbx_raw.dumps(document)
changes = fbx_raw.tag(document, "Surface", "wood", kind="MATERIAL")
assert changes and [(step.label, step.changes) for step in document.steps] == [("Tag", changes)]
assert save_recipe(document, "steps.toml") == []
document.save("by_script.fbx")
assert document.undo() and fbx_raw.dumps(document) == before
"""


def test_a_new_tool_is_one_file_and_one_line(tmp_path):
    def python(*words, status=0):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        result = subprocess.run([sys.executable, *words], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result.stdout + result.stderr

    def command(line, status=0):
        return python("-m", "fbx_raw", *line.split(), status=status)

    add_example_tool(shutil.copytree(CHECKOUT / "fbx_raw", tmp_path / "fbx_raw"))
    hero, original = tmp_path / "hero.fbx", builder.to_binary(studio())
    for file in hero, tmp_path / "original.fbx":
        file.write_bytes(original)

    example = "tag Surface wood --kind material hero.fbx"
    assert example in command("--help") and "--kind KIND" in command("tag --help")
    assert "`lamp` is not a choice; use Model, Material" in command("tag a b --kind lamp missing.fbx", status=2)
    assert '"wood"' in command(f"{example} --dry-run") and hero.read_bytes() == original
    command(example)
    assert {material.props["Surface"] for material in load(hero).scene.materials} == {"wood"}
    python("-c", USE_OF_A_NEW_TOOL)
    step = 'command = "tag"\nname = "Surface"\ntext = "wood"\nkind = "Material"\n'
    assert (tmp_path / "steps.toml").read_text() == f"version = 1\n\n[[step]]\n{step}"
    command("apply steps.toml original.fbx -o by_recipe.fbx")
    assert {(tmp_path / name).read_bytes() for name in ("by_script.fbx", "by_recipe.fbx")} == {hero.read_bytes()}


@pytest.mark.parametrize("name", NAMES)
def test_a_tool_has_only_a_document_its_options_and_what_the_run_supplies(name):
    tool = tool_named(name)
    parameters = inspect.signature(tool.function).parameters
    assert len(parameters.keys() - tool.options.keys() - SUPPLIED.keys()) == 1
    for option in (tool.options | SUPPLIED).values():
        if option.name in parameters:
            default = parameters[option.name].default
            assert default == (inspect.Parameter.empty if option.is_required else option.default) and option.help
    assert tool.summary.endswith(".") and tool.example.startswith(name)


@pytest.mark.parametrize("name", NAMES)
def test_a_value_of_the_wrong_type_is_refused_by_the_options_name(name, doc):
    tool = tool_named(name)
    given, _ = arguments.parse(tool, shlex.split(tool.example)[1:])
    given |= {"recipe": fbx_raw.Recipe([])}
    for option in tool.options.values():
        with pytest.raises(FbxError, match=f"`{option.key}` takes"):
            tool.run(doc, given | {option.name: object()})
    with pytest.raises(FbxError, match="the document must be"):
        tool.run("hero.fbx", given)


def test_a_wrong_call_gets_pythons_own_error(doc):
    for positional, keywords in ((), {"upp": "Z"}), (("Z",), {}), ((), {"document": doc}):
        with pytest.raises(TypeError, match=r"fix\(\)"):
            fbx_raw.fix(doc, *positional, **keywords)
    with pytest.raises(TypeError, match="'new'"):
        fbx_raw.rename(doc, "a")
    assert fbx_raw.set_value(document=doc, path="**/P[UpAxis]", value=np.int32(2), at=np.int64(0), all=np.True_)


@pytest.mark.parametrize(("name", "option", "given", "choice"), [
    ("fix", "made_in", "3ds Max", "max"),
    ("fix", "made_in", "3DS-Max", "max"),
    ("fix", "made_in", "MAYA", "maya"),
    ("bake", "preset", "ThreeJS", "three.js"),
    ("convert", "to", " ASCII", "ascii"),
])  # fmt: skip
def test_a_choice_ignores_case_and_spacing(name, option, given, choice):
    assert tool_named(name).checked({option: given})[option] == choice


def test_a_tilde_is_the_home_folder_in_any_path(hero, run, monkeypatch, tmp_path):
    home = hero.path.parent
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(tmp_path)
    (home / "steps.toml").write_text('version = 1\nstep = [{command = "takes", split = "~/by_recipe"}]')
    run("apply", "~/steps.toml", "~/héro.fbx", "-o", "~/copy.fbx", "--print-to", "~/log.txt")
    run("diff", "~/copy.fbx", "~/héro.fbx")
    run("takes", "--split", "~/by_command", "~/héro.fbx")
    fbx_raw.textures(hero, extract=Path("~/by_script"), destination="~/copy.fbx")
    assert all((home / name).exists() for name in ("by_recipe", "by_command", "by_script", "copy.fbx", "log.txt"))
    assert "overwrite" in run("apply", "~/steps.toml", "--print-to", home / "steps.toml", "~/copy.fbx", status=2)
    run("fix", "--unit", "m", "~/copy.fbx", "-o", "~old.fbx")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["project", "~old.fbx"]


def test_a_tilde_is_the_home_folder_in_loading_and_saving(hero, monkeypatch, tmp_path):
    home = hero.path.parent
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    monkeypatch.chdir(tmp_path)
    document = load("~/héro.fbx")
    document.save(Path("~/copy.fbx"))
    assert document.path == hero.path and (home / "copy.fbx").read_bytes() == dumps(hero)
    document.save_as("~/moved.fbx")
    fbx_raw.fix(document, unit="km")
    document.save("~/moved.fbx")
    assert (document.path, document.backup, document.modified) == (home / "moved.fbx", home / "moved.fbx~", False)
    fbx_raw.takes(document, split="./~")
    assert list((tmp_path / "~").iterdir())


def test_an_empty_pair_is_not_given_and_other_odd_values_are_refused(hero):
    assert fbx_raw.takes(hero, rename=()) == fbx_raw.takes(hero)
    assert fbx_raw.textures(hero, replace=[]) == fbx_raw.textures(hero)
    with pytest.raises(FbxError, match="`push_down` takes true or false"):
        fbx_raw.bake(hero, push_down=np.array([0, 1], np.int64))
    with pytest.raises(FbxError, match="a str or a Path, not NoneType"):
        load_recipe(None)
    with pytest.raises(FbxError, match="the document must be"):
        dumps("hero.fbx")


@pytest.mark.parametrize("name", ["W\udc83k", "W\x1bk", r"W\x{83}k"])
def test_a_name_is_typed_as_it_was_listed_and_recorded_so(hero, run, tmp_path, name):
    fbx_raw.takes(hero, rename=("Walk", name))
    hero.save()
    (listed,) = [line.split(": ")[0] for line in run("takes", hero.path).splitlines() if line.startswith("W")]
    run("takes", "--drop", listed, "-o", tmp_path / "by_command.fbx", hero.path)
    document, fresh = load(hero.path), load(hero.path)
    fbx_raw.takes(document, drop=name)
    assert save_recipe(document, tmp_path / "steps.toml") == []
    assert load_recipe(tmp_path / "steps.toml").steps == [("takes", {"drop": name})]
    fbx_raw.apply(fresh, tmp_path / "steps.toml")
    assert dumps(fresh) == dumps(document) == (tmp_path / "by_command.fbx").read_bytes()


def test_options_can_repeat_have_several_parts_and_be_reserved_words(doc, monkeypatch):
    cut = Group("cut", {"cut": Name("name"), "first": Real("from"), "last": Real("to")}, what="three", repeats=True)
    monkeypatch.setitem(DECLARED, __name__.replace("_", "-"), None)

    @Tool(example="", label="Sample")
    def sample(
        document,
        *,
        from_: Annotated[list, File("a clip", repeats=True)],
        cut: Annotated[list | None, cut] = None,
        in_place: Annotated[bool, Switch("stay")] = False,
    ):
        return Changes(notes=[from_, cut, in_place])

    line = r"--from a.fbx --cut W\x{83} -1 2.5 --in-place --cut Run 3 4 --from b.fbx hero.fbx"
    options, _ = arguments.parse(DECLARED[__name__.replace("_", "-")], line.split())
    assert sample(doc, **options).notes == [["a.fbx", "b.fbx"], [["W\udc83", -1, 2.5], ["Run", 3, 4]], True]
    assert DECLARED[__name__.replace("_", "-")].step_options(options)["from"] == [
        os.path.abspath(name) for name in ("a.fbx", "b.fbx")
    ]
    assert sample(doc, from_="a.fbx", cut=("Run", 3, 4)).notes == ["a.fbx", ["Run", 3, 4], False]
    with pytest.raises(FbxError, match="`cut` takes three"):
        sample(doc, from_="a.fbx", cut=("Run", 3))


def test_a_command_imports_no_other_tool():
    script = "import sys, fbx_raw.cli; fbx_raw.cli.main(['fix', '--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True, text=True).stdout.split()
    assert [name for name in loaded if name.startswith("fbx_raw.tools.")] == ["fbx_raw.tools.fix"]


def test_declaring_the_tools_that_edit_imports_nothing_heavy():
    """Enabling the add-on does this."""
    names = [name for name in NAMES if tool_named(name).edits]
    script = f"import sys; from fbx_raw.tools import tool_named; [*map(tool_named, {names})]; print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True, text=True, check=True)
    loaded = set(result.stdout.split())
    assert not loaded & {"numpy", "inspect", "dataclasses", "argparse", "tomllib", "fbx_raw.codec", "fbx_raw.tree"}
    of_scene = {name.split(".")[-1] for name in loaded if name.startswith("fbx_raw.scene.")}
    assert of_scene <= {"space", "axes", "units", "targets"}
