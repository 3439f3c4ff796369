"""The manual's examples run."""

import re
import shlex

import builder
import pytest
from programs import CHECKOUT

import fbx_raw
from fbx_raw.cli import main


def examples(page, language):
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def hero(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hero.fbx").write_bytes(write(builder.scene()))


@pytest.mark.parametrize(
    ("page", "name", "value"), [("README.md", "Lcl Translation", 2.5), ("docs/python.md", "Tag", "prop")]
)
def test_python_examples(hero, page, name, value):
    (example,) = examples(page, "python")
    exec(example, {})
    assert value in fbx_raw.load("hero.fbx").find(f"**/P[{name}]").values


def test_command_examples(hero):
    (example,) = examples("docs/commands.md", "sh")
    assert {main(shlex.split(line)[1:]) for line in example.splitlines()} == {0}


def test_the_readmes_first_command(tmp_path, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    arguments = shlex.split(examples("README.md", "sh")[0].split("fbx-raw ")[1])
    arguments[arguments.index("-o") + 1] = str(tmp_path / "upright.fbx")
    assert main(arguments) == 0
    summary = fbx_raw.info(fbx_raw.load(tmp_path / "upright.fbx"))
    assert (summary.up, summary.unit) == ("+Z", 1)


def test_ci_runs_the_readmes_test_command():
    assert examples("README.md", "sh")[1] in (CHECKOUT / ".ci" / "run").read_text()
