"""A recipe's steps and its run on a folder, as the sidebar has them."""

import builder
import pytest
from studio import studio

from fbx_raw import FbxError, load
from fbx_raw.tools.apply import load_recipe
from fbx_raw.view.batch_log import BatchLog, Request
from fbx_raw.view.recipe_steps import RecipeSteps

HEAD = "# For Unity\nversion = 1\n\n"
RENAME = '# Mixamo\'s prefix\n[[step]]\ncommand = "rename"\nold = "mixamorig:"  # é\nnew = ""\n\n'
TAKES = '[[step]]\ncommand = "takes"\ndrop = ["Run", "Jump"]\n'


def steps_of(tmp_path, text):
    (tmp_path / "steps.toml").write_bytes(text.encode())
    steps = RecipeSteps(str(tmp_path / "steps.toml"))
    steps.look()
    return steps


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_steps_change_and_the_rest_of_the_text_stays(tmp_path, start, end):
    def saved(text):
        return (start + text.replace("\n", end)).encode()

    steps, path = steps_of(tmp_path, saved(HEAD + RENAME + TAKES).decode()), tmp_path / "steps.toml"
    assert [row[1:] for row in steps.rows] == [
        ("Replace: mixamorig:; With: (nothing)", False),
        ("Drop: Run, Jump", False),
    ]
    steps.set_optional(1, True)
    assert load_recipe(path).steps[1][1]["optional"] and steps.rows[1].is_optional
    steps.set_optional(1, False)
    assert path.read_bytes() == saved(HEAD + RENAME + TAKES)
    steps.remove(0)
    assert path.read_bytes() == saved(HEAD + TAKES)
    steps.remove(0)
    assert not steps.rows and steps.problem
    while steps.can_put_back:
        steps.put_back()
    assert path.read_bytes() == saved(HEAD + RENAME + TAKES) and not steps.problem


def test_a_wrong_step_is_listed_so_that_it_can_be_removed(tmp_path):
    steps = steps_of(tmp_path, HEAD + '[[step]]\ncommand = "polish"\n' + TAKES.rstrip())
    assert steps.rows[0].title == "polish" and "polish" in steps.problem
    steps.remove(0)
    assert not steps.problem and len(steps.rows) == 1


@pytest.mark.parametrize(
    "text",
    [
        'version = 1\nstep = [{command = "scrub"}, {command = "repair"}]\n',
        'version = 1\n[[step]]\ncommand = "add"\npath = "/"\ntext = """\n[[step]]\n"""\n',
        'version = 1\n[[step]]\ncommand = "add"\npath = "/"\ntext = """\noptional = 1\n"""\n',
    ],
)
def test_a_recipe_that_cannot_be_changed_safely_is_left_alone(tmp_path, text):
    steps = steps_of(tmp_path, text)
    with pytest.raises(FbxError, match="text editor"):
        steps.set_optional(0, True)
    assert steps.rows and (tmp_path / "steps.toml").read_text() == text


def test_another_programs_change_is_not_overwritten(tmp_path):
    steps = steps_of(tmp_path, HEAD + RENAME + TAKES)
    steps.remove(0)
    (tmp_path / "steps.toml").write_text(HEAD + TAKES * 2)
    with pytest.raises(FbxError, match="another program"):
        steps.put_back()
    assert len(steps.rows) == 2 and not steps.can_put_back


def test_only_a_dry_run_of_the_same_job_permits_writing(tmp_path):
    clips, out, original = tmp_path / "clips", tmp_path / "out", builder.to_binary(studio())
    (clips / "more").mkdir(parents=True)
    out.mkdir()
    for path, data in (clips / "a.fbx", original), (clips / "more/b.FBX", original), (out / "a.fbx", b"older"):
        path.write_bytes(data)
    steps = steps_of(tmp_path, HEAD + RENAME + TAKES)
    request = Request(steps.path, str(clips), str(out))

    def run(dry_run):
        log = BatchLog(request, dry_run=dry_run)
        log.run(backup=True)
        return log

    log = run(dry_run=True)
    assert log.files_to_write(request, steps.data) == 0 and log.entries[0].text.startswith("Step 2 (Edit Takes): no")
    steps.set_optional(1, True)
    assert log.files_to_write(request, steps.data) is None
    log = run(dry_run=True)
    assert log.files_to_write(request, steps.data) == 2 and "would be replaced" in log.headlines()[1]
    assert log.files_to_write(request._replace(output=""), steps.data) is None
    assert [path.name for path in out.iterdir()] == ["a.fbx"]
    assert run(dry_run=False).files_to_write(request, steps.data) is None
    assert all(load(out / name).scene.find("Hips") for name in ("a.fbx", "more/b.FBX"))
    assert [path.read_bytes() for path in clips.rglob("*.*")] == [original] * 2


def test_a_problem_ends_once_the_folder_that_a_step_names_is_there(tmp_path):
    steps = steps_of(tmp_path, HEAD + '[[step]]\ncommand = "textures"\nsearch = "maps"\n')
    assert "no folder" in steps.problem
    (tmp_path / "maps").mkdir()
    steps.look()
    assert not steps.problem
