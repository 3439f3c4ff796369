"""The manual's examples run."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import builder
import pytest
from programs import CHECKOUT
from robot import checker_png
from studio import studio
from walker import walker

import fbx_raw
from fbx_raw.cli import main


def examples(page, language):
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def hero_file(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hero.fbx").write_bytes(write(builder.with_definitions(builder.scene())))


@pytest.mark.parametrize(
    ("page", "name", "value"), [("README.md", "Lcl Translation", 2.5), ("docs/python.md", "Tag", "prop")]
)
def test_python_examples(hero_file, page, name, value):
    (example,) = examples(page, "python")
    exec(example, {})
    assert value in fbx_raw.load("hero.fbx").find(f"**/P[{name}]").values


@pytest.mark.parametrize("page", ["nodes", "convert", "compare", "space", "findings", "optimize"])
def test_command_examples(hero_file, page):
    shutil.copy("hero.fbx", "old.fbx")
    lines = "".join(examples(f"docs/{page}.md", "sh")).splitlines()
    assert {main(shlex.split(line)[1:]) for line in lines} == {0}


def test_cleaning_up_and_the_recipe(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clips").mkdir()
    for name in "hero.fbx", "clips/run.fbx":
        (tmp_path / name).write_bytes(write(studio()))
    (tmp_path / "engine.toml").write_text(*examples("docs/recipes.md", "toml"))
    lines = "".join(examples("docs/cleanup.md", "sh") + examples("docs/recipes.md", "sh")).splitlines()
    assert {main(shlex.split(line)[1:]) for line in lines} == {0}
    assert fbx_raw.info(fbx_raw.load("clips/run.fbx")).takes == ["run"]


def test_the_scene_examples(write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "props").mkdir()
    document = fbx_raw.loads(write(studio()))
    scene = document.scene
    scene.rename({scene.find("mixamorig:Hips"): "Hips", scene.find("mixamorig:Spine"): "Hand"})
    scene.find("Hat").props["Lcl Scaling"] = 2, 2, 2
    scene.takes["Walk"].set_curve(scene.find("Hips"), "Lcl Translation", "Z", [0, 1], [0, 80])
    scene.takes["Walk"].set_curve(scene.find("Hand"), "Lcl Rotation", "X", [0, 1], [0, 180])
    for name in "hero.fbx", "props/crate.fbx":
        document.save(name)
    for example in examples("docs/scene.md", "python"):
        exec(example, {"fbx_raw": fbx_raw})
    printed = capsys.readouterr().out
    assert "Hat is scaled" in printed and "Body is scaled" not in printed and "Paint should start with M_" in printed
    assert "[ 0.  0. 50.]" in printed and "frame 24: 180.0" in printed
    assert fbx_raw.load("props/crate.fbx").scene.materials[0].props["SpecularFactor"] == 0
    assert fbx_raw.load("hero.fbx").scene.find("Socket").parent.name == "Hand"


def test_the_architecture_page_shows_the_example_tool_and_names_only_what_exists():
    assert examples("docs/architecture.md", "python")[0] == (CHECKOUT / "examples" / "tag.py").read_text("utf-8")
    files = [
        path.as_posix()
        for folder in ("fbx_raw", "operators", "panels", "tests", "benchmarks", "examples")
        for path in (CHECKOUT / folder).rglob("*.py")
    ]
    named = set(re.findall(r"`([\w/]+\.py)`", (CHECKOUT / "docs" / "architecture.md").read_text("utf-8")))
    assert {name for name in named if not any(file.endswith(f"/{name}") for file in files)} == {"fbx_raw/tools/tag.py"}


def test_the_json_example():
    (example,) = examples("docs/convert.md", "json")
    assert fbx_raw.loads(example.encode()).find("**/Vertices").values[0][1] == 1.5


def test_the_lines_for_git(hero_file):
    if not (shutil.which("git") and shutil.which("bash")):
        pytest.skip("install git and bash")
    setup, *uses = examples("docs/compare.md", "bash")
    commit = "git add .; git -c user.name=test -c user.email=test@example.com commit -qm Change"
    edits = f"{commit}; fbx-raw fix --unit mm hero.fbx; {commit}; fbx-raw fix --unit m hero.fbx"
    script = f"git init -q; {setup}{edits}; git diff; {''.join(uses).strip()} || test $? = 1"
    script = script.replace("fbx-raw", f"{shlex.quote(sys.executable)} -m fbx_raw")
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    printed = subprocess.run(
        ["bash", "-ec", script], env=environment, capture_output=True, text=True, check=True
    ).stdout
    assert "\n+  UnitScaleFactor (double, Number): 100\n" in printed
    assert printed.count("UnitScaleFactor 0.1 -> 100") == 2 and "UnitScaleFactor 1 -> 0.1" in printed


def test_the_inventory_examples(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "props").mkdir()
    for name in "hero.fbx", "props/crate.fbx":
        (tmp_path / name).write_bytes(write(studio()))
    lines = "".join(examples("docs/inventory.md", "sh")).splitlines()
    assert {main(shlex.split(line)[1:]) for line in lines} == {0}
    exec(*examples("docs/inventory.md", "python"), {})
    assert [(one.opacity, one.users) for one in fbx_raw.materials(fbx_raw.load("hat.fbx"))] == [(0.5, ["Hat"])]


def test_the_readmes_first_command(tmp_path, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    arguments = shlex.split(examples("README.md", "sh")[0].split("fbx-raw ")[1])
    arguments[arguments.index("-o") + 1] = str(tmp_path / "upright.fbx")
    assert main(arguments) == 0
    summary = fbx_raw.info(fbx_raw.load(tmp_path / "upright.fbx"))
    assert (summary.up, summary.unit) == ("+Z", 1)


def test_ci_runs_the_readmes_test_command():
    assert examples("README.md", "sh")[1] in (CHECKOUT / ".ci" / "run").read_text()


def test_the_reference_is_what_the_source_makes():
    pages = runpy.run_path(str(CHECKOUT / "docs" / "make_reference.py"))["pages"]()
    assert pages == {name: (CHECKOUT / "docs" / name).read_text("utf-8") for name in ("reference.md", "rules.md")}


def anchors(page):
    text = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}


def test_every_link_leads_somewhere_and_every_page_and_picture_is_linked():
    linked, broken = set(), []
    for page in [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]:
        for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)" ]+)', page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            linked.add(target := (page.parent / name).resolve() if name else page)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert broken == []
    assert {*CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("docs/pictures/*")} - linked == set()


def test_each_command_in_the_readmes_table_does_its_job(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    for folder in "clips", "art":
        (tmp_path / folder).mkdir()
    (tmp_path / "art" / "skin.png").write_bytes(checker_png())
    scene = walker().scene
    scene.rename({scene.find("Rig", "Model"): "Armature"})
    scene.document.save("clips/run.fbx")
    scene.create("Texture", "Unused")
    skin = scene.create("Texture", "Skin")
    skin.node.add("RelativeFilename", ["lost/skin.png"])
    scene.connect(skin, scene.create("Material", "Paint", parent=scene.find("Body", "Model")), "DiffuseColor")
    fbx_raw.fix(scene.document, up="Y", unit="m")
    scene.document.save("old.fbx")
    table = re.findall(r"\| `fbx-raw (.*?)` \|", (CHECKOUT / "README.md").read_text("utf-8"))
    assert len(table) == 10
    for line in table:
        shutil.copy("old.fbx", "hero.fbx")
        printed = run(*shlex.split(line))
        is_changed = (tmp_path / "hero.fbx").read_bytes() != (tmp_path / "old.fbx").read_bytes()
        assert is_changed != line.startswith(("diff", "info")), line
    assert "run.fbx" in printed
